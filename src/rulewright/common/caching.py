"""`functools.cache`, keeping the function's signature: mypy doesn't accept a class as its hashable argument."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def cached(function: F) -> F:
    return cast(F, cache(function))
