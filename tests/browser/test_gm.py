"""What the GM does between rolls: campaigns, house rules, secrets, files, and a game that has no look."""

from playwright.sync_api import expect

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
    gm.dialog.locator("summary", has_text="Fear table").click()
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

    robin.page.locator(".notes").tap()
    robin.fill("Notes", "Ask about\nthe attic")
    robin.finish("Save")
    expect(robin.sheet("maya")).to_contain_text("the attic")

    gm.open(f"Undo event {table.events()[-2]['id']}")
    expect(gm.dialog).to_contain_text("notes are saved")
    gm.finish("Undo them all")
    expect(robin.sheet("maya")).not_to_contain_text("the attic")
    assert table.sheet("maya")["fear"] == 0


def test_a_new_campaign_with_sheets_in_and_out(table):
    table = table("lf2")
    gm = table.gm({"viewport": {"width": 1351, "height": 640}})
    gm.open("Start your own campaign")
    gm.fill("Title", "The Salt Road")
    gm.choose("Acid Age", "Start the campaign")
    expect(gm.page.locator("h1")).to_have_text("The Salt Road")
    gm.page.wait_for_load_state()

    gm.open("Menu")
    for cell, told in (("many", "row 2"), ("3", "Sheets added: 1")):
        file = {"name": "party.csv", "mimeType": "text/csv", "buffer": f"name,fierce\nUlla,{cell}\n".encode()}
        gm.dialog.get_by_label("Import sheets").set_input_files(file)
        expect(gm.dialog.get_by_text(told)).to_be_in_viewport()
    with gm.page.expect_download() as download:
        gm.dialog.get_by_role("link", name="Sheets as CSV").click()
    assert "Ulla" in download.value.path().read_text(encoding="utf-8")
    gm.choose("Any mob, no limits")
    expect(gm.dialog.locator("h2")).to_have_text("Any mob, no limits")
    gm.fill("Name", "Rats")
    gm.choose("Add to Members")
    gm.fill("Count", 40)
    gm.finish("Add")
    expect(gm.sheet("rats")).to_contain_text("160/160")


def test_a_game_with_no_web_code(table, other_games):
    table = table("storm-watch")
    table.server.ask("settings", values={"physical_dice": True})
    gm, robin = table.gm(), table.phone("Robin", "Ada")
    robin.open("2 Nerve")
    expect(robin.dialog.locator(".chance").first).to_have_text("42%clean · 5/12")
    robin.choose("Real dice", "Roll")
    robin.keypad("Ada: Risk", 1, 2)
    gm.sees("5: a miss")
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


def test_a_tick_stays_with_its_choice_when_the_form_is_redrawn(table):
    table = table("lf2")
    gm = table.gm()
    gm.open("Test")
    gm.dialog.get_by_role("checkbox", name="Maya").check()
    expect(gm.dialog.get_by_role("radio", name="Maya")).to_have_count(0)
    gm.dialog.get_by_role("radio", name="Sam").check()
    gm.dialog.get_by_text("More", exact=True).click()
    gm.choose("Imaginary Friend")
    gm.dialog.get_by_role("radio", name="Theo").check()
    expect(gm.dialog.get_by_role("checkbox", name="Big for His Age")).not_to_be_checked()


def test_long_rows_of_boxes_stay_on_their_card(table):
    table = table("acid-age")
    table.edit("walker", max_health=30)
    table.edit("warriors", members=[{"count": 30, "max_health": 1}])
    gm = table.gm({"viewport": {"width": 1351, "height": 640}})
    assert (
        gm.page.locator(".boxes").evaluate_all("rows => rows.filter(it => it.scrollWidth > it.clientWidth + 3)") == []
    )
    assert gm.sheet("warriors").locator("[data-part=standing] .box").first.bounding_box()["width"] > 15
