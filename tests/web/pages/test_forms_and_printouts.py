"""What a form starts with and offers, and what a printed sheet holds."""

import json
import re
from html import unescape

import pytest

from rulewright import load
from rulewright.transfer.sheets import read_sheets


def chips(html, name, *, ticked=False):
    found = re.findall(rf'<input type="\w+" name="{name}" value="[^"]*"( checked)?><span>(.*?)<', html)
    return [label for checked, label in found if checked or not ticked]


def test_a_request_and_an_amendment_show_the_wound_itself(serve):
    table = serve("acid-age")
    table.ask("assign", sheet="brakka", player=(robin := table.player("Robin")).id)
    table.ask("play", action="set", args={"sheet": "brakka", "values": {"wounds": [3, 1, 2]}})
    args = {"target": "brakka", "wound": 2}
    table.ask("ask", action="treat", args=args)
    assert re.findall(r'class="badge">(Wound \d|D\d)<', robin.get("/").text) == ["D1"]

    table.ask("play", action="set", args={"sheet": "brakka", "values": {"wounds": [1, 2]}})
    [asked] = table.ask("show")["requests"]
    table.ask("answer", by=robin, request=asked["id"])
    event = table.ask("log")["events"][-1]
    assert event["outcome"]["before"] == 1
    table.ask("play", action="set", args={"sheet": "brakka", "values": {"wounds": [4]}})
    pencil = table.gm.get("/dialog/event", params={"event": event["id"]}).text
    assert (chips(pencil, "wound"), chips(pencil, "wound", ticked=True)) == (["D1", "D2"], ["D1"])
    assert 'value="&#34;D2&#34;"' in pencil


def test_a_form_for_something_secret_starts_in_secret(serve):
    table = serve()
    table.ask("add", sheets={"ghost": {"age": 9}}, secret=True)
    table.ask("play", action="hurt", args={"kid": "sam", "boxes": 1}, secret=True)
    expected = {
        "action?action=write-notes&sheet=ghost": True,
        "action?action=remove&sheet=ghost": True,
        'action?action=quiz&args={"kid":["maya","ghost"]}': True,
        "edit?sheet=ghost": True,
        "edit?sheet=sam&fields=damage": True,
        "edit?sheet=sam&fields=fear": False,
        "action?action=quiz&sheet=sam": False,
    }
    assert {
        form: 'data-extra="secret" checked' in table.gm.get(f"/dialog/{form}").text for form in expected
    } == expected


def test_an_attack_offers_the_other_side_first_and_only_those_in_the_fight(serve):
    table = serve("acid-age")
    table.ask("assign", sheet="brakka", player=(robin := table.player("Robin")).id)
    table.ask("add", sheets={"trader": {"name": "Trader"}})
    table.ask("board", clear=True)

    def offered(client, action, sheet, input):
        return chips(client.get("/dialog/action", params={"action": action, "sheet": sheet}).text, input)

    assert offered(robin, "attack", "brakka", "target") == ["Tribal Warriors", "Wooly Walker", "Ilse", "Orrin"]
    assert offered(table.gm, "power", "walker", "targets") == ["Brakka", "Ilse", "Orrin", "Tribal Warriors"]
    assert offered(robin, "defend", "brakka", "ally")[:2] == ["Ilse", "Orrin"]
    table.ask("play", action="end-encounter")
    assert "Trader" in offered(robin, "attack", "brakka", "target")


def test_those_out_of_range_are_marked_by_where_they_seem_to_be_and_come_after_the_rest(serve):
    table = serve("acid-age")
    table.ask("assign", sheet="brakka", player=(robin := table.player("Robin")).id)
    for sheet, x in (("brakka", 1), ("walker", 3), ("warriors", 8), ("ilse", 7), ("orrin", 7.01)):
        table.ask("place", sheet=sheet, x=x, y=1, base=1)
    table.ask("place", sheet="walker", x=20, y=1, secret=True)

    def offered(action, input):
        return chips(robin.get("/dialog/action", params={"action": action, "sheet": "brakka"}).text, input)

    assert offered("attack", "target")[:2] == ["Wooly Walker", "Tribal Warriors (6 in: too far)"]
    assert offered("take-control", "target") == ["Wooly Walker", "Ilse", "Orrin (5.01 in: too far)"]
    assert offered("defend", "ally")[0] == "Ilse (5 in: too far)"


def test_an_actions_only_choice_is_not_folded_away(serve):
    form = serve().gm.get("/dialog/action?action=birthday&sheet=maya").text
    assert ("Keep innocence" in form, "<details" in form) == (True, False)


