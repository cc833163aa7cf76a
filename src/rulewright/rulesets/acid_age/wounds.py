"""Wounds and bleeding, and damage and healing by the GM's hand."""

from typing import Annotated

from rulewright import About, NotAllowed, action
from rulewright.common.words import counted

from .figures import Figures
from .inputs import AtLeastOne, SkipBleed
from .outcomes import Harm, Treatment, TurnEnd
from .sheets import Combatant, Mob, Wound

WhichWound = Annotated[int | None, About("Its position. The default is the worst.", low=1)]


class Wounds(Figures):
    @action(label="Treat a wound")
    def treat(self, target: Combatant, wound: WhichWound = None) -> Treatment:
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
    def damage(self, target: Combatant, amount: AtLeastOne) -> Harm:
        """Take Health away. In a mob, damage spills from one figure to the next."""
        return Harm(amount, self.take_damage(target, amount), target.name, isinstance(target, Mob))

    @action(gm=True, basis="ruling")
    def heal(self, target: Combatant, amount: AtLeastOne) -> None:
        """Give Health back. This can raise a figure that is down, but in a mob it mends only the first one standing."""
        if not isinstance(target, Mob):
            target.damage = max(0, target.damage - amount)
        elif standing := self.standing(target):
            unhurt = sum(count * self.figure_health(figure) for figure, count in standing)
            target.damage -= min(amount, unhurt - self.health(target))
