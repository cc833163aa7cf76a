"""The board's routes. Whatever changes the board goes to `/api`, like everything else."""

from rulewright.web.auth.access import Role, route
from rulewright.web.board import aiming, dialogs, pointing, television
from rulewright.web.pages.rendering import drawing

routes = [
    route("/board/foes", aiming.foes, Role.PLAYER),
    route("/board/ghost", pointing.ghost, Role.PLAYER, ["POST"]),
    route("/board/ping", pointing.ping, Role.PLAYER, ["POST"]),
    route("/dialog/board", drawing("board/set_up.html", dialogs.set_up), Role.GM),
    route("/dialog/area", drawing("board/area.html", dialogs.area), Role.GM),
    route("/dialog/sweep", drawing("board/sweep.html", dialogs.sweep), Role.GM),
    route("/dialog/screen", drawing("board/screen_link.html", television.dialog), Role.GM),
    route("/api/screen", television.renew, Role.GM, ["POST"]),
    route("/screen/{token}", television.screen, Role.STRANGER),
    route("/screen/{token}/live", television.stream, Role.STRANGER),
    route("/screen/{token}/pictures/{id}", television.picture, Role.STRANGER),
]
