"""Sheets that are put away whole, with their secrets, until the GM brings them back.

They leave the game's records, so no rule, list or forecast meets them, and their ids are free for others.
"""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import convert

from rulewright.common.errors import Invalid, NotAllowed
from rulewright.common.words import in_brief, look_up
from rulewright.core.putting_away import PUT_AWAY
from rulewright.core.sheets import Sheet
from rulewright.store import Entry
from rulewright.table import notes, players
from rulewright.table.actions.committing import check_count, in_each_world
from rulewright.table.actions.plays import Play
from rulewright.table.actions.runs import Run
from rulewright.table.preparing.copies import free_ids, numbered
from rulewright.table.preparing.links import follow
from rulewright.table.records import HIDDEN, NOTES, OFFSTAGE, PLAYABLE, PORTRAIT, SHEET, Offstage
from rulewright.table.state import State
from rulewright.table.transaction import Transaction
from rulewright.table.visibility.secrets import hidden_among


def offstage(tx: Transaction, ids: Sequence[str]) -> Entry:
    """Players see those that they know of leave the story, and learn no more."""
    tx.gm_only("put sheets offstage")
    state, ids = tx.state, _some(ids)
    for id in ids:
        state.shared_records().get(Sheet, id)
    kept = list(numbered(ids, state.under(OFFSTAGE)).values())
    known = [body["name"] for id in ids if (body := state.seen(SHEET + id))]
    unknown = [state.get(SHEET + id)["name"] for id in ids if state.is_secret(SHEET + id)]
    mark = os.urandom(6).hex()  # others with these ids may be offstage, and a count would tell of them
    seen = put_away(state, ids, kept, mark)
    return tx.log(
        "offstage",
        args={"sheets": ids, "kept": kept, "mark": mark},
        notices=list(seen.notices) if seen else [],
        hidden=hidden_among(state.unedited(), seen.records.fetched if seen else ()),
        fetched=[SHEET + id for id in ids],
        listed=[""],  # the game may tidy any record that names them
        **_told("Out of the story" if known else "Offstage", known, unknown),
    )


def onstage(tx: Transaction, kept: Sequence[str], *, secret: bool = False) -> tuple[Entry, list[str]]:
    """Bring sheets back, off the board, and with any secrets that they left with. Gives the event, and their ids."""
    tx.gm_only("bring sheets onstage")
    away = {name: _find(tx.state, name) for name in _some(kept)}
    in_secret = [name for name, each in away.items() if secret or each.seen is None]
    ids, state = free_ids(tx, away, in_secret=in_secret), tx.state
    bring_back(state, ids, secret=secret)
    for name, id in ids.items():
        state.put(PLAYABLE + id, away[name].playable or None)
        for player, text in away[name].player_notes.items() if id != away[name].id else ():
            notes.write(state, id, player, text)
    check_count(state, state.changes())
    known = [body["name"] for id in ids.values() if (body := state.seen(SHEET + id))]
    told = _told("Back in the story", known, [away[name].sheet["name"] for name in in_secret])
    entry = tx.log("onstage", args={"sheets": list(ids.values()), "kept": list(ids), "secret": secret}, **told)
    for name, id in ids.items():
        # Always, and unannounced: whether she still has the id depends on whether a secret sheet has had it since.
        players.give_new(tx, id, away[name].player, secret=True)
    return entry, list(ids.values())


def put_away(state: State, ids: Sequence[str], kept: Sequence[str], mark: str) -> Run | None:
    """Edit the records. Gives the run in which players see them go, if they know of any."""
    stand_ins = {id: f"{id} (away {mark})" for id in ids}  # no newcomer can have such an id
    for id, name in zip(ids, kept, strict=True):
        if not state.get(SHEET + id) or state.get(OFFSTAGE + name):
            raise NotAllowed(f"{id} can't go offstage.")
        texts = {key.partition("/")[2]: it for key, it in state.under(NOTES).items() if key.startswith(f"{id}/")}
        away = Offstage(id, state.get(SHEET + id), state.seen(SHEET + id), bool(state.get(HIDDEN + id)))
        away.playable, away.player, away.player_notes = bool(state.get(PLAYABLE + id)), state.owners.get(id, ""), texts
        away.portrait, away.stand_in = state.get(PORTRAIT + id), stand_ins[id]
        state.put(OFFSTAGE + name, away)
    known = [id for id in ids if state.seen(SHEET + id)]
    seen = in_each_world(state, _removing(ids), _removing(known) if known else None)
    follow(state, stand_ins, {id: stand_ins[id] for id in known})
    return seen


def bring_back(state: State, ids: Mapping[str, str], *, secret: bool) -> None:
    """Edit the records, given each sheet's id in play by its id offstage."""
    away = {name: _find(state, name) for name in ids}
    for name, id in ids.items():
        each = away[name]
        if state.get(SHEET + id) or state.seen(SHEET + id):
            raise NotAllowed(f"The id {id!r} is in use.")
        seen = None if secret or each.seen is None else each.seen
        state.put_both(SHEET + id, each.sheet, seen)
        state.put(HIDDEN + id, each.hidden or None)
        state.put(PORTRAIT + id, each.portrait)
        state.put(OFFSTAGE + name, None)
    back = {away[name].stand_in: id for name, id in ids.items()}
    follow(state, back, {stand_in: id for stand_in, id in back.items() if state.seen(SHEET + id)})


def _find(state: State, name: str) -> Offstage:
    return convert(look_up("sheet that is offstage", name, state.under(OFFSTAGE)), Offstage)


def _told(heading: str, known: list[str], unknown: list[str]) -> dict[str, Any]:
    """Given the names of those whom players know of, and of the others."""
    story = f"{heading}: {in_brief(known or unknown, 'sheet')}."
    for_gm = [f"In secret, {in_brief(unknown, 'sheet')} too."] if known and unknown else []
    return {"story": story, "gist": story, "for_gm": for_gm, "secret": not known}


def _removing(ids: Sequence[str]) -> Play:
    return Play(PUT_AWAY.name, each=ids, secret=True)


def _some(ids: Sequence[str]) -> list[str]:
    if not ids:
        raise Invalid("It must list at least one sheet's id.", "sheets")
    return list(dict.fromkeys(ids))
