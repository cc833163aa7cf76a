"""Recaps, conditions that run out, lists of words, and forecasts of what is prepared."""

import pytest

from rulewright import Invalid, NotAllowed


def test_the_recap_has_open_notes_loot_and_changes_and_nothing_that_players_may_not_see(gm):
    ana = gm.seat("Ana", "maya")
    gm.play("set", sheet="sam", values={"belongings": ["torch"]})
    gm("add", sheets={"it": {"kind": "threat", "max_health": 77}}, hidden=True)
    gm("note", text="Last week.", secret=False)
    gm("evening", do="start")
    gm("note", text="The door was open.", secret=False)
    gm("note", text="It is the uncle.")
    ana("note", text="I pocket it.", to=["gm"])
    ana("note", text="Never again.")
    ana("note", text="Oops.")
    ana("undo")
    gm.play("set", sheet="sam", values={"belongings": []})
    gm.play("set", sheet="maya", values={"belongings": ["torch", "key"]})
    gm.secretly("hurt", kid="maya", boxes=1)
    gm.play("hurt", kid="it", boxes=66)
    gm("add", sheets={"uncle": {"kind": "threat", "name": "Uncle"}}, hidden=True)
    assert gm("recap")["recap"].splitlines() == [
        "The door was open.",
        "Ana: Never again.",
        "Loot: key.",
        "New in the story: Uncle.",
        "Maya: Belongings none → (torch, key).",
        "Sam: Belongings torch → none.",
    ]
    draft = gm("recap")["recap"]
    gm("evening", do="end")
    assert ana.log[-1]["narration"] == f"Evening 1 ends.\nRecap:\n{draft}"
    with pytest.raises(NotAllowed):
        ana("recap")


def test_an_edited_recap_is_all_that_is_shown_and_is_offered_again(gm):
    ana = gm.seat("Ana", "maya")
    gm("evening", do="start")
    gm.play("hurt", kid="maya", boxes=1)
    gm("evening", do="end", recap="They got out.")
    assert ana.log[-1]["narration"] == "Evening 1 ends.\nRecap:\nThey got out."
    assert gm("evening", do="start")["recap"] == "They got out."
    gm("undo")
    gm("evening", do="start", recap=gm("recap")["recap"])
    assert ana.log[-1]["narration"] == "Evening 2 begins.\nPreviously:\nThey got out."


def test_a_condition_lasts_so_many_of_its_sheets_turns(warlord):
    gm = warlord
    gm("play", action="start-encounter", seed=1)
    gm.play("add-condition", sheet="beast", condition="dazed")
    gm.play("add-condition", sheet="beast", condition="prone", rounds=5)
    gm.play("add-condition", sheet="beast", condition="PRONE", rounds=2)
    seen = []
    for _ in range(2):
        gm.play("next")
        gm.play("next")
        seen.append(gm.sheets["beast"]["conditions"])
    assert seen == [["dazed", "prone (1 round)"], ["dazed"]]
    gm("undo")
    gm("undo")
    gm.play("clear-condition", sheet="beast", condition="prone")
    assert gm.sheets["beast"]["conditions"] == ["dazed"]


def test_in_a_game_with_no_turns_the_gm_counts_the_rounds(gm):
    assert not gm.view.rules.available("pass-round", gm.view.sheets["maya"].sheet)
    gm.play("add-condition", sheet="maya", condition="Hiding (1 round)")
    assert gm.view.rules.available("pass-round", gm.view.sheets["maya"].sheet)
    gm.play("pass-round", sheet="maya")
    assert gm.sheets["maya"]["conditions"] == []


def test_the_dice_box_rolls_a_list_of_words(gm):
    picked = {gm("roll", notation="1d{teddy, Old Torch ,key}", seed=seed)["outcome"]["words"][0] for seed in range(20)}
    assert picked == {"teddy", "Old Torch", "key"}
    assert gm("roll", notation="2d{a,b} loot", dice=["b", "a"])["narration"] == "loot: 2d{a,b} → b, a."
    assert gm("roll", notation="1d{2,2}")["outcome"]["total"] == 2
    for text, message in [("1d{a,,b}", "empty place"), ("1d{a,b}+1", "can't be added")]:
        with pytest.raises(Invalid, match=message):
            gm("roll", notation=text)


def test_a_prepared_set_is_forecast_alone_and_made_even_in_one_request(host):
    gm = host("acid-age", {"brakka": {"name": "Brakka", "fierce": 3}, "beast": {"name": "Beast", "max_health": 99}})
    gm.play("summon", block="Tribal Warrior", count=2, id="warriors")
    gm("prepare", name="The ford", sheets=["warriors"])
    gm("offer", sheet="brakka")
    reply = gm("outlook", prepared="the ford", even="warriors.size")
    assert [bar["label"] for bar in reply["bars"] if bar["heading"]] == ["Brakka", "Tribal Warriors"]
    assert reply["even"]["value"] > 2
    gm(**reply["apply"])
    assert gm("outlook", prepared="The ford")["bars"] == reply["bars"]
    assert gm.sheets["warriors"]["derived"]["size"] == 2

    gm("offstage", sheets=["beast"])
    gm(**gm("outlook", even="warriors.size")["apply"])
    assert gm.sheets["warriors"]["derived"]["size"] == reply["even"]["value"]


def test_a_prepared_threat_frightens_the_kids_in_their_forecast(gm):
    gm("prepare", name="Attic", sheets={"it": {"kind": "threat", "name": "It", "fright": 2, "harm": "2"}})
    assert gm("outlook", prepared="Attic")["bars"] == gm("outlook", dials={"difficulty": 2})["bars"]
    assert gm("outlook", prepared="Attic")["bars"] != gm("outlook")["bars"]
