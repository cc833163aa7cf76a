"""A sheet as a page shows it: its parts, and the actions that it offers."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from rulewright.common.words import unknown
from rulewright.core.actions import Action
from rulewright.core.fields import Field, Id, SheetInput
from rulewright.core.layout import Part, Value
from rulewright.table import SeenSheet, View


class Card(Struct):
    seen: SeenSheet
    parts: Sequence[tuple[str, Part]] = ()
    """Each part of the layout, with the name of its type."""
    glance: Sequence[Value] = ()
    buttons: Sequence[Action] = ()


def find(view: View, id: str) -> SeenSheet:
    if id not in view.sheets:
        raise unknown("sheet", id, view.sheets)
    return view.sheets[id]


def card(view: View, seen: SeenSheet) -> Card:
    if seen.sheet is None:
        return Card(seen)
    rules = view.rules
    if not seen.mine:
        return Card(seen, glance=rules.glance(seen.sheet))
    offered = {action.name: action for action in actions_of(view, seen)}
    elsewhere = rules.gm_buttons() if view.actor.gm else ()
    buttons = [offered[name] for name in rules.buttons(seen.sheet) if name in offered and name not in elsewhere]
    return Card(seen, parts_of(view, seen.sheet), buttons=buttons)


def parts_of(view: View, sheet: Any) -> list[tuple[str, Part]]:
    return [(type(part).__name__.lower(), part) for part in view.rules.layout(sheet)]


def actions_of(view: View, seen: SeenSheet) -> list[Action]:
    """What this person can have a sheet do. `set` has a form of its own."""
    return [
        action
        for action in _allowed(view)
        if action.subject and action.name != "set" and seen.mine and fits(view, seen, action.inputs[action.subject])
    ]


def table_actions(view: View) -> list[Action]:
    """The actions that belong to no one sheet."""
    return [action for action in _allowed(view) if not action.subject]


def makers(view: View) -> list[Action]:
    """The actions that make a character from nothing."""
    return [action for action in table_actions(view) if new_id(action)]


def new_id(action: Action) -> str | None:
    """The input that needs an id for a new sheet. A form makes one from the name."""
    return next((name for name, field in action.inputs.items() if isinstance(field, Id) and field.required), None)


def fits(view: View, seen: SeenSheet, field: Field) -> bool:
    wanted = getattr(field, "item", field)
    return isinstance(wanted, SheetInput) and issubclass(view.rules.sheet_kinds()[seen.kind], wanted.kinds)


def _allowed(view: View) -> list[Action]:
    return [action for action in view.rules.actions().values() if view.actor.gm or not action.gm]
