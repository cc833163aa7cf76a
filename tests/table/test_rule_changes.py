import pytest

from rulewright import NotAllowed

CHARMS = {
    "name": "Charms",
    "extends": "lf2",
    "fields": {"luck": {"start": 2, "high": 3}},
    "actions": {"rub": {"steps": [{"set": "who.luck", "to": "who.luck - 1"}]}},
}


def test_a_house_rule_comes_and_goes_in_one_event_with_nothing_lost(gm, ana):
    plain = gm.sheets
    assert gm("options", rules=CHARMS)["narration"].startswith("The rules change: they gain Luck and Rub.")
    assert "event" not in gm("options", rules=CHARMS)
    ana.play("rub", who="maya")
    gm("play", action="rub", args={"who": "maya"}, secret=True)
    gm("ask", action="rub", args={"who": "maya"})
    with_luck = (gm.sheets, ana.sheets)

    assert gm("options", rules="lf2")["sheets"] == plain
    assert (gm("show")["secrets"], ana.ended) == ({}, ["Rub: Maya is dropped: the rules have changed."])
    gm("undo")
    assert (gm.sheets, ana.sheets) == with_luck
    assert [gm("undo")["sheets"] for _ in range(3)][-1] == plain


def test_rules_are_not_redone_over_a_sheet_that_they_never_converted(gm):
    gm("options", rules=CHARMS)
    gm("undo")
    gm("add", sheets={"kit": {"age": 8}})
    with pytest.raises(NotAllowed, match="changed since"):
        gm("redo")


def test_a_campaign_moves_from_lf1_to_lf2_with_its_secrets(host):
    gm = host("lf1", {"maya": {"name": "Maya", "age": 9, "soul": 7}, "sam": {"name": "Sam", "age": 7}})
    ana, before = gm.seat("Ana", "maya"), gm.sheets
    gm("evening", do="start")
    gm("play", action="set", args={"sheet": "maya", "values": {"fear": 3, "soul": 4}}, secret=True)
    preview = gm("preview-rules", rules="lf2")
    moved = gm("options", rules="lf2")
    assert moved["narration"] == preview["narration"]
    assert "lf1 → lf2" in moved["narration"]
    assert "Soul 7" in ana.log[-1]["narration"]
    assert [(sheets["maya"]["ticks"], sheets["maya"]["fear"]) for sheets in (gm.sheets, ana.sheets)] == [(0, 3), (0, 0)]
    assert gm("evening", do="end")["narration"] == "Evening 1 ends. No sheet has changed."
    assert [gm("undo")["sheets"] for _ in range(3)][-1] == before


def test_undoing_rules_takes_the_arrival_of_a_sheet_that_has_their_counters(gm, ana):
    gm("add", sheets={"kit": {"age": 8}}, secret=True)
    change = gm("options", rules=CHARMS)["event"]["id"]
    gm("reveal", sheet="kit")
    before = (gm.sheets, ana.sheets)
    assert "luck" not in gm("undo", event=change, cascade=True)["sheets"]["kit"]
    assert list(ana.sheets) == ["maya", "sam"]
    assert (gm("redo")["sheets"], ana.sheets) == before


def test_undoing_an_option_leaves_a_hidden_sheet_that_was_added_since(gm):
    change = gm("options", options={"tick_limit": 12})["event"]["id"]
    gm("add", sheets={"kit": {"age": 8}}, hidden=True)
    assert "kit" in gm("undo", event=change)["sheets"]
