import pytest


def test_the_gms_notes_and_a_players_are_two_texts(gm, ana, bo):
    before = ana.all_she_sees()
    gm.play("write-notes", sheet="maya", notes="She is being watched.")
    assert ana.all_she_sees() == before
    reply = ana.play("write-notes", sheet="maya", notes="diary")
    assert (reply["sheets"]["maya"]["notes"], reply["event"]["revealed"]) == ("diary", [])
    shown = gm("show")
    assert (shown["sheets"]["maya"]["notes"], shown["player_notes"]) == ("She is being watched.", {"maya": "diary"})
    assert (shown["secrets"], shown["standing"]) == ({}, [])
    assert "watched" not in str(ana.all_she_sees())
    assert "diary" not in str(bo.all_she_sees())
    assert [ana(op)["sheets"]["maya"]["notes"] for op in ("undo", "redo")] == ["", "diary"]


def test_writing_the_same_words_as_the_gm_tells_a_player_nothing(gm, ana):
    gm.play("write-notes", sheet="maya", notes="same")
    assert ana.play("write-notes", sheet="maya", notes="same")["sheets"]["maya"]["notes"] == "same"
    assert ana.play("write-notes", sheet="maya", notes="")["sheets"]["maya"]["notes"] == ""
    assert gm.sheets["maya"]["notes"] == "same"


def test_neither_claiming_nor_being_handed_a_sheet_gives_anothers_notes(warlord):
    ana, bo = warlord.seat("Ana", "beast"), warlord.seat("Bo")
    assert ana.sheets["beast"]["notes"] == ""
    ana.play("write-notes", sheet="beast", notes="likes me")
    warlord("remove-player", player=ana.actor.id)
    warlord("offer", sheet="beast")
    assert bo("claim", sheet="beast")["sheets"]["beast"]["notes"] == ""
    bo.play("write-notes", sheet="beast", notes="bites")
    assert warlord("show")["player_notes"] == {"beast": "bites\n\nFrom an earlier player:\nlikes me"}
    bo("release", sheet="beast")
    assert bo("claim", sheet="beast")["sheets"]["beast"]["notes"] == "bites"


@pytest.mark.parametrize("change", [{"options": {"fear_limit": 12}}, {"rules": "lf2"}])
def test_undoing_a_change_of_rules_leaves_notes(host, change):
    gm = host("lf1", {"maya": {"age": 9}})
    ana, event = gm.seat("Ana", "maya"), gm("options", **change)["event"]["id"]
    ana.play("write-notes", sheet="maya", notes="hers")
    gm.play("write-notes", sheet="maya", notes="mine")
    gm("undo", event=event)
    assert (ana.sheets["maya"]["notes"], gm.sheets["maya"]["notes"]) == ("hers", "mine")


def test_notes_outlast_amending_a_kid_and_come_back_with_her(gm):
    cy = gm.seat("Cy")
    made = cy.play("create", kid="kit", age=8)["event"]["id"]
    cy.play("write-notes", sheet="kit", notes="hers")
    gm.play("set", sheet="kit", values={"notes": "mine", "fear": 2})
    gm("amend", event=made, args={"age": 9}, cascade=True)
    assert (gm.sheets["kit"]["age"], gm.sheets["kit"]["notes"], cy.sheets["kit"]["notes"]) == (9, "mine", "hers")
    assert "kit" not in gm("undo", event=made, cascade=True)["sheets"]
    gm.play("hurt", kid="sam", boxes=1)
    gm("redo")
    assert (gm.sheets["kit"]["age"], gm.sheets["kit"]["notes"], cy.sheets["kit"]["notes"]) == (9, "mine", "hers")


def test_undoing_old_notes_leaves_newer_ones(gm):
    first = gm.play("write-notes", sheet="maya", notes="one")["event"]["id"]
    gm.play("write-notes", sheet="maya", notes="two")
    assert gm("undo", event=first)["sheets"]["maya"]["notes"] == "two"


@pytest.mark.parametrize("action", ["write-notes", "set"])
def test_the_later_of_two_saves_keeps_what_the_other_added(gm, action):
    def save(text):
        args = {"notes": text} if action == "write-notes" else {"values": {"notes": text}}
        return gm("play", action=action, args={"sheet": "maya", **args}, was={"notes": "A key\nA torch"})

    gm.play("write-notes", sheet="maya", notes="A key\nA torch")
    save("A key\nA torch\nFrom the laptop")
    assert save("A key\nFrom the phone")["sheets"]["maya"]["notes"] == "A key\nFrom the phone\nFrom the laptop"


def test_a_sheet_comes_back_with_the_notes_that_it_last_had(gm):
    gm.play("remove", sheet="maya")
    gm("undo")
    gm.play("write-notes", sheet="maya", notes="Written in between.")
    gm("redo")
    assert gm("undo")["sheets"]["maya"]["notes"] == "Written in between."
