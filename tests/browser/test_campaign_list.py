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
