"""The sheets that a form offers for an input other than who acts, the likeliest first."""

from collections.abc import Iterator

from rulewright.core.described import sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.schema.fields import Field, SheetInput
from rulewright.table import SeenSheet, View


def targets(view: View, action: Action, input: str, acting: SeenSheet | None) -> list[SeenSheet]:
    """For a foe, the other side comes first, and one who is in a fight is offered only those in it or on the board."""
    field, order = action.inputs[input], view.turn_order
    turns = {turn.id for turn in order.turns} if order else set()
    found = list(_possible(view, action, input, acting))
    if acting is None:
        return found
    if field.about.foe and acting.id in turns:
        near = view.board.tokens if view.board else ()
        found = [seen for seen in found if seen.id in turns or seen.id in near] or found
    far = too_far(view, action, acting)
    return sorted(found, key=lambda it: ((it.in_the_party == acting.in_the_party) == field.about.foe, it.id in far))


def too_far(view: View, action: Action, acting: SeenSheet | None) -> dict[str, float]:
    """The inches to each token that is out of range. They are still offered, since the GM may give a distance."""
    tokens = view.board.tokens if view.board else {}
    if acting is None or acting.sheet is None or acting.id not in tokens:
        return {}
    limit = view.rules.action_range(action.name, acting.sheet)
    return {} if limit is None else {id: inches for id in tokens if (inches := view.distance(acting.id, id)) > limit}


def has_targets(view: View, action: Action, acting: SeenSheet) -> bool:
    """False if the action needs another sheet, and there is none to offer."""
    needed = (name for name in action.sheet_inputs if name != action.subject and action.inputs[name].required)
    return all(any(_possible(view, action, name, acting)) for name in needed)


def fits(rules: Ruleset, seen: SeenSheet, field: Field) -> bool:
    wanted = getattr(field, "item", field)
    return isinstance(wanted, SheetInput) and issubclass(sheet_kinds(rules)[seen.kind], wanted.kinds)


def _possible(view: View, action: Action, input: str, acting: SeenSheet | None) -> Iterator[SeenSheet]:
    for seen in view.sheets.values():
        if (acting and seen.id == acting.id) or not fits(view.rules, seen, action.inputs[input]):
            continue
        if seen.sheet is None:  # its numbers are hidden
            order = view.turn_order
            if not (seen.appearance.down or any(it.down and it.id == seen.id for it in (order.turns if order else ()))):
                yield seen
        elif view.rules.targetable(action.name, input, seen.sheet):
            yield seen
