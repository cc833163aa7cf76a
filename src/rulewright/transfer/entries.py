"""One sheet as a file gives it, and how it becomes a real one."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from rulewright.common.errors import BadValue, Invalid
from rulewright.common.words import hint, quoted
from rulewright.core.fields import Field, Group, Id, ListOf, Word
from rulewright.core.hints import fields_of
from rulewright.core.outcomes import in_words
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Sheet
from rulewright.transfer.typed import heading, headings, understand

MAX_PROBLEMS_SHOWN = 10


class Entry(Struct):
    """A row of a CSV, or a table of TOML or JSON. `values` and `places` are by field name."""

    where: str
    values: dict[str, Any]
    places: dict[str, str]
    """Where each value is, in the file's own words: "column C (Age)"."""
    read: Callable[[Field, Any], Any] = understand

    def value(self, field: Field) -> Any:
        """A checked value."""
        try:
            return field.read(self.read(field, self.values[field.name]))
        except BadValue as error:
            raise self.error(field.name, str(error.inside(field.name))) from None

    def error(self, name: str, problem: str) -> Invalid:
        return Invalid(f"{self.where}{f', {self.places[name]}' if name in self.places else ''}: {problem}")


class Form:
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


class Forms:
    """Every heading that a ruleset's sheets can have, and the sheets that entries make."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self.forms = {name: Form(kind) for name, kind in rules.sheet_kinds().items()}
        self.fields: dict[str, Field] = {"id": Id(name="id"), "kind": Word(name="kind", choices=tuple(self.forms))}
        for form in self.forms.values():
            self.fields |= {name: each for name, each in (form.fields | form.flat).items() if name not in self.fields}
        self._headings = headings(self.fields.values())

    def name_of(self, text: str) -> str | None:
        """The field that a heading names."""
        return text if text in self.fields else self._headings.get(heading(text))

    def unknown(self, text: str) -> str:
        """Why a heading names no field, and what to do."""
        derived = {heading(name) for kind in self.rules.sheet_kinds().values() for name in self.rules.derived(kind)}
        why = "is worked out by the rules" if heading(text) in derived else f"is not a field in {self.rules.name}"
        return f"{quoted(text)} {why}. {hint(text, self.fields)} Rename it (free text goes in notes) or take it out."

    def sheet(self, entry: Entry, id: str) -> tuple[Sheet, list[str]]:
        """A checked sheet, with warnings."""
        kind = entry.value(self.fields["kind"]) if "kind" in entry.values else self._likeliest(entry)
        form, warnings, noted = self.forms[kind], [], []
        flat = form.flat if form.groups not in entry.values else {}
        for name in self._strays(entry, form.fields | flat):
            if name in form.flat:
                raise entry.error(name, f"give {form.groups} or {name}, not both.")
            if not flat:
                raise entry.error(name, f"a {kind} has no {name}.")
            noted.append(f"{self.fields[name].label}: {in_words(entry.value(self.fields[name]))}")
            warnings.append(f"A {kind} has no {name}, so it was put in its notes.")
        values = _values(entry, form.fields, besides=form.groups if flat else "")
        if noted:
            values["notes"] = "\n".join(filter(None, [values.get("notes"), *noted]))
        if flat:
            values[form.groups] = [_values(entry, flat)]
        try:
            sheet = self.rules.sheet(id, kind=kind, **values)
        except Invalid as error:
            raise Invalid(f"{entry.where}: {error}") from None
        return sheet, warnings + self.rules.creation_warnings(sheet)

    def _likeliest(self, entry: Entry) -> str:
        """The first kind that has a place for every value. Failing that, one that is typed flat."""
        for kind, form in self.forms.items():
            if not self._strays(entry, form.fields | form.flat):
                return kind
        default = next(iter(self.forms))
        strays = self._strays(entry, self.forms[default].fields)
        return next((kind for kind, form in self.forms.items() if strays[0] in form.fields | form.flat), default)

    def _strays(self, entry: Entry, fields: Mapping[str, Field]) -> list[str]:
        """The values that belong to another kind of sheet. One that is its field's default says nothing."""
        others = [self.fields[name] for name in entry.values if name not in fields and name not in ("id", "kind")]
        return [field.name for field in others if entry.value(field) != field.default]


def _values(entry: Entry, fields: Mapping[str, Field], besides: str = "") -> dict[str, Any]:
    for name, field in fields.items():
        if field.required and name not in entry.values and name != besides:
            raise entry.error(name, f"{name} is missing: give {field.expects}.")
    return {name: entry.value(field) for name, field in fields.items() if name in entry.values}


def stated_fields(rules: Ruleset, sheet: Sheet) -> dict[str, Field]:
    """The fields that a file has to give: all but those that are empty, and would be anyway."""
    values = asdict(sheet)
    defaults = rules.sheet_defaults(type(sheet), values)
    return {
        name: field
        for name, field in fields_of(type(sheet)).items()
        if values[name] not in (None, "", ()) or values[name] != defaults.get(name, field.default)
    }
