"""Moving on the board: running, standing up, and trampling whoever is in the way."""

from typing import Annotated

from rulewright import About, NotAllowed, TooFar, action
from rulewright.common.words import plain
from rulewright.core.board.geometry import Coordinate, to_hundredth

from ..outcomes import Moved, inches
from ..sheets import Combatant
from .inputs import GM
from .reactions import HazardName, Reactions
from .turns import Turns

PRONE = "prone"
"""The condition, in any case."""


def prone(target: Combatant) -> bool:
    return PRONE in map(plain, target.conditions)


class Moving(Reactions, Turns):
    def must_be_on_the_board(self, target: Combatant) -> None:
        if self.board.token(target) is None:
            raise NotAllowed(f"{target.name} is not on the board. The GM can place them.")

    def must_be_free_to_move(self, target: Combatant) -> None:
        if (encounter := self.encounter()) and encounter.turn != target.id:
            raise NotAllowed(f"It is not {target.name}'s turn to move. The GM can place anyone.")
        if "move" in target.spent and encounter:
            raise NotAllowed(f"{target.name} has moved and then acted, and a move can't be on both sides of an action.")

    @action(basis="base", needs=(Turns.must_stand, must_be_on_the_board, must_be_free_to_move))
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
        x, y, fighting = to_hundredth(x), to_hundredth(y), self.encounter() is not None
        distance = self.board.distance_to(target, x, y)
        if fighting and run and "run" not in target.spent:
            self.take_action(target, ends_the_move=False)
            target.spent += ("run",)
        if prone(target):
            self.stand_up(target)
        if fighting:
            self.spend_move(target, distance, f"That is {inches(distance)} away")
        swept = self.still_standing(self.board.in_the_way(target, x, y)) if check else []
        self.board.move(target, x, y)
        for other in self.still_standing(self.board.underfoot(target, x, y)):
            raise NotAllowed(f"A move can pass through {other.name}, but can't end there.")
        reactions = {each.id: self.face_hazard(each, *check) for each in swept} if check else {}
        return Moved(distance, self.move_left(target) if fighting else None, target.name, run, reactions)

    @action(basis="base", needs=(Turns.must_stand, must_be_free_to_move))
    def stand_up(self, target: Combatant) -> None:
        """Stand up from prone, which costs half of the turn's move and clears any condition "prone"."""
        if self.encounter():
            cost = self.cost_of_standing(target)
            self.spend_move(target, cost, f"Standing up takes {inches(cost)}")
        target.conditions = tuple(each for each in target.conditions if plain(each) != PRONE)
        self.tell(f"{target.name} stands up.")

    def spend_move(self, target: Combatant, distance: float, what: str) -> None:
        if distance > (left := self.move_left(target)):
            raise TooFar(f"{what}, and {target.name} has {left:g} left to move.")
        target.moved = to_hundredth(target.moved + distance)

    def cost_of_standing(self, target: Combatant) -> float:
        return to_hundredth(self.full_move(target) * self.options.standing_up)
