"""Moves a sheet from one set of rules to another, when either may come from a file."""

from collections.abc import Iterator
from typing import Any

from rulewright.common.errors import Invalid, NotAllowed
from rulewright.core.described import sheet_kinds
from rulewright.core.presentation.guide import Conversion
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.outcomes import in_words
from rulewright.core.schema.fields import Field, ListOf, Number, Text, Word
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet, kind_name
from rulewright.house_rules.compiler.ruleset import without_mechanics
from rulewright.house_rules.compiler.sheets import added_fields, as_kind, is_new_kind, old_names, removed_fields
from rulewright.house_rules.format.shape import one_or_more
from rulewright.house_rules.steps.changes import holding
from rulewright.house_rules.steps.scope import plain_kind


def convert_sheet(old: Ruleset, new: Ruleset, sheet: Sheet) -> Conversion:
    """A sheet as the new rules keep it. The game converts its own fields, and a file's carry over by name."""
    if type(sheet) in new.kinds:
        return Conversion(sheet)
    converted = Conversion(as_kind(sheet, plain_kind(type(sheet))))
    kind = successor(type(sheet), new)
    if kind is None or is_new_kind(kind) != is_new_kind(sheet):
        raise NotAllowed(f"{sheet.name} is a {sheet.kind}, and the new rules have no such kind of sheet.")
    if not is_new_kind(kind):
        converted = without_mechanics(new).convert(without_mechanics(old), converted.sheet)
    moved = as_kind(converted.sheet, kind)
    return Conversion(moved, (*converted.notes, *_carry_over(sheet, moved)))


def successor(kind: type[Sheet], rules: Ruleset) -> type[Sheet] | None:
    """What other rules call a kind of sheet."""
    kinds = sheet_kinds(rules)
    new = {name: old_names(each) for name, each in kinds.items()}
    sources = _sources({kind_name(kind): old_names(kind)}, new)
    return next((kinds[name] for name in sources), None)


def _sources(old: dict[str, list[str]], new: dict[str, list[str]]) -> dict[str, str]:
    """Which old name each new one continues, given what each `was`. A renaming that both have is not made again."""
    found: dict[str, str] = {}
    ways = [(name, name) for name, was in new.items() if was and old.get(name) == was]
    ways += [(name, each) for name, was in new.items() for each in reversed(was)]
    ways += [(each, name) for name, was in old.items() for each in reversed(was) if name not in new]  # going back
    for name, source in [*ways, *((name, name) for name in new)]:
        if name in new and source in old and name not in found and source not in found.values():
            found[name] = source
    return found


def _carry_over(sheet: Sheet, moved: Sheet) -> Iterator[str]:
    """Give the file's fields their values, and say what there is to say of each."""
    old, new = fields_of(type(sheet)), fields_of(type(moved))
    had, has = added_fields(type(sheet)), added_fields(type(moved))
    was = [
        {name: one_or_more(own.get(name, {}).get("was", [])) for name in all} for all, own in ((old, had), (new, has))
    ]
    sources = {name: source for name, source in _sources(*was).items() if name in has or source in had}
    for name, field in new.items():
        start = getattr(moved, name)
        if name not in sources:
            is_new = name in has or name in removed_fields(type(sheet))
            yield from [f"{field.label} starts at {in_words(start)}."] if is_new else []
            continue
        before, label = getattr(sheet, sources[name]), old[sources[name]].label
        setattr(moved, name, now := _fitted(before, old[sources[name]], field, start))
        if now != before or type(now) is not type(before):
            fit = "range" if type(old[sources[name]]) is type(field) else "type"
            yield f"{field.label} {in_words(before)} → {in_words(now)}, to fit its new {fit}."
        elif sources[name] != name:
            yield f"{label} {in_words(now)} is now called {field.label}."
        elif now != start and (name in had) != (name in has):  # one edition has it as a field of its own
            yield f"But {label} stays {in_words(now)}, carried over {'from' if name in had else 'to'} the house rule."
    for name in old.keys() & {*had, *removed_fields(type(moved))} - set(sources.values()):
        yield f"{old[name].label} {in_words(getattr(sheet, name))} is gone."


def _fitted(value: Any, old: Field, new: Field, start: Any) -> Any:
    """The nearest that the new field can hold."""
    if isinstance(old, Number) and isinstance(new, Number):
        return holding(new)(value)
    if isinstance(old, Word) and isinstance(new, Word) and len(old.choices) == len(new.choices):
        in_its_place = new.choices[old.choices.index(value)]
        if value not in new.choices and in_its_place not in old.choices:  # the word has been renamed
            return in_its_place
    if (
        isinstance(old, ListOf)
        and isinstance(new, ListOf)
        and isinstance(old.item, Number) is isinstance(new.item, Number)
    ):
        value = [_fitted(item, old.item, new.item, item) for item in value]
    try:
        return new.read(in_words(value) if isinstance(new, Text) and not isinstance(old, Text | Word) else value)
    except Invalid:
        return start
