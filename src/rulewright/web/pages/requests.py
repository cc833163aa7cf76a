"""The waiting requests, as a page shows them."""

from msgspec import Struct

from rulewright.table import SeenRequest, View
from rulewright.web.pages import forms


class Panel(Struct):
    """For the GM, the requests that she made together, with who has rolled. For a player, one that is waiting."""

    id: str
    title: str
    terms: list[str]
    requests: list[tuple[SeenRequest, str]]
    """Each with the name of the sheet that it waits for."""


def panels(view: View) -> list[Panel]:
    groups: dict[str, list[SeenRequest]] = {}
    for request in view.requests:
        if view.actor.gm or request.needs != "nothing":
            groups.setdefault(request.group if view.actor.gm else request.id, []).append(request)
    return [_panel(view, id, group) for id, group in groups.items()]


def _panel(view: View, id: str, group: list[SeenRequest]) -> Panel:
    first = group[0]
    title = first.title if len(group) == 1 else view.rules.action(first.action).label
    named = [(each, view.sheets[each.sheet].name if each.sheet in view.sheets else "the GM") for each in group]
    return Panel(id, title, [] if first.needs == "approval" else forms.terms(view, first), named)
