"""An open action runs on the truth and on what players see."""

import json

import pytest

from rulewright import Invalid, NeedDice, NotAllowed


def test_a_secret_that_makes_no_difference_stays(gm, ana):
    gm.play("set", sheet="maya", values={"muscle": 3})
    gm.secretly("hurt", kid="maya", boxes=1)
    assert ana.play("quiz", kid="maya", stat="feet")["event"]["revealed"] == []
    told = gm.play("hurt", kid="maya", boxes=2)["narration"]
    assert "Hurt 0 → 2" in ana.log[-1]["narration"]
    assert "Hurt 1 → 3" not in str(ana.all_she_sees())
    assert "In secret, Maya: Hurt 1 → 3" in told
    assert (ana.sheets["maya"]["damage"], gm.sheets["maya"]["damage"]) == (2, 3)


def test_one_that_does_waits_for_the_gm_who_is_told_only_what_is_needed(gm, ana):
    gm.secretly("set", sheet="maya", values={"damage": 3, "fear": 2})
    waiting = ana.play("quiz", kid="maya", stat="feet")["waiting"]
    assert (waiting["needs"], waiting["pools"], waiting["reveals"], waiting["can_cancel"]) == (
        "approval",
        [],
        [],
        False,
    )
    (request,) = gm.requests
    assert (request["reveals"], request["may_keep_secret"]) == (["Maya: Hurt 0 → 3"], True)
    event = gm.approve()["event"]
    assert event["pools"] == request["pools"]
    assert event["narration"].startswith("A secret comes out. Maya: Hurt 0 → 3")
    assert (ana.sheets["maya"]["damage"], ana.sheets["maya"]["fear"], ana.requests) == (3, 0, [])
    assert ana("undo")["sheets"]["maya"]["damage"] == 0


def test_nobody_is_asked_for_real_dice_until_the_gm_has_said(gm, ana):
    gm.secretly("hurt", kid="maya", boxes=3)
    id = ana.play("quiz", [], kid="maya", stat="feet")["waiting"]["id"]
    assert gm.approve()["waiting"]["needs"] == "dice"
    with pytest.raises(NeedDice, match="keeping the low"):
        ana("answer", request=id, dice=[])


def test_real_dice_that_were_entered_before_it_waited_are_kept(gm):
    gm.secretly("hurt", kid="maya", boxes=3)
    id = gm.play("quiz", [4], kid="maya", stat="feet")["waiting"]["id"]
    gm.approve()
    with pytest.raises(NeedDice) as need:
        gm("answer", request=id, dice=[])
    assert gm("answer", request=id, dice=[6] * need.value.count)["event"]["pools"][0]["faces"][0] == 4


def test_she_may_keep_it_secret_or_refuse(gm, ana, bo):
    gm.secretly("hurt", kid="maya", boxes=3)
    ana.play("fear-check", kid="maya")
    sheets = ana.sheets
    assert gm.approve(secret=True)["event"]["secret"] is True
    assert (ana.sheets, ana.requests, ana.ended) == (sheets, [], ["Fear check: Maya. Only the GM sees the result."])
    gm("cancel", request=ana.play("quiz", kid="maya", stat="feet")["waiting"]["id"])
    assert (ana.sheets, ana.ended[-1]) == (sheets, "The GM refuses Quiz: Maya.")


def test_the_gms_own_action_waits_unseen_or_goes_ahead_with_reveal(gm, ana):
    gm.secretly("hurt", kid="maya", boxes=3)
    before, quiz = ana.all_she_sees(), {"action": "quiz", "args": {"kid": "maya", "stat": "feet"}}
    assert gm("preview", **quiz)["reveals"] == ["Maya: Hurt 0 → 3"]
    waiting = gm("play", **quiz)["waiting"]
    assert gm("play", **quiz)["waiting"] == waiting
    assert ana.all_she_sees() == before
    assert gm("play", **quiz, reveal=True)["event"]["pools"] == waiting["pools"]
    assert (gm.requests, ana.sheets["maya"]["damage"]) == ([], 3)
    with pytest.raises(NotAllowed, match="Only the GM"):
        ana("play", **quiz, reveal=True)


def test_from_python_it_waits_until_it_is_played_with_reveal(gm):
    gm.secretly("hurt", kid="maya", boxes=3)
    with pytest.raises(NotAllowed, match="reveal=True"):
        gm.campaign.play("quiz", kid="maya", stat="feet")
    assert gm.campaign.play("quiz", kid="maya", stat="feet", reveal=True).roll.modifiers


def test_what_the_players_world_refuses_is_her_answer_unless_the_gm_asked(gm, ana):
    gm.play("set", sheet="maya", values={"innocence": 0})
    gm.secretly("set", sheet="maya", values={"innocence": 3})
    with pytest.raises(NotAllowed, match="no Innocence"):
        ana.play("belief", kid="maya")
    assert gm.requests == []
    (request,) = gm("ask", action="belief", args={"kid": "maya"})["requests"]
    assert ana("answer", request=request["id"])["waiting"]["needs"] == "approval"
    assert gm.approve()["event"]["action"] == "belief"


