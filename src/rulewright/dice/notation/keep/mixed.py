"""Keeping from dice of several kinds, as in `{1d12 + 1d10 + 2d8}kh2` or `{1d8!, 1d6!}kh1`.

The faces of all the kinds are put in one order, best first, and the dice are dealt out to them. All that must be
remembered is how many of each kind have been dealt. Once the last kept rank is filled, the rest need only be no better.
"""

from collections.abc import Callable, Iterator, Sequence
from math import comb, prod

from rulewright.dice.arithmetic import Arithmetic, certain
from rulewright.dice.distribution import Distribution
from rulewright.dice.notation.keep.order_statistics import at_least
from rulewright.dice.notation.keep.ranks import kept_ranks
from rulewright.dice.notation.tree import Keep

Kinds = Sequence[tuple[Distribution, int]]
"""Each kind of die, and how many there are of it."""
Left = tuple[int, ...]
"""How many of each kind are yet to be dealt."""

_FEW = 4


def is_quick(kinds: Kinds, keeps: Sequence[Keep]) -> bool:
    """With only a few dice dropped there are many ways to deal the rest, and `general` may have less to remember."""
    count = sum(dice for _, dice in kinds)
    dropped, values = count - len(kept_ranks(keeps, count)), len({value for die, _ in kinds for value in die.raw})
    if dropped > _FEW or any(not keep.drop for keep in keeps):
        return True
    return prod(dice + 1 for _, dice in kinds) <= comb(values + dropped, dropped)


def kept_sum(kinds: Kinds, keeps: Sequence[Keep], score: Callable[[int], int], arithmetic: Arithmetic) -> Distribution:
    count = sum(dice for _, dice in kinds)
    ranks = kept_ranks(keeps, count)
    if not ranks:
        return certain(0)
    faces = sorted(((value, kind) for kind, (die, _) in enumerate(kinds) for value in die.raw), reverse=True)
    if count - ranks.start < ranks.stop:  # start from the nearer end
        faces.reverse()
        ranks = range(count - ranks.stop, count - ranks.start)
    later = [die.denominator for die, _ in kinds]

    def deal(table: dict[Left, Distribution], value: int, kind: int) -> Iterator[tuple[Left, Distribution]]:
        """Each way for dice of a kind to show a value. The key is empty once the kept ranks are filled."""
        weight, sides = int(kinds[kind][0].raw[value]), kinds[kind][0].denominator
        later[kind] -= weight
        for left, total in table.items():
            if not left[kind]:
                yield left, total
                continue
            placed, dice = count - sum(left), left[kind]
            first, needed = max(placed, ranks.start), ranks.stop - placed
            for more in range(0 if later[kind] else dice, min(needed, dice + 1)):
                added = score(value) * max(placed + more - first, 0)
                dealt = arithmetic.scaled(total, comb(dice, more) * weight**more, sides**more, added) if more else total
                yield (*left[:kind], dice - more, *left[kind + 1 :]), dealt
            if dice >= needed:
                others = prod(later[other] ** rest for other, rest in enumerate(left) if other != kind)
                ways = at_least(needed, dice, weight, later[kind]) * others
                out_of = prod(die.denominator**rest for (die, _), rest in zip(kinds, left, strict=True))
                yield (), arithmetic.scaled(total, ways, out_of, score(value) * (ranks.stop - first))

    def finished() -> Iterator[Distribution]:
        table = {tuple(dice for _, dice in kinds): certain(0)}
        for value, kind in arithmetic.paced(faces):
            table = arithmetic.grouped(deal(table, value, kind))
            if () in table:
                yield table.pop(())

    return arithmetic.gathered(finished())
