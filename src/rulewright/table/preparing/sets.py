"""Prepared sets: sheets that wait out of play, with the GM's notes and a board, until she deploys copies of them."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import convert
from msgspec.structs import replace

from rulewright.common.errors import Invalid, NotAllowed, TooBig, at
from rulewright.common.plain_data import as_json
from rulewright.common.words import counted, plain, unknown
from rulewright.core.board import actions
from rulewright.core.board.geometry import to_hundredth
from rulewright.core.board.records import SURFACE, TOKEN, Surface, Token
from rulewright.core.schema.fields import Field, TableOf, Text, read_all, read_at
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheet_data import read_sheet
from rulewright.core.sheets import Sheet
from rulewright.store import Entry
from rulewright.table.actions.committing import announce, in_each_world
from rulewright.table.actions.plays import Play
from rulewright.table.preparing.copies import free_ids
from rulewright.table.preparing.links import following_ids, named_by
from rulewright.table.records import GM, PORTRAIT, PREPARED, SHEET, PreparedSet
from rulewright.table.state import State
from rulewright.table.telling import pictures
from rulewright.table.transaction import Transaction
from rulewright.table.visibility.seen_board import seen_board

MAX_SETS = 1_000


def prepare(
    tx: Transaction,
    name: str,
    sheets: Mapping[str, Any] | Sequence[str],
    notes: str = "",
    board: Mapping[str, Any] | None = None,
    *,
    overwrite: bool = True,
) -> Entry:
    """Keep a set, in place of any with that name. Given ids, it copies those sheets and where they stand."""
    tx.gm_only("prepare")
    state, name, portraits = tx.state, set_name(name), {}
    if not overwrite:
        check_free(state, name)
    if not isinstance(sheets, Mapping):
        records = state.shared_records()
        sheets = {id: records.get(Sheet, id).to_json() for id in sheets}
        board = board or _board_under(state, sheets)
        portraits = dict(state.under(PORTRAIT))
    elif (same := _name_like(state, name)) is not None:
        portraits = find(state, same)[1].portraits
    read = {id: read_sheet(state.game, id, data) for id, data in sheets.items()}
    laid_out = _read(state, board, read) if board else None
    pictures.check_usable(tx, laid_out and laid_out["picture"])
    portraits = {id: portraits[id] for id in read if id in portraits}
    kept = PreparedSet({id: sheet.to_json() for id, sheet in read.items()}, notes, laid_out, portraits)
    if (old := _name_like(state, name)) is not None:
        state.put(PREPARED + old, None)
    elif len(state.under(PREPARED)) >= MAX_SETS:
        raise TooBig(f"A campaign holds at most {MAX_SETS:,} prepared sets. Discard some first.")
    return save(tx, name, kept, f"Prepared: {name}, with {counted(len(read), 'sheet')}.", edit=False)


def save(tx: Transaction, name: str, kept: PreparedSet, story: str, *, edit: bool = True) -> Entry:
    tx.state.put(PREPARED + name, kept)
    named = named_by(tx.state, kept.sheets.values())
    return tx.log("prepare", args={"edit": edit}, story=story, fetched=named, secret=True)


def set_portrait(tx: Transaction, name: str, id: str, picture: str | None) -> Entry:
    tx.gm_only("prepare")
    name, kept = find(tx.state, name)
    story = pictures.portrait_change(tx, f"In {name}, {kept.sheet(id)['name']}", kept.portraits.get(id), picture)
    portraits = {each: it for each, it in (kept.portraits | {id: picture}).items() if it}
    return save(tx, name, replace(kept, portraits=portraits), story)


def discard(tx: Transaction, name: str) -> Entry:
    tx.gm_only("discard a prepared set")
    name, _ = find(tx.state, name)
    tx.state.put(PREPARED + name, None)
    return tx.log("prepare", story=f"Discarded: {name}.", secret=True)


def deploy(tx: Transaction, name: str, *, secret: bool = False, hidden: bool = False) -> tuple[Entry, list[str]]:
    """Bring copies of a set's sheets into play, on its board if it has one. Gives the event, and their ids."""
    tx.gm_only("deploy a prepared set")
    name, kept = find(tx.state, name)
    if not kept.sheets and not kept.board:
        raise NotAllowed(f"{name} has no sheets yet. Add some to it first.")
    ids, state = free_ids(tx, kept.sheets, in_secret=kept.sheets if secret else ()), tx.state
    for id, body in kept.sheets.items():
        body = read_sheet(state.game, ids[id], following_ids(state, body, ids)).to_json()
        unknown_ids = {key.removeprefix(SHEET): None for key in named_by(state, [body]) if state.is_secret(key)}
        state.put_both(SHEET + ids[id], body, None if secret else following_ids(state, body, unknown_ids))
    if kept.board:
        _lay_out(state, kept.board, ids, secret=secret)
    added = list(ids.values())
    told: dict[str, Any] = {"args": {"name": name}, "fetched": [SURFACE] if kept.board else []}
    told["portraits"] = {new: kept.portraits.get(id) for id, new in ids.items()}
    return announce(tx, added, hidden=added if hidden else [], secret=secret, kind="deploy", **told), added


