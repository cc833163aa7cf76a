"""One sheet as a file gives it, and how it becomes a real one."""

from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from math import inf
from typing import Any

from msgspec import Struct

from rulewright.common.errors import Invalid
from rulewright.common.words import quoted
from rulewright.core.described import derived_attribute, derived_of, sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.outcomes import in_words
from rulewright.core.schema.fields import About, Field, Group, Id, ListOf, Text, Word
from rulewright.core.schema.from_text import from_data, heading, headings
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet

MAX_PROBLEMS_SHOWN = 10

PLAYER_NOTES = "player_notes"
"""Beside a sheet's fields in a file: what its player wrote, which is a text apart from the GM's `notes`."""


class RawSheet(Struct):
    """A row of a CSV, or a table of TOML or JSON. `values` and `places` are by field name."""

    where: str
    values: dict[str, Any]
    places: dict[str, str]
    """Where each value is, in the file's own words: "column C (Age)"."""
    read: Callable[[Field, Any], Any] = from_data
    derived: dict[str, Any] = {}
    """What the file says of values that the rules work out."""
    notes: list[str] = []
    """Text that belongs to no field."""
    problem: str = ""
    """Why it can't become a sheet, if that is known already."""

    def value(self, field: Field) -> Any:
        """A checked value."""
        try:
            return field.read(self.read(field, self.values[field.name]))
        except Invalid as error:
            raise self.error(field.name, str(error.inside(field.name))) from None

    def error(self, name: str, problem: str) -> Invalid:
        return Invalid(f"{self.where}{f', {self.places[name]}' if name in self.places else ''}: {problem}")


class KindFields:
    """The fields of one kind of sheet.

    A kind that must list some groups may also be typed flat, with the fields of its only group beside its own.
    """

    def __init__(self, kind: type[Sheet]) -> None:
        self.fields = fields_of(kind)
        self.groups, self.flat = "", dict[str, Field]()
        for name, field in self.fields.items():
            if field.required and isinstance(field, ListOf) and isinstance(field.item, Group):
                self.groups = name
                self.flat = {key: each for key, each in field.item.fields.items() if key not in self.fields}


