"""Odds the slow, plain way: real play, on whole records, for every answer that the dice could give."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from msgspec import json

from rulewright.common.budget import Budget
from rulewright.common.errors import NotAllowed
from rulewright.core.presentation.demo import Move
from rulewright.core.records import Records, snapshot
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.choices import Choice, Chooser, Option
from rulewright.core.run.outcomes import Outcome
from rulewright.core.run.performing import perform
from rulewright.core.sheets import Record
from rulewright.dice.handful_odds import pool_odds
from rulewright.dice.rollers import Entered
from rulewright.dice.source import Handful, Reading, Who

Way = tuple[list[Record], Outcome | None, Fraction]
"""The records after a move, its outcome (None if it was refused), and the chance."""


class _Unanswered(BaseException):
    """The rule rolled one more handful than there are answers for."""


class _Scripted(Entered):
    keeps_pools = False

    def __init__(self, answers: Sequence[Any]) -> None:
        super().__init__(())
        self._answers = iter(answers)

    def summary(self, reading: Reading, count: int, sides: int, at_least: int, who: Who | None, purpose: str) -> Any:
        return self.handful((reading, count, sides, at_least), who, purpose)

    def handful(self, handful: Handful, who: Who | None, purpose: str) -> Any:
        for answer in self._answers:
            return answer
        raise _Unanswered(handful)


class _Fixed(Chooser):
    def __init__(self, answers: Mapping[str, Any]) -> None:
        self._answers = answers

    def answer(self, choice: Choice) -> Option:
        answer: Option = self._answers.get(choice.question, choice.options[0])
        return answer if choice.offers(answer) else choice.options[0]


def every_way(
    rules: Ruleset, records: list[Record], move: Move, budget: Budget, choices: Mapping[str, Any] = {}
) -> Iterator[Way]:
    """Each way that a move can go. `choices` answers questions as in a query. Each play costs the budget 100."""
    waiting: list[tuple[tuple[Any, ...], Fraction]] = [((), Fraction(1))]
    while waiting:
        answers, chance = waiting.pop()
        budget.spend(100)
        playing = rules.using(_Scripted(answers), Records(map(snapshot, records)), _Fixed(choices))
        try:
            outcome, _ = perform(playing, move.action, move.args)
        except _Unanswered as more:
            weights, total = pool_odds(more.args[0], budget)
            budget.foresee(100 * (len(waiting) + len(weights)))
            waiting += [((*answers, answer), chance * Fraction(weight, total)) for answer, weight in weights]
        except NotAllowed:
            yield records, None, chance
        else:
            yield list(playing.records.held.values()), outcome, chance


def play_out(
    rules: Ruleset, records: list[Record], moves: Sequence[Move], budget: Budget, choices: Mapping[str, Any] = {}
) -> list[Way]:
    """Each way that some moves can go, one after another."""
    ways: list[Way] = [(records, None, Fraction(1))]
    for move in moves:
        ways = play_on(rules, ways, move, budget, choices)
    return ways


def play_on(rules: Ruleset, ways: list[Way], move: Move, budget: Budget, choices: Mapping[str, Any]) -> list[Way]:
    """One more move. Only ways with the very same records are merged."""
    merged: dict[bytes, tuple[list[Record], Fraction]] = {}
    for before, _, chance in ways:
        key = json.encode(before)
        merged[key] = before, chance + merged.get(key, (before, 0))[1]
    return [
        (after, outcome, chance * share)
        for before, chance in merged.values()
        for after, outcome, share in every_way(rules, before, move, budget, choices)
    ]
