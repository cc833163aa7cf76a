"""Interval arithmetic: the least and the most that a result can be, given the same of its operands."""

from collections.abc import Iterable
from math import inf

from msgspec import Struct

_VAST = 10**150
"""An end past this counts as no end, so that no product overflows a float."""


class Interval(Struct, frozen=True):
    """Every number from `low` to `high`. By default that is any number."""

    low: float = -inf
    high: float = inf

    def __add__(self, other: "Interval") -> "Interval":
        return spanning([self.low + other.low, self.high + other.high])

    def __neg__(self) -> "Interval":
        return Interval(-self.high, -self.low)

    def __sub__(self, other: "Interval") -> "Interval":
        return self + -other

    def __mul__(self, other: "Interval") -> "Interval":
        return spanning(a * b if a and b else 0 for a in (self.low, self.high) for b in (other.low, other.high))

    def __floordiv__(self, other: "Interval") -> "Interval":
        if other.low <= 0 <= other.high or inf in (-other.low, other.high):
            return Interval()
        divisors = other.low, other.high
        return spanning(a * b if abs(a) == inf else a // b for a in (self.low, self.high) for b in divisors)

    def __mod__(self, other: "Interval") -> "Interval":
        return other | ZERO

    def __abs__(self) -> "Interval":
        return Interval(max(self.low, -self.high, 0), max(-self.low, self.high))

    def __or__(self, other: "Interval") -> "Interval":
        """What either of the two can be."""
        return Interval(min(self.low, other.low), max(self.high, other.high))

    def at_least(self, other: "Interval") -> "Interval":
        """What the higher of the two can be."""
        return Interval(max(self.low, other.low), max(self.high, other.high))

    def at_most(self, other: "Interval") -> "Interval":
        """What the lower of the two can be."""
        return Interval(min(self.low, other.low), min(self.high, other.high))


ZERO, TRUTH = Interval(0, 0), Interval(0, 1)


def spanning(numbers: Iterable[float]) -> Interval:
    """The interval that holds some numbers."""
    ends = sorted(numbers)
    low, high = min(ends[0], _VAST), max(ends[-1], -_VAST)
    return Interval(low if low >= -_VAST else -inf, high if high <= _VAST else inf)
