"""Taking Control, rest and the campaign's bestiary, worked by hand."""

from fractions import Fraction

import pytest

from rulewright import Invalid, NotAllowed
from rulewright.common.errors import Forbidden
from rulewright.rulesets.acid_age import AcidAge, Figure, Member, Mob
from tests.odds.asking import odds

THREE_THROUGH = [7, 7, 7, 1, 1, 1]


def tame(gm, by="ilse"):
    for _ in range(2):
        gm.play("take-control", THREE_THROUGH, figure=by, target="wolf")


def order(person):
    return [(turn["id"], turn["note"]) for turn in person("show")["order"]["turns"]]


def test_it_drains_to_wild_and_then_restores_up_to_the_level():
    ilse, wolf = Figure(id="ilse", name="Ilse", primal=3), Figure(id="wolf", name="Wolf", max_willpower=3, resolve=8)

    def attempt(dice, **more):
        outcome = AcidAge().using(dice).take_control(ilse, wolf, **more)
        return outcome.successes, outcome.blocked, outcome.drained, outcome.restored, wolf.drained, wolf.controlled_by

    assert attempt([7, 7, 6, 8, 7]) == (2, 1, 1, 0, 1, None)
    assert attempt(THREE_THROUGH) == (3, 0, 3, 0, 3, None)
    assert attempt([7, 1, 1, 8]) == (1, 1, 0, 0, 3, None)
    assert attempt(THREE_THROUGH) == (3, 0, 0, 1, 2, "ilse")
    assert attempt(THREE_THROUGH) == (3, 0, 0, 0, 2, "ilse")
    assert attempt(THREE_THROUGH, level=9) == (3, 0, 0, 2, 0, "ilse")


def test_what_it_refuses(gm):
    gm.play("summon", block="Tribal Warrior", count=2, id="mob")
    for target in ("mob", "ilse"):
        with pytest.raises(Invalid):
            gm.play("take-control", figure="ilse", target=target)
    with pytest.raises(NotAllowed, match=r"5\.5 inches away, and the range is 5\."):
        gm.play("take-control", figure="ilse", target="wolf", distance=5.5)


def test_a_minion_can_turn_on_its_controller(fight):
    tame(fight)
    for result in ("drained", "restored"):
        assert fight.play("take-control", [7, 1, 1], figure="wolf", target="ilse", stat="fierce")["outcome"][result]
    assert order(fight) == [("brakka", ""), ("wolf", ""), ("ilse", "minion")]
    fight.play("end-encounter")
    assert len(fight.play("start-encounter")["outcome"]["order"]) == 3


def test_a_newcomer_with_a_removed_controllers_id_gets_no_minion(fight):
    ana = fight.seat("Ana", "brakka")
    fight("hide", sheet="wolf")
    tame(fight)
    assert [it["narration"].endswith("Wolf obeys.") for it in ana.log[-2:]] == [False, True]
    fight.play("remove", sheet="ilse")
    assert "Out of the story: Ilse." in ana.log[-1]["narration"]
    ana.play("create", figure="ilse", fierce=3, dark=2, primal=1)
    assert (list(ana.view.own_sheets), fight.sheets["wolf"]["controlled_by"]) == (["brakka", "ilse"], None)


def test_the_odds_of_taming():
    """One die succeeds 4 times in 10, and Resolve 9 lets it through 8 in 10. It takes two: to drain, and to restore."""
    ask = {
        "rules": "acid-age",
        "sheets": {"a": {"primal": 1}, "b": {"dark": 1}},
        "steps": [{"action": "take-control", "args": {"figure": "a", "target": "b"}}],
    }
    assert Fraction(odds(ask | {"repeat": 2, "measure": "b.controlled"})["mean"]) == Fraction(8, 25) ** 2
    assert Fraction(odds(ask | {"until": "b.controlled", "measure": "rounds"})["mean"]) == 2 * Fraction(25, 8)


