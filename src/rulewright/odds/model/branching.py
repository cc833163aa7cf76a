"""Dice that replay a rule down every answer that they could give, or down one at random."""

from collections.abc import Callable, Iterator, Sequence
from math import lcm
from typing import Any

from rulewright.common.budget import Budget
from rulewright.dice.pools import PoolOdds, pool_odds
from rulewright.dice.sampling import Sampler
from rulewright.dice.source import Dice, Handful, Pool, Reading

MAX_POOLS = 1_000
"""The most pools that one action may roll. A rule that could roll for ever has no exact odds."""

_RUN_WORK = 4
_BATCH = 64
_KEPT = 600  # the odds of a pool with more answers cost less to work out again than to replay


class Branching(Dice):
    """Gives the answers of the branch being tried. A pool that it has not met yet starts a new fork.

    `rolled` are the first pools of the action, if they are already on the table.
    """

    def __init__(self, budget: Budget, rolled: Sequence[Pool] = ()) -> None:
        self.budget, self._rolled = budget, rolled
        self._known: dict[Handful, PoolOdds] = {}
        self._answers: list[Any] = []
        self._replay: Iterator[Any] = iter(())
        self._forks: list[tuple[Iterator[tuple[Any, int]], int, int]] = []
        self._weight = self._out_of = 1

    def summary(self, reading: Reading, count: int, sides: int, at_least: int, who: Any, purpose: str) -> Any:
        for answer in self._replay:
            return answer
        return self._fork((reading, count, sides, at_least))

    def handful(self, handful: Handful, who: Any, purpose: str) -> Any:
        for answer in self._replay:
            return answer
        return self._fork(handful)

    def every_way(self, rule: Callable[[], int]) -> dict[int, int]:
        """The weight of each result that the rule can give."""
        answers, forks = self._answers, self._forks
        answers.clear()
        forks.clear()
        self._weight = self._out_of = 1
        by_total: dict[int, dict[int, int]] = {}
        weights, out_of, tried = dict[int, int](), 0, 0
        self._replay = iter(())
        while True:
            result = rule()
            if out_of != self._out_of:
                out_of = self._out_of
                weights = by_total.setdefault(out_of, {})
            weights[result] = weights.get(result, 0) + self._weight
            tried += 1
            if tried == _BATCH:
                bits, tried = out_of.bit_length(), 0
                self.budget.spend(_BATCH * (_RUN_WORK + len(forks) + (bits / 1000) ** (1.6 if forks[1:] else 1)))
                self.budget.hold(len(weights), bits)
            while forks and (following := next(forks[-1][0], None)) is None:
                forks.pop()
                answers.pop()
            if not forks:
                self.budget.spend(tried * _RUN_WORK)
                return _over_one_total(by_total)
            assert following is not None
            _, weight, self._out_of = forks[-1]
            answers[-1], self._weight = following[0], weight * following[1]
            self._replay = iter(answers)

    def _fork(self, handful: Handful) -> Any:
        if len(self._forks) >= MAX_POOLS:
            raise self.budget.too_big(f"more than {MAX_POOLS:,} rolls in one action")
        answers, total = self._already_rolled(handful) if self._rolled else self._odds(handful)
        untried = iter(answers)
        answer, weight = next(untried)
        self._out_of *= total
        self._forks.append((untried, self._weight, self._out_of))
        self._weight *= weight
        self._answers.append(answer)
        return answer

    def _odds(self, handful: Handful) -> PoolOdds:
        if handful in self._known:
            return self._known[handful]
        odds = pool_odds(handful, self.budget)
        if len(odds[0]) <= _KEPT:
            self._known[handful] = odds
        return odds

    def _already_rolled(self, handful: Handful) -> PoolOdds:
        for pool in self._rolled[len(self._forks) :][:1]:
            if handful == pool.handful:
                return [(pool.answer, 1)], 1
        return self._odds(handful)


class Sampled(Dice):
    """Follows one branch at random, for a rule that has too many to list."""

    def __init__(self, seed: int | str, budget: Budget) -> None:
        self.budget, self._sampler = budget, Sampler(seed, budget)

    def summary(self, reading: Reading, count: int, sides: int, at_least: int, who: Any, purpose: str) -> Any:
        return self.handful((reading, count, sides, at_least), who, purpose)

    def handful(self, handful: Handful, who: Any, purpose: str) -> Any:
        self.budget.spend(2)
        return self._sampler.of(handful)()

    def every_way(self, rule: Callable[[], int]) -> dict[int, int]:
        return {rule(): 1}


def _over_one_total(by_total: dict[int, dict[int, int]]) -> dict[int, int]:
    if len(by_total) == 1:
        return by_total.popitem()[1]
    common = lcm(*by_total)
    merged: dict[int, int] = {}
    for total, weights in by_total.items():
        scale = common // total
        for result, weight in weights.items():
            merged[result] = merged.get(result, 0) + weight * scale
    return merged
