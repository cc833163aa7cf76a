"""Arithmetic on the chances of whole numbers. Big sums are products of polynomials, which FLINT does quickly."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate
from math import ceil, gcd, lcm, log2
from typing import Any, TypeVar

from msgspec import Struct

from rulewright.common.budget import Budget
from rulewright.dice.tree import OPERATORS

T = TypeVar("T")

_WORTH_FLINT = 600  # pairs of values; fewer are done here, so a small question never loads FLINT


class Weights(Struct):
    """Each value has the chance `of[value] / total`. They may add up to less than 1: this is then part of a whole.

    A weight is an int, one of FLINT's, or in an estimate a float. None is 0.
    """

    of: dict[int, Any]
    total: int

    @property
    def bits(self) -> int:
        return self.total.bit_length()

    def map(self, function: Callable[[int], int]) -> "Weights":
        mapped: dict[int, Any] = {}
        for value, weight in self.of.items():
            value = function(value)
            mapped[value] = mapped.get(value, 0) + weight
        return Weights(mapped, self.total)

    def split(self, test: Callable[[int], bool]) -> tuple["Weights", "Weights"]:
        """The part that passes a test, and the rest."""
        passing = {value: weight for value, weight in self.of.items() if test(value)}
        failing = {value: weight for value, weight in self.of.items() if value not in passing}
        return Weights(passing, self.total), Weights(failing, self.total)

    def lumped(self) -> "Weights":
        """The same chance, all on 0. Adding this to other weights scales them by that chance."""
        return Weights({0: sum(self.of.values())} if self.of else {}, self.total)


def certain(value: int) -> Weights:
    return Weights({value: 1}, 1)


class Arithmetic:
    """Combines independent weights, paying for each step before it starts."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    def given(self, exact: Weights) -> Weights:
        """Exact weights in the form that this arithmetic works on."""
        return exact

    def either(self, parts: Iterable[Weights]) -> Weights:
        """Parts that exclude each other, put together."""
        parts = [part for part in parts if part.of]
        if len(parts) == 1:
            return parts[0]
        total = lcm(*(part.total for part in parts))
        joined: dict[int, Any] = {}
        for part in parts:
            scale = total // part.total
            self.budget.spend(1 + len(part.of) * _product_work(part.bits, scale.bit_length()))
            for value, weight in part.of.items():
                joined[value] = joined.get(value, 0) + weight * scale
        self.budget.hold(len(joined), total.bit_length())
        return Weights(joined, total)

    def scaled(self, part: Weights, weight: int, total: int) -> Weights:
        """A part, if something else also happens whose chance is `weight / total`."""
        self.budget.spend(1 + len(part.of) * _product_work(part.bits, total.bit_length()))
        scaled = part.of if weight == 1 else {value: each * weight for value, each in part.of.items()}
        return Weights(scaled, part.total * total)

    def apply(self, sign: str, a: Weights, b: Weights) -> Weights:
        """Any operator or comparison."""
        if sign in "+-":
            return self.add(a, b if sign == "+" else b.map(int.__neg__))
        return self._pairs(OPERATORS[sign], a, b) if sign in "*/" else self._compare(sign, a, b)

    def add(self, a: Weights, b: Weights) -> Weights:
        pairs = len(a.of) * len(b.of)
        if pairs > _WORTH_FLINT:
            step = gcd(_step(a), _step(b))
            length = (_span(a) + _span(b)) // step + 1
            if length * 4 < pairs:
                return self._convolve(a, b, step, length)
        return self._pairs(int.__add__, a, b)

    def power(self, one: Weights, count: int) -> Weights:
        """The sum of so many alike."""
        step = _step(one) or 1
        length = _span(one) // step * count + 1
        if count < 2 or length * len(one.of) < 2 * _WORTH_FLINT or _span(one) // step > 50 * len(one.of):
            return self._doubling(one, count)
        self.afford_polynomial(length, ceil(log2(one.total) * count))
        return from_polynomial(polynomial(one, min(one.of), step) ** count, min(one.of) * count, step, one.total**count)

    def afford_polynomial(self, length: int, bits: int) -> None:
        self.budget.hold(length, bits * 3)  # multiplying takes a few times the room of its answer
        self.budget.spend(length * (1 + bits / 150))

    def _doubling(self, one: Weights, count: int) -> Weights:
        return by_doubling(self.add, one, count) if count else certain(0)

    def _convolve(self, a: Weights, b: Weights, step: int, length: int) -> Weights:
        self.afford_polynomial(length, a.bits + b.bits)
        low_a, low_b = min(a.of), min(b.of)
        product = polynomial(a, low_a, step) * polynomial(b, low_b, step)
        return from_polynomial(product, low_a + low_b, step, a.total * b.total)

    def _pairs(self, operator: Callable[[int, int], int], a: Weights, b: Weights) -> Weights:
        if len(a.of) * len(b.of) > _WORTH_FLINT:
            self.budget.foresee(len(a.of) * len(b.of) * _product_work(a.bits, b.bits))
        row_work = 1 + len(a.of) * _product_work(a.bits, b.bits)
        result: dict[int, Any] = {}
        for right, right_weight in b.of.items():
            self.budget.spend(row_work)
            for left, left_weight in a.of.items():
                value = operator(left, right)
                result[value] = result.get(value, 0) + left_weight * right_weight
            self.budget.hold(len(result), a.bits + b.bits)
        return Weights(result, a.total * b.total)

    def _compare(self, sign: str, a: Weights, b: Weights) -> Weights:
        """By running totals, so that no pair of values is visited."""
        self.budget.spend(len(a.of) * (0.5 + a.bits / 5_000) + len(b.of) * 6 * _product_work(a.bits, b.bits))
        values = sorted(a.of)
        weights = [a.of[value] for value in values]
        under, over = [0, *accumulate(weights)], [0, *accumulate(reversed(weights))][::-1]
        result = {0: 0, 1: 0}
        for right, weight in b.of.items():
            result[int("<" in sign)] += weight * under[bisect_left(values, right)]
            result[int("=" in sign)] += weight * a.of.get(right, 0)
            result[int(">" in sign)] += weight * over[bisect_right(values, right)]
        return Weights({value: weight for value, weight in result.items() if weight}, a.total * b.total)


