"""Whom an area on the board catches. It is worked out in each world, since a token may be a secret."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Invalid, NotAllowed
from rulewright.common.plain_data import strings_in
from rulewright.core.board.board import Board
from rulewright.core.board.geometry import read_area
from rulewright.core.described import action_named
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import SheetInput
from rulewright.table.actions.plays import Play


def caught(rules: Ruleset, play: Play, refusal_of: Callable[[Play], Any]) -> list[str]:
    """The ids of the sheets in a play's area that can take its action."""
    action, area = action_named(rules, play.action), read_area(play.area)
    subject = action.inputs.get(action.subject or "")
    if not isinstance(subject, SheetInput) or subject.name in play.args:
        raise Invalid(f"It stands for those who take {action.name}, so leave out {action.subject or 'area'}.", "area")
    if Board(rules.records).surface is None:
        raise NotAllowed("An area needs a board. Set one up, or name the sheets.")

    named = set(strings_in([play.args.get(name) for name in action.sheet_inputs]))  # a target can't attack itself

    def can(id: str) -> bool:
        alone = replace(play, args=play.args | {subject.name: id}, each=None, area=None)
        return not isinstance(refusal_of(alone), (NotAllowed, Invalid) if id in named else NotAllowed)

    inside = [sheet for sheet in Board(rules.records).within(area) if isinstance(sheet, subject.kinds)]
    if not (able := [sheet.id for sheet in inside if can(sheet.id)]):
        raise NotAllowed(f"Nobody in that area can take {action.label}.")
    return able