def test_a_minion_acts_with_its_controller_in_every_encounter_until_it_is_wild(fight):
    fight.play("reorder", target="wolf", position=1)
    tame(fight)
    with_ilse = [("brakka", ""), ("ilse", ""), ("wolf", "minion")]
    assert order(fight) == with_ilse
    fight.play("end-encounter")
    started = fight.play("start-encounter", [7], combatants=["ilse"])
    assert (order(fight), len(started["event"]["pools"])) == (with_ilse[1:], 1)
    fight.play("end-encounter")
    fight.play("start-encounter", [7, 7], combatants=["brakka"])
    fight.play("enter", [1], target="ilse")
    assert order(fight) == with_ilse
    assert "Wolf is wild." in fight.play("spend-willpower", target="wolf")["narration"]
    assert (order(fight)[2], fight.sheets["wolf"]["controlled_by"]) == (("wolf", ""), None)


def test_a_minion_is_played_by_its_controllers_player(gm):
    ana = gm.seat("Ana", "ilse")
    gm("hide", sheet="wolf")
    tame(gm)
    assert (list(ana.view.own_sheets), gm.view.sheets["wolf"].player.name) == (["ilse", "wolf"], "Ana")
    assert ana.play("check", [7, 7], target="wolf", stat="fierce")["outcome"]["successes"] == 2
    gm("undo")
    gm("undo")
    assert (list(ana.view.own_sheets), ana.sheets["wolf"]["hidden"]) == (["ilse"], True)
    with pytest.raises(Forbidden):
        ana.play("check", target="wolf", stat="fierce")


def test_control_that_is_taken_or_lost_in_secret_shows_nothing(gm):
    ana = gm.seat("Ana", "ilse")
    before = ana.all_she_sees()
    for _ in range(2):
        gm.secretly("take-control", THREE_THROUGH, figure="ilse", target="wolf")
    assert (ana.all_she_sees(), list(ana.view.own_sheets)) == (before, ["ilse"])
    gm("reveal", sheet="wolf")
    gm.secretly("spend-willpower", target="wolf")
    assert list(ana.view.own_sheets) == ["ilse", "wolf"]


def test_control_outlasts_its_controllers_time_offstage(gm):
    tame(gm)
    gm("offstage", sheets=["ilse"])
    gm.play("start-encounter", [7, 7, 1, 1])
    assert order(gm) == [("brakka", ""), ("wolf", "")]
    gm("onstage", sheets=["ilse"])
    gm.play("enter", [7], target="ilse")
    assert order(gm) == [("brakka", ""), ("ilse", ""), ("wolf", "minion")]


def test_rest_mends_those_standing_and_raises_nobody():
    hurt, down = Figure(dark=2, damage=3, drained=2, wounds=(2,)), Figure(damage=4, wounds=(1,))
    mob = Mob(members=(Member(count=3, max_health=2),), damage=3, wounds=(1,))
    for each in (hurt, down, mob):
        AcidAge().rest(each)
    assert [(each.damage, each.wounds) for each in (hurt, down, mob)] == [(0, ()), (4, (1,)), (2, ())]
    assert hurt.drained == 0


def test_a_sheet_is_saved_to_the_bestiary_and_summoned_fresh(gm):
    ana = gm.seat("Ana", "ilse")
    gm.play("add-item", target="wolf", item="talisman")
    gm.play("damage", target="wolf", amount=3)
    before = ana.all_she_sees()
    gm.play("save-to-bestiary", target="wolf", name="Dire Wolf")
    assert ana.all_she_sees() == before
    again = gm.play("summon", block="dire wolf")["sheets"]["dire_wolf"]
    assert [again[name] for name in ("name", "damage", "speed")] == ["Dire Wolf", 0, 7]
    assert again["items"] == gm.sheets["wolf"]["items"]
    assert gm.play("summon", block="dire wolf", count=3, id="pack")["sheets"]["pack"]["derived"]["health"] == 60
    gm.play("save-to-bestiary", target="pack", name="Pup")
    assert gm.play("summon", block="pup")["sheets"]["pup"]["derived"]["health"] == 20
    gm.play("remove-from-bestiary", name="pup")
    with pytest.raises(Invalid, match="stat block"):
        gm.play("summon", block="pup")
