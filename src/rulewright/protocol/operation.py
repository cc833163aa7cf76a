"""An operation is a function whose keyword arguments are its request's fields, as an action's are its inputs."""

import inspect
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from keyword import iskeyword
from typing import Any, get_type_hints

from rulewright.core.schema.fields import REQUIRED, Field, read_all
from rulewright.core.schema.hints import describe

Reply = dict[str, Any]
Job = Callable[..., Reply]
"""Slow work that another process can do. It may be given a `Progress`."""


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


reading = Operation
"""An operation on a campaign that changes nothing. It is given the `Session`."""
writing = partial(Operation, writes=True)
"""One that may change a campaign. It is given the `Session`."""
unlocked = partial(Operation, writes=True, unlocked=True)
"""One that is too slow to keep the file locked, and does no harm if repeated. It opens sessions of its own.

It is given the `Campaign`, the `Actor`, and whether the request may name files.
"""
stateless = Operation
"""One with no campaign. It is told whether the request may name files."""
slow = partial(Operation, slow=True)
"""One that returns a `Job`. It is given the asker's `View`, and whether the request may name files."""
