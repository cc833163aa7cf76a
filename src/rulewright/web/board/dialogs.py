"""The GM's dialogs for the board: setting it up, an action for an area, and a move through others."""

from starlette.requests import Request

from rulewright import protocol
from rulewright.common.errors import Invalid, NotAllowed
from rulewright.common.words import listed
from rulewright.core.board.board import Board
from rulewright.core.board.geometry import read_area
from rulewright.core.board.records import Surface, Token
from rulewright.core.described import action_named
from rulewright.core.schema.fields import read_all
from rulewright.core.schema.hints import fields_of
from rulewright.table import View
from rulewright.web.pages import cards, forms
from rulewright.web.pages.controls import control
from rulewright.web.pages.rendering import Context

NEW_BOARD = {"width": 24, "height": 16}


def set_up(request: Request, view: View) -> Context:
    sides = [control(fields_of(Surface)[side], getattr(view.board, side, new)) for side, new in NEW_BOARD.items()]
    return {"sides": sides}


def area(request: Request, view: View) -> Context:
    """An action's form for whoever is in an area. Whom it catches is worked out again when it is sent."""
    query = request.query_params
    shape = protocol.decode(query.get("area", "{}"))
    inside = [view.sheets[sheet.id] for sheet in Board(view.rules.records).within(read_area(shape))]
    actions = [action_named(view.rules, name) for name in view.rules.area_actions()]
    able = {it.name: [seen for seen in inside if cards.can_take(view, view, it, seen)] for it in actions}
    if not (actions := [it for it in actions if able[it.name]]):
        raise NotAllowed("There is nobody in that area to call on.")
    chosen = next((it for it in actions if it.name == query.get("action")), actions[0])
    caught = able[chosen.name]
    form = forms.starting(view, chosen, None, {chosen.subject or "": [seen.id for seen in caught]})
    form.main = [each for each in form.main if each.name != chosen.subject]
    names = listed([f"{seen.label} (secret)" if seen.secret else seen.label for seen in caught])
    return {"form": form, "actions": actions, "area": shape, "names": names, "secret": "secret" in query}


def sweep(request: Request, view: View) -> Context:
    """A move that goes through others, and what the game lets it do to them."""
    query = request.query_params
    to = read_all(fields_of(Token), protocol.decode(query.get("to", "{}")), "field of a place")
    rules, seen = view.rules, cards.find(view, query.get("sheet", ""))
    assert seen.sheet is not None, "the GM sees every sheet"
    action = action_named(rules, rules.token_movement(seen.sheet).action)
    others = [
        it for it in Board(rules.records).in_the_way(seen.sheet, to["x"], to["y"]) if not rules.token_face(it).down
    ]
    if not others:
        raise Invalid("Nobody is in the way any more. Move it again.")
    args = {action.subject: seen.id, "x": to["x"], "y": to["y"]} | ({"run": True} if "run" in query else {})
    return {
        "seen": seen,
        "move": {"op": "play", "action": action.name, "args": args},
        "names": listed([view.sheets[it.id].label for it in others]),
        "sweeps": rules.token_sweeps(action.name),
        "secret": "secret" in query,
    }
