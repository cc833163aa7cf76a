"""Sheets that come into play as copies, and so may need other ids."""

from collections.abc import Collection, Iterable
from itertools import count

from rulewright.common.words import MAX_ID
from rulewright.core.sheets import Sheet
from rulewright.store import Entry
from rulewright.table.actions.committing import announce
from rulewright.table.records import PORTRAIT, SHEET
from rulewright.table.transaction import Transaction
from rulewright.table.visibility.secret_ids import make_room


def duplicate(tx: Transaction, id: str) -> tuple[Entry, str]:
    """Add a copy of a sheet, which is as hidden and as secret as the sheet is. Gives the event, and the copy's id."""
    tx.gm_only("duplicate a sheet")
    state, key = tx.state, SHEET + id
    state.shared_records().get(Sheet, id)
    secret = state.is_secret(key)
    new = free_ids(tx, [id], in_secret=[id] if secret else [])[id]
    state.put_both(SHEET + new, state.get(key), state.seen(key))
    hidden, portraits = [new] if state.is_hidden(id) else [], {new: state.get(PORTRAIT + id)}
    return announce(tx, [new], hidden=hidden, secret=secret, portraits=portraits), new


def free_ids(tx: Transaction, ids: Iterable[str], *, in_secret: Collection[str]) -> dict[str, str]:
    """An id in play for each of these: its own, or that with a number. An open sheet's owes nothing to any secret."""
    ids, state = list(ids), tx.state
    known = {key.removeprefix(SHEET) for key in state.held(seen=True)}
    found = numbered([id for id in ids if id not in in_secret], known)
    make_room(tx, [SHEET + id for id in found.values()])
    taken = {*known, *found.values(), *(key.removeprefix(SHEET) for key in tx.state.held())}
    found |= numbered([id for id in ids if id in in_secret], taken)
    return {id: found[id] for id in ids}


def numbered(ids: Collection[str], taken: Collection[str]) -> dict[str, str]:
    """Each id as it is if it is free, and otherwise with the first free number."""
    found, used = {}, {*taken, *ids}
    for id in ids:
        stem, _, last = id.rpartition("_")
        stem = (stem if stem and last.isdigit() else id)[: MAX_ID - 8]
        found[id] = next(new for n in count(2) if (new := f"{stem}_{n}") not in used) if id in taken else id
        used.add(found[id])
    return found
