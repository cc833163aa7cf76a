"""Starting, stopping, and choosing the campaign."""

import asyncio
import mimetypes
import os
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from rulewright.table import Campaign
from rulewright.web.server.serving import Server


def titles(listing):
    return {each["title"]: each["current"] for each in listing.json()["campaigns"]}


def test_the_first_start_is_on_the_demos_and_the_next_on_the_last_played(serve):
    table = serve(None)
    assert titles(table.gm.get("/api/campaigns")) == {"The House on Alder Lane": True, "Ambush at the Ford": False}
    assert table.ask("show")["rules"] == "lf2"
    table.gm.post("/api/campaigns", json={"title": "../Ours", "rules": "lf1", "options": {"die": 8}})
    assert table.host.path == table.host.recent.folder / "ours.rulewright"
    shown = table.restart().ask("show")
    assert (shown["title"], shown["rules"], shown["options"]["die"]) == ("../Ours", "lf1", 8)


def test_each_campaign_has_its_own_players(serve):
    table = serve()
    player = table.player("Ann")
    [first] = table.gm.get("/api/campaigns").json()["campaigns"]
    with table.stream(player) as messages:
        listing = table.gm.post("/api/campaigns", json={"rules": "acid-age", "demo": True})
        assert [message["event"] for message in messages] == ["reload"]
    assert titles(listing) == {"Ambush at the Ford": True, "The House on Alder Lane": False}
    assert player.post("/api", json={"op": "show"}).status_code == 401
    table.gm.post("/api/campaigns/open", json={"id": first["id"]})
    assert "maya" in table.ask("show", player)["sheets"]


def test_a_campaign_that_wont_open_leaves_the_table_as_it_was(serve):
    table = serve(None)
    (table.host.recent.folder / "broken.rulewright").write_bytes(b"not a campaign" * 100)
    broken = table.gm.get("/api/campaigns").json()["campaigns"][-1]
    assert broken["problem"].startswith("broken.rulewright is not a Rulewright campaign")
    assert table.gm.post("/api/campaigns/open", json={"id": broken["id"]}).status_code == 424
    assert table.gm.post("/api/campaigns/open", json={"id": str(table.host.path)}).status_code == 400
    assert "maya" in table.ask("show")["sheets"]


def command(tmp_path, *words):
    Campaign.demo(path := tmp_path / "game.rulewright", "lf2").close()
    return subprocess.Popen(
        [sys.executable, "-m", "rulewright", "-c", path, *words, "--no-open"],
        env=os.environ | {"RULEWRIGHT_GM_TOKEN": "open sesame/1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


@pytest.mark.skipif(os.name != "posix", reason="Sends a signal.")
@pytest.mark.parametrize(("name", "page"), [("serve", "/"), ("lab", "/lab")])
def test_the_command_prints_its_link_and_stops_quietly_on_ctrl_c(tmp_path, name, page):
    with command(tmp_path, name, "--port", "0") as server:
        try:
            link = next(line.strip() for line in server.stdout if "http://" in line)
            with httpx.Client(base_url=link.partition("/enter/")[0], trust_env=False, timeout=30) as browser:
                assert browser.get(link).headers["location"] == page
                asked = {"op": "odds", "notation": "2d6"}
                reply = browser.post("/api", json=asked, headers={"Authorization": "Bearer open sesame/1"})
                assert reply.json()["mean"] == "7"
                with browser.stream("GET", "/api/events"):
                    server.send_signal(signal.SIGINT)
                    assert server.communicate(timeout=30)[1] == ""
            assert server.returncode == 0
        finally:
            server.kill()


def test_a_busy_port_gets_a_clear_message(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with command(tmp_path, "serve", "--port", str(port)) as server:
            assert server.communicate(timeout=60)[1].startswith(f"Error: Port {port} is in use")
    assert server.returncode == 1


def test_a_file_has_its_type_whatever_windows_registry_says(serve, monkeypatch):
    mimetypes.init()
    for suffix in (".js", ".css", ".svg"):
        monkeypatch.setitem(mimetypes.types_map, suffix, "text/plain")
    browser = serve().client()
    files = ("/static/table.js", "/lab/static/lab.js", "/look/lf2/look.css", "/look/lf2/star.svg")
    types = [browser.get(file).headers["content-type"].partition(";")[0] for file in files]
    assert types == ["text/javascript", "text/javascript", "text/css", "image/svg+xml"]


def test_the_table_does_not_run_on_the_systems_usual_loop(tmp_path, monkeypatch):
    """On Windows, that one stops listening when a phone drops off at the wrong moment."""
    Campaign.demo(path := tmp_path / "game.rulewright", "lf2").close()
    monkeypatch.setattr(asyncio.events, "new_event_loop", lambda: pytest.fail("The usual loop was asked for."))
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    server = Server(path, 0)
    server.run(server.stop)
