"""Wounds and bleeding, and damage, healing and rest by the GM's hand."""

from collections.abc import Iterable
from typing import Annotated

from rulewright import About, NotAllowed, action, in_any_order
from rulewright.common.words import counted, listed

from ..outcomes import Harm, Treatment, TurnEnd
from ..sheets import Combatant, Figure, Mob, Wound
from .figures import Figures
from .inputs import AtLeastOne, SkipBleed

WhichWound = Annotated[
    int | str | None,
    About(
        "The wound itself, such as D2, or its position from the oldest. The default is the worst.",
        positions=lambda _, target: wound_names(target.wounds),
    ),
]


def wound_names(wounds: Iterable[int]) -> list[str]:
    return [f"D{wound}" for wound in wounds]


class Wounds(Figures):
    def must_have_a_try(self, target: Combatant) -> None:
        if not self.bleeding(target):
            raise NotAllowed(f"{target.name} has no wound to treat.")
        if target.treatments >= self.options.treatments_per_turn:
            encounter = self.encounter()
            ending = "End the turn" if encounter and encounter.has(target) else "Bleed, which ends the turn,"
            raise NotAllowed(f"{target.name} has no more tries at a wound this turn. {ending} before trying again.")

    @action(label="Treat a wound", needs=(Figures.must_stand, must_have_a_try))
    def treat(self, target: Combatant, wound: WhichWound = None) -> Treatment:
        """As a minor action, roll a wound's difficulty in dice. Each success lowers it by one."""
        wounds = target.wounds if isinstance(wound, int) else in_any_order(target.wounds)
        index = self.find_wound(target, wounds, wound)
        successes = self.roll_pool(target, wounds[index], "Treating a wound")
        after = wounds[index] - successes
        target.wounds = wounds[:index] + ((after,) if after else ()) + wounds[index + 1 :]
        target.treatments += 1
        return Treatment(successes, wounds[index], after, target.name)

    @action(label="Bleed")
    def end_turn(self, target: Combatant, *, skip_bleed: SkipBleed = False) -> TurnEnd:
        """End a turn outside an encounter: lose Health equal to the wounds' difficulties, and get a new try at one."""
        damage = 0 if skip_bleed else self.bleeding(target)
        down = damage > 0 and self.down(target)
        self.take_damage(target, damage)
        target.treatments = 0
        if not skip_bleed or not (encounter := self.encounter()) or not encounter.bled:  # or its turn has ended already
            self.pass_round(target)
        if (encounter := self.encounter()) and encounter.turn == target.id:
            encounter.bled = True
        return TurnEnd(damage, target.name, down)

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

    @action(gm=True, basis="ruling")
    def rest(self, target: Combatant) -> None:
        """Give one that is standing all its Health and Willpower, and close its wounds. The fallen stay down."""
        if self.down(target):
            self.tell(f"{target.name} is down, and rest doesn't raise the fallen.")
            return
        target.damage -= self.healable(target)
        target.wounds, target.treatments = (), 0
        if isinstance(target, Figure):
            target.drained = 0
        self.tell(f"{target.name} rests.")

    def find_wound(self, target: Combatant, wounds: tuple[int, ...], wound: int | str | None) -> int:
        """Where a wound is among the target's. Of equal wounds, the oldest is meant."""
        if wound is None:
            return wounds.index(max(wounds))
        if isinstance(wound, int):
            if wound > len(wounds):
                raise NotAllowed(f"{target.name} has {counted(len(wounds), 'wound')}.")
            return wound - 1
        names = wound_names(wounds)
        if wound.upper() not in names:
            raise NotAllowed(f"{target.name} has no {wound} wound. Choose {listed(dict.fromkeys(names), 'or')}.")
        return names.index(wound.upper())

    def healable(self, target: Combatant) -> int:
        """The Health that healing can give back. A mob's fallen figures stay down."""
        if not isinstance(target, Mob):
            return self.max_health(target) - self.health(target)
        return sum(count * self.figure_health(figure) for figure, count in self.standing(target)) - self.health(target)
