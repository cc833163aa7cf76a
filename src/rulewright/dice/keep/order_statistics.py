"""Keeping some of a fixed number of like dice, by order statistics: the work never grows with the ways to roll them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from math import comb, lcm
from typing import Any

from rulewright.dice.tree import Keep
from rulewright.dice.weights import Arithmetic, Weights, certain, from_dense, from_polynomial, polynomial

_STEPS_A_POWER = 6  # what raising a polynomial to a high power costs, in multiplications


def kept_ranks(keeps: Iterable[Keep], count: int) -> range:
    """Keeps and drops in a row leave one run of ranks."""
    ranks = range(count)
    for keep in keeps:
        left = keep.leaves(len(ranks))
        ranks = ranks[:left] if keep.keeps_high else ranks[len(ranks) - left :]
    return ranks


def kept_sum(
    die: Weights, count: int, ranks: range, score: Callable[[Weights], Weights], arithmetic: Arithmetic
) -> Weights:
    """The total `score` of the dice at these ranks among `count`, where rank 0 is the highest."""
    if not ranks:
        return certain(0)
    if len(ranks) == count or len(die.of) == 1:
        return arithmetic.power(score(die), len(ranks))
    values = sorted(die.of, reverse=True)
    if count - ranks.start < ranks.stop:  # the dice after the last kept one are cheap, so start from the nearer end
        values.reverse()
        ranks = range(count - ranks.stop, count - ranks.start)
    weights = [die.of[value] for value in values]
    bits, budget = die.bits * count, arithmetic.budget
    budget.hold(len(values), bits)
    budget.spend(len(values) * ranks.stop * (1 + (bits / 1_500) ** 1.6))
    if len(ranks) == 1:
        ranked = dict(zip(values, _one_rank(weights, count, ranks.start), strict=True))
        return score(Weights(ranked, die.total**count))

    scores = [score(certain(value)) for value in values]
    low, total = min(min(each.of) for each in scores), lcm(*(each.total for each in scores))
    length = (max(max(each.of) for each in scores) - low) * len(ranks) + 1
    keep, dropped, product_work = ranks.stop, count - ranks.stop, 1 + (bits / 1_500) ** 1.6
    bits += total.bit_length() * len(ranks)
    budget.hold(length, bits * 4 * (keep if ranks.start else 1))
    step_work = 5 + length * (0.03 + bits / 2_500)
    counting_work = keep * min(keep / 2, dropped + 1) * product_work
    if not ranks.start and dropped + _STEPS_A_POWER < keep:
        way, work = _all_but_last, (dropped + _STEPS_A_POWER) * step_work
    else:
        way = _middle if ranks.start else _leading
        work = counting_work + keep * (1 + keep / 10 if ranks.start else 1) * step_work
    ordinary = set(weights) == {1} and abs(values[0] - values[-1]) < len(values) and scores == [*map(certain, values)]
    plain_work = counting_work + keep**2 * (0.2 + bits / 10_000 + keep * bits / 2_000_000)
    if ordinary and not ranks.start and plain_work < work:
        budget.spend(len(values) * plain_work)
        sums = _leading_plainly(len(values), count, keep)
        return from_dense(sums, values[-1] * keep, values[-2] - values[-1], die.total**count)
    budget.spend(len(values) * work)
    summed = way(weights, (polynomial(each, low) * (total // each.total) for each in scores), count, ranks)
    return from_polynomial(summed, low * len(ranks), 1, die.total**count * total ** len(ranks))


def _one_rank(weights: list[int], count: int, rank: int) -> Iterator[int]:
    """The die at a rank has come by some value if more than `rank` dice have."""
    passed, later, before = 0, sum(weights), 0
    for weight in weights:
        passed, later = passed + weight, later - weight
        ways = _at_least(rank + 1, count, passed, later)
        yield ways - before
        before = ways


def _leading(weights: list[int], scores: Iterator[Any], count: int, ranks: range) -> Any:
    """The first few ranks. If the last kept die shows some value, `ahead` dice beat it and the other kept ones tie."""
    keep, later = ranks.stop, sum(weights)
    summed: Any = 0
    better: Any = 0
    for weight, score in zip(weights, scores, strict=True):
        later -= weight
        beating: Any = 1
        for ahead in range(keep):  # the long number comes last, so that only short ones are multiplied in pairs
            ways = comb(count, ahead) * _at_least(keep - ahead, count - ahead, weight, later)
            summed += beating * score ** (keep - ahead) * ways
            beating *= better
        better += score * weight
    return summed


def _leading_plainly(sides: int, count: int, keep: int) -> list[int]:
    """The same for ordinary dice, as the weight of each total from the worst.

    A die that beats a face adds x + x² + … + xᵐ, which is x(1 − xᵐ)/(1 − x). A power of the top has few terms, and
    dividing by the bottom is a running total.
    """
    sums = [0] * ((sides - 1) * keep + 1)
    for ahead in reversed(range(keep)):
        sums = list(accumulate(sums))
        terms = [(-1) ** taken * comb(ahead, taken) for taken in range(ahead + 1)]
        for face in range(sides - 1):
            ways = comb(count, ahead) * _at_least(keep - ahead, count - ahead, 1, face)
            for at, term in zip(range(face * keep + ahead, len(sums), sides - 1 - face), terms, strict=False):
                sums[at] += term * ways
    sums[-1] += _at_least(keep, count, 1, sides - 1)  # nothing beats the best face
    return sums


def _all_but_last(weights: list[int], scores: Iterator[Any], count: int, ranks: range) -> Any:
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


def _middle(weights: list[int], scores: Iterator[Any], count: int, ranks: range) -> Any:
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
            summed += so_far * (powers[ranks.stop - first] * _at_least(ranks.stop - placed, left, weight, later))
    return summed


def _at_least(needed: int, dice: int, hit: int, miss: int) -> int:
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
