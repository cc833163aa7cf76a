"""The steps of a round: conditions, actions and running totals, as moves from one state to others."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from operator import attrgetter
from typing import Any

from msgspec import Struct

from rulewright.core.run.choices import Choice
from rulewright.odds.model.rules.effects import Effect, Effects, Lottery
from rulewright.odds.model.rules.memo import Memo
from rulewright.odds.model.rules.transitions import UNLISTED, Transitions
from rulewright.odds.model.states import Feature, Patch, StateSpace, StateView, Variable, as_bits

_NOTHING_TO_DO = Lottery(((Effect(outcome=()), 1),))

Move = tuple[Patch, Any]
"""What it sets, and its reward: what it adds to a measured total that is not kept in the state."""


class Branch:
    """The moves out of a state. It serves every state that a step can't tell apart.

    With a `choice` there is a move for each option. Otherwise the dice pick one, by its weight.
    """

    def __init__(self, moves: Sequence[Move] = (), weights: Sequence[int] = (), step: int = 0) -> None:
        self.moves, self.weights, self.total, self.step = moves, weights, sum(weights) or 1, step
        self.refusal = ""
        self.asked: tuple[Choice, ...] = ()
        self.choice: Choice | None = None
        self.so_far: Sequence[tuple[Any, ...]] = [()] * len(moves)
        """For each move that leads to a choice, the dice and choices of this action before it."""
        self.before: tuple[Any, ...] = ()
        """The same for its own choice, where a step or a stage opens with that."""

    @cached_property
    def bits(self) -> list[tuple[int, int]]:
        """Each move as two masks."""
        return [as_bits(patch) for patch, _ in self.moves]


END = Branch()
"""Where a run stops."""
ROLL_EACH = Branch()
"""Where the action is `UNLISTED`."""


class After:
    """A view of the state that a move leads to, with the outcome that led there."""

    def __init__(self, view: StateView, patch: Mapping[Variable, int], outcome: Mapping[str, Any]) -> None:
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
    """A running total. `fold` gives one value for all that no condition can tell apart. With none, it is a reward."""

    variable: Variable
    amount: Callable[[After], Any]
    fold: Callable[[Any], Any] | None
    factor: int = 1


class Alternative(Struct):
    """A step's action, or one of its `one_of`. With no transitions, it does nothing."""

    label: str = ""
    transitions: Transitions | None = None
    when: Memo | None = None
    naming: Memo | None = None
    """Its label in each state, where that changes."""


