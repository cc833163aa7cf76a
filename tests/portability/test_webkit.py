"""Evenings on a phone in WebKit. Whoever is not on that phone plays through the protocol."""

from urllib.parse import urljoin

import pytest

pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium warns of its own code


def join(phone, table, name):
    phone.visit(f"{table.url}/enter/{table.host.seats.invitation}")
    assert phone.script("return document.getElementById('too-old').hidden")
    phone.tap("Your name")
    phone.type(name)
    phone.tap("Join")
    phone.find("#picker")


def test_an_evening_of_little_fears(serve, phone):
    table = serve("lf2")
    table.ask("settings", values={"physical_dice": True})
    join(phone, table, "Robin")
    phone.tap("Maya")

    phone.open("3 Feet")
    phone.tap("Fleet of Foot")
    phone.sees("3/4", "dialog .chance")
    phone.finish("Roll")
    phone.sees("Feet 3")
    phone.press(phone.find("#undo"))
    phone.sees("Undone")

    # The GM asks for a Fear check, and it is answered on real dice.
    table.ask("play", action="set", args={"sheet": "maya", "values": {"ticks": 5}})
    table.ask("ask", action="fear-check", args={"kid": "maya"})
    phone.open("Roll for Maya")
    phone.tap("Real dice", "Roll")
    phone.keypad("Maya: Fear check", 2)
    phone.keypad("Maya: Fear table", 3)
    phone.sees("Fear table 3 + 5 ticks")
    assert table.ask("show")["sheets"]["maya"]["fear"] == 1

    # The GM's laptop restarts, and the phone finds the table again by itself.
    table.stop()
    phone.find("#offline")
    table.start().ask("note", text="The lights come back on.", secret=False)
    phone.sees("The lights come back on.")

    phone.driver.refresh()
    phone.press(phone.find("[aria-label^='Dice notation']"))
    phone.type("1d6+40")
    phone.press(phone.find("#notation button"))
    phone.find("dialog [data-keypad]")  # the phone remembers that she rolls real dice
    phone.finish("2")
    phone.sees("42")


def test_a_player_makes_a_kid(serve, phone):
    table = serve("lf2")
    join(phone, table, "Kit")
    phone.open("Make a kid")
    phone.press(phone.find("dialog [data-name=name] input"))
    phone.type("Zoë")
    phone.tap("Raise Spirit", "Raise Spirit", "Add to Positive Qualities")
    phone.type("Stubborn")
    phone.sees("3 spent = 6 left", "dialog")
    phone.finish("Make a kid")
    phone.sees("Stubborn", "#sheet-zoe")
    assert table.ask("show")["sheets"]["zoe"]["name"] == "Zoë"


def test_a_fight_in_acid_age(serve, phone):
    table = serve("acid-age")
    table.ask("settings", values={"physical_dice": True})
    join(phone, table, "Robin")
    phone.tap("Brakka")
    phone.open("Attack")
    phone.tap("Wooly Walker", "Real dice", "Roll")
    phone.keypad("Brakka: Attack", 2)
    phone.sees("Brakka attacks Wooly Walker")


def test_a_figure_is_dragged_on_the_board(serve, phone):
    def box(selector):
        return phone.script("return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()", selector)

    table = serve("acid-age")
    table.ask("play", action="end-encounter")
    join(phone, table, "Robin")
    phone.tap("Brakka")
    phone.find("#sheet-brakka")
    figure = phone.find("[data-token=brakka] .base")
    inch = box(".ground")["width"] / 24
    phone.drag(figure, round(-2 * inch), round(-3 * inch))
    phone.sees("Brakka moves", "#board-status")
    token = table.ask("show")["board"]["tokens"]["brakka"]
    assert (token["x"], token["y"]) == pytest.approx((6.75, 5.5), abs=0.1)

    def drawn_at():
        ground, base = box(".ground"), box("[data-token=brakka] .base")
        return (base["x"] + base["width"] / 2 - ground["x"]) / inch

    phone.until(lambda: drawn_at() == pytest.approx(token["x"], abs=0.1), "The figure isn't drawn where it is.")


def test_the_gm_runs_the_table_and_the_lab_from_a_phone(serve, phone):
    table = serve("lf2")
    table.ask("assign", sheet="maya", player=table.player("Robin").id)
    phone.visit(table.gm_link)
    phone.open("Menu")
    phone.finish("Start the evening")
    phone.open("Fear check")
    phone.finish("Everyone", "Ask")
    phone.sees("Maya", "section.request")
    phone.open("Menu")
    phone.tap("End the evening")
    phone.sees("The recap", "dialog h2")
    phone.finish("End the evening")
    phone.sees("Evening 1 ends")
    phone.visit(urljoin(table.gm_link, "/lab"))
    phone.sees("%", "#findings")


def test_a_drag_reaches_the_page_and_an_error_is_noticed(serve, phone):
    """The other tests rely on these."""
    phone.visit(serve("lf2").gm_link)
    phone.script("""
        let from;
        addEventListener("pointerdown", (event) => (from = event));
        addEventListener("pointerup", ({x, y}) => Promise.reject(`moved ${x - from.x}, ${y - from.y}`));
    """)
    phone.drag(phone.find("h1"), 41, 60)
    assert phone.until(lambda: phone.errors, "No error was kept.") == ["moved 41, 60"]
    phone.script("sessionStorage.clear()")
