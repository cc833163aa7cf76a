"""Moves a sheet from one set of rules to another, when either may have counters."""

from rulewright.core.described import sheet_kinds
from rulewright.core.presentation.guide import Conversion
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import Whole
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet
from rulewright.house_rules.compiler.counters import as_kind, counters_of, without_counters
from rulewright.house_rules.compiler.ruleset import without_mechanics


def convert_sheet(old: Ruleset, new: Ruleset, sheet: Sheet) -> Conversion:
    """A sheet as the new rules keep it. The game converts its own fields, and counters carry over by name."""
    if type(sheet) in new.kinds:
        return Conversion(sheet)
    plain = as_kind(sheet, without_counters(type(sheet)))
    assert isinstance(plain, Sheet)
    converted = without_mechanics(new).convert(without_mechanics(old), plain)
    moved = as_kind(converted.sheet, sheet_kinds(new)[converted.sheet.kind])
    assert isinstance(moved, Sheet)
    notes = list(converted.notes)
    had = {counter.name: counter for counter in counters_of(type(sheet))}
    has = {counter.name: counter for counter in counters_of(type(moved))}
    for name, field in fields_of(type(moved)).items():
        if name not in had and name not in has:
            continue
        if not (isinstance(field, Whole) and isinstance(fields_of(type(sheet)).get(name), Whole)):
            notes += [f"{field.label} starts at {has[name].start}."] if name in has else []
            continue
        was, start = getattr(sheet, name), getattr(moved, name)
        setattr(moved, name, now := min(max(was, field.low), field.high))
        if now != was:
            notes.append(f"{field.label} {was} → {now}, to fit its new range.")
        elif now != start and (name in had) != (name in has):  # one edition has it as a field of its own
            notes.append(
                f"But {field.label} stays {now}, carried over {'from' if name in had else 'to'} the house rule."
            )
        had.pop(name, None)
    notes += [f"{counter.label} {getattr(sheet, counter.name)} is gone." for counter in had.values()]
    return Conversion(moved, tuple(notes))