def test_what_the_truth_refuses_cannot_be_kept_secret(gm, ana):
    gm.secretly("set", sheet="maya", values={"innocence": 0})
    with pytest.raises(Invalid):
        ana.play("belief", kid="maya", qualities=["Tall"])
    ana.play("belief", kid="maya")
    with pytest.raises(NotAllowed, match="can't be kept secret"):
        gm.approve(secret=True)
    assert "no Innocence" in gm.approve()["narration"]
    assert (ana.sheets["maya"]["innocence"], ana.requests) == (0, [])


def test_a_secret_that_only_some_dice_bring_out_waits_on_those_dice(gm, ana):
    gm.secretly("set", sheet="maya", values={"fear": 10})
    assert "event" in ana.play("fear-check", [6], kid="maya")
    assert "waiting" in ana.play("fear-check", [1, 6], kid="maya")
    assert gm.requests[0]["reveals"] == ["Maya: Fear 0 → 10"]


def test_approving_gives_away_no_secret_that_the_gm_was_not_shown(gm, ana):
    ana.play("birthday", kid="maya", keep_innocence=True)
    before = ana.all_she_sees()
    gm.secretly("set", sheet="maya", values={"age": 11, "innocence": 0})
    assert (gm.requests[0]["reveals"], ana.all_she_sees()) == (["Maya: Innocence 5 → 0"], before)
    gm.secretly("set", sheet="maya", values={"innocence": 5})
    assert (gm.approve()["sheets"]["maya"]["age"], ana.sheets["maya"]["age"]) == (12, 10)


def test_an_open_edit_of_a_secret_field_always_waits(gm, ana):
    gm.secretly("set", sheet="maya", values={"fear": 4})
    assert "event" in gm.play("set", sheet="maya", values={"feet": 2})
    assert gm.play("set", sheet="maya", values={"fear": 4})["waiting"]["reveals"] == ["Maya: Fear 0 → 4"]
    assert "waiting" in gm("play", action="set", each=["sam", "maya"], args={"values": {"fear": 4}})


def test_a_free_roll_waits_for_the_secrets_that_it_reads(gm, ana):
    assert ana("roll", notation="1d6+@feet", dice=[2])["outcome"]["total"] == 5
    with pytest.raises(NotAllowed, match="not yours"):
        ana("roll", notation="1d6+@feet", sheet="sam")
    gm.secretly("set", sheet="maya", values={"muscle": 2, "fear": 1})
    assert ana("roll", notation="1d6!+@boxes", dice=[6, 1])["waiting"]["pools"] == []
    assert gm.approve()["outcome"]["total"] == 7 + gm.sheets["maya"]["derived"]["boxes"]
    assert (ana.sheets["maya"]["muscle"], ana.sheets["maya"]["fear"], ana.log[-1]["by"]) == (2, 0, "Ana")

    gm("add", sheets={"kit": {"name": "Kit", "age": 8}}, secret=True)
    before = ana.all_she_sees()
    assert gm("roll", notation="1d6+@age", sheet="kit")["waiting"]["reveals"] == ["Kit: unknown to the players"]
    assert gm.approve(secret=True)["event"]["secret"] is True
    assert ana.all_she_sees() == before
    gm("roll", notation="1d6+@age", sheet="kit", reveal=True)
    told = ana.log[-1]
    assert (told["narration"].endswith("Kit. A roll for Kit."), told["pools"], told["outcome"]) == (True, [], {})


def test_what_comes_out_does_not_depend_on_how_the_python_is_written(host, careless):
    gm = host(careless, {"maya": {"name": "Maya", "age": 9}})
    ana = gm.seat("Ana", "maya")
    edit = gm.play("set", sheet="maya", values={"smarts": 2})["event"]["id"]
    gm.secretly("set", sheet="maya", values={"fear": 4})
    ana.play("quiz", kid="maya", stat="feet")
    assert ana.play("fidget", kid="maya")["sheets"]["maya"]["fear"] == 0
    assert gm("dependents", event=edit)["events"] == []


@pytest.fixture
def ambush(warlord):
    """Brakka and then the Beast, and last, in secret, the Lurker and the Shade."""
    ana = warlord.seat("Ana", "brakka")
    warlord("add", sheets={id: {"name": id.title()} for id in ("lurker", "shade", "later")}, secret=True)
    warlord.play("set", sheet="brakka", values={"presence": 2})
    warlord.play("start-encounter", [9, 9, 1, 1])
    for id in ("lurker", "shade"):
        warlord.secretly("enter", [1, 1], target=id)
    assert [turn["id"] for turn in warlord("show")["order"]["turns"]] == ["brakka", "beast", "lurker", "shade"]
    return ana


def test_an_ambush_stays_unknown_until_its_turn(warlord, ambush):
    ambush.play("defend", defender="brakka")
    ambush.play("end-turn", target="brakka")
    ambush.play("next", target="brakka")
    waiting = warlord.play("next")["waiting"]
    assert "urker" not in str(ambush.all_she_sees())
    assert ("Lurker: unknown to the players" in waiting["reveals"], waiting["may_keep_secret"]) == (True, False)
    assert warlord.approve()["event"]["revealed"] == ["A secret comes out. New in the story: Lurker and Shade."]
    assert ambush.sheets["lurker"]["hidden"] is True
    assert ambush("show")["order"] == warlord("show")["order"]
    assert "later" not in ambush.sheets


