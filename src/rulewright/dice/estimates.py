"""Odds that are too big to be exact: in floating point, or by rolling many times."""

import random
from collections import Counter

from rulewright.common.budget import Budget
from rulewright.dice import tree
from rulewright.dice.rollers import Roller
from rulewright.dice.rolling import Throw
from rulewright.dice.source import Pool
from rulewright.dice.weights import Arithmetic, Weights, dense, from_dense

FLOAT_ERROR = 1e-9
"""Floats are only added and multiplied, never subtracted, so rounding stays far below this."""
TRIALS = 100_000
FEWEST_TRIALS = 30

_NEGLIGIBLE = 1e-100  # the tails past this are cut off, which keeps a sum of 100,000 dice narrow


class Floats(Arithmetic):
    """The same arithmetic on floats, each a chance in itself."""

    def given(self, exact: Weights) -> Weights:
        chances = ((value, int(weight) / exact.total) for value, weight in exact.of.items())
        return Weights({value: chance for value, chance in chances if chance}, 1)

    def power(self, one: Weights, count: int) -> Weights:
        return self._doubling(one, count)

    def _convolve(self, a: Weights, b: Weights, step: int, length: int) -> Weights:
        import numpy

        self.budget.hold(length)
        self.budget.spend(length + length * length / 8_000)
        low_a, low_b = min(a.of), min(b.of)
        summed = numpy.convolve(dense(a, low_a, step), dense(b, low_b, step))
        summed[summed < _NEGLIGIBLE] = 0
        return from_dense(summed.tolist(), low_a + low_b, step, 1)


class _Quick(Roller):
    """Seeded dice that keep no record."""

    def __init__(self, seed: str) -> None:
        super().__init__()
        self._choices = random.Random(seed).choices

    def fill(self, pool: Pool) -> None:
        self.start()
        pool.faces = tuple(self._choices(range(pool.first_face, pool.first_face + pool.sides), k=pool.count))


def simulate(notation: tree.Notation, explode_limit: int, seed: str, asked: int | None, budget: Budget) -> Weights:
    """Totals from the real roller: as many as asked, or else up to `TRIALS` while half the budget lasts."""
    dice, totals, trials = _Quick(seed), Counter[int](), 0
    while trials < (asked or FEWEST_TRIALS) or (not asked and trials < TRIALS and budget.spent < budget.max_work / 2):
        throw = Throw(dice, explode_limit)
        totals[tree.evaluate(notation.root, throw.term)] += 1
        budget.spend(len(notation.text) / 2 + throw.handfuls * 5 + (throw.faces + throw.steps) / 5)
        trials += 1
    return Weights(totals, trials)
