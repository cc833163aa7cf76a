"""Every route against every role."""

from starlette.routing import Mount

from rulewright.web.app import all_routes
from tests.pictures import picture_file

ROLES = ["stranger", "guest", "player", "gm"]
SCREEN = ["", "/live", "/pictures/{id}"]
"""Whoever has the link for the table's screen needs no role."""

# Each route under the least role that may use it.
OPEN_TO = {
    "stranger": [
        "GET /",
        "GET /enter/{token:path}",
        "GET /look/{game}/{path:path}",
        "GET /static",
        "GET /lab/static",
        "GET /board/static",
        *(f"GET /screen/{{token}}{rest}" for rest in SCREEN),
    ],
    "guest": ["GET /api/join", "POST /api/join"],
    "player": [
        *("GET /board/foes", "POST /board/ghost", "POST /board/ping"),
        *("POST /api", "GET /api/schema", "GET /api/events", "GET /api/export/log.md", "GET /log", "GET /print"),
        *("GET /live", "POST /api/pictures", "GET /api/pictures/{id}"),
        *(f"GET /dialog/{name}" for name in ("menu", "sheet", "action", "answer", "handouts")),
    ],
    "gm": [
        *(f"GET /dialog/{name}" for name in ("board", "area", "sweep", "screen")),
        "POST /api/screen",
        *(f"{method} /api/{name}" for method in ("GET", "POST") for name in ("claims", "invitation", "campaigns")),
        *("GET /dialog/edition", "GET /dialog/outlook", "GET /dialog/outlook/chart"),
        *("GET /dialog/playable", "GET /api/invitation.svg", "POST /api/campaigns/open", "POST /api/campaigns/change"),
        *("POST /api/import/sheets", "POST /api/import/rules", "POST /api/import/campaign"),
        *("GET /api/export/sheets.{format}", "GET /api/export/campaign.json"),
        *("POST /lab", *(f"POST /lab/rules/{name}" for name in ("mechanics", "try", "save", "load", "play"))),
        *("POST /lab/rules/rename", "POST /lab/rules/start"),
        *("GET /lab", "POST /lab/answer", "GET /lab/odds.csv", "GET /lab/odds.svg"),
        "GET /lab/advice.csv",
        *(f"GET /dialog/{name}" for name in ("event", "edit", "add", "options", "notes", "phones", "campaigns")),
        *(f"GET /dialog/{name}" for name in ("prepared", "set", "add-to-set", "prepared-sheet", "offstage")),
        *("GET /prepare", "GET /dialog/handout", "GET /dialog/share", "GET /dialog/recap"),
    ],
}


def test_every_route_is_listed_here():
    served = [
        f"{method} {route.path}"
        for route in all_routes()
        for method in ({"GET"} if isinstance(route, Mount) else route.methods - {"HEAD"})
    ]
    assert sorted(served) == sorted(route for routes in OPEN_TO.values() for route in routes)


def test_each_route_lets_in_its_role_and_those_above(serve):
    table = serve()
    removed = table.player("Gone")
    table.ask("remove-player", player=removed.id)
    clients = [
        *(("stranger", client) for client in (table.client(), table.client("wrong"), removed)),
        ("guest", table.guest()),
        ("player", table.player("Ann")),
        ("gm", table.gm),
    ]
    examples = {
        "/enter/{token:path}": f"/enter/{table.host.seats.invitation}",
        "/look/{game}/{path:path}": "/look/lf2/look.css",
        "/api/export/sheets.{format}": "/api/export/sheets.csv",
        "/static": "/static/styles/base.css",
        "/board/static": "/board/static/board.css",
        "/lab/static": "/lab/static/lab.css",
    }
    picture = table.gm.post("/api/pictures", content=picture_file()).json()["picture"]
    table.ask("portrait", sheet="maya", picture=picture)
    table.ask("assign", sheet="maya", player=clients[-2][1].id)
    examples["/api/pictures/{id}"] = f"/api/pictures/{picture}"
    table.gm.post("/api/screen")
    screen = f"/screen/{table.host.seats.screen}"
    examples |= {f"/screen/{{token}}{rest}": screen + rest.format(id=picture) for rest in SCREEN}
    before = table.ask("log")
    for least, routes in OPEN_TO.items():
        for method, path in map(str.split, routes):
            for role, client in clients:
                cookies = dict(client.cookies)
                with client.stream(method, examples.get(path, path)) as reply:
                    status = reply.status_code
                client.cookies = cookies  # the invitation's link would make a guest of a stranger
                if ROLES.index(role) >= ROLES.index(least):
                    assert status in (200, 303, 400, 409), (method, path, role)  # most are sent no inputs
                else:
                    assert status == (401 if role == "stranger" else 403), (method, path, role)
    assert table.ask("log") == before


def test_a_player_cant_use_the_gms_powers(serve):
    table = serve()
    player = table.player("Ann")
    table.ask("claim", player, sheet="maya")
    quiz = {"op": "play", "action": "quiz", "args": {"kid": "maya", "stat": "feet"}}
    before = table.ask("show")
    for asked in [
        quiz | {"args": {"kid": "sam", "stat": "feet"}},
        quiz | {"args": {"kid": "maya", "stat": "feet", "positive": 3}},
        quiz | {"seed": 1},
        quiz | {"dice": [6]},
        {"op": "play", "action": "set", "args": {"sheet": "maya", "values": {"feet": 6}}},
        {"op": "add", "sheets": {"twin": {"age": 9}}},
        {"op": "options", "options": {"die": 20}},
        {"op": "settings", "values": {"physical_dice": True}},
        {"op": "assign", "sheet": "sam", "player": player.id},
        {"op": "remove-player", "player": player.id},
    ]:
        assert player.post("/api", json=asked).status_code == 403, asked
    assert table.ask("show") == before
    table.ask("settings", values={"physical_dice": True})
    assert table.ask(**quiz, by=player, dice=[6])["event"]["entered"] is True
