import io

from PIL import Image
from playwright.sync_api import expect


def a_picture():
    Image.new("RGB", (40, 30), "teal").save(file := io.BytesIO(), "PNG")
    return {"name": "map.png", "mimeType": "image/png", "buffer": file.getvalue()}


def test_a_fight_and_a_handout_are_prepared_and_after_a_restart_deployed_and_shared(table):
    table = table("acid-age")
    gm, kit = table.gm(), table.server.player("Kit")
    gm.open("Menu")
    gm.page.get_by_role("link", name="Prepare").click()
    gm.open("New set")
    gm.fill("Name", "The <b>ridge")
    gm.finish("Make the set")
    ridge = gm.page.get_by_role("region", name="The <b>ridge")
    gm.open("Add", ridge)
    gm.choose("Add from the bestiary", "Flayed Man")
    gm.fill("Copies", 2)
    gm.finish("Add to the set")
    gm.open("Edit Flayed Man 2", ridge)
    gm.fill("Notes", "Limps.")
    elsewhere = {"name": "The <b>ridge", "sheet": "flayed_man_2", "values": {"notes": "Has the key."}}
    table.server.ask("edit-prepared", **elsewhere)
    gm.finish("Save")
    gm.open("New handout")
    gm.fill("Title", "A torn map")
    gm.fill("Words", "North of <i>the ford")
    gm.dialog.get_by_label("Choose a picture").set_input_files(a_picture())
    expect(gm.dialog.locator("img")).to_be_visible()
    gm.finish("Save")

    table.server.restart()
    robin = table.phone("Robin", "Brakka")
    gm.page.get_by_role("link", name="The table").click()
    expect(gm.page.locator("#page")).not_to_contain_text("Added to")
    with gm.at_most(2):
        gm.open("Prepared")
        gm.finish("Deploy The <b>ridge with numbers hidden")
    expect(robin.page.locator("#person-flayed_man_2")).to_have_text("Flayed Man 2Numbers hidden")
    assert table.sheet("flayed_man_2")["notes"] == "Limps.\nHas the key."

    gm.open("Handouts")
    gm.choose("Choose who has A torn map")
    gm.finish("Robin", "Share")
    expect(robin.dialog).to_contain_text("North of <i>the ford")
    expect(robin.dialog.locator("img")).to_have_js_property("naturalWidth", 40)
    assert "torn map" not in kit.get("/").text + kit.get("/dialog/handouts").text
    robin.finish("Close")
    robin.page.reload()
    robin.open("Handouts")
    expect(robin.dialog).to_contain_text("Your handouts")
    gm.open("Handouts")
    gm.choose("Take back A torn map")
    expect(robin.dialog).not_to_contain_text("torn map")
    gm.forgive_lost_connections()  # the restart cut its stream


def test_the_box_rolls_dice_says_words_and_never_lets_a_whisper_or_a_doubt_out(table):
    table = table("lf2")
    robin, gm = table.phone("Robin", "Maya"), table.gm()
    table.server.player("Kit")

    def enter(screen, text):
        box = screen.page.get_by_label("Dice notation")
        box.fill(text)
        box.press("Enter")
        return box

    for text in ("2d6", "Who's there?"):
        expect(enter(robin, text)).to_have_value("")
    for doubtful in ("/w Kit run", "I rolled 2d6 for it"):
        box = enter(robin, doubtful)
        expect(robin.page.locator("#notation .problem")).to_contain_text("tap Say")
        expect(box).to_have_value(doubtful)
    robin.tap("Whisper")
    expect(enter(robin, "1d6 is mine")).to_have_value("")
    gm.sees("Whisper to the GM")

    gm.tap("In secret")
    expect(enter(gm, "It is in the attic.")).to_have_value("")
    gm.tap("Whisper")
    box = enter(gm, "Look up.")
    expect(gm.page.locator("#notation .problem")).to_contain_text("Choose who")
    gm.tap("Robin")
    table.server.player("Ash")
    expect(gm.page.locator("#hearers")).to_contain_text("Ash")
    box.press("Enter")
    robin.sees("Look up.")
    said = [(it["narration"], it["title"], it["secret"]) for it in table.events("note")][-4:]
    assert said == [
        ("Who's there?", "", False),
        ("1d6 is mine", "Whisper to the GM", False),
        ("It is in the attic.", "", True),
        ("Look up.", "Whisper to Robin", False),
    ]
    assert len(table.events("roll")) == 1


def test_a_set_is_made_even_and_the_fallen_are_cleared_and_brought_back(table):
    table = table("acid-age", demo=False)
    ask = table.server.ask
    ask("add", sheets={"brakka": {"name": "Brakka", "fierce": 3}}, playable=True)
    ask("prepare", name="Scouts")
    ask("add-to-set", name="Scouts", action="summon", args={"block": "Tribal Warrior", "count": 9})
    gm = table.gm()
    gm.page.goto(f"{table.server.gm_link.partition('/enter')[0]}/prepare")
    gm.open("How will this go?")
    wins = gm.dialog.locator("tr", has_text="The players win")
    against_nine = wins.text_content()
    gm.fill("Tribal Warriors", 1)
    expect(wins).not_to_have_text(against_nine)
    gm.choose("Make it even: Tribal Warriors")
    even = int(gm.dialog.locator("[data-even-at]").get_attribute("data-even-at"))
    expect(gm.dialog).to_contain_text(f"Nearest to even: Tribal Warriors {even}.")
    expect(gm.dialog.get_by_label("Tribal Warriors", exact=True).first).to_have_value(str(even))
    expect(gm.page.locator(".set")).to_contain_text("Standing 9")
    gm.press(gm.dialog.locator("[data-apply]"))
    expect(gm.page.locator(".set")).to_contain_text(f"Standing {even}")
    assert even < 9
    gm.open("Deploy")
    gm.choose("Deploy Scouts in the open")
    expect(gm.sheet("tribal_warriors")).to_be_visible()

    ask("play", action="start-encounter")
    ask("play", action="damage", args={"target": "tribal_warriors", "amount": 99})
    expect(gm.sheet("tribal_warriors")).to_contain_text("Wiped out")
    expect(gm.page.locator("#fallen")).to_have_count(0)
    ask("play", action="end-encounter")
    gm.tap("Clear the fallen")
    expect(gm.sheet("tribal_warriors")).to_have_count(0)
    gm.open("Menu")
    gm.choose("Offstage")
    gm.finish("Bring back Tribal Warriors")
    gm.tap("Leave them")
    expect(gm.page.locator("#fallen")).to_be_hidden()
