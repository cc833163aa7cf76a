"""The words and pictures of a campaign: handouts, the recap, and the whole log with its search."""

from starlette.requests import Request
from starlette.responses import Response

from rulewright.common.errors import NotAllowed
from rulewright.core.schema.fields import Text, read_at
from rulewright.table import Actor, Campaign, View
from rulewright.table.telling import evenings
from rulewright.table.telling.evenings import MAX_RECAP
from rulewright.table.telling.handouts import SeenHandout
from rulewright.web.auth.access import Role, in_turn, route
from rulewright.web.pages import log
from rulewright.web.pages.controls import Control
from rulewright.web.pages.rendering import Context, drawing, render
from rulewright.web.pages.screens import event_number

EVENTS_A_PAGE = 100


def whole_log(request: Request, view: View) -> Context:
    """A page of the log or of a search: the latest, or the one `before` or `after` an event."""
    before, after = event_number(request, "before"), event_number(request, "after")
    search = read_at("search", Text(high=200), request.query_params.get("search", "").strip())
    events = view.events(after or 0, EVENTS_A_PAGE + 1, before=before, latest=after is None, search=search)
    more = len(events) > EVENTS_A_PAGE
    events = events[-EVENTS_A_PAGE:] if after is None else events[:EVENTS_A_PAGE]
    has_earlier, has_later = (more, before is not None) if after is None else (True, more)
    return {
        "items": log.items(events, view.rules),
        "search": search,
        "earlier": events[0].id if events and has_earlier else None,
        "later": events[-1].id if events and has_later else None,
    }


def handouts(request: Request, view: View) -> Context:
    """The GM's list, or a player's drawer. With `only`, those that have just come to her."""
    only = request.query_params.get("only")
    shown = [each for each in view.handouts[::-1] if only is None or each.id in only.split(",")]
    return {"handouts": shown, "only": only is not None}


def handout(request: Request, view: View) -> Context:
    """One handout's form, or with no id, a new one's."""
    it = _named(request, view) if "handout" in request.query_params else None
    title = Control(kind="text", name="title", label="Title", high=200, required=True)
    text = Control(kind="long", name="text", label="Words", high=20_000)
    if it:
        title.value, text.value, title.unsent, text.unsent = it.title, it.text, (it.title,), (it.text,)
    return {"it": it, "controls": [title, text], "back": "back" in request.query_params}


def share(request: Request, view: View) -> Context:
    it, players = _named(request, view), {player.id: player.name for player in view.players}
    have = [id for id in players if it.to == "all" or id in (it.to or ())]
    who = Control(kind="many", name="to", label="Who has it", value=have, choices=list(players.items()))
    return {"it": it, "who": who}


def recap(request: Request, campaign: Campaign, actor: Actor) -> Response:
    """The draft that ends an evening, or the last recap, to start the next with."""
    with campaign.session(actor, write=False) as session:
        return render("dialogs/telling/recap.html", view=session.view(), recap=evenings.draft(session), most=MAX_RECAP)


def _named(request: Request, view: View) -> SeenHandout:
    for each in view.handouts:
        if each.id == request.query_params.get("handout"):
            return each
    raise NotAllowed("That handout has been discarded.")


routes = [
    route("/log", drawing("log.html", whole_log), Role.PLAYER),
    route("/dialog/handouts", drawing("dialogs/telling/handouts.html", handouts), Role.PLAYER),
    route("/dialog/handout", drawing("dialogs/telling/handout.html", handout), Role.GM),
    route("/dialog/share", drawing("dialogs/telling/share.html", share), Role.GM),
    route("/dialog/recap", in_turn(recap), Role.GM),
]
