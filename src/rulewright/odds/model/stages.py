"""The steps of a round: a condition, an action and any running totals, as moves from one state to others."""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import Struct

from rulewright.odds.model.memo import Memo
from rulewright.odds.model.states import Feature, Patch, StateSpace, Variable, View, as_bits
from rulewright.odds.model.transitions import Effect, Lottery, Transitions

_NOT_PLAYED: Lottery = ((Effect(), 1),)
_NOTHING_TO_DO: Lottery = ((Effect(outcome=()), 1),)


class Branch:
    """The moves out of a state, with their weights. It serves every state that a step can't tell apart."""

    __slots__ = ("moves", "patches", "refusal", "step", "total", "weights")

    def __init__(self, weights: Mapping[Patch, int], step: int = 0, refusal: str = "") -> None:
        self.patches, self.weights = tuple(weights), tuple(weights.values())
        self.moves = tuple(map(as_bits, self.patches))
        self.total = sum(self.weights) or 1
        self.step, self.refusal = step, refusal


END = Branch({})
"""Where a run stops."""


class After:
    """A view of the state that a move leads to, with the outcome that led there."""

    def __init__(self, view: View, patch: Mapping[Variable, int], outcome: Mapping[str, Any]) -> None:
        self._view, self._patch, self.outcome = view, patch, outcome

    def read(self, feature: Feature) -> Any:
        if isinstance(feature, Variable):
            return feature.values[self._patch[feature]] if feature in self._patch else self._view.read(feature)
        keep, bits = as_bits(tuple(self._patch.items()))
        value = feature.read(self._view.state & keep | bits)
        for variable in feature.variables():
            if variable.values and variable not in self._patch:
                self._view.read(variable)
        return value


class Tally(Struct, frozen=True):
    """A running total. `fold` gives one value for all those that no condition can tell apart."""

    variable: Variable
    amount: Callable[[After], Any]
    fold: Callable[[Any], Any]


class Stage(Memo):
    """One place in the round, as the branch that it gives in each state. With no action, it only keeps tallies."""

    def __init__(self, space: StateSpace, step: int, transitions: Transitions | None) -> None:
        super().__init__(space, self.branch)
        self.step, self.transitions = step, transitions
        self.when: Memo | None = None
        self.tallies: list[Tally] = []
        self.outcome: dict[str, Variable] = {}
        """Where the outcome's fields are kept for what comes later. They are None if the step was not played."""
        self.forgets: list[Variable] = []
        """Outcomes that nothing reads after this step. Clearing them lets states merge."""
        self.sheets: set[str] = set(transitions.ids if transitions else ())
        """The ids of the sheets that the step's text names."""
        self.writes: set[Variable] = set()

    def branch(self, view: View, play: Callable[[Transitions], Lottery] | None = None) -> Branch:
        """The branch in one state. `play` stands in for the memoised transitions."""
        if self.transitions is None:
            lottery = _NOTHING_TO_DO
        elif self.when is not None and not view.read(self.when):
            lottery = _NOT_PLAYED
        else:
            lottery = play(self.transitions) if play else view.read(self.transitions)
        weights: dict[Patch, int] = {}
        refusal = ""
        for effect, weight in lottery:
            patch = self._patch(view, effect) if self.tallies or self.outcome or self.forgets else effect.patch
            weights[patch] = weights.get(patch, 0) + weight
            refusal = refusal or effect.refusal
        self.writes.update([variable for patch in weights for variable, _ in patch])
        self.space.budget.spend(10 + len(lottery) * (2 + 3 * len(self.tallies)))
        return Branch(weights, self.step, refusal)

    def _patch(self, view: View, effect: Effect) -> Patch:
        patch = dict(effect.patch)
        outcome = dict(zip(self.transitions.wanted, effect.outcome or (), strict=False)) if self.transitions else {}
        after = After(view, patch, outcome)
        for tally in self.tallies if effect.outcome is not None else ():
            if amount := tally.amount(after):
                patch[tally.variable] = tally.variable.write(tally.fold(after.read(tally.variable) + amount))
        for variable in self.forgets:
            patch[variable] = variable.write(None)
        for name, variable in self.outcome.items():
            patch[variable] = variable.write(outcome.get(name))
        return tuple(patch.items())
