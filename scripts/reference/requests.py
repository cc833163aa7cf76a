"""The reference for the protocol, from the descriptions that check each request."""

from collections.abc import Iterator, Mapping

from rulewright.core.schema.fields import Field
from rulewright.odds.query.parts import NOTATION
from rulewright.protocol.operations import IN_A_CAMPAIGN, WITH_NO_CAMPAIGN, operation_named
from rulewright.protocol.parameters import COMMON
from scripts.reference.markdown import code, fields_table, prose

ANYWHERE, CAMPAIGN, ALONE = "anywhere", "in a campaign", "with no campaign"


def page() -> Iterator[str]:
    yield "# Requests"
    yield "[The protocol](../programming/protocol.md) shows how to send them. Each heading is an `op`."
    introductions = {
        CAMPAIGN: ["Any of these that writes may also carry:", fields_table("Field", COMMON)],
        ALONE: [],
        ANYWHERE: ["[Odds from a program](../programming/odds.md) has examples, and the replies."],
    }
    for place, introduction in introductions.items():
        yield from (f"## {place.capitalize()}", *introduction)
        for name, description, fields in operations(place):
            yield from (f"### {name}", prose(description))
            if place == ANYWHERE and name != "odds":
                fields = {key: it for key, it in fields.items() if key not in operation_named("odds").fields}
                yield "It takes the fields of [`odds`](#odds), and these:"
            yield fields_table("Field", fields)
            for key, field in fields.items():
                if inside := nested(field):
                    yield fields_table(f"In each of `{key}`", inside)
            if name == "odds":
                yield f"A question about dice takes only {code(NOTATION)}."


def operations(place: str) -> Iterator[tuple[str, str, Mapping[str, Field]]]:
    shared = {name for name, topic in WITH_NO_CAMPAIGN.items() if IN_A_CAMPAIGN[name] == topic}
    names = {ANYWHERE: shared, CAMPAIGN: IN_A_CAMPAIGN.keys() - shared, ALONE: WITH_NO_CAMPAIGN.keys() - shared}
    for name in sorted(names[place]):
        operation = operation_named(name, place != ALONE)
        yield name, operation.description, operation.fields


def nested(field: Field) -> Mapping[str, Field]:
    """The fields of a group, or of each group in a list."""
    return getattr(getattr(field, "item", field), "fields", {})
