"""The two live pages, the GM's screen and a player's phone, and the stream that brings them their changed fragments."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import replace
from starlette.requests import Request
from starlette.responses import Response

from rulewright import protocol
from rulewright.core.described import action_named
from rulewright.core.presentation.layout import Turn, TurnPart, Values
from rulewright.table import Actor, Campaign, View
from rulewright.table.records import ONLOOKER, RequestEnding
from rulewright.web.auth.access import host, run
from rulewright.web.board.pieces import BoardReader
from rulewright.web.pages import cards, forms, log, requests
from rulewright.web.pages.controls import control, default_of
from rulewright.web.pages.fragments import Fragment, Page, drawn
from rulewright.web.pages.rendering import macro, render
from rulewright.web.routes import api
from rulewright.web.server.feed import Moment
from rulewright.web.server.host import Host

RECENT_EVENTS = 12
RECENT_EVENTS_FOR_GM = 30


class ShownOrder(Struct):
    round: int
    turns: list[tuple[str, Turn]]
    """Each with its sheet's name."""
    acting: str | None
    ending: dict[str, Any]
    """The request that ends the turn."""
    label: str
    parts: list[TurnPart]

    def may_end(self, view: View) -> bool:
        """Not while it is already waiting to end."""
        return view.begun.isdisjoint((self.ending["action"], sheet) for sheet in ("", self.acting))


class Common:
    """What is the same on every phone. It is drawn from an onlooker's view, so it can't hold anyone's secret."""

    def __init__(self, campaign: Campaign) -> None:
        self.view = view = campaign.view(ONLOOKER)
        self.order = _order(view)
        self.scene = forms.in_brief(view.scene_inputs, view.scene)
        self.players = [(player.id, player.name) for player in view.players]
        self.recent = _recent(view, RECENT_EVENTS)
        entry, person = macro("story.html", "entry"), macro("sheet.html", "person")
        self.entries = {it.event.id: drawn(entry, it, False, "event") for it in self.recent}
        self.people = view.remembered(
            "people", lambda: {id: drawn(person, cards.brief_card(view.rules, it)) for id, it in view.sheets.items()}
        )

    @staticmethod
    def at(moment: Moment) -> "Common":
        moment.common = moment.common or Common(moment.campaign)
        return cast(Common, moment.common)


@dataclass
class PageReader:
    """Reads for the feed: one message with the fragments that differ from those last sent."""

    draw: Callable[[Page, View, Moment], str]
    sent: Page = field(default_factory=Page)
    board: BoardReader = field(default_factory=BoardReader)

    def read(self, view: View, moment: Moment) -> tuple[bytes, bool]:
        self.draw(page := Page(), view, moment)
        board = self.board.read(view, view if view.actor.gm else Common.at(moment).view)
        changed, self.sent = page.since(self.sent), page
        return (b"data: %s\n\n" % protocol.encode(changed) if changed else b"") + board, True


def whole_page(request: Request, campaign: Campaign, actor: Actor) -> Response:
    page, view = Page(), campaign.view(actor)
    return render("table.html", view=view, content=page.whole(_screen(host(request), page, view, Moment(campaign))))


async def stream(request: Request) -> Response:
    actor = await run(request, lambda _, actor: actor)
    return api.stream(request, actor, PageReader(partial(_screen, host(request))))


def _screen(table: Host, page: Page, view: View, moment: Moment) -> str:
    return _gm_screen(page, view, table) if view.actor.gm else _phone(page, view, Common.at(moment), table)


