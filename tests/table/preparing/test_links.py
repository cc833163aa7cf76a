"""A field that names a sheet goes on naming that very sheet, or none, whoever has its id by then."""

import pytest

NEWCOMER = {"brakka": {"name": "Another"}}


@pytest.fixture
def gm(warlord):
    warlord.play("set", sheet="beast", values={"controlled_by": "brakka"})
    return warlord


@pytest.fixture
def ana(gm):
    return gm.seat("Ana")


@pytest.fixture(params=["offstage", "in a set"])
def away(request, gm):
    """Takes the beast out of play. Gives what brings it, or a copy, back and says whose it is."""

    def back():
        before = gm.sheets
        gm("onstage", sheets=["beast"]) if request.param == "offstage" else gm("deploy", name="Pack")
        [id] = gm.sheets.keys() - before
        return gm.sheets[id]["controlled_by"]

    def leave():
        if request.param == "offstage":
            return gm("offstage", sheets=["beast"])["event"]["id"]
        event = gm("prepare", name="Pack", sheets=["beast"])["event"]["id"]
        gm.play("remove", sheet="beast")
        return event

    leave.back = back
    return leave


def masters(*people):
    return [each.view.sheets["beast"].sheet.controlled_by for each in people]


@pytest.mark.parametrize("leaving", [["brakka"], ["brakka", "beast"]])
def test_a_minion_stays_its_own_masters_while_a_newcomer_has_her_id(gm, ana, leaving):
    before = gm("show")
    gm("offstage", sheets=leaving)
    gm("undo")
    assert gm("show") == before
    gm("redo")
    gm("add", sheets=NEWCOMER)
    assert list(gm.seat("Bo", "brakka").view.own_sheets) == ["brakka"]
    for id in leaving:
        gm("onstage", sheets=[id])
    assert masters(gm, ana) == ["brakka_2"] * 2


def test_two_masters_that_left_with_one_id_each_keep_their_own(gm):
    gm("offstage", sheets=["brakka"])
    gm("add", sheets=NEWCOMER | {"wolf": {"controlled_by": "brakka"}})
    gm("offstage", sheets=["brakka"])
    gm("onstage", sheets=["brakka_2"])
    gm("onstage", sheets=["brakka"])
    assert [gm.sheets[gm.sheets[id]["controlled_by"]]["name"] for id in ("beast", "wolf")] == ["Brakka", "Another"]


def test_a_minion_out_of_play_follows_a_master_who_comes_back_with_another_id(gm, away):
    away()
    gm("offstage", sheets=["brakka"])
    gm("add", sheets=NEWCOMER)
    gm("onstage", sheets=["brakka"])
    assert away.back() == "brakka_2"


def test_a_minion_out_of_play_is_free_once_its_master_is_removed_unless_that_is_undone(gm, ana, away):
    away()
    gm.play("remove", sheet="brakka")
    gm("undo")
    assert away.back() == "brakka"
    gm("undo")
    gm.play("remove", sheet="brakka")
    gm("undo")
    gm("redo")
    gm("add", sheets=NEWCOMER)
    assert (away.back(), masters(ana)) == (None, [None])


def test_undoing_the_removal_after_the_minion_is_back_makes_it_hers_again(gm, ana):
    gm("offstage", sheets=["beast"])
    removal = gm.play("remove", sheet="brakka")["event"]["id"]
    gm("onstage", sheets=["beast"])
    gm("undo", event=removal)
    assert masters(gm, ana) == ["brakka"] * 2
    gm("redo")
    assert masters(gm, ana) == [None] * 2


def test_amending_who_is_removed_frees_the_right_minion(gm, away):
    gm("add", sheets={"wolf": {}})
    away()
    gm.play("remove", sheet="wolf")
    gm("amend", args={"sheet": "brakka"})
    gm("add", sheets=NEWCOMER)
    assert away.back() is None


@pytest.mark.parametrize("revealed", [False, True])
def test_a_master_who_is_removed_in_secret_seems_to_keep_her_minion_until_that_comes_out(gm, ana, revealed):
    gm("offstage", sheets=["beast"])
    gm.secretly("remove", sheet="brakka")
    if revealed:
        gm("reveal", sheet="brakka")
    gm("add", sheets=NEWCOMER, secret=not revealed)
    gm("onstage", sheets=["beast"])
    assert masters(gm, ana) == [None, None if revealed else "brakka"]


def test_a_minion_out_of_play_follows_a_secret_master_who_gives_up_her_id(gm, ana, away):
    gm("add", sheets={"witch": {"name": "Witch"}}, secret=True)
    gm.secretly("set", sheet="beast", values={"controlled_by": "witch"})
    away()
    gm("add", sheets={"witch": {"name": "Another"}})
    assert away.back() == "witch_secret"
    assert "witch_secret" not in masters(ana)
    gm("undo")
    gm("redo")
    assert masters(gm) == ["witch_secret"]


def test_a_secret_minion_is_freed_by_an_open_removal_that_never_meets_it(gm, ana):
    gm("add", sheets={"wolf": {"controlled_by": "brakka"}}, secret=True)
    removal = gm.play("remove", sheet="brakka")["event"]["id"]
    assert (gm.sheets["wolf"]["controlled_by"], "wolf" in str(ana.all_she_sees()).lower()) == (None, False)
    gm("undo", event=removal)
    assert gm.sheets["wolf"]["controlled_by"] == "brakka"


def test_undoing_a_secret_trip_offstage_leaves_the_removal_that_players_saw(gm):
    gm("add", sheets={"wolf": {"controlled_by": "brakka"}}, secret=True)
    trip = gm("offstage", sheets=["wolf"])["event"]["id"]
    gm.play("remove", sheet="brakka")
    gm("undo", event=trip)
    assert ("brakka" in gm.sheets, list(gm.view.out_of_play.offstage)) == (False, [])
    assert gm.sheets["wolf"]["controlled_by"] is None


def test_a_removal_outlasts_the_undo_of_a_set_that_it_changed(gm):
    prepared = gm("prepare", name="Pack", sheets=["beast"])["event"]["id"]
    gm.play("remove", sheet="brakka")
    gm("undo", event=prepared)
    assert (list(gm.sheets), gm.view.out_of_play.prepared) == (["beast"], {})


def test_a_set_forgets_a_master_who_is_taken_out_of_it_or_whose_arrival_is_undone(gm):
    arrival = gm("add", sheets={"witch": {}})["event"]["id"]
    pack = {"brakka": {}, "wolf": {"controlled_by": "brakka"}, "crow": {"controlled_by": "witch"}}
    gm("prepare", name="Pack", sheets=pack)
    gm.play("remove", sheet="brakka")  # not the set's own
    assert gm.view.out_of_play.prepared["Pack"].sheets["wolf"]["controlled_by"] == "brakka"
    gm("edit-set", name="Pack", remove="brakka")
    gm("undo", event=arrival)
    assert [it["controlled_by"] for it in gm.view.out_of_play.prepared["Pack"].sheets.values()] == [None, None]
