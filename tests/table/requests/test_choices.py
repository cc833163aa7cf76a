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


def test_she_is_asked_again_only_if_the_dice_or_the_question_have_changed(lucky, ana):
    id = ana("play", **CHECK, dice=[1, 2])["waiting"]["id"]
    lucky.play("set", sheet="brakka", values={"luck": 1})
    assert faces(ana("answer", request=id, choice="keep")) == [[1, 2]] == faces({"event": ana.log[-1]})

    first = ana("play", **CHECK, dice=[1, 2])["waiting"]
    lucky.play("set", sheet="brakka", values={"fierce": 1})
    assert [pool["faces"] for pool in ana.requests[0]["pools"]] == [[1]]
    for stale in ({"version": first["version"]}, {}):
        assert ana("answer", request=first["id"], choice="keep", **stale)["waiting"]["question"] == QUESTION
        lucky.play("set", sheet="brakka", values={"fierce": 2})
    assert faces(ana("answer", request=first["id"], choice="keep", version=ana.requests[0]["version"])) == [[1, 2]]


def test_a_choice_that_is_no_longer_asked_lets_the_action_end(lucky, ana):
    id = ana("play", **CHECK, dice=[1, 2])["waiting"]["id"]
    lucky.play("set", sheet="brakka", values={"luck": 0})
    done = ana("answer", request=id, choice="retry")
    assert (faces(done), done["event"]["choices"]) == ([[1, 2]], [])


def test_a_question_that_a_secret_brings_up_waits_for_the_gm(lucky, ana):
    lucky.play("set", sheet="brakka", values={"luck": 0})
    lucky.secretly("award-luck", who="brakka")
    reply = ana("play", **CHECK)
    assert (reply["waiting"]["needs"], reply["sheets"]["brakka"]["luck"]) == ("approval", 0)
    rolled = faces({"waiting": lucky.requests[0]})
    assert faces(lucky.approve()) == rolled
    lucky.secretly("award-luck", who="brakka")
    assert ana("answer", request=reply["waiting"]["id"], choice="keep")["sheets"]["brakka"]["luck"] == 1


def test_a_mistapped_real_die_is_corrected_while_its_action_waits(lucky, ana):
    bo = lucky.seat("Bo", "beast")
    id = ana("play", **CHECK, dice=[1, 2])["waiting"]["id"]
    with pytest.raises(NotAllowed):
        bo("correct", request=id, pool=1, dice=[9, 9])
    with pytest.raises(NeedDice):
        lucky("correct", request=id, pool=1, dice=[])
    assert faces(ana("correct", request=id, pool=1, dice=[1, 9])) == [[1, 9]]
    assert faces(lucky("correct", request=id, pool=1, dice=[8, 9])) == [[8, 9]]
    reply = ana("answer", request=id, choice="keep")
    assert (reply["outcome"]["successes"], reply["narration"].endswith("Real dice were corrected.")) == (2, True)

    id = ana("play", **CHECK)["waiting"]["id"]
    with pytest.raises(NotAllowed):
        lucky("correct", request=id, pool=1, dice=[9, 9])


def test_undo_at_a_question_offers_to_cancel_it_and_not_the_event_before(lucky, ana):
    ana("play", **CHECK, choices=["keep"])
    id = ana("play", **CHECK)["waiting"]["id"]
    assert ana.view.undo_offer.id == id
    ana("cancel", request=id)
    assert ana.view.undo_offer.id == ana.log[-1]["id"]
    assert lucky.view.undo_offer.kind == "play"
    assert lucky("play", **CHECK)["waiting"]["id"] == lucky.view.undo_offer.id