def _phone(page: Page, view: View, common: Common, table: Host) -> str:
    own = view.remembered("own sheets", lambda: view.own_sheets)
    if any(seen.hidden for seen in own.values()):  # only then does she know more of the rules and the log than others
        known, story = view, _story(view, _recent(view, RECENT_EVENTS), {})
    elif view.last_event_id != common.view.last_event_id:  # she has had whispers, so her events have other numbers
        known, story = common.view, _story(view, _recent(view, RECENT_EVENTS), {})
    else:
        known, story = common.view, _story(view, common.recent, common.entries)
    mine = view.remembered("cards", lambda: [cards.full_card(known, view, seen) for seen in own.values()])
    return macro("player.html", "screen")(
        page,
        view,
        common,
        mine=mine,
        box={"sheets": [(card.id, card.name, False) for card in mine], "stat": _first_stat(mine)}
        | {"hearers": [each for each in common.players if each[0] != view.actor.id]},
        others=[fragment for id, fragment in common.people.items() if id not in own],
        makers=[] if own else cards.makers(known.rules, view),
        table=table.id,
        waiting=requests.panels(view, common.view),
        **story,
    )


def _gm_screen(page: Page, view: View, table: Host) -> str:
    rules, order, present = view.rules, _order(view), table.feed.present()
    full = view.remembered("cards", lambda: [cards.full_card(view, view, seen) for seen in view.sheets.values()])
    away = {id for id, seen in view.sheets.items() if seen.player and seen.player.id not in present}
    scene = []
    for name, input in view.scene_inputs.items():
        scene.append(control(input, view.scene.get(name, default_of(input))))
        scene[-1].unsent = (default_of(input),)
    demo = None if view.players else rules.demo()
    return macro("gm.html", "screen")(
        page,
        view,
        cards=[replace(card, away=card.id in away) for card in full],
        box={"sheets": [(id, seen.label, seen.secret) for id, seen in view.sheets.items()], "stat": ""}
        | {"hearers": [(player.id, player.name) for player in view.players]},
        fallen=cards.fallen(view) if order is None else [],
        order=order,
        calls=[
            (action, cards.can_call(view, action)) for action in (action_named(rules, it) for it in rules.gm_buttons())
        ],
        scene=scene,
        makers=cards.makers(rules, view),
        unseated=[] if view.offered else [each.name for each in view.players if not each.sheets],
        demo=demo is not None and demo.title == view.title,
        lobby={"claims": table.seats.claims, "present": present, "lan": table.network.for_players},
        table=table.id,
        waiting=requests.panels(view, view),
        **_story(view, _recent(view, RECENT_EVENTS_FOR_GM), {}),
    )


def _recent(view: View, count: int) -> list[log.LogItem]:
    return [log.item(event, view.rules) for event in view.recent_events(count)]


def _story(view: View, items: list[log.LogItem], known: Mapping[int, Fragment]) -> dict[str, Any]:
    """The log and the dock. `known` has any events that are drawn already."""
    gm = view.actor.gm
    endings = [each for each in view.ended if not (gm and each.how == "secret")]  # she has the event itself
    recent = log.with_endings(items, endings)

    def draw(it: log.LogItem | RequestEnding, prefix: str) -> Fragment:
        kind = "entry" if isinstance(it, log.LogItem) else "ending"
        return drawn(macro("story.html", kind), it, gm and prefix == "event", prefix)

    return {
        "recent": [(isinstance(it, log.LogItem) and known.get(it.event.id)) or draw(it, "event") for it in recent],
        "docked": [draw(it, "latest") for it in log.docked(recent, view.undoable.id if view.undoable else None)],
    }


def _first_stat(mine: list[cards.Card]) -> str:
    """A field of the player's own sheet, for the dice box's example."""
    values = (value for card in mine for _, part in card.parts if isinstance(part, Values) for value in part.values)
    return next((value.field for value in values if value.field and isinstance(value.value, int)), "")


def _order(view: View) -> ShownOrder | None:
    order = view.turn_order
    if order is None:
        return None
    acting, action = view.acting, action_named(view.rules, order.action)
    ending = {"op": "play", "action": action.name, "args": {action.subject: acting} if action.subject else {}}
    turns = [(view.sheets[turn.id].label, turn) for turn in order.turns]
    return ShownOrder(order.round, turns, acting, ending, action.label, view.turn_parts)
