"""A sheet that takes the id of one that has gone is another sheet, and neither gives the other away."""

import pytest

MOB = {"block": "Tribal Warrior", "count": 3}


@pytest.fixture
def ana(warlord):
    return warlord.seat("Ana", "brakka")


def create(person, id, **fields):
    args = {"figure": id, "name": id.title(), "fierce": 3, "dark": 2, "primal": 1}
    return person(fields.pop("op", "play"), action="create", args=args, **fields)


def test_a_players_preview_is_the_same_whether_or_not_a_secret_sheet_has_the_id(warlord, ana):
    before = create(ana, "kit", op="preview")
    create(warlord, "kit", secret=True)
    assert create(ana, "kit", op="preview") == before


def test_an_open_sheet_does_not_take_a_secret_ones_place_in_the_list(warlord, ana):
    create(warlord, "kit", secret=True)
    create(ana, "rat")
    create(ana, "kit")
    assert list(ana.sheets) == ["brakka", "beast", "rat", "kit"]


def test_a_sheet_that_is_removed_in_secret_keeps_its_place_in_the_list(warlord, ana):
    create(warlord, "kit")
    warlord.secretly("remove", sheet="beast")
    assert list(ana.sheets) == ["brakka", "beast", "kit"]


def test_her_sheet_comes_back_to_her_with_its_notes_though_a_secret_one_had_its_id(warlord, ana):
    made = create(ana, "kit")["event"]["id"]
    ana.play("write-notes", sheet="kit", notes="hers")
    ana("undo", event=made)
    before = ana.all_she_sees()
    create(warlord, "kit", secret=True)
    assert ana.all_she_sees() == before
    assert ana("redo")["sheets"]["kit"]["notes"] == "hers"
    assert list(ana.view.own_sheets) == ["brakka", "kit"]


def test_amending_a_hidden_mob_leaves_it_hidden_though_an_earlier_one_had_its_id(warlord, ana):
    warlord("play", action="summon", args=MOB, hidden=True)
    warlord.play("remove", sheet="tribal_warriors")
    warlord("play", action="summon", args=MOB, hidden=True)
    warlord("amend", args={"count": 4})
    assert ana.sheets["tribal_warriors"]["hidden"] is True


def test_a_hidden_sheet_comes_back_hidden_though_a_secret_one_had_its_id(warlord, ana):
    warlord("play", action="summon", args=MOB, hidden=True)
    warlord.play("remove", sheet="tribal_warriors")
    warlord.secretly("summon", **MOB)
    warlord("undo")
    warlord("undo")
    assert ana.sheets["tribal_warriors"]["hidden"] is True


@pytest.mark.parametrize("id", ["beast", "brakka"])
def test_replacing_a_sheet_in_secret_changes_nothing_on_a_phone(warlord, ana, id):
    warlord("hide", sheet="beast")
    before = ana.all_she_sees()
    warlord.secretly("remove", sheet=id)
    create(warlord, id, secret=True)
    assert ana.all_she_sees() == before
    warlord.secretly("remove", sheet=id)
    warlord("add", sheets={id: {}}, secret=True)
    assert ana.all_she_sees() == before
