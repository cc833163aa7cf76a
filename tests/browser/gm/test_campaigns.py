from playwright.sync_api import expect


def test_the_gm_renames_one_campaign_and_puts_another_away(table):
    gm = table(None).gm()
    gm.open("Menu")
    gm.choose("Campaigns", "Rename or put away lf2_demo.rulewright")
    gm.fill("Title", "Fridays")
    gm.choose("Rename", "Rename or put away acid_age_demo.rulewright", "Put it away")
    expect(gm.dialog.locator(".choice b:visible")).to_have_text(["Fridays"])
    expect(gm.page.locator("h1")).to_contain_text("Fridays")
    gm.press(gm.dialog.get_by_text("Put away (1)"))
    gm.press(gm.dialog.get_by_text("Ambush at the Ford"))
    expect(gm.page.locator("h1")).to_contain_text("Ambush at the Ford")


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
        gm.press(gm.dialog.get_by_role("link", name="Sheets as CSV"))
    assert "Ulla" in download.value.path().read_text(encoding="utf-8")
    gm.choose("Any mob, no limits")
    expect(gm.dialog.locator("h2")).to_have_text("Any mob, no limits")
    gm.fill("Name", "Rats")
    gm.choose("Add to Members")
    gm.fill("Count", 40)
    gm.finish("Add")
    expect(gm.sheet("rats")).to_contain_text("160/160")

    # A player is offered only what the GM has made playable.
    robin = table.phone("Robin")
    expect(robin.page.locator("#picker .choice")).to_have_count(0)
    gm.open("Offer some")
    gm.choose("Ulla")
    expect(robin.page.locator("#picker .choice")).to_have_text(["Ulla"])


def test_little_fears_before_the_house_rules_moves_to_the_other_edition(table):
    table = table("lf1")
    gm = table.gm()
    gm.open("Fear check")
    gm.choose("Maya", "Real dice", "Roll")
    gm.keypad("Maya: Fear check", 6)
    gm.keypad("Maya: Fear table", 2)
    gm.sees("Failure")
    expect(gm.page.locator("[data-part=fear] .box")).to_have_count(0)
    expect(gm.sheet("maya")).to_contain_text("Soul 10")

    gm.open("Menu")
    gm.choose("House rules", "Move to Little Fears (Now)")
    expect(gm.dialog).to_contain_text("Soul 10 is gone")
    gm.finish("Move the campaign")
    assert table.server.ask("show")["rules"] == "lf2"
