import json

import pytest

from rulewright import Invalid, NeedDice, NotAllowed


def all_seen_by(player):
    return json.dumps([player("show"), player.log])


def test_a_secret_roll_leaves_no_trace(gm, ana):
    first = ana.play("quiz", kid="maya", stat="feet")["event"]["id"]
    before = all_seen_by(ana)
    gm("play", action="fear-check", args={"kid": "maya"}, dice=[6], secret=True)
    gm("note", text="the cellar")
    gm("undo")
    assert all_seen_by(ana) == before
    after = ana.play("quiz", kid="maya", stat="feet")
    assert (after["event"]["id"], after["sheets"]["maya"]["ticks"]) == (first + 1, 0)
    assert gm.sheets["maya"]["ticks"] == 1
    gm("reveal", sheet="maya")
    assert ana.sheets["maya"]["ticks"] == 1


def test_a_secret_roll_can_be_made_open(gm, ana):
    gm("play", action="fear-check", args={"kid": "maya"}, dice=[6], secret=True)
    gm("amend", secret=False)
    assert (ana.sheets["maya"]["ticks"], ana.log[-1]["outcome"]["result"]) == (1, "success")


def test_a_player_rolling_in_secret_is_not_told(gm, ana):
    gm("ask", action="fear-check", args={"kid": "maya", "difficulty": 37}, secret=True)
    assert "37" not in json.dumps([ana.requests[0]["args"], ana("preview", request=ana.requests[0]["id"])["notices"]])
    reply = ana.play("fear-check", kid="maya")
    assert (reply["outcome"], reply["sheets"]["maya"]["just_failed_fear"], ana.requests) == ({}, False, [])


def test_notes_are_for_a_sheets_player_and_the_gm(gm, ana, bo):
    ana.play("write-notes", sheet="maya", notes="diary")
    assert ana.sheets["maya"]["notes"] == gm.sheets["maya"]["notes"] == "diary"
    assert "diary" not in all_seen_by(bo)


def test_a_hidden_sheets_numbers_stay_hidden(warlord):
    ana = warlord.seat("Ana", "brakka")
    warlord.play("set", sheet="beast", values={"speed": 4242})
    warlord("hide", sheet="beast")
    warlord("evening", do="start")
    attack = {"attacker": "brakka", "target": "beast"}
    preview = ana("preview", action="attack", args=attack)
    replies = [preview, ana.play("attack", [9, 9, 9], **attack)]
    warlord.play("damage", target="beast", amount=17)
    warlord("undo")
    warlord("evening", do="end")
    assert preview["odds"] is None
    assert replies[1]["narration"].startswith("Brakka attacks Beast")
    told = [event["narration"] for event in ana.log] + [json.dumps([preview, replies[1]["outcome"], ana.sheets])]
    for secret in ("7717", "4242", "fears fire", "Defense 9", "17 damage"):
        assert secret not in " ".join(told)
    assert [pool["who"] for pool in replies[1]["event"]["pools"]] == ["brakka"]


def test_a_sheet_added_in_secret_is_unknown_until_it_acts(warlord):
    ana = warlord.seat("Ana", "brakka")
    warlord("add", sheets={"lurker": {"name": "Lurker", "fierce": 1}}, secret=True, hidden=True)
    with pytest.raises(Invalid) as refusal:
        ana.play("attack", attacker="brakka", target="lurk")
    assert "urker" not in str(refusal.value) + all_seen_by(ana)
    warlord.play("attack", attacker="lurker", target="brakka")
    assert ana.sheets["lurker"] == {"kind": "figure", "name": "Lurker", "conditions": [], "hidden": True}


def test_saved_hazards_are_the_gms_own(warlord):
    ana = warlord.seat("Ana", "brakka")
    warlord.play("save-hazard", name="Rockfall", stat="primal", difficulty=1)
    with pytest.raises(Invalid) as refusal:
        ana.play("react", target="brakka", hazard="rock")
    assert "Rockfall" not in str(refusal.value) + all_seen_by(ana)
    warlord("ask", action="react", args={"target": "brakka", "hazard": "rockfall"})
    assert ana("answer", request=ana.requests[0]["id"])["outcome"]["difficulty"] == 1


def test_a_split_of_a_hidden_mob_is_hidden(warlord):
    ana = warlord.seat("Ana", "brakka")
    warlord("play", action="summon", args={"block": "tribal warrior", "count": 5, "id": "mob"}, hidden=True)
    warlord.play("split", mob="mob", new="rest", count=2)
    assert ana.sheets["rest"]["hidden"] is True
    with pytest.raises(NotAllowed):
        ana("claim", sheet="rest")


def secretly(gm, action, dice=None, **args):
    return gm("play", action=action, args=args, secret=True, **({} if dice is None else {"dice": dice}))


