"""Moving on the board: running, standing up, and trampling whoever is in the way."""

from math import hypot, trunc
from typing import Annotated

from rulewright import About, NotAllowed, TooFar, action, has_condition
from rulewright.common.words import in_inches
from rulewright.core.board.geometry import Coordinate, to_hundredth
from rulewright.core.board.records import Token
from rulewright.core.conditions import is_called

from ..outcomes import Approach, Moved
from ..sheets import Combatant, Figure, Inches
from .figures import Figures
from .inputs import GM
from .reactions import HazardName, Reactions

PRONE = "prone"
_ROUNDING = 0.02
"""How far short a slanting move can fall, since places are kept to a hundredth."""


class Moving(Reactions):
    def must_be_on_the_board(self, target: Combatant) -> None:
        self.board.placed(target)

    def must_be_free_to_move(self, target: Combatant) -> None:
        if (encounter := self.encounter()) and encounter.turn != target.id:
            raise NotAllowed(f"It is not {target.name}'s turn to move. The GM can place anyone.")
        if "move" in target.spent and encounter:
            raise NotAllowed(f"{target.name} has moved and then acted, and a move can't be on both sides of an action.")

    @action(basis="base", needs=(Figures.must_stand, must_be_on_the_board, must_be_free_to_move))
    def move(
        self,
        target: Combatant,
        x: Coordinate,
        y: Coordinate,
        *,
        run: Annotated[bool, About("Spend the action for half as much again.")] = False,
        hazard: Annotated[HazardName | None, About("Whoever it sweeps over makes this Reaction Check."), GM] = None,
    ) -> Moved:
        """Go in a straight line, as far as what is left of the turn's move. One that is prone stands up first."""
        check = None if hazard is None else self._named_hazard(hazard)
        swept = self.still_standing(self.board.in_the_way(target, x, y)) if check else []
        distance = self.go_to(target, x, y, run=run)
        self.must_have_room(target, x, y)
        reactions = {each.id: self.face_hazard(each, *check) for each in swept} if check else {}
        return Moved(distance, self.move_left(target) if self.encounter() else None, target.name, run, reactions)

    @action(basis="ruling", needs=(Figures.must_stand, must_be_on_the_board, must_be_free_to_move))
    def close_in(
        self,
        target: Combatant,
        foe: Annotated[Combatant, About(foe=True)],
        *,
        range: Annotated[Inches | None, About("How near to get. The default is its longest range.")] = None,
        overlap: Annotated[bool, About("It may end on top of another."), GM] = False,
    ) -> Approach:
        """Go one turn's way straight towards a foe, until it is in range. If a move isn't enough, run."""
        self.must_stand(foe)
        own, other, gap = self.board.token(target), self.board.token(foe), self.board.distance(target, foe) or 0
        lacking = to_hundredth(gap - (self.longest_range(target) if range is None else range))
        if own is None or other is None or lacking <= 0:
            return Approach(0, gap, False, target.name, foe.name)
        walk, run = self.may_go(target), self.may_go(target, running=True)
        running = lacking > walk and run > walk
        most = run if running else walk
        x, y = _towards(own, other, min(lacking + _ROUNDING, gap, most))
        distance = self.go_to(target, x, y, run=running)
        if not overlap:
            self.must_have_room(target, x, y)
        return Approach(distance, self.board.distance(target, foe) or 0, running, target.name, foe.name)

    @action(basis="base", needs=(Figures.must_stand, must_be_free_to_move))
    def stand_up(self, target: Combatant) -> None:
        """Stand up from prone, which costs half of the turn's move and clears any condition "prone"."""
        if self.encounter():
            cost = self.cost_of_standing(target)
            self.spend_move(target, cost, f"Standing up takes {in_inches(cost)}")
        target.conditions = tuple(each for each in target.conditions if not is_called(each, PRONE))
        self.tell(f"{target.name} stands up.")

    def go_to(self, target: Combatant, x: float, y: float, *, run: bool) -> float:
        """In an encounter, a move comes out of the turn, and a run takes its action. Gives the distance."""
        fighting, distance = self.encounter() is not None, self.board.distance_to(target, x, y)
        if fighting and run and "run" not in target.spent:
            self.take_action(target, ends_the_move=False)
            target.spent += ("run",)
        if has_condition(target, PRONE):
            self.stand_up(target)
        if fighting:
            self.spend_move(target, distance, f"That is {in_inches(distance)} away")
        self.board.move(target, x, y)
        return distance

    def must_have_room(self, target: Combatant, x: float, y: float) -> None:
        if others := self.still_standing(self.board.underfoot(target, x, y)):
            raise NotAllowed(f"A move can pass through {others[0].name}, but can't end there.")

    def may_go(self, target: Combatant, *, running: bool = False) -> float:
        """How far it can get in this turn, or in a whole one outside an encounter. A run needs the action."""
        if self.encounter():
            left = self.move_left(target, running=running and "action" not in target.spent)
        else:
            left = self.full_move(target) * (1 + self.options.run_bonus * running)
        return max(0, to_hundredth(left - (self.cost_of_standing(target) if has_condition(target, PRONE) else 0)))

    def longest_range(self, target: Combatant) -> float:
        items = self.carried_items(target) if isinstance(target, Figure) else []
        ranges = [each.range for each in target.attacks] + [each.range for each in items if not each.broken]
        return max([self.options.reach, *filter(None, ranges)])

    def spend_move(self, target: Combatant, distance: float, what: str) -> None:
        if distance > (left := self.move_left(target)):
            raise TooFar(f"{what}, and {target.name} has {left:g} left to move.")
        target.moved = to_hundredth(target.moved + distance)

    def cost_of_standing(self, target: Combatant) -> float:
        return to_hundredth(self.full_move(target) * self.options.standing_up)


def _towards(start: Token, goal: Token, distance: float) -> tuple[float, float]:
    """The place that is so far along the way, and never further."""
    share = distance / hypot(goal.x - start.x, goal.y - start.y)
    across, down = (trunc(round(100 * share * way, 6)) / 100 for way in (goal.x - start.x, goal.y - start.y))
    return start.x + across, start.y + down
