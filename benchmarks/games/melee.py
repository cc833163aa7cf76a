"""A d20 fight of two sides, written plainly: with no stages, and no derived values."""

from typing import Annotated

import rulewright as rw


class Fighter(rw.Sheet, kw_only=True):
    side: str = ""
    hp: Annotated[int, rw.About(low=0)] = 10
    armour: int = 12
    aim: int = 0
    sides: int = 8
    bonus: int = 0


class Melee(rw.Ruleset):
    name = "melee"
    kinds = (Fighter,)

    @rw.action
    def attack(self, fighter: Fighter) -> None:
        """Attack the first foe who is standing. A 1 misses, and a 20 rolls the damage twice."""
        foes = [each for each in self.records.all(Fighter) if each.side != fighter.side and each.hp]
        if not fighter.hp or not foes:
            return
        face = self.dice.die(20, fighter, "Attack")
        if face == 20 or (face > 1 and face + fighter.aim >= foes[0].armour):
            times = 2 if face == 20 else 1
            damage = self.dice.total(times, fighter.sides, fighter, "Damage") + times * fighter.bonus
            foes[0].hp = max(0, foes[0].hp - damage)
