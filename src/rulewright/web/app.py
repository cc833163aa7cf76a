"""The web application: every route, behind the guard.

Writing a page
--------------
`web/pages/__init__.py` gives `routes`, a list of `access.route(...)`. Each says who may call it:

    from rulewright.web.access import Role, route, run, visitor

    async def party(request: Request) -> Response:
        return HTMLResponse(await run(request, lambda campaign, actor: render(campaign.view(actor))))

    routes = [route("/party", party, Role.PLAYER)]  # players and the GM; add methods=["POST"] as needed

- Roles, each including the next: STRANGER (anyone), GUEST (has scanned the QR code), PLAYER, GM. Below the route's
  role, a stranger gets 401 and the others 403. `tests/web/test_roles.py` lists every route with its role.
- `visitor(request)` has `.role` and `.actor` (None below PLAYER). `/` should be open to STRANGER, and show by role
  "ask for the QR code", the join form, a phone or the GM's screen.
- `await run(request, function)` calls `function(campaign, actor)` on the campaign's one thread. Touch a campaign or
  a view nowhere else. For a guest there is no actor: use `await host(request).run(lambda campaign: ...)`.
- A `RulewrightError` becomes a 4xx reply. A request with `Prefer: errors-in-body` gets 200 and the same
  `{"error": ...}`, which keeps expected refusals out of the browser's console. A 401 is always a 401.
- `host(request)` has `.id` (names the open campaign), `.seats.claims` and `.feed.present()` (the ids of the players who
  are connected). `joining.invitation(request)` and `campaigns.listing(request)` give what their GET routes do.
- `/static/…` is `web/static/`, and `/look/GAME/…` is that ruleset's `look` folder.
- The Content-Security-Policy allows no inline script or style, not even `style="…"`. Images may be `data:` URLs.

Routes
------
Bodies and replies are JSON unless noted. `docs/server.md` has more.

    GET  /enter/TOKEN            anyone  The GM's link and the QR code's. Sets a cookie and goes to `/`.
    POST /api                    player  The protocol.
    GET  /api/schema             player  Its JSON Schema.
    GET  /api/events             player  Server-sent events: ?after=EVENT_ID&campaign=HOST_ID
    POST /api/join               guest   {"name"} joins. {"player": ID} asks the GM for an old seat. → as GET
    GET  /api/join               guest   {"state": "out" | "waiting" | "refused" | "in", "players": [{"id", "name"}]}
    GET  /api/claims             GM      {"claims": [{"id", "player", "name"}]}: who is asking for an old seat
    POST /api/claims             GM      {"id", "allow": true | false}
    GET  /api/invitation         GM      {"open": bool, "links": [URL, …], "local": URL}; links is empty until open
    POST /api/invitation         GM      {"open": true} lets phones join. {"renew": true} makes a new code. → as GET
    GET  /api/invitation.svg     GM      The QR code of links[?link=0].
    GET  /api/campaigns          GM      {"campaigns": [{"id", "title", "rules", "current", "problem"}],
                                          "games": [{"name", "title", "demo": bool}]}
    POST /api/campaigns          GM      {"title", "rules", "options"?, "demo"?: true} starts one and switches to it.
    POST /api/campaigns/open     GM      {"id"} switches.
    POST /api/import/sheets      GM      The file as the body, ?name=party.csv → {"sheets": [ID, …], "warnings": […]}
    POST /api/import/campaign    GM      An exported campaign as the body. Restores it as a new one and switches.
    GET  /api/export/sheets.EXT  GM      csv, toml or json, as a download.
    GET  /api/export/campaign.json  GM
    GET  /api/export/log.md      player  As the caller may see it. The GM adds ?players=1 for the players' version.
    GET  /lab                    GM      The lab.

The stream
----------
An unnamed message is one event, as `View.events(bookkeeping=True)` gives it. With no `after` or `Last-Event-ID` it
starts from now. Named messages carry no id: `lobby` (to the GM: claims or connections changed), `reload` (another
campaign is open, or this player is out; the stream then ends) and `ping` (every 15 s, so that a page can tell a dead
connection). Fetches of pages give way to rolls and their events, so a crowded table redraws less often.
"""

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.routing import BaseRoute

from rulewright.web import api, assets, campaigns, files, joining, lab, pages
from rulewright.web.guard import Guard
from rulewright.web.host import Host
from rulewright.web.replies import ERROR_HANDLERS


def all_routes() -> list[BaseRoute]:
    return [
        *api.routes,
        *joining.routes,
        *campaigns.routes,
        *files.routes,
        *lab.routes,
        *pages.routes,
        *assets.routes,
    ]


def make_app(host: Host) -> Guard:
    app = Starlette(
        routes=all_routes(),
        middleware=[Middleware(GZipMiddleware, minimum_size=2_000, compresslevel=3)],
        exception_handlers=ERROR_HANDLERS,
    )
    app.state.host = host
    return Guard(app, host.network.names)
