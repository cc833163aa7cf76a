import pytest

from rulewright import Invalid, NeedDice, NotAllowed
from rulewright.common.errors import Forbidden


@pytest.mark.parametrize(
    "fields",
    [
        {"action": "quiz", "args": {"kid": "sam", "stat": "feet"}},
        {"action": "quiz", "args": {"kid": "maya", "stat": "feet", "difficulty": -5}},
        {"action": "quiz", "args": {"kid": "maya", "stat": "feet", "positive": 5}},
        {"action": "quiz", "args": {"kid": "maya", "stat": "feet"}, "seed": 1},
        {"action": "quiz", "args": {"kid": "maya", "stat": "feet"}, "secret": True},
        {"action": "test", "args": {"kid": "maya", "stat": "feet", "opponent": "sam", "opponent_stat": "hands"}},
        {"action": "fear-check", "each": ["maya", "sam"]},
        {"action": "heal", "args": {"kid": "maya", "boxes": 1}},
        {"action": "set", "args": {"sheet": "maya", "values": {"feet": 6}}},
    ],
)
def test_what_a_player_may_not_play(ana, fields):
    with pytest.raises(Forbidden):
        ana("play", **fields)


def test_real_dice_need_the_gms_leave_and_are_marked(gm, ana):
    assert ana.play("quiz", [4], kid="maya", stat="feet")["event"]["entered"] is True
    gm("settings", values={"physical_dice": False})
    with pytest.raises(Forbidden, match="real dice"):
        ana.play("quiz", [4], kid="maya", stat="feet")
    assert ana.play("quiz", kid="maya", stat="feet")["event"]["entered"] is False


def test_two_players_each_roll_and_it_is_one_event(gm, ana, bo):
    before = len(gm.log)
    waiting = ana.play("test", [4], kid="maya", stat="feet", opponent="sam")["waiting"]
    assert [request["mine"] for request in (waiting, *bo.requests)] == [False, True]
    for trying in (lambda: ana("answer", request=waiting["id"]), lambda: ana("cancel", request=waiting["id"])):
        with pytest.raises(Forbidden):
            trying()
    with pytest.raises(NeedDice):
        bo("answer", request=waiting["id"], args={"opponent_qualities": ["Quick"]}, dice=[6])
    reply = bo("answer", request=waiting["id"], args={"opponent_qualities": ["Quick"]}, dice=[6, 1])
    assert (reply["outcome"]["result"], reply["outcome"]["opponent_result"]) == ("success", "success")
    assert (len(gm.log), gm.requests) == (before + 1, [])
    gm("undo")
    assert gm.requests == []


def test_asking_everyone_shows_who_has_rolled(gm, ana, bo):
    gm("ask", action="fear-check", each=["maya", "sam"], args={"difficulty": 1})
    assert ana.play("fear-check", [5], kid="maya", qualities=[])["outcome"]["quiz"]["target"] == 8
    assert [request["needs"] for request in gm.requests] == ["nothing", "dice"]
    gm("answer", request=gm.requests[1]["id"])
    assert gm.requests == bo.requests == []


def test_a_roll_of_another_stat_leaves_the_request_waiting(gm, ana):
    (request,) = gm("ask", action="quiz", args={"kid": "maya", "stat": "hands", "difficulty": 2})["requests"]
    assert ana.play("quiz", kid="maya", stat="feet")["outcome"]["target"] == 7
    with pytest.raises(Forbidden, match="stat can't be changed"):
        ana("answer", request=request["id"], args={"stat": "feet"})
    gm("cancel", request=request["group"])
    with pytest.raises(NotAllowed, match="no longer waiting"):
        ana("answer", request=request["id"])


def test_the_scene_applies_to_players_rolls(gm, ana):
    gm("scene", values={"difficulty": 2, "high_stakes": True, "unsafe": True})
    assert ana.play("quiz", [4], kid="maya", stat="feet")["outcome"]["result"] == "cost"
    ana.play("fear-check", [6], kid="maya")
    assert ana.play("sleep", kid="maya")["sheets"]["maya"]["ticks"] == 1
    assert gm.play("quiz", kid="maya", stat="feet")["outcome"]["target"] == 7


