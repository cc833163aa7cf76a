"""Pig, the push-your-luck dice game. Play it with: rulewright --load examples/pig.py new pig.rulewright --rules pig"""

from typing import Annotated

import rulewright as rw


class Player(rw.Sheet, kw_only=True):
    score: Annotated[int, rw.About(low=0)] = 0
    pot: Annotated[int, rw.About("Points from this turn, not yet banked.", low=0)] = 0
    waiting: Annotated[bool, rw.About("She has had her turn in this round.", quiet=True)] = False


class PigOptions(rw.Options, frozen=True, kw_only=True):
    goal: Annotated[int, rw.About("The score that wins.", low=1, high=1_000)] = 100


class Throw(rw.Outcome):
    face: int
    turn_over: bool
    won: bool = False

    def story(self) -> str:
        return f"A {self.face}. {'That wins' if self.won else 'The turn passes' if self.turn_over else 'Throw again'}."


class Pig(rw.Ruleset):
    name, title = "pig", "Pig"
    kinds = (Player,)
    options: PigOptions = PigOptions()

    @rw.action(label="Join the game")
    def create(self, player: rw.NewId, *, name: str = "") -> Player:
        """Take the last place in the order."""
        return self.records.add(Player(id=player, name=name))

    @rw.action
    def throw(self, player: Player) -> Throw:
        """Roll a die. A 1 loses the pot and the turn. Any other face joins the pot, which she may bank or risk."""
        everyone = self.records.all(Player)
        if any(self.won(each) for each in everyone):
            raise rw.NotAllowed("The game is over.")
        if (due := next((each for each in everyone if not each.waiting), player)) is not player:
            raise rw.NotAllowed(f"It is {due.name}'s turn.")
        face = self.dice.die(6, player, "Throw")
        player.pot = 0 if face == 1 else min(player.pot + face, self.options.goal - player.score)
        undecided = face > 1 and player.score + player.pot < self.options.goal
        if undecided and self.choose(player, "Bank the pot, or risk it?", ("bank", "risk")) == "risk":
            return Throw(face, turn_over=False)
        player.score, player.pot, player.waiting = player.score + player.pot, 0, True
        if all(each.waiting for each in everyone):
            for each in everyone:
                each.waiting = False
        return Throw(face, turn_over=True, won=self.won(player))

    @rw.derived
    def won(self, player: Player) -> bool:
        """The first to bank the goal wins."""
        return player.score >= self.options.goal
