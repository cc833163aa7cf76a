"""Moves a sheet from one set of rules to another, when either may have counters."""

from rulewright.core.guide import Conversion
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Sheet
from rulewright.mechanics.counters import as_kind, counters_of, without_counters
from rulewright.mechanics.ruleset import without_mechanics


def convert_sheet(old: Ruleset, new: Ruleset, sheet: Sheet) -> Conversion:
    """A sheet as the new rules keep it. The game converts its own fields, and counters carry over by name."""
    if type(sheet) in new.kinds:
        return Conversion(sheet)
    plain = as_kind(sheet, without_counters(type(sheet)))
    assert isinstance(plain, Sheet)
    converted = without_mechanics(new).convert(without_mechanics(old), plain)
    moved = as_kind(converted.sheet, new.sheet_kinds()[converted.sheet.kind])
    assert isinstance(moved, Sheet)
    notes = list(converted.notes)
    had = {counter.name: counter for counter in counters_of(type(sheet))}
    for counter in counters_of(type(moved)):
        if had.pop(counter.name, None) is None:
            notes.append(f"{counter.label} starts at {counter.start}.")
            continue
        was = getattr(sheet, counter.name)
        setattr(moved, counter.name, now := min(max(was, counter.low), counter.high))
        if now != was:
            notes.append(f"{counter.label} {was} → {now}, to fit its new range.")
    notes += [f"{counter.label} {getattr(sheet, counter.name)} is gone." for counter in had.values()]
    return Conversion(moved, tuple(notes))