class SheetReader:
    """Every heading that a ruleset's sheets can have, and the sheets that raw ones make."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self.kinds = {name: KindFields(kind) for name, kind in sheet_kinds(rules).items()}
        self.fields: dict[str, Field] = {"id": Id(name="id"), "kind": Word(name="kind", choices=tuple(self.kinds))}
        for own in self.kinds.values():
            self.fields |= {name: each for name, each in (own.fields | own.flat).items() if name not in self.fields}
        self.own_fields = [name for name in self.fields if name not in ("id", "kind", *fields_of(Sheet))]
        """The game's own, which a place or a footer wouldn't have."""
        about = About(label="Player's notes")
        self.fields.setdefault(PLAYER_NOTES, Text(name=PLAYER_NOTES, about=about, default="", high=inf))
        self._headings = headings(self.fields.values())
        self._derived = headings(it for kind in sheet_kinds(rules).values() for it in derived_of(rules, kind).values())

    def name_of(self, text: str) -> str | None:
        """The field that a heading names. Where the rules work out Health from `max_health`, "Health" names that."""
        return self._stored_name(text) or self._headings.get(f"max{heading(self.derived_name(text) or '')}")

    def names_of(self, header: Sequence[str]) -> list[str | None]:
        """The same for a whole header. Beside "Max Health", "Health" names no field."""
        stored = [self._stored_name(text) for text in header]
        taken, names = set(stored), map(self.name_of, header)
        return [own or (None if name in taken else name) for own, name in zip(stored, names, strict=True)]

    def _stored_name(self, text: str) -> str | None:
        return text if text in self.fields else self._headings.get(heading(text))

    def derived_name(self, text: str) -> str | None:
        """The derived value that a heading names."""
        return self._derived.get(heading(text))

    def nearest(self, text: str) -> str | None:
        """The field that a heading misspells or cuts short."""
        word = heading(text[:100])
        close = [self._headings[each] for each in get_close_matches(word, self._headings, n=1, cutoff=0.75)]
        partly = [name for name, field in self.fields.items() if len(word) > 2 and word in heading(field.label)]
        return next(iter(close + partly), None)

    def unknown(self, text: str) -> str:
        """Why a heading names no field, and what to do."""
        near = self.nearest(text)
        hint = f"Did you mean {near!r}?" if near else f"The fields are {', '.join(self.fields)}."
        return f"{quoted(text)} is not a field in {self.rules.name}. {hint} Rename it, or take it out."

    def sheet(self, raw: RawSheet, id: str) -> tuple[Sheet, list[str]]:
        """A checked sheet, with warnings."""
        kind = raw.value(self.fields["kind"]) if "kind" in raw.values else self._likeliest(raw)
        own, warnings, noted = self.kinds[kind], [], [*raw.notes]
        flat = own.flat if own.groups not in raw.values else {}
        for name in self._strays(raw, own.fields | flat):
            if name in own.flat:
                raise raw.error(name, f"give {own.groups} or {name}, not both.")
            if not flat:
                raise raw.error(name, f"a {kind} has no {name}.")
            noted.append(f"{self.fields[name].label}: {in_words(raw.value(self.fields[name]))}")
            warnings.append(f"A {kind} has no {name}, so it was put in its notes.")
        if PLAYER_NOTES in raw.values.keys() - own.fields.keys() and (text := raw.value(self.fields[PLAYER_NOTES])):
            noted.append(f"Its player's notes:\n{text}")
            warnings.append("It has no player here yet, so its player's notes were put in its notes.")
        values = _values(raw, own.fields, besides=own.groups if flat else "")
        if noted:
            values["notes"] = "\n".join(filter(None, [values.get("notes"), *noted]))
        if flat:
            values[own.groups] = [_values(raw, flat)]
        try:
            sheet = self.rules.sheet(id, kind=kind, **values)
        except Invalid as error:
            raise Invalid(f"{raw.where}: {error}") from None
        return sheet, [*warnings, *self._disagreements(raw, sheet), *self.rules.creation_warnings(sheet)]

    def _disagreements(self, raw: RawSheet, sheet: Sheet) -> list[str]:
        fields, warnings = derived_of(self.rules, type(sheet)), []
        for name, given in raw.derived.items():
            method = derived_attribute(self.rules, name)
            if name in fields and (real := getattr(self.rules, method)(sheet)) != raw.read(fields[name], given):
                warnings.append(f"The rules make its {fields[name].label} {in_words(real)}, so {given} was left out.")
        return warnings

    def _likeliest(self, raw: RawSheet) -> str:
        """The first kind that has a place for every value. Failing that, one that is typed flat."""
        for kind, own in self.kinds.items():
            if not self._strays(raw, own.fields | own.flat):
                return kind
        default = next(iter(self.kinds))
        strays = self._strays(raw, self.kinds[default].fields)
        return next((kind for kind, own in self.kinds.items() if strays[0] in own.fields | own.flat), default)

    def _strays(self, raw: RawSheet, fields: Mapping[str, Field]) -> list[str]:
        """The values that belong to another kind of sheet. One that is its field's default says nothing."""
        others = [self.fields[name] for name in raw.values if name not in (*fields, "id", "kind", PLAYER_NOTES)]
        return [field.name for field in others if raw.value(field) != field.default]


def _values(raw: RawSheet, fields: Mapping[str, Field], besides: str = "") -> dict[str, Any]:
    for name, field in fields.items():
        if field.required and name not in raw.values and name != besides:
            raise raw.error(name, f"{name} is missing: give {field.expects}.")
    return {name: raw.value(field) for name, field in fields.items() if name in raw.values}
