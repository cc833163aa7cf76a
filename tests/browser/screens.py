"""A person at a browser, for the tests and the screenshots."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
LAPTOP = {"viewport": {"width": 1366, "height": 860}}
PATIENCE = 30_000

# Fewer processes, and no address bar, which nobody would see. The first two disabled features are Playwright's.
_LEAN = [
    "--disable-gpu",
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2",
    "--disable-features=HttpsUpgrades,PaintHolding,InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,"
    "WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess",
]
_CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")
"""The first costs about a third less to run."""
_FIREFOX = {
    "network.dns.localDomains": "table.test",
    "network.proxy.type": 0,
    "ui.prefersReducedMotion": 1,
    "dom.ipc.processPrelaunch.enabled": False,
}
# A script is quicker than any finger, and two taps in one place would count as a double tap. So each seems to be late.
_UNHURRIED = """{
    let delay = 0;
    addEventListener("click", tap => {
        if (!window.hurried || tap.detail < 2) delay += 1000;
        if (tap.isTrusted) Object.defineProperty(tap, "timeStamp", {value: tap.timeStamp + delay});
    }, {capture: true});
}"""
_SET_HIDDEN = """hidden => {
    Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def chromium_path():
    return next(filter(None, map(shutil.which, _CHROMIUMS)), None)


def launch(playwright, name="chromium"):
    """A browser from PATH, or else Playwright's own. `table.test` is loopback, but like a real address not "secure"."""
    expect.set_options(timeout=PATIENCE)
    if name == "firefox":
        found = shutil.which("firefox-esr") or shutil.which("firefox")
        stock = {"channel": "moz-firefox", "executable_path": found} if found else {}  # driven by WebDriver BiDi
        return playwright.firefox.launch(firefox_user_prefs=_FIREFOX, **stock)
    return playwright.chromium.launch(
        executable_path=chromium_path(),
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
        self.context.add_init_script(_UNHURRIED)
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
        button, box, radio = (
            self.page.get_by_role(it, name=name, exact=True) for it in ("button", "checkbox", "radio")
        )
        self.press(scope.locator(button.or_(box).or_(radio).or_(self.page.get_by_role("switch", name=name))))

    def press(self, target):
        """Tap what a locator finds."""
        target.tap() if self.touch else target.click()
        self.taps += 1

    def double_click(self, target):
        self.page.evaluate("window.hurried = true")
        target.dblclick()
        self.page.evaluate("window.hurried = false")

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

    def forgive_lost_connections(self):
        self.errors[:] = [error for error in self.errors if "net::ERR_" not in error]

    def set_hidden(self, hidden):
        """As when its tab goes to the back, or comes forward."""
        self.page.evaluate(_SET_HIDDEN, hidden)
