import json

import pytest

from rulewright import Campaign, NotAllowed
from rulewright.common.errors import Forbidden


def test_a_claim_is_logged_gives_no_notes_and_can_be_given_back(warlord):
    ana = warlord.seat("Ana")
    assert ana("claim", sheet="beast")["sheets"]["beast"]["notes"] == ""
    assert warlord.log[-1]["narration"] == "Ana plays Beast."
    assert ana.play("write-notes", sheet="beast", notes="likes me")["sheets"]["beast"]["notes"] == "likes me"
    shown = warlord("show")
    assert (shown["sheets"]["beast"]["notes"], shown["player_notes"]) == ("fears fire", {"beast": "likes me"})
    assert ana("undo")["sheets"]["beast"]["notes"] == ""
    ana("redo")
    assert ana("release", sheet="beast")["narration"] == "Ana gives Beast back."
    assert ana("claim", sheet="beast")["sheets"]["beast"]["notes"] == "likes me"
    assert "fears fire" not in str(ana.all_she_sees())

    warlord("assign", sheet="beast", player=ana.actor.id)
    assert ana.sheets["beast"]["notes"] == "fears fire\n\nlikes me"


def test_a_removed_players_notes_stay_with_the_gm(gm, ana):
    ana.play("write-notes", sheet="maya", notes="diary")
    gm("remove-player", player=ana.actor.id)
    cy = gm.seat("Cy")
    assert (cy("claim", sheet="maya")["sheets"]["maya"]["notes"], gm.sheets["maya"]["notes"]) == ("", "diary")


def test_undo_brings_a_claimant_no_notes_from_before_her_claim(warlord):
    cleared = warlord.play("write-notes", sheet="beast", notes="")["event"]["id"]
    ana = warlord.seat("Ana")
    ana("claim", sheet="beast")
    warlord("undo", event=cleared)
    assert (ana.sheets["beast"]["notes"], warlord.sheets["beast"]["notes"]) == ("", "fears fire")


def test_with_claims_closed_only_playable_sheets_can_be_taken(warlord):
    ana = warlord.seat("Ana")
    assert ana("show")["offered"] == []
    warlord("settings", values={"open_claims": False})
    warlord("offer", sheet="brakka")
    assert ana("show")["offered"] == ["brakka"]
    with pytest.raises(Forbidden, match="not free"):
        ana("claim", sheet="beast")
    with pytest.raises(Forbidden):
        ana("offer", sheet="beast")
    ana("claim", sheet="brakka")
    assert ana("show")["offered"] == []


def test_a_demo_offers_its_party_and_not_its_enemies(tmp_path):
    with Campaign.demo(tmp_path / "demo", "acid-age") as campaign:
        assert [seen.id for seen in campaign.view().offered] == ["brakka", "ilse", "orrin"]


@pytest.mark.parametrize("name", ["GM", " gm", "The G.M.", "ana", "A\u200bna", "\u200b"])
def test_nobody_joins_under_anothers_name(gm, ana, name):
    with pytest.raises(NotAllowed):
        gm("seat", name=name)


def test_a_seat_comes_with_a_token_that_the_file_does_not_hold(gm, ana):
    seat = gm("seat", name="Bot")
    assert gm("show")["players"][-1] == {"id": seat["player"], "name": "Bot", "sheets": []}
    assert seat["token"] not in json.dumps(gm.log) + gm.campaign.path.read_text("latin-1")
    with pytest.raises(Forbidden):
        ana("seat", name="Another")


def test_sheets_of_one_name_can_be_told_apart(gm, ana, bo):
    with pytest.raises(NotAllowed, match="already a Maya"):
        bo.play("rename", sheet="sam", name="Maya")
    gm("add", sheets={"twin": {"name": "Maya", "age": 9}})
    assert [seen.label for seen in bo.view.sheets.values()] == ["Maya (Ana)", "Sam", "Maya (twin)"]
