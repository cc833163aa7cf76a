"""Campaigns and exports of each format open whole.

The files in the format folders are never made again: they stand for what people already have. Beside each campaign
is its export, and what the GM and each player saw of it under the release that made it.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rulewright import Campaign, Invalid
from rulewright.protocol import answer
from rulewright.table import GM
from rulewright.transfer.campaigns import restore_campaign

FOLDERS = sorted(Path(__file__).parent.glob("format-*"))


@pytest.fixture(
    params=[(folder, kind) for folder in FOLDERS[:2] for kind in ("file", "export")],
    ids=lambda it: f"{it[0].name} {it[1]}",
)
def stored(request, tmp_path):
    """Opens a stored campaign, checks what everyone sees, and gives a way to make requests as each of them."""
    (folder, kind), opened = request.param, []

    def open_whole(name):
        path = tmp_path / name
        if kind == "file":
            shutil.copy(folder / f"{name}.sqlite", path)
        else:
            restore_campaign((folder / f"{name}.export.json").read_bytes(), name, path)
        opened.append(campaign := Campaign.open(path))
        people = {"": GM} | {player.id: campaign.view().player(player.id) for player in campaign.view().players}
        for id, seen in json.loads((folder / f"{name}.seen.json").read_text("utf-8")).items():
            shown = answer({"op": "show"}, campaign, people[id])
            log = answer({"op": "log"}, campaign, people[id])["events"]
            assert [[event["id"], event["narration"], event["in_effect"]] for event in log] == seen["log"]
            assert all(holds(shown[part], seen[part]) for part in seen.keys() - {"log"})
        return [lambda op, who=who, **fields: answer({"op": op, **fields}, campaign, who) for who in people.values()]

    yield open_whole
    for campaign in opened:
        with campaign:
            assert campaign.check() == []
            while campaign.view().undoable:
                campaign.undo()
            assert (campaign.sheets, campaign.check()) == ({}, [])


def holds(now, then):
    """Replies may have gained fields since."""
    if isinstance(then, dict):
        return all(name in now and holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_an_evening_of_little_fears_goes_on(stored):
    gm, ana, bo = stored("kids")
    assert gm("redo")["sheets"]["maya"]["damage"] == 2
    hurt = next(event["id"] for event in gm("log")["events"] if event["title"] == "Hurt: Sam")
    sam = gm("undo", event=hurt)["sheets"]["sam"]
    assert (sam["damage"], sam["notes"]) == (0, "Saved later.")

    test, approval, secret = gm("show")["requests"]
    assert bo("answer", request=test["id"], dice=[1])["event"]["pools"][0]["faces"] == [4]
    assert gm("approve", request=approval["id"])["sheets"]["maya"]["feet"] == 3
    assert bo("answer", request=secret["id"], dice=[1])["sheets"]["sam"]["ticks"] == 1
    maya = ana("play", action="sleep", args={"kid": "maya"})["sheets"]["maya"]
    assert (maya["ticks"], maya["fear"], maya["notes"]) == (0, 0, "Her diary.")
    assert "Sam: Ticks 0 → 1." in gm("evening", do="end")["narration"]


def test_a_fight_goes_on(stored):
    gm, ana = stored("fight")
    assert gm("redo")["sheets"]["beast"]["damage"] == 3
    reply = ana("answer", request=ana("show")["requests"][0]["id"])
    assert (reply["outcome"]["difficulty"], list(reply["sheets"])) == (1, ["brakka", "beast", "rat"])
    gm("play", action="attack", args={"attacker": "lurker", "target": "brakka"})
    assert ana("show")["sheets"]["lurker"]["hidden"] is True


def test_sheets_from_before_their_game_had_a_field_keep_their_secrets_one_field_at_a_time(stored):
    gm, ana = stored("fight")
    standing, before = gm("show")["standing"], ana("show")["sheets"]
    gm("play", action="add-item", args={"target": "brakka", "item": "spear"}, secret=True)
    assert [(it["record"], it["field"]) for it in gm("show")["standing"] if it not in standing] == [
        ("sheet/brakka", "items")
    ]
    assert ana("show")["sheets"] == before
    gm("undo")
    assert (gm("show")["standing"], ana("show")["sheets"]) == (standing, before)


def test_events_on_such_sheets_replay(stored):
    gm, _ = stored("fight")
    item = gm("play", action="add-item", args={"target": "beast", "item": "net"})["event"]["id"]
    gm("undo", event=item)
    gm("play", action="add-condition", args={"sheet": "beast", "condition": "wet"})
    assert gm("redo")["sheets"]["beast"]["items"][0]["name"] == "net"
    while gm("show")["sheets"]:
        gm("undo")
    assert list(gm("redo")["sheets"]) == ["brakka", "beast", "rat"]


@pytest.mark.parametrize("stored", [(FOLDERS[1], "file"), (FOLDERS[1], "export")], indirect=True)
def test_notes_that_an_old_undo_took_along_are_redone_for_the_player_who_wrote_them(stored):
    gm, ana = stored("amended")
    gm("redo")
    assert (ana("show")["sheets"]["maya"]["notes"], gm("show")["sheets"]["sam"]["notes"]) == ("Her diary.", "He knows.")


@pytest.mark.parametrize("stored", [(FOLDERS[2], "file"), (FOLDERS[2], "export")], indirect=True)
def test_a_campaign_with_a_board_and_things_out_of_play_goes_on(stored):
    gm, ana = stored("ridge")
    assert gm("redo")["sheets"]["beast"]["damage"] == 7
    gm("onstage", sheets=["rat"])
    assert (gm("show")["sheets"]["rat"]["damage"], ana("show")["sheets"]["rat"]["damage"]) == (1, 0)
    assert gm("deploy", name="The den")["added"] == ["wolf"]
    assert "lurker" not in ana("show")["board"]["tokens"]
    gm("approve", request=gm("show")["requests"][0]["id"])
    assert ana("show")["board"]["tokens"]["lurker"] == {"x": 9, "y": 9, "base": 1}


def test_the_first_format_is_backed_up_untouched_and_its_keys_still_make_a_retry_safe(tmp_path):
    path = Path(shutil.copy(FOLDERS[0] / "kids.sqlite", tmp_path))
    retry = {"op": "play", "action": "hurt", "args": {"kid": "sam", "boxes": 1}, "key": "once"}
    with Campaign.open(path) as campaign:
        assert answer(retry, campaign)["sheets"]["sam"]["damage"] == campaign.sheets["sam"].damage == 1
        with pytest.raises(Invalid, match="different request"):
            answer(retry | {"action": "heal"}, campaign)
    (backup,) = (file for file in tmp_path.rglob("*") if file.is_file() and file != path)
    with closing(sqlite3.connect(backup)) as copy, closing(sqlite3.connect(FOLDERS[0] / "kids.sqlite")) as original:
        assert list(copy.iterdump()) == list(original.iterdump())


@pytest.mark.parametrize("kind", ["file", "export"])
def test_house_rules_with_names_that_the_game_has_since_taken(tmp_path, kind):
    """They have the counters `slots` and `items`, and the action `rest`. The last event set j's items in secret."""
    path, folder = tmp_path / "counters", FOLDERS[1]
    if kind == "file":
        shutil.copy(folder / "counters.sqlite", path)
    else:
        restore_campaign((folder / "counters.export.json").read_bytes(), "counters", path)
    with Campaign.open(path) as campaign:
        assert campaign.check() == []
        assert [(id, it.items_count, it.items) for id, it in campaign.sheets.items()] == [("k", 3, ()), ("j", 7, ())]
        seat = answer({"op": "seat", "name": "Ann"}, campaign)
        player = campaign.view().player(seat["player"])
        assert answer({"op": "show"}, campaign, player)["sheets"]["j"]["items_count"] == 0
        told = answer({"op": "play", "action": "rest", "args": {"who": "k"}, "dice": [2]}, campaign)["narration"]
        assert told.endswith("Items 3 → 7. who.items")
        for _ in range(3):
            campaign.undo()
        assert [sheet.items_count for sheet in campaign.sheets.values()] == [0, 0]
