"""Refusals, values out of range and unusable answers never give the odds of some other game."""

from fractions import Fraction
from typing import Annotated

import pytest

from rulewright import About, Invalid, NotAllowed, Outcome, Ruleset, Sheet, action, load
from rulewright.core.records import Records
from rulewright.odds import odds, one_of, step, sweep
from rulewright.odds.model.rules import transitions

AGAIN = "Spend Willpower to try again?"
SECOND_TRY = {
    "action": "react",
    "when": "outcome.result == failure",
    "steps": [
        {"choose": AGAIN, "among": ["no", "yes"], "as": "again"},
        {"play": "spend-willpower", "args": {"target": "who"}, "when": "again == yes"},
        {"retry": True, "when": "again == yes"},
    ],
}


class Hero(Sheet, kw_only=True):
    hp: Annotated[int, About(low=0)] = 5


class Count(Outcome):
    value: int


class Blows(Ruleset):
    kinds = (Hero,)

    @action
    def hit(self, hero: Hero) -> None:
        hero.hp -= self.dice.die(6, hero, "Blow")

    @action
    def hit_at_most(self, hero: Hero) -> None:
        hero.hp = max(0, hero.hp - self.dice.die(6, hero, "Blow"))

    @action
    def lose(self, hero: Hero, amount: Annotated[int, About(low=1)]) -> None:
        hero.hp -= amount

    @action
    def dare(self, hero: Hero) -> None:
        if self.choose(hero, "Dare?", ("yes", "no")) == "yes":
            self.hit(hero)

    @action
    def fumble(self, hero: Hero) -> None:
        self.dice.die(6, hero, "Fumble")
        raise NotAllowed("It never works.")

    @action
    def push(self, hero: Hero) -> Count:
        """Pushing adds 6, but is refused two times in three."""
        face = self.dice.die(6, hero, "Try")
        if self.choose(hero, "Push?", ("push", "keep", "fold")[: 3 if hero.hp else 2]) != "push":
            return Count(face)
        if self.dice.die(3, hero, "Push") < 3:
            raise NotAllowed("It slips.")
        return Count(face + 6)

    @action
    def muster(self, hero: Hero, other: Hero | None = None) -> Count:
        everyone = self.records.all(Hero)
        return Count(100 * len(everyone) + 10 * everyone[-1].hp + self.records.get(Hero, hero.id).hp)


RULES, ANN = Blows(), Hero(id="ann")


@pytest.mark.parametrize("way", [{}, {"choices": {AGAIN: "yes"}}, {"best": "min"}, {"best": "max"}])
def test_a_refused_option_does_not_cancel_a_bad_roll(way):
    rules = load({"extends": "acid-age", "after": [SECOND_TRY]})
    trample = step(rules.react, rules.sheet("ann", primal=2, max_health=9), hazard="trample")
    found = odds(trample, measure="ann.damage", **way)
    assert (found.mean, found.skipped, found.warnings) == (Fraction(12, 5), (), ())
    assert found.advice is None or found.advice["policy"] == []


@pytest.mark.parametrize("way", [{}, {"choices": {"Push?": "push"}}, {"best": "max"}])
def test_the_earlier_dice_stand_after_a_refusal_by_later_ones(way):
    assert odds(step(RULES.push, ANN), **way).mean == Fraction(11, 2)


def test_a_simulation_that_rolls_each_run_goes_back_and_checks_ranges_too(monkeypatch):
    monkeypatch.setattr(transitions, "_MOST_TO_LIST", 1)
    assert abs(odds(step(RULES.push, ANN), method="simulate", trials=2000).mean - 5.5) < 0.3
    with pytest.raises(Invalid, match="On some dice"):
        odds(step(RULES.hit, ANN), measure="ann.hp", method="simulate", trials=200)


def test_best_play_cannot_pass_by_picking_an_action_that_is_sure_to_be_refused():
    either = one_of(step(RULES.fumble, ANN), step(RULES.lose, ANN, 1), by=ANN)
    assert odds(either, measure="ann.hp", best="max").mean == 4


@pytest.mark.parametrize("method", ["exact", "float", "simulate", "auto"])
@pytest.mark.parametrize("rule", [RULES.hit, RULES.dare])
def test_dice_that_decide_whether_a_field_leaves_its_range(rule, method):
    with pytest.raises(Invalid, match=r"ann.*hp must be a whole number from 0 .* not -1\. .*max\(…\)"):
        odds(step(rule, ANN), until="ann.hp == 0", measure="rounds", method=method)


def test_the_same_blows_held_in_range():
    assert odds(step(RULES.hit_at_most, ANN), until="ann.hp == 0", measure="rounds").mean == Fraction(2401, 1296)


def test_dice_that_decide_whether_an_input_leaves_its_range():
    with pytest.raises(Invalid, match="1d4-1 came to 0"):
        odds(step(RULES.lose, ANN, "1d4-1"), measure="ann.hp")


def test_a_step_that_is_out_of_range_whatever_the_dice_is_skipped_and_printed():
    found = odds(step(RULES.hit, Hero(id="ann", hp=0)), measure="ann.hp", choices={"Sing?": "yes"})
    assert found.mean == 0
    assert "Step 1 (hit) can be skipped: That would take ann out of range" in str(found)
    assert "Warning: No rule asked “Sing?”" in str(found)


@pytest.mark.parametrize(
    ("choices", "said"),
    [
        ({"Push?": "kep"}, "never offers 'kep' here. Choose 'push', 'keep' or 'fold'"),
        ({"Push?": True}, "never offers true"),
        ({"Push?": lambda hero: "keep"}, "not a function"),
        ({"Push?": None}, "not null"),
        ({"push": "keep"}, "The rules ask “Push"),
    ],
)
def test_an_answer_that_cannot_be_used_is_invalid(choices, said):
    with pytest.raises(Invalid, match=said):
        odds(step(RULES.push, ANN), choices=choices)


def test_an_answer_need_only_be_on_offer_somewhere_in_a_sweep():
    found = sweep(step(RULES.push, ANN), vary={"ann.hp": [0, 1]}, choices={"Push?": "fold"})
    assert [each.mean for each in found.values()] == [Fraction(11, 2), Fraction(7, 2)]


@pytest.mark.parametrize("held", [(), (Hero(id="cy", hp=1),), (Hero(id="bo", hp=1), Hero(id="cy", hp=1))])
def test_sheets_passed_from_python_are_among_the_records_in_play_and_in_odds(held):
    rules, bo = RULES.using(records=Records(held)), Hero(id="bo", hp=2)
    value = rules.muster(other=bo, hero=ANN).value
    assert value == [225, 325, 355][len(held)]
    assert dict(odds(step(rules.muster, other=bo, hero=ANN))) == {value: 1}
    assert tuple(rules.records.held.values()) == held


def test_dice_that_decide_whether_a_house_rule_can_play_an_action():
    steps = [{"roll": "1d4 - 1", "as": "boxes"}, {"play": "hurt", "args": {"kid": "who", "boxes": "boxes"}}]
    rules = load({"extends": "lf2", "after": [{"action": "fear-check", "steps": steps}]})
    with pytest.raises(Invalid, match=r"can't play hurt: boxes must be .* not 0"):
        odds(step(rules.fear_check, rules.sheet("maya", age=9)))
