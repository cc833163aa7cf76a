"""Caches of classes, and of what is worked out from them. They are bounded, since each edit in the lab makes more."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

F = TypeVar("F", bound=Callable[..., Any])


def cached(function: F) -> F:
    """`lru_cache`, keeping the function's signature: mypy doesn't accept a class as its hashable argument."""
    return cast(F, lru_cache(maxsize=256)(function))


def one_class(make: F) -> F:
    """For a function that makes classes: the same arguments give the very same one, while anything still uses it."""
    in_use: WeakValueDictionary[Any, type] = WeakValueDictionary()
    return cast(F, cached(lambda *given: in_use.get(given) or in_use.setdefault(given, make(*given))))