def find(state: State, name: str) -> tuple[str, PreparedSet]:
    """A set by its name in any case, with that name as it is kept."""
    if (kept := _name_like(state, name)) is None:
        raise unknown("prepared set", name, state.under(PREPARED))
    return kept, convert(state.get(PREPARED + kept), PreparedSet)


def set_name(text: str) -> str:
    return str(read_at("name", Text(low=1, high=200), " ".join(text.split())))


def check_free(state: State, name: str) -> None:
    if (other := _name_like(state, name)) is not None:
        raise NotAllowed(f"There is already a set called {other}. Choose another name.")


def _name_like(state: State, name: str) -> str | None:
    names, wanted = state.under(PREPARED), plain(name)
    return name if name in names else next((each for each in names if plain(each) == wanted), None)


def _board_under(state: State, ids: Mapping[str, Any]) -> dict[str, Any] | None:
    board = seen_board(state, GM)
    if board is None or not (tokens := {id: token for id, token in board.tokens.items() if id in ids}):
        return None
    return {"width": board.width, "height": board.height, "picture": board.picture, "tokens": as_json(tokens)}


def _read(state: State, board: Mapping[str, Any], sheets: Mapping[str, Sheet]) -> dict[str, Any]:
    """A set's board. Its tokens may also say where sheets that are already in play start."""
    with at("board"):
        given = {name: value for name, value in board.items() if name != "tokens" and value is not None}
        surface = Surface(**read_all(fields_of(Surface), given, "field of a board"))
        tokens = {}
        for id, data in read_at("tokens", TableOf(item=TableOf(item=Field())), board.get("tokens", {})).items():
            sheet = sheets.get(id) or state.held().get(SHEET + id)
            if sheet is None:
                raise unknown("sheet", id, sheets).inside("tokens")
            with at("tokens", id):
                token = read_all(fields_of(Token), {"base": state.game.token_base(sheet), **data}, "field of a token")
                if token["x"] > surface.width or token["y"] > surface.height:
                    raise Invalid(f"It is off the board, which is {surface.width:g} by {surface.height:g} inches.")
            tokens[id] = {name: to_hundredth(token[name]) for name in fields_of(Token)}
    return {"width": surface.width, "height": surface.height, "picture": surface.picture or None, "tokens": tokens}


def _lay_out(state: State, board: Mapping[str, Any], ids: Mapping[str, str], *, secret: bool) -> None:
    size = {"width": board["width"], "height": board["height"], "picture": board["picture"] or ""}
    play = Play(actions.SET_UP, size, secret=True)
    in_each_world(state, play, None if secret else play)
    for id, place in board["tokens"].items():
        id = ids.get(id, id)
        token, key = Token(**place).to_json(), TOKEN + id
        true = token if state.get(SHEET + id) else state.get(key)
        state.put_both(key, true, token if state.seen(SHEET + id) and not secret else state.seen(key))
