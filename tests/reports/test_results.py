import csv

import pytest
from msgspec.structs import replace

from rulewright import load
from rulewright.house_rules import RulesChoice
from rulewright.odds import Odds
from rulewright.odds.engine.sides_and_cells import evaluate
from rulewright.odds.query.parts import Query, read_query
from rulewright.odds.results.answer import Answer, Cell
from rulewright.odds.results.result import Result
from rulewright.reports.before_now import page
from rulewright.reports.blocks import DataTable
from rulewright.reports.charts import Chart
from rulewright.reports.results import as_csv, blocks
from rulewright.reports.writing import as_html, as_markdown, as_text


def result(**fields):
    return evaluate(Query(**fields))


def rows(result, **style):
    return next(block for block in blocks(result, **style) if isinstance(block, DataTable)).rows


def test_a_table_has_chances_and_running_totals():
    two_dice = result(notation="2d6")
    assert rows(two_dice)[2] == ("4", "8.33%", "1 in 12", "91.67%", "16.67%")
    assert rows(two_dice, fractions=True)[2] == ("4", "1/12", "1 in 12", "11/12", "1/6")
    assert "Mean 7, median 7. The middle half is 5 to 9, and the middle 90% is 3 to 11." in as_text(blocks(two_dice))


def test_many_values_share_rows_and_none_is_lost():
    assert [row[:2] for row in rows(result(notation="d100"))[:2]] == [("1 to 4", "4.00%"), ("5 to 9", "5.00%")]
    assert rows(result(notation="500d6"))[-1][-1] == "100%"
    assert len(rows(result(notation="d100"), rows=None)) == 100


def test_a_chance_too_small_for_a_float_is_not_0():
    assert "8.4e-388%" in as_text(blocks(result(notation="(500d6) >= 3000")))


def test_an_estimate_never_claims_that_something_is_impossible():
    text = as_text(blocks(result(notation="(20d6) = 120", method="simulate", trials=100)))
    assert "<10.30%" in text
    assert "100 simulated runs" in text


def test_a_mean_with_no_error_says_so_in_the_terminal_and_in_the_lab():
    found = result(notation="1d6 + (1d1000000 = 1) * 1d1000000", method="simulate", trials=50)
    for in_lab in (False, True):
        text = as_text(blocks(found, in_lab=in_lab))
        assert "±" not in text and "No error can be given for the mean:" in text


def test_csv_holds_no_formula():
    found = Result(Query(measure="@x"), [Answer("", [Cell((), Odds({-1: 1, "=A1;+B1": 3}))])])
    assert list(csv.reader(as_csv(found).decode("utf-8-sig").splitlines())) == [
        ["'@x", "chance", "numerator", "denominator"],
        ["-1", "0.25", "1", "4"],
        ["'=A1;'+B1", "0.75", "3", "4"],
    ]


@pytest.fixture(scope="module")
def house_rules():
    now = RulesChoice("lf2", {"quiz_target": 6, "youngest": 5}, name="<b>Easy</b> *rules*")
    return page(RulesChoice("lf2"), now)


def test_each_option_is_shown_with_its_own_effect(house_rules):
    youngest, target = as_markdown(house_rules).split("### Youngest")[1].split("### Quiz target")
    assert "changes none of the standard questions" in youngest
    assert "- **Before:** 7\n- **Now:** 6" in target
    assert "| Passing a Quiz with a stat of 3 | 50.00% | 66.67% | +16.67 pts |" in target


def test_a_name_stays_text_and_the_page_stands_alone(house_rules):
    assert r"\<b>Easy\</b> \*rules\*" in as_markdown(house_rules)
    first_chart = next(at for at, block in enumerate(house_rules) if isinstance(block, Chart))
    html = as_html(house_rules[: first_chart + 1])  # each takes a while to draw
    assert "&lt;b&gt;Easy" in html
    assert "<svg" in html
    assert not any(each in html for each in ("<b>", "<script", "<link", "src="))


def test_advice_names_a_chance_and_the_choosers_own_fields_plainly():
    question = next(each for each in load("lf2").questions() if "best" in each.ask)
    shown = blocks(evaluate(replace(read_query(question.ask), rules=RulesChoice("lf2"))))
    assert "highest chance that" in (text := as_text(shown))
    assert "Just failed fear ↓ Round →" in text
    assert "Ticks 0; Just failed fear yes; Fear 0 " in text
