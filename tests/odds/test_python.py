"""Odds from Python, and the fractions in them."""

import gc
from decimal import Decimal
from fractions import Fraction as F
from pathlib import Path

import pytest

from rulewright import Invalid, NotAllowed, load
from rulewright.dice.digits import decimal_text, fraction_text, fraction_texts
from rulewright.odds import Distribution, odds, one_of, read_scenario, seek, step, sweep
from rulewright.odds.previews import preview
from rulewright.protocol import answer
from rulewright.rulesets.little_fears import LF2
from rulewright.rulesets.little_fears.sheets import Edge, Kid
from tests.odds.support import seated


def test_a_distribution():
    found = Distribution({3: 1, 1: 2, 2: 1, 9: 0})
    assert dict(found) == {1: F(1, 2), 2: F(1, 4), 3: F(1, 4)}
    assert (found.mean, found.at_least(2), found.at_most(2), found.chance(9)) == (F(7, 4), F(1, 2), F(3, 4), 0)
    assert [found.quantile(share) for share in (0, 0.5, 0.51, 1)] == [1, 1, 2, 3]
    assert repr(Distribution({"rare": 1, "usual": 10**6})) == " rare    <0.01%\nusual   >99.99%"
    with pytest.raises(Invalid):
        Distribution({"word": 1}).at_least(1)


def test_fractions_of_any_length():
    tiny = F(2, 3**20_000)
    assert len(fraction_text(tiny)) == 9545
    assert fraction_text(-tiny) == f"-2/{Decimal(3**20_000)}"
    assert [decimal_text(each) for each in (F(1, 3), F(20), F(1, 10**400))] == ["0.333333333333", "20.0", "1e-400"]


def test_steps_are_written_like_calls_and_change_nothing():
    rules, maya = LF2(), Kid(name="Maya", age=9, feet=3, spirit=3)
    assert odds(step(rules.quiz, maya, "feet", edge=Edge(positive=1))).chance("success") == F(3, 4)
    assert odds(step(rules.fear_check, maya), until="maya.fear >= 10").rounds == F(1705, 28)
    assert maya == Kid(name="Maya", age=9, feet=3, spirit=3)


def test_mistakes_in_python():
    rules, kid = LF2(), Kid(age=9)
    with pytest.raises(Invalid, match="not yet called"):
        step(rules.sleep(kid))
    with pytest.raises(Invalid, match="Two sheets have the id 'kid'"):
        odds(step(rules.test, kid, "feet", Kid(age=8)))
    with pytest.raises(Invalid, match="measure"):
        odds(step(rules.sleep, kid))


def test_a_preview():
    mob = {"kind": "mob", "members": [{"count": 5000, "primal": 1}]}
    rules = seated(load("acid-age"), {"x": {"primal": 1}, "mob": mob})
    assert preview(rules, "react", {"target": "x", "stat": "primal", "difficulty": 1}).chance("success") == F(2, 5)
    assert preview(rules, "check", {"target": "x", "stat": "primal"}).mean == F(2, 5)
    assert preview(rules, "react", {"target": "mob", "hazard": "trample"}) is None
    assert preview(rules, "wound", {"target": "x", "difficulty": 1}) is None
    with pytest.raises(NotAllowed, match="no wound"):
        preview(rules, "treat", {"target": "x"})


@pytest.mark.parametrize(
    ("asked", "measure"),
    [
        ({"repeat": 3}, "outcome.result"),
        ({"repeat": 3, "until": "maya.fear >= 1"}, "maya.fear >= 1"),
        ({"until": "maya.fear >= 1", "best": "min"}, "rounds"),
    ],
)
def test_python_and_scenario_files_have_the_same_default_measure(tmp_path, asked, measure):
    rules, file = load("lf2"), tmp_path / "night.toml"
    check = step(rules.fear_check, rules.sheet("maya", age=9))
    lines = ['title = "A night"', 'rules = "lf2"', "sheets.maya.age = 9", *(f"{k} = {v!r}" for k, v in asked.items())]
    file.write_text("\n".join([*lines, 'steps = [{action = "fear-check", args = {kid = "maya"}}]']), "utf-8")
    expected = odds(check, measure=measure, **asked).to_json()
    assert odds(check, **asked).to_json() == expected == answer({"op": "odds", **read_scenario(file)})


