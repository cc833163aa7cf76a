"""The board, by mouse, by touch and by keyboard, with the table's screen following."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.board import Board

TELEVISION = {"viewport": {"width": 960, "height": 540}}
WALKER, WARRIORS, BRAKKA = (10.5, 8), (13.25, 8), (8.75, 8.5)


def television(table):
    screen = table.screen(TELEVISION)
    screen.page.goto(table.server.url + re.search(r"/screen/[\w-]+", table.server.gm.get("/dialog/screen").text)[0])
    return Board(screen)


@pytest.fixture
def duel(table):
    """Brakka has the first turn against one warrior 5 inches away, whom any damage fells."""
    duel = table("acid-age", demo=False)
    sheets = {
        "brakka": {"name": "Brakka", "fierce": 3, "primal": 2},
        "raider": {"name": "Raider", "max_health": 1, "fierce": 1},
    }
    duel.server.ask("add", sheets=sheets)
    duel.server.ask("settings", values={"physical_dice": True})
    duel.server.ask("board", width=12, height=10)
    duel.server.ask("place", sheet="brakka", x=2, y=5)
    duel.server.ask("place", sheet="raider", x=8, y=5)
    duel.server.ask("play", action="start-encounter", dice=[{"successes": 1}, {"successes": 0}])
    return duel


def chance_of_damage(table):
    odds = table.server.ask("preview", action="attack", args={"attacker": "brakka", "target": "raider"})["odds"]
    top, bottom = map(int, dict(odds["distribution"])[0].split("/"))
    return f"{1 - top / bottom:.0%}"


def test_the_texts_trample_and_a_fight_by_mouse(table):
    table = table("acid-age")
    before, gm, tv = table.server.ask("show"), table.gm(), television(table)
    board = Board(gm)
    expect(tv.page.locator("#board-surface image")).to_have_count(1)
    expect(tv.token("warriors").locator(".figure")).to_have_count(5)
    expect(board.token("walker").locator(".meter")).to_have_count(2)
    expect(tv.token("walker").locator(".meter")).to_have_count(0)  # its numbers are hidden
    expect(tv.page.locator("button:visible, input:visible, a:visible")).to_have_count(0)

    board.hold(WALKER, (16, 8))
    expect(gm.page.locator("#board-sketch")).to_contain_text(re.compile(r"5\.\d+ in"))
    expect(tv.ghost("walker")).to_be_visible()
    board.release()
    gm.choose("Real dice", "Trample")
    gm.keypad("Tribal Warriors: Reaction Check", 3)
    tv.shows("walker", 16, 8)
    expect(tv.ghost("walker")).to_have_count(0)
    expect(tv.token("warriors")).to_have_class(re.compile("down"))
    expect(tv.page.locator("#roll")).to_contain_text("Health 10 → 0")
    gm.sees("14 damage")
    gm.undo("Move")
    tv.shows("walker", *WALKER)
    after = table.server.ask("show")
    assert [after[part] for part in ("sheets", "board")] == [before[part] for part in ("sheets", "board")]

    expect(board.foe("brakka")).to_contain_text("%")
    expect(board.foe("orrin")).to_have_count(0)
    board.tap(*BRAKKA)
    gm.choose("Roll")
    gm.keypad("Wooly Walker: Attack", 0)
    expect(tv.page.locator("#roll")).to_contain_text("Wooly Walker attacks Brakka")
    gm.tap("End the turn")
    expect(tv.token("ilse")).to_have_class(re.compile("acting"))

    gm.tap("Circle")
    board.drag((12, 8), (14, 8))
    board.says("A radius of 2 inches. It catches Wooly Walker, Tribal Warriors.")
    gm.open("Call on them")
    gm.choose("Damage instead")
    gm.fill("Amount", 20)
    gm.finish("Damage")
    expect(tv.page.locator(".token.down")).to_have_count(2)


def test_a_fight_by_touch(duel):
    phone, tv = duel.phone("Robin", "Brakka"), television(duel)
    board = Board(phone)
    expect(phone.page.locator("#board-rings circle")).to_have_count(2)
    board.tap(8, 5)
    expect(phone.dialog).to_contain_text("5 inches away, and Reach is 1")
    phone.finish("Close")

    board.hold((2, 5), (4, 5))
    expect(tv.ghost("brakka")).to_be_visible()
    board.release()
    tv.shows("brakka", 4, 5)
    board.says("left")
    board.tap(4, 5)
    board.says("Now tap a spot")
    board.tap(6.5, 5)
    tv.shows("brakka", 6.5, 5)
    expect(board.foe("raider")).to_have_text(chance_of_damage(duel))
    one, other = (name.bounding_box() for name in phone.page.locator("#board-names text").all())
    assert one["x"] + one["width"] <= other["x"] or one["y"] != other["y"], "Their names run into each other."
    board.tap(8, 5)
    phone.choose("Real dice", "Roll")
    phone.keypad("Brakka: Attack", 3)
    expect(tv.page.locator("#roll")).to_contain_text("Brakka attacks Raider")

    board.drag((6.5, 5), (3, 5))
    expect(phone.page.locator("#toast")).to_contain_text("a move can't be on both sides of an action")
    board.shows("brakka", 6.5, 5)

    (x, y), inch = board.pixels((6, 3)), board.pixels((7, 3))[0] - board.pixels((6, 3))[0]
    board.touch("touchStart", (x - 30, y), (x + 30, y))
    board.touch("touchMove", (x - 60, y), (x + 60, y))
    board.release()
    assert board.pixels((7, 3))[0] - board.pixels((6, 3))[0] == pytest.approx(2 * inch, rel=0.02)
    phone.tap("Ping")
    board.tap(6, 3)
    expect(tv.page.locator(".ping")).to_have_text("Robin")
    assert phone.page.evaluate("document.documentElement.scrollWidth") == 360
    files = "performance.getEntriesByType('resource').filter(it => it.name.match('/board/static/.*js'))"
    assert 20_000 < phone.page.evaluate(f"{files}.reduce((sum, it) => sum + it.decodedBodySize, 0)") < 45_000


def test_a_fight_by_keyboard_alone(duel):
    duel.server.ask("offer", sheet="brakka")
    board = Board(gm := duel.gm())
    expect(gm.page.locator("#board-rings circle")).to_have_count(2)
    board.keys("d", "Enter", ".", "Enter")
    board.says("5 inches from Brakka to Raider")
    board.keys("Escape", ",", "Enter")
    board.says("Now tap a spot")
    with gm.page.expect_request("**/board/ghost"):
        board.keys(*["ArrowRight"] * 4)
    board.says("6, 5. 4 inches: move. Beside Raider.")
    board.keys("Enter")
    board.shows("brakka", 6, 5)
    expect(board.foe("raider")).to_contain_text("%")
    board.keys(".")
    board.says(f"1 inch from Brakka. In range, with a {chance_of_damage(duel)} chance")
    board.keys("Enter")
    for name, key in (("Real dice", "Space"), ("Roll", "Enter")):
        gm.dialog.get_by_role("checkbox" if key == "Space" else "button", name=name, exact=True).press(key)
    for title, successes in (("Brakka: Attack", "2"), ("Raider: Defense", "0")):
        gm.keypad(title)
        board.keys(successes)
    expect(board.token("raider")).to_have_class(re.compile("down"))
    expect(gm.page.locator("#board-view")).to_be_focused()


def test_a_board_from_nothing_in_a_game_with_no_rule_for_one_and_in_secret(table):
    table, picture = table("lf2"), io.BytesIO()
    Image.new("RGB", (400, 200), "tan").save(picture, "PNG")
    gm = table.gm()
    gm.open("Menu")
    gm.choose("Set up a board")
    file = {"name": "attic.png", "mimeType": "image/png", "buffer": picture.getvalue()}
    gm.dialog.locator("[data-picture-file]").set_input_files(file)
    expect(gm.dialog.get_by_label("Height", exact=True)).to_have_value("12")
    gm.finish("Set it up")
    board, tv = Board(gm), television(table)
    gm.open("Set up")
    gm.finish("Scale from two points")
    board.drag((4, 4), (16, 4))
    gm.page.get_by_label("Inches between").fill("6")
    gm.tap("Set the scale")
    board.says("The board is")
    assert table.server.ask("show")["board"]["width"] == pytest.approx(12, abs=0.1)

    tray = gm.page.locator("#board-tray")
    gm.tap("Maya", tray)
    board.tap(3, 3)
    tv.shows("maya", 3, 3)
    gm.tap("In secret", gm.page.locator("#board"))
    gm.tap("Sam", tray)
    board.tap(6, 3)
    board.shows("sam", 6, 3)
    gm.tap("In secret", gm.page.locator("#board"))
    tv.page.evaluate(
        "new MutationObserver(() => (window.haunted = true)).observe(window['board-ghosts'], {childList: true})"
    )
    board.drag((6, 3), (8, 4))
    board.shows("sam", 8, 4)
    gm.tap("Take off")
    expect(tray).to_contain_text("Sam")
    assert not tv.page.evaluate("window.haunted")
    assert table.server.ask("show")["requests"] == []
    board.drag((3, 3), (5, 3))
    tv.shows("maya", 5, 3)
    expect(tv.page.locator(".token")).to_have_count(1)
    assert tv.page.evaluate("window.haunted")

    gm.open("Set up")
    gm.finish("Put the board away")
    expect(tv.page.locator("#board")).to_be_hidden()
    gm.undo("Put the board away")
    expect(tv.token("maya")).to_be_visible()