def by_doubling(add: Callable[[T, T], T], one: T, count: int) -> T:
    """The sum of one or more alike, in few additions."""
    if count == 1:
        return one
    half = by_doubling(add, one, count // 2)
    twice = add(half, half)
    return add(twice, one) if count % 2 else twice


def polynomial(weights: Weights, low: int, step: int = 1) -> Any:
    """The polynomial whose coefficient of x**n is the weight of `low + n * step`."""
    from flint import fmpz_poly

    return fmpz_poly(dense(weights, low, step))


def dense(weights: Weights, low: int, step: int) -> list[Any]:
    return [weights.of.get(value, 0) for value in range(low, max(weights.of) + 1, step)]


def from_polynomial(polynomial: Any, low: int, step: int, total: int) -> Weights:
    return from_dense(polynomial.coeffs(), low, step, total)


def from_dense(weights: list[Any], low: int, step: int, total: int) -> Weights:
    pairs = zip(range(low, low + len(weights) * step, step), weights, strict=True)
    return Weights(dict(pairs) if all(weights) else {value: weight for value, weight in pairs if weight}, total)


def _span(weights: Weights) -> int:
    return max(weights.of) - min(weights.of)


def _step(weights: Weights) -> int:
    """The widest spacing that all the values keep: 10 for `1d6*10`, and 0 for a constant."""
    first = next(iter(weights.of))
    return gcd(*[value - first for value in weights.of])


def _product_work(bits: int, other_bits: int) -> float:
    return 0.3 + (bits + other_bits) / 8_000 + bits * other_bits / 1_000_000
