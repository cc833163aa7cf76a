"""Dice that replay a rule down every answer that they could give."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from math import gcd, lcm, log2
from typing import TypeVar

from rulewright.common.budget import Budget
from rulewright.dice.source import Dice, Pool, Reading, Who

MAX_POOLS = 1_000
"""The most pools that one action may roll. A rule that could roll for ever has no exact odds."""

_REPLAY_WORK = 10
_BATCH = 64
_KEPT = 300  # the odds of a pool with more answers cost less to work out again than to replay

Result = TypeVar("Result", bound=Hashable)
PoolKey = tuple[Reading, int, int, int]
PoolOdds = tuple[list[tuple[int, int]], int]
"""Each possible summary with its weight, and the sum of the weights."""


class Branching(Dice):
    """Gives the answers of the branch being tried. A pool that it has not met yet starts a new fork."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._known: dict[PoolKey, PoolOdds] = {}
        self._answers: list[int] = []
        self._replay: Iterator[int] = iter(())
        self._forks: list[tuple[Iterator[tuple[int, int]], int, int]] = []
        self._weight = self._out_of = 1

    def summary(self, reading: Reading, count: int, sides: int, at_least: int, who: Who | None, purpose: str) -> int:
        for answer in self._replay:
            return answer
        if len(self._forks) >= MAX_POOLS:
            raise self._budget.too_big(f"more than {MAX_POOLS:,} rolls in one action")
        answers, total = self._odds((reading, count, sides, at_least))
        untried = iter(answers)
        answer, weight = next(untried)
        self._out_of *= total
        self._forks.append((untried, self._weight, self._out_of))
        self._weight *= weight
        self._answers.append(answer)
        return answer

    def every_way(self, rule: Callable[[], Result]) -> dict[Result, int]:
        """The weight of each result that the rule can give."""
        answers, forks = self._answers, self._forks
        answers.clear()
        forks.clear()
        self._weight = self._out_of = 1
        self._replay = iter(())
        by_total: dict[int, dict[Result, int]] = {}
        tried = 0
        while True:
            result = rule()
            weights = by_total.get(self._out_of) or by_total.setdefault(self._out_of, {})
            weights[result] = weights.get(result, 0) + self._weight
            tried += 1
            if tried == _BATCH:
                bits, tried = self._out_of.bit_length(), 0
                self._budget.spend(
                    _BATCH * (_REPLAY_WORK + 4 * len(forks) + (bits / 1000) ** (1.6 if forks[1:] else 1))
                )
                self._budget.hold(len(weights), bits)
            while forks and (following := next(forks[-1][0], None)) is None:
                forks.pop()
                answers.pop()
            if not forks:
                self._budget.spend(tried * _REPLAY_WORK)
                return _over_one_total(by_total)
            assert following is not None
            _, weight, self._out_of = forks[-1]
            answers[-1], self._weight = following[0], weight * following[1]
            self._replay = iter(answers)

    def _odds(self, key: PoolKey) -> PoolOdds:
        odds = self._known.get(key) or pool_odds(key, self._budget)
        if len(odds[0]) <= _KEPT:
            self._known[key] = odds
        return odds


class PartlyRolled(Branching):
    """For one action whose first pools are already on the table."""

    def __init__(self, budget: Budget, rolled: Sequence[Pool]) -> None:
        super().__init__(budget)
        self._rolled = rolled

    def _odds(self, key: PoolKey) -> PoolOdds:
        for pool in self._rolled[len(self._forks) :][:1]:
            if key == (pool.reading, pool.count, pool.sides, pool.at_least):
                return [(pool.value, 1)], 1
        return super()._odds(key)


def pool_odds(key: PoolKey, budget: Budget) -> PoolOdds:
    """The odds of a pool's summary, by formula rather than face by face."""
    reading, count, sides, at_least = key
    winning = min(sides, max(0, sides - at_least + 1))
    if reading == "successes" and winning in (0, sides):
        return [(count if winning else 0, 1)], 1
    values = count + 1 if reading == "successes" else count * (sides - 1) + 1 if reading == "total" else sides
    common = gcd(winning, sides) if reading == "successes" else 1
    bits = count * log2(sides // common)
    budget.hold(values, 3 * bits)
    budget.spend(values * (1 + bits / 1000 + (bits / 1000) ** 1.6 * (reading in ("highest", "lowest"))))
    if reading == "successes":
        return _binomial(count, winning // common, (sides - winning) // common), (sides // common) ** count
    if reading == "total" and count > 1:
        from flint import fmpz_poly

        return list(enumerate(map(int, (fmpz_poly([1] * sides) ** count).coeffs()), count)), sides**count
    highest = [face**count - (face - 1) ** count for face in range(1, sides + 1)]
    return list(enumerate(highest[::-1] if reading == "lowest" else highest, 1)), sides**count


def _binomial(count: int, winning: int, losing: int) -> list[tuple[int, int]]:
    weights = [losing**count]
    for successes in range(count):
        weights.append(weights[-1] * ((count - successes) * winning) // ((successes + 1) * losing))
    return list(enumerate(weights))


def _over_one_total(by_total: dict[int, dict[Result, int]]) -> dict[Result, int]:
    if len(by_total) == 1:
        return by_total.popitem()[1]
    common = lcm(*by_total)
    merged: dict[Result, int] = {}
    for total, weights in by_total.items():
        scale = common // total
        for result, weight in weights.items():
            merged[result] = merged.get(result, 0) + weight * scale
    return merged
