"""The odds of each answer that one handful of dice can give a rule, by formula rather than face by face."""

from collections import Counter
from math import comb, gcd, log2, prod
from typing import Any

from rulewright.common.budget import Budget
from rulewright.common.plain_data import from_numpy
from rulewright.dice.arithmetic import Arithmetic, certain
from rulewright.dice.distribution import Distribution
from rulewright.dice.handfuls import pool_for
from rulewright.dice.notation.grammar import read
from rulewright.dice.notation.keep.order_statistics import at_least
from rulewright.dice.notation.odds import chances
from rulewright.dice.pool import Handful, Pool

PoolOdds = tuple[list[tuple[Any, int]], int]
"""Each possible answer with its weight, and the sum of the weights."""


def pool_odds(handful: Handful, budget: Budget) -> PoolOdds:
    """The odds of a handful: `pool_odds(("highest", 2, 2, 0), budget)` is `([(1, 1), (2, 3)], 4)`."""
    handful = tuple(map(from_numpy, handful))  # the powers of NumPy's integers overflow
    kind, arithmetic = handful[0], Arithmetic(budget)
    if kind == "total_of":
        notation, explode_limit = read(*handful[1:])
        totals = chances(notation.root, explode_limit, arithmetic)
        return [(total, int(weight)) for total, weight in totals.weights.items()], totals.denominator
    if kind not in ("faces", "counts", "symbols", "draw"):
        return _summary(arithmetic, *handful)
    pool = pool_for(handful, Pool("total", 0, 0, 0, "", "", ""))
    if kind == "draw":
        return list(Counter(handful[1]).items()), pool.sides
    return {"faces": _faces, "counts": _counts, "symbols": _symbols}[kind](arithmetic, pool)


def _summary(arithmetic: Arithmetic, reading: str, count: int, sides: int, lowest_success: int) -> PoolOdds:
    if reading == "successes":
        winning = min(sides, max(0, sides - lowest_success + 1))
        if winning in (0, sides):
            return [(count if winning else 0, 1)], 1
        common = gcd(winning, sides)
        winning, sides = winning // common, sides // common
        arithmetic.afford(count + 1, count * log2(sides))
        return list(enumerate(_binomial(count, winning, sides - winning))), sides**count
    size = count * log2(sides)
    if reading == "total" and count > 1:
        from flint import fmpz_poly

        arithmetic.afford(count * (sides - 1) + 1, size)
        return list(enumerate(map(int, (fmpz_poly([1] * sides) ** count).coeffs()), count)), sides**count
    arithmetic.afford(sides, size, products=1)
    highest = [face**count - (face - 1) ** count for face in range(1, sides + 1)]
    return list(enumerate(highest[::-1] if reading == "lowest" else highest, 1)), sides**count


def _binomial(count: int, winning: int, losing: int) -> list[int]:
    """The weight of each number of wins."""
    weights = [losing**count]
    for wins in range(count):
        weights.append(weights[-1] * ((count - wins) * winning) // ((wins + 1) * losing))
    return weights


def _faces(arithmetic: Arithmetic, pool: Pool) -> PoolOdds:
    """Deal out the faces from the highest. Once the kept dice are dealt, the rest need only be no higher."""
    count, sides, keep = pool.count, pool.sides, pool.keep
    ways_to_keep = comb(sides + keep - 1, keep) if min(sides - 1, keep) < 64 else 2**64
    arithmetic.afford(min(ways_to_keep, 2**64), count * log2(sides) + 20 * keep, products=2)
    answers: list[tuple[Any, int]] = []
    dealt: list[list[tuple[tuple[int, ...], int]]] = [[((), 1)], *([] for _ in range(keep - 1))]
    for face in range(sides, 0, -1):
        for placed in reversed(range(keep)):
            if not dealt[placed]:
                continue
            rest, ways = (face,) * (keep - placed), at_least(keep - placed, count - placed, 1, face - 1)
            answers += [(kept + rest, weight * ways) for kept, weight in dealt[placed]]
            for more in range(1, keep - placed if face > 1 else 0):
                rest, ways = (face,) * more, comb(count - placed, more)
                dealt[placed + more] += [(kept + rest, weight * ways) for kept, weight in dealt[placed]]
    return answers, sides**count


def _counts(arithmetic: Arithmetic, pool: Pool) -> PoolOdds:
    """Faces that are in the same groups are one kind, and the dice are dealt out among the kinds."""
    count, groups = pool.count, [set(group) for group in pool.groups]
    kinds = Counter(tuple([int(face in group) for group in groups]) for face in range(1, pool.sides + 1))
    common = gcd(*kinds.values())
    sides, radix = pool.sides // common, count + 1
    *early, (last, last_weight) = [(_packed(kind, [radix] * len(kind)), ways // common) for kind, ways in kinds.items()]
    dealt = {(0, count): 1}  # by the counts so far, and the dice left
    for step, ways in early:
        arithmetic.afford(sum(left + 1 for _, left in dealt), count * log2(sides), products=1)
        before, dealt = dealt, {}
        for (counts, left), weight in before.items():
            for more, chosen in enumerate(_binomial(left, ways, 1)):
                key = (counts + more * step, left - more)
                dealt[key] = dealt.get(key, 0) + weight * chosen
    arithmetic.afford(len(dealt), count * log2(sides), products=1, parts=len(groups))
    weights: dict[int, int] = {}
    for (counts, left), weight in dealt.items():
        counts += left * last
        weights[counts] = weights.get(counts, 0) + weight * last_weight**left
    columns = _unpacked(list(weights), [radix] * len(groups))
    return list(zip(zip(*columns, strict=True) if groups else [()], weights.values(), strict=True)), sides**count


def _symbols(arithmetic: Arithmetic, pool: Pool) -> PoolOdds:
    """Each symbol is one digit of a number, so adding the dice's numbers adds up their symbols."""
    dice = [(each.count, [Counter(str(face).split()) for face in each.faces]) for each in pool.dice]
    symbols = sorted({symbol for _, faces in dice for face in faces for symbol in face})
    arithmetic.afford(sum(len(faces) for _, faces in dice), 0, parts=2 * len(symbols))
    radixes = [1 + sum(count * max(face[symbol] for face in faces) for count, faces in dice) for symbol in symbols]
    total = certain(0)
    for count, faces in dice:
        die = Distribution(Counter(_packed([face[symbol] for symbol in symbols], radixes) for face in faces))
        if len(symbols) == 1:
            total = arithmetic.add(total, arithmetic.power(die, count))
            continue
        for _ in arithmetic.paced(range(count)):  # the numbers are too far apart for polynomials
            total = arithmetic.add(total, die)
    arithmetic.afford(len(total.raw), total.denominator.bit_length(), parts=len(symbols))
    columns = _unpacked(list(total.raw), radixes)
    pairs = [[(symbol, n) if n else None for n in column] for symbol, column in zip(symbols, columns, strict=True)]
    answers = [tuple(filter(None, row)) for row in zip(*pairs, strict=True)] or [()]
    return list(zip(answers, map(int, total.raw.values()), strict=True)), total.denominator


def _packed(digits: tuple[int, ...] | list[int], radixes: list[int]) -> int:
    return sum(digit * prod(radixes[:place]) for place, digit in enumerate(digits) if digit)


def _unpacked(numbers: list[int], radixes: list[int]) -> list[list[int]]:
    """Each place's digit of all the numbers."""
    columns, unit = [], 1
    for radix in radixes:
        columns.append([number // unit % radix for number in numbers])
        unit *= radix
    return columns
