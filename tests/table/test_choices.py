import pytest

from rulewright import Campaign, Invalid, NeedChoice, NeedDice, NotAllowed
from rulewright.common.errors import Forbidden
from rulewright.protocol import answer

CHECK = {"action": "check", "args": {"target": "brakka", "stat": "fierce"}}
QUESTION = "Spend a Luck to try again?"


@pytest.fixture
def ana(lucky):
    return lucky.seat("Ana", "brakka")


def faces(reply):
    return [pool["faces"] for pool in (reply.get("waiting") or reply["event"])["pools"]]


def test_with_no_campaign_the_choices_come_with_the_request(lucky):
    request = {"op": "play", "rules": lucky.view.choice.document(), "sheets": {"brakka": {"fierce": 1}}, **CHECK}
    with pytest.raises(NeedChoice) as need:
        answer(request | {"dice": [2]})
    error = need.value.to_json()
    assert (error["who"], error["options"], error["pools"][0]["faces"]) == ("brakka", ["keep", "retry"], [2])
    assert answer(request | {"dice": [2, 9], "choices": ["retry"]})["outcome"]["successes"] == 1
    with pytest.raises(Invalid, match="not on offer"):
        answer(request | {"choices": ["flee"]})


def test_a_choice_waits_across_a_restart_and_lands_as_one_event(lucky, ana):
    events = len(lucky.log)
    waiting = ana("play", **CHECK, dice=[1, 2])["waiting"]
    assert (waiting["needs"], waiting["question"], waiting["mine"]) == ("choice", QUESTION, True)
    with Campaign.open(lucky.campaign.path) as again:
        request = {"op": "answer", "request": waiting["id"], "choice": "retry"}
        with pytest.raises(NeedDice):
            answer(request | {"dice": []}, again, ana.actor)
        reply = answer(request | {"dice": [9, 9]}, again, ana.actor)
    assert (faces(reply), reply["event"]["choices"][0]["answer"]) == ([[1, 2], [9, 9]], "retry")
    assert (len(lucky.log), lucky.requests, reply["sheets"]["brakka"]["luck"]) == (events + 1, [], 1)

    assert (ana("undo")["sheets"]["brakka"]["luck"], lucky.requests) == (2, [])
    assert ana("redo")["sheets"]["brakka"]["luck"] == 1
    amended = lucky("amend", args={"bonus": -1})
    assert (faces(amended), amended["sheets"]["brakka"]["luck"]) == ([[1], [9]], 1)


@pytest.mark.parametrize("dice", [{}, {"dice": [9, 9]}])
def test_nobody_gets_new_dice_by_walking_away(lucky, ana, dice):
    with pytest.raises(Invalid, match="not on offer"):
        ana("play", **CHECK, choices=["flee"])
    (request,) = ana.requests
    first = [pool["faces"] for pool in request["pools"]]
    assert faces(ana("play", **CHECK, **dice)) == first
    with pytest.raises(NotAllowed, match="still waiting"):
        ana.play("check", target="brakka", stat="dark")
    for person in (ana, lucky):
        person("cancel", request=ana.requests[0]["id"])
        assert ana("preview", **CHECK)["roll"] is None
        assert faces(ana("play", **CHECK, **dice)) == first
    lucky("cancel", request=ana.requests[0]["id"])
    assert faces(ana("answer", request=lucky("ask", **CHECK)["requests"][0]["id"], **dice)) == first
    assert faces(ana("play", **CHECK, **dice, choices=["keep"])) == first
    assert faces(ana("play", **CHECK, dice=[3, 4])) == [[3, 4]]


def test_she_is_asked_again_on_the_same_dice_if_what_the_rule_read_has_changed(lucky, ana):
    id = ana("play", **CHECK, dice=[1, 2])["waiting"]["id"]
    lucky.play("rename", sheet="beast", name="Brute")
    lucky.play("set", sheet="brakka", values={"luck": 1})
    again = ana("answer", request=id, choice="retry")
    assert (again["waiting"]["question"], faces(again)) == (QUESTION, [[1, 2]])
    lucky.play("set", sheet="brakka", values={"luck": 0})
    done = ana("answer", request=id, choice="retry")
    assert (faces(done), done["event"]["choices"]) == ([[1, 2]], [])


def test_a_choice_is_its_sheets_players_or_the_gms(lucky, ana):
    bo = lucky.seat("Bo", "beast")
    id = lucky("play", **CHECK, seed=1)["waiting"]["id"]
    assert [request["mine"] for request in (*ana.requests, *lucky.requests)] == [True, False]
    with pytest.raises(Forbidden):
        bo("answer", request=id, choice="keep")
    with pytest.raises(Invalid, match="choice is missing"):
        ana("answer", request=id)
    first, second = faces(lucky("answer", request=id, choice="retry", seed=1))
    assert first != second


def test_a_secret_rolls_choice_goes_to_the_gm(lucky, ana):
    (request,) = lucky("ask", **CHECK, secret=True)["requests"]
    assert "waiting" not in ana("answer", request=request["id"])
    before = ana.all_she_sees()
    assert (ana.requests, lucky.requests[0]["mine"]) == ([], True)
    lucky("answer", request=request["id"], choice="retry")
    assert ana.all_she_sees() == before


def test_a_question_that_a_secret_brings_up_reveals_it(lucky, ana):
    lucky.play("set", sheet="brakka", values={"luck": 0})
    lucky("play", action="award-luck", args={"who": "brakka"}, secret=True)
    reply = ana("play", **CHECK)
    assert (reply["waiting"]["needs"], reply["sheets"]["brakka"]["luck"]) == ("choice", 1)
    lucky("play", action="award-luck", args={"who": "brakka"}, secret=True)
    reply = ana("answer", request=reply["waiting"]["id"], choice="keep")
    assert (reply["waiting"]["needs"], reply["sheets"]["brakka"]["luck"]) == ("choice", 2)
    assert "event" in ana("answer", request=reply["waiting"]["id"], choice="keep")


def test_each_option_shows_where_it_leads(lucky, ana):
    id = ana("play", **CHECK, dice=[9, 2])["waiting"]["id"]
    keep, retry = ana("preview", request=id)["options"]
    assert "1 success" in keep["narration"]
    assert [value for value, _ in keep["odds"]["distribution"]] == [1]
    assert (retry["roll"]["count"], [value for value, _ in retry["odds"]["distribution"]]) == (2, [0, 1, 2])
    lucky("settings", values={"odds": False})
    assert [each["narration"] or each["odds"] for each in ana("preview", request=id)["options"]] == [None, None]


def test_from_python_the_dice_are_saved_before_the_choice_is_raised(lucky):
    with pytest.raises(NeedChoice) as need:
        lucky.campaign.play("check", **CHECK["args"])
    outcome = lucky.campaign.play("check", **CHECK["args"], choices=["keep"])
    assert (list(outcome.report.pools), lucky.requests) == (need.value.pools, [])


def test_going_by_way_of_a_smaller_pool_gets_no_new_dice(lucky, ana):
    lucky.play("set", sheet="brakka", values={"fierce": 12, "primal": 1})
    first = faces(ana("play", **CHECK))
    for stat in ("primal", "dark", "fierce"):
        ana("cancel", request=ana.requests[0]["id"])
        reply = ana.play("check", target="brakka", stat=stat)
    assert faces(reply) == first
    for fierce in (1, 12):
        lucky.play("set", sheet="brakka", values={"fierce": fierce})
        assert faces(ana("answer", request=reply["waiting"]["id"], choice="keep")) == [first[0][:fierce]]
