"""The GM's board: setting it up, placing tokens, and the board as one person sees it."""

from collections.abc import Mapping
from typing import Any

from rulewright.core.board import actions
from rulewright.dice.rollers import Random
from rulewright.store import Entry
from rulewright.table.actions.plays import Play
from rulewright.table.records import SHEET, Request
from rulewright.table.requests import asking
from rulewright.table.telling import pictures
from rulewright.table.transaction import Transaction


def set_up(tx: Transaction, given: Mapping[str, Any], *, secret: bool = False, reveal: bool = False) -> Entry | Request:
    """Set up the board or change it, or with nothing given, put it away."""
    tx.gm_only("set up the board")
    pictures.check_usable(tx, given.get("picture"))
    play = Play(actions.SET_UP if given else actions.CLEAR, dict(given), secret=secret)
    return asking.take(tx, play, Random(), reveal=reveal)


def place(
    tx: Transaction, sheet: str, at: Mapping[str, Any], *, secret: bool = False, reveal: bool = False
) -> Entry | Request:
    """Put a token at `x` and `y`, or with nothing given, take it off. A secret sheet stays one, unless she says."""
    tx.gm_only("place a token")
    secret = secret or (tx.state.is_secret(SHEET + sheet) and not reveal)
    play = Play(actions.PLACE if at else actions.TAKE_OFF, {"sheet": sheet, **at}, secret=secret)
    return asking.take(tx, play, Random(), reveal=reveal)
