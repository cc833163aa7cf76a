"""Taking Control of a creature, which is then a minion until its Willpower is gone."""

from typing import Annotated

from rulewright import About, Invalid, action

from ..outcomes import Control
from ..sheets import MOST, Carrier, Figure, Stat
from .attacks import Attacks
from .encounters import Encounters
from .inputs import Distance


class TakingControl(Attacks, Encounters):
    @action(basis="base", needs=Attacks.must_stand)
    def take_control(
        self,
        figure: Figure,
        target: Annotated[Figure, About(foe=True)],
        stat: Stat = "primal",
        *,
        level: Annotated[int, About("The most Willpower that it can be given.", low=1, high=MOST)] = 1,
        distance: Distance = None,
    ) -> Control:
        """Roll against Resolve. Successes drain the target's Willpower, and once it has none, restore it as yours."""
        if figure is target:
            raise Invalid(f"{figure.name} can't take control of itself. Choose another target.")
        self.must_stand(target)
        self.must_reach(self.how_far(figure, target, distance), self.options.control_range)
        self.take_action(figure)
        dice, successes, _ = self.roll_stat(figure, stat, 0, None, None, "Taking Control")
        resolve = self.resolve(target)
        blocked = self.block(target, successes, resolve, "Resolve")
        drained = restored = 0
        if self.willpower(target) and target.controlled_by != self.records.add(figure).id:
            drained = successes - blocked
            self.drain(target, drained)
            if not self.willpower(target):
                self.go_wild(target)
        elif restored := self.restore_up_to(target, successes - blocked, level):
            self.become_minion(target, figure)
        return Control(successes, blocked, drained, restored, resolve, figure.name, target.name, stat, dice)

    def restore_up_to(self, target: Figure, amount: int, level: int) -> int:
        """Willpower comes back until there is `level` of it, or its maximum. Gives how much."""
        has, most = self.willpower(target), self.max_willpower(target)
        restored = max(0, min(amount, min(level, most) - has))
        if restored:
            target.drained = most - has - restored
        return restored

    def become_minion(self, target: Figure, controller: Figure) -> None:
        """It acts with its controller, from this encounter on."""
        if target.controlled_by == self.records.add(controller).id:
            return
        self.records.add(target).controlled_by = controller.id
        self.tell(f"{target.name} is now under {controller.name}'s control.")
        if (encounter := self.encounter()) and encounter.has(controller):
            self.follow(encounter, target, controller)
        elif encounter:
            self.act_alone(encounter, target)

    def after_removing(self, sheet: Carrier) -> None:
        """Its minions are their own again, and not those of whoever next has its id."""
        for each in self.records.all(Figure) if isinstance(sheet, Figure) else ():
            if each.controlled_by == sheet.id:
                each.controlled_by = None

    def go_wild(self, figure: Figure) -> None:
        """With no Willpower left, it is nobody's ally."""
        figure.controlled_by = None
        self.tell(f"{figure.name} is wild.")
        if encounter := self.encounter():
            self.act_alone(encounter, figure)
