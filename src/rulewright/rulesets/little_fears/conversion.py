"""Moving a kid from one edition to the other."""

from typing import Any, cast

from msgspec.structs import asdict

from rulewright import Conversion, Ruleset, Sheet
from rulewright.common.words import counted

from .shared_rules import SharedRules
from .sheets import AnyKid, Kid, LF1Kid


def convert(rules: SharedRules[Any], before: Ruleset, sheet: Sheet) -> Conversion:
    """Soul gives way to Fear ticks, and her filled boxes move to the new health rows. The rest stays as it is."""
    if type(sheet) in rules.kinds or not isinstance(sheet, AnyKid) or not isinstance(before, SharedRules):
        return Ruleset.convert(rules, before, sheet)
    kind = rules.kinds[0]
    kept = {name: value for name, value in asdict(sheet).items() if name in kind.__struct_fields__}
    kid = cast(AnyKid, kind(**(rules.sheet_defaults(kind, kept) | kept)))
    notes = []
    if isinstance(sheet, LF1Kid) and isinstance(kid, Kid):
        notes.append(f"Soul {sheet.soul} is gone, and Fear ticks start at 0.")
    elif isinstance(sheet, Kid) and isinstance(kid, LF1Kid):
        lost = f", and {counted(sheet.ticks, 'Fear tick is', 'Fear ticks are')} gone" if sheet.ticks else ""
        notes.append(f"Soul starts at {kid.soul}{lost}.")
    if before.boxes(sheet) != rules.boxes(kid):
        notes.append(f"Health boxes {before.boxes(sheet)} → {rules.boxes(kid)}.")
    if before.feeling(sheet) != rules.feeling(kid):
        feelings = f"{before.feeling(sheet).title()} → {rules.feeling(kid).title()}"
        notes.append(f"Filled boxes stay filled (a ruling), so Feeling {feelings}.")
    if kid.suffers("Screamer") or kid.suffers("Bed Wetter"):
        notes.append(f"Screamer and Bed Wetter {'no longer' if isinstance(kid, Kid) else 'now'} replace a Fear check.")
    if warnings := [each for each in rules.creation_warnings(kid) if each not in before.creation_warnings(sheet)]:
        notes.append(f"Stats and Qualities stay (a ruling), though a new kid couldn't have them: {' '.join(warnings)}")
    return Conversion(kid, tuple(notes))
