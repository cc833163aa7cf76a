"""What an undo or an amendment takes with it, and getting it all back."""

import pytest

from rulewright import NotAllowed
from rulewright.table.history import redo


def id_of(reply):
    return reply["event"]["id"]


def taken(gm, event):
    return [each["id"] for each in gm("dependents", event=event)["events"]]


def in_effect(gm):
    return [each["id"] for each in gm.log if each["in_effect"] and not each["amended"]]


def test_a_later_event_goes_only_if_it_would_have_gone_differently(gm):
    change = id_of(gm("options", options={"quiz_target": 8}))
    gm.play("hurt", kid="sam", boxes=1)
    gm("options", options={"tick_limit": 12})
    gm.play("quiz", [6], kid="maya", stat="feet")
    near = id_of(gm.play("quiz", [4], kid="maya", stat="feet"))
    assert taken(gm, change) == [near]
    gm("undo", event=change, cascade=True)
    options = gm("show")["options"]
    assert (options["quiz_target"], options["tick_limit"], gm.sheets["sam"]["damage"]) == (7, 12, 1)


def test_a_setting_is_undone_apart_from_the_others(gm):
    first = id_of(gm("settings", values={"odds": False}))
    gm("settings", values={"gm_rolls": True})
    gm("undo", event=first)
    assert [gm("show")["settings"][name] for name in ("odds", "gm_rolls")] == [True, True]


def test_an_amendment_shows_its_plan_and_then_does_just_that(gm):
    first = id_of(gm.play("fear-check", [6], kid="sam"))
    belief = id_of(gm.play("belief", [1], kid="sam"))
    second = id_of(gm.play("fear-check", [6], kid="sam"))
    before, standing, force = gm.sheets, in_effect(gm), {"event": first, "force": "failure"}
    plan = gm("amend", **force, plan="")["plan"]
    assert ([each["id"] for each in plan["events"]], gm.sheets) == ([belief, second], before)

    third = id_of(gm.play("fear-check", [6], kid="sam"))
    newer = gm("amend", **force, plan=plan["id"])["plan"]
    assert [each["id"] for each in newer["events"]] == [belief, second, third]
    before, standing = gm.sheets, in_effect(gm)
    amended = id_of(gm("amend", **force, plan=newer["id"]))
    assert in_effect(gm) == [*standing[:-4], amended]
    after = gm.sheets
    assert (gm("undo")["sheets"], in_effect(gm)) == (before, standing)
    assert (gm("redo")["sheets"], in_effect(gm)) == (after, [*standing[:-4], amended])


def test_the_new_dice_of_an_amendment_stand_while_she_thinks(gm):
    first = id_of(gm.play("fear-check", [6], kid="sam"))
    gm.play("set", sheet="sam", values={"fear": 5})  # it goes only if the Fear table gives Fear
    gm.play("fear-check", [6], kid="sam")
    assert len({gm("amend", event=first, force="failure", plan="")["plan"]["id"] for _ in range(20)}) == 1


def test_an_amendment_with_the_same_result_takes_nothing(gm):
    first = id_of(gm.play("fear-check", [6], kid="maya"))
    gm.play("fear-check", [6], kid="maya")
    assert gm("amend", event=first, args={"difficulty": 1})["sheets"]["maya"]["ticks"] == 2


def test_redo_straight_after_an_undo_always_works(gm):
    check = id_of(gm.play("fear-check", [6], kid="sam"))
    gm.play("hurt", kid="sam", boxes=3)
    before = gm.sheets
    assert gm("undo", event=check, cascade=True)["sheets"]["sam"]["ticks"] == 0
    assert gm("redo")["sheets"] == before

    gm.play("write-notes", sheet="maya", notes="mine")
    gm("options", options={"tick_limit": 12})
    before = gm.sheets
    assert gm("undo", event=1, cascade=True)["sheets"] == {}
    gm("note", text="Oops.")
    assert gm("redo")["sheets"] == before


def test_after_other_events_redo_works_if_it_makes_the_same_changes(gm):
    gm.play("fear-check", [6], kid="maya")
    gm("undo")
    gm.play("hurt", kid="maya", boxes=1)
    assert gm("redo")["sheets"]["maya"]["ticks"] == 1
    gm("undo")
    gm.play("hurt", kid="maya", boxes=2)
    assert gm.view.redoable is None
    with pytest.raises(NotAllowed, match="changed since"):
        gm("redo")


def test_an_event_from_a_fight_that_has_ended_can_be_amended(warlord):
    warlord.play("start-encounter")
    check = id_of(warlord.play("check", target="brakka", stat="fierce"))
    warlord.play("next")
    warlord.play("end-encounter")
    assert warlord("amend", event=check, args={"bonus": -1})["event"]["pools"][0]["count"] == 2
    assert warlord("show")["order"] is None


def test_an_amendment_uses_the_rules_as_they_were(gm):
    rub = {"steps": [{"set": "who.luck", "to": "who.luck - 1"}]}
    gm("options", rules={"extends": "lf2", "fields": {"luck": {"start": 2}}, "actions": {"rub": rub}})
    gm.play("rub", who="maya")
    quiz = id_of(gm.play("quiz", [4], kid="maya", stat="feet"))
    gm("options", rules="lf2", options={"quiz_target": 9})
    amended = gm("amend", event=quiz, args={"difficulty": -1})
    assert (amended["outcome"]["target"], "luck" in amended["sheets"]["maya"]) == (6, False)


