"""The table's screen: the board, the order and the last roll, as every player may see them.

Its link has a token of its own, which no other route takes, so it can do nothing.
"""

from dataclasses import dataclass, field

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from rulewright import protocol
from rulewright.table import Campaign, View
from rulewright.table.records import ONLOOKER
from rulewright.web.auth.access import host, run
from rulewright.web.auth.seats import same_token
from rulewright.web.board.pieces import BoardReader
from rulewright.web.pages.fragments import Page
from rulewright.web.pages.live import Common
from rulewright.web.pages.rendering import macro, render, render_view
from rulewright.web.routes import api
from rulewright.web.routes.pictures import picture_reply
from rulewright.web.routes.replies import json_reply
from rulewright.web.server.feed import RELOAD, Moment
from rulewright.web.server.host import Host


@dataclass
class ScreenReader:
    table: Host
    token: str
    sent: Page = field(default_factory=Page)
    board: BoardReader = field(default_factory=BoardReader)

    def read(self, view: View, moment: Moment) -> tuple[bytes, bool]:
        if not _opens(self.table, self.token):
            return RELOAD, True
        page, common = Page(), Common.at(moment)
        _draw(page, common, self.table, self.token)
        changed, self.sent = page.since(self.sent), page
        fragments = b"data: %s\n\n" % protocol.encode(changed) if changed else b""
        return fragments + self.board.read(common.view, common.view, moment), True


async def screen(request: Request) -> Response:
    table, token = host(request), request.path_params["token"]

    def draw(campaign: Campaign) -> Response:
        if not _opens(table, token):
            reply = render("board/no_screen.html")
            reply.status_code = 404
            return reply
        page, common = Page(), Common(campaign)
        return render("board/screen.html", view=common.view, content=page.whole(_draw(page, common, table, token)))

    return await table.run(draw, ONLOOKER)


async def stream(request: Request) -> Response:
    table, token = host(request), request.path_params["token"]
    if not _opens(table, token):
        raise HTTPException(404)
    return api.stream(request, ONLOOKER, ScreenReader(table, token))


async def picture(request: Request) -> Response:
    table, (token, id) = host(request), (request.path_params[name] for name in ("token", "id"))

    def find(campaign: Campaign) -> bytes | None:
        small = request.query_params.get("size") == "small"
        return campaign.view(ONLOOKER).picture(id, small=small) if _opens(table, token) else None

    return picture_reply(request, id, await table.run(find, ONLOOKER))


async def dialog(request: Request) -> Response:
    table = host(request)
    token = await run(request, lambda *_: table.seats.screen or table.seats.renew_screen())
    local, *others = [f"{url}/screen/{token}" for url in (table.network.url(), *table.network.for_players)]
    return await render_view(request, "board/screen_link.html", lambda _: {"local": local, "others": others})


async def renew(request: Request) -> Response:
    """Every screen that has the old link goes blank."""
    table = host(request)
    await run(request, lambda *_: table.seats.renew_screen())
    table.feed.end_all(RELOAD, ONLOOKER)
    return json_reply({})


def _opens(table: Host, token: str) -> bool:
    return table.seats.screen is not None and same_token(token, table.seats.screen)


def _draw(page: Page, common: Common, table: Host, token: str) -> str:
    """The last action is shown above the last dice, since a hidden sheet's roll has none to show."""
    events = [it.event for it in common.recent if it.event.kind in ("play", "roll")]
    standing = [event for event in events if not (event.undone or event.amended)]
    ids = dict.fromkeys(event.id for event in standing[:1] + [event for event in standing if event.pools][:1])
    roll = [common.entries[id] for id in ids]
    return macro("board/board.html", "screen")(page, common, roll, table.id, f"/screen/{token}")
