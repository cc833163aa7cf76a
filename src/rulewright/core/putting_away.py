"""Taking a sheet out of play, which removing it and putting it offstage have in common."""

from typing import Any

from rulewright.core.board.board import Board
from rulewright.core.run.action import Action
from rulewright.core.sheets import Sheet


def put_away(rules: Any, sheet: Sheet) -> None:
    """Take a sheet out of play, with its token."""
    rules.before_removing(sheet)
    Board(rules.records).take_off(sheet)
    rules.records.remove(sheet)


PUT_AWAY = Action(put_away, name="sheet.put-away", label="Put away", gm=True, basis="ruling")
