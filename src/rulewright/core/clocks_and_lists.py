"""What the odds give a rule in place of a clock or an unordered list, so that they needn't keep its exact value.

A rule may add to a stand-in, and read a list's through `sum_of` or `in_any_order`. Any other use raises `LookedCloser`,
and the question starts again with more of that field kept. So a house rule or variant that reads it gets right odds.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NoReturn, TypeVar, cast

T = TypeVar("T")


class Detail(IntEnum):
    """How much of a field's value the odds keep."""

    NOTHING = 0
    SUM = 1
    ITEMS = 2
    ALL = 3


class LookedCloser(BaseException):
    """A rule needs more of these fields than is kept, by name. No rule should catch this."""

    def __init__(self, needs: dict[str, Detail]) -> None:
        super().__init__(needs)
        self.needs = needs


class StandIn:
    """`kept` is what is known of the field's value as the rule found it, and `added` the items put in since."""

    __slots__ = ("_parts",)

    def __init__(self, name: str, detail: Detail, kept: tuple[Any, ...], added: tuple[Any, ...] = ()) -> None:
        self._parts = name, detail, kept, added

    def __deepcopy__(self, _: Any = None) -> "StandIn":
        return self

    __copy__ = __deepcopy__

    def __getattribute__(self, name: str) -> Any:
        """Even `isinstance` comes here, to ask for `__class__`."""
        return object.__getattribute__(self, name) if name in ("_parts", "__deepcopy__") else _look_closer(self)


class ClockStandIn(StandIn):
    __slots__ = ()

    def __add__(self, ticks: Any) -> "ClockStandIn":
        return self if type(ticks) is int and ticks >= 0 else _look_closer(self)

    __radd__ = __add__


class ListStandIn(StandIn):
    __slots__ = ()

    def __add__(self, more: Any) -> "ListStandIn":
        name, detail, kept, added = self._parts
        if type(more) is tuple:
            return ListStandIn(name, detail, kept, added + more)
        if type(more) is ListStandIn and more._parts[0] == name:
            return ListStandIn(name, detail, kept + more._parts[2], added + more._parts[3])
        return _look_closer(self)

    __radd__ = __add__


def _look_closer(stand_in: StandIn, *_: Any) -> NoReturn:
    raise LookedCloser({stand_in._parts[0]: Detail.ALL})


_READINGS = "eq ne lt le gt ge hash bool repr str format int float index round trunc floor ceil neg pos abs invert"
_READINGS += " len iter reversed getitem contains"
_OPERATORS = "sub mul truediv floordiv mod divmod pow lshift rshift and or xor"
OTHER_USES = [f"__{name}__" for name in _READINGS.split()]
"""The special methods by which Python can learn about a number or a list, but for adding."""
OTHER_USES += [f"__{side}{name}__" for name in _OPERATORS.split() for side in ("", "r")]
for _name in OTHER_USES:
    setattr(StandIn, _name, _look_closer)
Sequence.register(ListStandIn)  # so that `match` asks for its length

STAND_INS = (ClockStandIn, ListStandIn)


def sum_of(numbers: tuple[int, ...]) -> int:
    """The sum of a list. Of an `unordered` field that rules read only this way, the odds keep only the sum."""
    return sum(_items(numbers, Detail.SUM))


def in_any_order(items: tuple[T, ...]) -> tuple[T, ...]:
    """The list, for a rule that does the same whatever its order. The odds may give an `unordered` field reordered."""
    return _items(items, Detail.ITEMS)


def left_out(value: Any) -> bool:
    """Whether the odds keep nothing of this field. A rule may then skip work that changes no other."""
    return type(value) in STAND_INS and value._parts[1] is Detail.NOTHING


def _items(items: Any, needed: Detail) -> tuple[Any, ...]:
    if type(items) is not ListStandIn:
        return cast(tuple[Any, ...], items)
    name, detail, kept, added = items._parts
    if detail < needed:
        raise LookedCloser({name: needed})
    return kept + added