def test_approval(gm, ana):
    assert ana.play("birthday", kid="maya")["sheets"]["maya"]["points"] == 1
    assert ana.play("spend", kid="maya", feet=4)["sheets"]["maya"]["feet"] == 4
    waiting = ana.play("spend", kid="maya", feet=3)["waiting"]
    assert (waiting["needs"], gm.sheets["maya"]["feet"]) == ("approval", 4)
    with pytest.raises(Forbidden):
        ana("approve", request=waiting["id"])
    assert gm("approve", request=waiting["id"])["sheets"]["maya"]["feet"] == 3


def test_a_player_has_what_she_makes_or_claims_until_she_is_removed(gm, ana):
    cy = gm.seat("Cy")
    cy.play("create", kid="kit", age=8)
    gm("offer", sheet="sam")
    cy("claim", sheet="sam")
    with pytest.raises(Forbidden):
        cy("claim", sheet="maya")
    assert gm("show")["players"][1]["sheets"] == ["kit", "sam"]
    gm("remove-player", player=cy.actor.id)
    with pytest.raises(Forbidden, match="no longer"):
        cy("show")


def test_a_player_rolls_her_own_defense_when_the_gm_waits(warlord):
    ana = warlord.seat("Ana", "brakka")
    attack = {"attacker": "beast", "target": "brakka"}
    waiting = warlord("play", action="attack", args=attack, dice=[9, 9], wait=True)["waiting"]
    assert ana("preview", request=waiting["id"])["roll"]["count"] == 2
    assert ana("answer", request=waiting["id"], dice=[{"successes": 1}])["outcome"]["damage"] == 1


def test_the_gm_may_roll_her_own_dice(warlord):
    ana = warlord.seat("Ana", "brakka")
    warlord("settings", values={"gm_rolls": True})
    waiting = ana.play("attack", [7, 7, 1], attacker="brakka", target="beast")["waiting"]
    assert warlord("answer", request=waiting["id"], dice=[9, 1])["outcome"]["damage"] == 1


def test_an_evening_has_a_recap(gm):
    gm("evening", do="start")
    gm.play("hurt", kid="maya", boxes=3)
    gm.play("heal", kid="maya", boxes=2)
    assert gm("evening", do="end")["narration"] == "Evening 1 ends.\nRecap:\nMaya: Hurt 0 → 1."
    gm("evening", do="start")
    assert gm("evening", do="end")["narration"] == "Evening 2 ends. No sheet has changed."


def test_the_second_roller_sees_her_own_chances_against_the_dice_so_far(ana, bo):
    waiting = ana.play("test", [1], kid="maya", stat="feet", opponent="sam")["waiting"]  # 4, against Feet 1 and a die
    plain, quick = (
        bo("preview", request=waiting["id"], args=args)["odds"] for args in ({}, {"opponent_qualities": ["Quick"]})
    )
    assert (plain["measure"], plain["distribution"]) == (
        "outcome.opponent_result",
        [["failure", "1/3"], ["success", "2/3"]],
    )
    assert quick["distribution"] == [["failure", "1/9"], ["success", "8/9"]]


@pytest.mark.parametrize("by_her_own_button", [False, True])
def test_a_quality_that_the_gm_ticked_stays_ticked(gm, ana, by_her_own_button):
    gm.play("set", sheet="maya", values={"negative": ["Clumsy"]})
    asked = {"kid": "maya", "stat": "feet", "qualities": ["Clumsy"]}
    (request,) = gm("ask", action="quiz", args=asked)["requests"]
    assert ana.requests[0]["open"] == ["qualities"]
    if by_her_own_button:
        ana.play("quiz", [4], kid="maya", stat="feet", qualities=["Brave"])
    else:
        ana("answer", request=request["id"], args={"qualities": ["Brave"]}, dice=[4])
    assert gm.log[-1]["args"]["qualities"] == ["Clumsy", "Brave"]