def test_a_scenario_file_finds_house_rules_beside_it(tmp_path):
    file = tmp_path / "night.toml"
    file.write_text('rules = "house.toml"\nsides = ["lf1", {rules = "b.toml"}]\nrepeat = 3\n', "utf-8")
    request = read_scenario(file)
    assert (Path(request["rules"]), request["repeat"]) == (tmp_path / "house.toml", 3)
    assert request["sides"] == ["lf1", {"rules": str(tmp_path / "b.toml")}]
    file.write_text("repeat = ", "utf-8")
    with pytest.raises(Invalid, match="not valid TOML"):
        read_scenario(file)
    with pytest.raises(Invalid, match="Can't read"):
        read_scenario(tmp_path / "none.toml")


def test_the_garbage_collector_is_left_as_it_was():
    rules = load("lf2")
    quiz = step(rules.quiz, rules.sheet("maya", age=9), "feet")
    with pytest.raises(Invalid):
        odds(quiz, measure="maya.nothing")
    assert gc.isenabled()
    gc.disable()
    try:
        odds(quiz)
        assert not gc.isenabled()
    finally:
        gc.enable()


def test_a_game_says_what_matters_most_in_a_roll():
    rules = load("acid-age")
    mob = rules.sheet("mob", kind="mob", members=[{"count": 2, "primal": 1, "max_health": 4}])
    one = rules.sheet("one", fierce=1, primal=1)
    assert odds(step(rules.react, mob, hazard="trample")) == {1: F(16, 25), 2: F(9, 25)}  # figures lost
    assert odds(step(rules.react, mob, "primal", 1)).mean == F(4, 5)  # figures that pass
    assert odds(step(rules.react, one, "primal", 1)).chance("success") == F(2, 5)
    assert odds(step(rules.attack, one, mob)).mean == F(2, 5) * F(8, 10)  # damage, past Defense 9


@pytest.mark.parametrize("bottom", [6**900, 2**30 * 5**900, 17 * 6**900, 7**800])
def test_many_long_fractions_are_in_lowest_terms(bottom):
    tops = [
        0,
        *(
            sign * 17**odd * 2**twos * 3**threes
            for sign in (1, -1)
            for odd in (0, 1)
            for twos in (0, 23, 24, 25, 99)
            for threes in (0, 1, 24, 950)
        ),
    ]
    assert fraction_texts(tops, bottom) == [str(F(top, bottom)) for top in tops]


def test_each_one_of_and_dice_as_inputs():
    rules = load("lf2")
    ann, bo = rules.sheet("ann", age=9), rules.sheet("bo", age=7)
    hurts = step(rules.hurt, "1d4", each=[ann, bo])
    assert odds(hurts, measure="sum(*.damage)", given="ann.damage == 4").mean == F(13, 2)
    either = one_of(step(rules.hurt, ann, 2), None, by=bo)
    means = [
        odds(either, measure="ann.damage", **how).mean
        for how in ({}, {"best": "min"}, {"best": "min", "against": [bo]})
    ]
    assert means == [2, 0, 2]


def test_sweep_and_seek():
    rules = load("lf2")
    quiz, passes = step(rules.quiz, rules.sheet("ann", age=9), "feet"), "outcome.result == success"
    cells = sweep(quiz, measure=passes, vary={"ann.feet": (2, 3), "difficulty": range(2)})
    assert {at: 6 * found.mean for at, found in cells.items()} == {(2, 0): 2, (2, 1): 1, (3, 0): 3, (3, 1): 2}
    found = seek(quiz, measure=passes, vary={"ann.feet": range(1, 7)}, target=F(2, 3))
    assert (found.at, found.odds.mean, found.reached) == (4, F(2, 3), True)
