"""Secrets that make a difference, and going back on what has happened."""

from playwright.sync_api import expect


def test_a_secret_that_makes_a_difference_takes_one_tap(table):
    table = table("lf2")
    gm, ash = table.gm(), table.phone("Ash", "Sam")
    table.server.ask("play", action="hurt", args={"kid": "sam", "boxes": 8}, secret=True)
    ash.open("2 Feet")
    ash.finish("Roll")
    expect(ash.request).to_contain_text("Waiting for the GM")
    expect(ash.request.locator(".die")).to_have_count(0)
    expect(gm.request).to_contain_text("Sam: Hurt 0 → 8")
    with gm.at_most(1):
        gm.tap("Reveal and go on")
        ash.sees("A secret comes out. Sam: Hurt 0 → 8")


def test_an_amendment_shows_what_goes_with_it_and_undo_brings_it_all_back(table):
    table = table("lf2")
    gm = table.gm()
    first = table.server.ask("play", action="fear-check", args={"kid": "sam"}, dice=[6])["event"]["id"]
    table.server.ask("play", action="belief", args={"kid": "sam"}, dice=[1])
    gm.open(f"Amend event {first}")
    gm.choose("Force failure")
    expect(gm.dialog.get_by_role("listitem")).to_have_count(1)
    table.server.ask("play", action="fear-check", args={"kid": "sam"}, dice=[6])
    before = table.sheet("sam")
    gm.choose("Amend, and undo these")
    expect(gm.dialog.get_by_role("listitem")).to_have_count(2)
    gm.finish("Amend, and undo these")
    gm.sees("The GM forces failure")
    gm.undo("Fear check: Sam")
    gm.sees("Undone")
    assert table.sheet("sam") == before
