"""Results in Python: dice, comparisons, spread, charts and tables."""

import pickle
import sys
from fractions import Fraction as F

import pytest

from rulewright import Invalid, load
from rulewright.odds import compare, odds, one_of, step, sweep

RULES = load("lf2")
MAYA = RULES.sheet("maya", name="<Maya>", age=9, feet=3)
QUIZ = step(RULES.quiz, MAYA, "feet")
PASSES = "outcome.result == success"


def test_dice_and_their_spread():
    found = odds("2d6")
    assert (found.mean, found.variance, found.median, found.sd) == (7, F(35, 6), 7, pytest.approx(2.41523))
    assert odds("2d6", measure="total >= 11").chance() == F(1, 12)
    assert max(odds("1d6!", explode_limit=1)) == 12
    assert pickle.loads(pickle.dumps(odds(QUIZ))) == odds(QUIZ)


def test_sides_are_dice_rules_names_or_options():
    assert {label: it.mean for label, it in compare("2d6", "1d12").items()} == {"2d6": 7, "1d12": F(13, 2)}
    sides = {"now": {}, "easier": {"quiz_target": 6}, "loaded": load("lf2", quiz_target=9), "before": "lf1"}
    assert [it.mean for it in compare(QUIZ, sides=sides, measure=PASSES).values()] == [
        F(1, 2),
        F(2, 3),
        F(1, 6),
        F(1, 3),
    ]
    swept = compare(QUIZ, sides=["lf1", "lf2"], vary={"maya.feet": [1, 2]}, measure=PASSES)
    assert swept["lf2"][2].mean == F(1, 3)
    assert swept.to_pandas()["chance"]["lf2", 2] == 1 / 3
    with pytest.raises(Invalid, match="two or more"):
        compare(QUIZ)


def test_data_frames(monkeypatch):
    assert odds("1d4").to_pandas()["chance"].to_dict() == dict.fromkeys(range(1, 5), 0.25)
    assert compare("1d2", "1d4").to_pandas().loc[3].to_dict() == {"1d2": 0, "1d4": 0.25}
    assert sweep(QUIZ, vary={"difficulty": [0, 3]}).to_pandas()["success"].to_dict() == {0: 0.5, 3: 0}
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(Invalid, match="pip install pandas"):
        odds("1d4").to_pandas()


def test_a_plot_has_a_bar_for_each_value_of_each_side():
    [axes] = compare("1d2", "1d4").plot().axes
    assert [bar.get_height() for bar in axes.patches] == [0.5, 0.5, 0, 0, *[0.25] * 4]


def test_a_notebook_shows_a_table_a_chart_warnings_and_advice():
    either = one_of(None, step(RULES.fear_check, MAYA), by=MAYA)
    page = odds(either, measure="maya.ticks", best="max", choices={"Never asked?": 1})._repr_html_()
    assert all(part in page for part in ("<table", "<svg", "Warning: No rule asked", "Always fear check."))
    assert "&lt;Maya&gt;" in page and "<Maya>" not in page
