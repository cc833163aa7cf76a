"""What an action stores and sends follows the action, not the size of the campaign."""

import pytest

from rulewright import NotAllowed, TooBig
from rulewright.protocol import encode
from rulewright.protocol.operations import log
from rulewright.table import state
from rulewright.table.actions import worlds
from rulewright.table.history import timeline, undo
from rulewright.table.history.replaying import Replay


@pytest.fixture
def gm(host):
    kids = {f"kid_{number}": {"age": 9, "notes": f"{number:x}" * 700} for number in range(300)}
    return host("lf2", kids | {"maya": {"age": 9, "notes": "x" * 20_000}})


def test_a_roll_stores_little_and_its_retry_still_has_the_sheets_as_they_were(gm, ana):
    size = gm.campaign.path.stat().st_size
    roll = {"action": "fear-check", "args": {"kid": "maya"}, "dice": [6]}
    first = ana("play", **roll, key="first")
    replies = [ana("play", **roll, key=str(number), brief=True) for number in range(40)]
    assert gm.campaign.path.stat().st_size - size < 41 * 3_000
    assert max(len(encode(reply)) for reply in replies) < 3_000
    gm.play("remove", sheet="kid_7")
    assert ana("play", **roll, key="first") == first


def test_asking_everyone_decodes_no_sheet_again(gm, ana, monkeypatch):
    decoded = []
    monkeypatch.setattr(state, "decoded", lambda *given: decoded.append(given))
    gm("ask", action="fear-check", each=gm.view.everyone("fear-check"))
    assert (len(gm.requests), len(ana.requests), decoded) == (301, 1, [])


def test_a_players_undo_offer_replays_each_new_event_once(gm, ana, monkeypatch):
    replayed = []
    monkeypatch.setattr(timeline, "Replay", lambda *given, **how: replayed.append(given) or Replay(*given, **how))
    check = ana("play", action="fear-check", args={"kid": "maya"}, dice=[6], brief=True)["event"]["id"]
    for _ in range(10):
        gm.campaign.play("quiz", kid="maya", stat="feet")
        assert ana.view.undo_offer.id == check
    assert len(replayed) == 10


def test_a_request_that_waits_over_a_secret_is_not_worked_out_again_for_other_sheets(gm, monkeypatch):
    gm("play", action="hurt", args={"kid": "maya", "boxes": 3}, secret=True, brief=True)
    assert gm("play", action="quiz", args={"kid": "maya", "stat": "feet"}, brief=True)["waiting"]["reveals"]
    monkeypatch.setattr(worlds, "needed", lambda *_: pytest.fail("It was worked out again."))
    gm.campaign.play("hurt", kid="kid_1", boxes=1)


def test_the_one_secret_that_matters_among_many_is_found_in_a_few_runs(gm, monkeypatch):
    ids, tried, trial = [f"kid_{number}" for number in range(64)], [], worlds.Disclosure.on_a_copy
    gm("play", action="hurt", each=ids, args={"boxes": 1}, secret=True, brief=True)
    gm("play", action="set", args={"sheet": "kid_40", "values": {"feet": 5}}, secret=True, brief=True)
    monkeypatch.setattr(worlds.Disclosure, "on_a_copy", lambda *given: tried.append(given) or trial(*given))
    waiting = gm("play", action="quiz", each=ids, args={"stat": "feet"}, brief=True)["waiting"]
    assert ([text.partition(": ")[2] for text in waiting["reveals"]], len(tried) < 32) == (["Feet 1 → 5"], True)


def test_a_long_cascade_is_told_in_short(gm, ana):
    with gm.campaign.session():
        for ticks in range(300):
            gm.campaign.play("set", sheet="kid_1", values={"ticks": ticks + 1})
    gm("undo", event=gm.log[-300]["id"], cascade=True)
    told = ana.log[-1]
    assert told["narration"].endswith("And 290 more events.")
    assert len(encode(told)) < 3_000


def test_a_players_costliest_requests_are_cut_short(gm, ana, monkeypatch):
    with pytest.raises(TooBig):
        ana("roll", notation="100000d10!>2r1kh9")
    assert len(encode(ana("roll", notation="+".join(["999d6"] * 90), brief=True))) < 50_000
    monkeypatch.setattr(log, "MAX_PLAYERS_PAGE_BYTES", 1_000)
    page = ana("log", limit=10_000)
    assert (len(page["events"]), page["more"]) == (1, True)
    monkeypatch.setattr(undo, "PLAYERS_REACH", 2)
    own = ana.play("sleep", kid="maya")["event"]["id"]
    for _ in range(2):
        gm("note", text="Time passes.", secret=False)
    with pytest.raises(NotAllowed, match="too long ago"):
        ana("undo", event=own)
