import pytest

from rulewright import Campaign, Invalid, NeedDice, NotAllowed
from rulewright.rulesets.little_fears import Kid


def test_undo_and_redo_to_any_depth_keep_the_dice(gm):
    states = [gm.sheets]
    for _ in range(8):
        gm.play("fear-check", kid="maya")
        states.append(gm.sheets)
    assert [gm("undo")["sheets"] for _ in range(8)] == states[-2::-1]
    assert [gm("redo")["sheets"] for _ in range(8)] == states[1:]
    with pytest.raises(NotAllowed, match="nothing to redo"):
        gm("redo")


def test_undo_stops_at_the_start(gm):
    gm("undo")
    assert gm("undo")["sheets"] == {}
    with pytest.raises(NotAllowed, match="nothing to undo"):
        gm("undo")


def test_an_earlier_event_takes_its_dependents_with_it(gm):
    first = gm.play("hurt", kid="maya", boxes=1)["event"]["id"]
    gm.play("hurt", kid="sam", boxes=2)
    later = gm.play("hurt", kid="maya", boxes=3)["event"]["id"]
    assert [event["id"] for event in gm("dependents", event=first)["events"]] == [later]
    with pytest.raises(NotAllowed, match="1 later event"):
        gm("undo", event=first)
    sheets = gm("undo", event=first, cascade=True)["sheets"]
    assert (sheets["maya"]["damage"], sheets["sam"]["damage"]) == (0, 2)
    assert gm("redo")["sheets"]["maya"]["damage"] == 4
    assert gm("undo")["sheets"]["maya"]["damage"] == 1


def test_a_removed_sheet_comes_back_in_its_place(gm):
    assert list(gm.play("remove", sheet="maya")["sheets"]) == ["sam"]
    assert list(gm("undo")["sheets"]) == ["maya", "sam"]


def test_several_sheets_are_one_event(gm):
    reply = gm("play", action="fear-check", each=["maya", "sam"], dice=[6, 6])
    assert reply["outcome"]["each"]["sam"]["result"] == "success"
    assert [sheet["ticks"] for sheet in gm("undo")["sheets"].values()] == [0, 0]


def test_a_player_undoes_only_her_own_and_only_while_nothing_depends_on_it(gm, ana, bo):
    ana.play("fear-check", [6], kid="maya")
    theirs = bo.play("fear-check", [6], kid="sam")["event"]["id"]
    with pytest.raises(NotAllowed, match="Only the GM"):
        ana("undo", event=theirs)
    assert ana("undo")["sheets"]["maya"]["ticks"] == 0
    with pytest.raises(NotAllowed, match="nothing to redo"):
        bo("redo")
    assert ana("redo")["sheets"]["maya"]["ticks"] == 1
    gm.play("sleep", kid="maya")
    with pytest.raises(NotAllowed, match="depends on it"):
        ana("undo", cascade=True)


def test_amending_keeps_each_pools_faces(gm):
    gm.play("fear-check", [1, 5], kid="maya")
    with pytest.raises(NeedDice, match="2d6, keeping the higher"):
        gm("amend", args={"qualities": ["Brave"]}, dice=[])
    amended = gm("amend", args={"qualities": ["Brave"]}, dice=[2])
    assert [pool["faces"] for pool in amended["event"]["pools"]] == [[1, 2], [5]]
    assert amended["outcome"]["reaction"] == "faint"
    assert gm("amend", args={"difficulty": -2})["sheets"]["maya"]["ticks"] == 1
    assert gm("amend", args={"difficulty": -3})["sheets"]["maya"]["ticks"] == 1
    gm("undo")
    assert gm("undo")["sheets"]["maya"]["just_failed_fear"] is True
    assert gm("redo")["sheets"]["maya"]["ticks"] == 1


def test_forcing_a_result_brings_its_consequences(gm):
    gm.play("fear-check", [6], kid="maya")
    forced = gm("amend", force="failure", dice=[6])
    assert (forced["sheets"]["maya"]["fear"], forced["sheets"]["maya"]["ticks"]) == (1, 0)
    assert gm("undo")["sheets"]["maya"]["ticks"] == 1
    with pytest.raises(Invalid, match="Did you mean 'success'"):
        gm("amend", force="sucess")


