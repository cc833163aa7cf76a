from fractions import Fraction

import pytest

import rulewright as rw
from rulewright.protocol import answer
from tests.table.conftest import hosted

MAYA = {"name": "Maya", "age": 9, "feet": 3, "spirit": 3, "muscle": 2}
MONSTER = {"kind": "threat", "name": "Closet Monster", "difficulty": 1, "fright": 2, "harm": "1d3", "max_health": 4}
SHEETS = {"maya": MAYA, "monster": MONSTER}


def play(rules, action, dice=(), monster=None, **args):
    sheets = SHEETS | {"monster": MONSTER | (monster or {})}
    return answer({"op": "play", "rules": rules, "sheets": sheets, "action": action, "args": args, "dice": list(dice)})


@pytest.mark.parametrize(
    ("action", "args", "target"),
    [("quiz", {"stat": "feet"}, 7 + 1 - 3), ("belief", {}, 9 + 1 - 3), ("fear-check", {}, 7 + 2 - 3)],
)
def test_in_lf2_a_threat_moves_the_target_on_top_of_any_difficulty(action, args, target):
    outcome = play("lf2", action, [6], kid="maya", against="monster", difficulty=-3, **args)["outcome"]
    assert outcome.get("quiz", outcome)["target"] == target


def test_in_lf1_it_is_only_named():
    reply = play("lf1", "quiz", [2], kid="maya", stat="feet", against="monster")
    assert (reply["outcome"]["target"], reply["outcome"]["result"]) == (3, "success")
    assert "against Closet Monster" in reply["narration"]


@pytest.mark.parametrize(("rules", "results"), [("lf2", ("failure", "success")), ("lf1", ("failure", "success"))])
def test_its_rating_is_its_stat_in_a_test(rules, results):
    outcome = play(rules, "test", [4, 4], {"rating": 4}, kid="maya", stat="feet", opponent="monster")["outcome"]
    assert (outcome["result"], outcome["opponent_result"]) == results
    assert outcome["opponent_roll"]["who"] == "Closet Monster"


def test_a_strike_hurts_by_its_harm_and_has_the_odds_of_its_dice():
    assert play("lf2", "strike", [3], threat="monster", kid="maya")["sheets"]["maya"]["damage"] == 3
    assert play("lf2", "strike", [], {"harm": "2"}, threat="monster", kid="maya")["sheets"]["maya"]["damage"] == 2
    assert play("lf1", "strike", [1], {"harm": "1d4-2"}, threat="monster", kid="maya")["sheets"]["maya"]["damage"] == 0
    steps = [{"action": "strike", "args": {"threat": "monster", "kid": "maya"}}]
    odds = answer({"op": "odds", "rules": "lf2", "sheets": SHEETS, "steps": steps, "measure": "maya.damage"})
    assert Fraction(odds["mean"]) == 2


def test_a_full_track_beats_it():
    reply = play("lf2", "hurt", kid="monster", boxes=9)
    assert (reply["sheets"]["monster"]["damage"], reply["sheets"]["monster"]["derived"]) == (4, {"beaten": True})
    with pytest.raises(rw.NotAllowed, match="is beaten"):
        play("lf2", "strike", [1], {"damage": 4}, threat="monster", kid="maya")
    with pytest.raises(rw.NotAllowed, match="no health boxes"):
        play("lf2", "hurt", [], {"max_health": None}, kid="monster", boxes=1)


def test_it_rolls_no_check_and_its_harm_must_be_a_roll():
    with pytest.raises(rw.Invalid, match="must be a kid"):
        play("lf2", "fear-check", [1], kid="monster")
    with pytest.raises(rw.Invalid, match=r"monster\.harm"):
        play("lf2", "sleep", [], {"harm": "lots"}, kid="maya")


def test_it_is_never_in_everyone_and_outlasts_a_change_of_edition(tmp_path):
    with rw.Campaign.create(tmp_path / "ours.rulewright", "lf1") as campaign:
        campaign.add(SHEETS)
        assert campaign.view().everyone("hurt", {"boxes": 1}) == ["maya"]
        before = campaign.sheets["monster"]
        answer({"op": "options", "rules": "lf2"}, campaign)
        assert campaign.sheets["monster"] == before


def test_a_hidden_threat_hides_its_numbers_and_not_what_becomes_of_the_kid(tmp_path):
    for gm in hosted(tmp_path, "lf2", SHEETS):
        ana = gm.seat("Ana", "maya")
        gm("hide", sheet="monster")
        gm.play("fear-check", [1, 3], kid="maya", against="monster")
        gm.play("strike", [1], threat="monster", kid="maya")
        fright, strike = (event["narration"] for event in ana.log[-2:])
        assert fright == "Maya fails. Fear table → bolts at full speed."
        assert strike.startswith("Closet Monster strikes. Maya: Hurt 0 → 1")


def test_a_house_rule_is_for_the_kids_unless_it_names_threats():
    rules = rw.load({"extends": "lf2", "fields": {"luck": {}, "rage": {"kinds": ["threat"]}}})
    assert {"luck", "rage"} & rules.sheet("maya", **MAYA).to_json().keys() == {"luck"}
    assert {"luck", "rage"} & rules.sheet("monster", **MONSTER).to_json().keys() == {"rage"}
