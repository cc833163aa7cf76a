"""A rule that asks, from Python."""

import pytest

from rulewright import Invalid, NeedChoice, Outcome, Ruleset, Sheet, action
from rulewright.core.choices import Answers, KeptChoices


class Hero(Sheet, kw_only=True):
    luck: int = 1


class Attempt(Outcome):
    face: int


class Lucky(Ruleset):
    kinds = (Hero,)

    @action
    def attempt(self, hero: Hero) -> Attempt:
        face = self.dice.die(6, hero, "Attempt")
        if self.choose(hero, "Reroll?", (False, True)[: 1 + hero.luck]):
            hero.luck -= 1
            face = self.dice.die(6, hero, "Reroll")
        return Attempt(face)


def test_an_unanswered_choice_changes_nothing_and_shows_the_dice_so_far():
    with pytest.raises(NeedChoice) as caught:
        Lucky().using([2]).attempt(Hero(id="ann"))
    error = caught.value.to_json()
    assert (error["code"], error["who"], error["options"]) == ("need_choice", "ann", [False, True])
    assert [pool["faces"] for pool in error["pools"]] == [[2]]


def test_answers_are_taken_in_order_and_recorded():
    hero = Hero(id="ann")
    outcome = Lucky().using([2, 5], choices=[True]).attempt(hero)
    assert (outcome.face, hero.luck, [each.answer for each in outcome.report.choices]) == (5, 0, [True])
    again = Lucky().using([1, 6], choices=KeptChoices(outcome.report.choices, Answers()))
    assert again.attempt(Hero(id="ann")).face == 6


def test_a_single_option_is_taken_without_asking():
    assert Lucky().using([2]).attempt(Hero(luck=0)).report.choices == []


@pytest.mark.parametrize("answer", [1, "true", None])
def test_an_answer_must_be_on_offer(answer):
    with pytest.raises(Invalid, match="not on offer"):
        Lucky().using([2, 5], choices=[answer]).attempt(Hero())
