"""An evening of each game, with a GM and two phones, including the sources' worked examples on real dice."""

import pytest
from playwright.sync_api import expect


def allow_real_dice(gm):
    gm.open("Menu")
    gm.choose("Physical dice")
    expect(gm.dialog.get_by_role("switch", name="Physical dice")).to_be_checked()
    gm.finish("Close")


@pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
def test_an_evening_of_little_fears(table):
    table = table("lf2")
    gm, robin, kit = table.gm(), table.screen().join(table.server.join_link, "Robin", "Maya"), table.phone("Kit")
    assert robin.page.evaluate("isSecureContext") is False

    # Kit makes a kid, and is told how the points stand.
    kit.open("Make a kid")
    kit.fill("Name", "Zoë")
    kit.choose("Raise Spirit", "Raise Spirit", "Add to Positive Qualities")
    kit.page.keyboard.type("Stubborn")
    expect(kit.dialog).to_contain_text("9 Playaround Points − 3 spent = 6 left")
    kit.finish("Make a kid")
    expect(gm.sheet("zoe")).to_contain_text("Kit")
    allow_real_dice(gm)
    gm.tap("Start the evening")

    # The text's example: with 5 ticks, a 3 on the table discharges only three.
    gm.open("Fear 0 0 of 10", gm.sheet("maya"))
    gm.fill("Ticks", 5)
    gm.finish("Save")
    gm.tap("Partial discharge")
    expect(robin.page.locator("#scene")).to_contain_text("Partial discharge")
    robin.open("Fear check")
    expect(robin.dialog.locator(".chance").first).to_have_text("50%success · 1/2")
    robin.choose("Real dice", "Roll")
    robin.keypad("Maya: Fear check", 2)
    robin.keypad("Maya: Fear table", 3)
    for screen in (gm, robin, kit):
        screen.sees("Fear table 3 + 5 ticks")
    gm.sees("real dice")
    expect(robin.page.locator("[data-part=fear] .box.on")).to_have_count(2)
    assert (table.sheet("maya")["fear"], table.sheet("maya")["ticks"]) == (1, 2)

    # Two players roll against each other, each on their own phone, and it lands as one event.
    robin.open("Test")
    robin.choose("Feet", "Zoë", "Fleet of Foot", "Roll")
    robin.keypad("Maya: Test", 1, 4)
    expect(robin.page.locator(".request")).to_contain_text("Waiting for Zoë")
    kit.open("Roll for Zoë")
    kit.choose("Stubborn", "Real dice", "Roll")
    kit.keypad("Zoë: Test", 2, 6)
    gm.sees("Maya and Zoë both win")
    assert [event["action"] for event in table.events()].count("test") == 1

    # The GM asks three, sees who has rolled, rolls for one who is absent, and cancels the last.
    gm.open("Quiz")
    gm.choose("Maya", "Sam", "Zoë", "Smarts", "Raise Difficulty", "High stakes")
    gm.finish("Ask")
    expect(robin.page.locator(".request")).to_contain_text("Difficulty 1")
    robin.open("3 Smarts")  # a matching roll answers the request
    robin.choose("Roll")
    robin.keypad("Maya: Quiz", 3)
    gm.sees("needs 8: succeeds at a cost")
    expect(gm.page.locator(".request")).to_contain_text("Maya has rolled")

    # She changes her mind, keeping the die, and then overrules it.
    gm.open(f"Amend event {table.events()[-1]['id']}")
    gm.fill("Difficulty", -1)
    gm.finish("Amend")
    robin.sees("die 3 = 6, needs 6: succeeds.")
    gm.open(f"Amend event {table.events()[-1]['id']}")
    gm.finish("Force failure")
    robin.sees("The GM forces failure")
    gm.open("Roll for Sam")
    gm.finish("Roll")
    kit.sees("Sam, Smarts 3")
    gm.tap("Cancel")
    expect(kit.page.locator(".request")).to_have_count(0)

    # The text's example: a birthday buys Fleet of Foot, and a point of Smarts moves to Feet.
    table.edit("maya", positive=["Brave"])
    robin.open("More for Maya")
    robin.choose("Birthday")
    expect(robin.dialog).to_contain_text("Age 9 → 10")
    robin.finish("Birthday")
    robin.open("Spend points")
    robin.choose("Lower Smarts", "Raise Feet", "Add to Positive Qualities")
    robin.page.keyboard.type("Fleet of Foot")
    expect(robin.dialog).to_contain_text("1 spent = 0 left")
    expect(robin.dialog).to_contain_text("The GM will be asked to approve")
    robin.finish("Spend points")
    gm.tap("Approve")
    expect(robin.sheet("maya")).to_contain_text("Fleet of Foot")
    assert [table.sheet("maya")[field] for field in ("smarts", "feet", "points")] == [2, 4, 0]

    gm.tap("End the evening")
    kit.sees("Recap")
    kit.sees("Age 9 → 10")


@pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
def test_an_evening_of_acid_age(table):
    table = table("acid-age")
    gm, robin, kit = table.gm(), table.phone("Robin", "Brakka"), table.phone("Kit", "Orrin")
    allow_real_dice(gm)
    expect(robin.page.locator("#others li", has_text="Wooly Walker")).to_have_text("Wooly WalkerNumbers hidden")

    # The text's example: five warriors get 3 successes against a trample, and take 14.
    gm.open("More for Tribal Warriors")
    gm.finish("Kit")
    expect(kit.page.locator(".sheet")).to_have_count(2)
    gm.open("Reaction Check")
    gm.choose("Tribal Warriors", "Trample")
    gm.finish("Ask")
    kit.open("Roll for Tribal Warriors")
    kit.choose("Real dice", "Roll")
    kit.keypad("Tribal Warriors: Reaction Check", 3)
    robin.sees("fails by 7 × DI 2 = 14 damage, and 5 figures fall")
    expect(kit.sheet("warriors").locator("[data-part=standing] .box:not(.on)")).to_have_count(5)

    # The text's example: difficulty 3, DI 2 and one success make 4 damage.
    gm.open("Reaction Check")
    gm.choose("Brakka", "Primal")
    gm.fill("Difficulty", 3)
    gm.dialog.get_by_text("More", exact=True).click()
    gm.fill("Damage Increment", 2)
    gm.choose("Real dice", "Roll")
    gm.keypad("Brakka: Reaction Check", 1)
    expect(robin.sheet("brakka").locator("[data-part=health]")).to_contain_text("3/7")

    # The text's example: one success makes a D2 wound a D1, which then bleeds.
    gm.open("Wound")
    gm.finish("Orrin", "2", "Wound")
    kit.open("Treat a wound")
    kit.choose("Roll")
    kit.keypad("Orrin: Treating a wound", 1)
    expect(kit.sheet("orrin").locator("[data-part=wounds] li")).to_have_text("D1")
    while not any(turn["id"] == "orrin" and turn["current"] for turn in table.server.ask("show")["order"]["turns"]):
        table.server.ask("play", action="next", args={"skip_bleed": True})
    expect(robin.page.locator("[aria-current]")).to_have_text("Orrin")
    expect(robin.page.locator("#end-turn")).to_have_count(0)
    kit.tap("End the turn")
    gm.sees("Orrin ends the turn, and bleeds for 1")

    # An attack on a hidden enemy gives away neither odds nor Defense.
    robin.open("Attack")
    robin.choose("Wooly Walker", "Real dice", "Roll")
    robin.keypad("Brakka: Attack", 2)
    gm.sees("Defense 7 blocks")
    robin.sees("Brakka attacks Wooly Walker with Bone Axe")
    expect(robin.latest).not_to_contain_text("Defense")

    gm.open("Add from the bestiary")
    gm.choose("Flayed Man", "Raise Count", "Hide its numbers")
    gm.finish("Add from the bestiary")
    expect(robin.page.locator("#others li", has_text="Flayed")).to_contain_text("Numbers hidden")
    gm.open("End the encounter")
    gm.finish("End the encounter")
    expect(kit.page.locator("#turns")).to_have_count(0)


def test_little_fears_before_the_house_rules(table):
    table = table("lf1")
    gm, robin = table.gm(), table.phone("Robin", "Maya")
    allow_real_dice(gm)
    gm.open("Fear check")
    gm.finish("Maya", "Ask")
    robin.open("Roll for Maya")
    robin.choose("Real dice", "Roll")
    robin.keypad("Maya: Fear check", 6)
    robin.keypad("Maya: Fear table", 2)
    gm.sees("failure")
    expect(robin.page.locator("[data-part=fear] .box")).to_have_count(0)
    expect(robin.sheet("maya")).to_contain_text("Soul 10")


def test_a_mob_is_split_and_meets_a_saved_hazard(table):
    table = table("acid-age")
    gm = table.gm()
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
