"""A person at a browser, for the tests and the screenshots."""

import math
import shutil
import time
from contextlib import contextmanager

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1366, "height": 860}}
PATIENCE = 30_000
DOUBLE_TAP_SECONDS, DOUBLE_TAP_PIXELS = 0.4, 30

# Each window would draw an address bar that nobody sees, in a process of its own. The first two are Playwright's.
_LEAN = [
    "--disable-gpu",
    "--disable-features=HttpsUpgrades,PaintHolding,InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,"
    "WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess",
]
_CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")
"""The first costs about a third less to run."""
_FIREFOX = {"network.dns.localDomains": "table.test", "network.proxy.type": 0, "ui.prefersReducedMotion": 1}
_CENTRE = """it => {
    it.scrollIntoView({block: "nearest"});
    const {x, y, width, height} = it.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
}"""


def launch(playwright, name="chromium"):
    """A browser from PATH, or else Playwright's own. `table.test` is loopback, but like a real address not "secure"."""
    expect.set_options(timeout=PATIENCE)
    if name == "firefox":
        found = shutil.which("firefox-esr") or shutil.which("firefox")
        stock = {"channel": "moz-firefox", "executable_path": found} if found else {}  # driven by WebDriver BiDi
        return playwright.firefox.launch(firefox_user_prefs=_FIREFOX, **stock)
    return playwright.chromium.launch(
        executable_path=next(filter(None, map(shutil.which, _CHROMIUMS)), None),
        args=["--host-resolver-rules=MAP table.test 127.0.0.1", "--no-proxy-server", *_LEAN],
    )


class Screen:
    """One device. It counts its taps, and remembers every complaint in its console."""

    def __init__(self, browser, device, **options):
        if browser.browser_type.name == "firefox":
            device = {"viewport": device["viewport"]}  # it can't pretend to be a phone, beyond the size
        self.context = browser.new_context(**{"reduced_motion": "reduce"} | device | options)
        self.page = self.context.new_page()
        self.page.set_default_timeout(PATIENCE)
        self.touch = device.get("has_touch", False)
        self.dialog = self.page.locator("#dialog")
        self.taps = 0
        self.errors = []
        self._last_tap = (0, (0, 0))
        self.page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))

    def join(self, link, name, character=None):
        self.page.goto(link)
        self.page.get_by_label("Your name").fill(name)
        self.tap("Join")
        expect(self.page.locator("#picker")).to_be_visible()
        self.page.wait_for_load_state()
        if character:
            self.tap(character)
            expect(self.page.locator(".sheet")).to_be_visible()
        return self

    def tap(self, name, within=None):
        """Tap the button or chip of that name: in the dialog unless told where, and else on the page."""
        scope = within or self.page.locator("body:not(:has(dialog[open])) #page, dialog[open]")
        button, chip = (scope.get_by_role(role, name=name, exact=True) for role in ("button", "checkbox"))
        target = button.or_(chip).or_(scope.get_by_role("radio", name=name, exact=True))
        self.press(target.or_(scope.get_by_role("switch", name=name)))

    def press(self, target):
        """Tap what a locator finds."""
        self._aim(target)
        target.tap() if self.touch else target.click()
        self._last_tap = (time.monotonic(), self._last_tap[1])
        self.taps += 1

    @contextmanager
    def at_most(self, taps):
        """The table must be quicker than a pencil."""
        self.taps = 0
        yield
        assert self.taps <= taps

    def undo(self, what):
        """Tap Undo, which must name this."""
        expect(self.page.locator("#undo")).to_contain_text(what)
        self.tap(self.page.locator("#undo").get_attribute("aria-label"))

    def agrees(self):
        """Say yes to the next question that the page asks. Gives a list that will hold its text."""
        asked = []
        self.page.once("dialog", lambda question: (asked.append(question.message), question.accept()))
        return asked

    def open(self, name, within=None):
        """Tap something that opens a dialog."""
        self.tap(name, within)
        expect(self.dialog).to_be_visible()

    def choose(self, *names):
        for name in names:
            self.tap(name, self.dialog)

    def finish(self, *names):
        """Tap through a dialog until it closes."""
        self.choose(*names)
        expect(self.dialog).to_be_hidden()

    def keypad(self, title, *keys):
        expect(self.dialog.locator("[data-keypad] h2")).to_have_text(title)
        self.choose(*map(str, keys))

    def fill(self, label, text):
        self.dialog.get_by_label(label, exact=True).fill(str(text))

    def sheet(self, id):
        return self.page.locator(f"#sheet-{id}")

    @property
    def request(self):
        return self.page.locator("section.request")

    @property
    def latest(self):
        return self.page.locator(".log .entry").first

    def sees(self, text):
        """Wait for the newest entry in the log to say this."""
        expect(self.latest).to_contain_text(text)

    def _aim(self, target):
        """A script is quicker than any finger, and two taps in one place would count as a double tap."""
        here, (when, where) = target.evaluate(_CENTRE), self._last_tap
        if math.dist(here, where) < DOUBLE_TAP_PIXELS:
            time.sleep(max(0, when + DOUBLE_TAP_SECONDS - time.monotonic()))
        self._last_tap = (when, here)
