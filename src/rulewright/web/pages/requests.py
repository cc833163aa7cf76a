"""The waiting requests, as a page shows them."""

from msgspec import Struct

from rulewright.core.described import action_named
from rulewright.core.run.choices import Option
from rulewright.core.run.outcomes import in_words
from rulewright.table import SeenRequest, View
from rulewright.web.pages import forms, log
from rulewright.web.pages.controls import worded


class Waiting(Struct):
    request: SeenRequest
    name: str
    """Of the sheet that it waits for."""

    @property
    def options(self) -> list[tuple[Option, str]]:
        return [(option, worded(in_words(option))) for option in self.request.options]

    @property
    def correctable(self) -> list[tuple[int, str]]:
        """The real dice that may be entered again, by position, with what to call them."""
        positions, pools = self.request.correctable, self.request.pools
        # Only the GM has several, and only she is sure to see every pool that the positions count.
        return [(at, f"Correct {pools[at - 1].label}" if positions[1:] else "Correct the dice") for at in positions]

    @property
    def pools(self) -> list[log.DrawnPool]:
        return log.drawn_pools(self.request.pools[-log.MAX_POOLS_DRAWN :], labelled=True)


class Panel(Struct):
    """For the GM, the requests that she made together, with who has rolled. For a player, one that is waiting."""

    id: str
    title: str
    terms: list[str]
    results: dict[str, str]
    """The labels of the action's results."""
    waiting: list[Waiting]


def panels(view: View, known: View) -> list[Panel]:
    """The names and labels come from `known`, a view that many screens may share."""
    groups: dict[str, list[SeenRequest]] = {}
    for request in view.requests:
        if view.actor.gm or request.needs != "nothing":
            groups.setdefault(request.group if view.actor.gm else request.id, []).append(request)
    return [_panel(known, id, group) for id, group in groups.items()]


def _panel(view: View, id: str, group: list[SeenRequest]) -> Panel:
    first = group[0]
    if not first.action:
        return Panel(id, first.title, [first.args["notation"]], {}, [Waiting(first, "the GM")])
    action = action_named(view.rules, first.action)
    terms = [] if first.needs == "approval" else forms.terms(view, first, roles=len(group) == 1)
    waiting = [Waiting(it, view.sheets[it.sheet].label if it.sheet in view.sheets else "the GM") for it in group]
    return Panel(id, first.title if len(group) == 1 else action.label, terms, forms.results_of(action), waiting)
