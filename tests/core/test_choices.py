"""A rule that asks, from Python."""

from typing import Annotated

import pytest

from rulewright import About, Invalid, NeedChoice, NotAllowed, Outcome, Ruleset, Sheet, action, notation
from rulewright.core.records import Records
from rulewright.core.run.choices import Answers, KeptChoices
from rulewright.core.run.performing import perform
from rulewright.dice.rollers import Entered, Kept, faces_of


class Hero(Sheet, kw_only=True):
    luck: Annotated[int, About(low=0)] = 1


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


class Gambles(Ruleset):
    kinds = (Hero,)

    @action
    def gamble(self, hero: Hero) -> Attempt:
        """Buying costs Luck that she may not have. Pushing is refused on a 1, and cheating whatever she rolls."""
        face = self.dice.die(6, hero, "Attempt")
        way = self.choose(hero, "How?", ("push", "buy", "cheat", "keep"))
        self.tell(f"She tries to {way}.")
        if way == "buy":
            hero.luck -= 1
            return Attempt(self.dice.die(6, hero, "Attempt"))
        if way != "keep":
            hero.conditions += (way,)
            if self.dice.die(6, hero, "Attempt") == 1 or way == "cheat":
                raise NotAllowed("It slips.")
            face += 10
        return Attempt(face)

    @action
    def any_dice(self, hero: Hero) -> Attempt:
        self.records.add(Hero(id="friend"))
        total = sum(self.dice.total_of(text, hero, "Blow") for text in ("0d6+3", "1d6", "1d6!"))
        total += notation.roll("2d4", self.dice).total + self.dice.successes(3, 6, 4, hero, "Blow")
        return Attempt(total * self.choose(hero, "Times?", (1, 2)))

    @action
    def twice(self, hero: Hero) -> Attempt:
        if self.choose(hero, "Try?", ("yes", "no")) == "no":
            return Attempt(0)
        self.choose(hero, "Which hand?", ("left", "right"))
        if (face := self.dice.die(2, hero, "Catch")) == 1:
            raise NotAllowed("It slips.")
        return Attempt(face)


def offered(dice, choices=(), luck=1):
    with pytest.raises(NeedChoice) as caught:
        Gambles().using(dice, choices=choices).gamble(Hero(id="ann", luck=luck))
    return caught.value


def test_an_option_that_is_sure_to_be_refused_is_not_offered():
    assert offered([3]).choice.options == ("push", "buy", "keep")
    assert offered([3], luck=0).choice.options == ("push", "keep")
    assert offered([3], ["cheat"]).choice.options == ("push", "buy", "keep")


def test_a_refusal_after_more_dice_goes_back_to_the_choice():
    need = offered([3, 1], ["push"])
    assert (need.choice.options, need.notices) == (("buy", "keep"), ["'push' is taken back: It slips."])
    assert [pool.faces for pool in need.pools] == [(3,), (1,)]
    hero = Hero(id="ann")
    outcome = Gambles().using([3, 1], choices=["push", "keep"]).gamble(hero)
    assert (outcome.face, hero, outcome.report.changes) == (3, Hero(id="ann"), [])
    assert [each.refuses(each.answer) for each in outcome.report.choices] == [True, False]


def test_a_waiting_action_is_replayed_down_the_refused_path_and_rolls_new_dice_after_it():
    need = offered([3, 1], ["push"])
    dice, choices = Kept(need.pools, Entered([5])), KeptChoices(need.made, Answers(["buy"]))
    outcome, report = perform(Gambles().using(dice, Records([Hero(id="ann")]), choices), "gamble", {"hero": "ann"})
    assert (outcome.face, faces_of(report.pools)) == (5, [3, 1, 5])


def test_with_no_option_left_she_goes_back_to_the_choice_before():
    assert Gambles().using([1, 2], choices=["yes", "left"]).twice(Hero()).face == 2
    assert Gambles().using([1, 1], choices=["yes", "left"]).twice(Hero()).face == 0


def test_one_sheets_refusal_leaves_what_another_did_before_it():
    rules = Gambles().using([2, 6, 3, 1], Records([Hero(id="ann"), Hero(id="bo", luck=0)]), ["buy", "push"])
    outcome, report = perform(rules, "gamble", {}, each=["ann", "bo"])
    assert [each.face for each in outcome.each.values()] == [6, 3]
    assert [(change.key, change.after.luck) for change in report.changes] == [("sheet/ann", 0)]


@pytest.mark.parametrize("reach", ["input", "by id", "among all"])
def test_a_sheet_that_several_change_before_their_choices_is_changed_once_by_each(reach):
    class Sharing(Ruleset):
        kinds = (Hero,)

        @action
        def give(self, hero: Hero, to: Hero | None = None) -> None:
            friend = to or (self.records.get(Hero, "cy") if reach == "by id" else self.records.all(Hero)[-1])
            friend.luck += 1
            hero.luck += self.choose(hero, "Keep?", (0, 10))

    records = Records([Hero(id="ann"), Hero(id="bo"), Hero(id="cy")])
    args = {"to": "cy"} if reach == "input" else {}
    perform(Sharing().using([], records, [10, 0, 10]), "give", args, each=["ann", "bo", "cy"])
    assert [hero.luck for hero in records.all(Hero)] == [11, 1, 14]


def test_what_came_before_a_choice_happens_once_though_the_rule_is_run_again():
    outcome = Gambles().using([5, 6, 1, 2, 3, {"successes": 2}], choices=[2]).any_dice(Hero(id="ann"))
    assert (outcome.face, len(outcome.report.pools)) == (2 * (3 + 5 + 7 + 5 + 2), 4)
    assert [(change.key, change.before) for change in outcome.report.changes] == [("sheet/friend", None)]
