"""Well-known rules in stages, each written as it is rolled at the table."""

from typing import Annotated

import rulewright as rw

Count = Annotated[int, rw.About(low=0)]


class Unit(rw.Sheet, kw_only=True):
    troops: Count = 0
    harm: Annotated[Count, rw.About("Taken by the front trooper, who falls at 3.")] = 0


class Wargame(rw.Ruleset):
    name = "wargame"
    kinds = (Unit,)

    @rw.action
    def volley(self, unit: Unit, shots: Count) -> None:
        """Shots hit on 3 or more."""
        return self.then(self.wound, unit, self.dice.successes(shots, 6, 3, None, "Hit"))

    def wound(self, unit: Unit, hits: int) -> None:
        """Hits wound on 4 or more."""
        return self.then(self.save, unit, self.dice.successes(hits, 6, 4, None, "Wound"))

    def save(self, unit: Unit, wounds: int) -> None:
        """Wounds are saved on 5 or more."""
        return self.then(self.damage, unit, wounds - self.dice.successes(wounds, 6, 5, unit, "Save"))

    def damage(self, unit: Unit, wounds: int) -> None:
        """Each wound does a d3 to the front trooper. What is left over when he falls is lost."""
        if wounds and unit.troops:
            unit.harm += self.dice.die(3, None, "Damage")
            if unit.harm >= 3:
                unit.troops, unit.harm = unit.troops - 1, 0
            return self.then(self.damage, unit, wounds - 1)

    @rw.action
    def battle(self, attacker: Unit, defender: Unit) -> None:
        """Up to three troops attack up to two, until one side has none."""
        if attacker.troops and defender.troops:
            return self.then(self.clash, attacker, defender, min(attacker.troops, 3), min(defender.troops, 2))

    def clash(self, attacker: Unit, defender: Unit, attacking: int, defending: int) -> None:
        """Highest die against highest. The defender wins ties."""
        attack = self.dice.faces(attacking, 6, attacker, "Attack", keep=2)
        defence = self.dice.faces(defending, 6, defender, "Defence")
        won = [ours > theirs for ours, theirs in zip(attack, defence, strict=False)]
        return self.then(self.take_losses, attacker, defender, won.count(False), won.count(True))

    def take_losses(self, attacker: Unit, defender: Unit, ours: int, theirs: int) -> None:
        attacker.troops -= ours
        defender.troops -= theirs
        return self.then(self.battle, attacker, defender)


class Player(rw.Sheet, kw_only=True):
    pot: Annotated[Count, rw.About("Points from this turn.")] = 0
    dice_left: Annotated[int, rw.About(low=1, high=6)] = 6


class Zilch(rw.Ruleset):
    name = "zilch"
    kinds = (Player,)

    @rw.action
    def turn(self, player: Player) -> None:
        """Roll the dice that are left."""
        return self.then(self.set_aside, player, scorings(self.dice.faces(player.dice_left, 6, player, "Roll")))

    def set_aside(self, player: Player, ways: tuple[tuple[int, int], ...]) -> None:
        """Set aside dice that score. With none, the pot is lost."""
        if not ways:
            player.pot, player.dice_left = 0, 6
            return None
        points = dict(ways)
        left = self.choose(player, "How many dice are left to roll?", tuple(points))
        player.dice_left = left
        return self.then(self.score, player, points[left])

    def score(self, player: Player, points: int) -> None:
        """A pot of 10,000 wins the game, which ends the turn."""
        player.pot = min(player.pot + points, 10_000)
        return self.then(self.bank_or_roll, player)

    def bank_or_roll(self, player: Player) -> None:
        """A pot of 300 or more may be banked."""
        if player.pot < 300 or (player.pot < 10_000 and not self.choose(player, "Bank?", (True, False))):
            return self.then(self.turn, player)


def scorings(faces: tuple[int, ...]) -> tuple[tuple[int, int], ...]:
    """For each number of dice that could be left to roll, the most points. If all score, all six are rolled again."""
    counts = [faces.count(face) for face in range(1, 7)]
    best = {0: 0}
    for face, count in enumerate(counts, 1):
        for used, points in list(best.items()):
            for more in range(1 if face in (1, 5) else 3, count + 1):
                triple = 1000 if face == 1 else 100 * face
                worth = triple * 2 ** (more - 3) if more >= 3 else more * (100 if face == 1 else 50)
                best[used + more] = max(best.get(used + more, 0), points + worth)
    if len(faces) == 6 and (max(counts) == 1 or counts.count(2) == 3 or sorted(counts)[-2:] == [2, 4]):
        best[6] = max(best.get(6, 0), 1500)
    elif len(faces) == 6 and len(best) == 1:
        best[6] = 500
    return tuple(sorted((len(faces) - used or 6, points) for used, points in best.items() if used))
