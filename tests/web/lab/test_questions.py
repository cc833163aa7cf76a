"""The lab's routes. Its page is tested in a browser."""

import json
import re
import tomllib
from pathlib import Path

import pytest

from rulewright import RulewrightError, load
from rulewright.catalog import load_variants
from rulewright.odds.engine.sides_and_cells import evaluate
from rulewright.reports.charts import Chart, Series
from rulewright.web.lab import plot
from rulewright.web.lab.cards.card import RulesCard
from rulewright.web.lab.experiment import Experiment
from rulewright.web.lab.from_table import party
from rulewright.web.lab.messages import on_screen

FEAR = {
    "sheets": {"maya": {"age": 9, "spirit": 3}},
    "steps": [{"action": "fear-check", "args": {"kid": "maya"}}],
    "measure": "maya.fear",
}
GENTLE = {"rules": "lf2", "label": "Gentle <b>", "options": {"tick_limit": 1, "die": 6}}


def address_in(reply):
    return re.search(r'odds.csv\?([^"]*)', reply["html"])[1]


def answer(table, **experiment):
    lines = table.gm.post("/lab/answer", json=experiment).text.split("\n")
    return json.loads([line for line in lines if line.startswith("data: ")][-1].removeprefix("data: "))


def test_an_answer_and_its_downloads(serve):
    table = serve()
    reply = answer(table, sides=[{"rules": "lf2"}, GENTLE], ask=FEAR)
    assert all(part in reply["html"] for part in ("8.33%", "58.33%", "+50 pts", "Gentle &lt;b&gt;"))
    assert "die" not in address_in(reply)
    assert "Gentle <b>,1,0.58333" in table.gm.get(f"/lab/odds.csv?{address_in(reply)}").text
    assert "Gentle &lt;b&gt;" in table.gm.get(f"/lab/odds.svg?{address_in(reply)}").text
    saved = table.gm.post("/lab/rules/save", json={"card": GENTLE}).json()["text"]
    assert tomllib.loads(saved) == {"name": "Gentle <b>", "extends": "lf2", "options": {"tick_limit": 1}}


def test_a_long_experiment_has_a_short_address(serve):
    table = serve()
    query = address_in(answer(table, sides=[GENTLE], ask=FEAR, dice=["1d6 # Страх " * 80] * 100, tab="build"))
    assert len(query) < 2000
    assert table.gm.get(f"/lab?{query}").text.count("Страх") == 8000
    assert "link" in table.gm.get(f"/lab?{query[:-40]}").text.partition("damaged")[2]


def test_dice_and_sweeps_go_side_by_side(serve):
    table = serve()
    dice = answer(table, sides=[GENTLE], dice=["3d6", "4d6kh3", "3d6"], tab="dice")["html"]
    assert all(part in dice for part in ("10.50", "12.24", "3d6′"))
    swept = answer(
        table, sides=[{"rules": "lf2"}, GENTLE], ask=FEAR | {"over": [{"vary": "maya.spirit", "from": 1, "to": 6}]}
    )
    assert (swept["html"].count("<polyline"), swept["html"].count("<circle")) == (2, 12)


def test_a_loaded_variant_can_be_compared(serve, monkeypatch):
    [variant] = load_variants(Path(__file__).parents[3] / "examples" / "lucky_six.py")
    table = serve()
    assert '"lucky-six">Little Fears (Lucky Six)<' in table.gm.get("/lab").text
    monkeypatch.delattr(variant, "title")
    assert '"lucky-six">lucky-six<' in table.gm.get("/lab").text
    html = answer(table, sides=[{"rules": "lf2"}, {"rules": "lucky-six"}], ask=FEAR | {"measure": "maya.ticks"})["html"]
    assert "<b>0.50</b>" in html and "<b>0.33</b>" in html


def test_a_copied_sheet_keeps_its_zeros_and_leaves_its_notes():
    rules = load("lf2")
    [copy] = party([rules.sheet("maya", age=9, innocence=0, notes="Private")]).values()
    assert rules.sheet("maya", **copy) == rules.sheet("maya", age=9, innocence=0)


def test_a_bad_experiment_is_explained(serve, tmp_path):
    table = serve()
    (path := tmp_path / "mine.toml").write_text('extends = "lf2"', encoding="utf-8")
    for side, ask, says in [
        (GENTLE | {"options": {"tick_limit": 0}}, FEAR, "Gentle <b>: tick_limit must be a whole number from 1"),
        ({"rules": str(path)}, FEAR, "There is no ruleset"),
        (GENTLE, FEAR | {"measure": "maya.feer"}, "Did you mean"),
        (GENTLE, {}, "add a sheet and a step"),
    ]:
        assert says in answer(table, sides=[side], ask=ask)["error"]["message"]


