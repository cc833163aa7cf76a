"""Plants secrets, and searches everything that a player's client can get for them."""

import json
import re
from html import unescape

from rulewright.web.app import all_routes

WORDS = [
    "HUSH-gm-note",
    "HUSH-sheet-note",
    "HUSH-others-note",
    "HUSH-lurker",
    "hush_lurker",
    "HUSH-roll",
    "HUSH-block",
    "HUSH-tusk",
    "HUSH-curse",
    *(f"HUSH-{what}" for what in ("set", "wolf", "plan", "away", "whisper", "aside", "letter", "clue", "map")),
]
NUMBERS = ["7919", "7,919", "6007", "6,007", "1912", "1,912"]
"""The hidden beast's Health, what a secret blow did to it, and what that left."""


def plant(table, player, other):
    def play(action, secret=False, **args):
        return table.ask("play", action=action, args=args, secret=secret)

    table.ask("claim", player, sheet="brakka")
    table.ask("claim", other, sheet="ilse")
    table.ask("evening", do="start")
    table.ask("note", text="HUSH-gm-note")
    table.ask("play", other, action="write-notes", args={"sheet": "ilse", "notes": "HUSH-others-note"})
    play(
        "set",
        sheet="walker",
        values={"max_health": 7919, "notes": "HUSH-sheet-note", "attacks": [{"name": "HUSH-tusk"}]},
    )
    play("set", secret=True, sheet="walker", values={"damage": 6007})
    play("add-condition", secret=True, sheet="brakka", condition="HUSH-curse")
    table.ask("add", sheets={"hush_lurker": {"name": "HUSH-lurker"}}, secret=True)
    table.ask("roll", notation="1d6 # HUSH-roll", secret=True)
    table.ask("undo")
    table.ask("redo")
    table.ask("options", options={"stat_blocks": {"new": {"name": "HUSH-block"}}})
    table.ask("place", sheet="hush_lurker", x=9, y=7)
    table.ask("place", sheet="orrin", x=10.5, y=6.5)
    play("attack", attacker="walker", target="orrin")
    play("attack", attacker="orrin", target="walker")
    table.ask("ask", action="attack", args={"attacker": "brakka", "target": "walker"})
    table.ask("prepare", name="HUSH-set", sheets={"wolf": {"name": "HUSH-wolf"}}, notes="HUSH-plan")
    table.ask("add", sheets={"away": {"name": "HUSH-away"}}, secret=True)
    table.ask("offstage", sheets=["away"])
    table.ask("note", text="HUSH-whisper", to=[other.id])
    table.ask("note", other, text="HUSH-aside", to=["gm"])
    table.ask("undo", other)
    table.ask("redo", other)
    table.ask("handout", title="HUSH-letter")
    table.ask("share", handout=table.ask("handout", title="HUSH-clue")["handout"], to=[other.id])
    once_shared = table.ask("handout", title="A map")["handout"]
    table.ask("share", handout=once_shared, to="all")
    table.ask("share", handout=once_shared, to=[])
    table.ask("handout", handout=once_shared, text="HUSH-map")
    table.ask("evening", do="end")


def requests_of(waiting):
    for sheet in ("brakka", "ilse", "walker", "walkr", "lurker", "hush"):
        attack = {"action": "attack", "args": {"attacker": "brakka", "target": sheet}}
        yield from ({"op": op, **attack} for op in ("preview", "play"))
        yield from (
            {"op": "odds", "steps": [attack], "measure": f"{sheet}.{field}"} for field in ("health", "damage", "notes")
        )
        yield {"op": "play", "action": "attack", "args": {"attacker": sheet, "target": "brakka", "using": "tusk"}}
    yield {"op": "odds", "steps": [{"action": "summon", "args": {"block": "block"}}], "measure": "rounds"}
    yield {"op": "preview", "action": "summon", "args": {"block": "HUSH"}}
    for request in waiting:
        yield from ({"op": op, "request": request["id"]} for op in ("preview", "answer"))
    yield from ({"op": op, "event": event} for op in ("dependents", "undo") for event in range(35))
    yield from ({"op": "log", "search": text} for text in ("hush", "whisper", "e"))
    for op in ("prepare", "deploy", "discard", "edit-set", "add-to-set"):
        yield {"op": op, "name": "hush-st"}
    yield from ({"op": op, "sheets": ["awa"]} for op in ("offstage", "onstage"))
    yield from ({"op": "share", "handout": "hush-lettr", "to": "all"}, {"op": "outlook", "prepared": "hush-st"})
    yield from ({"op": op} for op in ("show", "log", "recap", "undo", "redo"))


def everything(table, client):
    """All that these requests, every page, every dialog that a page offers, and the stream give to one client."""
    waiting = table.ask("show")["requests"]
    paths = [route.path for route in all_routes() if "GET" in getattr(route, "methods", ())]
    paths = [path for path in paths if "{" not in path and path not in ("/api/events", "/live")] + [
        "/api/export/sheets.json"
    ]
    queries = [f"sheet={sheet}" for sheet in ("brakka", "ilse", "walker", "lurker")]
    queries += ["action=summon", "action=attack&sheet=brakka", *(f"request={each['id']}" for each in waiting)]
    queries += ["search=hush", "only=" + ",".join(each["id"] for each in table.ask("show")["handouts"])]
    # The GM only shows that the search finds what is there, which takes few pages.
    unread, seen = ["/", "/log", "/api/export/campaign.json"] if client is table.gm else [*paths], {}
    while unread:
        if (path := unread.pop()) not in seen:
            seen[path] = (reply := client.get(path)).text
            if client is not table.gm:
                unread += map(unescape, re.findall(r'"(/dialog/[^"]*)"', reply.text))
            if client is not table.gm and path in paths and "Only the GM can do that." not in reply.text:
                unread += (f"{path}?{query}" for query in queries)  # the others refuse her before they read any
    for asked in requests_of(waiting) if client is not table.gm else ():
        seen[json.dumps(asked)] = client.post("/api", json=asked).text
    table.ask("note", text="The end.", secret=False)
    last = table.ask("log", client, latest=True, limit=1)["events"][0]["id"]
    with table.stream(client, params={"after": 0}) as messages:
        for message in messages:
            seen[f"event {message['id']}"] = json.dumps(message)
            if message["id"] == str(last):
                break
    with table.stream(client, "/live") as messages:
        seen["/live"] = json.dumps(next(message for message in messages if message["event"] is None))
    return seen


def found(secrets, seen):
    """Each secret that was seen, and where. Ids are random, so a number counts only if it stands alone."""
    patterns = {
        secret: re.compile(rf"(?<![\w/]){re.escape(secret)}(?!\w)" if secret in NUMBERS else re.escape(secret))
        for secret in secrets
    }
    return {
        secret: where for secret, pattern in patterns.items() for where, text in seen.items() if pattern.search(text)
    }


def test_nothing_hidden_reaches_a_player_or_a_guest(serve):
    table = serve("acid-age")
    player, other = table.player("Ann"), table.player("Bo")
    plant(table, player, other)
    tokens = [table.token, table.host.seats.invitation, *other.cookies.values(), table.path.parent.name]

    assert found([*WORDS, "7919", "6007"], everything(table, table.gm)).keys() == {*WORDS, "7919", "6007"}
    assert found([*WORDS, *NUMBERS, *tokens], {"door": table.guest().get("/").text}) == {}
    seen = everything(table, player)
    assert "Wooly Walker" in seen["/"]
    assert found([*WORDS, *NUMBERS, *tokens], seen) == {}