def test_a_player_may_bring_her_own_weapon_but_not_another_stat_or_hazard(warlord):
    ana = warlord.seat("Ana", "brakka")
    for asked, added in [
        ({"hazard": "trample"}, {"stat": "fierce"}),
        ({"stat": "dark", "difficulty": 1}, {"hazard": "trample"}),
    ]:
        (request,) = warlord("ask", action="react", args={"target": "brakka", **asked})["requests"]
        with pytest.raises(Forbidden, match="can't be changed"):
            ana("answer", request=request["id"], args=added)
        ana.play("react", target="brakka", **added)
        assert warlord.log[-1]["args"] == {"target": "brakka", **asked}
        warlord.play("heal", target="brakka", amount=99)
    warlord.play("add-attack", target="brakka", name="Axe")
    (request,) = warlord("ask", action="attack", args={"attacker": "brakka", "target": "beast"})["requests"]
    assert "Axe" in ana("answer", request=request["id"], args={"using": "Axe"})["narration"]


def test_requests_end_with_their_sheet_and_with_the_evening(gm, ana, bo):
    gm("evening", do="start")
    ana.play("test", [4], kid="maya", stat="feet", opponent="sam")
    gm.play("remove", sheet="sam")
    assert gm.requests == []
    assert ana.ended == bo.ended == gm.ended == ["Test: Maya and Sam is dropped: someone in it is out of the story."]
    gm("ask", action="fear-check", args={"kid": "maya"})
    gm("evening", do="end")
    assert (ana.requests, ana.ended[-1]) == ([], "Fear check: Maya is dropped: the evening is over.")


def test_two_players_who_start_the_same_test_roll_it_together(gm, ana, bo):
    waiting = ana.play("test", [4], kid="maya", stat="feet", opponent="sam")["waiting"]
    assert ana.play("test", [6], kid="maya", stat="feet", opponent="sam")["waiting"] == waiting
    assert (waiting["pools"][0]["faces"], bo.requests[0]["side"]) == ([4], "opponent")
    with pytest.raises(NotAllowed, match="still waiting"):
        ana("undo")
    bo.play("test", [2, 3], kid="sam", stat="hands", opponent="maya", qualities=["Quick"])
    assert (gm.requests, gm.log[-1]["args"]["opponent_qualities"]) == ([], ["Quick"])
    assert ana.view.undoable.summary == "Test: Maya and Sam"
    assert ana("undo")["narration"].startswith("Undone: Maya")


def test_an_approval_is_asked_for_once_and_its_refusal_is_told(gm, ana):
    gm.play("set", sheet="maya", values={"feet": 4})
    first, second = (ana.play("spend", kid="maya", feet=3)["waiting"] for _ in range(2))
    assert [first] == [second] == ana.requests
    gm("cancel", request=first["id"])
    assert (ana.requests, ana.ended) == ([], ["The GM refuses Spend points: Maya."])


def test_undoing_an_answer_asks_again_while_others_are_still_to_roll(gm, ana, bo):
    gm("ask", action="fear-check", each=["maya", "sam"])
    ana.play("fear-check", [6, 6], kid="maya", qualities=["Brave"])
    gm("undo")
    assert [(each["needs"], each["args"]) for each in ana.requests] == [("dice", {"kid": "maya"})]
    gm("redo")
    assert [each["needs"] for each in gm.requests] == ["nothing", "dice"]


def test_the_computer_rolls_none_of_the_dice_of_a_gm_who_uses_real_ones(warlord):
    ana = warlord.seat("Ana", "brakka")
    attack = {"attacker": "brakka", "target": "beast"}
    waiting = warlord("play", action="attack", args=attack, dice=[], wait=True)["waiting"]
    assert ana.requests[0]["roles"] == [["Attacker", "Brakka"], ["Target", "Beast"]]
    assert ana("answer", request=waiting["id"], dice=[9, 9, 1])["waiting"]["sheet"] == "beast"
    assert warlord("answer", request=waiting["id"], dice=[1, 1])["event"]["all_entered"] is True


