"""A d20 fight, with damage dice on the sheet. Try it with: rulewright --load examples/skirmish.py demo skirmish"""

from typing import Annotated, Literal

import rulewright as rw
from rulewright import notation

Points = Annotated[int, rw.About(low=0, high=500)]
Edge = Literal["none", "advantage", "disadvantage"]


class Fighter(rw.Sheet, kw_only=True):
    hp: Annotated[Points, rw.About("Hit points left.", label="HP")] = 10
    armour: Annotated[int, rw.About("What an attack must reach.", low=1, high=30)] = 12
    aim: Annotated[int, rw.About("Added to an attack's d20.", low=-5, high=20)] = 0
    damage: Annotated[str, rw.About("Any dice notation, such as 2d6+3.", high=60)] = "1d6"


class SkirmishOptions(rw.Options, frozen=True, kw_only=True):
    critical_on: Annotated[int, rw.About("The lowest face that is a critical hit.", low=2, high=20)] = 20


class Attack(rw.Outcome):
    result: Literal["miss", "hit", "critical"]
    total: int
    damage: int

    def story(self) -> str:
        blow = "a critical hit" if self.result == "critical" else "a hit"
        return f"{self.total} to hit: {'a miss' if self.result == 'miss' else f'{blow}, for {self.damage}'}."


class Skirmish(rw.Ruleset):
    name = "skirmish"
    title = "Skirmish"
    credit = "Skirmish is an example game, made for Rulewright."
    kinds = (Fighter,)
    options: SkirmishOptions = SkirmishOptions()

    @rw.action
    def attack(self, attacker: Fighter, target: Fighter, *, edge: Edge = "none") -> Attack:
        """Roll a d20 and add Aim, to reach the target's Armour. A 1 always misses. A critical rolls damage twice."""
        if self.down(attacker):
            raise rw.NotAllowed(f"{attacker.name} is down.")
        d20 = {"none": "1d20", "advantage": "2d20kh1", "disadvantage": "2d20kl1"}[edge]
        face = self.dice.total_of(d20, attacker, "Attack")
        total, critical = face + attacker.aim, face >= self.options.critical_on
        if face == 1 or (total < target.armour and not critical):
            return Attack("miss", total, 0)
        damage = self.dice.total_of(attacker.damage, attacker, "Damage")
        if critical:
            damage += self.dice.total_of(attacker.damage, attacker, "Critical damage")
        self.hurt(target, max(damage, 0))
        return Attack("critical" if critical else "hit", total, max(damage, 0))

    @rw.action(gm=True)
    def hurt(self, target: Fighter, points: Annotated[int, rw.About(low=0)]) -> None:
        """Take away hit points: a number of them, or a roll such as 2d6."""
        target.hp = max(target.hp - points, 0)

    @rw.derived
    def down(self, fighter: Fighter) -> bool:
        """With no hit points, a fighter is out of the fight."""
        return fighter.hp == 0

    def validate(self, sheet: Fighter) -> None:
        """A slip in the damage dice is caught when it is typed, not in the middle of a fight."""
        notation.check(sheet.damage)

    def demo(self) -> rw.Demo:
        sheets = {
            "warden": {"name": "Warden", "hp": 44, "armour": 18, "aim": 5, "damage": "2d6+3"},
            "brute": {"name": "Brute", "hp": 59, "armour": 11, "aim": 6, "damage": "2d8+4"},
        }
        return rw.Demo(
            title="The Toll Bridge",
            sheets=sheets,
            scene=(
                rw.Move("attack", {"attacker": "warden", "target": "brute"}, "The brute won't stand aside."),
                rw.Move("attack", {"attacker": "brute", "target": "warden", "edge": "disadvantage"}, "The sun is low."),
                rw.Move("hurt", {"target": "brute", "points": {"roll": "1d6"}}, "A plank gives way."),
            ),
        )

    def questions(self) -> list[rw.Question]:
        blows = [{"action": "attack", "args": {"attacker": a, "target": b}} for a, b in ("ab", "ba")]
        duel = {"sheets": {"a": {"aim": 3}, "b": {"damage": "1d8"}}, "steps": blows, "until": "a.down or b.down"}
        return [rw.Question("Does Aim beat a bigger die?", duel | {"measure": "b.down"}, ("attack", "critical_on"))]
