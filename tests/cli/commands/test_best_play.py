"""Choices, alternatives and best play, as the terminal asks for them and tells them."""

from importlib import import_module
from pathlib import Path

import pytest

from rulewright.house_rules import choose
from rulewright.odds.engine.sides_and_cells import evaluate
from rulewright.odds.query.parts import read_query
from rulewright.reports.results import blocks
from rulewright.reports.writing import as_html, as_markdown, as_text

ROOT = Path(__file__).parents[3]
ATTEMPT = "odds --rules second-try --sheet 'ann luck=2' attempt ann"


def words(text):
    return " ".join(text.split())


@pytest.fixture(autouse=True)
def games(tmp_path):
    """Pig, and the game in the manual's page on choices."""
    page = (ROOT / "docs" / "designing" / "best-play.md").read_text("utf-8")
    (file := tmp_path / "second_try.py").write_text(page.split("```python\n")[1].split("```")[0], encoding="utf-8")
    catalog = import_module("rulewright.catalog")
    catalog.load_variants(file)
    catalog.load_variants(ROOT / "examples" / "pig.py")


def test_an_answer_is_fixed_by_itself_or_with_a_part_of_its_question(cli):
    spent = f"{ATTEMPT} --measure ann.luck"
    assert cli.json(spent)["mean"] == "2"
    assert cli.json(f"{spent} --choose reroll")["mean"] == cli.json(f"{spent} --choose luck=re")["mean"] == "1"
    assert "“Spend Luck to reroll?” (keep or reroll)" in cli.fails(f"{spent} --choose push")
    cli(f"{spent} --choose reroll --save spent.toml")
    assert cli.json("odds spent.toml")["mean"] == "1"


def test_advice_is_a_sentence_and_the_worth_of_each_option(cli):
    assert "4 1/6 4 7/2 keep" in words(cli(f"{ATTEMPT} --best max --fractions"))
    text = words(cli(f"{ATTEMPT} --measure 'outcome.face + ann.luck * 2' --best max"))
    assert "Reroll on 1. Otherwise keep." in text


def test_a_wide_policy_is_drawn_as_a_map_in_each_format():
    ask = {"sheets": {"p": {}}, "steps": [{"action": "throw", "args": {"player": "p"}}]}
    ask |= {
        "rules": choose("pig"),
        "until": "p.won",
        "measure": "count(outcome.turn_over)",
        "best": "min",
        "options": {"goal": 36},
    }
    found = blocks(evaluate(read_query(ask)))
    text = as_text(found)
    assert "across" in text and "··" in text and "██" in text
    assert max(map(len, text.splitlines())) <= 100
    assert "    Pot across, Score down" in as_markdown(found)
    assert all(part in as_html(found) for part in ('<td class="o0"', '<td class="o1"', ".policy .o1"))


def test_or_plays_the_first_action_that_it_can_or_the_best(kids):
    either = "odds hurt maya 1 --when 'sam.fear > 5' or hurt maya 2 or nothing --by Maya --measure maya.damage"
    assert kids.json(either)["mean"] == "2"
    assert kids.json(f"{either} --best min")["mean"] == "0"
    assert kids.json(f"{either} --best min --against ma")["mean"] == "2"
    assert "--best" in kids.fails(f"{either} --against maya")
    assert (
        kids.json("odds add-condition maya hot or cold --measure 'maya.conditions has \"hot or cold\"'")["mean"] == "1"
    )


def test_each_kid_reads_her_own_outcome(cli):
    sheets = "--rules lf2 --sheet 'a age=9 spirit=3' --sheet 'b age=7 spirit=6'"
    steps = "fear-check --all then belief --all --when 'outcome.result == failure and each.age > 8'"
    assert cli.json(f"odds {sheets} {steps} --measure a.innocence_boxes")["mean"] == "25/72"
