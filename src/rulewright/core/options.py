"""A game's options, and changing some of them."""

from collections.abc import Mapping
from inspect import get_annotations
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rulewright.common.errors import Invalid, at
from rulewright.common.words import hint, quoted
from rulewright.core.schema.fields import Field, Group, TableOf, read_some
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
    """Options with some changed. A table of names keeps what it has, but for the entries given as None."""
    if not changes:
        return options
    fields, given = fields_of(type(options)), dict(changes)
    for name, field in fields.items():
        if isinstance(field, TableOf) and isinstance(given.get(name), Mapping):
            entries = dict(getattr(options, name) or {})
            for key, entry in given[name].items():
                if entry is not None or field.item.nullable:
                    with at(name, key):
                        entries[key] = _entry(field.item, key, entries.get(key), entry)
                elif entries.pop(key, None) is None and key not in (getattr(defaults, name) or ()):
                    raise Invalid(f"It has no {quoted(key)} to remove. {hint(key, entries)}", name)
            given[name] = entries
    return replace(options, **read_some(fields, given, f"option of {game}"))


def _entry(item: Field, key: Any, old: Any, given: Any) -> Any:
    """An entry that exists changes only in the fields given. A new one is named after its key."""
    if not (isinstance(item, Group) and isinstance(given, Mapping)):
        return given
    if old is not None:
        return replace(old, **read_some(item.fields, given))
    if "name" in item.fields and item.fields["name"].required and isinstance(key, str):
        return {"name": key.replace("_", " ").title() if key.islower() else key, **given}
    return given
