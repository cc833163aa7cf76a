"""Getting a seat, getting it back, and losing it."""

import httpx
import pytest

from rulewright import Campaign
from rulewright.protocol import answer

SHOW = {"op": "show"}


def test_a_seat_and_the_gms_browser_outlive_a_restart(serve):
    table = serve()
    player, browser = table.player("Ann"), table.client()
    browser.get(table.gm_link)
    table.ask("claim", player, sheet="maya")
    table.restart()
    assert table.ask("play", player, action="fear-check", args={"kid": "maya"})["event"]["by"] == "Ann"
    assert "options" in table.ask("show", browser)
    stored = table.path.read_bytes()
    assert not any(
        token.encode() in stored for token in (table.token, player.cookies[f"rulewright_player_{table.host.id}"])
    )


def test_a_second_tap_on_join_makes_no_second_player(serve):
    table = serve()
    player = table.player("Ann")
    assert player.post("/api/join", json={"name": "Ann"}).json() == {
        "state": "in",
        "players": [{"id": player.id, "name": "Ann"}],
    }


@pytest.mark.parametrize("allow", [True, False])
def test_a_new_phone_gets_an_old_seat_only_if_the_gm_agrees(serve, allow):
    table = serve()
    old, new = table.player("Ann"), table.guest()
    table.ask("claim", old, sheet="maya")
    with table.stream(table.gm) as messages:
        for _ in range(2):
            assert new.post("/api/join", json={"player": old.id}).json()["state"] == "waiting"
        assert next(messages)["event"] == "lobby"
    assert new.post("/api", json=SHOW).status_code == 403
    [claim] = table.gm.get("/api/claims").json()["claims"]
    assert claim["name"] == "Ann"
    assert table.gm.post("/api/claims", json={"id": claim["id"], "allow": allow}).json() == {"claims": []}
    assert new.get("/api/join").json()["state"] == ("in" if allow else "refused")
    roll = new.post("/api", json={"op": "play", "action": "fear-check", "args": {"kid": "maya"}})
    assert roll.status_code == (200 if allow else 403)


def test_a_player_whom_another_program_removes_is_out_at_her_next_request(serve):
    table = serve()
    player = table.player("Ann")
    assert player.get("/log").status_code == 200
    with Campaign.open(table.path) as campaign:
        answer({"op": "remove-player", "player": player.id}, campaign)
    assert [player.get(path).status_code for path in ("/log", "/live", "/api/schema")] == [401] * 3


def test_a_removed_player_is_out_at_once(serve):
    table = serve()
    player = table.player("Ann")
    with table.stream(player) as messages:
        table.ask("remove-player", player=player.id)
        table.ask("note", text="After she left.", secret=False)
        assert [message["event"] for message in messages] == ["reload"]
    assert player.post("/api", json=SHOW).status_code == 401
    assert player.post("/api/join", json={"name": "Ann again"}).status_code == 401


def test_a_new_invitation_stops_the_old_one_and_keeps_the_players(serve):
    table = serve()
    player, guest = table.player("Ann"), table.guest()
    old = table.gm.get("/api/invitation").json()["local"]
    new = table.gm.post("/api/invitation", json={"renew": True}).json()["local"]
    assert [table.client().get(link).status_code for link in (old, new)] == [401, 303]
    assert guest.post("/api/join", json={"name": "Bo"}).status_code == 401
    assert player.post("/api", json=SHOW).status_code == 200


def test_phones_can_connect_only_while_the_gm_lets_them(serve, second_address):
    table = serve()
    phone, page = table.client(), f"http://{table.LAN}:{table.port}/api/join"
    for _ in range(2):
        with pytest.raises(httpx.TransportError):
            phone.get(page)
        assert table.gm.get("/api/invitation.svg").status_code == 409
        [link] = table.gm.post("/api/invitation", json={"open": True}).json()["links"]
        assert phone.get(link).status_code == 303
        assert phone.post(page, json={"name": "Ann"}).json()["state"] == "in"
        assert b"<svg" in table.gm.get("/api/invitation.svg").content
        assert table.gm.post("/api/invitation", json={"open": False}).json()["links"] == []
