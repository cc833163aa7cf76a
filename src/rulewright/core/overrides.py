"""Calls the methods that were added to `Ruleset` after its first release, whose names a game may already be using."""

import inspect
from collections.abc import Callable
from types import FunctionType, MethodType
from typing import Any, Concatenate, ParamSpec, TypeVar

from rulewright.common.caching import cached

P = ParamSpec("P")
T = TypeVar("T")


def override(owner: Any, method: Callable[Concatenate[Any, P], T]) -> Callable[P, T]:
    """A game's version of a base method, unless what it has by that name is an action, a value or some other helper."""
    return MethodType(_replacement(type(owner), method), owner)


def is_overridden(owner: Any, method: Callable[..., Any]) -> bool:
    return _replacement(type(owner), method) is not method


@cached
def _replacement(owner: type[Any], method: Callable[..., Any]) -> Callable[..., Any]:
    own = getattr(owner, method.__name__)
    if not isinstance(own, FunctionType) or hasattr(own, "action") or hasattr(own, "derived"):
        return method
    return own if len(inspect.signature(own).parameters) == len(inspect.signature(method).parameters) else method
