"""Simulation's dice: seeded samples of a handful's answer, and the error of an estimate made from samples."""

import random
from bisect import bisect
from collections.abc import Callable, Mapping
from functools import partial
from itertools import accumulate
from math import sqrt
from typing import Any

from rulewright.common.budget import Budget
from rulewright.dice.notation import tree
from rulewright.dice.notation.grammar import read
from rulewright.dice.notation.rolling import Throw
from rulewright.dice.pools import pool_odds
from rulewright.dice.rollers import Random, Roller
from rulewright.dice.source import Handful, Pool

Z_95 = 1.96
"""Standard errors to each side of a 95% interval."""

_TABLED = 200  # a pool of more dice or sides than this is really rolled


class Sampler:
    """Samples handfuls from one seed: `Sampler(1, budget).of(("total", 2, 6, 0))()` is a total of 2d6."""

    def __init__(self, seed: int | str, budget: Budget) -> None:
        self._dice, self._uniform = _Paid(seed, budget), random.Random(f"{seed} again").random
        self._budget = budget
        self._samplers: dict[Handful, Callable[[], Any]] = {}

    def of(self, handful: Handful) -> Callable[[], Any]:
        """A function that gives a new answer for this handful at each call."""
        return self._samplers.get(handful) or self._samplers.setdefault(handful, self._sampler(handful))

    def _sampler(self, handful: Handful) -> Callable[[], Any]:
        if handful[0] == "total_of":
            return partial(self._total_of, *read(*handful[1:]))
        reading, count, sides, at_least = handful
        if max(count, sides) > _TABLED:
            return partial(self._dice.summary, reading, count, sides, at_least, None, "A simulated roll")
        answers, total = pool_odds(handful, self._budget)
        bounds = [weight / total for weight in accumulate(weight for _, weight in answers)]
        uniform = self._uniform
        return lambda: answers[bisect(bounds, uniform())][0]

    def _total_of(self, notation: tree.Notation, explode_limit: int) -> int:
        throw = Throw(self._dice, explode_limit)
        total = tree.evaluate(notation.root, throw.term)
        self._budget.spend(len(notation.text) / 2 + throw.steps / 5)
        return total


class _Paid(Random):
    """Seeded dice that count their work, and keep no record."""

    def __init__(self, seed: int | str, budget: Budget) -> None:
        super().__init__(seed)
        self._budget = budget

    def roll(self, pool: Pool) -> Pool:
        self._budget.spend(5 + pool.count / (200 if pool.reading == "successes" and pool.count > 1_000 else 5))
        self.start()
        return Roller.roll(self, pool)


def chance_error(trials: int) -> float:
    """Half the width of a chance's 95% interval at its widest, which is at a chance of a half."""
    return Z_95 * 0.5 / sqrt(trials)


def mean_error(counts: Mapping[Any, int]) -> float:
    """Half the width of the mean's 95% interval. One more run, a unit away, is allowed for, so that it is never 0."""
    trials = sum(counts.values())
    mean = sum(value * count for value, count in counts.items()) / trials
    squares = sum((value - mean) ** 2 * count for value, count in counts.items()) + 1
    return Z_95 * sqrt(squares / (trials - 1) / trials)
