"""A player who is elsewhere, through a real HTTPS proxy that is set up as the manual says."""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.pictures import picture_file

CADDY = shutil.which("caddy", path=Path(sys.executable).parent) or shutil.which("caddy")
MANUAL = Path(__file__).parents[3] / "docs/playing/server.md"
# All that differs from the recipe: it keeps to loopback, and makes its own certificate.
ON_LOOPBACK = """{
	admin off
	default_bind 127.0.0.1
	auto_https disable_redirects
	local_certs
	skip_install_trust
}
"""
COUNT_CALLS = """() => {
    window.calls = [];
    navigator.vibrate = () => calls.push("vibrate");
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function () { calls.push("chime"); start.call(this); };
}"""


@contextmanager
def proxy(folder, public, port):
    recipe = re.search(r'title="Caddyfile"\n(.*?)```', MANUAL.read_text("utf-8"), re.DOTALL)[1]
    recipe = recipe.replace("table.example.org", public).replace(":7700", f":{port}")
    (folder / "Caddyfile").write_text(ON_LOOPBACK + recipe, encoding="utf-8")
    own = dict.fromkeys(["HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder))
    known = any(folder.glob("caddy/certificates/*/*/*.crt"))
    with subprocess.Popen([CADDY, "run"], cwd=folder, env=own, stderr=subprocess.PIPE, text=True) as caddy:
        try:
            ready = "serving initial configuration" if known else "certificate obtained successfully"
            assert any(ready in line for line in caddy.stderr), "Caddy didn't start."
            yield
        finally:
            caddy.kill()


def is_shown(picture):
    picture.evaluate("image => image.decode()")
    return picture.evaluate("image => image.naturalWidth") == 40


@pytest.mark.skipif(not CADDY and not os.environ.get("CI"), reason="Needs Caddy, which `make test` installs on Debian.")
def test_a_friend_joins_by_the_copied_link_and_plays_through_a_proxy(table, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        public = f"table.test:{free.getsockname()[1]}"
    table = table("lf2", public_url=f"https://{public}")
    gm, robin = table.gm(), table.screen(ignore_https_errors=True)
    gm.context.grant_permissions(["clipboard-read", "clipboard-write"])
    gm.press(gm.page.locator("#phones"))
    gm.choose("Copy the link")
    expect(gm.dialog.get_by_role("button", name="Copied")).to_be_visible()
    link = gm.page.evaluate("navigator.clipboard.readText()")
    assert link.startswith(f"https://{public}/enter/")
    gm.finish("Close")

    with proxy(tmp_path, public, table.server.port):
        robin.join(link, "Robin", "Maya")
        assert {cookie["secure"] for cookie in robin.context.cookies()} == {True}
        table.server.ask("roll", notation="1d6 + 40", dice=[2])
        robin.sees("42")

        robin.open("More for Maya")
        photograph = {"name": "me.jpg", "mimeType": "image/jpeg", "buffer": b"Dear diary"}
        robin.dialog.get_by_label("Add a portrait").set_input_files(photograph)
        expect(robin.dialog.locator(".problem")).to_contain_text("is not a JPEG")
        robin.dialog.get_by_label("Add a portrait").set_input_files(photograph | {"buffer": picture_file("JPEG")})
        assert all(is_shown(screen.page.get_by_alt_text("Maya's portrait")) for screen in (gm, robin))

    expect(robin.page.locator("#offline")).to_be_visible()
    table.edit("maya", fear=2)
    with proxy(tmp_path, public, table.server.port):
        robin.sees("Fear 0 → 2")
        expect(robin.page.locator("#offline")).to_be_hidden()
        robin.open("Belief")
        robin.finish("Roll")
        gm.sees("Maya, Spirit 3")
        robin.page.goto("about:blank")
    robin.forgive_lost_connections()


def test_a_request_calls_a_player_whose_tab_is_hidden(table):
    table = table("lf2")
    robin = table.phone("Robin", "Maya")
    page, title = robin.page, robin.page.title()
    page.evaluate(COUNT_CALLS)

    def is_asked():
        page.evaluate("calls = []")
        robin.set_hidden(True)
        page.evaluate("performance.now = (now => () => now() + 60_000)(performance.now.bind(performance))")
        asked = table.server.ask("ask", action="belief", args={"kid": "maya"})
        expect(page).to_have_title("● The table is waiting for you")
        table.server.ask("cancel", request=asked["requests"][0]["id"])
        expect(robin.request).to_be_hidden()
        assert page.title() == title
        return page.evaluate("calls")

    assert is_asked() == []
    robin.open("Menu")
    robin.finish("Chime and vibrate when I'm asked to roll", "Close")
    page.wait_for_function("() => calls.includes('chime')")  # so that she hears what it sounds like
    assert is_asked() == ["vibrate", "chime"]
