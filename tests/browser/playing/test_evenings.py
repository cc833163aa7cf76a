"""An evening of each game, with a GM and several phones. One is played in Chromium, and the other in Firefox.

They play the sources' worked examples on real dice, and count the taps that the common jobs take.
"""

import pytest
from playwright.sync_api import expect


def test_an_evening_of_little_fears(table):
    table = table("lf2")
    table.server.ask("settings", values={"physical_dice": True})
    gm, robin = table.gm(), table.screen().join(table.server.join_link, "Robin", "Maya")
    kit, ash = table.phone("Kit"), table.phone("Ash", "Sam")
    assert robin.page.evaluate("isSecureContext") is False

    # Kit makes a kid, and is told how the points stand.
    kit.open("Make a kid")
    kit.fill("Name", "Zoë")
    kit.choose("Raise Spirit", "Raise Spirit", "Add to Positive Qualities")
    kit.page.keyboard.type("Stubborn")
    expect(kit.dialog).to_contain_text("9 Playaround Points − 3 spent = 6 left")
    kit.finish("Make a kid")
    expect(gm.sheet("zoe")).to_contain_text("Kit")
    expect(kit.page.locator("#undo")).to_have_attribute("data-confirm", "This removes Zoë from the campaign. Undo it?")
    gm.tap("Start the evening")

    with robin.at_most(3):
        robin.open("3 Feet")
        robin.choose("Fleet of Foot")
        expect(robin.dialog.locator(".chance").first).to_have_text("75%success · 3/4")
        robin.finish("Roll")
    with ash.at_most(2):
        ash.open("Belief")
        ash.finish("Roll")
    with ash.at_most(1):
        ash.undo("Belief")
        gm.sees("Undone")
    with gm.at_most(3):
        gm.open("Hurt", gm.sheet("sam"))
        gm.finish("1", "Hurt")
        ash.sees("Sam fills 1 box")

    # The text's example: with 5 ticks, a 3 on the table discharges only three.
    table.edit("maya", ticks=5)
    gm.tap("Partial discharge")
    expect(robin.page.locator("#scene")).to_contain_text("Partial discharge")
    robin.open("Fear check")
    robin.choose("Real dice", "Roll")
    robin.keypad("Maya: Fear check", 2)
    robin.keypad("Maya: Fear table", 3)
    for screen in (gm, robin, kit, ash):
        screen.sees("Fear table 3 + 5 ticks")
    assert (table.sheet("maya")["fear"], table.sheet("maya")["ticks"]) == (1, 2)

    # A secret stays off Sam's phone. A roll that would give it away waits for the GM, who reveals it herself.
    table.server.ask("play", action="set", args={"sheet": "sam", "values": {"feet": 5}}, secret=True)
    gm.open("5 Feet", gm.sheet("sam"))
    gm.finish("Roll")
    expect(gm.request).to_contain_text("Sam: Feet 2 → 5")
    gm.tap("Refuse")
    expect(ash.sheet("sam").get_by_role("button", name="2 Feet")).to_be_visible()
    with gm.at_most(1):
        gm.tap("Reveal Feet 2 → 5")
        expect(ash.sheet("sam").get_by_role("button", name="5 Feet")).to_be_visible()

    # Two players roll against each other, each on their own phone, and it lands as one event.
    robin.open("Test")
    robin.choose("Feet", "Zoë", "Fleet of Foot", "Roll")
    robin.keypad("Maya: Test", 1, 4)
    expect(robin.request).to_contain_text("Waiting for Zoë")
    expect(robin.request.locator(".die")).to_have_text(["1", "4"])
    kit.open("Roll for Zoë")
    expect(kit.dialog.locator("legend")).to_have_text(["Stat", "Qualities"])
    kit.choose("Stubborn", "Real dice", "Roll")
    kit.keypad("Zoë: Test", 2, 6)
    gm.sees("Maya and Zoë both win")
    assert [event["action"] for event in table.events()].count("test") == 1

    # What the GM sets stays set, even if the player answers by tapping her stat.
    gm.open("Quiz")
    gm.choose("Maya", "Smarts", "Afraid of the Dark")
    gm.fill("Difficulty", "+1")
    gm.finish("Ask")
    expect(robin.request).to_contain_text("Difficulty 1")
    robin.open("3 Smarts")
    expect(robin.dialog.get_by_role("checkbox", name="Afraid of the Dark")).to_be_disabled()
    robin.choose("Roll")
    robin.keypad("Maya: Quiz", 3, 6)
    gm.sees("Afraid of the Dark")

    # She changes her mind, keeping the dice, and then overrules them.
    gm.open(f"Amend event {table.events()[-1]['id']}")
    gm.fill("Difficulty", -1)
    gm.finish("Amend")
    robin.sees("needs 6: succeeds")
    gm.open(f"Amend event {table.events()[-1]['id']}")
    gm.finish("High stakes", "Force cost")
    robin.sees("The GM forces")
    assert table.events()[-1]["outcome"]["result"] == "cost"

    # She asks everyone, sees who has rolled, rolls for one who is absent, and cancels the rest.
    with gm.at_most(3):
        gm.open("Fear check")
        gm.finish("Everyone", "Ask")
    ash.open("Roll for Sam")
    ash.finish("Roll")
    expect(gm.request).to_contain_text("Sam has rolled")
    gm.open("Roll for Theo")
    gm.finish("Roll")
    kit.sees("Theo")
    gm.tap("Cancel")
    kit.sees("cancel")
    expect(kit.request).to_have_count(0)
    with gm.at_most(4):
        gm.open("Quiz")
        gm.finish("Sam", "Hands", "Ask")
        expect(ash.request).to_contain_text("Hands")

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

    gm.open("End the evening")
    gm.fill("The recap", "They got home.\n" + gm.dialog.get_by_role("textbox").input_value())
    gm.finish("End the evening")
    kit.sees("Recap")
    kit.sees("Age 9 → 10")
    gm.open("Start the evening")
    gm.finish("Start with the recap")
    kit.sees("Previously: They got home.")
    expect(ash.request).to_have_count(0)


