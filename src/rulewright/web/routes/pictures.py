"""Pictures in, and out again to those who may see them."""

import asyncio

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from rulewright.common.pictures import MAX_BYTES, MEDIA_TYPE, read_picture, too_long
from rulewright.table import Actor, Campaign
from rulewright.web.auth.access import Role, host, in_turn, route, run
from rulewright.web.routes.replies import json_reply, read_body


async def add(request: Request) -> Response:
    def allowed(campaign: Campaign, actor: Actor) -> tuple[str, int]:
        with campaign.session(actor, write=False) as session:
            return actor.id, session.picture_side()

    def keep(campaign: Campaign, actor: Actor) -> str:
        with campaign.session(actor) as session:
            return session.keep_picture(picture)

    table, (asker, side) = host(request), await run(request, allowed)
    # The server holds one file from each person, and decodes one at a time.
    async with table.uploading[asker]:
        data = await read_body(request, MAX_BYTES, str(too_long()))
        async with table.decoding:
            picture = await asyncio.to_thread(read_picture, data, side=side)
    return json_reply({"picture": await run(request, keep)})


def show(request: Request, campaign: Campaign, actor: Actor) -> Response:
    """A browser keeps it, but asks each time whether it may still show it. No proxy keeps it."""
    id = request.path_params["id"]
    data = campaign.view(actor).pictures.data(id, small=request.query_params.get("size") == "small")
    if data is None:
        raise HTTPException(404, "There is no such picture.")
    headers = {"ETag": f'"{id}"', "Cache-Control": "private, no-cache"}
    if headers["ETag"] in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    return Response(data, headers=headers, media_type=MEDIA_TYPE)


routes = [route("/api/pictures", add, Role.PLAYER, ["POST"]), route("/api/pictures/{id}", in_turn(show), Role.PLAYER)]
