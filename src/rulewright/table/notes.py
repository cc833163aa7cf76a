"""Whose notes are whose.

A sheet's notes are for the GM and the player that she hands it to. A player who claims a sheet never reads what
someone else wrote on it: her own notes are kept apart, and she sees those in their place.
"""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from rulewright.common.errors import Invalid, NotAllowed
from rulewright.core.outcomes import Report
from rulewright.core.records import Change
from rulewright.core.sheets import Sheet
from rulewright.store import Event
from rulewright.store.changes import KIND, Place
from rulewright.table.records import CLAIMED, NOTES, SHEET
from rulewright.table.state import State, decoded
from rulewright.table.transaction import Transaction
from rulewright.table.visibility import secrets


def own(state: State, sheet: str, player: str) -> str | None:
    """A player's notes on a sheet, if they are kept apart."""
    text: str | None = state.get(f"{NOTES}{sheet}/{player}")
    return text


def on_claiming(tx: Transaction, sheet: str) -> None:
    state, key, player = tx.state, SHEET + sheet, tx.actor.id
    text = own(state, sheet, player) or ""
    all_hers = all(body is None or body["notes"] == text for body in (state.get(key), state.seen(key)))
    state.put(f"{NOTES}{sheet}/{player}", None if all_hers else text)
    state.put(CLAIMED + sheet, [tx.store.last_id()])


def on_leaving(state: State, sheet: str, player: str) -> None:
    """She keeps a copy of what she could read, in case she claims the sheet again."""
    if own(state, sheet, player) is None and (seen := state.seen(SHEET + sheet)):
        state.put(f"{NOTES}{sheet}/{player}", seen["notes"] or None)
    state.put(CLAIMED + sheet, None)


def on_being_handed(tx: Transaction, sheet: str, player: str) -> None:
    """The notes go with the sheet. If she has it already, her own are added to them."""
    state, key = tx.state, SHEET + sheet
    text, true, seen = own(state, sheet, player), state.get(key), state.seen(key)
    if text and state.owners.get(sheet) == player and text not in true["notes"]:
        true, seen = (body and body | {"notes": f"{body['notes']}\n\n{text}".strip()} for body in (true, seen))
        try:
            state.game.check_sheet(decoded(state.game, key, true))
        except Invalid:
            raise NotAllowed("Your notes and hers are too long to go on one sheet. Shorten yours first.") from None
        secrets.put(state, key, true, seen)
        tx.log("notes", story=f"{(seen or true)['name']}'s notes are put together.", secret=seen is None)
    state.put(f"{NOTES}{sheet}/{player}", None)
    state.put(CLAIMED + sheet, None)


def before_restoring(state: State, events: Iterable[Event]) -> None:
    """Undo or redo may bring back notes from before a claim, which the claimant mustn't get."""
    for event in events:
        for key, name in event.changed():
            sheet = key.removeprefix(SHEET)
            claimed, player = state.get(CLAIMED + sheet), state.owners.get(sheet, "")
            if name == "notes" and claimed and event.id <= claimed[0] and own(state, sheet, player) is None:
                state.put(f"{NOTES}{sheet}/{player}", (state.seen(key) or {}).get("notes", ""))


def divert(state: State, player: str, report: Report) -> tuple[Sequence[Change], set[Place]]:
    """Save what a player wrote where her notes are kept apart. Gives the other changes, and the fields diverted."""
    changes, diverted = {change.key: change for change in report.changes}, set()
    for key, names in report.writes.items() if player else ():
        sheet = key.removeprefix(SHEET)
        if "notes" in names and KIND not in names and own(state, sheet, player) is not None:
            change, notes = changes.get(key), state.get(key)["notes"]
            written = change.after if change else state.held()[key]
            assert isinstance(written, Sheet)
            state.put(f"{NOTES}{sheet}/{player}", written.notes)
            if change:
                changes[key] = replace(change, after=replace(written, notes=notes))
            diverted.add((key, "notes"))
    return list(changes.values()), diverted
