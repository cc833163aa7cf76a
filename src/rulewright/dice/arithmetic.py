"""Arithmetic on distributions of whole numbers. It alone counts work, so its callers are plain mathematics.

Here a distribution may be a part of a whole, whose chances add up to less than 1. A weight is an int, one of FLINT's,
or in an estimate a float. Big sums are products of polynomials, which FLINT does quickly.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import accumulate
from math import ceil, gcd, lcm, log2
from typing import Any, TypeVar

from rulewright.common.budget import Budget
from rulewright.dice.distribution import Distribution

T = TypeVar("T")

FLOAT_ERROR = 1e-9
"""Floats are only added and multiplied, never subtracted, so rounding stays far below this."""

_WORTH_FLINT = 600  # pairs of values; fewer are done here, so a small question never loads FLINT
_NEGLIGIBLE = 1e-100  # the tails past this are cut off, which keeps a sum of 100,000 dice narrow
_BITS_A_VALUE = 1_000  # what a value costs in memory, beyond its weight


def certain(value: int) -> Distribution:
    return Distribution({value: 1}, 1)


def lumped(part: Distribution) -> Distribution:
    """The same chance, all on 0. Adding this to another distribution scales it by that chance."""
    return Distribution({0: sum(part.raw.values())} if part.raw else {}, part.denominator)


def bits(part: Distribution) -> int:
    return part.denominator.bit_length()


class Arithmetic:
    """Combines independent distributions, paying for each step before it starts."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    def given(self, exact: Distribution) -> Distribution:
        """An exact distribution in the form that this arithmetic works on."""
        return exact

    def step(self) -> None:
        """Pay for a small piece of work around the arithmetic, which a roll may need very many times."""
        self.budget.spend(4)

    def die(self, faces: Sequence[int]) -> Distribution:
        self.budget.spend(20 + len(faces) / 5)
        return Distribution(dict.fromkeys(faces, 1) if isinstance(faces, range) else Counter(faces), len(faces))

    def map(self, part: Distribution, function: Callable[[int], int]) -> Distribution:
        self.budget.spend(2 + len(part.raw) / 2)
        return part.map(function)

    def split(self, part: Distribution, test: Callable[[int], bool]) -> tuple[Distribution, Distribution]:
        """The part that passes a test, and the rest."""
        self.budget.spend(2 + len(part.raw) / 2)
        passing = {value: weight for value, weight in part.raw.items() if test(value)}
        failing = {value: weight for value, weight in part.raw.items() if value not in passing}
        return Distribution(passing, part.denominator), Distribution(failing, part.denominator)

    def either(self, parts: Iterable[Distribution]) -> Distribution:
        """Parts that exclude each other, put together."""
        parts = [part for part in parts if part.raw]
        if len(parts) == 1:
            return parts[0]
        denominator = lcm(*(part.denominator for part in parts))
        joined: dict[int, Any] = {}
        for part in parts:
            scale = denominator // part.denominator
            self.budget.spend(1 + len(part.raw) * _product_work(bits(part), scale.bit_length()))
            for value, weight in part.raw.items():
                joined[value] = joined.get(value, 0) + weight * scale
        self.budget.hold(len(joined), denominator.bit_length())
        return Distribution(joined, denominator)

    def grouped(self, parts: Iterable[tuple[T, Distribution]]) -> dict[T, Distribution]:
        """Parts that exclude each other, put together where their keys are equal."""
        groups: dict[T, list[Distribution]] = defaultdict(list)
        held = 0
        for key, part in parts:
            if part.raw:
                groups[key].append(part)
                held += _room(part)
                self.budget.spend(2)
                self.budget.hold(1, held)
                if len(groups[key]) > 8:  # merging as they come keeps little in memory
                    merged = self.either(groups[key])
                    held += _room(merged) - sum(map(_room, groups[key]))
                    groups[key] = [merged]
        return {key: self.either(group) for key, group in groups.items()}

    def gathered(self, parts: Iterable[Distribution]) -> Distribution:
        """`either`, for very many parts. They are merged in pairs of like size, so few are held or copied."""
        piles: list[Distribution] = []
        for part in parts:
            piles.append(part)
            while len(piles) > 1 and len(piles[-2].raw) <= 2 * len(piles[-1].raw):
                piles[-2:] = [self.either(piles[-2:])]
        return self.either(piles)

    def mixed(self, first: Distribution, then: Callable[[int], Distribution]) -> Distribution:
        """What follows from one value, over all the values."""
        if len(first.raw) == 1:
            return then(next(iter(first.raw)))
        values = self.paced(sorted(first.raw), least_work=10)
        return self.gathered(self.scaled(then(value), first.raw[value], first.denominator) for value in values)

    def scaled(self, part: Distribution, weight: Any, denominator: int, plus: int = 0) -> Distribution:
        """A part, if something else also happens whose chance is `weight / denominator`, and which adds `plus`."""
        size = denominator.bit_length()  # working out a weight of this size is paid for here too
        self.budget.spend(6 + (size / 1_000) ** 1.6 + len(part.raw) * _product_work(bits(part), size))
        same = weight == 1 and not plus
        scaled = part.raw if same else {value + plus: each * weight for value, each in part.raw.items() if weight}
        return Distribution(scaled, part.denominator * denominator)

    def extreme(self, a: Distribution, b: Distribution, highest: bool) -> Distribution:
        """The higher or the lower. It is some value if one has that value, and the other has no better."""
        self.budget.spend((len(a.raw) + len(b.raw)) * 3 * _product_work(bits(a), bits(b)))
        result, worse_a, worse_b = {}, 0, 0
        for value in sorted({*a.raw, *b.raw}, reverse=not highest):
            of_a, of_b = a.raw.get(value, 0), b.raw.get(value, 0)
            if weight := of_a * (worse_b + of_b) + worse_a * of_b:
                result[value] = weight
            worse_a, worse_b = worse_a + of_a, worse_b + of_b
        return Distribution(result, a.denominator * b.denominator)

    def add(self, a: Distribution, b: Distribution) -> Distribution:
        pairs = len(a.raw) * len(b.raw)
        if pairs > _WORTH_FLINT:
            step = gcd(_step(a), _step(b))
            length = (_span(a) + _span(b)) // step + 1
            if length * 4 < pairs:
                return self._convolve(a, b, step, length)
        return self.pairs(int.__add__, a, b)

    def power(self, one: Distribution, count: int) -> Distribution:
        """The sum of so many alike."""
        step, low = _step(one) or 1, min(one.raw)
        length = _span(one) // step * count + 1
        if count < 2 or length * len(one.raw) < 2 * _WORTH_FLINT or _span(one) // step > 50 * len(one.raw):
            return by_doubling(self.add, one, count) if count else certain(0)
        self._afford_polynomial(length, ceil(log2(one.denominator) * count))
        return from_dense((polynomial(one, low, step) ** count).coeffs(), low * count, step, one.denominator**count)

    def pairs(self, operator: Callable[[int, int], int], a: Distribution, b: Distribution) -> Distribution:
        """Any operator, by trying every pair of values."""
        row_work, size = 1 + len(a.raw) * _product_work(bits(a), bits(b)), bits(a) + bits(b)
        self.budget.foresee(row_work * len(b.raw))
        result: dict[int, Any] = {}
        for right, right_weight in b.raw.items():
            self.budget.spend(row_work)
            for left, left_weight in a.raw.items():
                value = operator(left, right)
                result[value] = result.get(value, 0) + left_weight * right_weight
            self.budget.hold(len(result), size)
        return Distribution(result, a.denominator * b.denominator)

    def compare(self, sign: str, a: Distribution, b: Distribution) -> Distribution:
        """1 or 0, by running totals, so that no pair of values is visited."""
        self.budget.spend(len(a.raw) * (0.5 + bits(a) / 5_000) + len(b.raw) * 6 * _product_work(bits(a), bits(b)))
        values = sorted(a.raw)
        weights = [a.raw[value] for value in values]
        under, over = [0, *accumulate(weights)], [0, *accumulate(reversed(weights))][::-1]
        result = {0: 0, 1: 0}
        for right, weight in b.raw.items():
            result[int("<" in sign)] += weight * under[bisect_left(values, right)]
            result[int("=" in sign)] += weight * a.raw.get(right, 0)
            result[int(">" in sign)] += weight * over[bisect_right(values, right)]
        return Distribution({value: each for value, each in result.items() if each}, a.denominator * b.denominator)

    def paced(self, steps: Collection[T], least_work: float = 0) -> Iterator[T]:
        """Each step of a long job, giving up early if the rest can't be afforded at a third of the present pace."""
        self.budget.foresee(len(steps) * least_work)
        for done, step in enumerate(steps, 1):
            spent = self.budget.spent
            yield step
            self.budget.foresee((self.budget.spent - spent) * (len(steps) - done) / 3)

    def foresee_adding(self, part: Distribution, times: int) -> None:
        """Give up now unless `part` can be added so many times over. Each sum is longer, and has longer weights."""
        values, size = len(part.raw), bits(part) - 1
        work = 0.0
        for done in range(times):
            in_pairs = done * values * _product_work(done * size, size)
            as_polynomials = (done + 1) * (1 + (done + 1) * size / 150)
            work += (values - 1) * min(in_pairs, as_polynomials)
        self.budget.foresee(work)

    def afford(self, values: int, size: float, products: int = 0, parts: int = 0) -> None:
        """Pay for a formula: its values, the bits and long products in each weight, and the parts in each value."""
        self.budget.hold(values, 3 * size)
        self.budget.spend(values * (1 + parts / 2 + size / 1_000 + products * (size / 1_000) ** 1.6))

    def _afford_polynomial(self, length: int, size: int) -> None:
        self.budget.hold(length, size * 3)  # multiplying takes a few times the room of its answer
        self.budget.spend(length * (1 + size / 150))

    def _convolve(self, a: Distribution, b: Distribution, step: int, length: int) -> Distribution:
        self._afford_polynomial(length, bits(a) + bits(b))
        low_a, low_b = min(a.raw), min(b.raw)
        product = polynomial(a, low_a, step) * polynomial(b, low_b, step)
        return from_dense(product.coeffs(), low_a + low_b, step, a.denominator * b.denominator)


