"""What the GM does between rolls: house rules, secrets, mobs, and a game that has no look."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.accessibility import check

NASTY = "<img src=x onerror=alert(1)>\"'"


def test_names_stay_text(table):
    table = table("lf2")
    table.edit("sam", name=NASTY, positive=[NASTY], conditions=[NASTY], notes=NASTY)
    gm, robin = table.gm(), table.phone(NASTY, NASTY)
    table.server.ask("ask", action="quiz", args={"kid": "sam", "stat": "feet"}, prompt=NASTY)
    table.server.ask("settings", values={"physical_dice": True})
    robin.open(f"Roll for {NASTY}")
    robin.choose(NASTY, "Real dice", "Roll")
    robin.keypad(f"{NASTY}: Quiz", 1, 2)
    gm.open(f"More for {NASTY}")
    gm.choose("Edit anything")
    expect(gm.dialog.get_by_label("Name", exact=True)).to_have_value(NASTY)
    for screen in (gm, robin):
        screen.sees(f"+1 {NASTY}")
        expect(screen.sheet("sam").locator("h2")).to_have_text(NASTY)
        expect(screen.page.locator("img")).to_have_count(0)
    assert robin.page.evaluate("document.documentElement.scrollWidth") == 360


def test_house_rules_secrets_and_undoing_further_back(table):
    table = table("lf2")
    gm, robin = table.gm(), table.phone("Robin", "Maya")
    gm.open("Menu")
    gm.choose("Odds previews", "House rules")
    gm.fill("Tick limit", 12)
    gm.press(gm.dialog.locator("summary", has_text="Fear table"))
    gm.dialog.get_by_label("Reaction", exact=True).first.fill("hiccup")
    gm.finish("Change the rules")
    expect(robin.page.locator("[data-part=fear] .box")).to_have_count(12)
    assert [row["reaction"] for row in table.server.ask("show")["options"]["fear_table"]][:2] == ["hiccup", "scream"]
    with robin.page.expect_response("**/api") as preview:
        robin.open("3 Feet")
    assert preview.value.json()["odds"] is None
    robin.finish("Close")

    gm.open("Menu")
    gm.choose("Your notes")
    gm.fill("A new note", "The cellar is the way in")
    gm.choose("Keep this note")
    expect(gm.dialog.locator("li")).to_contain_text("The cellar")
    gm.finish("Close")
    gm.open("3 Smarts", gm.sheet("sam"))
    gm.finish("In secret", "Roll")
    gm.sees("Sam, Smarts")
    table.edit("maya", fear=1)
    robin.sees("Fear 0 → 1")
    expect(robin.page.locator("body")).not_to_contain_text("cellar")
    expect(robin.page.locator("body")).not_to_contain_text("Sam, Smarts")

    robin.press(robin.page.locator(".notes"))
    robin.fill("Notes", "Ask about\nthe attic")
    robin.finish("Save")
    expect(robin.sheet("maya")).to_contain_text("the attic")

    table.edit("maya", fear=2)
    gm.open(f"Undo event {table.events()[-3]['id']}")
    expect(gm.dialog.locator(".help li")).to_have_text(["Maya: Fear 1 → 2."])
    gm.finish("Undo them all")
    robin.sees("Undone")
    expect(robin.sheet("maya")).to_contain_text("the attic")
    assert table.sheet("maya")["fear"] == 0


def test_the_house_rules_dialog_removes_renames_and_loads(table):
    table = table("acid-age")
    gm = table.gm()
    blocks = list(table.server.ask("show")["options"]["stat_blocks"])
    gm.open("Menu")
    gm.choose("House rules")
    for name in ("Hazards", "Stat blocks", "Items"):
        gm.press(gm.dialog.locator("summary", has_text=name))
    gm.dialog.locator("[data-name=hazards] [data-key]").first.fill("stampede")
    gm.dialog.locator("[data-name=items] [data-name=range] input").first.fill("")
    gm.press(gm.dialog.get_by_role("button", name="Remove from Stat blocks").first)
    gm.finish("Change the rules")
    options = table.server.ask("show")["options"]
    assert ("stampede" in options["hazards"], "trample" in options["hazards"]) == (True, False)
    assert list(options["stat_blocks"]) == blocks[1:]
    assert (options["items"]["bow"]["range"], options["items"]["bow"]["bonus"]) == (None, 2)

    gm.open("Menu")
    gm.choose("House rules")
    upload = gm.dialog.get_by_label("Load a house-rule file")
    upload.set_input_files({"name": "ours.toml", "mimeType": "text/plain", "buffer": b'extends = "acid-aeg"'})
    expect(gm.dialog.locator(".problem")).to_contain_text("Did you mean 'acid-age'")
    upload.set_input_files(Path(__file__).parents[3] / "examples" / "luck.toml")
    expect(gm.dialog).to_contain_text("Award luck")
    assert "luck" not in table.server.ask("show")["sheets"]["brakka"]
    gm.dialog.get_by_role("button", name="Put them in force").click()
    expect(gm.sheet("brakka")).to_contain_text("Luck")
    gm.open("Award luck", gm.sheet("brakka"))
    gm.finish("Award luck")
    gm.sees("Luck 2 → 3")
    assert all("Luck" in table.server.gm.get(f"/print?{query}").text for query in ("sheet=brakka", "blank=figure"))


def test_a_game_with_no_web_code(table, other_games):
    table = table("storm-watch")
    table.server.ask("settings", values={"physical_dice": True})
    robin = table.phone("Robin", "Ada")
    robin.open("2 Nerve")
    expect(robin.dialog.locator(".chance").first).to_have_text("42%clean · 5/12")
    robin.choose("Real dice", "Roll")
    robin.keypad("Ada: Risk", 1, 2)
    robin.sees("5: a miss")
    check(robin, colours=True)
    expect(robin.page.locator("[data-part=stress] .box.on")).to_have_count(2)


def test_a_small_laptop_shows_the_whole_party_and_keeps_it_still(table):
    table = table("lf2")
    table.phone("Robin", "Maya")
    gm = table.gm({"viewport": {"width": 1351, "height": 640}})
    for id in ("maya", "sam", "theo", "june"):
        expect(gm.sheet(id)).to_be_in_viewport(ratio=1)
    assert len({stat.bounding_box()["y"] for stat in gm.page.locator(".stat").all()}) == 1
    before = gm.sheet("maya").bounding_box()
    table.server.ask("ask", action="belief", args={"kid": "maya"})
    expect(gm.page.locator(".request")).to_contain_text("Belief")
    assert gm.sheet("maya").bounding_box() == before

    table.server.ask("add", sheets={f"extra_{number}": {"age": 9} for number in range(8)})
    gm.sheet("extra_7").scroll_into_view_if_needed()
    expect(gm.sheet("maya")).not_to_be_in_viewport()
    for always in ("#undo", ".request"):
        expect(gm.page.locator(always)).to_be_in_viewport(ratio=1)


def test_a_mob_is_split_and_meets_a_saved_hazard(table):
    table = table("acid-age")
    gm = table.gm({"viewport": {"width": 1351, "height": 640}})
    gm.open("More for Tribal Warriors")
    gm.choose("Split")
    gm.fill("Name", "Left flank")
    gm.finish("2", "Split")
    expect(gm.sheet("left_flank")).to_contain_text("Standing 2")
    gm.open("Menu")
    gm.choose("Save hazard")
    gm.fill("Name", "Acid rain")
    gm.finish("Primal", "1", "Save hazard")
    gm.open("Reaction Check")
    gm.finish("Left flank", "Acid rain", "Roll")
    gm.sees("Left flank against Acid rain, Primal, 2 dice")
    gm.open("More for Tribal Warriors")
    gm.choose("Join")
    expect(gm.dialog.get_by_role("radio", name="Left flank")).to_be_checked()
    gm.finish("Join")
    expect(gm.sheet("warriors")).to_contain_text("Standing 5")

    # Long rows of boxes stay on their card.
    table.edit("walker", max_health=30)
    table.edit("warriors", members=[{"count": 30, "max_health": 1}])
    expect(gm.sheet("warriors")).to_contain_text("Standing 30")
    assert (
        gm.page.locator(".boxes").evaluate_all("rows => rows.filter(it => it.scrollWidth > it.clientWidth + 3)") == []
    )
    assert gm.sheet("warriors").locator("[data-part=standing] .box").first.bounding_box()["width"] > 15


def test_a_roll_by_keyboard_alone(table):
    table = table("lf2")
    gm = table.gm()
    keys = gm.page.keyboard

    def tab_to(name, role):
        target = gm.dialog.get_by_role(role, name=name, exact=True)
        for _ in range(40):
            if target.evaluate("it => it === document.activeElement"):
                return
            keys.press("Tab")
        raise AssertionError(f"Tab never reaches {name}.")

    keys.press("1")
    tab_to("Maya", "checkbox")
    keys.press("Space")
    expect(gm.dialog).to_contain_text("Fleet of Foot")
    expect(gm.dialog.get_by_role("checkbox", name="Maya")).to_be_focused()
    tab_to("Hands", "radio")
    keys.press("ArrowRight")
    tab_to("Real dice", "checkbox")
    keys.press("Space")
    keys.press("Enter")
    expect(gm.dialog).to_contain_text("Tap the face")
    keys.press("4")
    gm.sees("Maya, Feet 3 + die 4 = 7, needs 7: succeeds.")
    keys.press("u")
    gm.sees("Undone")
    keys.press("/")
    keys.type("d4 + 10\n")
    expect(gm.dialog).to_contain_text("Tap the face")
    keys.press("3")
    gm.sees("13")
