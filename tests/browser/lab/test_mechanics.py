"""A GM who doesn't program invents a mechanic, and plays it."""

from playwright.sync_api import expect

from tests.browser.accessibility import check_with_axe
from tests.browser.lab.pages import EXAMPLES, add, lab


def change(form, number, what, how, amount):
    form.get_by_label("Add a step").select_option(label="Change a number")
    step = form.locator(".step").nth(number)
    step.get_by_label("What").select_option(label=what)
    step.get_by_label("How").select_option(label=how)
    step.get_by_label("Amount").fill(amount)
    return step


def test_a_mechanic_is_built_compared_put_in_force_used_and_undone(table):
    at = table()
    at.edit("maya", ticks=4)
    before = at.sheet("maya")
    page = lab(at)
    page.get_by_role("button", name="Fear after 20 checks at Spirit 3").click()
    expect(page.locator(".headlines b")).to_have_text(["3.14", "3.14"])

    counter = add(page, "Field")
    counter.get_by_label("Called", exact=True).fill("Luck")
    counter.get_by_label("Starts at").fill("5")
    counter.get_by_label("Most").fill("3")
    expect(counter.locator(".field", has_text="Starts at")).to_contain_text("from 0 to 3")
    counter.get_by_label("Starts at").fill("2")
    expect(counter.locator(".read-back")).to_have_text("Every kid has Luck, a number from 0 to 3, starting at 2.")

    action = add(page, "Action")
    action.get_by_label("Called", exact=True).fill("Rub <b>charm")
    action.get_by_label("Allowed only if").fill("lu")
    action.get_by_role("button", name="who.luck").click()
    action.get_by_role("button", name="is over").click()
    page.keyboard.type("0")
    change(action, 0, "Luck", "goes down by", "1")
    step = change(action, 1, "Ticks", "goes down by", "who.spirt")
    expect(step).to_contain_text("Did you mean 'spirit'?")
    step.get_by_label("Amount").fill("3")
    expect(action.locator(".read-back")).to_contain_text("if the kid's Luck is over 0. The kid's Luck goes down by 1.")

    hook = add(page, "Hook")
    hook.get_by_label("This action").select_option(label="Fear check")
    hook.get_by_label("Only if").fill("outcome.result == ")
    hook.get_by_role("button", name="success").click()
    change(hook, 0, "Kid: Ticks", "goes up by", "kid.luck")
    expect(page.locator(".headlines b")).to_have_text(["3.14", "5.24"])
    check_with_axe(page, ".side[open] .mechanic[open]", colours=True)

    page.reload()
    card = page.locator(".side[open]")
    card.get_by_text("Try it on a scratch sheet").click()
    card.get_by_role("button", name="Try Rub <b>charm").click()
    expect(card.locator(".tries")).to_contain_text("Luck 2 → 1")
    assert at.sheet("maya") == before

    card.get_by_role("button", name="Play these rules").dblclick()
    expect(page.get_by_role("dialog")).to_contain_text("Luck starts at 2.")
    page.get_by_role("button", name="Put them in force").click()
    expect(page.locator("#toast")).to_contain_text("You can undo it")
    assert len(at.events("options")) == 1
    expect(page.locator(".headlines .label")).to_have_text(["Before", "House rules"])

    assert "Rub &lt;b&gt;charm" in at.server.gm.get("/").text
    rubbed = at.server.ask("play", action="rub-b-charm", args={"who": "maya"})
    assert "Ticks 4 → 1, Luck 2 → 1" in rubbed["narration"]
    at.server.ask("undo")
    at.server.ask("undo")
    assert at.sheet("maya") == before


def test_a_file_is_loaded_and_saved_and_nothing_is_dropped_unasked(table):
    page = lab(table("acid-age"))
    page.get_by_label("Load a house-rule file").set_input_files(EXAMPLES / "luck.toml")
    card = page.locator("#side-3")
    expect(card.locator(".mechanic")).to_have_count(3)
    card.get_by_text("Award luck", exact=True).first.click()
    card.get_by_role("button", name="See its odds").click()
    expect(page.locator("#findings")).to_contain_text("have no action award-luck")
    card.get_by_role("button", name="Done").click()
    card.locator(".mechanic > summary").last.click()
    card.get_by_role("button", name="Remove Luck").click()  # Playwright answers the question with no
    card.locator(".mechanic").last.get_by_role("button", name="Remove").click()
    with page.expect_download() as saved:
        card.get_by_role("button", name="Save as a file").click()
    assert saved.value.path().read_text(encoding="utf-8") == (EXAMPLES / "luck.toml").read_text(encoding="utf-8")

    unnamed = add(page, "Field")
    expect(page.locator("#trouble")).to_be_visible()
    address = page.url
    unnamed.get_by_text("More").click()
    unnamed.get_by_label("In your own words").fill(long := "Rage. " * 330)
    expect(page).not_to_have_url(address)
    assert len(page.url) - len(address) < len(long) / 4
    page.reload()
    expect(unnamed.get_by_label("In your own words")).to_have_value(long)


