"""The table's screen: the board, the order and the last roll, as every player may see them.

Its link has a token of its own, which no other route takes, so it can do nothing.
"""

from functools import partial

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from rulewright.table import Campaign, View
from rulewright.table.records import ONLOOKER
from rulewright.web.auth.access import host, run
from rulewright.web.auth.seats import same_token
from rulewright.web.pages.fragments import Page
from rulewright.web.pages.live import Common, PageReader
from rulewright.web.pages.rendering import Context, macro, render
from rulewright.web.routes import api, pictures
from rulewright.web.routes.replies import json_reply
from rulewright.web.server.feed import RELOAD, Moment
from rulewright.web.server.host import Host


class ScreenReader(PageReader):
    def __init__(self, table: Host, token: str) -> None:
        super().__init__(partial(_draw, table, token))
        self.table, self.token = table, token

    def read(self, view: View, moment: Moment) -> tuple[bytes, bool]:
        return super().read(view, moment) if _opens(self.table, self.token) else (RELOAD, True)


async def screen(request: Request) -> Response:
    table, token = host(request), request.path_params["token"]

    def draw(campaign: Campaign) -> Response:
        if not _opens(table, token):
            return render("board/no_screen.html", 404)
        page, view = Page(), campaign.view(ONLOOKER)
        stub = _draw(table, token, page, view, Moment(campaign))
        return render("board/screen.html", view=view, content=page.whole(stub))

    return await table.run(draw, ONLOOKER)


async def stream(request: Request) -> Response:
    return api.stream(request, ONLOOKER, ScreenReader(host(request), _token(request)))


async def picture(request: Request) -> Response:
    def find(campaign: Campaign) -> Response:
        _token(request)
        return pictures.show(request, campaign, ONLOOKER)

    return await host(request).run(find, ONLOOKER)


def dialog(request: Request, _: View) -> Context:
    table = host(request)
    token = table.seats.screen or table.seats.renew_screen()
    local, *others = [f"{url}/screen/{token}" for url in (table.network.url(), *table.network.for_players)]
    return {"local": local, "others": others}


async def renew(request: Request) -> Response:
    """Every screen that has the old link goes blank."""
    table = host(request)
    await run(request, lambda *_: table.seats.renew_screen())
    table.feed.end_all(RELOAD, ONLOOKER)
    return json_reply({})


def _token(request: Request) -> str:
    if not _opens(host(request), token := request.path_params["token"]):
        raise HTTPException(404)
    return str(token)


def _opens(table: Host, token: str) -> bool:
    return table.seats.screen is not None and same_token(token, table.seats.screen)


def _draw(table: Host, token: str, page: Page, _: View, moment: Moment) -> str:
    """The last action is shown above the last dice, since a hidden sheet's roll has none to show."""
    common = Common.at(moment)
    events = [it.event for it in common.recent if it.event.kind in ("play", "roll")]
    standing = [event for event in events if not (event.undone or event.amended)]
    ids = dict.fromkeys(event.id for event in standing[:1] + [event for event in standing if event.pools][:1])
    roll = [common.entries[id] for id in ids]
    return macro("board/board.html", "screen")(page, common, roll, table.id, f"/screen/{token}")
