"""Plain rolls, attacks, wounds, damage and Willpower."""

from typing import Annotated

from rulewright import About, Invalid, Name, NotAllowed, action
from rulewright.common.words import counted
from rulewright.rulesets.acid_age.figures import Involved
from rulewright.rulesets.acid_age.outcomes import Check, Harm, Resistance, Strike, Treatment, TurnEnd
from rulewright.rulesets.acid_age.reactions import GM, Reactions, named
from rulewright.rulesets.acid_age.sheets import (
    MOST,
    Attack,
    Bonus,
    Combatant,
    DefenseModifier,
    Figure,
    Inches,
    Mob,
    Stat,
    Wound,
)

Some = Annotated[int, About(low=1)]
AttackName = Annotated[Name, About("An attack on its sheet.", among=lambda _, it: [each.name for each in it.attacks])]
SkipBleed = Annotated[bool, About("The wounds don't bleed this time.", gm=True)]
Distance = Annotated[Inches | None, About("Inches to the target. With none given, it is in range.")]

_PLAIN_ATTACK = Attack("")


class Fighting(Reactions):
    @action(basis="base")
    def check(
        self, target: Combatant, stat: Stat, *, bonus: Annotated[Bonus, GM] = 0, involved: Involved = None
    ) -> Check:
        """Roll a stat's dice, and count the successes."""
        self.must_stand(target)
        dice = self.pool(target, stat, bonus, involved)
        return Check(self.roll_pool(target, dice, "Check"), target.name, stat, dice)

    @action(basis="inferred")
    def attack(
        self,
        attacker: Combatant,
        target: Combatant,
        using: AttackName | None = None,
        *,
        stat: Annotated[Stat | None, About("The default is Fierce, or the named attack's.")] = None,
        bonus: Annotated[Bonus, GM] = 0,
        involved: Involved = None,
        distance: Distance = None,
        range: Annotated[Inches | None, About("The default is Reach, or the named attack's."), GM] = None,
        defense_modifier: Annotated[DefenseModifier, GM] = 0,
        wound: Annotated[Wound | None, About("The wound that any damage leaves."), GM] = None,
    ) -> Strike:
        """Roll to hit. The target rolls a die for each hit, blocks one at its Defense or more, and takes the rest."""
        if attacker is target:
            raise Invalid(f"target: {attacker.name} can't attack itself.")
        weapon = (
            _PLAIN_ATTACK if using is None else named(f"attack of {attacker.name}'s called", using, attacker.attacks)
        )
        self.must_stand(attacker)
        self.must_stand(target)
        self.must_reach(distance, weapon.range if range is None else range)
        stat, wound = stat or weapon.stat, wound or weapon.wound
        dice = self.pool(attacker, stat, weapon.bonus + bonus, involved)
        hits = self.roll_pool(attacker, dice, "Attack")
        defense = max(self.options.min_defense, self.defense(target) + weapon.defense_modifier + defense_modifier)
        blocked = self.block(target, hits, defense, "Defense")
        damage = (hits - blocked) * self.options.damage_per_hit
        lost = self.take_damage(target, damage)
        if damage and wound:
            self.gain_wound(target, wound)
        mob = isinstance(target, Mob)
        return Strike(hits, defense, blocked, damage, lost, attacker.name, target.name, weapon.name, stat, dice, mob)

    @action(basis="base")
    def resist(self, target: Figure, hits: Annotated[Some, About(high=MOST)]) -> Resistance:
        """Roll a die for each hit on the mind. Each at Resolve or more blocks one, and the rest drain Willpower."""
        self.must_stand(target)
        resolve = self.resolve(target)
        blocked = self.block(target, hits, resolve, "Resolve")
        self.drain(target, hits - blocked)
        return Resistance(resolve, blocked, hits - blocked, target.name)

    @action(label="Treat a wound")
    def treat(
        self, target: Combatant, wound: Annotated[Some | None, About("Its position. The default is the worst.")] = None
    ) -> Treatment:
        """As a minor action, roll a wound's difficulty in dice. Each success lowers it by one."""
        self.must_stand(target)
        wounds = target.wounds
        if not wounds or (wound or 0) > len(wounds):
            raise NotAllowed(f"{target.name} has {counted(len(wounds), 'wound') if wounds else 'no wound to treat'}.")
        if target.treatments >= self.options.treatments_per_turn:
            raise NotAllowed(f"{target.name} has no more tries at a wound this turn.")
        index = wounds.index(max(wounds)) if wound is None else wound - 1
        successes = self.roll_pool(target, wounds[index], "Treating a wound")
        after = wounds[index] - successes
        target.wounds = wounds[:index] + ((after,) if after else ()) + wounds[index + 1 :]
        target.treatments += 1
        return Treatment(successes, wounds[index], after, target.name)

    @action(label="Bleed")
    def end_turn(self, target: Combatant, *, skip_bleed: SkipBleed = False) -> TurnEnd:
        """Lose Health equal to the wounds' difficulties. In an encounter, `next` does this and moves on."""
        damage = 0 if skip_bleed else self.bleeding(target)
        self.take_damage(target, damage)
        target.treatments = 0
        return TurnEnd(damage, target.name)

    @action(gm=True)
    def wound(self, target: Combatant, difficulty: Wound) -> None:
        """Give a wound, which bleeds at the end of each turn."""
        self.gain_wound(target, difficulty)

    @action(gm=True)
    def damage(self, target: Combatant, amount: Some) -> Harm:
        """Take Health away. In a mob, damage spills from one figure to the next."""
        return Harm(amount, self.take_damage(target, amount), target.name, isinstance(target, Mob))

    @action(gm=True, basis="ruling")
    def heal(self, target: Combatant, amount: Some) -> None:
        """Give Health back. This can raise a figure that is down, but in a mob it mends only the first one standing."""
        if isinstance(target, Mob) and self.down(target):
            return
        beyond_help = self.fallen_health(target) if isinstance(target, Mob) else 0
        target.damage = max(beyond_help, target.damage - amount)

    @action(basis="base", label="Spend Willpower")
    def spend_willpower(self, target: Figure, amount: Some = 1) -> None:
        """Spend Willpower that the figure has."""
        self.pay_willpower(target, amount)

    @action(gm=True, basis="base", label="Restore Willpower")
    def restore_willpower(
        self, target: Figure, amount: Annotated[Some | None, About("The default is all of it.")] = None
    ) -> None:
        """Give Willpower back."""
        target.drained = 0 if amount is None else max(0, min(target.drained, self.max_willpower(target)) - amount)

    def block(self, target: Combatant, hits: int, needs: int, purpose: str) -> int:
        """The target rolls a die for each hit, and each die that is high enough blocks one."""
        return self.dice.successes(hits, self.options.die, needs, target, purpose)

    def must_reach(self, distance: float | None, range: float | None) -> None:
        """A target must be within range, which is Reach unless one is listed."""
        limit = self.options.reach if range is None else range
        if distance is not None and distance > limit:
            what = "Reach" if range is None else "the range"
            raise NotAllowed(f"The distance is {distance:g} in, and {what} is {limit:g} in.")