def test_work_outlasts_a_visit_to_the_table_and_a_lost_connection(table):
    at = table()
    page = lab(at)
    add(page, "Field").get_by_label("Called", exact=True).fill("Grit")
    page.get_by_role("link", name="To the table").click()
    at.server.ask("options", options={"tick_limit": 7})
    page.get_by_role("button", name="Menu").click()
    page.get_by_role("link", name="The lab").click()
    expect(page.locator(".side[open] .mechanic")).to_contain_text("Grit")
    expect(page.locator("#sides > .warning")).to_contain_text("the table plays now")

    expect(page.locator("#findings svg")).to_be_visible()
    page.evaluate("() => { window.real = fetch; fetch = () => Promise.reject(new TypeError()); }")
    page.locator(".side[open] .new").get_by_role("button", name="Action").first.click()
    expect(page.locator(".side[open] [data-card-problem]")).to_contain_text("can't be reached")
    page.evaluate("() => { fetch = real; }")
    page.get_by_role("button", name="Fear after 20 checks at Spirit 3").click()
    expect(page.locator(".headlines b")).to_have_text(["3.14", "3.14"])

    page.once("dialog", lambda asked: asked.accept())
    page.get_by_role("button", name="Start afresh").click()
    expect(page.locator(".mechanic")).to_have_count(0)


def test_a_rule_of_the_game_is_changed_and_played(table):
    at = table("lf1")
    page = lab(at)
    card = page.locator(".side[open]")
    card.get_by_text("Change one of the game's rules").click()
    card.get_by_role("button", name="Change this rule: Quiz").click()
    form = card.locator(".mechanic[open]")
    form.get_by_label("If", exact=True).fill("die + ")
    form.get_by_role("button", name="kid[stat]").click()
    form.get_by_role("button", name="is at least").click()
    page.keyboard.type("7")
    expect(form.locator(".read-back")).to_contain_text("is at least 7")
    expect(page.locator(".headlines b")).to_have_text(["33.33%", "50.00%"])  # under Feet 3, and 4 or more

    card.get_by_role("button", name="Play these rules").click()
    page.get_by_role("button", name="Put them in force").click()
    expect(page.locator("#toast")).to_contain_text("You can undo it")
    at.edit("maya", feet=3)
    quizzes = [at.server.ask("play", action="quiz", args={"kid": "maya", "stat": "feet"}, dice=[it]) for it in (3, 4)]
    assert [quiz["outcome"]["result"] for quiz in quizzes] == ["failure", "success"]


def test_a_name_changes_while_she_types_on_and_a_question_joins_the_file(table):
    page = lab(table())
    page.get_by_label("Load a house-rule file").set_input_files(EXAMPLES / "reactions.toml")
    card = page.locator(".side[open]")
    expect(card.locator("summary h2")).to_have_text("Reactions")
    card.get_by_text("Try it on a scratch sheet").click()
    card.locator(".try-out").get_by_label("Fierce", exact=True).fill("7")
    card.locator("summary").get_by_text("Fierce", exact=True).click()
    form = card.locator(".mechanic[open]")
    form.get_by_label("Called", exact=True).fill("Might")
    form.get_by_label("Most").fill("12")
    expect(form.locator(".read-back")).to_contain_text("Might, a number from 0 to 12")
    expect(card.locator(".try-out").get_by_label("Might", exact=True)).to_have_value("7")

    form.get_by_role("button", name="See its odds").click()
    expect(page.locator("#findings h2")).to_contain_text("by Might")
    add(page, "Question").get_by_role("button", name="Take the question").click()
    expect(form.locator(".read-back")).to_contain_text("by Might")
    form.get_by_label("Title").fill("Typed last")
    page.reload()
    expect(card.locator(".mechanic").last).to_contain_text("Typed last")
