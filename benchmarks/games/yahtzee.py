"""The upper section of Yahtzee, for one player."""

from functools import cache
from itertools import combinations

import rulewright as rw

Dice = tuple[int, ...]

BONUS_AT, BONUS = 63, 35


class Card(rw.Sheet, kw_only=True):
    open: tuple[int, ...] = (1, 2, 3, 4, 5, 6)
    dice: Dice = ()
    rolls: int = 0
    toward_bonus: int = 0


class Scored(rw.Outcome):
    points: int


@cache
def keeps(dice):
    return tuple(dict.fromkeys("".join(map(str, kept)) for n in range(6) for kept in combinations(dice, n)))


class Yahtzee(rw.Ruleset):
    name = "yahtzee"
    title = "Yahtzee"
    kinds = (Card,)

    @rw.derived
    def full(self, card: Card) -> bool:
        return not card.open

    @rw.derived
    def bonus(self, card: Card) -> int:
        return BONUS if card.toward_bonus == BONUS_AT else 0

    @rw.action
    def turn(self, card: Card) -> Scored:
        """Roll five dice, reroll any of them twice, and score them in an open box."""
        card.rolls = 0
        return self.then(self.roll, card, "")

    def roll(self, card: Card, kept: str) -> Scored:
        card.dice = tuple(sorted([*map(int, kept), *self.dice.faces(5 - len(kept), 6, card, "Roll")]))
        return self.then(self.after_a_roll, card)

    def after_a_roll(self, card: Card) -> Scored:
        card.rolls += 1
        return self.then(self.keep if card.rolls < 3 else self.pick_a_box, card)

    def keep(self, card: Card) -> Scored:
        kept = self.choose(card, "Keep which?", keeps(card.dice))
        card.dice = ()
        return self.then(self.roll, card, kept)

    def pick_a_box(self, card: Card) -> Scored:
        box = self.choose(card, "Which box?", card.open)
        card.open = tuple(each for each in card.open if each != box)
        return self.then(self.count, card, box)

    def count(self, card: Card, box: int) -> Scored:
        points, card.dice = box * card.dice.count(box), ()
        return self.then(self.add, card, points)

    def add(self, card: Card, points: int) -> Scored:
        card.toward_bonus = min(BONUS_AT, card.toward_bonus + points)
        return Scored(points)
