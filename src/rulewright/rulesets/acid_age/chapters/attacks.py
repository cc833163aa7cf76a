"""Plain rolls, and attacks on Health and on Willpower."""

from typing import Annotated

from rulewright import About, Invalid, Name, action
from rulewright.common.words import plain

from ..outcomes import Check, Resistance, Strike
from ..sheets import MOST, Attack, Bonus, Combatant, DefenseModifier, Figure, Inches, Mob, Stat, Wound
from .figures import Figures
from .inputs import GM, AtLeastOne, Distance, Involved, named
from .items import Items, UsedItem
from .turns import Turns

AttackName = Annotated[Name, About("An attack on its sheet.", among=lambda _, it: [each.name for each in it.attacks])]

_UNARMED = Attack("")


class Attacks(Items, Turns):
    def weapon(self, attacker: Combatant, target: Combatant, using: str | None) -> Attack:
        """The named attack that is made on another, or with no name, a plain one."""
        if attacker is target:
            raise Invalid(f"{attacker.name} can't attack itself. Choose another target.")
        return _UNARMED if using is None else named(f"attack of {attacker.name}'s called", using, attacker.attacks)

    @action(basis="base", needs=Figures.must_stand)
    def check(
        self,
        target: Combatant,
        stat: Stat,
        *,
        item: UsedItem = None,
        bonus: Annotated[Bonus, GM] = 0,
        involved: Involved = None,
    ) -> Check:
        """Roll a stat's dice, and count the successes."""
        dice, successes, used = self.roll_stat(target, stat, bonus, involved, item, "Check")
        return Check(successes, target.name, stat, dice, used.worn if used else 0, used)

    @action(basis="inferred", needs=(weapon, Figures.must_stand))
    def attack(
        self,
        attacker: Combatant,
        target: Annotated[Combatant, About(foe=True)],
        using: AttackName | None = None,
        *,
        item: UsedItem = None,
        stat: Annotated[Stat | None, About("The default is Fierce, or the named attack's.")] = None,
        bonus: Annotated[Bonus, GM] = 0,
        involved: Involved = None,
        distance: Distance = None,
        range: Annotated[Inches | None, About("The default is the named attack's, the item's, or Reach."), GM] = None,
        defense_modifier: Annotated[DefenseModifier, GM] = 0,
        wound: Annotated[Wound | None, About("The wound that any damage leaves."), GM] = None,
    ) -> Strike:
        """Roll to hit. The target rolls a die for each hit, blocks one at its Defense or more, and takes the rest."""
        weapon = self.weapon(attacker, target, using)
        self.must_stand(target)
        range = self.range_of(attacker, weapon, item) if range is None else range
        self.must_reach(self.how_far(attacker, target, distance), range)
        self.take_action(attacker)
        stat, wound = stat or weapon.stat, wound or weapon.wound
        dice, hits, used = self.roll_stat(attacker, stat, weapon.bonus + bonus, involved, item, "Attack")
        defense = max(self.options.min_defense, self.defense(target) + weapon.defense_modifier + defense_modifier)
        blocked = self.block(target, hits, defense, "Defense")
        damage = (hits - blocked) * self.options.damage_per_hit
        lost = self.take_damage(target, damage)
        if damage and wound:
            self.gain_wound(target, wound)
        mob, worn = isinstance(target, Mob), used.worn if used else 0
        return Strike(
            hits, defense, blocked, damage, lost, attacker.name, target.name, weapon.name, stat, dice, mob, worn, used
        )

    def range_of(self, attacker: Combatant, weapon: Attack, item: str | None) -> float | None:
        """A named attack's range, or else its item's. None is Reach."""
        if weapon.range is None and item is not None:
            return self.usable_item(attacker, item)[1].range
        return weapon.range

    @action(gm=True, basis="base")
    def add_attack(
        self,
        target: Combatant,
        name: Name,
        *,
        stat: Stat = "fierce",
        bonus: Bonus = 0,
        range: Inches | None = None,
        defense_modifier: DefenseModifier = 0,
        wound: Wound | None = None,
    ) -> None:
        """Put a named attack on a sheet, in place of any with that name."""
        others = tuple(each for each in target.attacks if plain(each.name) != plain(name))
        target.attacks = (*others, Attack(name, stat, bonus, range, defense_modifier, wound))

    @action(basis="base", needs=Figures.must_stand)
    def resist(self, target: Figure, hits: Annotated[AtLeastOne, About(high=MOST)]) -> Resistance:
        """Roll a die for each hit on the mind. Each at Resolve or more blocks one, and the rest drain Willpower."""
        resolve = self.resolve(target)
        blocked = self.block(target, hits, resolve, "Resolve")
        self.drain(target, hits - blocked)
        return Resistance(resolve, blocked, hits - blocked, target.name)

    @action(basis="base", label="Spend Willpower")
    def spend_willpower(self, target: Figure, amount: AtLeastOne = 1) -> None:
        """Spend Willpower that the figure has."""
        self.pay_willpower(target, amount)

    @action(gm=True, basis="base", label="Restore Willpower")
    def restore_willpower(
        self, target: Figure, amount: Annotated[AtLeastOne | None, About("The default is all of it.")] = None
    ) -> None:
        """Give Willpower back."""
        target.drained = 0 if amount is None else max(0, min(target.drained, self.max_willpower(target)) - amount)

    def block(self, target: Combatant, hits: int, needs: int, purpose: str) -> int:
        """The target rolls a die for each hit, and each die that is high enough blocks one."""
        return self.dice.successes(hits, self.options.die, needs, target, purpose)
