"""NumPy's numbers count as Python's own, from a program and inside a rule."""

import json
from fractions import Fraction as F

import numpy as np
import pytest

from rulewright import Invalid, Random, Ruleset, action, load, notation
from rulewright.common.plain_data import as_json
from rulewright.odds import odds, seek, step
from rulewright.rulesets.little_fears import Kid
from tests.odds.support import Pawn, Result


def test_sheets_options_inputs_and_questions():
    def asked(whole):
        rules = load("lf2", tick_limit=whole(4))
        check = step(rules.fear_check, Kid(id="maya", name="Maya", age=whole(9)), difficulty=whole(1))
        found = odds(check, repeat=whole(2), measure="maya.fear", method="simulate", trials=whole(50), seed=whole(3))
        return json.dumps(found.to_json())

    assert asked(np.int64) == asked(np.uint8) == asked(int)
    with pytest.raises(Invalid, match="whole number"):
        load("lf2").sheet("maya", age=np.float64(8.5))


def test_a_sweep_over_an_array():
    rules = load("lf2")
    belief = step(rules.belief, rules.sheet("maya", age=6))
    vary = {"maya.spirit": np.arange(1, 5)}
    found = seek(belief, measure="outcome.result == success", vary=vary, target=np.float64(0.5))
    assert (type(found.at), found.at, found.odds.quantile(np.float64(0.9))) == (int, 2, True)


def test_dice():
    told = notation.roll("2d6!+@a", Random(np.int64(5)), explode_limit=np.int64(3), values={"a": np.int64(2)}).story()
    assert told == notation.roll("2d6!+@a", Random(5), explode_limit=3, values={"a": 2}).story()


class Arrays(Ruleset):
    name = "arrays"
    kinds = (Pawn,)

    @action
    def volley(self, pawn: Pawn) -> Result:
        many, two = np.array([30, 2])
        sixes = self.dice.successes(many, 6, 6, pawn, "Volley")
        return Result(two * sixes + 0 * self.dice.faces(two, two, pawn, "Aim")[0])


def test_a_rule_that_works_in_numpy_does_not_overflow():
    rules = Arrays()
    found = odds(step(rules.volley, rules.sheet("a")), measure="outcome.value")
    assert (found.chance(60), found.to_json()["mean"]) == (F(1, 6**30), "10")
    assert as_json(rules.using(np.array([6] * 30 + [1, 2])).volley(rules.sheet("a")))["value"] == 60
