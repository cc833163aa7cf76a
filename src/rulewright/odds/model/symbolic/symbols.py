"""What a rule is given in place of a whole number, to find how far that number could differ with no other effect.

This is concolic execution. A symbol has a real value, so each comparison has an answer, and the comparison narrows the
range of the input that the symbol came from. Any use but adding, scaling and comparing raises `NeedsItsValue`.
"""

from collections.abc import Sequence
from math import inf
from typing import Any, NoReturn

from msgspec import Struct

from rulewright.core.clocks_and_lists import OTHER_USES


class NeedsItsValue(BaseException):
    """The rule must be given this input as a plain number. No rule should catch this."""

    def __init__(self, input: "Input") -> None:
        self.input = input


class Input:
    """A field or an argument. With any value from `low` to `high`, every comparison so far would have gone the same."""

    __slots__ = ("high", "low", "number", "place", "value")

    def __init__(self, number: int, place: Any, value: int) -> None:
        self.number, self.place, self.value = number, place, value
        self.low: float = -inf
        self.high: float = inf


class Symbol:
    """`slope * input + offset`, with a slope that is never 0."""

    __slots__ = ("_input", "_offset", "_slope")

    def __init__(self, input: Input, slope: int = 1, offset: int = 0) -> None:
        self._input, self._slope, self._offset = input, slope, offset

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        """For `isinstance`."""
        return int

    def __getattr__(self, name: str) -> NoReturn:
        raise NeedsItsValue(self._input)

    def __add__(self, other: Any) -> Any:
        if type(other) is int or type(other) is bool:
            return Symbol(self._input, self._slope, self._offset + other)
        if type(other) is not Symbol or other._input is not self._input:
            raise NeedsItsValue(other._input if type(other) is Symbol else self._input)
        slope, offset = self._slope + other._slope, self._offset + other._offset
        return Symbol(self._input, slope, offset) if slope else offset

    def __mul__(self, other: Any) -> Any:
        if type(other) is not int and type(other) is not bool:
            raise NeedsItsValue(self._input)
        return Symbol(self._input, self._slope * other, self._offset * other) if other else 0

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return Symbol(self._input, -self._slope, -self._offset)

    def __sub__(self, other: Any) -> Any:
        return self + (-other if type(other) in _WHOLE else other)

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __ge__(self, other: Any) -> bool:
        return _not_negative(self - other)

    def __gt__(self, other: Any) -> bool:
        return _not_negative(self - other - 1)

    def __lt__(self, other: Any) -> bool:
        return not self >= other

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __eq__(self, other: Any) -> bool:
        return other is not None and self >= other and not self > other

    def __ne__(self, other: Any) -> bool:
        return not self == other

    def __bool__(self) -> bool:
        return not _not_negative(self) or _not_negative(self - 1)

    def __hash__(self) -> NoReturn:
        raise NeedsItsValue(self._input)


_WHOLE = (int, bool, Symbol)

for _name in {*OTHER_USES, "__reduce_ex__"} - vars(Symbol).keys():
    setattr(Symbol, _name, lambda symbol, *_: symbol.__hash__())


class Linear(Struct, frozen=True):
    """A symbol as plain data, with its input's number."""

    input: int
    slope: int
    offset: int

    @classmethod
    def of(cls, symbol: Symbol) -> "Linear":
        return cls(symbol._input.number, symbol._slope, symbol._offset)

    def at(self, inputs: Sequence[int]) -> int:
        return self.slope * inputs[self.input] + self.offset


def _not_negative(number: Symbol | int) -> bool:
    """Answer for the real value, and narrow the input's range to the values that give the same answer."""
    if type(number) is not Symbol:
        return number >= 0
    input, slope = number._input, number._slope
    value = slope * input.value + number._offset
    room = (value if value >= 0 else -value - 1) // abs(slope)
    if (value >= 0) == (slope > 0):
        input.low = max(input.low, input.value - room)
    else:
        input.high = min(input.high, input.value + room)
    return value >= 0