def test_showing_a_secret_roll_does_not_change_it(gm, ana):
    check = gm.secretly("fear-check", [4], kid="maya")["event"]
    gm("options", options={"quiz_target": 8})
    gm("amend", event=check["id"], secret=False)
    assert (ana.log[-1]["outcome"], ana.sheets["maya"]["ticks"]) == (check["outcome"], 1)


def test_showing_a_secret_event_takes_nothing_and_gives_away_no_later_one(gm, ana):
    gm.play("set", sheet="maya", values={"muscle": 6})
    first = id_of(gm.secretly("hurt", kid="maya", boxes=1))
    gm.play("hurt", kid="maya", boxes=2)
    gm.secretly("hurt", kid="maya", boxes=4)
    assert (gm("amend", event=first, secret=False)["sheets"]["maya"]["damage"], ana.sheets["maya"]["damage"]) == (7, 3)
    assert (gm("undo")["sheets"]["maya"]["damage"], ana.sheets["maya"]["damage"]) == (7, 2)


def test_an_amendment_that_needs_a_secret_asks_first(gm, ana):
    gm.secretly("set", sheet="maya", values={"fear": 10})
    gm.play("fear-check", [6], kid="maya")
    with pytest.raises(NotAllowed, match="give away a secret: Maya: Fear 0 → 10"):
        gm("amend", force="failure", dice=[6], cascade=True)
    gm("amend", force="failure", dice=[6], reveal=True)
    assert ana.sheets["maya"]["fear"] == 10


def test_undoing_a_secret_event_leaves_what_players_saw(gm, ana):
    gm.play("set", sheet="maya", values={"muscle": 6})
    secret = id_of(gm.secretly("hurt", kid="maya", boxes=1))
    open_hurt = id_of(gm.play("hurt", kid="maya", boxes=2))
    before = ana.all_she_sees()
    assert gm("undo", event=secret, plan="")["sheets"]["maya"]["damage"] == 2
    assert (ana.all_she_sees(), gm("show")["standing"]) == (before, [])
    assert gm("redo")["sheets"]["maya"]["damage"] == 3
    gm("undo", event=secret)
    assert gm("undo", event=open_hurt)["sheets"]["maya"]["damage"] == ana.sheets["maya"]["damage"] == 0


def test_the_plan_says_where_the_worlds_would_then_disagree(gm, ana):
    secret = id_of(gm.secretly("hurt", kid="maya", boxes=3))
    gm("play", action="quiz", args={"kid": "maya", "stat": "feet"}, reveal=True)
    plan = gm("undo", event=secret, plan="")["plan"]
    assert plan["events"] == []
    assert ["Quiz: Maya stays" in plan["warnings"][0], "Maya: Hurt 3 → 0" in plan["warnings"][1]] == [True, True]
    gm("undo", event=secret, plan=plan["id"])
    assert (gm.sheets["maya"]["damage"], ana.sheets["maya"]["damage"]) == (0, 3)


def test_a_players_undo_is_offered_only_while_it_would_work(gm, ana):
    check = id_of(ana.play("fear-check", [6], kid="maya"))
    gm.secretly("fear-check", [6], kid="maya")
    gm.play("hurt", kid="sam", boxes=1)
    assert ana.view.undo_offer.id == check
    gm.play("sleep", kid="maya")
    assert ana.view.undo_offer is None
    gm("undo")
    assert ana.view.undo_offer.id == check
    gm("amend", event=gm.log[-5]["id"], args={"difficulty": -1})
    assert ana.view.undo_offer is None


def test_a_secret_roll_that_was_played_again_is_shown_as_it_goes_now(gm, ana):
    ana.play("fear-check", [6], kid="maya")
    secret = id_of(gm.secretly("fear-check", [1, 1], kid="maya"))
    now = ana("undo") and gm.log[-1]["narration"].partition("Played again in secret: ")[2]
    gm("amend", event=secret, secret=False)
    assert ana.log[-1]["narration"] == now


def test_what_came_out_stays_out_when_showing_its_secret_event_is_undone(gm, ana):
    made = id_of(gm.secretly("create", kid="kit", age=8))
    hurt = id_of(gm.secretly("hurt", kid="maya", boxes=1))
    for sheet in ("kit", "maya"):
        gm("reveal", sheet=sheet)
    before = ana.sheets
    for event in (made, hurt):
        gm("amend", event=event, secret=False)
        gm("undo")
    assert (ana.sheets, gm("show")["standing"]) == (before, [])


def test_secret_events_do_not_use_up_a_players_time_to_redo(gm, ana, monkeypatch):
    monkeypatch.setattr(redo, "OFFERED_FOR", 1)
    ana.play("sleep", kid="maya")
    ana("undo")
    for secret, offered in ((True, True), (True, True), (False, True), (False, False)):
        gm("note", text="Time passes.", secret=secret)
        assert (ana.view.redoable is not None) == offered


def test_redo_of_a_reveal_is_offered_only_if_it_would_work(warlord):
    warlord("add", sheets={"lurker": {}}, secret=True)
    shown = id_of(warlord("reveal", sheet="lurker"))
    warlord("options", rules={"extends": "acid-age", "fields": {"luck": {"start": 1}}})
    warlord("undo", event=shown)
    warlord.play("start-encounter")
    assert warlord.view.redoable is None
    with pytest.raises(NotAllowed, match="changed since"):
        warlord("redo")
