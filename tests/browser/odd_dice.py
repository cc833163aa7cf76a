"""A game for the browser tests, with dice that aren't plain numbers, and a choice."""

import rulewright as rw

SKILL = rw.Die("Skill", ("", "hit", "hit hit", "hit edge"))
HARD = rw.Die("Hard", ("", "miss"))


class Hero(rw.Sheet, kw_only=True):
    might: int = 2
    luck: int = 1


class Tally(rw.Outcome):
    total: int


class OddDice(rw.Ruleset):
    name = "odd-dice"
    title = "Odd Dice"
    kinds = (Hero,)

    @rw.action
    def climb(self, hero: Hero) -> Tally:
        """Roll symbols, then draw a card."""
        symbols = self.dice.symbols({SKILL: 2, HARD: 1}, hero, "Climb")
        card = self.dice.draw(("The Sun", "The Moon", "The Tower"), hero, "Omen")
        return Tally(symbols["hit"] - symbols["miss"] + (card == "The Sun"))

    @rw.action
    def attempt(self, hero: Hero) -> Tally:
        """Roll a die. A point of Luck buys a second try."""
        face = self.dice.die(6, hero, "Attempt")
        if hero.luck and self.choose(hero, "Spend Luck to reroll?", ("keep", "reroll")) == "reroll":
            hero.luck -= 1
            face = self.dice.die(6, hero, "Reroll")
        return Tally(face)

    def demo(self) -> rw.Demo:
        return rw.Demo("The climb", {"ada": {"name": "Ada", "luck": 5}})
