"""The steps of a round, as moves from one state to others."""

from collections.abc import Callable
from math import gcd
from typing import Any

from rulewright.common.errors import NotAllowed
from rulewright.odds.branching import Branching
from rulewright.odds.replaying import Effect, Replayer
from rulewright.odds.world import Reach, Slot, World

Moves = tuple[tuple[int, ...], tuple[int, ...], int]
"""What each possible move adds to the state, their weights, and the sum of the weights."""


class Reads:
    """The slots that a condition or a measure reads. A derived value may turn out to read more."""

    def __init__(self) -> None:
        self.slots = 0
        self.reaches: list[Reach] = []

    @property
    def mask(self) -> int:
        mask = self.slots
        for reach in self.reaches:
            mask |= reach.mask
        return mask


class Tally:
    """A running total. Past `cap` no condition can tell its values apart, so it stops there."""

    def __init__(self, slot: Slot, amount: Callable[[int], Any], cap: float | None) -> None:
        self.slot, self.amount, self.cap = slot, amount, cap

    def add(self, state: int) -> int:
        amount = self.amount(state)
        if not amount:
            return state
        total = self.slot.read(state) + amount
        return self.slot.write(state, total if self.cap is None else min(total, self.cap))


class Stage:
    """One step of the round. Without a `replayer` it is the round's end, which only keeps tallies."""

    def __init__(self, world: World, number: int, replayer: Replayer | None) -> None:
        self.world, self.number, self.replayer = world, number, replayer
        self.when: Callable[[int], Any] | None = None
        self.tallies: list[Tally] = []
        self.reads = Reads()
        self.outcome: Slot | None = None
        """The outcome's wanted fields, or None if the step was not played."""
        self.forgets = 0
        """The outcomes that nothing reads after this step. Clearing them lets states merge."""
        self.refusal = ""
        self.mask = 0
        self.known: dict[int, Moves] = {}

    @property
    def touches(self) -> int:
        """Every slot that the step may read or change."""
        return self.reads.mask | self.forgets | (self.replayer.reach.mask if self.replayer else 0)

    def start_over(self) -> None:
        self.refusal, self.mask = "", self.touches
        self.known.clear()

    def moves(self, state: int, dice: Branching) -> Moves:
        """Every way that the step can go. The answer holds for all states that are the same under `mask`."""
        weights: dict[int, int] = {}
        if self.replayer is None or (self.when and not self.when(state)):
            weights[self.after(state, None) - state] = 1
        else:
            for effect, weight in self.replayer.effects(state, dice.every_way):
                move = self.after(state, effect) - state
                weights[move] = weights.get(move, 0) + weight
        self.world.budget.spend(4 + len(weights) * (0.7 + 3 * len(self.tallies)))
        shares = tuple(weights.values())
        if (common := gcd(shares[-1], *shares)) > 1:  # the two ends often share nothing, which settles it at once
            shares = tuple([share // common for share in shares])
        if self.mask != (touches := self.touches):
            self.mask = touches
            self.known.clear()
        moves = self.known[state & self.mask] = tuple(weights), shares, sum(shares)
        return moves

    def after(self, state: int, effect: Effect | None) -> int:
        """The state that an effect leads to. None is a step whose condition didn't hold."""
        new, fields = state, None
        if isinstance(effect, tuple):
            try:
                for edit in effect[0]:
                    new += edit[state & edit.mask]
                fields = effect[1]
            except NotAllowed as refusal:
                new, self.refusal = state, self.refusal or str(refusal)
        elif effect is not None:
            self.refusal = self.refusal or effect
        if self.outcome is not None:
            new = self.outcome.write(new, fields)
        if self.tallies and (fields is not None or self.replayer is None):
            for tally in self.tallies:
                new = tally.add(new)
        return new & ~self.forgets if self.forgets else new
