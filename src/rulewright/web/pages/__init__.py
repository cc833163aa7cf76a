"""What people see: the GM's screen, a player's phone, and the dialogs that open over them.

Everything is drawn from a `View`, so a page can't show what its reader may not see. Pages change nothing: their
buttons and forms post the protocol's requests to `/api`.
"""

from rulewright.web.auth.access import Role, route
from rulewright.web.pages import dialogs, live, preparing, screens, telling

routes = [
    route("/", screens.home, Role.STRANGER),
    route("/live", live.stream, Role.PLAYER),
    route("/print", screens.printout, Role.PLAYER),
    route("/dialog/menu", dialogs.menu, Role.PLAYER),
    route("/dialog/sheet", dialogs.sheet, Role.PLAYER),
    route("/dialog/action", dialogs.action, Role.PLAYER),
    route("/dialog/answer", dialogs.answer, Role.PLAYER),
    route("/dialog/event", dialogs.event, Role.GM),
    route("/dialog/edit", dialogs.edit, Role.GM),
    route("/dialog/add", dialogs.add, Role.GM),
    route("/dialog/playable", dialogs.playable, Role.GM),
    route("/dialog/options", dialogs.options, Role.GM),
    route("/dialog/edition", dialogs.edition, Role.GM),
    route("/dialog/notes", dialogs.notes, Role.GM),
    route("/dialog/phones", dialogs.phones, Role.GM),
    route("/dialog/campaigns", dialogs.campaign_list, Role.GM),
    *preparing.routes,
    *telling.routes,
]
