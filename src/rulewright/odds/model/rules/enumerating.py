"""Dice that replay a rule down every answer that they could give, or down one at random, and its choices likewise."""

import sys
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from math import lcm
from typing import Any, cast

from rulewright.common.budget import Budget
from rulewright.core.run.choices import Choice, Chooser, Option
from rulewright.dice.handful_odds import PoolOdds, pool_odds
from rulewright.dice.sampling import Sampler
from rulewright.dice.source import Dice, Handful, Pool, Reading, Who

MAX_POOLS = 1_000
"""The most pools that one action may roll. A rule that could roll for ever has no exact odds."""

_BATCH = 64  # runs paid for at once
_KEPT = 600  # the odds of a pool with more answers cost less to work out again than to replay


class Unrepeatable(BaseException):
    """A rule did something else on the same sheets and dice."""


class Undecided(BaseException):
    """A rule has reached a choice that best play must make. No rule should catch this."""


class Enumerating(Dice):
    """Gives the answers of the path being tried. A pool that it has not met yet starts a new fork.

    `rolled` are the first pools of the action, if they are already on the table.
    """

    def __init__(self, budget: Budget, rolled: Sequence[Pool] = ()) -> None:
        self.budget, self.rolled = budget, rolled
        self.answers: list[Any] = []
        """Those of the dice and choices along this path."""
        self.replay: Iterator[Any] = iter(())
        self._known: dict[Handful, PoolOdds] = {}
        self._forks: list[tuple[Iterator[tuple[Any, int]], int, int]] = []
        self._weight = self._out_of = 1
        self.runs, self.run_work = 0, 6.0
        self.endless = False
        """Whether a path was given up for its length."""

    def die(self, sides: int, who: Who | None, purpose: str) -> Any:
        for answer in self.replay:
            return answer
        return self._fork(("total", 1, sides, 0))

    def summary(self, reading: Reading, count: int, sides: int, at_least: int, who: Who | None, purpose: str) -> Any:
        for answer in self.replay:
            return answer
        return self._fork((reading, count, sides, at_least))

    def all_succeed(self, count: int, sides: int, at_least: int, who: Who | None, purpose: str) -> bool:
        if self.rolled:
            return super().all_succeed(count, sides, at_least, who, purpose)
        return self.successes(count, sides, at_least, who, purpose) == count

    def handful(self, handful: Handful, who: Who | None, purpose: str) -> Any:
        for answer in self.replay:
            return answer
        return self._fork(handful)

    def every_way(self, rule: Callable[[], int], first: Sequence[Any] = ()) -> dict[int, int]:
        """The weight of each result that the rule can give, after some first answers."""
        answers, forks = self.answers, self._forks
        answers[:] = first
        forks.clear()
        self._weight = self._out_of = 1
        by_total: dict[int, dict[int, int]] = {}
        weights, out_of = dict[int, int](), 0
        while True:
            self.replay = iter(answers)
            result = rule()
            if out_of != self._out_of:
                out_of = self._out_of
                weights = by_total.setdefault(out_of, {})
            weights[result] = weights.get(result, 0) + self._weight
            self.runs += 1
            if not self.runs % _BATCH:
                self.replay = iter(answers)
                self.run_again(rule, result)
                bits = out_of.bit_length()
                self.budget.spend(_BATCH * (self.run_work + (bits / 1500) ** (1.6 if forks[1:] else 1)))
                self.budget.hold(len(weights), bits)
            while forks and (following := next(forks[-1][0], None)) is None:
                forks.pop()
                answers.pop()
            if not forks:
                return over_one_total(by_total)
            _, weight, self._out_of = forks[-1]
            answers[-1], share = following  # type: ignore[misc]
            self._weight = weight * share

    def run_again(self, rule: Callable[[], Any], result: Any) -> None:
        """A spot check. Rules differ tenfold in cost, so now and then it also counts the calls that a run makes."""
        events: list[None] = []
        counting = self.runs % (16 * _BATCH) == _BATCH and sys.getprofile() is None
        if counting:
            sys.setprofile(lambda *_: events.append(None))
        try:
            if rule() != result:
                raise Unrepeatable
        finally:
            if counting:
                sys.setprofile(None)
                self.run_work = (self.run_work + 1 + len(events) / 10) / 2

    def _fork(self, handful: Handful) -> Any:
        if len(self.answers) >= MAX_POOLS:
            self.endless = True
            raise self.budget.too_big(f"more than {MAX_POOLS:,} rolls in one action")
        answers, total = self._already_rolled(handful) if self.rolled else self.odds(handful)
        untried = iter(answers)
        answer, weight = next(untried)
        self._out_of *= total
        self._forks.append((untried, self._weight, self._out_of))
        self._weight *= weight
        self.answers.append(answer)
        return answer

    def odds(self, handful: Handful) -> PoolOdds:
        if handful in self._known:
            return self._known[handful]
        odds = pool_odds(handful, self.budget)
        if len(odds[0]) <= _KEPT:
            self._known[handful] = odds
        return odds

    def _already_rolled(self, handful: Handful) -> PoolOdds:
        for pool in self.rolled[len(self._forks) :][:1]:
            if handful == pool.handful:
                return [(pool.answer, 1)], 1
        return self.odds(handful)


class Sampled(Enumerating):
    """Follows one path at random, for a rule that has too many to list."""

    def __init__(self, seed: int, budget: Budget) -> None:
        super().__init__(budget)
        self._sampler = Sampler(seed, budget)

    def _fork(self, handful: Handful) -> Any:
        self.budget.spend(2)
        self.answers.append(self._sampler.of(handful)())
        return self.answers[-1]

    def every_way(self, rule: Callable[[], int], first: Sequence[Any] = ()) -> dict[int, int]:
        self.answers[:] = first
        self.replay = iter(first)
        self.budget.spend(20)
        return {rule(): 1}


class Deciding(Chooser):
    """Gives a fixed answer where there is one on offer. Otherwise it takes the default, or leaves it to best play."""

    def __init__(self, dice: Enumerating, fixed: Mapping[str, Any], *, best: bool, against: Container[str]) -> None:
        """An answer may be a policy: a function of the running rules. Those who play `against` it don't follow it."""
        self._dice, self._fixed, self._best, self._against = dice, fixed, best, against
        self.asked: dict[Choice, None] = {}
        self.rules: Any = None
        """Those that are running."""

    def answer(self, choice: Choice) -> Option:
        self.asked[choice] = None
        answer = self._fixed.get(choice.question)
        if callable(answer):
            answer = None if choice.who in self._against else answer(self.rules)
        if answer is not None and choice.offers(answer):
            return choice.options[choice.options.index(answer)]
        if not self._best:
            return choice.options[0]
        for option in self._dice.replay:
            return cast(Option, option)
        raise Undecided(choice)


def over_one_total(by_total: dict[int, dict[int, int]]) -> dict[int, int]:
    if len(by_total) == 1:
        return by_total.popitem()[1]
    common = lcm(*by_total)
    merged: dict[int, int] = {}
    for total, weights in by_total.items():
        scale = common // total
        for result, weight in weights.items():
            merged[result] = merged.get(result, 0) + weight * scale
    return merged
