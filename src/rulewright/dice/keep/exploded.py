"""Keeping dice from a pool that has exploded on its highest or lowest faces, as in `10d10!kh5`.

Once it is known how many dice matched and how many did not, the two sorts are separate pools of like dice, one ranked
wholly above the other. So order statistics can do each, however many dice there are.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from math import comb

from rulewright.dice import tree
from rulewright.dice.dice_odds import DieOdds
from rulewright.dice.keep.order_statistics import kept_ranks, kept_sum
from rulewright.dice.weights import Weights


def fits(explode: tree.Explode, faces: range) -> bool:
    """Whether the matching faces lie at one end of the die."""
    return not explode.compound and explode.match(faces[0]) != explode.match(faces[-1])


def kept_after_exploding(
    odds: DieOdds, explode: tree.Explode, keeps: Sequence[tree.Keep], score: Callable[[Weights], Weights]
) -> Weights:
    arithmetic = odds.arithmetic
    hit, miss = (Weights(part.of, len(part.of)) for part in odds.fresh.split(explode.match))
    hits_lead = explode.match(odds.term.faces[-1])

    @cache
    def kept(of_hits: bool, count: int, ranks: range) -> Weights:
        return kept_sum(hit if of_hits else miss, count, ranks, score, arithmetic)

    # There are few ways to keep from the misses, so each is added only once, to all that goes with it.
    by_misses: dict[tuple[int, range], Weights] = defaultdict(lambda: Weights({}, 1))
    for hits, misses, weight, total in _sizes(odds, explode.most(odds.explode_limit), hit.total, miss.total):
        ranks, leading = kept_ranks(keeps, hits + misses), hits if hits_lead else misses
        upper = range(ranks.start, min(ranks.stop, leading))
        lower = range(max(ranks.start - leading, 0), ranks.stop - leading)
        of_hits, of_misses = (upper, lower) if hits_lead else (lower, upper)
        key = (misses if of_misses else 0, of_misses)
        by_misses[key] = arithmetic.either(
            [by_misses[key], arithmetic.scaled(kept(True, hits, of_hits), weight, total)]
        )
    return arithmetic.either(arithmetic.add(part, kept(False, *key)) for key, part in by_misses.items())


def _sizes(odds: DieOdds, limit: int, hit: int, miss: int) -> Iterator[tuple[int, int, int, int]]:
    """Each number of matching and other dice, with its weight and their total. A chain ends on a miss, or is cut."""
    count, sides, longest = odds.term.count, hit + miss, limit + 1
    bits = sides.bit_length() * longest * count
    odds.arithmetic.budget.spend((count + 1) * (limit * count / 2 + 1) * (10 + (bits / 1_000) ** 1.6))
    total, one_chain = sides ** (longest * count), Weights(dict.fromkeys(range(longest), 1), longest)
    for misses in range(count + 1):
        whichever = comb(count, misses) * miss**misses
        for in_ended, ways in odds.arithmetic.power(one_chain, misses).of.items():
            hits = in_ended + (count - misses) * longest
            unrolled = longest * count - hits - misses
            yield hits, misses, ways * whichever * hit**hits * sides**unrolled, total
