"""Makes the pictures in docs/images, by playing a little of each demo in a real browser."""

import os
import sys
import tomllib
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from rulewright import Campaign  # noqa: E402
from tests.browser.board import Board  # noqa: E402
from tests.browser.screens import PHONE, Screen, launch  # noqa: E402
from tests.conftest import LiveServer  # noqa: E402

LAPTOP = {"viewport": {"width": 1440, "height": 900}}


def save(screen, name, rest=True):
    if rest:
        screen.page.mouse.move(0, 0)
    screen.page.wait_for_timeout(500)  # for the look's pictures
    picture = Image.open(BytesIO(screen.page.screenshot())).convert("RGB")
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE).save(
        ROOT / "docs" / "images" / f"{name}.png", optimize=True
    )


def seat(server, name, sheet):
    """A player who is at the table but not in the picture."""
    client = server.player(name)
    server.ask("assign", sheet=sheet, player=client.id)
    return server.stream(client)


def little_fears(server, gm, phone):
    def play(action, dice=(), **args):
        server.ask("play", action=action, args=args, dice=dice)

    phone.join(server.join_link, "Robin", "Maya")
    play("set", sheet="maya", values={"ticks": 2, "fear": 1, "innocence_boxes": 3})
    play("set", sheet="sam", values={"ticks": 4, "damage": 1})
    play("hurt", kid="theo", boxes=12)
    play("hurt", kid="maya", boxes=3)
    play("belief", [2], kid="june")
    server.ask("play", action="hurt", args={"kid": "june", "boxes": 1}, secret=True)
    play("fear-check", [2, 3], kid="sam")
    play("quiz", [2, 5], kid="maya", stat="feet", qualities=["Fleet of Foot"])
    play("fear-check", [3, 6], kid="maya", qualities=["Brave"])
    save(phone, "little-fears-phone")
    with seat(server, "Kit", "sam"), seat(server, "Ash", "theo"), seat(server, "Lee", "june"):
        asked = server.ask("ask", action="quiz", each=["sam", "theo", "june"], args={"stat": "smarts", "difficulty": 1})
        server.ask("answer", request=asked["requests"][0]["id"], dice=[6])
        gm.page.goto(server.gm_link)
        save(gm, "little-fears-gm")
    phone.page.emulate_media(color_scheme="dark")
    server.ask("scene", values={"high_stakes": True})
    phone.open("3 Feet")
    phone.choose("Fleet of Foot")
    expect(phone.dialog.locator(".chance").first).to_contain_text("3/4")
    save(phone, "little-fears-roll")


def acid_age(server, gm, phone):
    def play(action, dice=(), **args):
        server.ask("play", action=action, args=args, dice=dice)

    phone.join(server.join_link, "Robin", "Brakka")
    server.ask("board", clear=True)
    play("end-encounter")
    play(
        "set",
        sheet="warriors",
        values={"members": [{"name": "Tribal Warrior", "count": 9, "fierce": 1, "primal": 2, "max_health": 2}]},
    )
    play("summon", block="Flayed Man")
    server.ask("play", action="start-encounter", seed=2)
    while not any(turn["current"] for turn in server.ask("show")["order"]["turns"] if turn["id"] == "brakka"):
        play("next")
    play("attack", [9, 7, 2, 8, 3, 6, 1], attacker="walker", target="brakka", using="Tusks")
    play("spend-willpower", target="ilse", amount=2)
    play("react", [7, 9, 2, 10, 8, 7, 7, 4, 8, 9, 10, 7, 1, 8, 9, 7, 8, 10], target="warriors", hazard="trample")
    play("attack", [10, 4, 7, 8, 2, 9, 5], attacker="brakka", target="flayed_man", using="Bone Axe")
    for screen in (gm, phone):
        screen.page.emulate_media(color_scheme="dark")
    with seat(server, "Kit", "ilse"), seat(server, "Ash", "orrin"):
        gm.page.goto(server.gm_link)
        save(gm, "acid-age-gm")
    save(phone, "acid-age-phone")
    server.ask("settings", values={"physical_dice": True})
    phone.page.emulate_media(color_scheme="light")
    phone.open("3 Fierce")
    phone.choose("Real dice", "Roll")
    expect(phone.dialog.locator(".keys")).to_be_visible()
    save(phone, "acid-age-keypad")
    phone.finish("Close")
    server.ask("options", rules=tomllib.loads((ROOT / "examples" / "luck.toml").read_text("utf-8")))
    check = {"target": "brakka", "stat": "fierce"}
    server.ask("answer", request=server.ask("ask", action="check", args=check)["requests"][0]["id"], dice=[2, 8, 5])
    expect(phone.request.get_by_role("button", name="Retry")).to_contain_text("average")
    save(phone, "acid-age-choice")


def board(server, gm, _):
    server.ask("play", action="damage", args={"target": "orrin", "amount": 2})
    gm.page.goto(server.gm_link)
    Board(gm).hold((10.5, 8), (16, 8))
    gm.page.evaluate("scrollTo(0, 0)")
    expect(gm.page.locator("[data-foe]")).to_contain_text("%")
    save(gm, "board", rest=False)


def lab(server, gm, _):
    gm.page.goto(f"{server.gm_link}?to=lab", timeout=30_000)
    gm.page.get_by_role("button", name="Fear after 20 checks at Spirit 3").click()
    expect(gm.page.locator("#findings h2")).to_contain_text("Fear after 20", timeout=30_000)
    gm.page.locator("#side-2").get_by_label("Tick limit", exact=True).fill("2")
    expect(gm.page.locator(".headlines em")).to_contain_text("+")
    save(gm, "lab")

    gm.page.get_by_label("Game").select_option("lf1")
    expect(gm.page.locator("#question")).to_have_attribute("data-game", "lf1")
    card = gm.page.locator("#side-2")
    card.get_by_text("Change one of the game's rules").click()
    card.get_by_role("button", name="Change this rule: Quiz").click()
    card.get_by_label("If", exact=True).fill("die + kid[stat] >= 7")
    expect(card.locator(".read-back")).to_contain_text("is at least 7")
    card.get_by_role("button", name="See its odds").click()
    expect(gm.page.locator("#findings h2")).to_contain_text("Quiz: the chance")
    card.locator(".mechanic").evaluate("form => form.scrollIntoView({block: 'end'})")
    save(gm, "lab-mechanic")


def main():
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        os.environ["RULEWRIGHT_HOME"] = folder
        browser = launch(playwright)
        for game, scene in (("lf2", little_fears), ("acid-age", acid_age), ("acid-age", board), ("lf2", lab)):
            Campaign.demo(path := Path(folder, f"{scene.__name__}.rulewright"), game).close()
            server = LiveServer(path).start()
            try:
                scene(server, Screen(browser, LAPTOP), Screen(browser, PHONE, device_scale_factor=2))
            finally:
                server.close()


if __name__ == "__main__":
    main()
