"""What people see: the GM's screen, a player's phone, and the dialogs that open over them.

Everything is drawn from a `View`, so a page can't show what its reader may not see. Pages change nothing: their
buttons and forms post the protocol's requests to `/api`.
"""

from rulewright.web.auth.access import Role, in_turn, route
from rulewright.web.pages import dialogs, live, preparing, screens, telling
from rulewright.web.pages.rendering import drawing

routes = [
    route("/", screens.home, Role.STRANGER),
    route("/live", live.stream, Role.PLAYER),
    route("/print", in_turn(screens.printout), Role.PLAYER),
    route("/dialog/menu", drawing("dialogs/menu.html", dialogs.menu), Role.PLAYER),
    route("/dialog/sheet", drawing("dialogs/sheet.html", dialogs.sheet), Role.PLAYER),
    route("/dialog/action", drawing("dialogs/action.html", dialogs.action), Role.PLAYER),
    route("/dialog/answer", drawing("dialogs/answer.html", dialogs.answer), Role.PLAYER),
    route("/dialog/event", in_turn(dialogs.event), Role.GM),
    route("/dialog/edit", drawing("dialogs/edit.html", dialogs.edit), Role.GM),
    route("/dialog/add", drawing("dialogs/add.html", dialogs.add), Role.GM),
    route("/dialog/playable", drawing("dialogs/playable.html"), Role.GM),
    route("/dialog/options", drawing("dialogs/rules/options.html", dialogs.options), Role.GM),
    route("/dialog/edition", in_turn(dialogs.edition), Role.GM),
    route("/dialog/notes", drawing("dialogs/notes.html", dialogs.notes), Role.GM),
    route("/dialog/phones", drawing("dialogs/phones.html", dialogs.phones), Role.GM),
    route("/dialog/campaigns", dialogs.campaign_list, Role.GM),
    *preparing.routes,
    *telling.routes,
]
