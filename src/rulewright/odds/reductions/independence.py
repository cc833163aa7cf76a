"""Steps that share nothing that changes are solved apart, so a party of four costs four kids."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from operator import or_
from typing import Any

from rulewright.common.errors import RulewrightError
from rulewright.dice.arithmetic import Arithmetic
from rulewright.dice.distribution import Distribution
from rulewright.expressions.nodes import Binary, Call, Literal, Node, Path, paths_in
from rulewright.odds.model.plan import Plan
from rulewright.odds.model.states import Variable
from rulewright.odds.model.steps import Phase
from rulewright.odds.model.totals import ROUNDS
from rulewright.odds.solvers.ending import Ending

Solve = Callable[[Sequence[Phase], Callable[[int, int], Hashable]], Ending]
"""Runs some phases alone, and labels the runs by their last state and rounds."""


def solve_apart(plan: Plan, solve: Solve) -> Ending:
    """The weight of each last state, with one standing for all those that the measure can't tell apart.

    What a step touches is known only once it has run. If two groups turn out to share something, they are merged, and
    all start again.
    """
    if not plan.phases[1:]:
        return solve(plan.phases, lambda state, _: state)
    groups = _groups(plan)
    while True:
        endings, errors = [], []
        for group in groups:
            try:
                endings.append(solve(group, lambda state, _: state))
            except RulewrightError as error:  # it may have come from a state that the true run never reaches
                errors.append(error)
        if not errors and _groups(plan) == groups:
            whole = _combined(plan, groups, endings)
        if (regrouped := _groups(plan)) == groups:  # measuring can show more too
            if errors:
                raise errors[0]
            return whole
        groups = regrouped


def _groups(plan: Plan) -> list[list[Phase]]:
    """The phases in groups. Sheets that a step names are a first guess at what it touches. Each group has the clock."""
    phases = [phase for phase in plan.phases if phase is not plan.clock]
    touched: list[set[Any]] = [{*each.variables(), *_written(each), *each.sheets} for each in phases]
    changing: set[Any] = {variable for phase in phases for variable in _written(phase) if _may_change(variable)}
    changing |= {each.ids[0] for phase in phases for each in phase.actions if len(each.ids) == 1}
    paths = [set(part.variables()) for node, part in plan.parts.items() if isinstance(node, Path)]
    shared: list[set[Any]] = []
    for things in [*touched, *paths]:
        things = things & changing
        shared = [*(each for each in shared if not each & things), things.union(*(it for it in shared if it & things))]
    groups: dict[int, list[Phase]] = {}
    for phase, things in zip(phases, touched, strict=True):
        groups.setdefault(next((at for at, each in enumerate(shared) if each & things), -1), []).append(phase)
    return [[each for each in plan.phases if each in group or each is plan.clock] for group in groups.values()]


def _written(phase: Phase) -> Iterable[Variable]:
    return [*phase.writes, *phase.outcome.values(), *phase.forgets, *(tally.variable for tally in phase.tallies)]


def _may_change(variable: Variable) -> bool:
    return variable.varies or not variable.key  # outcomes and totals are there to change


def _combined(plan: Plan, groups: list[list[Phase]], endings: list[Ending]) -> Ending:
    if len(endings) == 1:
        return endings[0]
    arithmetic = Arithmetic(plan.space.budget)
    own = [
        {each for phase in group for each in _written(phase) if each.varies} - {plan.terms.clock} for group in groups
    ]
    whole = Ending({0: 1}, 1, endings[0].rounds)
    for at, ending in enumerate(endings):
        weights = _merged(plan, ending.weights, set().union(*own[:at], *own[at + 1 :]))
        both = arithmetic.pairs(or_, Distribution(weights, ending.total), Distribution(whole.weights, whole.total))
        merged = _merged(plan, both.raw, set().union(*own[at + 1 :]))
        whole = Ending(merged, both.denominator, whole.rounds, whole.error + ending.error)
    return whole


def _merged(plan: Plan, weights: Mapping[int, int], others: set[Variable]) -> dict[int, int]:
    """One state for all those that give the same measure, whatever the `others` turn out to be."""
    summaries = [_summary(plan, node, others) for node in plan.measured]
    plan.space.budget.spend(len(weights) * (3 + len(plan.parts)))
    standing: dict[Any, int] = {}
    merged: dict[int, int] = {}
    for state, weight in weights.items():
        state = standing.setdefault(tuple([summary(state) for summary in summaries]), state)
        merged[state] = merged.get(state, 0) + weight
    return merged


def _summary(plan: Plan, node: Node, others: set[Variable]) -> Callable[[int], Hashable]:
    """All that an expression needs to know of a state, until the other variables are known too."""
    if node in plan.terms.totals or _is_settled(plan, node, others):  # the others' shares of a total are 0 here
        return plan.part(node).read
    parts = _operands(plan, node)
    settled = [plan.part(part).read for part in parts if _is_settled(plan, part, others)]
    rest = [_summary(plan, part, others) for part in parts if not _is_settled(plan, part, others)]
    function = node.function if isinstance(node, Call) else ""
    fold: Any = {"sum": sum, "count": sum, "max": max, "min": min}.get(function)

    def summary(state: int) -> Hashable:
        values = [read(state) for read in settled]
        if fold is not None and (numbers := [value for value in values if isinstance(value, int | float)]):
            values = [fold(numbers), *(value for value in values if isinstance(value, tuple))]
        return tuple(values), tuple([each(state) for each in rest])

    return summary


def _operands(plan: Plan, node: Node) -> list[Node]:
    """The parts of an expression that have values of their own: not its numbers and bare words."""
    parts = getattr(node, "parts", ())
    if isinstance(node, Call):
        parts = [each for part in parts for each in plan.sheets.for_each(part)]
    if isinstance(node, Binary | Call):
        parts = [
            part for part in parts if any(path.owner or path.field in ("rounds", "step") for path in paths_in(part))
        ]
    return [part for part in parts if not isinstance(part, Literal)]


def _is_settled(plan: Plan, node: Node, others: set[Variable]) -> bool:
    if node in plan.terms.totals:
        return others.isdisjoint(plan.terms.totals[node])
    if node == ROUNDS:
        return False
    if not isinstance(node, Path):
        return all(_is_settled(plan, part, others) for part in _operands(plan, node))
    plan.part(node).read(0)
    return others.isdisjoint(plan.part(node).variables())
