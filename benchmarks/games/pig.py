"""The dice game Pig, for two."""

from typing import Annotated

import rulewright as rw

Points = Annotated[int, rw.About(low=0, high=1_000)]


class Player(rw.Sheet, kw_only=True):
    score: Points = 0
    pot: Annotated[Points, rw.About("Points from this turn, not yet banked.")] = 0
    rolling: Annotated[bool, rw.About("It is her turn.")] = False
    won: bool = False


class PigOptions(rw.Options, frozen=True, kw_only=True):
    goal: Points = 100


class Pig(rw.Ruleset):
    name = "pig"
    title = "Pig"
    kinds = (Player,)
    options: PigOptions = PigOptions()

    @rw.action
    def throw(self, one: Player, other: Player) -> None:
        """Whoever's turn it is rolls. A 1 loses the pot. Any other face adds to it, and she rolls again or banks it."""
        player, waiting = (one, other) if one.rolling else (other, one)
        face = self.dice.die(6, player, "Throw")
        if face > 1:
            player.pot += face
            if player.score + player.pot >= self.options.goal:
                player.won, player.score, player.pot = True, self.options.goal, 0
                return
            if self.choose(player, "Roll again?", ("roll", "hold")) == "roll":
                return
            player.score += player.pot
        player.pot, player.rolling, waiting.rolling = 0, False, True
