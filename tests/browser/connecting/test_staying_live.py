"""Phones sleep, networks drop and servers restart, and the table carries on."""

from playwright.sync_api import expect


def test_a_phone_catches_up_and_keeps_its_character(table):
    table = table("lf2")
    gm, robin = table.gm(), table.phone("Robin", "Maya")
    offline = robin.page.locator("#offline")

    robin.context.set_offline(True)
    expect(offline).to_be_visible()
    table.edit("maya", fear=2)
    robin.context.set_offline(False)
    robin.sees("Fear 0 → 2")
    expect(offline).to_be_hidden()

    gm.set_hidden(True)  # her hidden tab gives up its stream
    table.edit("maya", fear=3)
    robin.sees("Fear 2 → 3")
    expect(gm.latest).not_to_contain_text("Fear 2 → 3")
    gm.set_hidden(False)
    gm.sees("Fear 2 → 3")

    table.server.stop()
    expect(offline).to_be_visible()
    table.server.start()
    table.edit("maya", fear=4)
    for screen in (robin, gm):
        screen.sees("Fear 3 → 4")
        expect(screen.page.locator("#offline")).to_be_hidden()
        screen.forgive_lost_connections()
    robin.open("Belief")
    robin.finish("Roll")
    gm.sees("Maya, Spirit 3")


def test_one_browser_with_more_windows_than_connections_still_rolls(table):
    table = table("lf2")
    robin = table.phone("Robin", "Maya")
    windows = [robin.page, *(robin.context.new_page() for _ in range(6))]
    for window in windows[1:]:
        window.goto(robin.page.url)
    assert not any(window.evaluate("document.hidden") for window in windows)
    robin.open("Belief")
    robin.finish("Roll")
    for window in windows:
        expect(window.locator(".log .entry").first).to_contain_text("Maya, Spirit 3")
        expect(window.locator("#offline")).to_be_hidden()


def test_an_update_leaves_forms_and_focus_alone(table):
    table = table("lf2")
    robin = table.phone("Robin", "Maya")
    box = robin.page.get_by_label("Dice notation")
    box.fill("2d")
    table.server.ask("ask", action="belief", args={"kid": "maya"})
    expect(robin.page.locator(".request")).to_be_visible()
    robin.page.keyboard.type("6")
    expect(box).to_have_value("2d6")

    robin.open("3 Feet")
    robin.choose("Brave")
    expect(robin.dialog.locator(".chance").first).to_contain_text("3/4")
    table.edit("maya", feet=5)
    expect(robin.dialog.locator(".chance").first).to_contain_text("35/36")
    expect(robin.dialog.get_by_role("checkbox", name="Brave")).to_be_checked()
    expect(robin.dialog.get_by_role("checkbox", name="Brave")).to_be_focused()


def test_a_double_tap_or_a_lost_reply_rolls_once(table):
    table = table("lf2")
    robin = table.phone("Robin", "Maya")
    robin.open("3 Feet")
    robin.double_click(robin.dialog.get_by_role("button", name="Roll"))
    robin.sees("Feet 3")
    assert len(table.events()) == 1

    sent = []

    def lose_the_first_reply(route):
        request = route.request.post_data_json
        if request["op"] == "play":
            sent.append(request)
            if len(sent) == 1:
                cookies = "; ".join(f"{each['name']}={each['value']}" for each in robin.context.cookies())
                table.server.client().post("/api", json=request, headers={"Cookie": cookies}).raise_for_status()
                return route.abort()
        return route.continue_()

    robin.page.route("**/api", lose_the_first_reply)
    robin.open("2 Hands")
    robin.finish("Roll")
    assert len(sent) == 2
    assert len(table.events()) == 2
    robin.forgive_lost_connections()


def test_a_new_phone_gets_its_kid_back_and_a_removed_player_is_out(table):
    table = table("lf2")
    gm = table.gm()
    table.server.ask("assign", sheet="maya", player=table.server.player("Robin").id)
    new = table.screen()
    new.page.goto(table.server.join_link)
    new.tap("I'm Robin")
    expect(new.page.locator("#waiting")).to_be_visible()
    gm.tap("Let them in")
    expect(new.sheet("maya")).to_be_visible()

    gm.press(gm.page.locator("#phones"))
    expect(gm.dialog.locator(".address").first).to_contain_text(table.server.LAN)
    expect(gm.dialog.locator(".qr")).not_to_have_js_property("naturalWidth", 0)
    gm.page.once("dialog", lambda question: question.accept())
    gm.choose("Remove Robin")
    expect(new.page.locator("#join")).to_be_visible()


def test_a_phone_comes_back_with_its_campaign(table):
    table = table("lf2")
    robin, gm = table.phone("Robin", "Maya"), table.server.gm
    [first] = gm.get("/api/campaigns").json()["campaigns"]
    gm.post("/api/campaigns", json={"rules": "lf1"})
    expect(robin.page.get_by_text("Ask the GM for her QR code")).to_be_visible()
    gm.post("/api/campaigns/open", json={"id": first["id"]})
    expect(robin.sheet("maya")).to_be_visible()
    robin.errors[:] = [error for error in robin.errors if "401" not in error]  # its stream may have asked again
