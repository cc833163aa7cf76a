import runpy
from fractions import Fraction
from pathlib import Path

import pytest

from rulewright import NotAllowed
from rulewright.catalog import offered
from rulewright.protocol import answer
from rulewright.testing import check_ruleset
from tests.house_rules.support import own_actions

FILE = Path(__file__).parents[2] / "examples" / "pig.py"
Pig = runpy.run_path(str(FILE))["Pig"]


def test_pig_is_short_and_conforms():
    assert len(FILE.read_text(encoding="utf-8").splitlines()) < 60
    assert check_ruleset(Pig, scenes=5, only=own_actions(Pig)) == []


def test_a_game_of_pig():
    rules = Pig(goal=10)
    ann, bo = rules.create("ann"), rules.create("bo")
    rules.using([4], choices=["risk"]).throw(ann)
    with pytest.raises(NotAllowed, match="It is ann's turn"):
        rules.throw(bo)
    rules.using([3], choices=["bank"]).throw(ann)
    rules.using([6], choices=["risk"]).throw(bo)
    assert rules.using([1]).throw(bo).story() == "A 1. The turn passes."
    assert rules.using([5]).throw(ann).story() == "A 5. That wins."
    assert (ann.score, rules.won(ann), bo.score, bo.pot) == (10, True, 0, 0)
    with pytest.raises(NotAllowed, match="over"):
        rules.throw(bo)


def test_the_best_play_alone_equals_a_recurrence_worked_apart():
    goal, turns = 12, {}

    def from_pot(score, pot, after_a_one):
        """The turns still to end, with a die about to be thrown."""
        total = 1 + after_a_one
        for risked in range(pot + 2, pot + 7):
            total += (
                1 if score + risked >= goal else min(1 + turns[score + risked], from_pot(score, risked, after_a_one))
            )
        return total / 6

    for score in reversed(range(goal)):
        turns[score] = 0
        for _ in range(40):
            turns[score] = from_pot(score, 0, turns[score])
    asked = {"steps": [{"action": "throw", "args": {"player": "ann"}}], "until": "ann.won", "best": "min"}
    with offered(Pig) as pig:
        setting = {"op": "odds", "rules": pig, "options": {"goal": goal}, "sheets": {"ann": {}}}
        reply = answer(setting | asked | {"measure": "count(outcome.turn_over)"})
    assert float(Fraction(reply["mean"])) == pytest.approx(turns[0])
