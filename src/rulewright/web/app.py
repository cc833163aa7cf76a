"""The web application: every route, behind the guard.

A module adds routes with `access.route(path, handler, role)`, and touches the campaign only inside `access.run`.
For a template that is drawn from the asker's view, the handler is `rendering.drawing(template, context)`.
The Content-Security-Policy allows no inline script or style. A request with `Prefer: errors-in-body` gets a refusal
with status 200, which keeps expected errors out of the browser's console.

`docs/programming/http.md` lists the routes for scripts. The pages also use these, which may change:

    GET        /enter/TOKEN          The GM's link and the QR code's. Sets a cookie and goes to `/`.
    GET, POST  /api/join             {"name"} joins; {"player"} asks the GM for an old seat.
    GET, POST  /api/claims           Who is asking for an old seat; {"id", "allow"} answers.
    GET, POST  /api/invitation       {"open"} lets phones join; {"renew"} makes a new code. `.svg` is the QR code.
    GET, POST  /api/campaigns        Lists them; {"title", "rules"} starts one. `/open` with {"id"} switches.
    GET        /live                 Server-sent messages, each a list of the page's fragments that changed.
    GET        /board/foes           Whom a `sheet` could attack, and its chances.
    POST       /board/ghost, /ping   Shows the other pages a drag, or a spot. `/live` brings them, and the board.
    GET        /screen/TOKEN         The table's screen. A POST to `/api/screen` makes a new link.
    GET        /dialog/NAME          The content of a dialog.
    GET        /static/, /look/GAME/ Our own files, and a game's.
"""

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.routing import BaseRoute

from rulewright.web import pages
from rulewright.web.auth import joining
from rulewright.web.auth.guard import Guard
from rulewright.web.board import routes as board
from rulewright.web.lab import views as lab
from rulewright.web.routes import api, assets, campaigns, files, outlook, pictures
from rulewright.web.routes.replies import ERROR_HANDLERS
from rulewright.web.server.host import Host


def all_routes() -> list[BaseRoute]:
    return [
        *api.routes,
        *joining.routes,
        *campaigns.routes,
        *files.routes,
        *pictures.routes,
        *lab.routes,
        *pages.routes,
        *board.routes,
        *outlook.routes,
        *assets.routes,
    ]


def make_app(host: Host) -> Guard:
    app = Starlette(
        routes=all_routes(),
        middleware=[Middleware(GZipMiddleware, minimum_size=2_000, compresslevel=3)],
        exception_handlers=ERROR_HANDLERS,
    )
    app.state.host = host
    return Guard(app, host.network)
