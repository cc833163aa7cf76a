"""The Prepare page and its forms, and the dialogs that bring what is out of play to the table."""

from typing import Any

from msgspec import Struct
from starlette.requests import Request

from rulewright.common.words import look_up
from rulewright.core.described import action_named, actions_of
from rulewright.core.run.action import Action
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet
from rulewright.table import View
from rulewright.table.records import SHEET, PreparedSet
from rulewright.table.state import decoded
from rulewright.web.auth.access import Role, route
from rulewright.web.pages import cards, dialogs, forms
from rulewright.web.pages.controls import Control, editors
from rulewright.web.pages.rendering import Context, drawing


class ShownSet(Struct):
    name: str
    kept: PreparedSet

    @property
    def names(self) -> list[str]:
        return [body["name"] for body in self.kept.sheets.values()]

    def sheets(self, view: View) -> list[Any]:
        return [decoded(view.rules, SHEET + id, body) for id, body in self.kept.sheets.items()]


def page(request: Request, view: View) -> Context:
    return {"sets": _sets(view)}


def prepared(request: Request, view: View) -> Context:
    """Every set, or only the one named, ready to deploy."""
    one = "name" in request.query_params
    return {"sets": [_named(request, view)] if one else _sets(view), "one": one}


def one_set(request: Request, view: View) -> Context:
    """A set's name and notes, or with no name, a new set."""
    it = _named(request, view) if "name" in request.query_params else None
    name = Control(kind="text", name="rename" if it else "name", label="Name", high=200, required=True)
    notes = Control(kind="long", name="notes", label="Your notes", high=20_000)
    if it is None:
        return {"it": None, "controls": [name, notes, *_in_play(view, "Start with copies of", required=False)]}
    name.value, notes.value, name.unsent, notes.unsent = it.name, it.kept.notes, (it.name,), (it.kept.notes,)
    return {"it": it, "controls": [name, notes]}


def add(request: Request, view: View) -> Context:
    """The ways of adding to a set, or the form for one: an `action` that makes sheets, or a `kind` of sheet."""
    query = request.query_params
    found: dict[str, Any] = {"it": _named(request, view), "kind": query.get("kind"), "form": None}
    if "action" in query:
        action = action_named(view.rules, query["action"])
        return found | {"form": forms.starting(view, action, None, {}), "new_id": cards.new_id(action)}
    if "kind" in query:
        return found | {"controls": dialogs.blank_form(view, query["kind"])}
    return found | {
        "makers": _makers(view),
        "controls": _in_play(view, "Or copies of sheets in play", required=True),
    }


def sheet(request: Request, view: View) -> Context:
    it, id = _named(request, view), request.query_params.get("sheet", "")
    found = decoded(view.rules, SHEET + id, it.kept.sheet(id))
    controls = editors(dialogs.own_first(fields_of(type(found))), found.to_json())
    return {"it": it, "sheet": found, "controls": controls}


def offstage(request: Request, view: View) -> Context:
    away: list[Sheet] = [*view.out_of_play.offstage.values()][::-1]
    return {"away": away, "controls": _in_play(view, "Who goes offstage", required=True)}


def _sets(view: View) -> list[ShownSet]:
    return [
        ShownSet(name, kept)
        for name, kept in sorted(view.out_of_play.prepared.items(), key=lambda item: _in_order(item[0]))
    ]


def _in_order(name: str) -> list[str]:
    """Evening 2 comes before Evening 10."""
    return [word.zfill(20) if word.isdigit() else word for word in name.casefold().replace(":", " ").split()]


def _named(request: Request, view: View) -> ShownSet:
    name = request.query_params.get("name", "")
    return ShownSet(name, look_up("prepared set", name, view.out_of_play.prepared))


def _in_play(view: View, label: str, *, required: bool) -> list[Control]:
    choices = [(id, seen.label) for id, seen in view.sheets.items()]
    return [Control(kind="many", name="sheets", label=label, choices=choices, required=required)] if choices else []


def _makers(view: View) -> list[Action]:
    """The actions that make a sheet from nothing, such as from a bestiary."""
    free = (action for action in actions_of(view.rules).values() if not action.sheet_inputs)
    making = (action for action in free if any(field.about.new for field in action.inputs.values()))
    return [action for action in making if forms.can_be_filled(view, action, None)]


routes = [
    route("/prepare", drawing("prepare.html", page), Role.GM),
    route("/dialog/prepared", drawing("dialogs/preparing/deploy.html", prepared), Role.GM),
    route("/dialog/set", drawing("dialogs/preparing/set.html", one_set), Role.GM),
    route("/dialog/add-to-set", drawing("dialogs/preparing/add.html", add), Role.GM),
    route("/dialog/prepared-sheet", drawing("dialogs/preparing/sheet.html", sheet), Role.GM),
    route("/dialog/offstage", drawing("dialogs/preparing/offstage.html", offstage), Role.GM),
]
