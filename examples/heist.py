"""Heist: roll a pool and read its top two dice. Try it with: rulewright --load examples/heist.py demo heist"""

from typing import Annotated, Literal

import rulewright as rw

Skill = Literal["sneak", "tinker", "charm"]
Result = Literal["caught", "noticed", "clean", "flawless"]
Rating = Annotated[int, rw.About("Dice in the pool.", low=1, high=8)]

TROUBLE = ("a patrol", "a patrol", "a stuck lock", "a barking dog", "nothing")
LOOT = rw.Die("Loot", ("", "coin", "coin", "coin coin", "gem", "gem noise"))


class Thief(rw.Sheet, kw_only=True):
    sneak: Rating = 1
    tinker: Rating = 1
    charm: Rating = 1
    heat: Annotated[int, rw.About("How close the watch is.", low=0, high=20)] = 0
    haul: Annotated[int, rw.About(low=0, high=1_000)] = 0


class HeistOptions(rw.Options, frozen=True, kw_only=True):
    most_heat: Annotated[int, rw.About("The Heat at which a thief must flee.", low=1, high=20)] = 6


class Attempt(rw.Outcome):
    result: Result
    top: int
    trouble: str = ""

    def story(self) -> str:
        trouble = f" The trouble is {self.trouble}." if self.trouble else ""
        return f"The top die is {self.top}: {self.result}.{trouble}"


class Heist(rw.Ruleset):
    name = "heist"
    title = "Heist"
    credit = "Heist is an example game, made for Rulewright."
    kinds = (Thief,)
    options: HeistOptions = HeistOptions()

    @rw.action
    def attempt(self, thief: Thief, skill: Skill, *, extra: Annotated[int, rw.About(low=0, high=6)] = 0) -> Attempt:
        """Roll a d6 for each point of skill. A top die of 6 is clean, two are flawless, and 4 or 5 is noticed."""
        self.must_be_inside(thief)
        top = self.dice.faces(getattr(thief, skill) + extra, 6, thief, skill.title(), keep=2)
        if top == (6, 6):
            self.add_heat(thief, -1)
            return Attempt("flawless", 6)
        if top[0] == 6:
            return Attempt("clean", 6)
        if top[0] >= 4:
            self.add_heat(thief, 1)
            return Attempt("noticed", top[0])
        self.add_heat(thief, 2)
        return Attempt("caught", top[0], self.dice.draw(TROUBLE, None, "Trouble"))

    @rw.action
    def grab(self, thief: Thief, handfuls: Annotated[int, rw.About(low=1, high=5)] = 1) -> None:
        """Roll a Loot die for each handful. A coin is worth 1 and a gem 3, and each noise adds Heat."""
        self.must_be_inside(thief)
        found = self.dice.symbols({LOOT: handfuls}, thief, "Loot")
        thief.haul = min(thief.haul + found["coin"] + 3 * found["gem"], 1_000)
        self.add_heat(thief, found["noise"])

    @rw.derived
    def fled(self, thief: Thief) -> bool:
        """At the most Heat, a thief is out of the job."""
        return thief.heat >= self.options.most_heat

    def must_be_inside(self, thief: Thief) -> None:
        """A thief who has fled can do no more."""
        if self.fled(thief):
            raise rw.NotAllowed(f"{thief.name} has fled.")

    def add_heat(self, thief: Thief, heat: int) -> None:
        """Heat stays on its track."""
        thief.heat = min(max(thief.heat + heat, 0), self.options.most_heat)

    def demo(self) -> rw.Demo:
        return rw.Demo(
            title="The Counting House",
            sheets={"wren": {"name": "Wren", "sneak": 4, "charm": 2}, "moth": {"name": "Moth", "tinker": 3}},
            scene=(
                rw.Move("attempt", {"thief": "wren", "skill": "sneak"}, "A lantern swings past the yard."),
                rw.Move("attempt", {"thief": "moth", "skill": "tinker", "extra": 1}, "The strongbox has three locks."),
                rw.Move("grab", {"thief": "moth", "handfuls": 3}, "It opens."),
            ),
        )

    def questions(self) -> list[rw.Question]:
        sneak = {"action": "attempt", "args": {"thief": "wren", "skill": "sneak"}}
        wren = {"sheets": {"wren": {"sneak": 7}}, "steps": [sneak]}
        return [
            rw.Question("An attempt with seven dice", wren | {"measure": "outcome.result"}, ("attempt",)),
            rw.Question("Fled within ten attempts", wren | {"repeat": 10, "measure": "wren.fled"}, ("most_heat",)),
        ]
