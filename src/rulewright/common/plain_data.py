"""Structs and tuples as the dicts and lists that JSON would give back."""

from typing import Any

from msgspec import to_builtins


def as_json(value: Any) -> Any:
    return _with_lists(to_builtins(value))


def _with_lists(value: Any) -> Any:
    if type(value) is dict:
        return {key: _with_lists(item) for key, item in value.items()}
    if type(value) is tuple or type(value) is list:
        return [_with_lists(item) for item in value]
    return value
