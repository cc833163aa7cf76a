"""Starting, switching, renaming and putting away campaigns, from the browser."""

import asyncio
from contextlib import suppress
from typing import Any

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from rulewright.catalog import game, games
from rulewright.common.errors import Invalid, NotAllowed
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Name
from rulewright.house_rules import choose
from rulewright.web.auth.access import Role, host, route
from rulewright.web.routes.replies import json_reply, read_form
from rulewright.web.server import recent_campaigns


class Starting(Struct, kw_only=True):
    title: Name = "A new campaign"
    rules: Name
    options: dict[str, Any] = {}
    demo: bool = False


class Opening(Struct):
    id: Name


class Changing(Struct):
    id: Name
    title: Name | None = None
    put_away: bool | None = None


def rulesets() -> list[tuple[str, Ruleset]]:
    """Every ruleset that loads, with what to call it: a variant that only inherits a title goes by its name."""
    found = []
    for name in games():
        with suppress(Invalid):  # one broken plugin shouldn't hide the rest
            found.append((vars(game(name)).get("title") or name, game(name)()))
    return found


def listing(request: Request) -> dict[str, Any]:
    """The campaigns on this computer and the games that a new one could use. It opens files: keep it off the loop."""
    table = host(request)
    return {
        "campaigns": list(table.recent.listing(current=table.path).values()),
        "chosen": request.query_params.get("id"),
        "games": [{"name": it.name, "title": title, "demo": it.demo() is not None} for title, it in rulesets()],
    }


async def show(request: Request) -> Response:
    return json_reply(await asyncio.to_thread(listing, request))


async def start(request: Request) -> Response:
    table, form = host(request), await read_form(request, Starting)
    choice = choose(form.rules, form.options, files=False)  # refuses a path
    rules, title = (form.rules, None) if form.demo else (choice, form.title.strip())
    await table.switch(await asyncio.to_thread(table.recent.start, rules, title))
    return await show(request)


async def switch(request: Request) -> Response:
    table, form = host(request), await read_form(request, Opening)
    path = await asyncio.to_thread(table.recent.find, form.id)
    if path != table.path:
        await table.switch(path)
    return await show(request)


async def change(request: Request) -> Response:
    table, form = host(request), await read_form(request, Changing)
    path = await asyncio.to_thread(table.recent.find, form.id)
    if form.put_away and path == table.path:
        raise NotAllowed("This campaign is open. Open another, and then put this one away.")
    if form.title is not None:
        await asyncio.to_thread(recent_campaigns.rename, path, form.title.strip())
    if form.put_away is not None:
        await asyncio.to_thread(table.recent.put_away, path, form.put_away)
    return await show(request)


routes = [
    route("/api/campaigns", show, Role.GM),
    route("/api/campaigns", start, Role.GM, ["POST"]),
    route("/api/campaigns/open", switch, Role.GM, ["POST"]),
    route("/api/campaigns/change", change, Role.GM, ["POST"]),
]
