import re
import runpy
from itertools import product
from pathlib import Path

import pytest

from rulewright.catalog import game, offered
from rulewright.protocol import answer
from rulewright.testing import check_ruleset

EXAMPLES = Path(__file__).parents[2] / "examples"
LuckySix = runpy.run_path(str(EXAMPLES / "lucky_six.py"))["LuckySix"]
SeparateRolls = runpy.run_path(str(EXAMPLES / "separate_rolls.py"))["SeparateRolls"]


@pytest.mark.parametrize(("file", "most"), [("lucky_six.py", 24), ("separate_rolls.py", 24), ("*/storm_watch.py", 149)])
def test_examples_are_short_and_use_only_the_public_api(file, most):
    (path,) = EXAMPLES.glob(file)
    text = path.read_text(encoding="utf-8")
    assert len(text.splitlines()) <= most
    assert "rulewright.core" not in text


@pytest.mark.parametrize(("variant", "changed"), [(LuckySix, ["fear-check"]), (SeparateRolls, ["react"])])
def test_the_variants_conform(variant, changed):
    assert check_ruleset(variant, scenes=3, only=changed) == []


@pytest.mark.parametrize(
    ("ticks", "dice", "difficulty", "after"),
    [(3, [6], 0, (2, 0)), (0, [6], 0, (0, 0)), (9, [6], 0, (8, 0)), (9, [5], 0, (0, 1)), (3, [6, 1], 3, (0, 0))],
)
def test_a_pass_on_a_six_removes_a_tick(ticks, dice, difficulty, after):
    rules = LuckySix()
    maya = rules.sheet("maya", age=9, spirit=3, ticks=ticks)
    rules.using(dice).fear_check(maya, difficulty=difficulty)
    assert (maya.ticks, maya.fear) == after


def test_spare_successes_help_nobody_else():
    rules = SeparateRolls()
    mob = rules.sheet("mob", kind="mob", members=[{"count": 3, "primal": 2, "max_health": 2}])
    faces = [9, 9, 1, 1, 7, 1]
    check = rules.using(faces).react(mob, "primal", 1)
    assert (check.result, check.successes, check.passed, check.failed) == ("both", 3, 2, 1)
    check = rules.using(faces).react(mob, "primal", 1, increment=2)
    assert (check.result, check.failed_by, check.damage, check.figures_lost) == ("failure", 1, 2, 1)


def test_separate_rolls_have_the_odds_of_independent_figures():
    with offered(SeparateRolls) as name:
        reply = answer(
            {
                "op": "odds",
                "rules": name,
                "sheets": {"mob": {"kind": "mob", "members": [{"count": 2, "primal": 2}]}},
                "steps": [{"action": "react", "args": {"target": "mob", "stat": "primal", "difficulty": 1}}],
                "measure": "outcome.passed",
            }
        )
    assert reply["distribution"] == [[0, "81/625"], [1, "288/625"], [2, "256/625"]]  # each passes with 1 − 0.6²


def test_the_small_rules_in_the_docs_exist():
    page = (EXAMPLES.parent / "docs" / "designing" / "variants.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| (`(?:lf|acid).*?) \| .*? \| (.*) \|$", page)
    listed = [pair for row in rows for pair in product(*(re.findall("`(.*?)`", cell) for cell in row))]
    assert len(listed) > 50
    assert [(name, rule) for name, rule in listed if not hasattr(game(name), rule)] == []
