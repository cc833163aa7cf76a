"""Every form can be drawn, for the GM and for a player, and a player is offered only what she may do."""

import re

import pytest

from rulewright.core.described import actions_of, sheet_kinds
from rulewright.house_rules import load


@pytest.mark.parametrize(
    ("game", "own", "other"), [("lf1", "maya", "sam"), ("lf2", "maya", "sam"), ("acid-age", "ilse", "walker")]
)
def test_every_action_has_a_form(serve, game, own, other):
    table = serve(game)
    robin = table.player("Robin")
    table.ask("claim", by=robin, sheet=own)
    for name, action in actions_of(load(game)).items():
        assert action.label in table.gm.get("/dialog/action", params={"action": name}).text
        if action.subject and action.subject not in ("mob", "threat"):
            query = {"action": name, "sheet": own}
            assert table.gm.get("/dialog/action", params=query).status_code == 200
            form = robin.get("/dialog/action", params=query)
            assert form.status_code == (403 if action.gm else 200)
            assert not any(f'data-name="{it.name}"' in form.text for it in action.inputs.values() if it.about.gm)
            assert robin.get("/dialog/action", params=query | {"sheet": other}).status_code == 403
    assert robin.get("/print", params={"sheet": other}).status_code == 403
    for kind in sheet_kinds(load(game)):
        assert table.gm.get("/dialog/add", params={"kind": kind}).status_code == 200
    for move in load(game).demo().scene:
        event = table.ask("play", action=move.action, args=move.args, seed=4)["event"]
        assert "Amend" in table.gm.get("/dialog/event", params={"event": event["id"]}).text
    for page in ("/", "/log", "/print", "/dialog/menu", f"/dialog/sheet?sheet={other}"):
        assert [each.get(page).status_code for each in (table.gm, robin)] == [200, 200]
    for page in ("options", "notes", "phones", "campaigns", f"edit?sheet={other}"):
        assert table.gm.get(f"/dialog/{page}").status_code == 200


@pytest.mark.parametrize(
    ("address", "told"),
    [
        ("/dialog/action?action=quizz", "Did you mean 'quiz'"),
        ("/dialog/action?action=quiz&sheet=mya", "Did you mean 'maya'"),
        ("/dialog/action?action=quiz&args=[", "JSON"),
        ("/dialog/action?action=create&sheet=maya", "not for Maya"),
        ("/dialog/answer?request=gone", "no longer waiting"),
        ("/dialog/event?event=x", "number of an event"),
        ("/dialog/event?event=999", "no event 999"),
        ("/print?blank=dog", "no kind of sheet"),
    ],
)
def test_a_bad_address_is_explained(serve, address, told):
    assert told in serve().gm.get(address).json()["error"]["message"]


def test_a_half_filled_form_keeps_what_is_usable(serve):
    args = '{"kid": ["maya"], "stat": 7, "qualities": ["Brave"], "difficulty": {}, "nonsense": 1}'
    form = serve().gm.get("/dialog/action", params={"action": "quiz", "args": args}).text
    assert 'value="&#34;Brave&#34;" checked' in form
    assert form.count(" checked") == 2


def test_the_log_is_paged(serve):
    table = serve()
    for number in range(105):
        table.ask("note", text=f"Note {number}.")
    first = table.gm.get("/log").text
    earlier = table.gm.get(first.split('class="button" href="')[1].split('"')[0]).text
    assert [f"Note {number}." in first for number in (4, 5)] == [False, True]
    assert [f"Note {number}." in earlier for number in (4, 5)] == [True, False]


def test_every_icon_is_in_the_page_that_draws_it(serve):
    table = serve()
    for page in ("/", "/lab"):
        html = table.gm.get(page).text
        used = set(re.findall(r'<use href="(.*?)"', html))
        assert used and used <= {f"#{id}" for id in re.findall(r'<symbol id="(.*?)"', html)}


def test_a_sheets_menu_is_sorted_and_has_no_dead_ends(serve):
    table = serve("acid-age")
    for turn in table.ask("show")["order"]["turns"]:
        menu = table.gm.get("/dialog/sheet", params={"sheet": turn["id"]}).text
        assert ("End the turn" in menu) == turn["current"]
        assert (">Use a power<" in menu, ">Join<" in menu) == (turn["id"] in ("ilse", "walker"), False)
        places = [menu.index(f">{label}<") for label in ("Attack", "For the GM", "Damage", "The sheet", "Rename")]
        assert places == sorted(places)