@pytest.mark.parametrize("browser", ["firefox"], indirect=True)
def test_an_evening_of_acid_age(table):
    table = table("acid-age")
    table.server.ask("settings", values={"physical_dice": True})
    gm, robin, kit = table.gm(), table.phone("Robin", "Brakka"), table.phone("Kit")
    gm.tap("Start the evening")
    expect(kit.page.locator("#picker .choice")).to_have_text(["Ilse", "Orrin"])
    kit.tap("Orrin")
    expect(robin.page.locator("#person-walker")).to_have_text("Wooly WalkerNumbers hidden")

    # The text's example: five warriors get 3 successes against a trample, and take 14.
    gm.open("More for Tribal Warriors")
    gm.finish("Kit")
    with gm.at_most(4):
        gm.open("Reaction Check")
        gm.finish("Tribal Warriors", "Trample", "Ask")
    kit.open("Roll for Tribal Warriors")
    expect(kit.dialog.get_by_role("radio")).to_have_count(0)  # the stat and the hazard are the GM's
    kit.choose("Real dice", "Roll")
    kit.keypad("Tribal Warriors: Reaction Check", 3)
    robin.sees("fails by 7 × DI 2 = 14 damage, and 5 figures fall")
    expect(kit.sheet("warriors").locator("[data-part=state]")).to_contain_text("Wiped out")
    expect(kit.sheet("warriors").locator(".buttons button, button.stat")).to_have_count(0)
    kit.open("More for Tribal Warriors")
    kit.agrees()
    kit.finish("Give it back")
    expect(kit.page.locator(".sheet")).to_have_count(1)

    # The text's example: difficulty 3, DI 2 and one success make 4 damage.
    gm.open("Reaction Check")
    gm.choose("Brakka", "Primal")
    gm.fill("Difficulty", "+3")
    gm.press(gm.dialog.get_by_text("More", exact=True))
    gm.fill("Damage Increment", 2)
    gm.choose("Real dice", "Roll")
    gm.keypad("Brakka: Reaction Check", 1)
    expect(robin.sheet("brakka").locator("[data-part=health]")).to_contain_text("3/7")

    # The text's example: one success makes a D2 wound a D1, which then bleeds.
    table.edit("orrin", wounds=[2])
    with kit.at_most(2):
        kit.open("Treat a wound")
        expect(kit.dialog.get_by_role("radio", name="D2")).to_be_checked()
        kit.choose("Roll")
    kit.keypad("Orrin: Treating a wound", 1)
    expect(kit.sheet("orrin").locator("[data-part=wounds] li")).to_have_text("D1")
    while not any(turn["id"] == "orrin" and turn["current"] for turn in table.server.ask("show")["order"]["turns"]):
        table.server.ask("play", action="next", args={"skip_bleed": True})
    expect(robin.page.locator("[aria-current]")).to_have_text("Orrin")
    expect(robin.page.locator("#end-turn")).to_have_count(0)
    with kit.at_most(1):
        kit.tap("End the turn")
        gm.sees("Orrin ends the turn, and bleeds for 1")

    # An enemy added in secret is on no phone, and the fallen are not offered as targets.
    gm.open("Add from the bestiary")
    gm.finish("Flayed Man", "In secret", "Add from the bestiary")
    expect(gm.sheet("flayed_man")).to_contain_text("players don't know of it")
    robin.open("Attack")
    targets = robin.dialog.locator("[data-name=target] .chip")
    expect(targets).to_have_text(["Wooly Walker", "Ilse (3.1 in: too far)", "Orrin (4.37 in: too far)"])

    # An attack on an enemy whose numbers are hidden gives away neither odds nor Defense.
    robin.choose("Wooly Walker", "Real dice", "Roll")
    robin.keypad("Brakka: Attack", 2)
    gm.sees("Defense 7 blocks")
    robin.sees("Brakka attacks Wooly Walker with Bone Axe")
    expect(robin.latest).not_to_contain_text("Defense")
    gm.tap("Reveal Flayed Man")
    expect(kit.page.locator("#person-flayed_man")).to_have_text("Flayed ManNumbers hidden")

    gm.open("End the encounter")
    gm.finish("End the encounter")
    expect(kit.page.locator("#turns")).to_have_count(0)
