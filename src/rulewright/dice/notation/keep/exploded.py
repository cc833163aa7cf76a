"""Keeping dice from a pool that has exploded on its highest or lowest faces, as in `10d10!kh5`.

Once it is known how many dice matched and how many did not, the two sorts are separate pools of like dice, one ranked
wholly above the other. So order statistics can do each, however many dice there are.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, islice
from math import comb

from rulewright.dice.distribution import Distribution
from rulewright.dice.notation import tree
from rulewright.dice.notation.keep.ranks import Score, kept_ranks, kept_sum
from rulewright.dice.notation.one_die import OneDie


def fits(explode: tree.Explode, faces: Sequence[int]) -> bool:
    """Whether the matching faces lie at one end of the die."""
    return not explode.compound and len(list(islice(groupby(sorted(faces), explode.match), 3))) == 2


def kept_after_exploding(odds: OneDie, explode: tree.Explode, keeps: Sequence[tree.Keep], score: Score) -> Distribution:
    arithmetic = odds.arithmetic
    hit, miss = (Distribution(part.raw) for part in arithmetic.split(odds.fresh, explode.match))
    hits_lead = explode.match(max(odds.fresh.raw))

    @cache
    def kept(of_hits: bool, count: int, ranks: range) -> Distribution:
        return kept_sum(hit if of_hits else miss, count, ranks, score, arithmetic)

    def parts() -> Iterator[tuple[tuple[int, range], Distribution]]:
        for hits, misses, weight, total in _sizes(odds, explode, hit.denominator, miss.denominator):
            ranks, leading = kept_ranks(keeps, hits + misses), hits if hits_lead else misses
            upper = range(ranks.start, min(ranks.stop, leading))
            lower = range(max(ranks.start - leading, 0), ranks.stop - leading)
            of_hits, of_misses = (upper, lower) if hits_lead else (lower, upper)
            yield (misses if of_misses else 0, of_misses), arithmetic.scaled(kept(True, hits, of_hits), weight, total)

    # There are few ways to keep from the misses, so each is added only once, to all that goes with it.
    by_misses = arithmetic.grouped(parts())
    return arithmetic.either(arithmetic.add(part, kept(False, *key)) for key, part in by_misses.items())


def _sizes(odds: OneDie, explode: tree.Explode, hit: int, miss: int) -> Iterator[tuple[int, int, int, int]]:
    """Each number of matching and other dice, with its weight and their total. A chain ends on a miss, or is cut."""
    count, sides, longest = odds.term.count, hit + miss, explode.most(odds.explode_limit) + 1
    one_chain, size = odds.arithmetic.die(range(longest)), sides.bit_length() * longest * count / 1_500
    for misses in odds.arithmetic.paced(range(count + 1), least_work=longest * count * (5 + size**1.6)):
        whichever, total = comb(count, misses) * miss**misses, sides ** (longest * count)
        for in_ended, ways in odds.arithmetic.power(one_chain, misses).raw.items():
            hits = in_ended + (count - misses) * longest
            unrolled = longest * count - hits - misses
            yield hits, misses, ways * whichever * hit**hits * sides**unrolled, total
