"""Getting in: the GM's link, the invitation and its QR code, and a player's seat."""

from io import BytesIO
from typing import Any

from msgspec import Struct
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from rulewright.common.errors import Invalid, NotAllowed
from rulewright.core.sheets import Name
from rulewright.table import Campaign
from rulewright.web.auth.access import Role, cookie_name, host, remember, route, token_of, visitor
from rulewright.web.auth.seats import same_token
from rulewright.web.routes.replies import json_reply, read_form
from rulewright.web.server.network import link

SMALL_BODY = 8_000


class Joining(Struct):
    name: Name | None = None
    player: Name | None = None


class SeatDecision(Struct):
    id: Name
    allow: bool


class Inviting(Struct):
    open: bool | None = None
    renew: bool = False


async def enter(request: Request) -> Response:
    """Swap a link's token for a cookie, so that it leaves the address bar."""
    table, token = host(request), request.path_params["token"]
    for role, real in ((Role.GM, table.gm_token), (Role.GUEST, table.seats.invitation)):
        if same_token(token, real):
            reply = RedirectResponse("/lab" if request.query_params.get("to") == "lab" else "/", 303)
            remember(request, reply, role, token)
            return reply
    raise HTTPException(
        401, "This link is out of date. Ask the GM to show her QR code.", {"WWW-Authenticate": "Bearer"}
    )


async def status(request: Request) -> Response:
    return await _status(request, token_of(request, Role.PLAYER))


async def join(request: Request) -> Response:
    table, form = host(request), await read_form(request, Joining, SMALL_BODY)
    who, earlier = visitor(request), token_of(request, Role.PLAYER)
    if who.role is Role.PLAYER:  # a second tap
        return await status(request)

    def take_seat(campaign: Campaign) -> str:
        if table.id != who.campaign:
            raise NotAllowed("The GM has opened another campaign. Scan her QR code again.")
        if form.name and not form.player:
            return table.seats.join(form.name.strip())
        if form.player and not form.name:
            return table.seats.claim(form.player, earlier)
        raise Invalid("Give your name, or the player that you were before.")

    token = await table.run(take_seat)
    table.feed.lobby_changed()
    reply = await _status(request, token)
    remember(request, reply, Role.PLAYER, token)
    return reply


async def claims(request: Request) -> Response:
    return json_reply({"claims": [claim._asdict() for claim in host(request).seats.claims]})


async def decide(request: Request) -> Response:
    table, form = host(request), await read_form(request, SeatDecision)
    await table.run(lambda _: table.seats.decide(form.id, form.allow))
    table.feed.lobby_changed()
    return await claims(request)


def invitation(request: Request) -> dict[str, Any]:
    table = host(request)
    links, network = table.invitation_links(), table.network
    local = link(network.public_url or network.url(), table.seats.invitation)
    return {"open": bool(links), "links": links, "local": local, "public": network.public_url is not None}


async def show_invitation(request: Request) -> Response:
    return json_reply(invitation(request))


async def change_invitation(request: Request) -> Response:
    table, form = host(request), await read_form(request, Inviting)
    if form.open is not None and table.network.public_url is None:  # that needs no listening on the local network
        await (table.network.open_lan() if form.open else table.network.close_lan())
    if form.renew:
        await table.run(lambda _: table.seats.renew_invitation())
    table.feed.lobby_changed()
    return await show_invitation(request)


async def qr_code(request: Request) -> Response:
    import segno

    links = {str(number): each for number, each in enumerate(host(request).invitation_links())}
    chosen = links.get(request.query_params.get("link", "0"))
    if chosen is None:
        raise NotAllowed("There is no such link yet. Let phones join first.")
    picture = BytesIO()
    segno.make_qr(chosen, error="m").save(picture, kind="svg", scale=8, light="white")
    return Response(picture.getvalue(), media_type="image/svg+xml")


async def _status(request: Request, token: str) -> Response:
    table = host(request)

    def describe(campaign: Campaign) -> dict[str, Any]:
        players = [{"id": player.id, "name": player.name} for player in campaign.view().players]
        return {"state": table.seats.status(token), "players": players}

    found = await table.run(describe)
    reply = json_reply(found)
    if found["state"] == "in":  # otherwise a removed player could join again with the same cookie
        reply.delete_cookie(cookie_name(table, Role.GUEST), httponly=True)
    return reply


routes = [
    route("/enter/{token:path}", enter, Role.STRANGER),
    route("/api/join", status, Role.GUEST),
    route("/api/join", join, Role.GUEST, ["POST"]),
    route("/api/claims", claims, Role.GM),
    route("/api/claims", decide, Role.GM, ["POST"]),
    route("/api/invitation", show_invitation, Role.GM),
    route("/api/invitation", change_invitation, Role.GM, ["POST"]),
    route("/api/invitation.svg", qr_code, Role.GM),
]
