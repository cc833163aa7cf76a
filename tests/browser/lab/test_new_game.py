"""The manual's "Your first game", followed to the letter."""

import re
import tomllib

from playwright.sync_api import expect

from tests.browser.accessibility import check_with_axe
from tests.browser.lab.pages import EXAMPLES, add, lab


def fill(form, **boxes):
    """Each box by its label. A menu is chosen from."""
    for label, text in boxes.items():
        box = form.locator("label", has=form.page.get_by_text(label.replace("_", " "), exact=True)).locator(
            "input, select"
        )
        box.select_option(label=text) if label in ("What", "How") else box.fill(text)


def step(form, kind, **boxes):
    count = form.locator(".step").count()
    form.get_by_label("Add a step").select_option(label=kind)
    expect(form.locator(".step").nth(count).locator(":focus")).to_have_count(1)
    fill(form.locator(".step").nth(count), **boxes)


def without_help(value):
    if isinstance(value, dict):
        return {
            key: without_help(it) for key, it in value.items() if key not in ("help", "title", "scene", "questions")
        }
    return value


def test_a_game_is_made_renamed_and_played_from_a_phone(table):
    at = table()
    page = lab(at)
    page.get_by_role("button", name="Start a new game").click()
    expect(page.locator("#trouble")).to_contain_text("Nothing is asked yet")
    card = page.locator(".side[open]")
    card.get_by_label("Name", exact=True).fill("Night Watch")

    fill(add(page, "Field"), Called="Grit", Least="-1", Most="3")
    fill(add(page, "Field"), Called="Lore", Least="-1", Most="3")
    fill(fear := add(page, "Field"), Called="Fear", Most="12")
    fill(add(page, "Field"), Called="Oil", Starts_at="3", Most="3")
    fill(add(page, "Option"), Called="Breaking point", Usually="5", Least="1", Most="12")
    fill(add(page, "Value"), Called="Fled", Is="who.fear >= options.breaking_point")

    fill(bands := add(page, "Table"), Called="Bands")
    bands.get_by_role("button", name="Add a row").click()
    expect(bands.get_by_label("Up to, row 3")).to_be_focused()
    bands.get_by_role("button", name="Add a column").click()
    bands.get_by_label("Column 2", exact=True).fill("dread")
    bands.get_by_label("Up to, row 1").click()
    for number, row in enumerate([("6", "miss", "2"), ("9", "partial", "1"), ("", "hit", "0")], 1):
        for column, cell in zip(("Up to", "Result", "Dread"), row, strict=True):
            bands.get_by_label(f"{column}, row {number}").fill(cell)
    check_with_axe(page, ".side[open] .mechanic[open]")

    fill(face := add(page, "Action"), Called="Face the dark")
    face.get_by_label("Ask for an input").select_option(label="One of some words")
    fill(face.locator(".input"), Called="Stat", Words="grit, lore")
    step(face, "Refuse the action", Because="{who} has fled.", Only_if="who.fled")
    step(face, "Roll dice", Dice="2d6 + who[stat]")
    question = {"Question": "Burn an Oil for +2?", "Call_it": "burn", "Only_if": "who.oil > 0 and total < 10"}
    step(face, "Ask a question", **question)
    step(face, "Change a number", What="Oil", How="goes down by", Only_if="burn == yes")
    step(face, "Look in a table", Number="total + if(burn == yes, 2, 0)", Call_it="band")
    step(face, "Work out a value", Value="band.result", Call_it="result")
    step(face, "Change a number", What="Fear", Amount="band.dread")
    step(face, "Tell what happened", Words="{who} rolls {total}: {result}.")

    fill(rest := add(page, "Action"), Called="Rest", Allowed_only_if="who.oil > 0 and who.fear > 0")
    step(rest, "Change a number", What="Oil", How="goes down by")
    step(rest, "Change a number", What="Fear", How="goes down by", Amount="2")

    fill((demo := add(page, "Demo")).locator(".sheet"), Called="Ida", Grit="2")
    demo.get_by_role("button", name="Add a sheet").click()
    fill(demo.locator(".sheet").nth(1), Called="Oren", Grit="-1", Lore="3")
    expect(demo.locator(".read-back")).to_have_text("The demo has Ida and Oren.")

    fear.locator("summary").first.click()
    fear.get_by_role("button", name="See its odds").click()
    expect(page.locator("#findings h2")).to_contain_text(re.compile("fear", re.IGNORECASE))
    fill(fear, Called="Dread")
    page.keyboard.press("Enter")
    expect(page.locator("#findings h2")).to_contain_text(re.compile("dread", re.IGNORECASE))

    page.reload()
    with page.expect_download() as saved:
        card.get_by_role("button", name="Save as a file").click()
    made, example = (it.read_text(encoding="utf-8") for it in (saved.value.path(), EXAMPLES / "night_watch.toml"))
    assert tomllib.loads(made) == without_help(tomllib.loads(example))

    page.once("dialog", lambda asked: asked.accept())
    card.get_by_role("button", name="Start a campaign").click()
    expect(page.locator("#sheet-ida")).to_be_visible()
    phone = at.phone("Ann", "Ida")
    phone.open("Face the dark")
    phone.finish("Lore", "Roll")
    expect(phone.request.or_(phone.latest.filter(has_text="Ida rolls"))).to_be_visible()
    if phone.request.count():
        phone.tap("No")
    phone.sees("Ida rolls")

    page.get_by_role("button", name="Menu").click()
    page.get_by_role("link", name="The lab").click()
    expect(card.get_by_role("button", name="Play these rules")).to_be_visible()
    expect(card.locator(".mechanic")).to_have_count(10)
