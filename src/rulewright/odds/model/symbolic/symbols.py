"""What a rule is given in place of a whole number, to find how far that number could differ with no other effect.

This is concolic execution. A symbol has a real value, so each comparison has an answer, and the comparison narrows the
range of the input that the symbol came from. Any use but adding, scaling and comparing raises `NeedsItsValue`.
"""

from collections.abc import Callable
from math import inf
from typing import Any, NoReturn

from msgspec import Struct

from rulewright.core.clocks_and_lists import OTHER_USES

_MOST_COMPARED = 200  # in one run. Past that it is a loop, such as `in range(…)`, which is far quicker on a number.

Sum = tuple[int, int, int, int]
"""The number of an input and its slope, and then those of another."""


class Input(Struct, eq=False):
    """A field, an argument, a roll or a `Sum`. From `low` to `high`, each comparison so far would go the same."""

    number: int
    """From 0 up for those of the state, and from -1 down for rolls."""
    place: Any
    """What to give as a plain number, if its value is needed."""
    value: int
    sum_of: Callable[["Input", int, "Input", int], "Input"] | None = None
    """Gives the input that is the sum of two, each times its slope. A roll has none."""
    low: float = -inf
    high: float = inf
    compared: int = 0
    """How many times in this run."""


class NeedsItsValue(BaseException):
    """The rule must be given this input as a plain number. No rule should catch this."""

    def __init__(self, input: Input) -> None:
        self.place = input.place


class NoSummary(BaseException):
    """The rule does something that a summary can't hold."""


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

    def __hash__(self) -> NoReturn:
        raise NeedsItsValue(self._input)

    def __add__(self, other: Any) -> Any:
        if type(other) is int or type(other) is bool:
            return Symbol(self._input, self._slope, self._offset + other)
        if type(other) is not Symbol:
            raise NeedsItsValue(self._input)
        ours, theirs, offset = self._input, other._input, self._offset + other._offset
        if ours is theirs:
            return Symbol(ours, slope, offset) if (slope := self._slope + other._slope) else offset
        if ours.sum_of is None or theirs.sum_of is None:
            raise NeedsItsValue(ours if theirs.sum_of else theirs)
        return Symbol(ours.sum_of(ours, self._slope, theirs, other._slope), 1, offset)

    def __mul__(self, other: Any) -> Any:
        if type(other) is not int and type(other) is not bool:
            raise NeedsItsValue(self._input)
        return Symbol(self._input, self._slope * other, self._offset * other) if other else 0

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Any:
        return Symbol(self._input, -self._slope, -self._offset)

    def __pos__(self) -> Any:
        return self

    __floor__ = __ceil__ = __pos__

    def __abs__(self) -> Any:
        return self if self >= 0 else -self

    def __sub__(self, other: Any) -> Any:
        return self + (-other if type(other) in (int, bool, Symbol) else other)

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __ge__(self, other: Any) -> bool:
        return _is_ahead(self, other, 0)

    def __gt__(self, other: Any) -> bool:
        return _is_ahead(self, other, 1)

    def __lt__(self, other: Any) -> bool:
        return not _is_ahead(self, other, 0)

    def __le__(self, other: Any) -> bool:
        return not _is_ahead(self, other, 1)

    def __eq__(self, other: Any) -> bool:
        return other is not None and _is_ahead(self, other, 0) and not _is_ahead(self, other, 1)

    def __ne__(self, other: Any) -> bool:
        return not self == other

    def __bool__(self) -> bool:
        return _is_ahead(self, 0, 1) or not _is_ahead(self, 0, 0)


for _name in {*OTHER_USES, "__reduce_ex__"} - vars(Symbol).keys():
    if hasattr(int, _name):  # with a list's methods too, it would pass for an `Iterable`
        setattr(Symbol, _name, lambda symbol, *_: hash(symbol))


class Linear(Struct, frozen=True):
    """A symbol as plain data, with its input's number."""

    input: int
    slope: int
    offset: int

    @classmethod
    def of(cls, symbol: Symbol) -> "Linear":
        return cls(symbol._input.number, symbol._slope, symbol._offset)

    def at(self, inputs: Any) -> int:
        """`inputs` has each one's value, by number."""
        value: int = self.slope * inputs[self.input] + self.offset
        return value


def _is_ahead(symbol: Symbol, other: Any, by: int) -> bool:
    """Whether `symbol >= other + by`. It narrows the input's range to the values that give the same answer."""
    if type(other) is not int:
        symbol, other = symbol - other, 0
        if type(symbol) is not Symbol:
            return bool(symbol >= by)
    input, slope = symbol._input, symbol._slope
    input.compared += 1
    if input.compared > _MOST_COMPARED:
        raise NeedsItsValue(input)
    lead: int = slope * input.value + symbol._offset - other - by
    room = (lead if lead >= 0 else -lead - 1) // abs(slope)
    if (lead >= 0) == (slope > 0):
        if input.value - room > input.low:
            input.low = input.value - room
    elif input.value + room < input.high:
        input.high = input.value + room
    return lead >= 0
