import pytest

from rulewright import Invalid, NotAllowed

PACK = {"wolf": {"name": "Wolf", "fierce": 2}, "beast": {"name": "Den mother"}}
DEN = {"width": 10, "height": 8, "tokens": {"wolf": {"x": 1, "y": 2}, "brakka": {"x": 9, "y": 7}}}


@pytest.fixture
def gm(warlord):
    return warlord


@pytest.fixture
def ana(gm):
    return gm.seat("Ana", "brakka")


def test_players_get_no_sign_of_preparing(gm, ana):
    before = ana.all_she_sees()
    gm("prepare", name="The den", sheets=PACK, notes="at dusk", board=DEN)
    gm("prepare", name="Spare", sheets=["beast"])
    gm("discard", name="spare")
    gm("deploy", name="the den", secret=True)
    gm("offstage", sheets=["wolf"])
    gm("onstage", sheets=["wolf"])
    gm("duplicate", sheet="wolf")
    gm("undo")
    assert ana.all_she_sees() == before
    assert list(gm("show")["prepared"]) == ["The den"]
    for op, fields in [("deploy", {"name": "The den"}), ("deploy", {"name": "x"}), ("onstage", {"sheets": ["wolf"]})]:
        with pytest.raises(NotAllowed, match=r"^Only the GM"):
            ana(op, **fields)


def test_a_set_is_deployed_as_one_event_with_its_board_and_again_with_numbers(gm, ana):
    gm("prepare", name="The den", sheets=PACK, board=DEN)
    assert gm("deploy", name="The den", hidden=True)["added"] == ["wolf", "beast_2"]
    assert ana.sheets["wolf"]["hidden"]
    assert ana("show")["board"]["tokens"] == {
        "wolf": {"x": 1, "y": 2, "base": 1},
        "brakka": {"x": 9, "y": 7, "base": 1},
    }
    assert gm("deploy", name="The den")["added"] == ["wolf_2", "beast_3"]
    gm("undo")
    gm("undo")
    assert (list(gm.sheets), gm("show")["board"]) == (["brakka", "beast"], None)
    gm("redo")
    assert list(ana.sheets) == ["brakka", "beast", "wolf", "beast_2"]


def test_an_open_copys_number_owes_nothing_to_a_secret_one(gm):
    gm("prepare", name="The den", sheets=PACK)
    gm("deploy", name="The den", secret=True)
    assert gm("deploy", name="The den")["added"] == ["wolf", "beast_2"]
    assert len(gm.sheets) == 6


def test_a_bad_set_names_the_place_and_keeps_the_old_one(gm):
    gm("prepare", name="The den", sheets=PACK)
    with pytest.raises(Invalid, match=r"wolf\.fierce"):
        gm("prepare", name="The den", sheets={"wolf": {"fierce": "very"}})
    with pytest.raises(Invalid, match=r"board\.tokens\.wolf is off the board"):
        gm("prepare", name="The den", sheets=PACK, board=DEN | {"tokens": {"wolf": {"x": 11, "y": 1}}})
    assert list(gm("show")["prepared"]["The den"]["sheets"]) == ["wolf", "beast"]


def test_undoing_an_earlier_version_of_a_set_takes_neither_a_later_one_nor_its_copies(gm):
    first = gm("prepare", name="The den", sheets=PACK)["event"]["id"]
    gm("deploy", name="The den")
    gm("prepare", name="The den", sheets=PACK, notes="at dawn")
    assert gm("undo", event=first)["event"]["targets"] == [first]
    assert gm("show")["prepared"]["The den"]["notes"] == "at dawn"
    assert "wolf" in gm.sheets


def test_a_sheet_comes_back_whole_with_its_secrets_its_player_and_her_notes(gm, ana):
    ana.play("write-notes", sheet="brakka", notes="owes a spear")
    gm.secretly("set", sheet="brakka", values={"fierce": 5})
    true, seen = gm.sheets["brakka"], ana.sheets["brakka"]
    assert gm("offstage", sheets=["brakka"])["narration"] == "Out of the story: Brakka."
    assert (list(ana.sheets), list(gm("show")["offstage"]), gm("show")["standing"]) == (["beast"], ["brakka"], [])
    gm("add", sheets={"brakka": {"name": "Another"}})
    assert gm("onstage", sheets=["brakka"])["added"] == ["brakka_2"]
    assert (gm.sheets["brakka_2"], ana.sheets["brakka_2"]) == (true, seen)
    assert list(ana.view.own_sheets) == ["brakka_2"]


