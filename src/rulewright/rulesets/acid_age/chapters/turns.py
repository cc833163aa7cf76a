"""What is left of a turn: the move and the action. The minor action is a try at a wound."""

from rulewright.core.board.geometry import to_hundredth
from rulewright.core.clocks_and_lists import left_out

from ..sheets import Combatant, Figure
from .figures import Figures


class Turns(Figures):
    def take_action(self, target: Combatant, *, ends_the_move: bool = True) -> None:
        """A turn has one action, which ends any move that came before it. Any other is allowed, with a notice."""
        if left_out(target.spent):  # only a move depends on it, so the odds of a fight without one needn't keep it
            return
        if (encounter := self.encounter()) is None:
            return
        if encounter.turn != target.id:
            self.tell(f"{target.name} is acting out of turn.")
            return
        if "action" in target.spent:
            self.tell(f"{target.name} is taking a second action this turn.")
        else:
            target.spent += ("action",)
        if ends_the_move and target.moved and "move" not in target.spent:
            target.spent += ("move",)

    def clear_turn(self, target: Combatant) -> None:
        if not (left_out(target.moved) and left_out(target.spent)):
            target.moved, target.spent = 0, ()

    def full_move(self, target: Combatant) -> float:
        """A figure moves its Speed in inches. A mob has the Speed of its slowest standing figure."""
        if isinstance(target, Figure):
            speed = self.speed(target)
        else:
            speed = min([self.figure_speed(figure) for figure, _ in self.standing(target)], default=0)
        return speed * self.options.inches_per_speed

    def move_left(self, target: Combatant, *, running: bool = False) -> float:
        """The inches that are left in this turn. Running adds half as much again, once."""
        if "move" in target.spent:
            return 0
        run = self.options.run_bonus if running or "run" in target.spent else 0
        return max(0, to_hundredth(self.full_move(target) * (1 + run) - target.moved))
