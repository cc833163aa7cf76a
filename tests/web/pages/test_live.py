"""A page's stream: it sends only what changed, and adds up to the page as it would be drawn afresh."""

import re
from contextlib import ExitStack

from rulewright.web.pages.fragments import Page


class OpenPage:
    """What a browser holds after each message."""

    def __init__(self, messages):
        self.messages, self.page = (each["data"] for each in messages if each["event"] is None), Page()
        self.next()

    def next(self):
        changed = {re.match(r'<\w+ id="(.*?)"', html)[1]: html for html in next(self.messages)}
        self.page.fragments |= changed
        return changed

    def until(self, text):
        while text not in self.html:
            self.next()

    @property
    def html(self):
        return self.page.whole(self.page.fragments["page"])


def seated(table, name, sheet):
    client = table.player(name)
    table.ask("assign", sheet=sheet, player=client.id)
    return client


def test_a_redraw_holds_only_what_changed(serve):
    table = serve()
    table.ask("add", sheets={f"extra{number}": {"age": 9, "notes": "x" * 5_000} for number in range(40)})
    with table.stream(seated(table, "Robin", "maya"), "/live") as hers, table.stream(table.gm, "/live") as gms:
        pages = OpenPage(hers), OpenPage(gms)
        table.ask("play", action="hurt", args={"kid": "sam", "boxes": 1})
        for page, sheet in zip(pages, ("person-sam", "sheet-sam"), strict=True):
            changed = page.next()
            assert [id for id in changed if id.startswith(("sheet-", "person-"))] == [sheet]
            assert len("".join(changed.values())) < 12_000


def test_the_fragments_add_up_to_the_whole_page(serve):
    table = serve("acid-age")
    robin = seated(table, "Robin", "brakka")
    steps = [
        ("ask", {"action": "check", "args": {"target": "brakka", "stat": "dark"}}),
        ("play", {"action": "remove", "args": {"sheet": "orrin"}}),
        ("undo", {}),
        ("reveal", {"sheet": "walker"}),
        ("assign", {"sheet": "walker", "player": robin.id}),
        ("play", {"action": "end-encounter"}),
        ("assign", {"sheet": "walker"}),
    ]
    with table.stream(robin, "/live") as hers, table.stream(table.gm, "/live") as gms:
        pages = {robin: OpenPage(hers), table.gm: OpenPage(gms)}
        for number, (op, fields) in enumerate(steps):
            table.ask(op, **fields)
            table.ask("note", text=f"Step {number}.", secret=False)
            for client, page in pages.items():
                page.until(f"Step {number}.")
                assert page.html in client.get("/").text


def test_a_secret_sends_a_phone_nothing(serve):
    table = serve()
    with table.stream(seated(table, "Robin", "maya"), "/live") as hers, table.stream(table.gm, "/live") as gms:
        phone, gm = OpenPage(hers), OpenPage(gms)
        table.ask("play", action="hurt", args={"kid": "maya", "boxes": 3}, secret=True)
        gm.until("Hurt 0 → 3")
        table.ask("note", text="All is quiet.", secret=False)
        changed = phone.next()
    assert "All is quiet." in "".join(changed.values())
    assert "sheet-maya" not in changed


def test_a_secret_request_reaches_only_the_one_who_is_asked(serve):
    table = serve()
    robin, kit = seated(table, "Robin", "maya"), seated(table, "Kit", "sam")
    with table.stream(robin) as hers, table.stream(kit) as his:
        table.ask("note", text="Before.", secret=False)
        assert [next(each)["data"]["narration"] for each in (hers, his)] == ["Before."] * 2
        table.ask("ask", action="belief", args={"kid": "maya"}, secret=True)
        assert next(hers) == {"id": None, "event": "requests", "data": {}}
        table.ask("note", text="After.", secret=False)
        assert next(his)["data"]["narration"] == "After."


def test_a_browser_holds_three_streams_and_its_other_windows_ask_again(serve):
    table = serve()
    live = f"/live?campaign={table.host.id}"
    with ExitStack() as streams:
        held = [OpenPage(streams.enter_context(table.stream(table.gm, live))) for _ in range(3)]
        held.append(OpenPage(streams.enter_context(table.stream(table.gm, live, headers={"User-Agent": "Another"}))))
        table.ask("note", text="All is quiet.", secret=False)
        for page in held:
            page.until("All is quiet.")
        drawn, last = streams.enter_context(table.stream(table.gm, live))
    assert "All is quiet." in "".join(drawn["data"])
    assert last["event"] == "later"
