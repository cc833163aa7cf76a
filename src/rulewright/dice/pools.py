"""The odds of each answer that one handful of dice can give a rule, by formula rather than face by face."""

from math import gcd, log2
from typing import Any

from rulewright.common.budget import Budget
from rulewright.dice.source import Handful

PoolOdds = tuple[list[tuple[Any, int]], int]
"""Each possible answer with its weight, and the sum of the weights."""


def pool_odds(handful: Handful, budget: Budget) -> PoolOdds:
    """The odds of a handful: `pool_odds(("highest", 2, 2, 0), budget)` is `([(1, 1), (2, 3)], 4)`."""
    reading, count, sides, at_least = handful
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
