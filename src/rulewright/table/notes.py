"""What people write on sheets.

A sheet has two texts, always: its `notes`, which are the GM's, and each player's own, kept in a record apart. Neither
is a secret that could come out, and neither is part of what an undo takes along.
"""

from collections.abc import Mapping
from typing import Any

from rulewright.store.changes import Changes
from rulewright.table.records import NOTES, SHEET
from rulewright.table.state import State


def text_of(state: State, sheet: str, person: str) -> str:
    """A player's notes on a sheet, or with "", the GM's."""
    if person:
        return str(state.get(f"{NOTES}{sheet}/{person}") or "")
    return str((state.get(SHEET + sheet) or {}).get("notes", ""))


def write(state: State, sheet: str, person: str, text: str) -> None:
    key = SHEET + sheet
    if person:
        state.put(f"{NOTES}{sheet}/{person}", text or None)
    elif true := state.get(key):
        state.put_both(key, true | {"notes": text}, state.seen(key))


def of_players(state: State, sheet: str) -> str:
    """For the GM: what its player has written on a sheet, and then what any earlier players did."""

    def by_sheet() -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = {}
        for name, text in state.under(NOTES).items():
            id, _, player = name.partition("/")
            found.setdefault(id, {})[player] = text
        return found

    texts, owner = state.remembered("notes", [NOTES], by_sheet).get(sheet, {}), state.owners.get(sheet, "")
    earlier = [f"From an earlier player:\n{text}" for player, text in texts.items() if text and player != owner]
    return "\n\n".join(filter(None, [texts.get(owner), *earlier]))


def given_in(action: str, args: Mapping[str, Any]) -> str | None:
    """The notes that one of the actions of every game would save."""
    holder = args if action == "write-notes" else args.get("values") if action == "set" else None
    text = holder.get("notes") if isinstance(holder, Mapping) else None
    return text if isinstance(text, str) else None


def keeping_others(state: State, person: str, action: str, args: Mapping[str, Any], was: str) -> dict[str, Any]:
    """Inputs whose notes were edited from `was`, with whatever has been saved from elsewhere since."""
    text, sheet = given_in(action, args), args.get("sheet")
    if text is None or not isinstance(sheet, str):
        return dict(args)
    text = merged(was, text, text_of(state, sheet, person))
    return {**args, "notes": text} if action == "write-notes" else {**args, "values": {**args["values"], "notes": text}}


def merged(was: str, mine: str, theirs: str) -> str:
    """Two edits of one text: mine, and then the lines that only theirs added."""
    if mine == was:
        return theirs
    known = {*was.splitlines(), *mine.splitlines()}
    return "\n".join(filter(None, [mine, *(line for line in theirs.splitlines() if line not in known)]))


def changed_by(changes: Changes) -> list[tuple[str, str, str, str]]:
    """Each text that these changes rewrote: its sheet, whose it is, and how it read before and after."""
    found = []
    for key, (before, after) in changes.items():
        if key.startswith(NOTES):
            sheet, _, player = key.removeprefix(NOTES).partition("/")
            found.append((sheet, player, before or "", after or ""))
        elif key.startswith(SHEET) and before and after and "notes" in before and "notes" in after:
            found.append((key.removeprefix(SHEET), "", before["notes"], after["notes"]))
    return found


def take_back(state: State, changes: Changes) -> None:
    """Put back the texts that an event rewrote, unless they were saved again later."""
    for sheet, person, before, after in changed_by(changes):
        if text_of(state, sheet, person) == after:
            write(state, sheet, person, before)
