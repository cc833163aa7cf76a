import json

import pytest

from rulewright import Invalid, NotAllowed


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
    gm.secretly("set", sheet="maya", values={"innocence": 0})
    assert ana("answer", request=request["id"])["narration"] == "Rolled. Only the GM sees the result."
    assert (gm.requests, len(ana.ended)) == ([], 1)
    assert "no Innocence" in gm.ended[0]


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


def test_a_secret_from_before_her_undo_does_not_stop_her_redo(gm, bo):
    bo.play("quiz", [5], kid="sam", stat="feet")
    gm("play", action="hurt", args={"kid": "sam", "boxes": 3}, secret=True)
    bo("undo")
    assert bo("redo")["narration"].startswith("Redone: Sam")
    assert (gm.sheets["sam"]["damage"], bo.sheets["sam"]["damage"]) == (3, 0)
