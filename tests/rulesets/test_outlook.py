"""How will this go? Its answers are checked against the same play asked plainly, or worked by hand."""

from itertools import product
from math import log

import pytest

from rulewright import Campaign, Dial, Invalid, NotAllowed, Ruleset
from rulewright.core.board.records import Surface, Token
from rulewright.core.records import Records
from rulewright.odds.outlook import nearest_even, work_out
from rulewright.protocol import answer
from rulewright.reports.advice.sentences import in_sentences
from rulewright.rulesets.acid_age import AcidAge, Attack, Figure, Item, Member, Mob, Power
from rulewright.rulesets.little_fears import LF1, LF2, Kid, LF1Kid


def holding(rules, *sheets):
    for sheet in sheets:
        sheet.name = sheet.name or sheet.id.title()
    return rules.using(records=Records(sheets))


def bars(reply):
    return {(bar["heading"], bar["label"]): bar.get("chance", bar.get("mean")) for bar in reply["bars"]}


def wins(reply):
    return reply["bars"][0]["chance"]


def hero(**fields):
    return Figure(**{"id": "hero", "fierce": 3, "primal": 1, "presence": 1} | fields)


def warriors(count, **fields):
    return Mob(id="mob", members=(Member(count=count, fierce=1, primal=1, max_health=2),), **fields)


def exactly(rules, moves, until, measure, **more):
    sheets = {sheet.id: sheet.to_json() for sheet in rules.records.held.values() if sheet.kind != "encounter"}
    steps = [{"action": action, "args": args} for action, args in moves]
    asked = {"op": "odds", "rules": "acid-age", "sheets": sheets, "steps": steps, "until": until, "measure": measure}
    return float(answer(asked | {"method": "float", **more})["mean"])


def test_a_duel_with_wounds_is_within_two_points_of_the_truth():
    rules = holding(AcidAge(), hero(), Figure(id="foe", fierce=2, max_health=5, attacks=(Attack("Fang", wound=1),)))
    steps = [
        ("treat", {"target": "hero"}),
        ("attack", {"attacker": "hero", "target": "foe"}),
        ("end-turn", {"target": "hero"}),
        ("attack", {"attacker": "foe", "target": "hero", "using": "Fang"}),
    ]
    reply = work_out(rules, (), {})
    assert wins(reply) == pytest.approx(exactly(rules, steps, "hero.down or foe.down", "foe.down"), abs=0.02)
    assert bars(reply)["Goes down", "Hero"] == pytest.approx(1 - wins(reply))
    assert "inferred" in reply["assumptions"][-1] and "2,500 simulated" in reply["note"]
    assert reply["note"].endswith("No error is given for the averages.")


def test_the_fight_goes_on_from_whoever_is_acting():
    rules = holding(AcidAge(success_on=1), hero(max_health=1, defense=11), Figure(id="foe", max_health=1, defense=11))
    rules.start_encounter()
    assert wins(work_out(rules, {"hero"}, {})) == 1
    rules.next()
    assert wins(work_out(rules, {"hero"}, {})) == 0
    assert wins(work_out(rules, {"hero"}, {"hero.side": "foes", "foe.side": "players"})) == 1


def test_a_mobs_size_moves_the_odds_and_can_be_made_even():
    rules = holding(AcidAge(), hero(), warriors(9, damage=4))
    even = work_out(rules, (), {}, even="mob.size")
    size = even["even"]["value"]
    chances = [wins(work_out(rules, (), {"mob.size": size + more})) for more in (-1, 0, 1)]
    assert chances[0] > 0.5 > chances[2] and wins(even) == min(chances, key=lambda chance: abs(chance - 0.5))
    assert even["even"]["reached"] and rules.size(rules.records.get(Mob, "mob")) == 7


@pytest.mark.parametrize("steepness", [0.3, 3, 30])
def test_the_search_for_an_even_fight_finds_the_nearest_in_few_tries(steepness):
    for start, middle in product([1, 8, 200], [0.4, 1.7, 9.2, 57.6, 199.2, 400]):
        chances, tried = {size: 1 / (1 + (size / middle) ** steepness) for size in range(1, 201)}, []
        found = nearest_even(Dial("size", "", start, 1, 200), start, lambda it: tried.append(it) or chances[it], 0)  # noqa: B023
        assert found == (min(chances, key=lambda size: abs(log(size / middle))), 1 < middle < 200)
        assert len(set(tried)) == len(tried) <= 14