def test_forcing_goes_past_what_the_dice_could_show(warlord):
    warlord.play("react", [1, 1, 1], target="brakka", stat="fierce", difficulty=5, increment=1)
    assert warlord("amend", force="success")["sheets"]["brakka"]["damage"] == 0


def test_options_change_mid_campaign_and_can_be_undone(gm):
    assert "Tick limit 10 → 1" in gm("options", options={"tick_limit": 1})["narration"]
    assert gm.play("fear-check", [6], kid="maya")["sheets"]["maya"]["fear"] == 1
    gm("undo")
    gm("undo")
    assert gm.play("fear-check", [6], kid="maya")["sheets"]["maya"]["fear"] == 0
    with pytest.raises(NotAllowed, match="don't fit"):
        gm("options", rules="acid-age")


def test_a_key_makes_a_retry_safe(gm):
    request = {"action": "hurt", "args": {"kid": "maya", "boxes": 1}, "key": "k"}
    first = gm("play", **request)
    gm.play("hurt", kid="sam", boxes=1)
    assert gm("play", **request) == first
    assert gm.sheets["maya"]["damage"] == 1
    with pytest.raises(Invalid, match="different request"):
        gm("play", **request | {"args": {"kid": "maya", "boxes": 2}})


def test_the_log_pages(gm):
    for number in range(5):
        gm("note", text=f"note {number}")
    page = gm("log", after=3, limit=2)
    assert ([event["narration"] for event in page["events"]], page["more"]) == (["note 1", "note 2"], True)
    assert [event["narration"] for event in gm("log", latest=True, limit=1)["events"]] == ["note 4"]


def test_a_campaign_from_python(tmp_path):
    with Campaign.create(tmp_path / "c", "lf2", {"quiz_target": 8}) as campaign:
        campaign.add([Kid(name="Zoë Ann", age=9, feet=3)])
        assert campaign.play("quiz", kid="zoe_ann", stat="feet", dice=[4]).result == "failure"
        campaign.play("hurt", kid="zoe_ann", boxes=2)
        campaign.undo()
    with Campaign.open(tmp_path / "c") as campaign:
        campaign.redo()
        assert campaign.sheets["zoe_ann"].damage == 2
        assert [event.kind for event in campaign.log()] == ["add", "play", "play", "undo", "redo"]


def test_undoing_damage_leaves_an_enemy_hidden(warlord):
    damage = warlord.play("damage", target="beast", amount=3)["event"]["id"]
    warlord("hide", sheet="beast")
    assert warlord("undo", event=damage)["sheets"]["beast"]["damage"] == 0
    assert warlord("show")["hidden"] == ["beast"]


def test_an_amendment_is_played_on_the_sheet_as_it_was(gm):
    quiz = gm.play("quiz", [4], kid="maya", stat="feet")["event"]["id"]
    gm.play("set", sheet="maya", values={"feet": 1})
    amended = gm("amend", event=quiz, args={"difficulty": -1})
    assert (amended["outcome"]["total"], amended["sheets"]["maya"]["feet"]) == (7, 1)


def test_an_amendment_that_changes_more_takes_what_then_depends_on_it(gm):
    check = gm.play("fear-check", [6], kid="maya")["event"]["id"]
    gm.play("set", sheet="maya", values={"fear": 5})
    with pytest.raises(NotAllowed, match="1 later event"):
        gm("amend", event=check, force="failure", dice=[6])
    assert gm("amend", event=check, force="failure", dice=[6], cascade=True)["sheets"]["maya"]["fear"] == 1


def test_a_cost_is_forced_with_the_stakes_raised_in_the_same_amendment(gm):
    gm.play("quiz", [6], kid="maya", stat="feet")
    assert gm("amend", force="cost", args={"high_stakes": True})["outcome"]["result"] == "cost"


def test_undo_names_what_it_would_take_back(gm, ana):
    assert ana.view.undoable is None
    ana.play("create", kid="kit", name="Kit", age=8)
    gm.play("hurt", kid="sam", boxes=1)
    assert (ana.view.undoable.summary, ana.view.undoable.removes) == ("Make a kid", ["Kit"])
    ana("undo")
    assert (ana.view.undoable, ana.view.redoable.title, gm.view.undoable.summary) == (None, "Make a kid", "Hurt: Sam")
