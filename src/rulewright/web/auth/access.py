"""Who is asking, and whether a route is open to them."""

from collections.abc import Awaitable, Callable, Sequence
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from rulewright.common.errors import Forbidden
from rulewright.table import GM, Actor, Campaign
from rulewright.web.auth.seats import digest, same_token
from rulewright.web.server.host import Host

T = TypeVar("T")
Handler = Callable[[Request], Awaitable[Response]]

COOKIE_SECONDS = 365 * 24 * 3600


class Role(IntEnum):
    """Each role may do all that the ones before it may."""

    STRANGER = 0
    GUEST = 1
    """Holds the invitation, but has no seat yet."""
    PLAYER = 2
    GM = 3


REQUESTS_A_SECOND = {Role.STRANGER: 100, Role.GUEST: 100, Role.PLAYER: 200, Role.GM: 5_000}
BURST_SECONDS = 5


class Visitor(NamedTuple):
    role: Role
    actor: Actor | None = None
    campaign: str = ""
    """The campaign that was open when they asked."""
    path: Path | None = None
    """For the GM, its file. She is also the GM of any other version that is put in its place."""


def host(request: Request) -> Host:
    found: Host = request.app.state.host
    return found


def visitor(request: Request) -> Visitor:
    found: Visitor = request.state.visitor
    return found


async def run(request: Request, function: Callable[[Campaign, Actor], T]) -> T:
    """Call a function with the campaign and the request's actor, on the campaign's own thread."""
    table, (role, actor, asked_of, path) = host(request), visitor(request)

    def as_actor(campaign: Campaign) -> T:
        # A player may have been removed, or the campaign changed, while the request waited its turn.
        same = table.id == asked_of or table.path == path
        if actor is None or not same or (role is Role.PLAYER and campaign.view().player(actor.id) is None):
            raise _unknown()
        return function(campaign, actor)

    return await table.run(as_actor, actor and (role, actor.id), rests=role is Role.PLAYER)


def in_turn(function: Callable[[Request, Campaign, Actor], Response]) -> Handler:
    """A handler that does all of its work inside `run`."""
    return lambda request: run(request, partial(function, request))


def route(path: str, handler: Handler, role: Role, methods: Sequence[str] = ("GET",)) -> Route:
    """A route for that role and those above it."""

    async def endpoint(request: Request) -> Response:
        who = request.state.visitor = await _identify(request, role)
        asker = who.actor.id if who.actor else request.client.host if request.client else ""
        if not host(request).within_rate((who.role, asker), REQUESTS_A_SECOND[who.role], BURST_SECONDS):
            raise HTTPException(429, "Too many requests at once. Wait a moment.", {"Retry-After": "1"})
        if who.role < role:
            if who.role is Role.STRANGER:
                raise _unknown()
            raise Forbidden("Only the GM can do that." if role is Role.GM else "Join the table first.")
        return await handler(request)

    return Route(path, endpoint, methods=methods)


def cookie_name(table: Host, role: Role) -> str:
    """Browsers share cookies between ports, so each table and campaign has names of its own."""
    return f"rulewright_{role.name.lower()}_{digest(table.gm_token)[:8] if role is Role.GM else table.id}"


def remember(request: Request, response: Response, role: Role, token: str) -> None:
    """Give the browser its token. Lax cookies, unlike strict ones, arrive with a link from a camera or a chat."""
    name, secure = cookie_name(host(request), role), _came_by_https(request)
    response.set_cookie(name, token, COOKIE_SECONDS, secure=secure, httponly=True, samesite="lax")


def token_of(request: Request, role: Role) -> str:
    """A Bearer token, even a wrong one, is taken before any cookie. Other schemes, such as Basic, are a proxy's."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else request.cookies.get(cookie_name(host(request), role), "")


def _came_by_https(request: Request) -> bool:
    """Each proxy on the way may add to these headers, so the first entry is about the browser itself."""
    if f"https://{request.headers.get('host', '').lower()}" == host(request).network.public_url:
        return True
    usual, standard = (
        request.headers.get(name, "").partition(",")[0].lower() for name in ("x-forwarded-proto", "forwarded")
    )
    return usual.strip() == "https" or "proto=https" in (pair.strip() for pair in standard.replace('"', "").split(";"))


async def _identify(request: Request, needed: Role) -> Visitor:
    table = host(request)
    if same_token(token_of(request, Role.GM), table.gm_token):
        return Visitor(Role.GM, GM, table.id, table.path)
    # A player's routes all go through `run`, which checks that she is still here, so she needn't wait her turn twice.
    if needed is Role.PLAYER and (known := (seats := table.seats).known.get(digest(token_of(request, Role.PLAYER)))):
        return Visitor(Role.PLAYER, known, seats.id)

    def by_token(campaign: Campaign) -> Visitor:
        actor = table.seats.player(token_of(request, Role.PLAYER))
        if actor is not None:
            return Visitor(Role.PLAYER, actor, table.id)
        invited = same_token(token_of(request, Role.GUEST), table.seats.invitation)
        return Visitor(Role.GUEST if invited else Role.STRANGER, None, table.id)

    return await table.run(by_token)


def _unknown() -> HTTPException:
    message = "You aren't at this table. Open the GM's link or scan her QR code; a script sends a Bearer token."
    return HTTPException(401, message, {"WWW-Authenticate": "Bearer"})
