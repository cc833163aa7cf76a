"""Reading the campaign, and writing in its log."""

from math import inf
from typing import Annotated

from msgspec import json

from rulewright.common.plain_data import as_json
from rulewright.core.schema.fields import About
from rulewright.protocol.operation import Reply, reading, writing
from rulewright.protocol.replies import result
from rulewright.table import Session

MAX_PAGE = 10_000
MAX_PLAYERS_PAGE, MAX_PLAYERS_PAGE_BYTES = 1_000, 2_000_000
"""Everyone waits while a page is read."""


@reading
def show(session: Session) -> Reply:
    """The sheets, the order, the scene, the board, the handouts and the waiting requests."""
    view = session.view()
    reply = {"sheets": view.shown_sheets(), "title": view.title, "rules": view.rules.name, "scene": view.scene}
    reply |= as_json(
        {"order": view.turn_order, "turn_parts": view.turn_parts, "requests": view.requests, "settings": view.settings}
    )
    reply |= {"ended": as_json(view.ended), "offered": [seen.id for seen in view.offered]}
    reply |= as_json({"board": view.board, "handouts": view.handouts, "portraits": view.pictures.portraits})
    if view.actor.gm:
        reply |= as_json({"prepared": view.out_of_play.prepared})
        reply["offstage"] = {id: sheet.to_json() for id, sheet in view.out_of_play.offstage.items()}
        reply["options"] = as_json(view.rules.options)
        reply["players"] = as_json(view.players)
        reply["hidden"] = [id for id, seen in view.sheets.items() if seen.hidden]
        reply["secret"] = [id for id, seen in view.sheets.items() if seen.secret]
        reply["secrets"] = {id: as_json(seen.secrets) for id, seen in view.sheets.items() if seen.secrets}
        reply["standing"] = as_json(view.secrets)
        reply["player_notes"] = {id: seen.player_notes for id, seen in view.sheets.items() if seen.player_notes}
    return reply


@reading
def log(
    session: Session,
    *,
    after: Annotated[int, About("An event's id.", low=0, high=2**53)] = 0,
    limit: Annotated[int, About(low=0)] = 1_000,
    latest: Annotated[bool, About("The last so many, not the first.")] = False,
    search: Annotated[str, About("Only the events whose words contain this, in any case.", high=200)] = "",
) -> Reply:
    """Events, oldest first."""
    view = session.view()
    most, size = (MAX_PAGE, inf) if view.actor.gm else (MAX_PLAYERS_PAGE, MAX_PLAYERS_PAGE_BYTES)
    page = view.events(after, min(limit, most), latest=latest, most_bytes=size, search=search)
    if page and latest:
        rest = view.events(after, 1, before=page[0].id, search=search)
    else:
        rest = view.events(page[-1].id if page else after, 1, search=search)
    return {"events": json.decode(json.encode(page)), "more": bool(rest)}


@writing
def note(
    session: Session,
    *,
    text: Annotated[str, About(low=1, high=20_000)],
    secret: bool | None = None,
    to: Annotated[tuple[str, ...] | None, About('The players to whisper it to, or ["gm"].', high=200)] = None,
) -> Reply:
    """Write in the log. The GM's notes are secret unless she says otherwise."""
    return result(session, session.note(text, secret=secret, to=to))
