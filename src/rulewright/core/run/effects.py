"""What an action changed, in words."""

from collections.abc import Iterable, Iterator
from typing import Any

from rulewright.common.words import titled
from rulewright.core.described import readable_fields
from rulewright.core.records import Change
from rulewright.core.run.outcomes import in_words
from rulewright.core.sheet_data import values_of
from rulewright.core.sheets import Record, Sheet


def tell_changes(rules: Any, changes: Iterable[Change]) -> dict[str, str]:
    """By sheet id."""
    return {change.key.partition("/")[2]: text for change in changes if (text := tell_change(rules, change))}


def tell_change(rules: Any, change: Change) -> str:
    """How a sheet changed: "Maya: Fear 0 → 1, Ticks 5 → 0." Other records are told by their actions."""
    before, after = change.before, change.after
    if isinstance(before, Sheet) and isinstance(after, Sheet) and before.kind == after.kind:
        differences = ", ".join(_differences(rules, before, after))
        return differences and f"{before.name or titled(before.kind)}: {differences}."
    if isinstance(after, Sheet):
        return f"New in the story: {after.name}."  # a name may be plural
    return f"Out of the story: {before.name}." if isinstance(before, Sheet) else ""


def _differences(rules: Any, before: Record, after: Record) -> Iterator[str]:
    old, new = values_of(rules, before), values_of(rules, after)
    for name, field in readable_fields(rules, type(after)).items():
        if old[name] == new[name] or field.about.quiet:
            continue
        if isinstance(new[name], bool):
            yield f"{'now' if new[name] else 'no longer'} {field.label.lower()}"
        else:
            yield f"{field.label} {in_words(old[name], field.about.prefix)} → {in_words(new[name], field.about.prefix)}"