def test_naming_a_secret_sheet_reveals_it_and_no_other(warlord, ambush):
    assert warlord.view.everyone("check", {"stat": "fierce"}) == ["brakka", "beast"]
    assert "New in the story: Lurker." in warlord.play("attack", attacker="lurker", target="brakka")["narration"]
    assert "hade" not in str(ambush.all_she_sees())


def test_any_record_can_be_revealed_and_the_gm_has_a_list_of_them(warlord, ambush):
    warlord.secretly("remove", sheet="beast")
    standing = {each["record"]: each["text"] for each in warlord("show")["standing"]}
    assert standing["sheet/beast"] == "Beast: gone"
    assert standing["encounter/current"].startswith("The encounter: Order")
    warlord("reveal", record="encounter/current")
    warlord("reveal", record="sheet/beast")
    assert (list(ambush.sheets), warlord("show")["secret"]) == (["brakka", "lurker", "shade"], ["later"])


def test_acting_on_a_sheet_that_was_removed_in_secret_waits(warlord):
    ana = warlord.seat("Ana", "brakka")
    before = ana.all_she_sees()
    warlord.secretly("remove", sheet="beast")
    assert ana.all_she_sees() == before
    assert ana.play("attack", attacker="brakka", target="beast")["waiting"]["needs"] == "approval"
    warlord.approve()
    assert (list(ana.sheets), ana.requests) == (["brakka"], [])
    assert "Out of the story: Beast." in ana.log[-1]["narration"]


def test_a_secret_sheet_gives_its_id_up_to_an_open_one(warlord, ambush):
    hurt = warlord.secretly("damage", target="lurker", amount=1)["event"]["id"]
    made = ambush.play("create", figure="lurker", name="Lurker", fierce=3, primal=2, dark=1)
    assert (made["outcome"], made["event"]["revealed"]) == ({"id": "lurker"}, [])
    assert (warlord.sheets["lurker_secret"]["damage"], list(ambush.view.own_sheets)) == (1, ["brakka", "lurker"])
    assert warlord("show")["order"]["turns"][2]["id"] == "lurker_secret"
    assert warlord("amend", event=hurt, args={"amount": 2})["sheets"]["lurker_secret"]["damage"] == 2
    assert [warlord("undo", event=hurt, cascade=True)["sheets"][id]["damage"] for id in ["lurker_secret"]] == [0]

    warlord.secretly("summon", block="Tribal Warrior", count=3)
    id = warlord.play("summon", block="Tribal Warrior", count=3)["outcome"]["id"]
    assert (id, ambush.sheets[id]["name"]) == ("tribal_warriors", "Tribal Warriors")


def test_a_change_of_rules_tells_the_gm_what_it_does_to_secret_values(host):
    def rules(high):
        return {"extends": "lf2", "fields": {"luck": {"start": 2, "high": high}}}

    gm = host("lf2", {"maya": {"name": "Maya", "age": 9}})
    ana = gm.seat("Ana", "maya")
    gm("options", rules=rules(9))
    gm.secretly("set", sheet="maya", values={"luck": 8})
    for op in ("preview-rules", "options"):
        assert "In secret, Maya: Luck 8 → 3" in gm(op, rules=rules(3))["narration"]
    assert "8" not in ana.log[-1]["narration"]


def test_a_house_rule_gives_no_hidden_number_to_a_preview_or_an_error(warlord):
    ana = warlord.seat("Ana", "brakka")
    inputs = {"foe": "sheet"}
    taunt = [{"roll": "(foe.fierce)d6", "as": "total"}]
    mend = [{"play": "heal", "args": {"target": "who", "amount": "who.fierce - foe.fierce"}}]
    actions = {"taunt": {"inputs": inputs, "steps": taunt}, "mend": {"inputs": inputs, "steps": mend}}
    warlord("options", rules={"extends": "acid-age", "actions": actions})
    warlord.play("set", sheet="beast", values={"fierce": 14})
    warlord("hide", sheet="beast")
    args = {"who": "brakka", "foe": "beast"}
    assert "14" not in json.dumps(ana("preview", action="taunt", args=args))
    for op in ("preview", "play"):
        with pytest.raises(NotAllowed, match=r"^The rules don't allow that just now. Ask the GM.$"):
            ana(op, action="mend", args=args)


def test_a_hidden_sheet_among_several_leaves_the_others_their_stories(gm, ana):
    gm("hide", sheet="sam")
    full = gm("play", action="fear-check", each=["maya", "sam"], dice=[1, 3, 2, 6])["narration"].splitlines()
    told = ana.log[-1]
    assert full[0] in told["narration"]
    assert full[1] not in told["narration"]
    assert ("reaction" in told["outcome"]["each"]["maya"], told["outcome"]["each"]["sam"]) == (
        True,
        {"result": "failure"},
    )
