"""A person at a phone-sized screen in WebKit, which is Safari's engine. WebDriver gives it a pointer, but no touch."""

import os
import time
from pathlib import Path

from selenium.common import StaleElementReferenceException
from selenium.webdriver import ActionChains, WebKitGTK, WebKitGTKOptions, WebKitGTKService
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

WIDTH, HEIGHT = 360, 780
PATIENCE = 30
DOUBLE_TAP_SECONDS = 0.4

# The browser's own toolbar would keep its window wider than a phone.
_NARROW_TOOLBAR = "* { min-width: 0; padding: 0; margin: 0 }"

# WebKit's driver can't read the console, so each page is asked to keep its own errors.
_KEEP_ERRORS = """
    if (window.keepsErrors) return;
    window.keepsErrors = true;
    for (const name of ["error", "unhandledrejection", "securitypolicyviolation"]) {
        addEventListener(name, (event) => {
            const error = event.message ?? event.reason ?? event.violatedDirective;
            sessionStorage.errors = `${sessionStorage.errors ?? ""}${error}\\n`;
        });
    }
"""
_NAMED = """
    const [selector, name] = arguments;
    const nameOf = (it) => (it.ariaLabel ?? it.innerText).trim().replace(/\\s+/g, " ").toLowerCase();
    const found = [...(document.querySelector("dialog[open]") ?? document).querySelectorAll(selector)];
    return found.find((it) => it.getClientRects().length && !it.disabled && nameOf(it) === name.toLowerCase());
"""


class Phone:
    def __init__(self, folder):
        (folder / "gtk-3.0").mkdir(parents=True)
        (folder / "gtk-3.0/gtk.css").write_text(_NARROW_TOOLBAR, encoding="utf-8")
        options = WebKitGTKOptions()
        options.binary_location = str(max(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser")))
        options.add_argument("--automation")
        self.driver = WebKitGTK(options, WebKitGTKService(env=os.environ | {"XDG_CONFIG_HOME": str(folder)}))
        self.driver.set_window_size(WIDTH, HEIGHT)

    def visit(self, url):
        self.driver.get(url)
        self.until(lambda: self.script("return innerWidth") == WIDTH, "The window is not a phone's width.")

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def until(self, found, problem):
        """Wait for a function to give something, and give that."""
        wait = WebDriverWait(self.driver, PATIENCE, 0.1, [StaleElementReferenceException])
        return wait.until(lambda _: self.script(_KEEP_ERRORS) or found(), problem)

    def find(self, selector):
        def shown():
            return next((it for it in self.driver.find_elements(By.CSS_SELECTOR, selector) if it.is_displayed()), None)

        return self.until(shown, f"Nothing shown is {selector}.")

    def sees(self, text, selector=".log .entry"):
        """Wait for something to say this: by default, the newest entry in the log."""
        source = "return document.querySelector(arguments[0])?.textContent ?? ''"
        self.until(lambda: text in " ".join(self.script(source, selector).split()), f"{selector} doesn't say {text}.")
        self.fits()

    def fits(self):
        """Neither the page nor its dialog scrolls sideways."""
        source = "return [...document.querySelectorAll('html, dialog')].map((it) => it.scrollWidth - it.clientWidth)"
        assert not any(self.script(source))

    def tap(self, *names):
        """Tap each button or chip in turn: in the dialog if it is open, and else on the page."""
        for name in names:
            self.press(self._named("button, a, label, summary", name))

    def open(self, name):
        """Tap something that opens a dialog."""
        self.tap(name)
        self.find("dialog[open]")
        self.fits()

    def finish(self, *names):
        """Tap through a dialog until it closes."""
        self.tap(*names)
        self.until(lambda: not self.script("return document.querySelector('dialog').open"), "The dialog stayed open.")

    def keypad(self, title, *faces):
        self.sees(title, "dialog [data-keypad] h2")
        self.tap(*map(str, faces))

    def press(self, element):
        self._pointer_at(element).click().perform()
        time.sleep(DOUBLE_TAP_SECONDS)  # or the next tap could count as this one's second half

    def drag(self, element, right, down):
        """Press on an element, move so many pixels in two steps, and let go."""
        pointer = self._pointer_at(element).click_and_hold().move_by_offset(right // 2, down // 2)
        pointer.move_by_offset(right - right // 2, down - down // 2).release().perform()

    def type(self, text):
        """Type into whatever has the focus."""
        self.driver.switch_to.active_element.send_keys(text)

    @property
    def errors(self):
        return self.script("return sessionStorage.errors ?? ''").splitlines()

    def _named(self, selector, name):
        return self.until(lambda: self.script(_NAMED, selector, name), f"There is no {name} to tap.")

    def _pointer_at(self, element):
        self.script("arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", element)
        return ActionChains(self.driver, duration=0).move_to_element(element)
