"""Every screen can be read and tapped, in light and dark; a phone's page is light; a sheet prints on one page."""

import re

import pytest
from playwright.sync_api import expect

from rulewright.house_rules import load
from tests.browser.accessibility import check


def pages_of(page, paper):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))


def play_the_demo_scene(table):
    for move in load(table.server.ask("show")["rules"]).demo().scene:
        table.server.ask("play", action=move.action, args=move.args, seed=4)


@pytest.mark.parametrize(
    ("game", "character", "call"),
    [("lf2", "Maya", "Quiz"), ("acid-age", "Brakka", "Reaction Check")],
)
def test_the_table(table, game, character, call):
    table = table(game)
    play_the_demo_scene(table)
    table.server.ask("settings", values={"physical_dice": True})
    secret = {"sheet": character.lower(), "condition": "cursed"}
    table.server.ask("play", action="add-condition", args=secret, secret=True)
    robin, gm = table.phone("Robin", character), table.gm()
    gm.open(call)
    gm.choose(character)
    if game != "lf2":
        gm.press(gm.dialog.get_by_text("More", exact=True))
    check(gm, colours=game == "lf2")
    gm.finish(*{"lf2": ["Feet"], "acid-age": ["Trample"]}[game], "Ask")
    for screen in (gm, robin):
        expect(screen.page.locator(".request")).to_be_visible()
        check(screen, colours=True)
    robin.press(robin.page.locator(".requests button").first)
    robin.choose("Real dice")
    expect(robin.dialog.locator(".chance").first).to_be_visible()
    check(robin, colours=True)
    robin.choose("Roll")
    expect(robin.dialog.locator(".keys")).to_be_visible()
    check(robin, colours=True)


def test_the_way_in_and_the_gms_panels(table):
    table = table("lf2")
    play_the_demo_scene(table)
    robin, gm = table.screen(), table.gm()
    for link in (f"http://table.test:{table.server.port}/", table.server.join_link):
        robin.page.goto(link)
        check(robin)
    expect(robin.page.get_by_text("Safari 16.2")).to_be_hidden()
    check(robin.join(table.server.join_link, "Robin"))
    robin.open("Make a kid")
    check(robin)

    gm.press(gm.page.locator("#phones"))
    gm.press(gm.dialog.locator("#help summary"))
    check(gm)
    gm.finish("Close")
    gm.open(f"Amend event {table.events()[0]['id']}")
    check(gm)
    gm.finish("Close")
    for panel, title in ((None, "Menu"), ("Campaigns", "Campaigns"), ("House rules", "House rules")):
        gm.open("Menu")
        if panel:
            gm.choose(panel)
        expect(gm.dialog.locator("h2")).to_have_text(title)
        check(gm)
        gm.finish("Close")


@pytest.mark.parametrize(
    ("game", "character", "kinds"), [("lf2", "Theo", ["kid"]), ("acid-age", "Orrin", ["figure", "mob"])]
)
def test_weight_and_printing(table, game, character, kinds):
    table = table(game)
    play_the_demo_scene(table)
    if table.server.ask("show")["board"]:  # it is loaded only where there is one, and test_board.py weighs it
        table.server.ask("board", clear=True)
    for _ in range(20):
        table.server.ask("roll", notation="6d6")
    robin, home = table.server.player("Robin"), f"http://table.test:{table.server.port}/"
    table.server.ask("assign", sheet=character.lower(), player=robin.id)

    def write(notes):
        table.server.ask("play", robin, action="write-notes", args={"sheet": character.lower(), "notes": notes})

    write("A long note. " * 1_000 + "\nA second line.\nThe last line.")
    page = table.screen_of(robin).page
    expect(page.locator(".sheet")).to_be_visible()
    shell = len(page.evaluate("fetch('/').then(reply => reply.text())").encode())
    files = "performance.getEntriesByType('resource').filter(it => it.initiatorType !== 'fetch')"
    assert 40_000 < shell + page.evaluate(f"{files}.reduce((sum, it) => sum + it.decodedBodySize, 0)") < 100_000

    page.goto(f"{home}print")
    assert page.locator(".written").inner_text().splitlines()[-2:] == ["A second line.", "The last line."]
    assert pages_of(page, "A4") > 2
    write("A short note. " * 40)
    for query in ("", *(f"?blank={kind}" for kind in kinds)):
        page.goto(f"{home}print{query}")
        assert (character in page.locator("main").text_content()) == (not query)
        assert page.locator(".tags-part:not(:has(.write))").count() == 0, "every list has room to write"
        assert page.locator(".tags-part").count() >= 2
        for paper in ("A4", "Letter"):
            assert pages_of(page, paper) == 1


def test_an_old_browser_is_told_so(table):
    table = table("lf2")
    page = table.screen().page
    page.add_init_script("CSS.supports = (...asked) => !asked.join().includes('color-mix')")
    page.goto(table.server.join_link)
    expect(page.get_by_text("Safari 16.2")).to_be_visible()
