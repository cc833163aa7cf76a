"""Forms keep what was typed, start in secret where they should, and what is waiting stays in sight."""

from playwright.sync_api import expect

from tests.browser.screens import PHONE


def answers(screen, *replies):
    """Answer the page's next questions. Gives a list that will hold their texts."""
    asked, left = [], list(replies)

    def answer(question):
        asked.append(question.message)
        question.accept() if left.pop(0) else question.dismiss()

    screen.page.on("dialog", answer)
    return asked


def test_typed_text_is_thrown_away_only_if_she_agrees(table):
    table = table("lf2")
    robin = table.phone("Robin", "Maya")
    asked = answers(robin, False, False, False, True)
    robin.press(robin.page.locator(".notes"))
    robin.fill("Notes", "The key is under the mat")
    robin.page.keyboard.press("Escape")
    robin.page.keyboard.press("Escape")
    robin.choose("Close")
    expect(robin.dialog.get_by_label("Notes", exact=True)).to_have_value("The key is under the mat")
    robin.page.keyboard.press("Escape")
    expect(robin.dialog).to_be_hidden()

    robin.open("3 Feet")
    robin.choose("Brave")
    robin.page.keyboard.press("Escape")
    expect(robin.dialog).to_be_hidden()
    assert asked == ["Throw away what you have typed?"] * 4


def test_several_qualities_in_one_box_are_several(table):
    table = table("lf2")
    table.edit("maya", positive=["Small, but fierce"])
    gm = table.gm()
    gm.open("More for Maya")
    gm.choose("Edit anything")
    for typed in ("Brave, Fast (on foot, mostly)", "Slow, but sure; Clever"):
        gm.choose("Add to Positive Qualities")
        gm.page.keyboard.type(typed)
    gm.finish("Save")
    expected = ["Small, but fierce", "Brave", "Fast (on foot, mostly)", "Slow, but sure", "Clever"]
    assert table.sheet("maya")["positive"] == expected


def test_picking_a_secret_sheet_ticks_in_secret(table):
    table = table("lf2")
    table.server.ask("add", sheets={"ghost": {"name": "Ghost", "age": 9}}, secret=True)
    gm = table.gm()
    gm.open("Sleep", gm.page.locator("#calls"))
    gm.choose("Ghost (secret)")
    expect(gm.dialog.get_by_label("In secret")).to_be_checked()
    gm.finish("Sleep")
    gm.page.get_by_label("Dice notation").fill("1d6 + @feet")
    gm.page.get_by_label("Whose sheet @ reads").select_option("ghost")
    gm.tap("Roll")
    gm.sees("1d6")
    assert [table.events(kind)[-1]["secret"] for kind in ("play", "roll")] == [True, True]


def test_a_request_is_in_sight_from_the_foot_of_the_log(table):
    table = table("lf2")
    for _ in range(12):
        table.server.ask("play", action="quiz", args={"kid": "sam", "stat": "feet"})
    screens = [table.phone("Robin", "Maya"), table.gm(PHONE)]
    for screen in screens:
        screen.page.get_by_role("link", name="The whole log").scroll_into_view_if_needed()
    table.server.ask("ask", action="quiz", args={"kid": "maya", "stat": "feet"})
    for screen in screens:
        expect(screen.page.get_by_role("button", name="Roll for Maya")).to_be_in_viewport(ratio=1)
        expect(screen.sheet("maya")).not_to_be_in_viewport()


def test_a_phone_comes_back_with_its_campaign(table):
    table = table("lf2")
    robin, gm = table.phone("Robin", "Maya"), table.server.gm
    [first] = gm.get("/api/campaigns").json()["campaigns"]
    gm.post("/api/campaigns", json={"rules": "lf1"})
    expect(robin.page.get_by_text("Ask the GM for her QR code")).to_be_visible()
    gm.post("/api/campaigns/open", json={"id": first["id"]})
    expect(robin.sheet("maya")).to_be_visible()
    robin.errors[:] = [error for error in robin.errors if "401" not in error]  # its stream may have asked again


def test_house_rules_offers_the_other_edition(table):
    table = table("lf1")
    gm = table.gm()
    gm.open("Menu")
    gm.choose("House rules", "Move to Little Fears (Now)")
    expect(gm.dialog).to_contain_text("Soul 10 is gone")
    gm.finish("Move the campaign")
    assert table.server.ask("show")["rules"] == "lf2"
