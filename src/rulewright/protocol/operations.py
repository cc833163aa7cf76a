"""An operation is a function whose keyword arguments are its request's fields, as an action's are its inputs."""

import inspect
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Annotated, Any, TypeVar, get_type_hints

from rulewright.core.schema.fields import REQUIRED, About, Field, Text, read_all, read_at
from rulewright.core.schema.hints import describe
from rulewright.dice.rollers import MAX_DICE
from rulewright.house_rules import RulesChoice, choose

Reply = dict[str, Any]
F = TypeVar("F", bound=Callable[..., Reply])

Json = dict[str, Any]
Sheets = Annotated[Json, About("Sheets by id.", high=10_000)]
Args = Annotated[Json | None, About("The action's inputs, with sheets named by id.")]
Each = Annotated[tuple[str, ...] | None, About("Sheets that each take the action, in place of its first input.")]
Faces = Annotated[tuple[Any, ...] | None, About("The faces of real dice, in order.", high=10 * MAX_DICE)]
Seed = Annotated[int | None, About("Makes the roll repeatable.", low=-(2**128), high=2**128)]
Secret = Annotated[bool, About("Only the GM sees it.")]
EventId = Annotated[int | None, About("The default is the latest.", low=0, high=2**53)]
Notation = Annotated[str, About(high=4_000_000)]
ExplodeLimit = Annotated[int, About("New dice in one die's chain of explosions.", low=0)]
Choices = Annotated[tuple[Any, ...], About("Answers to the rule's choices, in order.")]
Rules = Annotated[str | Json, About("A ruleset's name, a house-rule file, or such a file's contents as a table.")]

COMMON = {
    "key": describe(Annotated[str | None, About("Makes a retry safe.", low=1, high=200)], "key", None),
    "brief": describe(Annotated[bool, About("The reply leaves out the sheets.")], "brief", False),
}
"""The fields that every request to a campaign may carry."""


def chosen(rules: Any, options: Json | None = None, *, files: bool) -> RulesChoice:
    """The rules that a request's `rules` and `options` stand for."""
    return choose(rules if isinstance(rules, Mapping) else read_at("rules", Text(), rules), options, files=files)


class Operation:
    def __init__(self, function: Callable[..., Reply], writes: bool) -> None:
        self.function, self.writes = function, writes
        self.name = function.__name__.replace("_", "-")

    @cached_property
    def fields(self) -> dict[str, Field]:
        hints = get_type_hints(self.function, include_extras=True)
        return {
            name: describe(hints[name], name, REQUIRED if each.default is each.empty else each.default)
            for name, each in inspect.signature(self.function).parameters.items()
            if each.kind is each.KEYWORD_ONLY
        }

    def __call__(self, context: Any, request: Mapping[str, Any]) -> Reply:
        return self.function(context, **read_all(self.fields, request, f"field of {self.name} here"))


class Operations(dict[str, Operation]):
    """A set of operations by name, added by decorator."""

    def reading(self, function: F) -> F:
        return self._add(function, writes=False)

    def writing(self, function: F) -> F:
        return self._add(function, writes=True)

    def _add(self, function: F, *, writes: bool) -> F:
        operation = Operation(function, writes)
        self[operation.name] = operation
        return function
