import pytest

from rulewright import Invalid, NotAllowed


def said(person, **fields):
    return [event["narration"] for event in person("log", **fields)["events"] if event["kind"] != "settings"][
        0 if fields else 1 :
    ]


def numbers(person):
    return [event.id for event in person.view.events(bookkeeping=True)]


def test_a_whisper_reaches_only_its_hearers_its_sender_and_the_gm(gm, ana, bo):
    before = bo.all_she_sees()
    gm("note", text="You saw it move.", to=[ana.actor.id])
    assert ana("note", text="I keep quiet.", to=["gm"])["event"]["whisper"]
    assert bo.all_she_sees() == before
    bo("note", text="Psst.", to=["ana"])
    assert said(ana) == said(gm) == ["You saw it move.", "I keep quiet.", "Psst."]
    assert said(bo) == ["Psst."]


def test_each_player_numbers_her_events_without_gaps_and_can_page_through_them(gm, ana, bo):
    for at in range(9):
        gm("note", text=f"Word {at}", **[{"secret": False}, {"to": [ana.actor.id]}, {}][at % 3])
    for person in (ana, bo):
        assert numbers(person) == list(range(1, person.view.last_event_id + 1))
        events = person.log
        for at, event in enumerate(events):
            assert person("log", after=event["id"], limit=2)["events"] == events[at + 1 : at + 3]
    assert len(ana.log) == len(bo.log) + 3


def test_a_whisper_can_be_taken_back_without_anyone_else_knowing(gm, ana, bo):
    before = bo.all_she_sees()
    ana("note", text="I take the key.", to=["gm"])
    assert ana("undo")["narration"] == "Undone: I take the key."
    ana("redo")
    gm("undo")
    assert [event["undone"] for event in ana.log if event["kind"] == "note"] == [True]
    assert bo.all_she_sees() == before


def test_her_numbers_name_the_right_events_after_a_whisper(gm, ana):
    gm("note", text="Hush.", to=[ana.actor.id])
    first = ana.play("rename", sheet="maya", name="May")["event"]["id"]
    ana("note", text="Hello.")
    ana("undo", event=first)
    assert gm.sheets["maya"]["name"] == "Maya"


def test_a_whisper_to_nobody_is_refused(gm, ana):
    for to, message in [([], "must list"), (["Anna"], "Ana")]:
        with pytest.raises(Invalid, match=message):
            gm("note", text="Hush.", to=to)


def test_a_handout_is_had_by_those_that_it_was_last_shared_with(gm, ana, bo):
    before = [ana.all_she_sees(), bo.all_she_sees()]
    id = gm("handout", title="A torn page", text="Under the stairs")["handout"]
    assert [ana.all_she_sees(), bo.all_she_sees()] == before
    gm("share", handout=id, to=[ana.actor.id])
    assert [(it["id"], it["text"]) for it in ana("show")["handouts"]] == [(id, "Under the stairs")]
    assert bo.all_she_sees() == before[1]
    mark = ana.view.requests_mark
    gm("share", handout=id, to=[])
    assert ana("show")["handouts"] == []
    assert ana.view.requests_mark != mark
    gm("undo")
    assert (len(ana("show")["handouts"]), bo.all_she_sees()) == (1, before[1])
    gm("share", handout="a torn page", to="all")
    assert len(gm.seat("Cy")("show")["handouts"]) == 1
    with pytest.raises(NotAllowed):
        ana("share", handout=id, to=[])


def test_nobody_learns_who_else_has_a_handout(gm, ana, bo):
    id = gm("handout", title="A torn page")["handout"]
    gm("share", handout=id, to=[ana.actor.id])
    before = ana.all_she_sees()
    gm("share", handout=id, to=[ana.actor.id, bo.actor.id])
    assert ana.all_she_sees() == before


def test_a_search_finds_only_the_words_that_the_searcher_sees(warlord):
    gm, ana = warlord, warlord.seat("Ana", "brakka")
    gm("note", text="The STRAẞE is Zoë’s.", secret=False)
    gm("note", text="The strasse is a trap.")
    gm("hide", sheet="beast")
    gm.play("set", sheet="beast", values={"defense": 4321})
    assert said(ana, search="strasse") == said(gm, search="ZOË'S") == ["The STRAẞE is Zoë’s."]
    assert len(said(gm, search="strasse")) == 2
    assert (len(said(gm, search="4321")), said(ana, search="4321")) == (1, [])
    gm("undo")
    assert len(said(gm, search="4321")) == 2
    assert gm("log", search="strasse", limit=1)["more"]
    assert not ana("log", search="strasse", limit=1)["more"]
