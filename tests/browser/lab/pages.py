"""Opening the lab, and adding to a card."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.screens import LAPTOP

EXAMPLES = Path(__file__).parents[3] / "examples"


def lab(at, device=LAPTOP):
    page = at.screen(device).page
    page.goto(f"{at.server.gm_link}?to=lab")
    expect(page.locator("#findings svg")).to_be_visible()
    return page


def figures(page):
    return page.locator(".headlines b")


def add(page, what):
    count = page.locator(".side[open] .mechanic").count()
    page.locator(".side[open] .new").get_by_role("button", name=re.compile(f"^{what}")).click()
    form = page.locator(f".side[open] .mechanic[data-at='{count}']")
    expect(form).to_have_attribute("open", "")
    return form
