"""The routes behind the lab's cards of rules."""

import json
import re
import tomllib
from html import unescape

import pytest

from rulewright import Invalid
from rulewright.core.schema.hints import describe
from rulewright.house_rules import choose
from rulewright.web.lab.cards.card import RulesCard
from rulewright.web.lab.cards.editor import Editor
from rulewright.web.lab.experiment import Experiment
from rulewright.web.lab.templating import templates


def draft(part, **typed):
    return {"part": part, "typed": typed}


LUCK = draft("fields", name="good_luck", start="2")
SPEND = {"kind": "set", "set": "who.good_luck", "by": "-", "to": "1"}


def post(table, what, card, **more):
    return table.gm.post(f"/lab/rules/{what}", json={"card": card, **more})


def campaign_in_page(table):
    return re.search(r'data-campaign="(\w+)"', table.gm.get("/lab").text)[1]


def card_with(*mechanics):
    return describe(RulesCard).read({"rules": "lf2", "mechanics": [LUCK, *mechanics]})


def action(*steps, **more):
    return draft("actions", name="act", steps=list(steps), **more)


def test_a_group_moves_to_the_other_edition_in_one_event_after_seeing_what_changes(serve):
    table = serve("lf1")
    card, here, before = {"rules": "lf2"}, campaign_in_page(table), table.ask("show")["sheets"]
    preview = post(table, "play", card, campaign=here).json()["preview"]
    assert "Soul 10 is gone" in str(preview["changes"])
    assert table.ask("show")["sheets"] == before
    said = [post(table, "play", card, campaign=here, seen=preview["seen"], agreed=True).json()["said"] for _ in "12"]
    assert ("in force" in said[0], "already" in said[1]) == (True, True)
    assert all("ticks" in sheet for sheet in table.ask("show")["sheets"].values())
    table.ask("undo")
    assert table.ask("show")["sheets"] == before


def test_an_older_page_asks_before_it_overwrites_newer_rules(serve):
    table = serve()
    here, seen = campaign_in_page(table), re.search(r'data-seen="(\w+)"', table.gm.get("/lab").text)[1]
    table.ask("options", options={"tick_limit": 7})
    for agreed in (False, True):
        reply = post(
            table, "play", {"rules": "lf2", "options": {"quiz_target": 4}}, campaign=here, seen=seen, agreed=agreed
        )
        assert (["Tick limit", "7 → 10"] in reply.json()["preview"]["changes"], reply.json()["moved_on"]) == (
            True,
            True,
        )
    assert table.ask("show")["options"]["tick_limit"] == 7


def test_a_file_at_the_table_is_previewed_against_the_rules_in_force(serve):
    table = serve()

    def load(seen=""):
        return table.gm.post(f"/api/import/rules?seen={seen}", content=b'extends = "lf1"')

    stale = re.search(r'data-seen="(\w+)"', load().text)[1]
    table.ask("options", rules={"extends": "lf2", "options": {"quiz_target": 4}, "fields": {"luck": {"start": 2}}})
    shown = load(stale).text
    assert all(part in shown for part in ("The game", "Luck", "This goes", "Quiz target"))
    assert "luck" in table.ask("show")["sheets"]["maya"]
    assert load(re.search(r'data-seen="(\w+)"', shown)[1]).is_success
    assert "soul" in table.ask("show")["sheets"]["maya"]


def test_another_games_rules_are_never_compared(serve):
    table = serve()
    reply = table.gm.post("/lab/rules/load?name=x.toml&beside=lf2", content=b"extends = 'acid-age'").json()
    assert reply["error"]["message"].startswith("x.toml is for Acid Age, which is no version of Little Fears")
    assert "are for Acid Age" in table.gm.post("/api/import/rules", content=b"extends = 'acid-age'").text
    start = Experiment.start(choose("lf2"), "Ours")
    with pytest.raises(Invalid, match="Theirs is for Acid Age"):
        Experiment((start.sides[0], RulesCard("acid-age", "Theirs")), start.ask).query()


def test_a_page_from_another_campaign_changes_nothing(serve):
    table = serve()
    stale = campaign_in_page(table)
    assert table.gm.post("/api/campaigns", json={"title": "Second", "rules": "lf2"}).is_success
    reply = post(table, "play", {"rules": "lf2", "options": {"tick_limit": 3}}, campaign=stale)
    assert "moved on to Second" in reply.json()["error"]["message"]
    assert "options" not in [event["kind"] for event in table.ask("log")["events"]]