def test_a_printed_sheet_is_as_its_player_sees_it(serve):
    table = serve()
    table.ask("play", action="write-notes", args={"sheet": "maya", "notes": "She is a changeling"})
    table.ask("play", action="write-notes", args={"sheet": "sam", "notes": "He saw it happen"})
    table.ask("play", action="add-condition", args={"sheet": "maya", "condition": "cursed"}, secret=True)
    table.ask("add", sheets={"aunt": {"age": 40, "notes": "She has the key"}})
    table.ask("claim", by=(robin := table.player("Robin")), sheet="maya")
    table.ask("play", by=robin, action="write-notes", args={"sheet": "maya", "notes": "Buy a torch"})

    def printed(client, address):
        html = client.get(address).text
        return [text for text in ("changeling", "saw it happen", "cursed", "the key", "a torch") if text in html]

    assert printed(table.gm, "/print") == ["the key", "a torch"]
    assert printed(table.gm, "/print?sheet=maya") == printed(robin, "/print?own=1") == ["a torch"]
    assert printed(table.gm, "/print?own=1") == ["changeling", "saw it happen", "cursed", "the key", "a torch"]


def test_a_roll_of_no_dice_says_which_die_it_keeps(serve):
    table = serve("acid-age")
    table.ask("play", action="check", args={"target": "brakka", "stat": "dark"}, dice=[8, 5])
    entry = table.gm.get("/log").text.split('class="entry')[1]
    assert ("die counts" in entry, "keeps the 5: 0 successes" in entry) == (False, True)


def test_a_hidden_foe_shows_what_anyone_could_see(serve):
    table = serve("acid-age")
    table.ask("assign", sheet="brakka", player=(robin := table.player("Robin")).id)
    table.ask("hide", sheet="warriors")
    table.ask("play", action="end-encounter")

    def shown(id):
        item = re.search(rf'<li id="person-{id}">(.*?)</li>', robin.get("/").text, re.S)[1]
        return " ".join(re.sub("<.*?>", " ", item).split())

    assert shown("walker") == "Wooly Walker Numbers hidden"
    table.ask("play", action="damage", args={"target": "walker", "amount": 99})
    table.ask("play", action="damage", args={"target": "warriors", "amount": 4})
    table.ask("play", action="damage", args={"target": "warriors", "amount": 99}, secret=True)
    assert shown("walker") == "Wooly Walker Down Numbers hidden"
    assert shown("warriors") == "Tribal Warriors Numbers hidden Standing 3"
    attack = robin.get("/dialog/action?action=attack&sheet=brakka").text
    assert [chip.partition(" (")[0] for chip in chips(attack, "target")] == ["Tribal Warriors", "Ilse", "Orrin"]


@pytest.mark.parametrize("format", ["csv", "toml", "json"])
def test_exported_sheets_have_both_texts_and_import_again(serve, format):
    table = serve()
    table.ask("play", action="write-notes", args={"sheet": "maya", "notes": "She is a changeling"})
    table.ask("claim", by=(robin := table.player("Robin")), sheet="maya")
    table.ask("play", by=robin, action="write-notes", args={"sheet": "maya", "notes": "=Buy a torch"})
    exported = table.gm.get(f"/api/export/sheets.{format}").content
    assert b"player_notes" in exported
    sheets, _ = read_sheets(load("lf2"), exported, f"sheets.{format}")
    assert sheets["maya"]["notes"] == "She is a changeling\nIts player's notes:\n=Buy a torch"
    assert "player's notes" not in sheets["sam"]["notes"]


@pytest.mark.parametrize("form", ["action?action=write-notes&sheet=maya", "edit?sheet=maya"])
def test_a_save_keeps_what_was_saved_while_its_form_was_open(serve, form):
    table = serve()
    table.ask("play", action="write-notes", args={"sheet": "maya", "notes": "Old"})
    request = json.loads(unescape(re.search('data-post="(.*?)"', table.gm.get(f"/dialog/{form}").text)[1]))
    table.ask("play", action="write-notes", args={"sheet": "maya", "notes": "Old\nFrom the tablet"})
    typed = {"notes": "Old\nFrom the laptop"}
    request["args"] |= {"values": typed} if request["action"] == "set" else typed
    table.ask(**request)
    assert table.ask("show")["sheets"]["maya"]["notes"] == "Old\nFrom the laptop\nFrom the tablet"


def test_a_hidden_foe_from_the_bestiary_is_named_on_phones(serve):
    table = serve("acid-age")
    table.ask("play", action="summon", args={"block": "Flayed Man"}, hidden=True)
    assert "Flayed Man" in table.player("Robin").get("/log").text.split('class="entry')[1]
