"""Dice that answer with symbols, so that one run serves all the falls that a rule can't tell apart."""

from bisect import bisect_right
from collections.abc import Callable, Container, Iterator
from operator import itemgetter
from typing import Any

from rulewright.dice.handful_odds import PoolOdds
from rulewright.dice.source import Dice, Handful, Reading, Who
from rulewright.odds.model.rules.enumerating import MAX_POOLS
from rulewright.odds.model.symbolic.symbols import Input, NoSummary, Symbol

_Span = tuple[PoolOdds, int, int]
"""A pool's odds, and the positions of its first answer and of the one after its last. The rule is given the first."""

_MOST_FALLS = 20_000  # of one run, since they are listed before they are paid for
_ANSWER, _WEIGHT = itemgetter(0), itemgetter(1)


class SymbolicDice(Dice):
    """A pool's place is its reading, sides and purpose. Those that are `plain` give numbers, one run for each."""

    def __init__(self, odds: Callable[[Handful], PoolOdds], plain: Container[Any]) -> None:
        self._odds, self._plain = odds, plain
        self._waiting: list[list[_Span]] = [[]]
        self._path: list[_Span] = []
        self._inputs: dict[int, Input] = {}
        """By position in the path."""
        self._given = self.rolled = 0

    def summary(self, reading: Reading, count: int, sides: int, at_least: int, who: Who | None, purpose: str) -> Any:
        (answers, _), first, stop = self._next((reading, count, sides, at_least))
        if stop == first + 1 or (place := (reading, sides, purpose)) in self._plain:
            return answers[first][0]
        input = self._inputs[self.rolled - 1] = Input(-self.rolled, place, answers[first][0])
        return Symbol(input)

    def handful(self, handful: Handful, who: Who | None, purpose: str) -> Any:
        (answers, _), first, _ = self._next(handful)
        return answers[first][0]

    def runs(self) -> Iterator[None]:
        """Yields once for each run that is needed. Each must be followed by `covered`."""
        while self._waiting:
            self._path = self._waiting.pop()
            self._given = len(self._path)
            self.start_again()
            yield

    def start_again(self) -> None:
        self.rolled, self._inputs = 0, {}

    def covered(self, used: Container[int]) -> tuple[list[tuple[dict[int, int], int]], int]:
        """The falls that went as this run did, by the answers of the inputs that are `used`, with weights and a total.

        The other falls are left for later runs. Those keep the spans that this run was given, which an earlier run
        found to be the same pools throughout, and forget the pools that only this run has met.
        """
        path, weight, total = self._path, 1, 1
        falls: list[tuple[dict[int, int], int]] = [({}, 1)]
        for at, (odds, first, stop) in enumerate(path):
            answers, alike, input = odds[0], first + 1, self._inputs.get(at)
            if input is not None:
                alike = bisect_right(answers, input.high, alike, stop, key=_ANSWER)
            if alike < stop:
                self._waiting.append([*path[:at], (odds, alike, stop), *path[at + 1 : self._given]])
                path[at] = odds, first, alike
            if input is None:
                weight *= answers[first][1]
            elif input.number in used:
                if len(some := answers[first:alike]) * len(falls) > _MOST_FALLS:
                    raise NoSummary
                falls = [({**fall, input.number: it}, share * more) for fall, share in falls for it, more in some]
            else:
                weight *= sum(map(_WEIGHT, answers[first:alike]))
            total *= odds[1]
        return [(fall, weight * share) for fall, share in falls], total

    def _next(self, handful: Handful) -> _Span:
        if self.rolled == len(self._path):
            if self.rolled >= MAX_POOLS:
                raise NoSummary
            odds = self._odds(handful)
            self._path.append((odds, 0, len(odds[0])))
        self.rolled += 1
        return self._path[self.rolled - 1]
