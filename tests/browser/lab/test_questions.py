"""The lab, as a GM uses it."""

import tomllib

import pytest
from playwright.sync_api import expect

from rulewright.house_rules import load
from tests.browser.accessibility import check_with_axe
from tests.browser.lab.pages import figures, lab
from tests.browser.screens import LAPTOP, PHONE


def test_a_house_rule_goes_from_the_lab_to_the_table(table):
    at = table()
    page = lab(at)
    page.get_by_role("button", name="Fear after 20 checks at Spirit 3").click()
    expect(figures(page)).to_have_text(["3.14", "3.14"])
    page.locator("#side-2").get_by_label("Tick limit", exact=True).fill("5")
    expect(figures(page)).to_have_text(["3.14", "3.24"])
    check_with_axe(page, colours=True)

    afresh = at.screen(LAPTOP, storage_state={"cookies": page.context.cookies()}).page
    afresh.goto(page.url)
    expect(afresh.locator("#findings h2")).to_have_text("Fear after 20 checks at Spirit 3")
    expect(figures(afresh)).to_have_text(["3.14", "3.24"])
    with afresh.expect_download() as saved:
        afresh.get_by_role("button", name="Save as a file").click()
    assert tomllib.loads(saved.value.path().read_text(encoding="utf-8"))["options"] == {"tick_limit": 5}
    afresh.get_by_role("button", name="Play these rules").click()
    expect(afresh.locator("#toast")).to_contain_text("10 → 5")

    for _ in range(5):
        maya = at.server.ask("play", action="fear-check", args={"kid": "maya"}, dice=[6])["sheets"]["maya"]
    assert (maya["fear"], maya["ticks"]) == (1, 0)


def test_a_question_is_built_from_forms(table):
    page = lab(table())
    page.get_by_label("Build").check()
    page.get_by_label("Remove step 1").click()
    expect(page.get_by_role("alert")).to_contain_text("add a sheet and a step")
    page.get_by_label("Add a sheet").select_option(label="A copy of june, from the table")
    expect(page.locator("[data-sheet]")).to_have_count(2)
    page.get_by_label("Add a step").select_option("quiz")
    step = page.locator("[data-step]")
    step.get_by_label("Kid").select_option(label="June")
    step.get_by_label("Stat").select_option(label="Muscle")
    expect(figures(page)).to_have_text(["16.67%"] * 2)
    page.get_by_label("Measure").first.fill("outcome.reslt")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean")
    page.get_by_label("Measure").first.fill("outcome.result == failure")
    page.get_by_role("button", name="Compare with another").click()
    page.locator("#side-3").get_by_label("Based on").select_option("lf1")
    expect(figures(page)).to_have_text(["83.33%", "83.33%", "100%"])
    expect(page.locator("#rules-3 :checked")).to_have_text("Little Fears (Before)")
    page.reload()
    expect(figures(page)).to_have_text(["83.33%", "83.33%", "100%"])
    check_with_axe(page, "#question")

    page.get_by_label("Dice", exact=True).check()
    expect(figures(page)).to_have_text(["10.50", "12.24"])
    page.get_by_label("Dice notation").fill("2d6")
    expect(figures(page)).to_have_text(["7"])
    check_with_axe(page, "#question")


def parts_of(value, place=""):
    """Where a question has values, and of what types. Which sheet, field or input it is makes no difference."""
    if not isinstance(value, dict | list | tuple):
        return {(place, type(value))}
    named = isinstance(value, dict) and not place.endswith(("sheets", "args", "*"))
    items = value.items() if isinstance(value, dict) else enumerate(value)
    mark = "*" if isinstance(value, dict) else "[]"
    return {part for key, it in items for part in parts_of(it, f"{place}.{key if named else mark}")}


def one_of_each_kind(questions):
    """The titles of a few that between them have every part that any has."""
    left = {each.title: parts_of(each.ask) for each in questions}
    while any(left.values()):
        yield (title := max(left, key=lambda it: len(left[it])))
        left = {other: parts - left[title] for other, parts in left.items()}


@pytest.mark.parametrize("rules", ["lf2", "acid-age"])
def test_the_forms_hold_each_kind_of_standard_question_whole(table, rules):
    page = lab(table(rules))
    for title in one_of_each_kind(load(rules).questions()):
        page.locator(".gallery").get_by_text(title, exact=True).click()
        expect(page.locator("#findings h2")).to_have_text(title)
        standard = page.locator(".figures").all_inner_texts()
        with page.expect_response("**/lab/answer"):
            page.locator("#scenario input").first.dispatch_event("input")
        expect(page.locator("#findings")).to_have_attribute("aria-busy", "false")
        expect(page.locator("#trouble")).to_be_hidden()
        expect(page.locator(".options > .field.changed")).to_have_count(0)
        assert page.locator(".figures").all_inner_texts() == standard


