"""A real browser, and a table with a GM and phones in it. Any error in a console fails the test."""

from importlib import import_module
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.screens import LAPTOP, PHONE, Screen, launch


@pytest.fixture(scope="package")
def browser(request):
    """Chromium, or the one named as a parameter. While Playwright runs, other tests can't start an event loop."""
    with sync_playwright() as playwright:
        yield launch(playwright, getattr(request, "param", "chromium"))


class Table:
    def __init__(self, browser, server):
        self.browser, self.server = browser, server
        self.screens = []

    def screen(self, device=PHONE, **options):
        self.screens.append(Screen(self.browser, device, **options))
        return self.screens[-1]

    def gm(self, device=LAPTOP):
        screen = self.screen(device)
        screen.page.goto(self.server.gm_link)
        return screen

    def phone(self, name, character=None):
        """A player's phone, already seated. Joining through the page costs two more page loads."""
        client = self.server.player(name)
        if character:
            sheets = self.server.ask("show")["sheets"]
            [id] = [id for id, sheet in sheets.items() if sheet["name"] == character]
            self.server.ask("assign", sheet=id, player=client.id)
        return self.screen_of(client)

    def screen_of(self, client):
        screen, home = self.screen(), f"http://{self.server.NAME}:{self.server.port}/"
        screen.context.add_cookies(
            [{"name": name, "value": value, "url": home} for name, value in client.cookies.items()]
        )
        screen.page.goto(home)
        return screen

    def sheet(self, id):
        return self.server.ask("show")["sheets"][id]

    def events(self, kind="play"):
        return [event for event in self.server.ask("log")["events"] if event["kind"] == kind]

    def edit(self, id, **values):
        self.server.ask("play", action="set", args={"sheet": id, "values": values})


@pytest.fixture
def table(browser, serve):
    """`table("lf2")` serves that game's demo."""
    tables = []

    def start(rules="lf2", demo=True, **options):
        tables.append(Table(browser, serve(rules, demo, **options)))
        return tables[-1]

    yield start
    screens = [screen for each in tables for screen in each.screens]
    errors = [error for screen in screens for error in screen.errors]
    for screen in screens:
        screen.context.close()
    assert errors == []


@pytest.fixture
def other_games():
    """Games with no look and no web code: the example Storm Watch, and one that has every kind of dice."""
    catalog, here = import_module("rulewright.catalog"), Path(__file__).parent
    files = {"storm-watch": here.parents[1] / "examples/storm_watch/storm_watch.py", "odd-dice": here / "odd_dice.py"}
    for name, file in files.items():
        if name not in catalog.games():
            catalog.load_variants(file)
