"""The GM's "How will this go?" panel."""

from playwright.sync_api import expect


def test_a_fight_is_forecast_in_one_tap_made_even_and_follows_the_table(table):
    table = table("acid-age")
    gm = table.gm()
    gm.open("How will this go?")
    wins = gm.dialog.locator("tr", has_text="The players win")
    expect(wins).to_contain_text("%")
    expect(gm.dialog).to_contain_text("Attacks are inferred rules")
    against_five = wins.text_content()
    gm.fill("Tribal Warriors", 10)
    expect(wins).not_to_have_text(against_five)

    table.edit("walker", damage=16)
    expect(gm.dialog.locator(".bars")).not_to_contain_text("Wooly Walker")
    gm.choose("Make it even: Tribal Warriors")
    expect(gm.dialog).to_contain_text("Nearest to even")
    size = gm.dialog.get_by_label("Tribal Warriors", exact=True).first.input_value()
    expect(gm.dialog).to_contain_text(f"Nearest to even: Tribal Warriors {size}.")
    assert table.sheet("warriors")["derived"]["size"] == 5 < int(size)


def test_a_small_fight_is_exact_and_comes_with_advice(table):
    table = table("acid-age", demo=False)
    foes = {"ogre": {"fierce": 3, "max_health": 4}, "imp": {"fierce": 2, "max_health": 1}}
    table.server.ask("add", sheets={"ann": {"fierce": 3}, **foes})
    gm = table.gm()
    gm.open("How will this go?")
    expect(gm.dialog).to_contain_text("Exact, until rounded.")
    expect(gm.dialog.locator("[data-advice]")).to_contain_text("attack imp first", ignore_case=True)
