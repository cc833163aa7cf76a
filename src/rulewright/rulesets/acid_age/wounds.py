"""Wounds and bleeding, and damage and healing by the GM's hand."""

from typing import Annotated

from rulewright import About, NotAllowed, action
from rulewright.common.words import counted

from .figures import Figures
from .inputs import AtLeastOne, SkipBleed
from .outcomes import Harm, Treatment, TurnEnd
from .sheets import Combatant, Mob, Wound

WhichWound = Annotated[int | None, About("Which one, counting from the oldest. The default is the worst.", low=1)]


class Wounds(Figures):
    @action(label="Treat a wound")
    def treat(self, target: Combatant, wound: WhichWound = None) -> Treatment:
        """As a minor action, roll a wound's difficulty in dice. Each success lowers it by one."""
        self.must_stand(target)
        wounds = target.wounds
        if not wounds or (wound or 0) > len(wounds):
            raise NotAllowed(f"{target.name} has {counted(len(wounds), 'wound') if wounds else 'no wound to treat'}.")
        if target.treatments >= self.options.treatments_per_turn:
            encounter = self.encounter()
            ending = "End the turn" if encounter and encounter.has(target) else "Bleed, which ends the turn,"
            raise NotAllowed(f"{target.name} has no more tries at a wound this turn. {ending} before trying again.")
        index = wounds.index(max(wounds)) if wound is None else wound - 1
        successes = self.roll_pool(target, wounds[index], "Treating a wound")
        after = wounds[index] - successes
        target.wounds = wounds[:index] + ((after,) if after else ()) + wounds[index + 1 :]
        target.treatments += 1
        return Treatment(successes, wounds[index], after, target.name)

    @action(label="Bleed")
    def end_turn(self, target: Combatant, *, skip_bleed: SkipBleed = False) -> TurnEnd:
        """End a turn outside an encounter: lose Health equal to the wounds' difficulties, and get a new try at one."""
        damage = 0 if skip_bleed else self.bleeding(target)
        self.take_damage(target, damage)
        target.treatments = 0
        if (encounter := self.encounter()) and encounter.turn == target.id:
            encounter.bled = True
        return TurnEnd(damage, target.name)

    @action(gm=True)
    def wound(self, target: Combatant, difficulty: Wound) -> None:
        """Give a wound, which bleeds at the end of each turn."""
        self.gain_wound(target, difficulty)

    @action(gm=True)
    def damage(self, target: Combatant, amount: AtLeastOne) -> Harm:
        """Take Health away. In a mob, damage spills from one figure to the next."""
        return Harm(amount, self.take_damage(target, amount), target.name, isinstance(target, Mob))

    @action(gm=True, basis="ruling")
    def heal(self, target: Combatant, amount: AtLeastOne) -> None:
        """Give Health back. This can raise a figure that is down, but in a mob it mends only the first one standing."""
        if mended := min(amount, self.healable(target)):
            target.damage = min(target.damage, self.max_health(target)) - mended
        elif self.down(target):
            self.tell(f"Nobody in {target.name} is left standing to heal.")

    def healable(self, target: Combatant) -> int:
        """The Health that healing can give back. A mob's fallen figures stay down."""
        if not isinstance(target, Mob):
            return self.max_health(target) - self.health(target)
        return sum(count * self.figure_health(figure) for figure, count in self.standing(target)) - self.health(target)
