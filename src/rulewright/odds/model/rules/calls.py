"""The next stage of a rule and its arguments, as a value that a state can hold."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from rulewright.common.plain_data import from_numpy
from rulewright.core.sheets import TRACKED, Record
from rulewright.odds.model.rules.memo import Memo
from rulewright.odds.model.rules.tracking import Tracker

_ITSELF = frozenset({int, str, type(None)})


class Call(Struct, frozen=True):
    """`stage` gives its lottery. Each argument is a number, text or None, or else its type and then its parts."""

    stage: Memo
    args: tuple[Any, ...]


class NotAValue(Exception):
    """The next stage could tell these arguments from equal ones, so it must be played on the spot."""


def packed(args: tuple[Any, ...], tracker: Tracker) -> tuple[Any, ...]:
    mutable: list[int] = []

    def pack(value: Any) -> Any:
        kind = type(value)
        if kind in _ITSELF:
            return value
        if kind is tuple:
            return (tuple, *[each if type(each) in _ITSELF else pack(each) for each in value])
        if id(value) in TRACKED and not tracker.moved:
            return Record, TRACKED[id(value)].key
        if isinstance(value, Record):
            if tracker.at(value.key) is not value:
                raise NotAValue
            return Record, value.key
        if kind is bool or kind is float:
            return kind, value
        if not (isinstance(value, Struct) and kind.__struct_config__.frozen):
            mutable.append(id(value))
        if isinstance(value, Struct):
            return kind, *map(pack, astuple(value))
        if kind in (list, dict, Counter):
            return kind, *map(pack, value if kind is list else value.items())
        if type(plain := from_numpy(value)) is kind:
            raise NotAValue
        return pack(plain)

    found = tuple([each if type(each) is int else pack(each) for each in args])
    # A list may be passed twice, or be on a sheet too. A change to it would then show in both places.
    if mutable and (len(set(mutable)) < len(mutable) or any(name in it.mutable for it, name, _ in tracker.writes)):
        raise NotAValue
    return found


def unpacked(value: Any, record_at: Callable[[str], Any]) -> Any:
    """One argument. `record_at` gives what stands for the record with a key."""
    if type(value) is not tuple:
        return value
    kind = value[0]
    if kind is Record:
        return record_at(value[1])
    if kind is bool or kind is float:
        return value[1]
    parts = [each if type(each) is not tuple else unpacked(each, record_at) for each in value[1:]]
    if issubclass(kind, Struct):
        return kind(**dict(zip(kind.__struct_fields__, parts, strict=True)))
    return kind(dict(parts) if issubclass(kind, dict) else parts)


def can_change(value: Any) -> bool:
    """Whether a rule could change an argument in place, so that each run needs its own."""
    if type(value) is not tuple or value[0] is Record:
        return False
    frozen = value[0] in (tuple, bool, float) or (issubclass(value[0], Struct) and value[0].__struct_config__.frozen)
    return not frozen or any(map(can_change, value[1:]))
