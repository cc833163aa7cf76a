"""Dice that aren't plain numbers, dice typed into forms, and choices in the middle of a roll."""

from playwright.sync_api import expect

from tests.browser.accessibility import check


def test_faces_are_entered_even_in_haste_and_shown_as_they_look(table, other_games):
    table = table("odd-dice")
    table.server.ask("settings", values={"physical_dice": True})
    robin = table.phone("Robin", "Ada")
    robin.open("Climb")
    robin.choose("Real dice", "Roll")
    robin.keypad("Ada: Climb", "blank", "hit", "Take back a die", "hit edge")
    expect(robin.dialog.locator(".keys button")).to_have_text(["blank", "miss"])
    robin.choose("miss")
    robin.keypad("Ada: Omen", "The Moon")
    expect(robin.latest.locator(".die")).to_have_text(["blank", "hit edge", "miss", "The Moon"])

    for notation, keys, counted in (("3dF + @might", "+−+", "+−+"), ("4d6kh3", "5163", "563")):
        robin.page.get_by_label("Dice notation").fill(notation)
        robin.open("Roll")
        robin.finish(*keys)
        expect(robin.latest.locator(".die.counts")).to_have_text(list(counted))
        expect(robin.latest.locator(".die")).to_have_text(list(keys))
    assert [event["outcome"]["total"] for event in table.events("roll")] == [3, 14]

    # A tap elsewhere ends a double tap.
    robin.open("Climb")
    tap_at_one_moment = """(it, clientX) => {
        const tap = new MouseEvent("click", {bubbles: true, cancelable: true, detail: 1, clientX});
        it.dispatchEvent(Object.defineProperty(tap, "timeStamp", {value: 0}));
    }"""
    for name, x in (("Roll", 0), ("blank", 0), ("hit", 100), ("hit edge", 0)):
        robin.dialog.get_by_role("button", name=name, exact=True).evaluate(tap_at_one_moment, x)
    expect(robin.dialog.locator(".entered .die")).to_have_text(["hit", "hit edge"])


def test_the_gm_gives_dice_for_a_number_and_reads_any_sheet(table):
    table = table("lf2")
    gm = table.gm()
    gm.open("Hurt", gm.sheet("maya"))
    gm.fill("Boxes", "1d6 + 1")
    expect(gm.dialog.get_by_role("button", name="Roll")).to_be_visible()
    gm.choose("Real dice", "Roll")
    gm.keypad("Boxes", 4)
    gm.sees("Maya fills 5 boxes")

    gm.page.get_by_label("Dice notation").fill("1d4 + @muscle")
    gm.page.get_by_label("Whose sheet @ reads").select_option("theo")
    gm.open("Roll")
    gm.finish("2")
    assert table.events("roll")[-1]["outcome"]["total"] == 2 + 5


def test_a_choice_is_one_tap_under_the_dice(table, other_games):
    table = table("odd-dice")
    table.server.ask("settings", values={"physical_dice": True})
    gm, robin = table.gm(), table.phone("Robin", "Ada")

    # With the app's dice, which a reload doesn't change.
    robin.open("Attempt")
    robin.finish("Roll")
    face = robin.request.locator(".die").text_content()
    robin.page.reload()
    expect(robin.request.locator(".die")).to_have_text(face)
    expect(robin.request.get_by_role("button", name="Keep")).to_contain_text(face)
    expect(robin.request.get_by_role("button", name="Reroll")).to_contain_text("3.5 on average")
    check(robin)
    with robin.at_most(1):
        robin.tap("Keep")
        gm.sees(f"Total {face}.")

    # With real dice, before and after the choice.
    robin.open("Attempt")
    robin.choose("Real dice", "Roll")
    robin.keypad("Ada: Attempt", 2)
    robin.open("Reroll")
    robin.keypad("Ada: Reroll", 5)
    gm.sees("Spend Luck to reroll? reroll")
    expect(gm.latest.locator(".die")).to_have_text(["2", "5"])

    # The GM answers for her, and with previews off the phone isn't told where the options lead.
    table.server.ask("settings", values={"odds": False})
    robin.open("Attempt")
    robin.choose("Roll")
    robin.keypad("Ada: Attempt", 1)
    expect(gm.request.get_by_role("button", name="Reroll")).to_contain_text("3.5 on average")
    expect(robin.request.locator(".options button")).to_have_text(["Keep", "Reroll"])
    gm.tap("Reroll")
    robin.sees("Luck 4 → 3")
    expect(robin.request).to_have_count(0)
