from fractions import Fraction
from pathlib import Path

import pytest

from rulewright.house_rules import choose
from rulewright.protocol import answer
from rulewright.testing import check_ruleset

EXAMPLES = Path(__file__).parents[2] / "examples"
TICKS, LUCK = EXAMPLES / "fear_ticks.toml", EXAMPLES / "luck.toml"


def odds(rules, **question):
    return answer({"op": "odds", "rules": choose(rules).document(), **question})


@pytest.mark.parametrize("file", [TICKS, LUCK], ids=lambda file: file.stem)
def test_it_conforms(file):
    check_ruleset(file, scenes=5)


@pytest.mark.parametrize(("passes", "fear"), [(2, 0), (3, 8), (5, 0)])
def test_fear_ticks_on_lf1_give_the_same_fear_as_lf2(passes, fear):
    """In lf1 she passes on a die under her Spirit, and in lf2 on one that brings it to 7."""

    def after_an_evening(rules, spirit):
        steps = [{"action": "fear-check", "args": {"kid": "kid"}, "repeat": 12}]
        steps += [{"action": "sleep", "args": {"kid": "kid"}}, {**steps[0], "repeat": 3}]
        sheets = {"kid": {"age": 9, "spirit": spirit, "fear": fear}}
        return odds(rules, sheets=sheets, steps=steps, measure=["kid.fear", "kid.ticks"])["distribution"]

    assert after_an_evening(TICKS, passes + 1) == after_an_evening("lf2", passes)


def test_luck_is_best_spent_on_a_miss():
    check = {"action": "check", "args": {"target": "hero", "stat": "fierce"}}
    question = {"sheets": {"hero": {"fierce": 1}}, "steps": [check], "measure": "outcome.successes"}
    chance = Fraction(odds("acid-age", **question)["mean"])
    assert Fraction(odds(LUCK, **question)["mean"]) == chance
    assert Fraction(odds(LUCK, **question, best="max")["mean"]) == 1 - (1 - chance) ** 2