def test_dice_as_an_input_are_rolled_kept_and_previewed(gm, ana):
    hurt = {"kid": "maya", "boxes": {"roll": "1d4"}}
    assert gm("preview", action="hurt", args=hurt)["roll"]["sides"] == 4
    assert gm.play("hurt", [2], **hurt)["sheets"]["maya"]["damage"] == 2
    assert gm("amend", args={"boxes": {"roll": "1d4+1"}}, dice=[])["sheets"]["maya"]["damage"] == 3
    gm("undo", event=gm.log[-2]["id"], cascade=True)
    asked = {"kid": "maya", "stat": "feet", "difficulty": {"roll": "1d4"}}
    (request,) = gm("ask", action="quiz", args=asked)["requests"]
    event = ana("answer", request=request["id"], dice=[6])["event"]
    assert event["outcome"]["target"] == 7 + event["pools"][0]["faces"][0]
    assert gm("amend", force="failure")["outcome"]["result"] == "failure"


def test_the_gm_is_told_once_of_a_cancelled_group_and_each_player_of_her_own(gm, ana, bo):
    gm("cancel", request=gm("ask", action="fear-check", each=["maya", "sam"])["requests"][0]["group"])
    assert gm.ended == ["The GM cancels Fear check: Maya (and 1 other)."]
    assert (ana.ended, bo.ended) == (["The GM cancels Fear check: Maya."], ["The GM cancels Fear check: Sam."])


def test_a_blank_name_is_called_blank(ana):
    with pytest.raises(Invalid, match="name can't be blank"):
        ana.play("rename", sheet="maya", name="   ")


def test_a_player_cannot_make_another_roll_of_what_the_gm_asked(host, gm, ana, bo):
    warlord = host("acid-age", {"brakka": {}})
    warlord.play("summon", block="Tribal Warrior", count=5, id="mob")
    cy = warlord.seat("Cy", "mob")
    (request,) = warlord("ask", action="react", args={"target": "mob", "hazard": "trample"})["requests"]
    with pytest.raises(Forbidden, match="can't be changed"):
        cy("answer", request=request["id"], args={"involved": 1})
    assert cy.play("react", target="mob", hazard="trample", involved=1)["event"]["pools"][0]["count"] > 2

    (request,) = gm("ask", action="test", args={"kid": "maya", "stat": "feet", "opponent": "sam"})["requests"]
    ana("answer", request=request["id"], dice=[4])
    assert bo.requests[0]["open"] == ["opponent_qualities"]
    with pytest.raises(Forbidden, match="can't be changed"):
        bo("answer", request=request["id"], args={"opponent_stat": "hands"})


def test_a_request_that_can_no_longer_go_on_is_dropped_and_undo_brings_it_back(warlord):
    ana = warlord.seat("Ana", "brakka")
    warlord("play", action="attack", args={"attacker": "beast", "target": "brakka"}, dice=[9, 9], wait=True)
    waiting = ana.requests[0]
    warlord.play("damage", target="beast", amount=7717)
    assert (ana.requests, warlord.requests) == ([], [])
    assert ana.ended[0].startswith("Attack: Beast and Brakka is dropped: Beast is down")
    warlord("undo")
    assert (ana.requests, ana.ended) == ([waiting], [])

    warlord.play("save-hazard", name="Rockfall", stat="primal", difficulty=1)
    warlord("ask", action="react", args={"target": "brakka", "hazard": "Rockfall"})
    warlord.play("forget-hazard", name="Rockfall")
    assert ana.requests == [waiting]


def test_a_waiting_request_keeps_the_wound_itself(warlord):
    ana = warlord.seat("Ana", "brakka")
    warlord.play("set", sheet="brakka", values={"wounds": [1, 2, 3]})
    (request,) = warlord("ask", action="treat", args={"target": "brakka", "wound": 2})["requests"]
    warlord.play("set", sheet="brakka", values={"wounds": [2, 3]})
    assert ana("answer", request=request["id"])["outcome"]["before"] == 2


def test_a_second_and_different_request_for_approval_is_not_dropped(gm, ana):
    gm.play("set", sheet="maya", values={"feet": 4, "spirit": 4})
    first = ana.play("spend", kid="maya", feet=3, spirit=3)["waiting"]
    second = ana.play("spend", kid="maya", feet=3)["waiting"]
    assert ana.requests == [first, second]
