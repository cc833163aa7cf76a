"""Order statistics: the sum of some ranks among like dice, without visiting the ways to roll them.

`weights` are those of a die's values, best first, and `scores` are polynomials for what each value adds to the sum.
"""

from collections.abc import Iterator
from itertools import accumulate
from math import comb
from typing import Any


def one_rank(weights: list[int], count: int, rank: int) -> Iterator[int]:
    """The die at a rank has come by some value if more than `rank` dice have."""
    passed, later, before = 0, sum(weights), 0
    for weight in weights:
        passed, later = passed + weight, later - weight
        ways = at_least(rank + 1, count, passed, later)
        yield ways - before
        before = ways


def leading(weights: list[int], scores: Iterator[Any], count: int, ranks: range) -> Any:
    """The first few ranks. If the last kept die shows some value, `ahead` dice beat it and the other kept ones tie."""
    keep, later = ranks.stop, sum(weights)
    summed: Any = 0
    better: Any = 0
    for weight, score in zip(weights, scores, strict=True):
        later -= weight
        beating: Any = 1
        for ahead in range(keep):  # the long number comes last, so that only short ones are multiplied in pairs
            ways = comb(count, ahead) * at_least(keep - ahead, count - ahead, weight, later)
            summed += beating * score ** (keep - ahead) * ways
            beating *= better
        better += score * weight
    return summed


def leading_plainly(sides: int, count: int, keep: int) -> list[int]:
    """The same for ordinary dice, as the weight of each total from the worst.

    A die that beats a face adds x + x² + … + xᵐ, which is x(1 − xᵐ)/(1 − x). A power of the top has few terms, and
    dividing by the bottom is a running total.
    """
    sums = [0] * ((sides - 1) * keep + 1)
    for ahead in reversed(range(keep)):
        sums = list(accumulate(sums))
        terms = [(-1) ** taken * comb(ahead, taken) for taken in range(ahead + 1)]
        for face in range(sides - 1):
            ways = comb(count, ahead) * at_least(keep - ahead, count - ahead, 1, face)
            for at, term in zip(range(face * keep + ahead, len(sums), sides - 1 - face), terms, strict=False):
                sums[at] += term * ways
    sums[-1] += at_least(keep, count, 1, sides - 1)  # nothing beats the best face
    return sums


def all_but_last(weights: list[int], scores: Iterator[Any], count: int, ranks: range) -> Any:
    """The same, when few are dropped. Score each dropped die as if it tied with the best of them, then divide that out.

    The best dropped die shows a value if too few dice are worse than it to fill the drop, but enough are no better.
    """
    dropped, later = count - ranks.stop, sum(weights)
    summed: Any = 0
    better: Any = 0
    for weight, score in zip(weights, scores, strict=True):
        beaten = _fewer(dropped, count, score * later, better)
        better, later = better + score * weight, later - weight
        summed += (_fewer(dropped, count, score * later, better) - beaten) // score**dropped
    return summed


def middle(weights: list[int], scores: Iterator[Any], count: int, ranks: range) -> Any:
    """Any ranks. Deal out the values in order, remembering only how many dice have had theirs."""
    later = sum(weights)
    summed: Any = 0
    dealt: dict[int, Any] = {0: 1}
    for weight, score in zip(weights, scores, strict=True):
        later -= weight
        powers = [score**size for size in range(len(ranks) + 1)]
        before, dealt = dealt, {}
        for placed, so_far in before.items():
            left, first = count - placed, max(placed, ranks.start)
            for more in range(ranks.stop - placed):
                ways = powers[max(placed + more - first, 0)] * (comb(left, more) * weight**more)
                dealt[placed + more] = dealt.get(placed + more, 0) + so_far * ways
            summed += so_far * (powers[ranks.stop - first] * at_least(ranks.stop - placed, left, weight, later))
    return summed


def at_least(needed: int, dice: int, hit: int, miss: int) -> int:
    """The weight of `needed` or more hits, summed over whichever tail is shorter."""
    if needed <= dice - needed:
        return int((hit + miss) ** dice - _fewer(needed, dice, hit, miss))
    return int(_fewer(dice - needed + 1, dice, miss, hit))


def _fewer(limit: int, dice: int, hit: Any, miss: Any) -> Any:
    """The weight of fewer hits than a limit. By Horner's rule, only one power is a long number."""
    ways = 0
    for hits in range(limit):
        ways = ways * miss + comb(dice, hits) * hit**hits
    return ways * miss ** (dice - limit + 1)