def test_files_tries_and_half_made_cards(serve):
    table = serve()
    bad = table.gm.post("/lab/rules/load?name=x.toml", content=b"extends = 'lf2'\n[fields.fear]").json()
    assert bad["error"]["message"].startswith("x.toml: fields.fear")

    other_edition = {"rules": "lf1", "options": {"tick_limit": 3}, "mechanics": [LUCK, action()]}
    page = table.gm.get("/lab", params={"q": json.dumps({"sides": [other_edition]})}).text
    assert all(part in unescape(page) for part in ('{"tick_limit": 3}', "It needs a step."))
    assert "“Act” isn't finished" in post(table, "save", other_edition).json()["error"]["message"]

    ask = {"kind": "choose", "choose": "Sure?", "among": ["no", "yes"], "as": "sure"}
    card = {"rules": "lf2", "mechanics": [LUCK, action(ask, SPEND | {"when": "sure == yes"})]}
    assert tomllib.loads(post(table, "save", card).json()["text"])["fields"] == {"good_luck": {"start": 2}}
    assert "Maya: Sure?" in post(table, "try", card, trying={"seed": "a"}).text
    assert "Good luck 2 → 1" in post(table, "try", card, trying={"seed": "a", "choices": ["yes"]}).text


@pytest.mark.parametrize(
    ("made", "place", "said"),
    [
        (draft("fields", name="good_luck"), ("name",), "Another one"),
        (draft("fields", name="fear"), ("name",), "already has"),
        (draft("fields", name="grit", high="lots"), ("high",), "whole number"),
        (action(needs="who.god_luck > 0"), ("needs",), "'good_luck'?"),
        (action(SPEND | {"to": "1 +"}), ("steps", 0, "to"), "'1 +' needs"),
        (action(SPEND | {"to": "2.5"}), ("steps", 0, "to"), "whole number"),
        (action(SPEND, {"kind": "roll", "roll": "1d"}), ("steps", 1, "roll"), "'d'"),
        (action({"kind": "roll", "roll": "1d6", "as": "who"}), ("steps", 0, "as"), "already an input"),
        (action({"kind": "play", "play": "hurt", "args": {"kid": "who"}}), ("steps", 0, "args", "boxes"), "Fill"),
        (action(SPEND, inputs=[{"name": "how", "type": "word"}]), ("inputs", 0, "among"), "Fill"),
        (draft("before", action=["quiz"], args={"negative": "lots"}), ("args", "negative"), "'lots'"),
        (draft("tables", name="t", columns=[{"name": "a"}], rows=[{"a": 1}, {"a": "hit"}]), ("rows", 1, "a"), "number"),
        (draft("demo", sheets=[{"name": "jo", "values": {"age": "lots"}}]), ("sheets", 0, "values", "age"), "lots"),
        (draft("values", name="calm", **{"is": "who.ticks <"}), ("is",), "needs a number"),
        (
            action({"kind": "repeat", "repeat": 2, "steps": [SPEND | {"to": "x"}]}),
            ("steps", 0, "steps", 0, "to"),
            "'x'",
        ),
        (
            action({"kind": "decide", "if": "who.ag > 1", "then": "a", "else": "b", "as": "c"}),
            ("steps", 0, "if"),
            "'age'?",
        ),
        (draft("after", action=["gone"], steps=[SPEND]), ("action",), "no action 'gone'"),
    ],
)
def test_a_problem_is_shown_at_its_box(made, place, said):
    card = card_with(made)
    fine, problem = card.problems()
    assert (fine, problem.place, said in problem.message) == (None, place, True)
    assert problem.message in unescape(templates.get_template("mechanics.html").render(editor=Editor(card)))


def test_a_part_that_is_only_waiting_for_another_says_so():
    card = describe(RulesCard).read(
        {"rules": "lf2", "mechanics": [action(SPEND), draft("fields", name="good_luck", high="x")]}
    )
    assert card.problems()[0].message == "This uses “Good luck”, which isn't finished."
    with pytest.raises(Invalid, match=r"“Good luck” isn't finished\. It must be a whole number"):
        card.choice()