def test_a_fight_that_no_size_makes_even_says_so():
    rules = holding(AcidAge(), hero(), warriors(2), Figure(id="giant", fierce=20, max_health=50))
    assert work_out(rules, (), {}, even="mob.size")["even"] | {"text": ""} == {
        "dial": "mob.size",
        "value": 1,
        "reached": False,
        "text": "",
        "sheet": "mob",
        "values": {"members": warriors(1).to_json()["members"]},
    }


def test_foes_spread_their_attacks_and_use_their_powers():
    stomp = Power("primal", 20, 9, name="Stomp")  # nobody survives it
    giant = Figure(id="giant", max_health=999, powers=(stomp,))
    rules = holding(AcidAge(damage_per_hit=0), hero(), hero(id="ally"), giant)
    rounds = [
        bars(work_out(rules, (), {"powers": often}))["", "Rounds"] for often in ("always", "alternately", "never")
    ]
    assert rounds == [2, 4, 100]


def test_the_best_play_chooses_for_the_players_alone():
    foes = Figure(id="brute", fierce=3, max_health=4), Figure(id="runt", fierce=1, max_health=2)
    rules = holding(AcidAge(), hero(fierce=4), *foes)
    attacks = [{"action": "attack", "args": {"attacker": "hero", "target": foe.id}} for foe in foes]
    theirs = [{"action": "attack", "args": {"attacker": foe.id, "target": "hero"}} for foe in foes]
    more = {"best": "max", "steps": [{"one_of": attacks, "by": "hero"}, *theirs]}
    best = exactly(rules, [], "hero.down or brute.down and runt.down", "not hero.down", **more)
    reply = work_out(rules, (), {}, best=True, advise=in_sentences)
    assert (reply["method"], reply["best_play"]["exact"]) == ("exact", True)
    assert reply["best_play"]["chance"] == pytest.approx(best)
    assert reply["best_play"]["advice"][0].startswith("Hero: Attack Runt first.")
    rules = holding(AcidAge(), hero(), foes[0], Figure(id="runt", fierce=3, max_health=1))
    reply = work_out(rules, (), {}, best=True, advise=in_sentences)
    assert reply["best_play"]["advice"] == ["Hero: Attack Runt whenever possible."]

    # With one foe and two equal weapons the players have nothing to gain, unless the foe were to help them.
    twins = (Attack("Left"), Attack("Right"))
    rules = holding(AcidAge(), hero(attacks=twins), hero(id="ally", fierce=0), Figure(id="foe", fierce=6, max_health=6))
    reply = work_out(rules, (), {}, best=True)
    assert reply["best_play"]["chance"] == pytest.approx(wins(reply), abs=0.02)


@pytest.mark.parametrize(("rules", "kid", "fails"), [(LF1(), LF1Kid, 4 / 6), (LF2(), Kid, 3 / 6)])
def test_one_check_gains_fear_on_a_failure_and_a_six(rules, kid, fails):
    rules = holding(rules, kid(id="maya", age=9, spirit=3, fear=2), kid(id="extra", age=9))
    reply = work_out(rules, {"maya"}, {"checks": 1, "hurts": 0})
    expected = {("Fear by the end", "Maya"): 2 + fails / 6, ("Gains any Fear", "Maya"): fails / 6}
    assert bars(reply) == pytest.approx(expected) and reply["method"] == "exact"


def test_sleep_spares_a_kid_and_hurts_frighten_her():
    rules = holding(LF2(), Kid(id="maya", age=9, spirit=5, muscle=2))
    evenings = ({"sleeps": 3, "hurts": 0}, {"sleeps": 0, "hurts": 0}, {"sleeps": 0, "hurts": 4})
    rested, plain, hurt = (work_out(rules, (), dials)["bars"][0]["mean"] for dials in evenings)
    assert rested < plain < hurt


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        ({"dials": {"warrior.size": 3}}, "Did you mean 'warriors.size'"),
        ({"dials": {"warriors.size": 0}}, "Tribal Warriors must be a whole number from 1 to 200"),
        ({"dials": {"walker.side": "left"}}, "Choose from players, foes, out"),
        ({"even": "powers"}, "warriors.size"),
    ],
)
def test_a_bad_dial_is_named(tmp_path, request_, message):
    with Campaign.demo(tmp_path / "ford.rulewright", "acid-age") as campaign, pytest.raises(Invalid, match=message):
        answer({"op": "outlook", **request_}, campaign)


