"""A portrait follows its sheet, and a picture is seen only on something that its viewer can see."""

import pytest

from rulewright.common.errors import Forbidden, Invalid, NotAllowed, TooBig
from rulewright.table.telling import pictures
from tests.pictures import give_picture


def portraits(person):
    return person("show")["portraits"]


def sees(person, picture):
    whole, small = person.view.pictures.data(picture), person.view.pictures.data(picture, small=True)
    assert (whole is None) == (small is None)
    return whole is not None


def test_a_player_gives_her_own_sheet_a_portrait_and_takes_it_back(gm):
    ana, bo = gm.seat("Ana", "maya"), gm.seat("Bo", "sam")
    picture = give_picture(gm.campaign, actor=ana.actor)
    assert not sees(bo, picture)
    assert ana("portrait", sheet="maya", picture=picture)["narration"] == "Maya has a new portrait."
    assert (portraits(bo), sees(bo, picture)) == ({"maya": picture}, True)
    with pytest.raises(NotAllowed, match="that portrait already"):
        ana("portrait", sheet="maya", picture=picture)
    with pytest.raises(Forbidden, match="not your character"):
        bo("portrait", sheet="maya")
    ana("undo")
    assert (portraits(bo), sees(bo, picture)) == ({}, False)
    ana("redo")
    assert gm("portrait", sheet="maya")["narration"] == "Maya no longer has a portrait."
    assert (sees(bo, picture), sees(gm, picture)) == (False, True)


def test_a_handout_is_seen_while_it_is_shared_and_cant_be_kept_as_a_portrait(gm):
    ana, bo, picture = gm.seat("Ana", "maya"), gm.seat("Bo"), give_picture(gm.campaign)
    handout = gm("handout", title="A note", picture=picture)["handout"]
    assert not sees(ana, picture)
    gm("share", handout=handout, to=[ana.actor.id])
    assert (sees(ana, picture), sees(bo, picture)) == (True, False)
    for id in (picture, "unknown"):
        with pytest.raises(Invalid, match=r"^picture must be the id of a picture that you have added"):
            ana("portrait", sheet="maya", picture=id)
    assert give_picture(gm.campaign, actor=ana.actor) != picture == give_picture(gm.campaign)
    gm("share", handout=handout, to=[])
    assert not sees(ana, picture)


def test_a_boards_picture_is_seen_once_the_board_is(gm):
    ana, picture = gm.seat("Ana"), give_picture(gm.campaign)
    gm("prepare", name="Attic", sheets={}, board={"width": 9, "height": 9, "picture": picture})
    gm("deploy", name="Attic", secret=True)
    assert not sees(ana, picture)
    gm("undo")
    gm("deploy", name="Attic")
    assert sees(ana, picture)


@pytest.mark.parametrize(
    "asked",
    [
        {"op": "handout", "title": "A note", "picture": "unknown"},
        {"op": "board", "width": 9, "height": 9, "picture": "unknown"},
        {"op": "prepare", "name": "Attic", "sheets": {}, "board": {"width": 9, "height": 9, "picture": "unknown"}},
    ],
)
def test_an_unknown_picture_is_refused(gm, asked):
    with pytest.raises(Invalid, match="must be the id of a picture"):
        gm(**asked)


def test_a_secret_sheets_portrait_comes_out_with_it_and_with_no_other(gm):
    ana, picture = gm.seat("Ana", "maya"), give_picture(gm.campaign)
    before = ana.all_she_sees()
    gm("add", sheets={"thing": {"age": 9}}, secret=True)
    gm("portrait", sheet="thing", picture=picture)
    assert (ana.all_she_sees(), sees(ana, picture)) == (before, False)
    gm("add", sheets={"thing": {"age": 7}})
    assert (portraits(ana), portraits(gm)) == ({}, {"thing_secret": picture})
    gm("reveal", sheet="thing_secret", numbers=False)
    assert (ana.sheets["thing_secret"]["hidden"], portraits(ana)) == (True, {"thing_secret": picture})


def test_a_portrait_goes_and_comes_back_with_its_sheet(gm):
    ana, picture = gm.seat("Ana"), give_picture(gm.campaign)
    gm("portrait", sheet="sam", picture=picture)
    gm.secretly("remove", sheet="sam")
    assert (portraits(gm), portraits(ana)) == ({}, {"sam": picture})
    gm("undo")
    gm("offstage", sheets=["sam"])
    gm("add", sheets={"sam": {"age": 8}})
    assert (portraits(gm), sees(ana, picture)) == ({}, False)
    [back] = gm("onstage", sheets=["sam"])["added"]
    assert portraits(ana) == {back: picture}


def test_undoing_a_sheet_takes_its_portrait_and_redo_brings_both(gm):
    picture, added = give_picture(gm.campaign), gm("add", sheets={"kit": {"age": 9}})["event"]["id"]
    gm("portrait", sheet="kit", picture=picture)
    assert len(gm("undo", event=added, cascade=True)["event"]["targets"]) == 2
    gm("redo")
    assert portraits(gm) == {"kit": picture}


def test_copies_have_the_portrait(gm):
    ana, red, green = gm.seat("Ana"), give_picture(gm.campaign), give_picture(gm.campaign, "green")
    gm("portrait", sheet="sam", picture=red)
    gm("duplicate", sheet="sam")
    gm("prepare", name="Attic", sheets=["maya", "sam"])
    gm("portrait", prepared="attic", sheet="maya", picture=green)
    gm("prepare", name="Attic", sheets=gm("show")["prepared"]["Attic"]["sheets"], notes="Dusty.")
    assert not sees(ana, green)
    gm("deploy", name="Attic")
    assert portraits(ana) == {"sam": red, "sam_2": red, "maya_2": green, "sam_3": red}


def test_a_player_gives_only_so_many_pictures_and_only_for_a_character(gm, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_FROM_A_PLAYER", 1)
    ana = gm.seat("Ana")
    with pytest.raises(Forbidden, match="no character yet"):
        give_picture(gm.campaign, actor=ana.actor)
    gm("assign", sheet="maya", player=ana.actor.id)
    give_picture(gm.campaign, actor=ana.actor)
    with pytest.raises(TooBig, match="Ask the GM"):
        give_picture(gm.campaign, "green", ana.actor)


def test_editing_a_prepared_sheet_keeps_its_portrait(gm):
    picture = give_picture(gm.campaign)
    gm("prepare", name="Attic", sheets=["sam"])
    gm("portrait", prepared="Attic", sheet="sam", picture=picture)
    gm("edit-prepared", name="Attic", sheet="sam", values={"age": 8})
    assert gm("show")["prepared"]["Attic"]["portraits"] == {"sam": picture}
