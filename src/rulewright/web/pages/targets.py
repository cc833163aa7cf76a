"""The sheets that a form offers for an input other than who acts, the likeliest first."""

from rulewright.core.run.action import Action
from rulewright.table import SeenSheet, View
from rulewright.web.pages import cards


def targets(view: View, action: Action, input: str, acting: SeenSheet | None) -> list[SeenSheet]:
    """For a foe, the other side comes first, and one who is in a fight is offered only those in it."""
    field, order = action.inputs[input], view.turn_order
    turns = {turn.id: turn for turn in order.turns} if order else {}

    def possible(seen: SeenSheet) -> bool:
        if seen.sheet is None:  # its numbers are hidden
            return not (seen.appearance.down or (seen.id in turns and turns[seen.id].down))
        return view.rules.targetable(action.name, input, seen.sheet)

    found = [
        it for it in view.sheets.values() if it is not acting and cards.fits(view.rules, it, field) and possible(it)
    ]
    if acting is None:
        return found
    if field.about.foe and acting.id in turns:
        found = [seen for seen in found if seen.id in turns]
    return sorted(found, key=lambda seen: (_in_the_party(seen) == _in_the_party(acting)) == field.about.foe)


def _in_the_party(seen: SeenSheet) -> bool:
    return seen.player is not None or seen.playable
