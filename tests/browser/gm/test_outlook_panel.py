"""The GM's "How will this go?" panel."""

from playwright.sync_api import expect


def test_a_fight_is_forecast_in_one_tap_and_follows_the_table(table):
    table = table("acid-age", demo=False)
    foes = {"ogre": {"fierce": 3, "max_health": 4}, "imp": {"fierce": 2, "max_health": 1}}
    table.server.ask("add", sheets={"ann": {"fierce": 3}, **foes})
    gm = table.gm()
    gm.open("How will this go?")
    expect(gm.dialog).to_contain_text("Exact, until rounded.")
    expect(gm.dialog).to_contain_text("Attacks are inferred rules")
    expect(gm.dialog.locator("[data-advice]")).to_contain_text("attack imp first", ignore_case=True)

    table.edit("ogre", damage=4)
    expect(gm.dialog.locator(".bars")).not_to_contain_text("Ogre")