class Phase(Memo):
    """One place in the round, as the branch that it gives in each state.

    Under best play, a move may stop part-way through the step, by setting `space.pending` to the branch to take next,
    or to the call of its action's next stage, whose branch `resumed` gives.
    """

    def __init__(self, space: StateSpace, step: int = 0, alternatives: Sequence[Alternative] = ()) -> None:
        super().__init__(space, self.branch)
        self.step, self.alternatives = step, alternatives or [Alternative()]
        self.actions = [each.transitions for each in alternatives if each.transitions]
        self.when: Memo | None = None
        self.chooser: Choice | None = None
        """Under best play, who picks among the alternatives. Otherwise the first that can be played is."""
        self.tallies: list[Tally] = []
        self.outcome: dict[str, Variable] = {}
        """Where the outcome's fields are kept for what comes later. They are None if the step was not played."""
        self.forgets: list[Variable] = []
        """Variables that nothing reads after this step. Clearing them lets states merge."""
        self.sheets = {id for each in self.actions for id in each.ids}
        """The ids of the sheets that the step's text names."""
        self.writes: set[Variable] = set()
        self._rolls: dict[tuple[int, int], Move] = {}
        self._endings: dict[tuple[Any, str], tuple[dict[str, Any], Patch]] = {}
        """For an action and its outcome: the outcome by name, and what the step then keeps and forgets."""
        self._alike: dict[Any, Branch] = {}
        self._of_lottery: dict[int, Branch] = {}
        self._resumed: dict[Memo, Memo] = {}

    def variables(self) -> set[Variable]:
        return super().variables().union(*(each.variables() for each in self._resumed.values()))

    def resumed(self, stage: Memo) -> Memo:
        """The branch in each state whose `pending` is a call of this stage. It reads only what that stage does."""
        if stage not in self._resumed:
            played = next(each for each in self.alternatives if each.transitions and each.transitions.has(stage))
            self._resumed[stage] = Memo(self.space, partial(self._resume, played, stage))
        return self._resumed[stage]

    def _resume(self, played: Alternative, stage: Memo, view: StateView) -> Branch:
        lottery = view.read(stage)
        if (branch := self._of_lottery.get(id(lottery))) is None:  # the stage's memo keeps each lottery alive
            branch = self._chance(view, played, lottery.effects)
            branch.asked = lottery.asked
            if not self.tallies:  # which read the state
                self._of_lottery[id(lottery)] = branch
        return branch

    def branch(self, view: StateView, roll: Callable[[Transitions], Lottery] | None = None) -> Branch:
        """The branch in one state. `roll` plays an action that is `UNLISTED`."""
        offered: list[tuple[Alternative, Lottery]] = []
        refusal = ""
        for each in self.alternatives if self.when is None or view.read(self.when) else ():
            if each.when is not None and not view.read(each.when):
                continue
            lottery = _NOTHING_TO_DO if each.transitions is None else view.read(each.transitions)
            if lottery is UNLISTED and each.transitions is not None:
                if roll is None:
                    return ROLL_EACH
                lottery = roll(each.transitions)
            if not lottery.allowed or (self.chooser and self.alternatives[1:] and lottery.sure_to_be_refused):
                refusal = refusal or lottery.effects[0][0].refusal
                continue
            offered.append((each, lottery))
            if self.chooser is None:
                break
        if not offered:
            return self._chance(view, Alternative(), ((Effect(refusal=refusal), 1),))
        if self.chooser is not None and offered[1:]:
            labels = [view.read(each.naming) if each.naming else each.label for each, _ in offered]
            choice = Choice(self.chooser.who, "", self.chooser.question, _numbered(labels))
            branch = self._decision(view, choice, [(each, lottery.effects) for each, lottery in offered])
        else:
            branch = self._chance(view, offered[0][0], offered[0][1].effects)
        branch.asked = tuple([choice for _, lottery in offered for choice in lottery.asked])
        return branch

    def alike(self, branch: Branch) -> Branch:
        """The first branch met that is the same as this one."""
        key = *branch.moves, *branch.weights, *branch.so_far, branch.choice, branch.refusal, branch.asked
        return self._alike.setdefault(key, branch)

    def _chance(self, view: StateView, played: Alternative, effects: Effects) -> Branch:
        if len(effects) == 1 and (decision := effects[0][0].decision):
            branch = self._decision(view, decision.choice, [(played, it) for it in decision.options])
            branch.before = decision.so_far
            return branch
        weights: dict[tuple[Move, tuple[Any, ...]], int] = {}
        refusal = ""
        for effect, weight in effects:
            way = self._move(view, played, effect), effect.decision.so_far if effect.decision else ()
            weights[way] = weights.get(way, 0) + weight
            refusal = refusal or effect.refusal
        branch = self._made([move for move, _ in weights], list(weights.values()))
        branch.refusal, branch.so_far = refusal, [so_far for _, so_far in weights]
        return branch

    def _decision(self, view: StateView, choice: Choice, options: Sequence[tuple[Alternative, Effects]]) -> Branch:
        moves = [
            self._move(view, played, effects[0][0])
            if len(effects) == 1 and not effects[0][0].refusal
            else self._to_the_dice(view, played, effects)
            for played, effects in options
        ]
        branch = self._made(moves, [1] * len(moves))
        following = [None if effects[1:] else effects[0][0].decision for _, effects in options]
        branch.choice, branch.so_far = choice, [each.so_far if each else () for each in following]
        return branch

    def _to_the_dice(self, view: StateView, played: Alternative, effects: Effects) -> Move:
        """The move to an option's roll. Without totals, which read the state, it depends on nothing else."""
        if self.tallies:
            return self._entering(self._chance(view, played, effects))
        if (key := (id(played), id(effects))) not in self._rolls:  # the memo of transitions keeps `effects` alive
            self._rolls[key] = self._entering(self._chance(view, played, effects))
        return self._rolls[key]

    def _made(self, moves: Sequence[Move], weights: Sequence[int]) -> Branch:
        if written := {variable for patch, _ in moves for variable, _ in patch} - self.writes:
            self.writes |= written
            self.space.version += 1
        self.space.budget.spend(12 + len(moves) * (2 + 3 * len(self.tallies)))
        return Branch(moves, weights, self.step)

    def _entering(self, branch: Branch) -> Move:
        """The move to a branch within the step. It clears what is sure to be set anew, so that like states merge."""
        pending = self.space.pending
        cleared = sorted(self._always_sets(branch) - {pending}, key=attrgetter("shift")) if branch.choice else ()
        return (*((each, 0) for each in cleared), (pending, pending.write(self.alike(branch)))), 0

    def _always_sets(self, branch: Branch) -> set[Variable]:
        """None if another choice can follow, since its advice must know the state as it was."""
        found = []
        for patch in map(dict, (patch for patch, _ in branch.moves)):
            inner = self.space.pending.values[patch[self.space.pending]]
            last = type(inner) is not Branch
            found.append(set(patch) if last else set() if inner.choice else self._always_sets(inner))
        return set.intersection(*found)

    def _move(self, view: StateView, played: Alternative, effect: Effect) -> Move:
        if effect.decision is not None:
            return self._entering(self._chance(view, played, ((effect, 1),)))
        if effect.goes_on or not (self.tallies or self.outcome or self.forgets):
            return effect.patch, 0
        if (key := (played.transitions, repr(effect.outcome))) not in self._endings:  # by its text, since True is 1
            wanted = played.transitions.wanted if played.transitions else ()
            outcome = dict(zip(wanted, effect.outcome or (), strict=False))
            kept = {variable: variable.write(None) for variable in self.forgets}
            kept |= {variable: variable.write(outcome.get(name)) for name, variable in self.outcome.items()}
            self._endings[key] = outcome, tuple(kept.items())
        outcome, ending = self._endings[key]
        if not self.tallies or effect.outcome is None:
            return effect.patch + ending, 0
        patch, reward = dict(effect.patch), 0
        after = After(view, patch, outcome)
        for tally in self.tallies:
            amount = tally.amount(after)
            if tally.fold is None:
                reward += amount * tally.factor
            elif amount:
                patch[tally.variable] = tally.variable.write(tally.fold(after.read(tally.variable) + amount))
        return (*patch.items(), *ending), reward


def _numbered(labels: list[str]) -> tuple[str, ...]:
    """A label that comes again gets a number: "attack", "attack (2)"."""
    if len(set(labels)) == len(labels):
        return tuple(labels)
    return tuple(f"{it} ({labels[:at].count(it) + 1})" if it in labels[:at] else it for at, it in enumerate(labels))
