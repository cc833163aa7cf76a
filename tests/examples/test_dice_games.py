"""The two one-file games that show the calls on `self.dice`."""

import runpy
from fractions import Fraction
from pathlib import Path

import pytest

from rulewright import Invalid
from rulewright.catalog import offered
from rulewright.protocol import answer
from rulewright.testing import check_ruleset
from tests.house_rules.support import own_actions

EXAMPLES = Path(__file__).parents[2] / "examples"
Skirmish = runpy.run_path(str(EXAMPLES / "skirmish.py"))["Skirmish"]
Heist = runpy.run_path(str(EXAMPLES / "heist.py"))["Heist"]


def odds(game, sheets, action, args, measure):
    with offered(game) as name:
        steps = [{"action": action, "args": args}]
        return answer({"op": "odds", "rules": name, "sheets": sheets, "steps": steps, "measure": measure})


@pytest.mark.parametrize("game", [Skirmish, Heist])
def test_the_games_conform(game):
    assert check_ruleset(game, scenes=5, only=own_actions(game)) == []


@pytest.mark.parametrize(
    ("dice", "result", "hp"),
    [([1], "miss", 30), ([8], "miss", 30), ([9, 2, 3], "hit", 22), ([20, 6, 6, 1, 1], "critical", 10)],
)
def test_an_attack_rolls_the_damage_on_the_sheet(dice, result, hp):
    rules = Skirmish()
    a, b = rules.sheet("a", aim=3, damage="2d6+3"), rules.sheet("b", hp=30)
    assert (rules.using(dice).attack(a, b).result, b.hp) == (result, hp)


def test_damage_that_is_no_roll_is_refused_on_the_sheet():
    with pytest.raises(Invalid, match="2d6"):
        Skirmish().sheet("a", damage="2W6")


def test_the_mean_damage_counts_a_critical_twice():
    sheets = {"a": {"aim": 3, "damage": "2d6+3"}, "b": {}}
    reply = odds(Skirmish, sheets, "attack", {"attacker": "a", "target": "b"}, "outcome.damage")
    assert Fraction(reply["mean"]) == Fraction(11 + 2, 20) * 10  # 9 to 19 hit


def test_two_sixes_among_fourteen_dice_are_flawless():
    args = {"thief": "t", "skill": "sneak", "extra": 6}
    reply = odds(Heist, {"t": {"sneak": 8}}, "attempt", args, "outcome.result == flawless")
    assert Fraction(reply["mean"]) == 1 - Fraction(5**14 + 14 * 5**13, 6**14)


def test_a_heist_takes_cards_and_symbols_as_they_look():
    rules = Heist()
    thief = rules.sheet("t", sneak=2)
    assert rules.using([3, 1, "a barking dog"]).attempt(thief, "sneak").trouble == "a barking dog"
    rules.using(["gem noise", "blank", "coin coin"]).grab(thief, 3)
    assert (thief.haul, thief.heat) == (5, 3)
