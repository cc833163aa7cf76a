"""What "How will this go?" starts from, and how to keep what it finds."""

from typing import Any

from rulewright.core.board.records import CURRENT, SURFACE, TOKEN, Surface, Token
from rulewright.core.sheets import Sheet
from rulewright.table.preparing.copies import numbered
from rulewright.table.preparing.links import following_ids
from rulewright.table.preparing.sets import find
from rulewright.table.records import PLAYABLE, SHEET
from rulewright.table.state import State

Json = dict[str, Any]


def starting_point(state: State, prepared: str | None) -> tuple[Json, set[str], dict[str, Json]]:
    """The records, the ids of the players' sheets, and for each other sheet the request that would edit it.

    With a prepared set, the records are the players' sheets and that set's alone.
    """
    held = state.held()
    ids = [record.id for record in held.values() if isinstance(record, Sheet)]
    players = {id for id in ids if id in state.owners or id in state.under(PLAYABLE)}
    if prepared is None:
        edits = {id: _edit_in_play(id, secret=state.is_secret(SHEET + id)) for id in ids}
        return {key: record.to_json() for key, record in held.items()}, players, edits

    name, kept = find(state, prepared)
    open_sheets = [held[SHEET + id] for id in ids if id in players or not state.is_hidden(id)]
    party = {sheet.id: sheet.to_json() for sheet in state.rules(open_sheets).forecast_party(players)}
    new = numbered(kept.sheets, party)
    sheets = party | {new[id]: following_ids(state, body, new) for id, body in kept.sheets.items()}
    records = {SHEET + id: body for id, body in sheets.items()}
    if board := kept.board:
        records[SURFACE] = Surface(id=CURRENT, width=board["width"], height=board["height"]).to_json()
        tokens = {new.get(id, id): Token(**place).to_json() for id, place in board["tokens"].items()}
        records |= {TOKEN + id: token for id, token in tokens.items() if id in sheets}
    return records, set(party), {new[id]: {"op": "edit-prepared", "name": name, "sheet": id} for id in kept.sheets}


def with_values(edit: Json, values: Json) -> Json:
    """One of those requests, ready to send."""
    return edit | ({"args": edit["args"] | {"values": values}} if "args" in edit else {"values": values})


def _edit_in_play(id: str, *, secret: bool) -> Json:
    return {"op": "play", "action": "set", "args": {"sheet": id}, "secret": secret}
