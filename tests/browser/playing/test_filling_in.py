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


def test_the_gms_forms_follow_what_she_types_and_picks(table):
    table = table("lf2")
    table.edit("maya", positive=["Small, but fierce"])
    gm = table.gm()

    # Several Qualities in one box are several.
    gm.open("More for Maya")
    gm.choose("Edit anything")
    for typed in ("Brave, Fast (on foot, mostly)", "Slow, but sure; Clever"):
        gm.choose("Add to Positive Qualities")
        gm.page.keyboard.type(typed)
    gm.finish("Save")
    expected = ["Small, but fierce", "Brave", "Fast (on foot, mostly)", "Slow, but sure", "Clever"]
    assert table.sheet("maya")["positive"] == expected

    # Picking a secret sheet ticks "In secret".
    table.server.ask("add", sheets={"ghost": {"name": "Ghost", "age": 9}}, secret=True)
    gm.open("Sleep", gm.page.locator("#calls"))
    gm.choose("Ghost (secret)")
    expect(gm.dialog.get_by_label("In secret")).to_be_checked()
    gm.finish("Sleep")
    gm.page.get_by_label("Dice notation").fill("1d6 + @feet")
    gm.page.get_by_label("Whose sheet @ reads").select_option("ghost")
    gm.tap("Roll")
    gm.sees("1d6")
    assert [table.events(kind)[-1]["secret"] for kind in ("play", "roll")] == [True, True]

    # A tick stays with its choice when the form is redrawn.
    gm.open("Test")
    gm.press(gm.dialog.get_by_role("checkbox", name="Maya"))
    expect(gm.dialog.get_by_role("radio", name="Maya")).to_have_count(0)
    gm.press(gm.dialog.get_by_role("radio", name="Sam"))
    gm.press(gm.dialog.get_by_text("More", exact=True))
    gm.choose("Imaginary Friend")
    gm.press(gm.dialog.get_by_role("radio", name="Theo"))
    expect(gm.dialog.get_by_role("checkbox", name="Big for His Age")).not_to_be_checked()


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
