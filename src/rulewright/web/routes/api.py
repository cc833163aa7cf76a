"""The protocol over HTTP: requests, their schema, and live events."""

import asyncio
from collections.abc import Awaitable
from typing import Any, TypeVar

from sse_starlette import EventSourceResponse, ServerSentEvent
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from rulewright import protocol
from rulewright.common.errors import Invalid
from rulewright.protocol import json_schema
from rulewright.table import Actor, Campaign
from rulewright.web.auth.access import Role, host, route, run, visitor
from rulewright.web.routes.replies import MAX_BODY, json_reply, read_body
from rulewright.web.server.feed import RELOAD, EventReader, FeedReader

MAX_PLAYER_BODY = 256_000
MAX_PLAYER_STREAMS = 64
PING_SECONDS = 15

T = TypeVar("T")


async def answer(request: Request) -> Response:
    limit = MAX_BODY if visitor(request).role is Role.GM else MAX_PLAYER_BODY
    asked = protocol.decode(await read_body(request, limit))
    echo = request.state.echo = {"id": asked["id"]} if isinstance(asked, dict) and "id" in asked else {}

    def begin(campaign: Campaign, actor: Actor) -> tuple[str, Any]:
        job = protocol.job_for(asked, campaign, actor)
        return actor.id, job or protocol.answer(asked, campaign, actor, files=False)

    asker, reply = await run(request, begin)
    if callable(reply):
        reply = await while_connected(request, host(request).workers.run(reply, asker))
    return json_reply(echo | reply)


async def schema(request: Request) -> Response:
    return json_reply(await run(request, lambda campaign, _: json_schema.schema(campaign.rules)))


async def events(request: Request) -> Response:
    given = request.headers.get("last-event-id") or request.query_params.get("after")
    if given is not None and not (given.isascii() and given.isdigit() and len(given) < 19):
        raise Invalid("Last-Event-ID and after must be the id of an event, or 0 for all of them.")
    actor, latest = await run(request, lambda campaign, actor: (actor, campaign.view(actor).last_event_id))
    after = latest if given is None else int(given)
    if after > latest:  # what this screen remembers is of another campaign
        return Response(RELOAD, media_type="text/event-stream")
    return stream(request, actor, EventReader(after))


def stream(request: Request, actor: Actor, reader: FeedReader) -> Response:
    """Server-sent messages from the feed. A page names its `campaign`, and reloads if another one is open."""
    table = host(request)
    if request.query_params.get("campaign", table.id) != table.id:
        return Response(RELOAD, media_type="text/event-stream")
    if not actor.gm and table.feed.screens_of(actor) >= MAX_PLAYER_STREAMS:
        raise HTTPException(429, "You have the table open in too many places. Close some.", {"Retry-After": "5"})
    page = "campaign" in request.query_params
    browser = (actor.id, request.client and request.client.host, request.headers.get("user-agent")) if page else None
    return EventSourceResponse(
        table.feed.follow(actor, reader, browser),
        ping=PING_SECONDS,
        # Browsers hide the default ping, a comment, from a page's code. Scripts keep the comment.
        ping_message_factory=_page_ping if page else None,
        sep="\n",
    )


async def while_connected(request: Request, work: Awaitable[T]) -> T:
    """Wait for some work, and cancel it if the asker hangs up."""

    async def hanging_up() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass

    working, hung_up = asyncio.ensure_future(work), asyncio.ensure_future(hanging_up())
    try:
        await asyncio.wait([working, hung_up], return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        hung_up.cancel()


def _page_ping() -> ServerSentEvent:
    return ServerSentEvent("{}", event="ping", sep="\n")


routes = [
    route("/api", answer, Role.PLAYER, ["POST"]),
    route("/api/schema", schema, Role.PLAYER),
    route("/api/events", events, Role.PLAYER),
]
