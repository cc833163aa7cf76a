"""What is left of a turn, and the rules on the board."""

from fractions import Fraction

import pytest

from rulewright import Invalid, NeedDice, NotAllowed
from rulewright.common.errors import Forbidden
from tests.odds.asking import odds

MISS = [1, 1, 1]


@pytest.fixture
def board(gm):
    gm("board", width=24, height=12)
    for sheet, x in (("brakka", 1), ("ilse", 3), ("wolf", 10)):
        gm("place", sheet=sheet, x=x, y=1)
    return gm


def left(person):
    return [f"{it['label']} {it['note']}".strip() for it in person("show")["turn_parts"] if it["left"]]


def move(person, x, y, target="brakka", **more):
    outcome = person.play("move", target=target, x=x, y=y, **more)["outcome"]
    return outcome["distance"], outcome["left"]


def test_a_turn_shows_what_is_left_and_another_action_gets_a_notice_before_the_roll(fight):
    fight.play("wound", target="brakka", difficulty=1)
    assert left(fight) == ["Move 6 in", "Action", "Minor action"]
    assert fight.play("attack", MISS, attacker="brakka", target="wolf")["narration"].endswith("inferred rules.)")
    fight.play("treat", [7], target="brakka")
    assert left(fight) == ["Move 6 in"]
    with pytest.raises(NeedDice, match=r"Brakka is taking a second action this turn\. Brakka"):
        fight.play("attack", [], attacker="brakka", target="wolf")
    assert "Ilse is acting out of turn." in fight.play("defend", defender="ilse")["narration"]
    fight.play("next")
    assert (left(fight), fight.sheets["brakka"]["spent"]) == (["Move 7 in", "Action", "Minor action"], [])


def test_a_hidden_sheets_speed_is_not_in_the_order(fight):
    ana = fight.seat("Ana", "ilse")
    fight("hide", sheet="brakka")
    assert (left(ana), left(fight)[0]) == ([], "Move 6 in")


def test_undoing_an_action_takes_no_later_turn_and_gives_the_action_back(fight):
    first = fight.play("attack", MISS, attacker="brakka", target="wolf")["event"]["id"]
    for _ in range(3):
        fight.play("next")
    second = fight.play("attack", MISS, attacker="brakka", target="wolf")["event"]["id"]
    third = fight.play("attack", MISS, attacker="brakka", target="wolf")["event"]["id"]
    fight("undo", event=first)
    fight("undo", event=second)
    assert (fight("show")["order"]["round"], "Action" in left(fight)) == (2, False)
    fight("undo", event=third)
    assert "Action" in left(fight)


def test_a_move_has_legs_and_a_run_extends_it_once(board, fight):
    assert [move(fight, 1, 3), move(fight, 4, 7, run=True)] == [(2, 4), (5, 2)]
    with pytest.raises(NotAllowed, match=r"2\.01 inches away, and Brakka has 2 left"):
        move(fight, 6.01, 7, run=True)
    assert (move(fight, 5, 7), left(fight)) == ((1, 1), ["Move 1 in", "Minor action"])


def test_a_move_is_before_the_action_or_after_it_and_in_its_own_turn(board, fight):
    move(fight, 1, 2)
    fight.play("defend", defender="brakka")
    for who, why in (("brakka", "both sides"), ("ilse", "not Ilse's turn")):
        with pytest.raises(NotAllowed, match=why):
            move(fight, 2, 3, who)
    fight.play("next")
    fight.play("defend", defender="ilse")
    assert move(fight, 3, 8, "ilse") == (7, 0)


def test_standing_up_costs_half_and_a_mob_goes_at_its_slowest(board, fight):
    fight.play("add-condition", sheet="brakka", condition="Prone", rounds=2)
    assert fight.view.rules.token_movement(fight.view.sheets["brakka"].sheet).left == 3
    assert (move(fight, 1, 2), fight.sheets["brakka"]["conditions"]) == ((1, 2), [])
    fight.play("add-condition", sheet="brakka", condition="prone")
    with pytest.raises(NotAllowed, match="takes 3 inches, and Brakka has 2 left"):
        fight.play("stand-up", target="brakka")
    rules = fight.view.rules
    mob = {"kind": "mob", "members": [{"speed": 2, "max_health": 1}, {"count": 3, "primal": 1}]}
    assert [rules.full_move(rules.sheet("mob", **mob, damage=damage)) for damage in (0, 1)] == [2, 5]


def test_outside_an_encounter_only_the_edge_and_those_standing_stop_a_move(board):
    assert move(board, 21, 1) == (20, None)
    for x, why in ((10.99, "can't end there"), (24.5, "off the board")):
        with pytest.raises(NotAllowed, match=why):
            move(board, x, 1)
    move(board, 11, 1)
    board.play("damage", target="wolf", amount=20)
    move(board, 10, 1)


def test_the_texts_trample_is_one_event_with_one_undo(board):
    board.play("summon", block="Tribal Warrior", count=5, id="warriors")
    board.play("summon", block="Wooly Walker", id="walker")
    board("place", sheet="warriors", x=6, y=8)
    board("place", sheet="walker", x=2, y=8)
    before = board.sheets, board("show")["board"]
    assert before[1]["tokens"]["warriors"]["base"] == 2.24
    reply = board.play("move", [{"successes": 3}], target="walker", x=9, y=8, hazard="trample")
    assert (reply["outcome"]["reactions"]["warriors"]["damage"], reply["sheets"]["warriors"]["derived"]["size"]) == (
        14,
        0,
    )
    board("undo")
    assert (board.sheets, board("show")["board"]) == before