def test_the_gms_forms_lead_with_what_she_most_likely_wants(serve):
    table = serve("acid-age")
    table.ask("claim", by=table.player("Robin"), sheet="brakka")
    for who, first in (("brakka", "Ask"), ("warriors", "Roll")):
        form = table.gm.get("/dialog/action", params={"action": "react", "args": f'{{"target": ["{who}"]}}'}).text
        assert re.findall(r'<button class="primary".*?>(\w+)<', form) == [first]
    main, _, more = table.gm.get("/dialog/action?action=summon").text.partition("<details")
    assert ('data-name="id"' in main, 'data-name="id"' in more) == (False, True)


def test_a_form_offers_only_what_can_work(serve):
    table = serve("acid-age")
    table.ask("assign", sheet="brakka", player=(robin := table.player("Robin")).id)
    table.ask("add", sheets={"lurker": {"name": "Lurker"}}, secret=True)
    table.ask("board", clear=True)
    for fallen in ("orrin", "walker"):
        table.ask("play", action="damage", args={"target": fallen, "amount": 100})
    table.ask("play", action="set", args={"sheet": "brakka", "values": {"wounds": [1, 3]}})

    def chips(client, **query):
        return re.findall(
            r'type="(?:radio|checkbox)" name=.*?<span>(.*?)<', client.get("/dialog/action", params=query).text
        )

    assert chips(robin, action="attack", sheet="brakka")[:3] == ["Tribal Warriors", "Ilse", "Bone Axe"]
    assert sorted(chips(robin, action="treat", sheet="brakka")) == ["D1", "D3"]
    assert chips(table.gm, action="check")[:4] == ["Brakka", "Ilse", "Tribal Warriors", "Lurker (secret)"]
    everyone = re.search(r'data-do="everyone" value="(.*?)"', table.gm.get("/dialog/action?action=check").text)[1]
    assert re.findall(r"[a-z]+", everyone) == ["brakka", "ilse", "warriors"]
    assert "Reaction Check" not in robin.get("/").text + robin.get("/dialog/sheet?sheet=brakka").text


def test_high_stakes_is_offered_for_a_test_only_where_it_counts(serve):
    table = serve()
    for costly in (False, True):
        table.ask("options", options={"costly_tests": costly})
        assert ("High stakes" in table.gm.get("/dialog/action?action=test&sheet=maya").text) == costly


def test_a_name_cannot_turn_the_page_around(serve):
    table = serve()
    table.ask("play", action="rename", args={"sheet": "maya", "name": "Ma\u202eya"})
    table.ask("play", action="belief", args={"kid": "maya"})
    for page in ("/", "/log", "/print", "/dialog/sheet?sheet=maya"):
        html = table.gm.get(page).text
        assert ("Maya" in html, "\u202e" in html) == (True, False)


def test_an_empty_campaign_offers_blank_sheets_to_print(serve):
    html = serve(demo=False).gm.get("/print").text
    assert "There are no sheets to print yet" in html
    assert "/print?blank=kid" in html


def test_two_of_one_name_are_told_apart_and_a_players_name_is_her_own(serve):
    table = serve()
    table.ask("add", sheets={"maya_2": {"name": "Maya", "age": 8}})
    headings = re.findall(r'<article id="sheet-maya.*?<h2>(.*?)</h2>', table.gm.get("/").text, re.S)
    assert len(set(headings)) == 2
    table.player("Robin")
    for name in ("gm", " robin "):
        assert table.guest().post("/api/join", json={"name": name}).status_code in (400, 409)


def test_amending_offers_only_what_can_work(serve):
    table = serve("lf2")
    played = table.ask("play", action="test", args={"kid": "maya", "stat": "feet", "opponent": "sam"}, dice=[6, 1])
    form = table.gm.get("/dialog/event", params={"event": played["event"]["id"]}).text
    assert [text in form for text in ("Force failure", "Force cost", "In secret")] == [True, False, False]
