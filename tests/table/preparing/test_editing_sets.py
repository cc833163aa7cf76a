import pytest

from rulewright import Invalid, NotAllowed

DEN = {"width": 10, "height": 8, "tokens": {"wolf": {"x": 1, "y": 2}}}


@pytest.fixture
def gm(warlord):
    warlord("prepare", name="Den", sheets={"wolf": {"name": "Wolf"}}, notes="At dusk.", board=DEN)
    return warlord


def kept(gm, name="Den"):
    return gm("show")["prepared"][name]


def names(gm):
    return {id: sheet["name"] for id, sheet in kept(gm)["sheets"].items()}


def test_sheets_are_added_from_a_form_from_play_from_a_maker_and_from_the_set(gm):
    gm("add-to-set", name="den", sheets={"wolf": {"name": "Wolf"}}, copies=2)
    gm("add-to-set", name="den", duplicate="wolf_2")
    gm("add-to-set", name="den", sheets=["beast"])
    gm.play("summon", block="Flayed Man")
    gm("add-to-set", name="den", action="summon", args={"block": "Flayed Man"})
    wolves = {"wolf": "Wolf", "wolf_2": "Wolf 2", "wolf_3": "Wolf 3", "wolf_4": "Wolf 4"}
    assert names(gm) == wolves | {"beast": "Beast", "flayed_man": "Flayed Man"}
    assert list(gm.sheets) == ["brakka", "beast", "flayed_man"]
    gm("edit-set", name="den", remove="wolf")
    assert ("wolf" in names(gm), kept(gm)["board"]["tokens"]) == (False, {})


@pytest.mark.parametrize(
    ("op", "fields", "message"),
    [
        ("prepare", {"name": " den ", "replace": False}, "already a set called Den"),
        ("edit-set", {"name": "Pit", "rename": "DEN", "notes": "Deep."}, "already a set called Den"),
        ("edit-set", {"name": "Den", "rename": "  "}, "name"),
        ("edit-set", {"name": "Den", "remove": "wulf"}, "wolf"),
        ("add-to-set", {"name": "Den"}, "one of sheets, duplicate and action"),
        ("add-to-set", {"name": "Den", "action": "start-encounter"}, "made none"),
        ("add-to-set", {"name": "Den", "sheets": {"cub": {"fierce": "very"}}}, "cub.fierce"),
    ],
)
def test_a_mistake_changes_no_set(gm, op, fields, message):
    gm("prepare", name="Pit")
    before = gm("show")
    with pytest.raises((Invalid, NotAllowed), match=message):
        gm(op, **fields)
    assert gm("show") == before


def test_two_saves_at_once_lose_nothing(gm):
    id = gm("handout", title="Letter", text="Come.")["handout"]
    for line in ("One.", "Two."):
        gm("edit-set", name="Den", notes=f"At dusk.\n{line}", was={"notes": "At dusk."})
        gm("edit-prepared", name="Den", sheet="wolf", values={"notes": line}, was={"notes": ""})
        gm("handout", handout=id, text=f"Come.\n{line}", was={"text": "Come."})
    texts = kept(gm)["notes"], kept(gm)["sheets"]["wolf"]["notes"], gm.view.handouts[0].text
    assert texts == ("At dusk.\nTwo.\nOne.", "Two.\nOne.", "Come.\nTwo.\nOne.")


def test_undoing_one_edit_leaves_the_later_ones(gm):
    added = gm("add-to-set", name="Den", sheets=["beast"])["event"]["id"]
    gm("edit-set", name="Den", notes="At dawn.")
    gm("edit-prepared", name="Den", sheet="wolf", values={"fierce": 4})
    before = kept(gm)
    gm("undo", event=added)
    assert kept(gm) == before | {"sheets": {"wolf": before["sheets"]["wolf"]}}
    gm("redo")
    assert kept(gm) == before


def test_a_handout_that_was_taken_back_stays_back_through_an_undo_and_redo_of_its_sharing(gm):
    ana = gm.seat("Ana")
    gm("handout", title="Letter")
    shared = gm("share", handout="Letter", to="all")["event"]["id"]
    gm("share", handout="Letter", to=[])
    gm("undo", event=shared)
    gm("redo")
    assert ana.view.handouts == []


def test_the_tables_log_leaves_out_preparing_and_follows_an_undo(gm):
    def recent():
        return [(event.kind, event.undone) for event in gm.view.recent_events(2)]

    assert recent() == [("settings", False), ("add", False)]
    gm("roll", notation="1d6")
    gm("handout", title="Letter")
    assert recent() == [("roll", False), ("settings", False)]
    gm("undo", event=gm.log[-2]["id"])
    assert recent() == [("undo", False), ("roll", True)]