def test_no_work_is_dropped_and_no_answer_outlives_its_question(table):
    page = lab(table())
    page.get_by_label("Build").check()
    page.get_by_label("Measure").first.fill("maya.age + 1")
    expect(figures(page)).to_have_text(["10", "10"])
    page.get_by_label("Dice", exact=True).check()
    page.get_by_label("Dice notation").fill("2d6 # sword")
    expect(page.locator("#findings h2")).to_have_text("2d6 (comment: sword)")
    page.reload()
    page.get_by_label("Gallery").check()
    expect(figures(page)).to_have_text(["10", "10"])
    for game in ("acid-age", "lf2"):
        page.get_by_label("Game").select_option(game)
        expect(page.locator("#question")).to_have_attribute("data-game", game)
        expect(page.locator("#findings svg").first).to_be_visible()
    expect(figures(page)).to_have_text(["10", "10"])
    page.get_by_role("button", name="Fear after 20 checks at Spirit 3").click()
    expect(figures(page)).to_have_text(["3.14", "3.14"])
    page.locator("#drafts button").first.click()
    expect(figures(page)).to_have_text(["10", "10"])

    page.get_by_label("Build").check()
    page.get_by_label("Remove maya").click()
    expect(page.get_by_role("alert")).to_contain_text("maya")
    expect(page.locator("#findings")).to_have_css("opacity", "0.3")
    page.get_by_label("Add a sheet").select_option(label="A copy of maya, from the table")
    expect(page.locator("#trouble")).to_be_hidden()


def test_a_narrow_screen_goes_to_the_answer_and_at_1280_pixels_wide_tables_fit(table):
    page = lab(table(), device={"viewport": PHONE["viewport"]})
    page.get_by_role("button", name="Fear after 20 checks at Spirit 3").click()
    expect(figures(page)).to_have_text(["3.14"] * 2)
    expect(figures(page).first).to_be_in_viewport()
    page.set_viewport_size({"width": 1280, "height": 800})
    for count in (3, 4):
        page.get_by_role("button", name="Compare with another").click()
        expect(figures(page)).to_have_count(count)
    fits = "tables => tables.every(each => each.scrollWidth <= each.clientWidth)"
    assert page.locator(".figures").evaluate_all(fits)
    page.get_by_label("Build").check()
    page.get_by_text("Try a range of values").click()
    page.get_by_label("Vary").fill("tick_limit")
    page.get_by_label("Look for a mean of").fill("4")
    expect(figures(page)).to_have_text(["3"] * 4)


def test_a_long_question_shows_progress_and_stops_and_best_play_is_built_from_forms(table):
    page = lab(table())
    page.get_by_label("Build").check()
    page.get_by_text("Estimate instead").click()
    page.get_by_label("Method").select_option(label="Simulate")
    page.get_by_label("Effort", exact=True).fill("100")
    page.get_by_label("Rounds", exact=True).fill("50")
    page.get_by_label("Trials", exact=True).fill("5000000")
    expect(page.locator("#working progress[value]")).to_be_visible()
    expect(page.locator("#findings")).to_have_css("opacity", "0.3")  # the last answer is not to this question
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_role("alert")).to_have_text("Stopped.")
    page.get_by_label("Trials", exact=True).fill("100")
    expect(page.locator("#findings")).to_contain_text("100 simulated runs")
    page.get_by_label("Method").select_option(label="Automatic")
    for box in ("Rounds", "Trials"):
        page.get_by_label(box, exact=True).fill("")

    page.get_by_label("Remove step 1").click()
    expect(page.locator("[data-step]")).to_have_count(0)
    page.get_by_label("Add a step").select_option("hurt")
    page.locator("[data-step] input:visible").first.fill("1d4")
    page.get_by_label("Measure").first.fill("maya.damage")
    page.get_by_label("Or another action in step 1").select_option(label="Do nothing")
    expect(page.locator(".option")).to_have_count(2)
    expect(figures(page)).to_have_text(["2.50"] * 2)
    page.get_by_text("Best play", exact=True).click()
    page.get_by_label("Choose for").select_option(label="The lowest mean")
    expect(page.locator("#findings")).to_contain_text("Always do nothing.")
    page.reload()
    expect(figures(page)).to_have_text(["0"] * 2)