def test_a_sheet_keeps_its_player_though_a_secret_one_has_had_its_id_and_the_story_was_rewritten(gm, ana):
    earlier = gm.play("set", sheet="brakka", values={"fierce": 4})["event"]["id"]
    gm("offstage", sheets=["brakka"])
    gm("add", sheets={"brakka": {"name": "Impostor"}}, secret=True)
    gm("undo", event=earlier, cascade=True)
    gm("onstage", sheets=["brakka"])
    assert list(ana.view.own_sheets) == ["brakka"]


def test_acting_for_a_sheet_that_is_offstage_tells_nothing_of_a_secret_one_with_its_id(gm, ana):
    gm("offstage", sheets=["brakka"])
    for _ in range(2):
        with pytest.raises(NotAllowed, match="must be one of your own characters"):
            ana.play("check", target="brakka", stat="fierce")
        gm("prepare", name="Double", sheets={"brakka": {}})
        gm("deploy", name="Double", secret=True)


def test_going_offstage_leaves_the_fight_and_names_only_those_whom_players_know(gm, ana):
    gm("play", action="start-encounter", seed=1)
    gm("add", sheets={"lurker": {"name": "Lurker"}}, secret=True)
    before = gm("show")
    gm("offstage", sheets=["beast", "lurker"])
    assert [turn["id"] for turn in ana("show")["order"]["turns"]] == ["brakka"]
    assert "urker" not in str(ana.all_she_sees())
    gm("undo")
    assert gm("show") == before
    gm("redo")
    gm("onstage", sheets=["beast", "lurker"])
    assert "urker" not in str(ana.all_she_sees())
    assert list(ana.sheets) == ["brakka", "beast"]


def test_an_undo_reaches_a_sheet_that_has_gone_offstage_and_come_back(gm):
    hurt = gm.play("set", sheet="beast", values={"fierce": 4})["event"]["id"]
    gm("offstage", sheets=["beast"])
    gm("undo", event=hurt)
    assert gm("show")["offstage"]["beast"]["fierce"] == 2
    gm("redo")
    assert gm("show")["offstage"]["beast"]["fierce"] == 4
    gm("onstage", sheets=["beast"])
    gm("undo", event=hurt)
    assert gm.sheets["beast"]["fierce"] == 2


def test_a_duplicate_is_as_hidden_and_as_secret_as_its_sheet(gm, ana):
    gm.secretly("set", sheet="brakka", values={"fierce": 5})
    gm("hide", sheet="beast")
    assert gm("duplicate", sheet="brakka")["added"] == ["brakka_2"]
    gm("duplicate", sheet="beast")
    assert (gm.sheets["brakka_2"]["fierce"], ana.sheets["brakka_2"]["fierce"]) == (5, 3)
    assert ana.sheets["beast_2"]["hidden"]


def test_what_is_out_of_play_follows_a_change_of_edition_and_its_undo(host):
    gm = host("lf1", {"maya": {"age": 9}, "sam": {"age": 7}})
    gm("prepare", name="Before", sheets={"zoe": {"age": 8}})
    gm("offstage", sheets=["sam"])
    old = gm.sheets["maya"].keys()
    change = gm("options", rules="lf2")["event"]["id"]
    gm("prepare", name="After", sheets={"kit": {"age": 8}})
    gm("deploy", name="Before")
    assert gm.sheets["zoe"].keys() == gm.sheets["maya"].keys() != old
    gm("undo", event=change, cascade=True)
    gm("deploy", name="After")
    gm("onstage", sheets=["sam"])
    assert [sheet.keys() for sheet in gm.sheets.values()] == [old] * 3


def test_a_set_that_is_undone_and_redone_across_a_change_of_edition_is_converted_again(host):
    gm = host("lf1", {"maya": {"age": 9}})
    prepared = gm("prepare", name="Before", sheets={"zoe": {"age": 8}})["event"]["id"]
    gm("options", rules="lf2")
    before = gm("show")["prepared"]
    gm("undo", event=prepared)
    gm("redo")
    assert gm("show")["prepared"] == before
