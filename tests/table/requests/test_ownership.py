import json

import pytest

from rulewright import Campaign, NotAllowed
from rulewright.common.errors import Forbidden


def test_only_playable_sheets_can_be_taken(warlord):
    ana = warlord.seat("Ana")
    assert ana("show")["offered"] == []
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
