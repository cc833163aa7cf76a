"""A sheet as a page shows it: its parts, and the actions that it offers."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from rulewright.common.words import look_up
from rulewright.core.described import actions_of
from rulewright.core.presentation.layout import Call, Part, Value, Values
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.schema.fields import Id
from rulewright.table import SeenSheet, View
from rulewright.web.pages.targets import fits, has_targets

NOTES_SHOWN = 600


class Card(Struct):
    """All that is drawn of a sheet, as plain data, so that an unchanged card is not rendered again."""

    id: str
    name: str
    kind: str
    conditions: Sequence[str]
    hidden: bool
    player: str
    """Its player's name, if it has one."""
    portrait: str | None = None
    state: str = ""
    """How it looks, if its numbers are hidden: "Down"."""
    away: bool = False
    current: bool = False
    """It is this sheet's turn."""
    playable: bool = False
    secret: bool = False
    """Players don't know that it exists."""
    secrets: Sequence[tuple[str, str]] = ()
    """Each field that players see otherwise, with what they see and what is true."""
    glance: Sequence[Value] = ()
    parts: Sequence[tuple[str, Part]] = ()
    """Each part of the layout, with the name of its type."""
    rolls: Sequence[str] = ()
    """The actions that a tap on a stat can start now."""
    buttons: Sequence[tuple[str, str]] = ()
    """Each action's name and label."""
    calls: Sequence[Call] = ()
    """For the GM."""
    notes: str = ""


def find(view: View, id: str) -> SeenSheet:
    return look_up("sheet", id, view.sheets)


def brief_card(rules: Ruleset, seen: SeenSheet) -> Card:
    """Someone else's sheet."""
    card = _heading(seen)
    card.glance = rules.glance(seen.sheet) if seen.sheet else seen.appearance.values
    card.state = "" if seen.sheet else seen.appearance.state
    return card


def full_card(known: View, view: View, seen: SeenSheet) -> Card:
    """A sheet that the reader may act for. The rules and the other sheets come from `known`, which phones share."""
    assert seen.sheet is not None, "whoever plays a sheet sees its numbers"
    rules, gm = known.rules, view.actor.gm
    card, actions = _heading(seen), actions_of(rules)
    card.current = seen.id == known.acting
    if gm:
        card.playable, card.secret = seen.playable and not seen.player, seen.secret
        card.secrets = [(it.field, f"{it.label} {it.seen} → {it.true}") for it in seen.secrets]
    card.notes = "" if gm else seen.sheet.notes[: NOTES_SHOWN + 1]
    card.parts = parts_of(rules, seen.sheet)

    def offered(name: str) -> bool:
        return name in actions and can_take(known, view, actions[name], seen)

    card.rolls = [part.action for _, part in card.parts if isinstance(part, Values) and offered(part.action)]
    elsewhere = rules.gm_buttons() if gm else ()
    names = [name for name in rules.buttons(seen.sheet) if name not in elsewhere and offered(name)]
    card.buttons = [(name, actions[name].label) for name in names]
    called = [it for it in rules.call_buttons(seen.sheet) if it.action in actions] if gm else ()
    card.calls = [it for it in called if it.args.keys() <= actions[it.action].inputs.keys()]
    card.calls = [it for it in card.calls if can_call(view, actions[it.action])]
    return card


def parts_of(rules: Ruleset, sheet: Any) -> list[tuple[str, Part]]:
    return [(type(part).__name__.lower(), part) for part in rules.layout(sheet)]


def can_take(known: View, view: View, action: Action, seen: SeenSheet) -> bool:
    """Whether this person could have the sheet take the action now. `set` has a form of its own."""
    rules = known.rules
    return (
        action.subject is not None
        and action.name != "set"
        and seen.mine
        and _may_start(rules, view, action, seen.id)
        and fits(rules, seen, action.inputs[action.subject])
        and rules.available(action.name, seen.sheet)
        and has_targets(known, action, seen)
    )


def table_actions(rules: Ruleset, view: View) -> list[Action]:
    """The actions that belong to no one sheet, and could work now."""
    actions = [it for it in actions_of(rules).values() if not it.subject and _may_start(rules, view, it, "")]
    return [action for action in actions if rules.available(action.name, None)]


def can_call(view: View, action: Action) -> bool:
    """Whether the GM could call for the action now, from anyone."""
    if not action.subject:
        return _may_start(view.rules, view, action, "") and view.rules.available(action.name, None)
    return any(can_take(view, view, action, seen) for seen in view.sheets.values())


def makers(rules: Ruleset, view: View) -> list[Action]:
    """The actions that make a character from nothing."""
    return [action for action in table_actions(rules, view) if new_id(action)]


def fallen(view: View) -> list[SeenSheet]:
    """The GM's own sheets that are out of the fight."""
    own = (seen for seen in view.sheets.values() if not (seen.player or seen.playable))
    return [seen for seen in own if view.rules.appearance(seen.sheet).down]


def new_id(action: Action) -> str | None:
    """The input that needs an id for a new sheet. A form makes one from the name."""
    return next((name for name, field in action.inputs.items() if isinstance(field, Id) and field.required), None)


def _may_start(rules: Ruleset, view: View, action: Action, sheet: str) -> bool:
    allowed = view.actor.gm or not (action.gm or action.name in rules.called_by_gm)
    return allowed and (action.name, sheet) not in view.begun


def _heading(seen: SeenSheet) -> Card:
    player = seen.player.name if seen.player else ""
    return Card(seen.id, seen.label, seen.kind, seen.conditions, seen.hidden, player, seen.portrait)