def test_a_secret_comes_out_when_an_open_action_reads_it_and_not_before(gm, ana):
    before = ana("preview", action="belief", args={"kid": "maya"})
    secretly(gm, "fear-check", [1, 1], kid="maya")
    secretly(gm, "set", sheet="maya", values={"fear": 4})
    assert ana("preview", action="belief", args={"kid": "maya"}) == before
    assert gm("preview", action="belief", args={"kid": "maya"})["reveals"] == [
        "A secret comes out. Maya: Just failed fear no → yes."
    ]
    reply = ana.play("belief", kid="maya")
    assert reply["narration"].startswith("A secret comes out. Maya: Just failed fear no → yes.")
    assert (len(reply["event"]["pools"][0]["faces"]), reply["sheets"]["maya"]["fear"]) == (2, 0)
    assert gm("show")["secrets"] == {"maya": [{"field": "fear", "label": "Fear", "seen": "0", "true": "4"}]}
    assert gm("reveal", sheet="maya", field="fear")["narration"] == "A secret comes out. Maya: Fear 0 → 4."


def test_writing_a_field_to_the_value_that_it_has_in_secret_reveals_it(gm, ana):
    gm.play("set", sheet="maya", values={"ticks": 3})
    gm("evening", do="start")
    secretly(gm, "fear-check", [1, 1], kid="maya")
    assert ana.sheets["maya"]["ticks"] == 3
    assert ana.play("sleep", kid="maya")["sheets"]["maya"]["ticks"] == 0
    assert "Ticks 3 → 0" in gm("evening", do="end")["narration"]


def test_a_secret_defense_is_on_the_sheet_once_an_attack_prints_it(warlord):
    ana = warlord.seat("Ana", "brakka")
    secretly(warlord, "set", sheet="beast", values={"defense": 4, "speed": 77})
    warlord.play("set", sheet="beast", values={"name": "Brute"})
    assert ana.sheets["beast"]["defense"] == 9
    beast = ana.play("attack", [9, 9, 9], attacker="brakka", target="beast")["sheets"]["beast"]
    assert (beast["defense"], beast["speed"]) == (4, None)


def test_a_refusal_or_a_call_for_dice_that_a_secret_causes_reveals_it(gm, ana):
    secretly(gm, "set", sheet="maya", values={"innocence": 0, "damage": 3, "fear": 2})
    with pytest.raises(Invalid):
        ana.play("belief", kid="maya", qualities=["Tall"])
    assert ana.sheets["maya"]["innocence"] == 5
    with pytest.raises(NotAllowed, match="no Innocence"):
        ana.play("belief", kid="maya")
    assert ana.log[-1]["narration"] == "A secret comes out. Maya: Innocence 5 → 0."
    with pytest.raises(NeedDice, match="keeping the low"):
        ana.play("quiz", [], kid="maya", stat="feet")
    assert (ana.sheets["maya"]["damage"], ana.sheets["maya"]["fear"]) == (3, 0)


@pytest.mark.parametrize("dice", [[1], [6], [1, 4], [6, 99]])
def test_a_secret_request_is_known_only_to_its_roller_and_tells_her_nothing(gm, ana, bo, dice):
    gm.play("set", sheet="maya", values={"ticks": 2})
    ana.play("fear-check", [6], kid="maya")
    before, mark = bo.all_she_sees(), ana.view.requests_mark
    (request,) = gm("ask", action="fear-check", args={"kid": "maya"}, secret=True)["requests"]
    assert ana.view.requests_mark != mark
    reply = ana("answer", request=request["id"], dice=dice)
    assert (reply["narration"], reply["sheets"]["maya"]["ticks"]) == ("Rolled. Only the GM sees the result.", 3)
    assert ana.ended == ["Fear check: Maya. Rolled. Only the GM sees the result."]
    assert bo.all_she_sees() == before
    assert gm.log[-1]["pools"][0]["faces"] == dice[:1]

    assert ana("undo")["sheets"]["maya"]["ticks"] == 2
    assert gm.sheets["maya"]["ticks"] == (3 if dice[0] == 6 else 0)
    assert ana("redo")["sheets"]["maya"]["ticks"] == 3
    assert gm.sheets["maya"]["ticks"] == (4 if dice[0] == 6 else 0)


def test_a_secret_request_that_the_rules_refuse_looks_rolled(gm, ana):
    (request,) = gm("ask", action="belief", args={"kid": "maya"}, secret=True)["requests"]
    secretly(gm, "set", sheet="maya", values={"innocence": 0})
    assert ana("answer", request=request["id"])["narration"] == "Rolled. Only the GM sees the result."
    assert (gm.requests, len(ana.ended)) == ([], 1)
    assert "no Innocence" in gm.ended[0]


