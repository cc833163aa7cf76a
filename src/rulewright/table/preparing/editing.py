"""Changing part of a prepared set. Each edit names only what it changes, so two screens can work on one set."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import count
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.plain_data import as_json
from rulewright.common.words import in_brief
from rulewright.core.described import action_named
from rulewright.core.records import Records, snapshot
from rulewright.core.run.choices import Answers, Option
from rulewright.core.run.performing import perform
from rulewright.core.sheet_data import read_sheet
from rulewright.core.sheets import Sheet
from rulewright.dice.rollers import Random
from rulewright.store import Entry
from rulewright.table.actions.committing import MAX_SHEETS
from rulewright.table.notes import merged
from rulewright.table.preparing.copies import numbered
from rulewright.table.preparing.links import following_ids
from rulewright.table.preparing.sets import check_free, find, save, set_name
from rulewright.table.records import PORTRAIT, PREPARED, SHEET
from rulewright.table.state import decoded
from rulewright.table.transaction import Transaction

Bodies = dict[str, dict[str, Any]]


def edit_set(
    tx: Transaction,
    name: str,
    *,
    rename: str | None = None,
    notes: str | None = None,
    was: str | None = None,
    remove: str | None = None,
) -> Entry | None:
    """Notes that were edited from `was` keep whatever has been saved since. None if nothing changes."""
    tx.gm_only("prepare")
    state = tx.state
    name, before = find(state, name)
    kept, new, story = before, name if rename is None else set_name(rename), f"Changed: {name}."
    if notes is not None:
        kept = replace(kept, notes=notes if was is None else merged(was, notes, kept.notes))
    if remove is not None:
        story = f"Taken out of {name}: {kept.sheet(remove)['name']}."
        board = kept.board and kept.board | {"tokens": _without(kept.board["tokens"], remove)}
        sheets = {id: following_ids(state, it, {remove: None}) for id, it in _without(kept.sheets, remove).items()}
        kept = replace(kept, sheets=sheets, board=board, portraits=_without(kept.portraits, remove))
    if new != name:
        state.put(PREPARED + name, None)
        check_free(state, new)
        story = f"Renamed: {name}, to {new}."
    return None if (new, kept) == (name, before) else save(tx, new, kept, story)


def edit_sheet(tx: Transaction, name: str, id: str, values: Mapping[str, Any], was: str | None = None) -> Entry | None:
    """Change some fields of one sheet in a set. `was` is as for a set's notes."""
    tx.gm_only("prepare")
    name, kept = find(tx.state, name)
    body = kept.sheet(id) | dict(values)
    if was is not None and isinstance(body["notes"], str):
        body["notes"] = merged(was, values.get("notes", was), kept.sheets[id]["notes"])
    edited = read_sheet(tx.state.game, id, body)
    if as_json(edited.to_json()) == kept.sheets[id]:
        return None
    kept = replace(kept, sheets=kept.sheets | {id: edited.to_json()})
    return save(tx, name, kept, f"Prepared: {name}, with a change to {edited.name}.")


def add_to_set(tx: Transaction, name: str, sheets: Mapping[str, Any] | Sequence[str] | str, copies: int = 1) -> Entry:
    """Add so many of each sheet: given as fields by id, as the ids of sheets in play, or as one id in the set."""
    tx.gm_only("prepare")
    state = tx.state
    name, kept = find(state, name)
    faces: Mapping[str, str] = {}
    if isinstance(sheets, str):
        sheets, faces = {sheets: kept.sheet(sheets)}, kept.portraits
    elif not isinstance(sheets, Mapping):
        sheets, faces = {id: state.shared_records().get(Sheet, id).to_json() for id in sheets}, state.under(PORTRAIT)
    if not sheets:
        raise Invalid("It must have at least one sheet.", "sheets")
    if len(kept.sheets) + copies * len(sheets) > MAX_SHEETS:
        raise TooBig(f"A set holds at most {MAX_SHEETS:,} sheets.")
    read = {id: read_sheet(state.game, id, data).to_json() for id, data in sheets.items()}
    bodies, names, added = dict(kept.sheets), {body["name"] for body in kept.sheets.values()}, []
    portraits = dict(kept.portraits)
    for _ in range(copies):
        ids = numbered(read, bodies)
        portraits |= {ids[id]: faces[id] for id in read if id in faces}
        for id, body in read.items():
            added.append(_free_name(body["name"], names))
            names.add(added[-1])
            bodies[ids[id]] = following_ids(state, body, ids) | {"name": added[-1]}
    told = in_brief(added, "sheet")
    return save(tx, name, replace(kept, sheets=bodies, portraits=portraits), f"Added to {name}: {told}.")


def made_for_set(tx: Transaction, name: str, action: str, args: Mapping[str, Any], choices: Sequence[Option]) -> Bodies:
    """The sheets that an action makes, when it is taken among a set's sheets in place of those in play."""
    tx.gm_only("prepare")
    state, (_, kept) = tx.state, find(tx.state, name)
    others = [snapshot(record) for record in state.held().values() if not isinstance(record, Sheet)]
    records = Records([*others, *(decoded(state.game, SHEET + id, body) for id, body in kept.sheets.items())])
    perform(state.game.using(Random(), records, Answers(choices)), action, args)
    made = {sheet.id: sheet.to_json() for sheet in records.all(Sheet) if sheet.id not in kept.sheets}
    if not made:
        raise Invalid(f"It must make a sheet, and {action_named(state.game, action).label} made none.", "action")
    return made


def _without(table: Mapping[str, Any], key: str) -> dict[str, Any]:
    return {name: value for name, value in table.items() if name != key}


def _free_name(name: str, taken: Collection[str]) -> str:
    """The wolf after "Wolf" and "Wolf 2" is "Wolf 3"."""
    stem = re.sub(r" \d+$", "", name)[:190]
    return name if name not in taken else next(new for n in count(2) if (new := f"{stem} {n}") not in taken)
