"""What the board sends each screen, and what it never does."""

import json
import re
import time
from fractions import Fraction
from types import SimpleNamespace

import pytest

from rulewright.web.board.pointing import A_SECOND

END = {"x": 1, "y": 1}


@pytest.fixture
def table(serve):
    """The demo, in which Ana plays Brakka, who is in Reach of a Walker whose numbers are hidden."""
    table = serve("acid-age")
    table.ana = table.player("Ana")
    table.ask("assign", sheet="brakka", player=table.ana.id)
    return table


def screen_link(table):
    return re.search(r"/screen/[\w-]+", table.gm.get("/dialog/screen").text)[0]


def until(messages, event):
    """The messages up to one of this kind, which is the last."""
    found = [next(messages)]
    while found[-1]["event"] != event:
        found.append(next(messages))
    return found


def foes(client, sheet):
    return client.get("/board/foes", params={"sheet": sheet}).raise_for_status().json()["foes"]


def ambush(table):
    table.ask("add", sheets={"lurker": {"name": "Lurker"}}, secret=True)
    table.ask("place", sheet="lurker", x=8.75, y=9.6)


@pytest.mark.parametrize("reader", ["gm", "player", "screen"])
def test_a_move_sends_only_the_token_that_moved(table, reader):
    client, path = {"gm": (table.gm, ""), "player": (table.ana, ""), "screen": (table.client(), screen_link(table))}[
        reader
    ]
    with table.stream(client, f"{path}/live") as messages:
        assert len(until(messages, "board")[-1]["data"]["tokens"]) == 5
        table.ask("place", sheet="orrin", x=2, y=3)
        [(part, changed)] = until(messages, "board")[-1]["data"].items()
        assert (part, list(changed), changed["orrin"]["x"]) == ("tokens", ["orrin"], 2)
        table.ask("place", sheet="orrin", off=True)
        assert until(messages, "board")[-1]["data"]["tokens"] == {"orrin": None}


@pytest.mark.parametrize("reader", ["player", "screen"])
def test_nothing_about_a_secret_reaches_a_player_or_the_tables_screen(table, reader):
    client, path = (table.ana, "") if reader == "player" else (table.client(), screen_link(table))
    page, in_range = client.get(path or "/").text, foes(table.ana, "brakka")
    with table.stream(client, f"{path}/live") as messages:
        first = until(messages, "board")[-1]["data"]
        assert first["tokens"]["walker"]["face"]["meter"] is None
        ambush(table)
        table.ask("place", sheet="warriors", x=8.75, y=6.5, secret=True)
        table.ask("play", action="damage", args={"target": "orrin", "amount": 2}, secret=True)
        for ghost in ({"sheet": "lurker"}, {"sheet": "warriors"}, {"sheet": "ilse", "secret": True}):
            table.gm.post("/board/ghost", json=ghost | {"x": 5, "y": 5}).raise_for_status()
        table.gm.post("/board/ping", json=END)
        heard = [each for each in until(messages, "pointed") if each["event"] != "ping"]
    assert heard == [{"id": None, "event": "pointed", "data": END | {"by": "GM"}}]
    assert (client.get(path or "/").text, foes(table.ana, "brakka")) == (page, in_range)
    with table.stream(client, f"{path}/live") as messages:
        assert until(messages, "board")[-1]["data"] == first
    assert {id for id, foe in foes(table.gm, "brakka").items() if foe["in_range"]} == {"walker", "warriors", "lurker"}


def test_a_player_who_tries_a_secret_token_gets_what_she_would_if_there_were_none(table):
    def tries():
        replies = [
            table.ana.post("/board/ghost", json={"sheet": "lurker"} | END),
            table.ana.get("/board/foes?sheet=lurker"),
            table.ana.post("/api", json={"op": "measure", "from": "brakka", "to": "lurker"}),
            table.ana.post("/api", json={"op": "preview", "action": "move", "args": {"target": "brakka"} | spot}),
            table.ana.post("/api", json={"op": "preview", "action": "attack", "args": blow}),
        ]
        return [(reply.status_code, reply.text) for reply in replies]

    spot, blow = {"x": 8.75, "y": 9.6}, {"attacker": "brakka", "target": "lurker"}
    table.ask("play", action="end-encounter")
    before = tries()
    ambush(table)
    assert tries() == before
    assert [status for status, _ in before] == [403, 400, 400, 200, 400]