def test_a_secret_sheet_is_left_out_until_it_is_named(warlord):
    ana = warlord.seat("Ana", "brakka")
    secretly(warlord, "summon", block="Wooly Walker", name="Lurker")
    warlord("add", sheets={"shade": {"name": "Shade"}}, secret=True)
    warlord.play("start-encounter")
    warlord.play("summon", block="Tribal Warrior")
    assert warlord.view.everyone("check", {"stat": "fierce"}) == ["brakka", "beast", "tribal_warrior"]
    secretly(warlord, "enter", target="lurker")
    with pytest.raises(NotAllowed):
        ana.play("attack", attacker="lurker", target="beast")
    assert "urker" not in str(ana.all_she_sees())
    assert "A secret comes out. New in the story: Lurker." in warlord("preview", action="next")["reveals"]

    assert "New in the story: Lurker." in warlord.play("next")["narration"]
    assert ana.sheets["lurker"] == {"kind": "figure", "name": "Lurker", "conditions": [], "hidden": True}
    warlord.play("end-encounter")
    assert "hade" not in str(ana.all_she_sees())


def test_an_open_summons_finds_an_id_that_no_secret_sheet_has(warlord):
    secretly(warlord, "summon", block="Wooly Walker")
    assert warlord.play("summon", block="Wooly Walker")["outcome"] == {"id": "wooly_walker_2"}
    assert warlord("show")["secret"] == ["wooly_walker"]


def test_a_sheet_removed_in_secret_goes_when_someone_acts_on_it(warlord):
    ana = warlord.seat("Ana", "brakka")
    warlord.play("start-encounter")
    before = ana.all_she_sees()
    secretly(warlord, "remove", sheet="beast")
    assert ana.all_she_sees() == before
    with pytest.raises(Invalid):
        ana.play("attack", attacker="brakka", target="beast")
    assert (list(ana.sheets), len(ana("show")["order"]["turns"])) == (["brakka"], 1)
    assert "Out of the story: Beast." in ana.log[-1]["narration"]


def test_everyone_leaves_out_whoever_the_action_would_refuse(gm):
    gm.play("set", sheet="sam", values={"innocence": 0})
    assert (gm.view.everyone("belief"), gm.view.everyone("quiz")) == (["maya"], ["maya", "sam"])


def test_a_new_sheet_takes_after_the_one_that_it_came_from(warlord):
    ana = warlord.seat("Ana", "brakka")
    warlord("play", action="summon", args={"block": "tribal warrior", "count": 2, "id": "mob"}, hidden=True)
    args = {"stat": "fierce", "difficulty": 1, "split_failed": "rest"}
    dice = [{"successes": 1}, {"successes": 1}]
    warlord("play", action="react", each=["brakka", "mob"], args=args, dice=dice)
    rest = warlord.view.sheets["rest"]
    assert (rest.hidden, rest.player, list(ana.view.own_sheets)) == (True, None, ["brakka"])


def test_a_roll_reads_a_players_own_sheet(gm, ana):
    assert ana("roll", notation="1d6+@feet", dice=[2])["outcome"]["total"] == 5
    with pytest.raises(NotAllowed, match="not yours"):
        ana("roll", notation="1d6+@feet", sheet="sam")
    secretly(gm, "set", sheet="maya", values={"muscle": 2, "fear": 1})
    reply = ana("roll", notation="1d6+@boxes", dice=[1])
    assert reply["outcome"]["total"] == 1 + gm.sheets["maya"]["derived"]["boxes"]
    assert (reply["sheets"]["maya"]["muscle"], reply["sheets"]["maya"]["fear"]) == (2, 0)
    gm("hide", sheet="sam")
    gm("roll", notation="1d6+@age", sheet="sam")
    assert (ana.log[-1]["narration"], ana.log[-1]["pools"], ana.log[-1]["outcome"]) == ("A roll for Sam.", [], {})


def test_a_sheet_removed_in_secret_goes_when_everyone_else_rolls(warlord):
    secretly(warlord, "remove", sheet="beast")
    assert warlord.play("summon", block="Wooly Walker")["event"]["revealed"] == []
    assert warlord.play("start-encounter")["event"]["revealed"] == ["A secret comes out. Out of the story: Beast."]


def test_a_secret_from_before_her_undo_does_not_stop_her_redo(gm, bo):
    bo.play("quiz", [5], kid="sam", stat="feet")
    gm("play", action="hurt", args={"kid": "sam", "boxes": 3}, secret=True)
    bo("undo")
    assert bo("redo")["narration"].startswith("Redone: Sam")
    assert (gm.sheets["sam"]["damage"], bo.sheets["sam"]["damage"]) == (3, 0)


def test_an_enemy_entered_in_secret_comes_out_in_one_sentence(warlord):
    warlord.play("start-encounter")
    warlord("add", sheets={"lurker": {"name": "Lurker"}}, secret=True)
    secretly(warlord, "enter", target="lurker")
    assert warlord.play("next")["event"]["revealed"] == ["A secret comes out. New in the story: Lurker."]
