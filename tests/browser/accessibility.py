"""Whether a screen can be read and tapped."""

from axe_playwright_python.base import AXE_SCRIPT

_LAYOUT_FAULTS = """width => [
    ...[...document.querySelectorAll("button, a, input, select, textarea, summary")]
        .filter(it => it.checkVisibility() && Math.min(it.offsetWidth, it.offsetHeight) < 44)
        .map(it => "too small to tap: " + it.outerHTML.slice(0, 200)),
    ...[...document.querySelectorAll(".sheet :is(.label, .stat span, .badge)")]
        .filter(it => parseFloat(getComputedStyle(it).fontSize) < 13)
        .map(it => "too small to read: " + it.outerHTML.slice(0, 200)),
    ...[...document.querySelectorAll(".stat span")]
        .filter(it => it.offsetWidth > it.parentElement.offsetWidth || it.offsetHeight > 26)
        .map(it => "too long for its tile: " + it.textContent),
    ...(Math.max(document.documentElement.scrollWidth, innerWidth) > width ? ["wider than the screen"] : []),
]"""
# An open dialog makes the rest of the page inert, and only the violations are worth sending back.
_AXE_FAULTS = """async ([part, rules]) => {
    const options = {resultTypes: ["violations"], selectors: false, preload: false, ...rules};
    const {violations} = await axe.run(document.querySelector(part) ?? document, options);
    return violations.flatMap(({id, nodes}) => nodes.map(it => `${id}: ${it.html} ${it.failureSummary}`));
}"""


def check(screen, *, colours=False):
    page = screen.page
    faults = page.evaluate(_LAYOUT_FAULTS, page.viewport_size["width"])
    assert not faults, faults
    check_with_axe(page, colours=colours)


def check_with_axe(page, part="dialog[open]", *, colours=False):
    """One part of the page, or all of it if it has no such part. Contrast is by far the slowest thing to check."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    faults = page.evaluate(_AXE_FAULTS, [part, {"rules": {"color-contrast": {"enabled": colours}}}])
    if colours:
        page.emulate_media(color_scheme="dark")
        faults += page.evaluate(_AXE_FAULTS, [part, {"runOnly": ["color-contrast"]}])
        page.emulate_media(color_scheme="light")
    assert not faults, faults