def test_a_ghost_is_of_your_own_token_is_never_logged_and_is_limited(table, monkeypatch):
    table.ask("place", sheet="brakka", x=2, y=2, secret=True)  # she must not learn of this from her ghost's absence
    log = table.ask("log")
    monkeypatch.setitem(A_SECOND, "ghost", 1)
    now = time.monotonic()
    stopped = SimpleNamespace(monotonic=lambda: now, thread_time=lambda: 0)
    monkeypatch.setattr("rulewright.web.server.host.time", stopped)
    with table.stream(table.gm, "/live") as messages, table.stream(table.gm) as script:
        until(messages, "board")
        for x in (3, 4):
            table.ana.post("/board/ghost", json={"sheet": "brakka", "x": x, "y": 5}).raise_for_status()
        assert until(messages, "ghost")[-1]["data"] == {"sheet": "brakka", "x": 3, "y": 5}
        table.ana.post("/board/ping", json=END)
        assert "ghost" not in [each["event"] for each in until(messages, "pointed")]
        assert table.ask("log") == log
        table.ask("note", text="Next.")
        assert next(each for each in script if each["event"] != "lobby")["data"]["kind"] == "note"
    monkeypatch.setitem(A_SECOND, "ghost", 100)
    table.host.rate_limits.clear()
    assert table.ana.post("/board/ghost", json={"sheet": "ilse"} | END).status_code == 403
    assert table.ana.post("/board/ghost", json={"sheet": "brakka", "x": -1, "y": 1}).status_code == 400


def test_a_foes_chance_is_exact_and_is_kept_back_where_a_preview_would_be(table):
    table.ask("add", sheets={"post": {"name": "Post", "defense": 6}})
    table.ask("place", sheet="post", x=6.75, y=8.5)
    found = foes(table.ana, "brakka")
    # The axe rolls four dice. Each hurts if it is a success, 4 in 10, and is not blocked, 5 in 10.
    assert Fraction(found["post"]["exactly"]) == 1 - (1 - Fraction(4, 10) * Fraction(5, 10)) ** 4
    assert (found["post"]["chance"], "Bone+Axe" in found["post"]["form"]) == ("59%", True)
    assert {id: (it["in_range"], "chance" in it) for id, it in found.items()} == {
        "post": (True, True),
        "walker": (True, False),
        "warriors": (False, False),
    }
    table.ask("settings", values={"odds": False})
    assert "%" not in json.dumps([it.get("chance") for it in foes(table.ana, "brakka").values()])
    assert "chance" in foes(table.gm, "brakka")["walker"]
    assert table.ana.get("/board/foes?sheet=orrin").status_code == 403


def test_a_blast_over_an_ambusher_names_him_to_the_gm_and_starts_in_the_open(table):
    ambush(table)
    area = {"circle": {"x": 8.75, "y": 9, "radius": 0.5}}
    form = table.gm.get("/dialog/area", params={"area": json.dumps(area)}).text
    assert "For Brakka and Lurker (secret)." in form
    assert 'data-extra="secret">' in form


def test_the_screens_link_can_do_nothing_and_stops_when_a_new_one_is_made(table):
    link, picture = screen_link(table), table.ask("show")["board"]["picture"]
    television = table.client(link.rpartition("/")[2])
    assert television.get(f"{link}/pictures/{picture}").headers["content-type"] == "image/webp"
    for path in ("/api", "/board/ghost", "/board/ping", "/api/join", "/api/screen"):
        assert television.post(path, json={"op": "show"}).status_code == 401
    assert screen_link(table.restart()) == link
    with table.stream(television, f"{link}/live") as messages:
        until(messages, "board")
        assert table.host.feed.present() == set()
        table.gm.post("/api/screen").raise_for_status()
        until(messages, "reload")
    assert {television.get(link + rest).status_code for rest in ("", "/live", f"/pictures/{picture}")} == {404}
    assert television.get(screen_link(table)).status_code == 200