def test_a_damaged_link_is_never_a_crash(serve):
    table = serve()
    for name in ("sheets", "steps", "measure", "over", "repeat", "method", "until"):
        for value in (
            3,
            "x",
            [3],
            [[3]],
            {"a": 3},
            {"a": {"kind": [], "positive": 3}},
            [{"action": "quiz", "args": {"qualities": 3}}],
        ):
            asked = {"sides": [GENTLE], "ask": FEAR | {name: value}}
            assert table.gm.get("/lab", params={"q": json.dumps(asked)}).status_code in (200, 400), (name, value)
            assert answer(table, **asked).keys() & {"html", "error"}
    assert table.gm.get("/lab", params={"q": '{"sides": [{"rul'}).status_code == 400


@pytest.mark.parametrize(("heights", "ticks"), [([0.1, 0.37], "0% 10% 20% 30% 40%"), ([0, 0], "0% 50% 100%")])
def test_a_charts_axis_is_in_round_numbers(heights, ticks):
    laid_out = plot.plot(Chart("", [1, 3], [Series("", heights)]))
    assert " ".join(label for _, label in laid_out.y_ticks) == ticks
    assert [label for _, label in laid_out.x_ticks] == ["1", "3"]


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"over": [{"vary": "repeat", "from": 1, "to": None}]}, "“Vary”: “To” must be a number"),
        ({"repeat": -1}, "“Rounds” must be"),
        ({"steps": [FEAR["steps"][0] | {"repeat": 0}]}, "Step 1: “Times each round” must be"),
        ({"until": "maya.fear > 10"}, "give “Rounds” as a ceiling"),
        ({"measure": None, "steps": [{"action": "remove", "args": {"sheet": "maya"}}]}, "“Measure” is missing"),
        ({"target": 2}, "“Look for a mean of” needs something to vary"),
    ],
)
def test_errors_use_the_words_on_the_screen(change, says):
    with pytest.raises(RulewrightError) as raised:
        evaluate(Experiment((RulesCard("lf2"),), FEAR | change).query())
    assert says in raised.value.worded(on_screen)


def test_an_actions_target_is_not_taken_for_the_mean_to_look_for():
    ask = {"steps": [{"action": "react", "args": {"target": "gone"}}], "measure": "outcome.damage"}
    with pytest.raises(RulewrightError) as raised:
        evaluate(Experiment((RulesCard("acid-age"),), ask).query())
    assert "target: There is no sheet 'gone'" in raised.value.worded(on_screen)


def test_a_wrong_line_of_dice_is_named():
    with pytest.raises(RulewrightError, match=r"^Line 3: "):
        Experiment((RulesCard("lf2"),), dice=("2d6", "", "4d6kx3"), tab="dice").query()


def test_a_sweep_of_what_one_card_lacks_seeks_and_has_a_colour_for_each_line(serve):
    over = [{"vary": "tick_limit", "values": [1, 2]}, {"vary": "maya.spirit", "from": 1, "to": 4}]
    html = answer(serve(), sides=[{"rules": "lf1"}, {"rules": "lf2"}], ask=FEAR | {"over": over, "target": 0.6})["html"]
    assert "lf1: These rules have no tick_limit to vary." in html
    assert "lf2: tick_limit = 1 and maya.spirit = 3 comes nearest to 0.60, with 0.58." in html
    assert len(set(re.findall(r'class="series" color="(#\w+)"', html))) == 8


def test_a_hazard_saved_at_the_table_is_offered_and_goes_into_the_link(serve):
    table = serve("acid-age")
    table.ask(
        "play", action="save-hazard", args={"name": "Rock fall", "stat": "primal", "difficulty": 30, "increment": 1}
    )
    steps = [{"action": "react", "args": {"target": "ann", "hazard": "Rock fall"}}]
    asked = {
        "sides": [{"rules": "acid-age"}],
        "ask": {"sheets": {"ann": {"primal": 1}}, "steps": steps, "measure": "outcome.damage"},
    }
    reply = answer(table, **asked)
    assert "<b>29.60</b>" in reply["html"]
    assert ",29.6" in serve("lf2").gm.get(f"/lab/odds.csv?{address_in(reply)}").text
    del steps[0]["args"]["hazard"]
    assert ">Rock fall</option>" in table.gm.get("/lab", params={"q": json.dumps(asked)}).text
