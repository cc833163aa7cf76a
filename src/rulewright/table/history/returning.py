"""A sheet that comes back has the notes and the player that it left with, though another may have had its id since."""

from math import inf

from msgspec.structs import replace

from rulewright.store import Event, Store
from rulewright.table import notes, players
from rulewright.table.records import PLAYER, SHEET
from rulewright.table.transaction import Transaction


def restore(tx: Transaction, event: Event) -> None:
    """For each sheet that an undo, a redo or an amendment is about to bring back."""
    state = tx.state
    back = {key for key, (before, _) in state.changes().items() if before is None and key.startswith(SHEET)}
    for removal in _reversed_by(tx.store, event) if back else ():
        keys = [key for key, (_, after) in removal.changes.items() if after is None and key in back]
        back.difference_update(keys)
        for key in keys:
            notes.write(state, key.removeprefix(SHEET), "", removal.changes[key][0]["notes"])
        if keys:
            _give_back(tx, [key.removeprefix(SHEET) for key in keys], removal.id)


def _reversed_by(store: Store, event: Event) -> list[Event]:
    """Those that last changed the file for the events that this one takes out or puts back, newest first."""
    entries = [entry for id in (*event.targets, *event.swapped, event.amends or 0) if (entry := store.entry(id))]
    ids = {id for entry in entries for id in (entry.since, entry.undone_by, entry.event.amends) if id}
    return [entry.event for id in sorted(ids, reverse=True) if (entry := store.entry(id))]


def _give_back(tx: Transaction, sheets: list[str], removed_at: int) -> None:
    state, then = tx.state, tx.state.unedited().copy()
    for entry in tx.store.entries(removed_at, newest_first=True, mentioning=PLAYER):
        then.apply({key: it for key, it in entry.event.changes.items() if key.startswith(PLAYER)}, backward=True)
    for id in sheets:
        players.hand_over(state, id, owner := then.owners.get(id, ""))
        if player := state.players.get(owner):
            order = {sheet: at for at, sheet in enumerate(then.players[owner].sheets)}
            in_order = sorted((order.get(sheet, inf), at, sheet) for at, sheet in enumerate(player.sheets))
            state.put(PLAYER + owner, replace(player, sheets=tuple(sheet for _, _, sheet in in_order)))
