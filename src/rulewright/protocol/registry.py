"""An operation is a function whose keyword arguments are its request's fields, as an action's are its inputs."""

import inspect
from collections.abc import Callable, Mapping
from functools import cached_property
from keyword import iskeyword
from typing import Any, TypeVar, get_type_hints

from rulewright.core.schema.fields import REQUIRED, Field, read_all
from rulewright.core.schema.hints import describe

Reply = dict[str, Any]
Job = Callable[..., Reply]
"""Slow work that another process can do. It may be given a `Progress`."""

F = TypeVar("F", bound=Callable[..., Any])


class Operation:
    def __init__(
        self, function: Callable[..., Any], *, writes: bool = False, slow: bool = False, unlocked: bool = False
    ) -> None:
        self.function, self.writes, self.slow, self.unlocked = function, writes, slow, unlocked
        self.name, self.description = function.__name__.replace("_", "-"), function.__doc__

    @cached_property
    def fields(self) -> dict[str, Field]:
        hints = get_type_hints(self.function, include_extras=True)
        return {
            name.rstrip("_"): describe(
                hints[name], name.rstrip("_"), REQUIRED if each.default is each.empty else each.default
            )
            for name, each in inspect.signature(self.function).parameters.items()
            if each.kind is each.KEYWORD_ONLY
        }

    def __call__(self, request: Mapping[str, Any], *context: Any) -> Any:
        values = read_all(self.fields, request, f"field of {self.name} here")
        return self.function(*context, **{name + "_" * iskeyword(name): value for name, value in values.items()})


OPERATIONS: dict[tuple[str, bool], Operation] = {}
"""By name, and by whether the request is made in a campaign."""


def reading(function: F) -> F:
    """An operation on a campaign that changes nothing. It is given the `Session`."""
    return _register(function, Operation(function), in_campaign=True)


def writing(function: F) -> F:
    """An operation that may change a campaign. It is given the `Session`."""
    return _register(function, Operation(function, writes=True), in_campaign=True)


def unlocked(function: F) -> F:
    """One that is too slow to keep the file locked, and does no harm if repeated. It opens sessions of its own.

    It is given the `Campaign`, the `Actor`, and whether the request may name files.
    """
    return _register(function, Operation(function, writes=True, unlocked=True), in_campaign=True)


def stateless(function: F) -> F:
    """An operation with no campaign. It is told whether the request may name files."""
    return _register(function, Operation(function), in_campaign=False)


def slow(function: F) -> F:
    """An operation that returns a `Job`. It is given the asker's `View`, and whether the request may name files."""
    return _register(function, Operation(function, slow=True), in_campaign=True)


def _register(function: F, operation: Operation, *, in_campaign: bool) -> F:
    OPERATIONS[operation.name, in_campaign] = operation
    return function
