"""Every kind of question, by every method, through the JSON encoder, and within the error that it states."""

import json
from fractions import Fraction as F

import msgspec
import pytest

from rulewright import Invalid, TooBig
from rulewright.protocol import answer
from tests.odds.support import chances, step

CHECK = step("fear-check", kid="maya")
KIDS = {"rules": "lf2", "sheets": {"maya": {"age": 9, "spirit": 3}, "sam": {"age": 7}}, "steps": [CHECK]}
FEAR = KIDS | {"measure": "maya.fear", "repeat": 4}
UNTIL = KIDS | {"until": "maya.fear >= 2"}
FAILURES = "count(outcome.result == failure)"
OVER = [{"vary": "maya.spirit", "values": [2, 3]}]
CHOICE = {"steps": [{"one_of": [CHECK, step("sleep", kid="maya")]}, CHECK]}

QUESTIONS = {
    "a word": KIDS | {"measure": "outcome.result"},
    "a list of words": KIDS | {"measure": "outcome.extras"},
    "null": KIDS | {"steps": [CHECK, CHECK | {"when": "outcome.result == failure"}], "measure": "outcome.fear_gained"},
    "a number": FEAR,
    "a decimal": FEAR | {"measure": "maya.fear * 0.5"},
    "a condition": FEAR | {"measure": "maya.fear > 0"},
    "a joint measure": FEAR | {"measure": ["maya.fear", "maya.feeling"]},
    "no rounds": FEAR | {"repeat": 0},
    "a party": FEAR | {"steps": [{"action": "fear-check", "each": ["maya", "sam"]}], "measure": "sum(*.fear)"},
    "a total": FEAR | {"measure": FAILURES},
    "given": FEAR | {"given": "maya.fear > 0"},
    "a refused step": FEAR | {"steps": [step("belief", kid="sam")], "sheets": {"sam": {"age": 13}, "maya": {"age": 9}}},
    "until": UNTIL | {"measure": "maya.ticks"},
    "until, at once": KIDS | {"until": "maya.fear == 0", "measure": "rounds"},
    "until, with a ceiling": UNTIL | {"repeat": 9, "measure": "rounds"},
    "endless rounds": UNTIL | {"measure": "rounds"},
    "capped rounds": UNTIL | {"measure": "min(rounds, 9)"},
    "an endless count": UNTIL | {"measure": FAILURES},
    "an endless mixture": UNTIL | {"measure": f"maya.ticks - 2 * rounds + {FAILURES}"},
    "a sum that ends": UNTIL | {"measure": "sum(outcome.fear_gained)"},
    "endless rounds, given": UNTIL | {"measure": "rounds", "given": "maya.fear == 2"},
    "an endless count, given": UNTIL | {"measure": FAILURES, "given": "rounds > 6"},
    "best play": FEAR | CHOICE | {"best": "min"},
    "best play, endless": UNTIL | CHOICE | {"best": "min", "measure": FAILURES},
    "a comparison": FEAR | {"op": "compare", "sides": ["lf1", "lf2"]},
    "an endless comparison": UNTIL | {"op": "compare", "sides": ["lf1", "lf2"], "measure": FAILURES},
    "a sweep": UNTIL | {"op": "sweep", "over": OVER, "measure": FAILURES},
    "a search": FEAR | {"op": "seek", "over": OVER, "target": 3},
    "compared sweeps": FEAR | {"op": "compare", "sides": ["lf1", "lf2"], "over": OVER},
    "dice": {"notation": "4d6kh3"},
    "many dice": {"notation": "60d6"},
    "dice, given": {"notation": "2d6!", "measure": ["total > 9", "total % 2"], "given": "total > 4"},
    "a mean of dice, given": {"notation": "2d6", "given": "total > 4"},
}


def sent(request):
    reply = answer({"op": "odds"} | request)
    assert json.loads(msgspec.json.encode(reply)) == json.loads(json.dumps(reply, allow_nan=False)) == reply
    return reply


def answers_in(reply):
    inner = reply.get("sides") or reply.get("cells")
    return [it for each in inner for it in answers_in(each)] if inner else [reply]


@pytest.mark.parametrize("name", QUESTIONS)
def test_every_method_agrees_with_the_exact_answer(name):
    request = QUESTIONS[name]
    exact = sent(request)
    assert sent(request | {"method": "auto"}) == exact
    estimates = {"float": (sent(request | {"method": "float"}), 1)}
    if "best" in request:
        with pytest.raises(Invalid, match="can't be simulated"):
            sent(request | {"method": "simulate"})
    else:  # twice the error of 95 times in 100 holds every time
        estimates["simulate"] = sent(request | {"method": "simulate", "trials": 400}), 2
    for method, (estimate, allowed) in estimates.items():
        for true, rough in zip(answers_in(exact), answers_in(estimate), strict=True):
            assert (rough["exact"], rough["method"]) == (False, method) and rough["note"]
            for figure, error in (("mean", "mean_error"), ("rounds", "rounds_error"), ("given", "error_bound")):
                if figure in true:
                    assert abs(F(rough[figure]) - F(true[figure])) <= allowed * F(rough[error])
                    assert method == "simulate" or F(rough[error]) < 1e-6
            for value, chance in chances(true).items() if "distribution" in true else ():
                assert abs(chances(rough).get(value, 0) - chance) <= allowed * F(rough["error_bound"])


def test_an_endless_count_in_floats():
    request = KIDS | {"until": "maya.fear >= 3", "measure": FAILURES}
    assert sent(request)["mean"] == "1023/112"
    assert float(sent(request | {"method": "float"})["mean"]) == pytest.approx(1023 / 112, rel=1e-11)


def test_a_mean_that_floats_cannot_vouch_for_has_no_error():
    request = UNTIL | {"measure": "rounds * rounds"}
    with pytest.raises(TooBig, match='"float"'):
        sent(request)
    rough = sent(request | {"method": "float"})
    assert "mean_error" not in rough and "No error can be given for the mean:" in rough["note"]
    assert abs(F(rough["rounds"]) - F(sent(UNTIL | {"measure": "rounds"})["rounds"])) <= F(rough["rounds_error"]) < 1e-8