class Floats(Arithmetic):
    """The same arithmetic on floats, each a chance in itself."""

    def given(self, exact: Distribution) -> Distribution:
        chances = ((value, int(weight) / exact.denominator) for value, weight in exact.raw.items())
        return Distribution({value: chance for value, chance in chances if chance}, 1)

    def power(self, one: Distribution, count: int) -> Distribution:
        return by_doubling(self.add, one, count) if count else certain(0)

    def _convolve(self, a: Distribution, b: Distribution, step: int, length: int) -> Distribution:
        import numpy

        self.budget.hold(length)
        self.budget.spend(length + length * length / 8_000)
        low_a, low_b = min(a.raw), min(b.raw)
        summed = numpy.convolve(_dense(a, low_a, step), _dense(b, low_b, step))
        summed[summed < _NEGLIGIBLE] = 0
        return from_dense(summed.tolist(), low_a + low_b, step, 1)


def by_doubling(add: Callable[[T, T], T], one: T, count: int) -> T:
    """The sum of one or more alike, in few additions."""
    if count == 1:
        return one
    half = by_doubling(add, one, count // 2)
    twice = add(half, half)
    return add(twice, one) if count % 2 else twice


def polynomial(part: Distribution, low: int, step: int = 1) -> Any:
    """The polynomial whose coefficient of x**n is the weight of `low + n * step`."""
    from flint import fmpz_poly

    return fmpz_poly(_dense(part, low, step))


def from_dense(weights: list[Any], low: int, step: int, denominator: int) -> Distribution:
    pairs = zip(range(low, low + len(weights) * step, step), weights, strict=True)
    return Distribution(dict(pairs) if all(weights) else {value: each for value, each in pairs if each}, denominator)


def _dense(part: Distribution, low: int, step: int) -> list[Any]:
    return [part.raw.get(value, 0) for value in range(low, max(part.raw) + 1, step)]


def _span(part: Distribution) -> int:
    return int(max(part.raw) - min(part.raw))


def _step(part: Distribution) -> int:
    """The widest spacing that all the values keep: 10 for `1d6*10`, and 0 for a constant."""
    first = next(iter(part.raw))
    return gcd(*[value - first for value in part.raw])


def _room(part: Distribution) -> int:
    return len(part.raw) * (bits(part) + _BITS_A_VALUE)


def _product_work(size: int, other_size: int) -> float:
    return 0.3 + (size + other_size) / 8_000 + size * other_size / 1_000_000
