"""Sheets and other records from plain data and back, checked against a ruleset."""

from collections.abc import Callable, Mapping
from typing import Any, cast

from rulewright.common.caching import cached
from rulewright.common.errors import Invalid
from rulewright.common.words import hint, quoted
from rulewright.core.described import derived_attribute, derived_of, sheet_kinds
from rulewright.core.records import snapshot
from rulewright.core.schema.fields import Field, Id, TableOf, read_all, read_at
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Record, Sheet


def read_sheet(rules: Any, id: str, data: Any) -> Sheet:
    """A checked sheet from JSON."""
    return cast(Sheet, read_record(rules, id, data, sheet_kinds(rules)))


def read_record(rules: Any, id: str, data: Any, kinds: Mapping[str, type[Record]]) -> Record:
    """A checked record of one of these kinds, from JSON. `derived` is ignored, so a reply can be fed back."""
    read_at("A sheet's id", Id(), id)
    given = read_at(id, TableOf(item=Field()), data)
    given.pop("derived", None)
    name = given.pop("kind", next(iter(kinds), ""))
    if not isinstance(name, str) or name not in kinds:
        raise Invalid(f"It can't be {quoted(name)}. {hint(name, kinds)}", id, "kind")
    try:
        values = read_all(fields_of(kinds[name]), given, f"field of a {name} in {rules.name}")
    except Invalid as error:
        raise error.inside(id) from None
    defaults = rules.sheet_defaults(kinds[name], values) if kinds[name] in rules.kinds else {}  # not for the board's
    record = kinds[name](id=id, **(defaults | values))
    if isinstance(record, Sheet):
        record.name = record.name or id
    check_sheet(rules, record)
    return record


def check_sheet(rules: Any, record: Record) -> None:
    """Raise `Invalid` unless every field is in range and they fit together. Lists become tuples."""
    if record == rules._checked.get(record.id):
        return
    name = ""
    try:
        for name, read in _readers(type(record)):
            value = getattr(record, name)
            if (checked := read(value)) is not value:
                setattr(record, name, checked)
    except Invalid as error:
        raise error.inside(record.id or record.kind, name) from None
    if isinstance(record, Sheet):
        rules.validate(record)
    rules._checked[record.id] = snapshot(record)


def values_of(rules: Any, record: Record) -> dict[str, Any]:
    """The value of each stored and derived field."""
    return {name: getattr(record, name) for name in fields_of(type(record))} | _derived_values(rules, record)


def with_derived(rules: Any, sheet: Sheet) -> dict[str, Any]:
    """A sheet as the protocol gives it: whole, with its derived values under `derived`."""
    return sheet.to_json() | {"derived": _derived_values(rules, sheet)}


def _derived_values(rules: Any, record: Record) -> dict[str, Any]:
    return {name: getattr(rules, derived_attribute(rules, name))(record) for name in derived_of(rules, type(record))}


@cached
def _readers(kind: type[Record]) -> list[tuple[str, Callable[[Any], Any]]]:
    return [(name, field.read) for name, field in fields_of(kind).items()]
