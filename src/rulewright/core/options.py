"""A game's options, and changing some of them."""

from collections.abc import Mapping
from inspect import get_annotations
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rulewright.common.errors import Invalid
from rulewright.common.words import hint, quoted
from rulewright.core.schema.fields import TableOf, read_some
from rulewright.core.schema.hints import fields_of


class Options(Struct, frozen=True, kw_only=True):
    """The numbers and tables that a house rule may change. A game's options add their own fields."""

    def __init_subclass__(cls) -> None:
        if "conflicts" in get_annotations(cls):
            raise TypeError(f"{cls.__name__}.conflicts clashes with the method that all options have. Rename it.")

    def conflicts(self) -> list[str]:
        """A sentence for each way that options which are each in range don't fit together."""
        return []


def options_with(rules: Any, changes: Mapping[str, Any]) -> Any:
    """A ruleset's options with some changed. They must not conflict in any new way."""
    options = changed(rules.options, changes, type(rules).options, rules.name)
    if found := [each for each in options.conflicts() if each not in rules.options.conflicts()]:
        raise Invalid(" ".join(found))
    return options


def changed(options: Options, changes: Mapping[str, Any], defaults: Options, game: str) -> Any:
    """Options with some changed. A table of names gains the entries given, and loses those given as None."""
    if not changes:
        return options
    fields, given = fields_of(type(options)), dict(changes)
    for name, field in fields.items():
        if isinstance(field, TableOf) and isinstance(given.get(name), Mapping):
            entries = getattr(options, name) or {}
            removed = {key for key, entry in given[name].items() if entry is None and not field.item.nullable}
            for key in removed - {*entries, *(getattr(defaults, name) or ())}:
                raise Invalid(f"It has no {quoted(key)} to remove. {hint(key, entries)}", name)
            given[name] = {key: entry for key, entry in {**entries, **given[name]}.items() if key not in removed}
    return replace(options, **read_some(fields, given, f"option of {game}"))
