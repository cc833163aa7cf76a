"""Working the board as a person would: with a mouse, with fingers, or with keys alone. Places are in inches."""

from playwright.sync_api import expect

_PIXELS = """([x, y]) => {
    const layer = document.querySelector("#board-view svg");
    layer.scrollIntoView({block: "nearest"});
    const point = new DOMPoint(100 * x, 100 * y).matrixTransform(layer.getScreenCTM());
    return [point.x, point.y];
}"""
_PLACE = """([id, x, y]) => {
    const token = document.querySelector(`[data-token="${id}"]`);
    const {e, f} = new DOMMatrix(token?.style.transform);
    return token && Math.hypot(e / 100 - x, f / 100 - y) < 0.15;
}"""


class Board:
    def __init__(self, screen):
        self.screen, self.page = screen, screen.page
        self.status = self.page.locator("#board-status")
        self.page.locator("#board-surface rect").wait_for()
        self._fingers = screen.context.new_cdp_session(self.page) if screen.touch else None

    def token(self, id):
        return self.page.locator(f'[data-token="{id}"]')

    def foe(self, id):
        return self.page.locator(f'[data-foe="{id}"]')

    def ghost(self, id):
        return self.page.locator(f'[data-ghost="{id}"]')

    def shows(self, id, x, y):
        """Wait for a token to be there, give or take a pixel or two."""
        self.page.wait_for_function(_PLACE, arg=[id, x, y])

    def says(self, text):
        expect(self.status).to_contain_text(text)

    def pixels(self, place):
        return self.page.evaluate(_PIXELS, place)

    def tap(self, x, y):
        (self.page.touchscreen.tap if self._fingers else self.page.mouse.click)(*self.pixels((x, y)))

    def hold(self, start, end):
        """Drag, and don't let go yet."""
        (x, y), (to_x, to_y) = self.pixels(start), self.pixels(end)
        if self._fingers:
            self.touch("touchStart", (x, y))
            for share in (0.5, 1):
                self.touch("touchMove", (x + share * (to_x - x), y + share * (to_y - y)))
        else:
            self.page.mouse.move(x, y)
            self.page.mouse.down()
            self.page.mouse.move(to_x, to_y, steps=2)

    def release(self):
        self.touch("touchEnd") if self._fingers else self.page.mouse.up()

    def drag(self, start, end):
        self.hold(start, end)
        self.release()

    def touch(self, kind, *pixels):
        points = [{"x": x, "y": y, "id": id} for id, (x, y) in enumerate(pixels)]
        self._fingers.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
