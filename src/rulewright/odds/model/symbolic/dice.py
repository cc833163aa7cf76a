"""Dice that answer with symbols, so that one run serves all the falls that a rule can't tell apart."""

from bisect import bisect_right
from collections.abc import Callable, Container, Iterator
from itertools import product
from math import prod
from operator import itemgetter
from typing import Any

from msgspec import Struct

from rulewright.dice.handful_odds import PoolOdds
from rulewright.dice.source import Dice, Handful, Reading, Who
from rulewright.odds.model.rules.enumerating import MAX_POOLS
from rulewright.odds.model.symbolic.symbols import Input, NoSummary, Symbol


class _Span(Struct):
    """Some of a pool's answers, from `first` up to `stop`. The rule is given the first, as a symbol if it has `input`."""

    odds: PoolOdds
    first: int
    stop: int
    input: Input | None = None


class SymbolicDice(Dice):
    """A pool's place is its reading, sides and purpose. Those that are `plain` give numbers, one run for each."""

    def __init__(self, odds: Callable[[Handful], PoolOdds], plain: Container[Any]) -> None:
        self._odds, self._plain = odds, plain
        self._waiting: list[list[_Span]] = [[]]
        self._path: list[_Span] = []
        self._given = self.rolled = 0

    def summary(self, reading: Reading, count: int, sides: int, at_least: int, who: Who | None, purpose: str) -> Any:
        span, place = self._next((reading, count, sides, at_least)), (reading, sides, purpose)
        answer = span.odds[0][span.first][0]
        if place in self._plain or span.stop == span.first + 1:
            return answer
        span.input = Input(-self.rolled, place, answer, breadth=0)
        return Symbol(span.input)

    def handful(self, handful: Handful, who: Who | None, purpose: str) -> Any:
        span = self._next(handful)
        return span.odds[0][span.first][0]

    def runs(self) -> Iterator[None]:
        """Yields once for each run that is needed. Each must be followed by `covered`."""
        while self._waiting:
            self._path = self._waiting.pop()
            self._given, self.rolled = len(self._path), 0
            yield

    def covered(self, used: Container[int]) -> Iterator[tuple[dict[int, int], int, int]]:
        """The falls that went as this run did: the answers of the inputs that are `used`, a weight, and its total.

        The other falls of its pools are left for later runs.
        """
        done: list[_Span] = []
        apart: dict[int, list[tuple[Any, int]]] = {}
        weight = total = 1
        for at, span in enumerate(self._path):
            answers, stop = span.odds[0], span.first + 1
            if span.input is not None:
                stop = bisect_right(answers, span.input.high, stop, span.stop, key=itemgetter(0))
            if stop < span.stop:
                later = [_Span(each.odds, each.first, each.stop) for each in self._path[at + 1 : self._given]]
                earlier = [_Span(each.odds, each.first, each.stop) for each in done]
                self._waiting.append([*earlier, _Span(span.odds, stop, span.stop), *later])
            done.append(_Span(span.odds, span.first, stop))
            total *= span.odds[1]
            if span.input is not None and span.input.number in used:
                apart[span.input.number] = answers[span.first : stop]
            else:
                weight *= sum(map(itemgetter(1), answers[span.first : stop]))
        for falls in product(*apart.values()):
            yield dict(zip(apart, map(itemgetter(0), falls), strict=True)), prod(map(itemgetter(1), falls), start=weight), total

    def _next(self, handful: Handful) -> _Span:
        if self.rolled == len(self._path):
            if self.rolled >= MAX_POOLS:
                raise NoSummary
            odds = self._odds(handful)
            self._path.append(_Span(odds, 0, len(odds[0])))
        self.rolled += 1
        return self._path[self.rolled - 1]
