"""Simulation's dice: seeded samples of a handful's answer, and the error of an estimate made from samples."""

import random
from bisect import bisect
from collections.abc import Callable, Mapping
from functools import partial
from itertools import accumulate
from math import hypot, inf, sqrt
from typing import Any, get_args

from rulewright.common.budget import Budget
from rulewright.common.errors import TooBig
from rulewright.common.intervals import Interval
from rulewright.dice.handful_odds import pool_odds
from rulewright.dice.notation.grammar import read
from rulewright.dice.notation.rolling import Throw, roll_term
from rulewright.dice.pool import Handful, Pool, Reading
from rulewright.dice.rollers import Random

Z_95 = 1.96
"""Standard errors to each side of a 95% interval."""

_WIDE = 3  # an allowance for rare runs of this many times the plain error is worth replacing
_PAST_THE_SCOUTS = 2  # a run is taken to go at most this many times as far from the mean as any scout did
_TABLED = 200  # a pool of more dice or sides than this is really rolled
_TABLE_WORK = 10_000
_PURPOSE = "A simulated roll"


class Sampler:
    """Samples handfuls from one seed: `Sampler(1, budget).of(("total", 2, 6, 0))()` is a total of 2d6."""

    def __init__(self, seed: int, budget: Budget) -> None:
        self._dice, self._uniform = _Paid(seed, budget), random.Random(f"{seed} again").random
        self._budget = budget
        self._samplers: dict[Handful, Callable[[], Any]] = {}

    def of(self, handful: Handful) -> Callable[[], Any]:
        """A function that gives a new answer for this handful at each call."""
        return self._samplers.get(handful) or self._samplers.setdefault(handful, self._sampler(handful))

    def _sampler(self, handful: Handful) -> Callable[[], Any]:
        """From a table of the odds where that is cheap, and otherwise by really rolling."""
        if handful[0] in get_args(Reading):
            reading, count, sides, at_least = handful
            if max(count, sides) > _TABLED:
                return partial(self._dice.summary, reading, count, sides, at_least, None, _PURPOSE)
            answers, total = pool_odds(handful, self._budget)
        else:
            allowance = Budget(work=_TABLE_WORK)
            try:
                answers, total = pool_odds(handful, allowance)
            except TooBig:
                return partial(self._roll, handful)
            finally:
                self._budget.spend(min(allowance.spent, _TABLE_WORK))
        bounds = [weight / total for weight in accumulate(weight for _, weight in answers)]
        uniform = self._uniform
        return lambda: answers[bisect(bounds, uniform())][0]

    def _roll(self, handful: Handful) -> Any:
        if handful[0] != "total_of":
            self._budget.spend(15)
            return self._dice.handful(handful, None, _PURPOSE)
        notation, explode_limit = read(*handful[1:])
        throw = Throw(partial(roll_term, self._dice.fill), explode_limit)
        total = throw.value(notation.root)
        self._budget.spend(throw.work)
        return total


class _Paid(Random):
    """Seeded dice that count their work, and keep no record."""

    def __init__(self, seed: int, budget: Budget) -> None:
        super().__init__(seed)
        self._budget = budget

    def fill(self, pool: Pool) -> None:
        self._budget.spend(5 + pool.count / (200 if pool.reading == "successes" and pool.count > 1_000 else 5))
        self.start()
        self._fill(pool)


def chance_error(trials: int) -> float:
    """Half the width of a chance's 95% interval at its widest, which is at a half, with a continuity correction."""
    return Z_95 * 0.5 / sqrt(trials) + 0.5 / trials


def variance(weights: Mapping[Any, int]) -> float | None:
    """That of some weighted values, or None if they are not all numbers."""
    if not all(isinstance(value, int | float) for value in weights):
        return None
    total = sum(weights.values())
    shares = {value: weight / total for value, weight in weights.items()}
    mean = sum(value * share for value, share in shares.items())
    return float(sum(share * (value - mean) * (value - mean) for value, share in shares.items()))


def mean_error(
    counts: Mapping[Any, int],
    bounds: Interval,
    true_variance: Callable[[], float | None],
    scouted: Callable[[], Interval | None] = lambda: None,
) -> float | None:
    """Half the width of the mean's 95% interval, or None if no useful one can be given.

    The runs alone can never give one, since a run too rare to be among them could be worth any amount. So it takes
    `bounds` on what a run can be worth. If those are wide it asks for the true variance, and failing that, for how far
    a search for rare runs has `scouted`.
    """
    trials = sum(counts.values())
    mean = sum(value * count for value, count in counts.items()) / trials
    deviation = hypot(*[(value - mean) * sqrt(count / (trials - 1)) for value, count in counts.items()])
    to_error = Z_95 / sqrt(trials) * (1 + 1 / sqrt(trials))  # wider for few runs, whose mean is far from normal
    plain = deviation * to_error

    def allowance(low: float, high: float) -> float:
        """As in Wilson's interval for a chance: for a few more runs, each as far from the mean as a run can be."""
        return float(Z_95**2 * max(high - mean, mean - low) / trials)

    unseen = allowance(bounds.low, bounds.high)
    if unseen > _WIDE * plain:
        if (true := true_variance()) is not None and true < inf:
            return max(plain, sqrt(true) * to_error)
        if (found := scouted()) is not None and (far := allowance(min(found.low, *counts), max(found.high, *counts))):
            unseen = min(unseen, _PAST_THE_SCOUTS * far)
    return hypot(plain, unseen) if unseen <= max(1, *map(abs, counts)) else None
