import itertools
import random
from typing import Annotated, Literal

import pytest

from rulewright import (
    About,
    Demo,
    Move,
    NotAllowed,
    Options,
    Outcome,
    Question,
    Random,
    Ruleset,
    Sheet,
    Tags,
    action,
    derived,
)
from rulewright.core.described import actions_of
from rulewright.testing import Nonconforming, check_ruleset
from rulewright.testing.generating import Maker
from tests.house_rules.support import own_actions
from tests.properties import TIMES


@pytest.mark.parametrize("game", ["lf1", "lf2", "acid-age"])
def test_the_games_conform(game):
    assert check_ruleset(game, scenes=10 * TIMES) == []


class Diver(Sheet, kw_only=True):
    pearls: Annotated[int, About(low=0, high=99)] = 0


class Depth(Options, frozen=True, kw_only=True):
    shares: Annotated[int, About(low=0, high=9)] = 1


class Dive(Outcome):
    found: int


class Sound(Ruleset):
    name = "diving"
    kinds = (Diver,)
    options: Depth = Depth()

    @action
    def dive(self, diver: Diver) -> Dive:
        """Find some pearls."""
        found = self.search(diver)
        diver.pearls = min(99, diver.pearls + found)
        return Dive(found)

    def search(self, diver):
        return self.dice.die(4, diver, "Dive")


class Crashes(Sound):
    def search(self, diver):
        return 6 // (super().search(diver) - 1)


class CrashesUnderHouseRules(Sound):
    def search(self, diver):
        return super().search(diver) // self.options.shares


class ShowsBadlyUnderHouseRules(Sound):
    def layout(self, sheet):
        return [Tags("Each", (str(sheet.pearls // self.options.shares),))]


class RollsItsOwnDice(Sound):
    def search(self, diver):
        return random.randint(1, 50)


class KeepsACount(Sound):
    dives = itertools.count()

    def search(self, diver):
        return next(self.dives) % 3


class LoadsTheDice(Sound):
    """It can give every face, and takes entered ones, but it is luckier in play than its odds."""

    def search(self, diver):
        found = super().search(diver)
        return 4 if found == 3 and hasattr(self.dice, "roll") else found


class BreaksItsOutcome(Sound):
    def dive(self, diver: Diver) -> Dive:
        return Dive("many")


class Mute(Dive):
    def story(self):
        return ["none", "one", "two"][self.found]


class CantNarrate(Sound):
    def dive(self, diver: Diver) -> Mute:
        return Mute(self.search(diver))


class CantLayOut(Sound):
    def layout(self, sheet):
        return [Tags("Each", (str(10 // sheet.pearls),))]


class LaysOutNothingReal(Sound):
    def layout(self, sheet):
        return [Tags("Shells", (), "shells")]


class DerivesWrongly(Sound):
    @derived
    def wealth(self, diver: Diver) -> Literal["rich", "poor"]:
        return "rich" if diver.pearls > 2 else "skint"


class ChangesWhatItShows(Sound):
    def glance(self, sheet):
        sheet.notes += "seen"
        return []


class AsksNonsense(Sound):
    def questions(self):
        return [Question("Pearls", {"sheets": {"a": {}}, "steps": [{"action": "swim"}], "measure": "a.pearls"})]


class HasABadDemo(Sound):
    def demo(self):
        return Demo("Reef", {"kai": {}}, scene=(Move("dive", {"diver": "nobody"}),))


class HasASecretDoor(Sound):
    @action
    def open_door(self, diver: Diver, word: str) -> None:
        """Only one word opens it."""
        if word != "sesame":
            raise NotAllowed("It stays shut.")
        diver.pearls = 99


class NeverRolls(Sound):
    def search(self, diver):
        return 4 if isinstance(self.dice, Random) else self.dice.die(4, diver, "Dive")


def test_a_sound_ruleset_passes():
    assert check_ruleset(Sound, scenes=5) == []


@pytest.mark.parametrize(
    ("broken", "said"),
    [
        (Crashes, "only a RulewrightError, not ZeroDivisionError"),
        (CrashesUnderHouseRules, "only a RulewrightError, not ZeroDivisionError"),
        (ShowsBadlyUnderHouseRules, "can't be shown"),
        (RollsItsOwnDice, "recorded faces"),
        (KeepsACount, "recorded faces"),
        (NeverRolls, "recorded faces"),
        (LoadsTheDice, "in play, but the odds say"),
        (BreaksItsOutcome, "found is not as declared"),
        (CantNarrate, "can't be narrated"),
        (CantLayOut, "can't be shown"),
        (LaysOutNothingReal, "names no stored field"),
        (DerivesWrongly, "wealth is not as declared"),
        (ChangesWhatItShows, "Showing a sheet changed it"),
        (AsksNonsense, "'Pearls' can't be answered"),
        (HasABadDemo, "dive is refused"),
        (HasASecretDoor, "never allowed open-door"),
    ],
)
def test_a_broken_ruleset_fails(broken, said):
    with pytest.raises(Nonconforming, match=said):
        check_ruleset(broken, scenes=1, only=own_actions(broken))


def test_an_extra_scene_reaches_an_action_that_chance_cannot():
    door = Demo("Door", {"kai": {}}, scene=(Move("open-door", {"diver": "kai", "word": "sesame"}),))
    assert check_ruleset(HasASecretDoor, scenes=2, extra=[door], only=["open-door"]) == []


def test_only_the_actions_named_must_be_reached_and_are_compared():
    assert check_ruleset(HasASecretDoor, scenes=1, only=["dive"]) == []
    with pytest.raises(Nonconforming, match="but the odds say"):
        check_ruleset(LoadsTheDice, scenes=1, only=["dive"])


def test_dice_that_the_kit_gives_as_an_input_stay_in_its_range():
    class Counting(Sound):
        @action
        def count(self, diver: Diver, pearls: Annotated[int, About(low=0, high=1)]) -> None:
            diver.pearls = pearls

    rules = Counting()
    rules.records.add(Diver(id="kai"))
    maker = Maker(rules, random.Random(0))
    given = [maker.move(actions_of(rules)["count"]).args["pearls"] for _ in range(200)]
    assert {each["roll"] for each in given if isinstance(each, dict)} == {"1d2-1"}


def test_a_broken_undo_is_noticed(monkeypatch):
    monkeypatch.setattr("rulewright.Campaign.undo", lambda campaign: None)
    with pytest.raises(Nonconforming, match="Undo did not take back"):
        check_ruleset(Sound, scenes=2)
