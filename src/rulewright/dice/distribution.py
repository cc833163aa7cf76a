"""The chance of each value: of a roll, or of a measure."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from math import sqrt
from typing import Any

from msgspec import Struct

from rulewright.common.errors import Invalid
from rulewright.common.plain_data import as_json
from rulewright.dice.digits import decimal_text, fraction_texts, percent

_SHOWN = 20


class Distribution(Mapping[Any, Fraction]):
    """Values and their chances, in order. It is kept as whole-number weights, and reduced only when asked.

    >>> d4 = Distribution({1: 1, 2: 1, 3: 1, 4: 1})
    >>> d4.at_least(2), d4.mean
    (Fraction(3, 4), Fraction(5, 2))
    """

    def __init__(self, weights: Mapping[Any, Any], denominator: int | None = None) -> None:
        """`denominator` is the sum of the weights: give it if it is already known."""
        self.raw = weights
        """The weights as they were given, in any order. Arithmetic reads these, and so never pays for sorting."""
        self.denominator: int = sum(weights.values()) if denominator is None else denominator

    @cached_property
    def weights(self) -> dict[Any, int]:
        """The weight of each value that can happen, in order."""
        raw = self.raw
        values = sorted(raw, key=None if _all_numbers(raw) else in_order)
        return {value: weight for value in values if (weight := raw[value])}

    def __getitem__(self, value: Any) -> Fraction:
        return Fraction(self.weights[value], self.denominator)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.weights)

    def __len__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        """A small table, for the REPL."""
        rows = [(str(value), self[value]) for value in list(self)[:_SHOWN]]
        width = max((len(value) for value, _ in rows), default=0)
        lines = [f"{value:>{width}}  {percent(chance, 2):>8}" for value, chance in rows]
        return "\n".join([*lines, f"… and {len(self) - _SHOWN:,} more"] if len(self) > _SHOWN else lines)

    def chance(self, value: Any = True) -> Fraction:
        """The chance of a value, or that a test of the value holds. By default, the chance of true."""
        if callable(value):
            return Fraction(sum(weight for each, weight in self.weights.items() if value(each)), self.denominator)
        return Fraction(self.weights.get(value, 0), self.denominator)

    def at_least(self, number: float) -> Fraction:
        """The chance of this number or more."""
        self._need_numbers()
        return self.chance(lambda value: value >= number)

    def at_most(self, number: float) -> Fraction:
        """The chance of this number or less."""
        self._need_numbers()
        return self.chance(lambda value: value <= number)

    @property
    def numeric(self) -> bool:
        """Whether every value is a number, or true or false, so that there is a mean."""
        return _all_numbers(self.weights)

    @property
    def mean(self) -> Fraction:
        """The mean. Of true and false, it is the chance of true."""
        self._need_numbers()
        return Fraction(self._total(), self.denominator)

    @property
    def variance(self) -> Fraction:
        """The mean square of the distance from the mean."""
        mean, squares = self.mean, [_as_written(value) ** 2 * weight for value, weight in self.weights.items()]
        if not squares:
            raise Invalid("Only the mean is known, since there are too many values. Limit the rounds or the measure.")
        return Fraction(sum(squares), self.denominator) - mean**2

    @property
    def sd(self) -> float:
        """The standard deviation."""
        return sqrt(self.variance)

    @property
    def median(self) -> Any:
        """The least value that half of all results are at or under."""
        return self.quantile(Fraction(1, 2))

    def quantile(self, share: float | Fraction) -> Any:
        """The least value that this share of all results is at or under: 0.5 gives the median."""
        if not 0 <= share <= 1:
            raise Invalid(f"A quantile's share must be from 0 to 1, not {share}.")
        left = _as_written(share) * self.denominator
        for value, weight in self.weights.items():
            left -= weight
            if left <= 0:
                return value
        raise Invalid("There are no values.")

    def map(self, function: Callable[[Any], Any]) -> "Distribution":
        """The distribution of a function of the value."""
        weights: dict[Any, int] = {}
        for value, weight in self.raw.items():
            if weight:
                mapped = function(value)
                weights[mapped] = weights.get(mapped, 0) + weight
        return Distribution(weights, self.denominator)

    def to_json(self, *, exact: bool = True) -> dict[str, Any]:
        """The protocol's `exact`, `distribution` and `mean`. An estimate is written in decimals."""

        def texts(tops: Any, bottom: int) -> list[str]:
            return fraction_texts(tops, bottom) if exact else [decimal_text(Fraction(top, bottom)) for top in tops]

        numeric = self.numeric
        values = self.weights if numeric else as_json(list(self.weights))
        chances = texts(self.weights.values(), self.denominator)
        reply = {"exact": exact, "distribution": list(map(list, zip(values, chances, strict=True)))}
        if numeric:
            total = self._total()
            reply["mean"] = texts([total.numerator], total.denominator * self.denominator)[0]
        return reply

    def _total(self) -> Fraction | int:
        return sum([_as_written(value) * weight for value, weight in self.weights.items()])

    def _need_numbers(self) -> None:
        if not self.numeric:
            raise Invalid("That needs a measure whose values are all numbers, or true or false.")


def in_order(value: Any) -> tuple[int, Any]:
    """A sort key for values of any type: null, then numbers, words and lists."""
    if type(value) is int:
        return 1, value
    if isinstance(value, Struct):
        value = [getattr(value, name) for name in value.__struct_fields__]
    if isinstance(value, tuple | list):
        return 3, [in_order(item) for item in value]
    if value is None:
        return 0, 0
    return (1, value) if isinstance(value, int | float) else (2, str(value))


def _all_numbers(values: Iterable[Any]) -> bool:
    return set(map(type, values)) <= {int, bool, float}


def _as_written(number: float | Fraction) -> Fraction | int:
    """A float as the decimal that somebody typed: 0.1 is 1/10."""
    return Fraction(str(number)) if isinstance(number, float) else number
