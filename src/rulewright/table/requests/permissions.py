"""What a player may do. The GM may do anything."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Forbidden, Invalid, NotAllowed, TooBig, TooFar
from rulewright.common.plain_data import strings_in
from rulewright.common.words import listed, plain
from rulewright.core.described import action_named
from rulewright.core.run.action import Action
from rulewright.core.run.outcomes import Report
from rulewright.core.schema.fields import Field, Flag, ListOf, Position
from rulewright.core.sheets import Sheet
from rulewright.dice.source import NeedDice
from rulewright.table.actions.plays import Play
from rulewright.table.actions.runs import Run, WatchedRecords
from rulewright.table.players import as_it_looks
from rulewright.table.records import SCENE, SHEET, Request
from rulewright.table.state import State
from rulewright.table.transaction import Transaction

MAX_SHEETS_EACH = 50

_NOT_NOW = "the rules don't allow that just now"


def check_play(tx: Transaction, play: Play) -> None:
    """A player acts for her own sheets, without the GM's inputs."""
    action = action_named(tx.state.game, play.action)
    if action.gm or play.secret or play.hidden or play.is_for_several:
        tx.gm_only(f"use {action.label}" if action.gm else "roll in secret, hide a sheet or act for several")
    if action.sheet_inputs:
        own = play.args.get(action.sheet_inputs[0])
        if not isinstance(own, str) or not tx.controls(own):
            raise Forbidden(f"{action.sheet_inputs[0]} must be one of your own characters.")
    check_inputs(tx, action, play.args, play.args)


def check_inputs(tx: Transaction, action: Action, given: Mapping[str, Any], args: Mapping[str, Any]) -> None:
    """Of a roll with these `args`, a player gives only the inputs that belong to her own side."""
    rules = tx.state.game.using(records=WatchedRecords(tx.state.held(seen=True)))
    named = (rules.records.find(Sheet, id) for id in Play(action.name, dict(args)).sheets(tx.state))
    for_gm = rules.gm_inputs(action.name, [sheet for sheet in named if sheet])
    for name in (name for name in given if name in action.inputs and name not in action.sheet_inputs):
        side = args.get(action.concerns(name) or "")
        if action.inputs[name].about.gm or (name in for_gm and given[name] is not None):
            tx.gm_only(f"give {name}")
        if isinstance(side, str) and not tx.controls(side):
            raise Forbidden(f"{name} is for the other side to give.")


def open_inputs(state: State, request: Request) -> list[str]:
    """The inputs that the awaited sheet's player may still add to a request.

    To a roll that the GM began, she may bring what is on her sheet, such as a Quality or a weapon, and no more.
    """
    action = action_named(state.game, request.action)
    if request.needs != "dice" or any(pool.who == request.sheet for pool in request.pools):
        return []
    own = [
        field
        for name, field in action.inputs.items()
        if request.args.get(action.concerns(name) or "") == request.sheet
        and not (field.about.gm or name in request.fixed or name in action.sheet_inputs)
    ]
    return [field.name for field in own if request.by or _is_hers_to_bring(state, field, request.sheet)]


def with_inputs(tx: Transaction, request: Request, args: Mapping[str, Any]) -> Request:
    """A request with this person's inputs added. To a list that the GM gave, a player can only add."""
    if tx.actor.gm:
        return replace(request, args=request.args | dict(args))
    action, allowed = action_named(tx.state.game, request.action), open_inputs(tx.state, request)
    added = {name: value for name, value in args.items() if _is_new(action.inputs.get(name), request.args, name, value)}
    check_inputs(tx, action, added, request.args)
    if settled := [name for name in added if name in action.inputs and name not in allowed]:
        raise Forbidden(f"{listed(settled)} can't be changed now. Ask the GM.")
    for name, value in added.items():
        if isinstance(given := request.args.get(name), list) and isinstance(value, list | tuple):
            added[name] = [*given, *(item for item in value if item not in given)]
        elif isinstance(given, list):
            action.inputs[name].read(value)
            added[name] = given
    return replace(request, args=request.args | added)


def in_scene(tx: Transaction, play: Play) -> Play:
    """A roll that a player starts takes what the GM has set for the scene."""
    inputs = action_named(tx.state.game, play.action).inputs
    scene = tx.state.get(SCENE) or {}
    applying = {name: value for name, value in scene.items() if name in inputs and inputs[name].about.scene}
    return replace(play, args=applying | play.args, by=tx.actor.id)


def discreet(tx: Transaction, run: Run) -> Exception:
    """A run's error as this person may have it: where a hidden sheet takes part, a player's has no numbers."""
    error = run.error
    assert error is not None
    hidden = [id for id in run.hidden(tx.state) if not tx.controls(id)]
    if not hidden:
        return error
    if isinstance(error, NeedDice):
        error.notices = ()
    return NotAllowed(f"{_NOT_NOW.capitalize()}. Ask the GM.") if _may_give_numbers(tx.state, run, hidden) else error


def why_refused(state: State, run: Run) -> str:
    """The same for the whole table, as the end of a sentence."""
    error = run.error
    if not isinstance(error, NotAllowed) or _may_give_numbers(state, run, run.hidden(state)):
        return _NOT_NOW
    return str(error).partition(". ")[0].rstrip(".")


def _may_give_numbers(state: State, run: Run, hidden: Sequence[str]) -> bool:
    """An error from before the rule began, which has no `pools`, is only about what was given to it.

    Anyone can see a distance, so `TooFar` gives away only the range or the move of whoever acts.
    """
    error = run.error
    at_stake = set(hidden) & set(run.play.sheets(state)[:1]) if isinstance(error, TooFar) else hidden
    return (
        bool(at_stake)
        and isinstance(error, NotAllowed | TooBig | Invalid)
        and hasattr(error, "pools")
        and any(map(str.isdigit, str(error)))
    )


def check_changes(tx: Transaction, report: Report) -> None:
    """A player's action may harm another's sheet, but not take it away, copy its name or make sheets without end."""
    for change in report.changes:
        before, after = change.before, change.after
        if after is None and isinstance(before, Sheet) and not tx.controls(before.id):
            raise Forbidden(f"{before.name} is not yours.")
        if not isinstance(after, Sheet) or (isinstance(before, Sheet) and before.name == after.name):
            continue
        known = [each for each in tx.state.held(seen=True).values() if isinstance(each, Sheet) and each.id != after.id]
        if before is None and sum(tx.controls(each.id) for each in known) >= MAX_SHEETS_EACH:
            raise TooBig(f"A player has at most {MAX_SHEETS_EACH} characters. Ask the GM to take some.")
        if as_it_looks(after.name) in (as_it_looks(each.name) for each in known):
            raise NotAllowed(f"There is already a {after.name}. Add something to tell them apart.")


def _is_new(field: Field | None, args: Mapping[str, Any], name: str, value: Any) -> bool:
    """A form may send back what is there already, or a default that says nothing."""
    if name in args:
        return bool(value != args[name])
    return field is None or (tuple(value) if isinstance(value, list) else value) != field.default


def _is_hers_to_bring(state: State, field: Field, sheet: str) -> bool:
    """Whether an input is her own decision, or picks from her sheet. A stat or a number makes another roll."""
    if isinstance(field, Flag | Position):
        return True
    if field.about.among is None or SHEET + sheet not in (held := state.held(seen=True)):
        return False
    rules = state.game.using(records=state.shared_records(seen=True))
    written = {plain(text) for text in strings_in(state.seen(SHEET + sheet))}
    words = {plain(word) for word in field.about.among(rules, held[SHEET + sheet])}
    return words <= written and (bool(words) or isinstance(field, ListOf))
