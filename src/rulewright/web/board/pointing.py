"""Ghosts and pings: what others see while someone drags or points. They are never logged."""

from msgspec import Struct, json
from starlette.requests import Request
from starlette.responses import Response

from rulewright.common.errors import Forbidden
from rulewright.core.board.records import X, Y
from rulewright.table import Actor, Campaign
from rulewright.table.records import ONLOOKER
from rulewright.web.auth.access import host, run, visitor
from rulewright.web.routes.replies import json_reply, read_form

A_SECOND = {"ghost": 30, "ping": 3}
BURST_SECONDS = 1
MAX_BODY = 1_000


class Ghost(Struct):
    """Where a token is being dragged to. With no place, the drag is over."""

    sheet: str
    x: X | None = None
    y: Y | None = None
    secret: bool = False


class Ping(Struct):
    x: X
    y: Y


async def ghost(request: Request) -> Response:
    it = await read_form(request, Ghost, MAX_BODY)

    def is_open(campaign: Campaign, actor: Actor) -> bool:
        view = campaign.view(actor)
        board = view.board
        if not (board and it.sheet in board.tokens and view.controls(it.sheet)):
            raise Forbidden("You can move only your own characters that are on the board.")
        # A player's drag is of the token that everyone sees. Holding it back would tell her of a secret.
        if not actor.gm:
            return True
        known = campaign.view(ONLOOKER).board
        return not it.secret and known is not None and it.sheet in known.tokens and it.sheet not in board.secret

    if _within_rate(request, "ghost") and await run(request, is_open):
        _show(request, "ghost", {"sheet": it.sheet, "x": it.x, "y": it.y})
    return json_reply({})


async def ping(request: Request) -> Response:
    it = await read_form(request, Ping, MAX_BODY)

    def name(campaign: Campaign, actor: Actor) -> str | None:
        return actor.name if campaign.view(ONLOOKER).board else None

    if _within_rate(request, "ping") and (by := await run(request, name)):
        _show(request, "pointed", {"by": by, "x": it.x, "y": it.y})
    return json_reply({})


def _show(request: Request, event: str, data: dict[str, object]) -> None:
    message = b"event: %s\ndata: %s\n\n" % (event.encode(), json.encode(data))
    host(request).feed.flash((event, visitor(request).actor), message)


def _within_rate(request: Request, kind: str) -> bool:
    """Too many are dropped without a word: the next one says all that they did."""
    return host(request).within_rate((kind, visitor(request).actor), A_SECOND[kind], BURST_SECONDS)
