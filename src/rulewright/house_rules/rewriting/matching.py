"""Works out where each value of a document has gone in a later version of it."""

import json
from collections.abc import Mapping
from typing import Any

from rulewright.common.errors import Place

Moves = Mapping[Place, str | int | None]
"""The new name or position of each value whose fate is known. None says that it was removed."""


def places_after(old: Any, new: Any, known: Moves) -> dict[Place, Place]:
    """The new place of each old value that is still there, though it may have been changed, renamed or moved."""
    found: dict[Place, Place] = {}

    def follow(was: Any, now: Any, here: Place, there: Place) -> None:
        found[here] = there
        if type(was) is type(now) and isinstance(was, dict | list):
            told = {key: known[(*here, key)] for key in _keys(was) if (*here, key) in known}
            guessed = _matched_names(was, now) if isinstance(was, dict) else _matched_items(was, now)
            for key, becomes in ({k: it for k, it in guessed.items() if it not in told.values()} | told).items():
                if becomes is not None and _holds(was[key], now[becomes]):
                    follow(was[key], now[becomes], (*here, key), (*there, becomes))

    follow(old, new, (), ())
    return found


def same(one: Any, other: Any) -> bool:
    """Equal, and of the same types: 1 is not true."""
    return _text(one) == _text(other)


def _holds(was: Any, now: Any) -> bool:
    """A table may have a heading of its own, under which nothing but a table can be written."""
    return isinstance(now, dict) or not isinstance(was, dict)


def _matched_names(was: dict[str, Any], now: dict[str, Any]) -> dict[Any, Any]:
    """A key that has gone was renamed, if a new one stands in its position with a like value."""
    beside = zip(was, now, strict=False)
    renamed = {old: new for old, new in beside if old not in now and new not in was and _likeness(was[old], now[new])}
    return {key: key for key in was if key in now} | renamed


def _matched_items(was: list[Any], now: list[Any]) -> dict[Any, Any]:
    """Equal items are paired wherever they are. Then each of the rest takes the first that is most like it."""
    matched: dict[int, int] = {}
    free: dict[str, list[int]] = {}
    for index, item in enumerate(now):
        free.setdefault(_text(item), []).append(index)
    for index, item in enumerate(was):
        if equal := free.get(_text(item)):
            matched[index] = equal.pop(0)
    left = sorted(index for indices in free.values() for index in indices)
    for index, item in enumerate(was):
        if index not in matched and left:
            best = max(left[:20], key=lambda other: _likeness(item, now[other]))
            if _likeness(item, now[best]):
                left.remove(matched.setdefault(index, best))
    return matched


def _likeness(one: Any, other: Any) -> int:
    if not (isinstance(one, dict) and isinstance(other, dict)):
        return type(one) is type(other)
    return sum(1 + (one[key] == other[key]) for key in one if key in other) * (next(iter(one), None) in other)


def _keys(value: dict[str, Any] | list[Any]) -> Any:
    return value if isinstance(value, dict) else range(len(value))


def _text(value: Any) -> str:
    return json.dumps(value, sort_keys=True, default=str)