def test_with_nothing_to_forecast_it_says_what_is_lacking():
    reply = work_out(holding(AcidAge(), hero()), (), {})
    assert reply["bars"] == [] and "foes' side" in reply["assumptions"][0]
    with pytest.raises(NotAllowed, match="has no"):
        work_out(Ruleset(), (), {})


def on_a_board(rules, **places):
    rules.records.add(Surface(id="current", width=60, height=60))
    for id, (x, y) in places.items():
        rules.records.add(Token(id=id, x=x, y=y))
    return rules


@pytest.mark.parametrize(
    ("place", "rounds"), [((8, 1), 1), ((8.01, 1), 2), ((15.5, 1), 2), ((16, 1), 3), ((13, 17), 3)]
)
def test_on_a_board_a_figure_runs_until_a_move_brings_it_within_reach(place, rounds):
    """Every die hits, and the foe can't move or do harm. The hero moves 5 inches, or runs 7.5."""
    foe = Figure(id="foe", max_health=1, defense=11, speed=0)
    rules = on_a_board(holding(AcidAge(success_on=1), hero(max_health=99), foe), hero=(1, 1), foe=place)
    reply = work_out(rules, {"hero"}, {})
    assert bars(reply)["", "Rounds"] == rounds and "close at their Speed" in " ".join(reply["assumptions"])


def test_moving_the_archer_changes_the_forecast():
    def archers_chance(x):
        rules = holding(AcidAge(), hero(items=(Item("bow"),)), Figure(id="foe", fierce=6, max_health=6, defense=7))
        return wins(work_out(on_a_board(rules, hero=(1, 1), foe=(x, 1)), {"hero"}, {}))

    assert archers_chance(20) > archers_chance(3) + 0.1


def test_an_item_is_used_until_it_breaks():
    rules = holding(AcidAge(), hero(fierce=1, items=(Item("spear"),)), Figure(id="foe", fierce=2))
    strikes = [
        {"action": "attack", "args": {"attacker": "hero", "target": "foe", "item": it}} for it in ("spear", None)
    ]
    steps = [{"one_of": strikes}, {"action": "attack", "args": {"attacker": "foe", "target": "hero"}}]
    truth = exactly(rules, [], "hero.down or foe.down", "foe.down", steps=steps)
    assert wins(work_out(rules, {"hero"}, {})) == pytest.approx(truth, abs=0.02)


@pytest.mark.parametrize(
    ("attack", "first"),
    [(Attack("Axe", bonus=1, wound=2), "Axe"), (Attack("Pick", defense_modifier=5), "Pick"), (Attack("Axe"), "spear")],
)
def test_the_weapon_that_does_most_harm_is_used_and_not_the_one_with_most_dice(attack, first):
    foe = Figure(id="foe", max_health=9, defense=5)
    rules = holding(AcidAge(), hero(attacks=(attack,), items=(Item("spear"),)), foe)
    args = rules.outlook((), {}).scenarios[0].ask["steps"][0]["one_of"][0]["args"]
    assert (args["using"] or args["item"]) == first


def test_a_controlled_figure_is_on_its_controllers_side():
    pet, thrall = Figure(id="pet", max_health=3, controlled_by="hero"), hero(id="thrall", controlled_by="foe")
    rules = holding(AcidAge(), hero(), pet, thrall, Figure(id="foe", max_health=3))
    sides = {dial.name: dial.value for dial in rules.outlook({"hero", "thrall"}, {}).dials}
    assert (sides["pet.side"], sides["thrall.side"]) == ("players", "foes")


def test_with_no_best_play_it_says_why():
    rules = holding(AcidAge(), hero(), warriors(2))
    assert (
        "No best play is worked out: the players have only one target and weapon."
        in work_out(rules, [], {})["assumptions"]
    )
