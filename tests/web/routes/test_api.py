"""The protocol over HTTP, and the checks that every request passes."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from rulewright.store import database
from rulewright.web.auth import access

FEAR_CHECK = {"op": "play", "action": "fear-check", "args": {"kid": "maya"}}


@pytest.fixture
def table(serve):
    return serve()


def test_a_reply_echoes_its_id(table):
    reply = table.gm.post("/api", json=FEAR_CHECK | {"dice": [6], "id": "first"}).json()
    assert (reply["id"], reply["outcome"]["result"], reply["sheets"]["maya"]["ticks"]) == ("first", "success", 1)


def test_a_seats_token_lets_a_bot_play(table):
    bot = table.client(table.gm.post("/api", json={"op": "seat", "name": "Ann"}).json()["token"])
    assert bot.post("/api", json=FEAR_CHECK).json()["error"]["code"] == "not_allowed"
    bot.post("/api", json={"op": "claim", "sheet": "maya"})
    assert bot.post("/api", json=FEAR_CHECK).json()["event"]["by"] == "Ann"


@pytest.mark.parametrize(
    ("asked", "status", "code"),
    [
        ({"op": "pley"}, 400, "invalid"),
        ({"op": "redo"}, 409, "not_allowed"),
        (FEAR_CHECK | {"dice": []}, 422, "need_dice"),
        ({"op": "odds", "notation": "2d"}, 400, "invalid"),
        (
            {
                "op": "odds",
                "steps": [{"action": "sleep", "args": {"kid": "maya"}}],
                "until": "maya.age > 50",
                "measure": "maya.age",
            },
            422,
            "endless",
        ),
    ],
)
def test_errors_have_a_4xx_status_unless_asked_otherwise(table, asked, status, code):
    reply = table.gm.post("/api", json=asked | {"id": 7})
    assert (reply.status_code, reply.json()["id"], reply.json()["error"]["code"]) == (status, 7, code)
    quiet = table.gm.post("/api", json=asked | {"id": 7}, headers={"Prefer": "errors-in-body"})
    assert (quiet.status_code, quiet.json()) == (200, reply.json())


def test_bodies_that_are_no_request_are_refused(table):
    for body in (b"", b"[1]", b"{", b"\xff\xfe", b'{"op": []}', b'{"op": {}}', b"[" * 5_000):
        for path in ("/api", "/api/join", "/api/claims", "/api/campaigns"):
            assert table.gm.post(path, content=body).status_code in (400, 422), (path, body[:9])


def test_a_long_body_is_refused_with_or_without_its_length(table):
    player = table.player("Ann")
    for content in (b" " * 300_000, iter([b" " * 100_000] * 3)):
        reply = player.post("/api", content=content)
        assert (reply.status_code, reply.json()["error"]["code"]) == (413, "too_big")


def test_a_key_sent_many_times_at_once_rolls_once(table):
    before = len(table.ask("log")["events"])
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda _: table.gm.post("/api", json=FEAR_CHECK | {"key": "tap"}).json(), range(8)))
    assert replies == [replies[0]] * 8
    assert len(table.ask("log")["events"]) == before + 1


def test_no_request_can_name_a_file(table, tmp_path):
    (path := tmp_path / "gentle.toml").write_text('extends = "lf2"\n[options]\ntick_limit = 12\n', encoding="utf-8")
    question = {"sheets": {"a": {"age": 9}}, "steps": [{"action": "sleep", "args": {"kid": "a"}}], "measure": "a.age"}
    for route, body in [("/api", {"op": "options"}), ("/api", {"op": "odds", **question}), ("/api/campaigns", {})]:
        assert table.gm.post(route, json=body | {"rules": str(path)}).status_code == 400
    assert table.ask("show")["options"]["tick_limit"] == 10


def test_the_schema_names_the_campaigns_actions(table):
    reply = table.gm.get("/api/schema")
    assert "json-schema.org" in reply.json()["$schema"]
    assert '"fear-check"' in reply.text


def test_a_wrong_header_is_not_rescued_by_a_cookie(table):
    browser = table.client()
    browser.get(table.gm_link)
    assert browser.post("/api", json={"op": "show"}).status_code == 200
    for header in (b"Bearer wrong", b"Bearer", b"Bearer \xe9"):
        assert browser.post("/api", json={"op": "show"}, headers={b"Authorization": header}).status_code == 401


def test_a_link_swaps_its_token_for_a_cookie_that_scripts_cant_read(table):
    reply = table.client().get(table.gm_link)
    assert (reply.status_code, reply.headers["location"]) == (303, "/")
    assert {"httponly", "samesite=lax"} <= set(reply.headers["set-cookie"].lower().split("; "))


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "table.test:1", "Origin": "http://table.test:1"}, 200),
        ({"Host": "other.test"}, 403),
        ({"Host": "127.0.0.1.other.test"}, 403),
        ({"Host": "other.test@127.0.0.1"}, 403),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_other_websites_are_refused(table, headers, status):
    assert table.gm.post("/api", json={"op": "show"}, headers=headers).status_code == status


def test_every_reply_carries_a_strict_policy(table):
    for path in ("/", "/api/schema", "/static/styles/base.css", "/nowhere", "/enter/wrong"):
        headers = table.gm.get(path).headers
        assert "default-src 'none'" in headers["content-security-policy"]
        assert "unsafe" not in headers["content-security-policy"]
        assert (headers["referrer-policy"], headers["x-content-type-options"]) == ("same-origin", "nosniff")


def test_only_a_looks_own_files_are_served(table):
    stranger = table.client()
    assert stranger.get("/look/lf2/look.css").headers["content-type"].startswith("text/css")
    for path in (
        "/look/lf2/%2e%2e/now.py",
        "/look/lf2/%2e%2e/%2e%2e/acid_age/look/look.css",
        "/look/lf9/look.css",
        "/static/%2e%2e/app.py",
        "/look/lf2/%00.css",
    ):
        assert stranger.get(path).status_code == 404, path


def test_a_flood_slows_only_its_sender(table, monkeypatch):
    flooder, other = table.player("Ann"), table.player("Bo")
    monkeypatch.setitem(access.REQUESTS_A_SECOND, access.Role.PLAYER, 1 / 1000)
    monkeypatch.setattr(access, "BURST_SECONDS", 3500)
    assert [flooder.get("/api/join").status_code for _ in range(5)] == [200, 200, 200, 429, 429]
    assert other.get("/api/join").status_code == table.gm.get("/api/join").status_code == 200


def test_the_table_carries_on_after_a_storage_error(table, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE", 0.1)
    player = table.player("Ann")
    with table.stream(player) as events:
        with closing(sqlite3.connect(table.path, isolation_level=None)) as other_program:
            other_program.execute("BEGIN EXCLUSIVE")
            for client in (table.gm, player):
                reply = client.post("/api", json=FEAR_CHECK)
                assert (reply.status_code, reply.json()["error"]["code"]) == (424, "storage")
                assert table.path.name in reply.text and table.path.parent.name not in reply.text
        assert table.ask(**FEAR_CHECK, dice=[6])["sheets"]["maya"]["ticks"] == 1
        assert next(events)["data"]["action"] == "fear-check"
