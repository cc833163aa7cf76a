"""The fields that several operations share."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from rulewright.common.errors import Invalid
from rulewright.core.schema.fields import About, Text, read_at
from rulewright.core.schema.hints import describe
from rulewright.dice.pool import MAX_DICE
from rulewright.house_rules import RulesChoice, choose

Json = dict[str, Any]
Sheets = Annotated[Json, About("Sheets by id.", high=10_000)]
Args = Annotated[Json | None, About("The action's inputs, with sheets named by id.")]
Each = Annotated[tuple[str, ...] | None, About("Sheets that each take the action, in place of its first input.")]
Area = Annotated[Json | None, About("In place of `each`: a `circle` {x, y, radius}, or a `line` {from, to, width}.")]
Faces = Annotated[tuple[Any, ...] | None, About("The faces of real dice, in order.", high=10 * MAX_DICE)]
Seed = Annotated[int | None, About("Makes the roll repeatable.", low=-(2**128), high=2**128)]
Secret = Annotated[bool, About("Only the GM sees it.")]
EventId = Annotated[int | None, About("The default is the latest.", low=0, high=2**53)]
Notation = Annotated[str, About(high=4_000_000)]
ExplodeLimit = Annotated[int, About("New dice in one die's chain of explosions.", low=0)]
Choices = Annotated[tuple[Any, ...], About("Answers to the rule's choices, in order.")]
Rules = Annotated[str | Json, About("A ruleset's name, a house-rule file, or such a file's contents as a table.")]
Hidden = Annotated[bool, About("Players don't see the numbers of the sheets that this makes.")]
Playable = Annotated[bool, About("Pages offer it to the players.")]
Reveal = Annotated[bool, About("Any secret that makes a difference comes out, without waiting for the GM's approval.")]
Was = Annotated[Json | None, About("The text when editing began, by field. Any saved since is kept too.")]

COMMON = {
    "key": describe(Annotated[str | None, About("Makes a retry safe.", low=1, high=200)], "key", None),
    "brief": describe(Annotated[bool, About("The reply leaves out the sheets.")], "brief", False),
}
"""The fields that every request to a campaign may carry."""


def one_of(each: Sequence[str] | None, area: Json | None) -> Json | None:
    """A request's `area`, which can't go with its `each`."""
    if each is not None and area is not None:
        raise Invalid("Give each or area, but not both.")
    return area


def text_in(was: Json | None, name: str) -> str | None:
    """One field of a request's `was`."""
    text = (was or {}).get(name)
    return None if text is None else str(read_at(f"was.{name}", Text(high=20_000), text))


def chosen(rules: Any, options: Json | None = None, *, files: bool) -> RulesChoice:
    """The rules that a request's `rules` and `options` stand for."""
    return choose(rules if isinstance(rules, Mapping) else read_at("rules", Text(), rules), options, files=files)
