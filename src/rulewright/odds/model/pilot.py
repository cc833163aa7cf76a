"""A few runs of a game with choices, played at random, to guess how it is best laid out. No answer rests on them."""

from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from random import Random

from rulewright.odds.model.plan import Plan
from rulewright.odds.model.states import Variable
from rulewright.odds.model.steps import Branch

_RUNS, _MOVES = 12, 120  # half take every move alike, which finds rare ones, and half go by the dice
_MANY_MOVES = 10  # from one state
_LEAST_PROGRESS = 3  # changes to the lasting fields, in one run


class Pilot:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._pick, self._widest = plan, Random(0).choices, 0
        runs = [self._run(by_chance=bool(run % 2)) for run in range(_RUNS)]
        written = {variable for phase in plan.phases for variable in phase.writes}
        self.scratch = {plan.space.pending, *(each for each in written if _comes_back(each, runs))}
        """The variables that come back to earlier values, as the dice on the table do. The others are lasting."""
        lasting = ~sum(each.mask for each in self.scratch)
        rounds = [[state & lasting for state, opens in run if opens] for run in runs]
        self.suits_bundles = (
            self._widest >= _MANY_MOVES
            and all(len(set(each)) == len(each) for each in rounds)
            and any(len({state & lasting for state, _ in run}) > _LEAST_PROGRESS for run in runs)
        )
        """Whether some states have many moves, and every round makes lasting progress."""

    def _run(self, *, by_chance: bool) -> list[tuple[int, bool]]:
        """Each state, and whether it opens a round. Those inside a stage are left out, since they are half cleared."""
        plan, state, place, found = self._plan, 0, 0, []
        for _ in range(_MOVES):
            pending, phase = plan.space.pending.read(state), plan.phases[place]
            if type(pending) is not Branch:
                found.append((state, opens := not place and pending is None))
                if opens and plan.until is not None and plan.until.read(state):
                    break
                pending = (phase if pending is None else phase.resumed(pending.stage)).read(state)
            self._widest = max(self._widest, len(pending.bits))
            keep, bits = self._pick(
                pending.bits, [it / pending.total for it in pending.weights] if by_chance else None
            )[0]
            state = state & keep | bits
            place = (place + (not plan.space.pending.code(state))) % len(plan.phases)
        return found


def _comes_back(variable: Variable, runs: list[list[tuple[int, bool]]]) -> bool:
    changes = TopologicalSorter[int]()
    for run in runs:
        for old, new in pairwise(variable.code(state) for state, _ in run):
            if old != new:
                changes.add(new, old)
    try:
        changes.prepare()
    except CycleError:
        return True
    return False
