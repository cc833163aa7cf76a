"""Serves style sheets, scripts and pictures: our own, and those in each game's `look` folder."""

from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from rulewright.catalog import game, games
from rulewright.web.auth.access import Role, route

TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".webp": "image/webp",
    ".woff2": "font/woff2",
}
"""Starlette would ask Windows' registry, which often calls a script plain text. Browsers then refuse to run it."""


class Assets(StaticFiles):
    """Only files of the known types: a look may share its folder with a game's code, which is not for the network."""

    async def get_response(self, path: str, scope: Scope) -> Response:
        if Path(path).suffix not in TYPES:
            raise HTTPException(404)
        reply = await super().get_response(path, scope)
        reply.headers["Content-Type"] = TYPES[Path(path).suffix]
        return reply


async def look(request: Request) -> Response:
    name = request.path_params["game"]
    folder = game(name).look if name in games() else None
    if folder is None:
        raise HTTPException(404)
    return await Assets(directory=folder, check_dir=False).get_response(request.path_params["path"], request.scope)


routes: list[BaseRoute] = [
    route("/look/{game}/{path:path}", look, Role.STRANGER),
    Mount("/static", Assets(packages=[("rulewright.web", "static")])),
    Mount("/board/static", Assets(packages=[("rulewright.web.board", "static")])),
    Mount("/lab/static", Assets(packages=[("rulewright.web.lab", "static"), ("rulewright.reports", "static")])),
]
