"""What a player may do. The GM may do anything."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Forbidden, Invalid, NotAllowed, TooBig
from rulewright.core.actions import Action
from rulewright.core.outcomes import Report
from rulewright.core.sheets import Sheet
from rulewright.dice.rollers import Entered
from rulewright.dice.source import NeedDice
from rulewright.table import secrets
from rulewright.table.playing import Play
from rulewright.table.state import SCENE, SHEET
from rulewright.table.transaction import Transaction

MAX_SHEETS_EACH = 50


def check_play(tx: Transaction, play: Play) -> None:
    """A player acts for her own sheets, on those that she knows of, without the GM's inputs."""
    rules = tx.state.rules(masked=True)
    action = rules.action(play.action)
    if action.gm or play.secret or play.hidden or play.each is not None:
        tx.gm_only(f"use {action.name}" if action.gm else "roll in secret, hide a sheet or act for several")
    if action.sheet_inputs:
        own = play.args.get(action.sheet_inputs[0])
        if not isinstance(own, str) or not tx.controls(own):
            raise Forbidden(f"{action.sheet_inputs[0]} must be one of your own characters.")
    check_inputs(tx, action, play.args, play.args)


def check_inputs(tx: Transaction, action: Action, given: Mapping[str, Any], args: Mapping[str, Any]) -> None:
    """Of a roll with these `args`, a player gives only the inputs that belong to her own side."""
    for name in given.keys() & action.inputs.keys() - set(action.sheet_inputs):
        side = args.get(action.concerns(name) or "")
        if action.inputs[name].about.gm:
            tx.gm_only(f"give {name}")
        if isinstance(side, str) and not tx.controls(side):
            raise Forbidden(f"{name} is for the other side to give.")


def in_scene(tx: Transaction, play: Play) -> Play:
    """A roll that a player starts takes what the GM has set for the scene."""
    inputs = tx.state.rules().action(play.action).inputs
    scene = tx.state.get(SCENE) or {}
    applying = {name: value for name, value in scene.items() if name in inputs and inputs[name].about.scene}
    return replace(play, args=applying | play.args)


def rehearse(tx: Transaction, play: Play) -> None:
    """Try a play on the records as players see them, so that its errors can only name what they know."""
    with discreetly(tx, play), suppress(NeedDice):
        play.run(tx.state, Entered([]), masked=True)


@contextmanager
def discreetly(tx: Transaction, play: Play) -> Iterator[None]:
    """A refusal may quote a hidden sheet's numbers, so a player gets it without them."""
    try:
        yield
    except (NotAllowed, TooBig, Invalid) as error:
        named = secrets.hidden_sheets(tx.state, play.sheets(tx.state))
        hidden = [tx.state.get(SHEET + id) for id in named if not tx.controls(id)]
        if any(sheet and sheet["name"] in str(error) for sheet in hidden) and any(map(str.isdigit, str(error))):
            raise NotAllowed("The rules don't allow that just now. Ask the GM.") from None
        raise


def check_changes(tx: Transaction, report: Report) -> None:
    """A player's action may harm another's sheet, but not take it away, and can't make sheets without end."""
    own = sum(owner == tx.actor.id for owner in tx.state.owners.values())
    for change in report.changes:
        if change.after is None and isinstance(change.before, Sheet) and not tx.controls(change.before.id):
            raise Forbidden(f"{change.before.name} is not yours.")
        if change.before is None and own >= MAX_SHEETS_EACH:
            raise TooBig(f"A player has at most {MAX_SHEETS_EACH} characters. Ask the GM to take some.")