def test_a_hidden_figures_trample_that_is_dropped_does_not_tell_its_speed(board):
    ana = board.seat("Ana", "ilse")
    board("hide", sheet="wolf")
    board.play("start-encounter", [1, 1], combatants=["wolf"])
    board("play", action="move", args={"target": "wolf", "x": 2, "y": 2, "hazard": "trample", "run": True}, wait=True)
    board.play("move", target="wolf", x=14, y=1)
    assert ana.ended == ["Move: Wolf is dropped: the rules don't allow that just now."]


def test_a_hazard_meets_them_in_order(board):
    reply = board.play("move", target="wolf", x=0, y=1.5, hazard="trample")
    assert list(reply["outcome"]["reactions"]) == ["ilse", "brakka"]


def test_an_attack_is_measured_and_a_typed_distance_is_the_gms(board):
    ana = board.seat("Ana", "brakka")
    board("hide", sheet="wolf")
    board("place", sheet="wolf", x=1, y=5.2)
    with pytest.raises(NotAllowed, match=r"3\.2 inches away, and Reach is 1\."):
        ana.play("attack", attacker="brakka", target="wolf")
    with pytest.raises(Forbidden, match="distance"):
        ana.play("attack", attacker="brakka", target="wolf", distance=1)
    board.play("attack", MISS, attacker="brakka", target="wolf", distance=1)
    ana.play("attack", MISS, attacker="brakka", target="ilse")
    board("place", sheet="wolf", off=True)
    ana.play("attack", MISS, attacker="brakka", target="wolf", distance=1)


def test_a_player_types_no_distance_for_a_target_that_she_has_yet_to_choose(board):
    board.play("add-power", target="brakka", name="Glare", stat="dark", range=1)
    with pytest.raises(Forbidden, match="distance"):
        board.seat("Ana", "brakka").play("power", user="brakka", power="glare", distance=0)


def test_those_who_split_off_stay_on_the_board(board):
    board.play("summon", block="Tribal Warrior", count=9, id="mob")
    board("place", sheet="mob", x=24, y=8)
    board.play("split", mob="mob", new="rest", count=4)
    assert board("show")["board"]["tokens"]["rest"] == {"x": 21.5, "y": 8, "base": 2}


def test_she_is_told_of_her_own_items_wear_when_the_foe_is_hidden(board):
    ana = board.seat("Ana", "brakka")
    board("hide", sheet="ilse")
    board.play("add-item", target="brakka", item="axe")
    for wear in ("The axe wears.", "The axe breaks."):
        assert wear in ana.play("attack", [*MISS, 1], attacker="brakka", target="ilse", item="axe")["narration"]


def test_a_defender_counts_only_while_within_reach(board):
    with pytest.raises(NotAllowed, match="8 inches away"):
        board.play("defend", defender="brakka", ally="wolf")
    assert board.play("defend", defender="brakka", ally="ilse")["sheets"]["ilse"]["derived"]["defense"] == 5
    move(board, 0.99, 1)
    assert board.play("attack", [1, 1], attacker="wolf", target="ilse", range=9)["outcome"]["defense"] == 7


def test_powers_have_a_range_a_radius_and_text(board):
    board.play("add-power", target="wolf", name="Spit", stat="primal", difficulty=1, range=6, radius=2)
    assert list(board.play("power", user="wolf", power="spit", targets=["ilse"])["outcome"]["reactions"]) == [
        "ilse",
        "brakka",
    ]
    with pytest.raises(NotAllowed, match="8 inches away, and the range is 6"):
        board.play("power", user="wolf", power="spit", targets=["brakka"])
    assert board.play("power", user="wolf", power="spit")["outcome"]["reactions"] == {}
    board.play("add-power", target="wolf", name="Howl", radius=7, text="All who hear it freeze.")
    assert (
        board.play("power", user="wolf", power="howl")["narration"] == "Wolf uses Howl on Ilse. All who hear it freeze."
    )
    with pytest.raises(Invalid, match="needs a stat"):
        board.play("add-power", target="wolf", name="Bite", increment=2)


def test_a_power_with_a_check_and_no_target_asks_for_one(gm):
    gm.play("add-power", target="wolf", name="Glare", stat="dark")
    reply = gm("play", action="power", args={"user": "wolf", "power": "glare"}, choices=["Ilse"])
    assert list(reply["outcome"]["reactions"]) == ["ilse"]


def test_the_odds_keep_the_turn_once_a_move_depends_on_it():
    """It moves an inch, attacks if a die succeeds, and tries to move again."""

    def step(action, when=None, **args):
        return {"action": action, "args": args, "when": when}

    steps = [
        step("start-encounter", combatants=["a"]),
        step("move", target="a", x=2, y=1),
        step("check", target="a", stat="fierce"),
        step("attack", "outcome.successes > 0", attacker="a", target="b"),
        step("move", target="a", x=4, y=1),
    ]
    records = {"board.surface/current": {"width": 9, "height": 9}, "board.token/a": {"x": 1, "y": 1}}
    ask = {"rules": "acid-age", "sheets": {"a": {"fierce": 1}, "b": {}}, "records": records, "steps": steps}
    assert Fraction(odds(ask | {"measure": "a.moved == 3"})["mean"]) == Fraction(6, 10)


def test_closing_in_goes_as_far_as_it_must_and_runs_if_it_has_to(board, fight):
    def close_in(who, foe, **more):
        outcome = fight.play("close-in", target=who, foe=foe, **more)["outcome"]
        return outcome["distance"], outcome["gap"], outcome["ran"]

    assert (close_in("brakka", "wolf", range=2), left(fight)) == ((6, 2, False), ["Action", "Minor action"])
    assert (close_in("brakka", "wolf"), left(fight)) == ((1.02, 0.98, True), ["Move 1.98 in", "Minor action"])
    fight.play("next")
    fight.play("add-item", target="ilse", item="sling")
    assert close_in("ilse", "wolf") == (0, 6, False)
