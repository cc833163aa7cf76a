"""Keeping a run of ranks from like dice. It estimates what each formula would cost, and pays for the cheapest."""

from collections.abc import Callable, Iterable
from math import lcm

from rulewright.dice.arithmetic import Arithmetic, bits, certain, from_dense, polynomial
from rulewright.dice.distribution import Distribution
from rulewright.dice.notation.keep import order_statistics as formulas
from rulewright.dice.notation.tree import Keep

Score = Callable[[Distribution], Distribution]
"""What a kept die adds to the total."""

_STEPS_A_POWER = 6  # what raising a polynomial to a high power costs, in multiplications


def kept_ranks(keeps: Iterable[Keep], count: int) -> range:
    """Keeps and drops in a row leave one run of ranks."""
    ranks = range(count)
    for keep in keeps:
        left = keep.leaves(len(ranks))
        ranks = ranks[:left] if keep.keeps_high else ranks[len(ranks) - left :]
    return ranks


def as_drops_if_fewer(keeps: tuple[Keep, ...], count: int) -> tuple[Keep, ...]:
    """The same choice among so many dice, as dropping some from each end, if that names fewer dice than it keeps."""
    ranks = kept_ranks(keeps, count)
    drops = (Keep(ranks.start, highest=True, drop=True), Keep(count - ranks.stop, highest=False, drop=True))
    return tuple(drop for drop in drops if drop.count) if 2 * len(ranks) > count else keeps


def kept_sum(die: Distribution, count: int, ranks: range, score: Score, arithmetic: Arithmetic) -> Distribution:
    """The total `score` of the dice at these ranks among `count`, where rank 0 is the highest."""
    if not ranks:
        return certain(0)
    if len(ranks) == count or len(die.raw) == 1:
        return arithmetic.power(score(die), len(ranks))
    values = sorted(die.raw, reverse=True)
    if count - ranks.start < ranks.stop:  # the dice after the last kept one are cheap, so start from the nearer end
        values.reverse()
        ranks = range(count - ranks.stop, count - ranks.start)
    weights = [die.raw[value] for value in values]
    size, budget = bits(die) * count, arithmetic.budget
    keep, dropped, product_work = ranks.stop, count - ranks.stop, 1 + (size / 1_500) ** 1.6
    budget.hold(len(values), size)
    budget.spend(len(values) * keep * product_work)
    if len(ranks) == 1:
        ranked = dict(zip(values, formulas.one_rank(weights, count, ranks.start), strict=True))
        return score(Distribution(ranked, die.denominator**count))

    scores = [score(certain(value)) for value in values]
    low, common = min(min(each.raw) for each in scores), lcm(*(each.denominator for each in scores))
    length = (max(max(each.raw) for each in scores) - low) * len(ranks) + 1
    size += common.bit_length() * len(ranks)
    budget.hold(length, size * 4 * (keep if ranks.start else 1))
    step_work = 5 + length * (0.03 + size / 2_500)
    counting_work = keep * min(keep / 2, dropped + 1) * product_work
    if ranks.start:
        formula, work = formulas.middle, counting_work + keep * (1 + keep / 10) * step_work
    elif dropped + _STEPS_A_POWER < keep:
        formula, work = formulas.all_but_last, (dropped + _STEPS_A_POWER) * step_work
    else:
        formula, work = formulas.leading, counting_work + keep * step_work
    consecutive = set(weights) == {1} and abs(values[0] - values[-1]) < len(values)
    ordinary = consecutive and [each.raw for each in scores] == [{value: 1} for value in values]
    plain_work = counting_work + keep**2 * (0.2 + size / 10_000 + keep * size / 2_000_000)
    if ordinary and not ranks.start and plain_work < work:
        budget.spend(len(values) * plain_work)
        sums = formulas.leading_plainly(len(values), count, keep)
        return from_dense(sums, values[-1] * keep, values[-2] - values[-1], die.denominator**count)
    budget.spend(len(values) * work)
    summed = formula(weights, (polynomial(each, low) * (common // each.denominator) for each in scores), count, ranks)
    return from_dense(summed.coeffs(), low * len(ranks), 1, die.denominator**count * common ** len(ranks))
