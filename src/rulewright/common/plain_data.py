"""Structs and tuples as the dicts and lists that JSON would give back."""

from collections.abc import Iterator
from typing import Any

from msgspec import to_builtins


def as_json(value: Any) -> Any:
    return _with_lists(to_builtins(value, enc_hook=_plain))


def _plain(value: Any) -> Any:
    if (plain := from_numpy(value)) is value:
        raise TypeError(f"Encoding objects of type {type(value).__name__} is unsupported")
    return plain


def _with_lists(value: Any) -> Any:
    if type(value) is dict:
        return {key: _with_lists(item) for key, item in value.items()}
    if type(value) is tuple or type(value) is list:
        return [item if type(item) is int else _with_lists(item) for item in value]
    return value


def from_numpy(value: Any) -> Any:
    """One of NumPy's numbers or arrays as Python's own, without loading NumPy. Any other value stays as it is."""
    return value.tolist() if type(value).__module__ == "numpy" and hasattr(value, "tolist") else value


def strings_in(value: Any) -> Iterator[str]:
    """Every piece of text in some JSON, which is how one record names another."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings_in(item)
