"""Before a roll, a form says what it still needs, what will be rolled, and the chances."""

from playwright.sync_api import expect


def test_a_form_guides_both_sides_of_an_attack(table):
    table = table("acid-age")
    table.server.ask("settings", values={"physical_dice": True})
    table.server.ask("board", clear=True)
    robin, kit = table.phone("Robin", "Brakka"), table.phone("Kit", "Ilse")
    robin.open("Attack")
    expect(robin.dialog.locator(".chances")).to_have_text("Still to choose: Target.")
    robin.choose("Ilse")
    expect(robin.dialog.locator(".chance")).to_have_count(5)
    expect(robin.dialog.locator(".chance").first).to_have_text("021%")  # no damage: 0.68 ** 4
    assert len({each.bounding_box()["y"] for each in robin.dialog.locator(".chance").all()}) == 1

    robin.choose("Real dice", "Roll")
    robin.keypad("Brakka: Attack", 3)
    expect(robin.request).to_contain_text("3 successes")
    expect(kit.request).to_contain_text("Attacker: Brakka")
    kit.open("Roll for Ilse")
    expect(kit.dialog.locator(".chances .soft")).to_have_text("Ilse: Defense · roll 3d10, counting each 9 or more")
    expect(kit.dialog.locator(".chance").last).to_have_text("351%64/125")  # all three hits get through: 0.8 ** 3

    # A chance and its opposite add up to 100.
    briefly = """async (distribution) => {
        const address = new URL("preview.js", document.querySelector("script[type=module][src^='/static']").src);
        return (await import(address)).briefly({ distribution, measure: "result" }, {});
    }"""
    assert kit.page.evaluate(briefly, [["hit", "1/8"], ["miss", "7/8"]]) == "12% hit, 88% miss"


def test_a_form_speaks_in_its_own_words(table):
    gm = table("lf2").gm()
    previewed = []
    gm.page.on("request", lambda it: it.method == "POST" and previewed.append(it.post_data_json["args"]))
    gm.open("More for Maya")
    gm.choose("Add condition")
    gm.fill("Condition", "   ")
    gm.choose("Add condition")
    expect(gm.dialog.locator(".problem")).to_have_text("Still to fill in: Condition.")
    gm.fill("Condition", "Muddy")
    expect(gm.dialog.locator(".chances")).to_contain_text("Muddy")
    assert {args["condition"] for args in previewed} == {"Muddy"}, "text that is not yet written is no mistake"
    gm.agrees()
    gm.finish("Close")

    gm.open("More for Maya")
    gm.choose("Edit anything")
    gm.fill("Innocence boxes", "lots")
    gm.choose("Save")
    expect(gm.dialog.locator(".problem")).to_contain_text("Innocence boxes must be a whole number")
