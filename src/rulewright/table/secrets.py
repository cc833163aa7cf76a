"""What players don't get to see. A hidden sheet shows only its name; a secret event leaves no sign at all."""

from collections.abc import Collection, Iterable
from typing import Any

from rulewright.core.sheets import Sheet
from rulewright.store import Entry
from rulewright.table.state import HIDDEN, MASK, SHEET, State
from rulewright.table.transaction import Transaction, digests


def unseen(state: State) -> set[str]:
    """The sheets that were made in secret, which players don't know of."""
    return {id for id, mask in state.under(MASK + SHEET).items() if mask["seen"] is None}


def hidden_sheets(state: State, keys: Iterable[str] | None = None) -> set[str]:
    """The sheets whose numbers players may not see: all of them, or those among these records."""
    ids = unseen(state) | set(state.under(HIDDEN))
    return ids if keys is None else ids & {key.removeprefix(SHEET) for key in keys}


def put_secretly(state: State, key: str, value: Any) -> None:
    """Change a record, while players go on seeing it as it was."""
    mask = state.get(MASK + key) or {"seen": state.get(key)}
    state.put(key, value)
    state.put(MASK + key, None if mask["seen"] == state.get(key) else mask)


def put_openly(state: State, key: str, value: Any) -> None:
    """Change a record. Players see the fields that change, and any others that are masked stay so."""
    before, mask = state.get(key), state.get(MASK + key)
    state.put(key, value)
    after = state.get(key)
    if mask is None:
        return
    seen = after
    if before and after and mask["seen"]:
        seen = mask["seen"] | {name: now for name, now in after.items() if now != before.get(name)}
    state.put(MASK + key, None if seen == after else {"seen": seen})


def bring_on(state: State, ids: Collection[str]) -> None:
    """A sheet that was made in secret is known once it takes part in something open."""
    for id in unseen(state).intersection(ids):
        state.put(MASK + SHEET + id, None)


def hide(tx: Transaction, id: str, *, hidden: bool) -> Entry:
    """Hide a sheet's numbers, or reveal them, with anything that secret events did to it."""
    tx.gm_only("hide or reveal a sheet")
    state = tx.state
    sheet = state.rules().records.get(Sheet, id)
    read = digests(state, [sheet.key])
    state.put(HIDDEN + id, hidden or None)
    if not hidden:
        state.put(MASK + sheet.key, None)
    story = f"{sheet.name}'s numbers are {'hidden' if hidden else 'revealed'}."
    return tx.log("hide", story=story, gist=story, read=read, secret=id in unseen(state))
