"""Leaves out the fields that nothing asked for depends on, and the steps that change only those.

Asked about a kid's Fear, it drops her Innocence and her Belief rolls. That rests on what the rules have been seen to
read and write, and a dropped step might do more in a state that was never built. So each step is then tried on every
value that the dropped fields could have, paired with every value of the kept ones, whether or not they can come
together. If none of that reads or changes anything new, then by induction no real run does.
"""

from collections.abc import Sequence
from contextlib import suppress
from random import Random

import numpy as np

from rulewright.common.errors import RulewrightError, TooBig
from rulewright.odds.model.columns.arrays import Index, States, distinct
from rulewright.odds.model.columns.frontier import ArrayGraph, explore_frontiers
from rulewright.odds.model.columns.lookups import Lookups
from rulewright.odds.model.columns.move_table import MoveTable
from rulewright.odds.model.plan import Plan
from rulewright.odds.model.rules.memo import Memo
from rulewright.odds.model.states import Feature, Variable
from rulewright.odds.model.steps import Branch, Phase

_PILOT_RUNS, _PILOT_ROUNDS = 2, 25
_LEAST_PROOF = 400_000  # work that a proof may take, however small the graph


class _Outdated(Exception):
    """A step has been found to read or write more than the slice allows for."""


class _Slice:
    """The phases to play and the variables to drop, by what is known so far."""

    def __init__(self, plan: Plan, phases: Sequence[Phase], forced: set[Phase]) -> None:
        self.plan, self.phases, self.version = plan, phases, plan.space.version
        writes = {phase: {each for each in phase.writes if each.varies} for phase in phases}
        for phase in phases:
            writes[phase].update(tally.variable for tally in phase.tallies)
        kept = {plan.space.pending}.union(*(each.variables() for each in filter(None, [plan.until, *plan.inputs])))
        active = forced | {phase for phase in phases if any(tally.fold is None for tally in phase.tallies)}
        active |= {phase for phase in phases if phase.chooser or not all(each.values for each in phase.actions)}
        while True:
            kept = kept.union(*(phase.variables() for phase in active))
            if not (more := {phase for phase in phases if writes[phase] & kept} - active):
                break
            active |= more
        self.active = [phase for phase in phases if phase in active]
        self.dropped = set[Variable]().union(*writes.values()) - kept

    def check(self) -> None:
        if self.version != self.plan.space.version:
            now, self.version = _Slice(self.plan, self.phases, {*self.active}), self.plan.space.version
            if now.active != self.active or not now.dropped >= self.dropped:
                raise _Outdated
            self.dropped |= now.dropped


def explore_sliced(
    plan: Plan, phases: Sequence[Phase], ceiling: int | None
) -> tuple[ArrayGraph, list[Branch], list[Branch]]:
    """The graph, some branches that real runs take, and any refusals that the steps left out might meet."""
    lookups, forced = Lookups(plan.space), set[Phase]()
    taken = [] if plan.query.best else _pilot(plan, phases, ceiling)
    for each in filter(None, [plan.until, *plan.inputs]):
        each.code(0)
    while True:
        part = _Slice(plan, phases, forced)
        if not part.active:
            forced.add(phases[0])
            continue
        with suppress(_Outdated):
            try:
                graph = explore_frontiers(part.active, plan.until, ceiling, lookups, part.dropped, part.check)
                last = graph.states.take(np.flatnonzero(graph.opens))
                for each in plan.inputs:
                    lookups.codes(each, last)
            except RulewrightError:  # it may have come from reading a dropped field
                part.check()
                raise
            part.check()
            if len(part.active) == len(phases):
                return graph, [], []
            refusals = _prove(part, graph, ceiling, lookups)
            if refusals is not None:
                return graph, taken, refusals
            forced.update(phases)


def _pilot(plan: Plan, phases: Sequence[Phase], ceiling: int | None) -> list[Branch]:
    """Play a few runs, so that steps which come late are known before the first slice is made."""
    pick, taken = Random(0).choice, dict[Branch, None]()
    for _ in range(_PILOT_RUNS):
        state = 0
        for _ in range(_PILOT_ROUNDS if ceiling is None else min(ceiling, _PILOT_ROUNDS)):
            if plan.until is not None and plan.until.read(state):
                break
            for phase in phases:
                taken[branch := phase.read(state)] = None
                keep, bits = pick(branch.bits)
                state = state & keep | bits
    return list(taken)


def _prove(part: _Slice, graph: ArrayGraph, ceiling: int | None, lookups: Lookups) -> list[Branch] | None:
    """None if it can't be done: the dropped fields have too many values, or a rule fails on an impossible pairing."""
    space = part.plan.space
    most = space.budget.spent + max(_LEAST_PROOF, 2 * graph.size)
    while True:
        known = space.version
        try:
            refusals = _try_everything(part, graph, ceiling, lookups, most)
        except _Outdated:
            raise
        except Exception:
            space.budget.foresee(0)
            part.check()
            return None
        if known == space.version:  # or else some states were taken for the same by too few features
            return refusals


def _try_everything(
    part: _Slice, graph: ArrayGraph, ceiling: int | None, lookups: Lookups, most: float
) -> list[Branch]:
    budget, table = part.plan.space.budget, MoveTable()
    kept = [_kept_before(phase, part, graph, lookups) for phase in part.phases]
    seen = [Index() for _ in part.phases]
    refusals: dict[Branch, None] = {}
    dropped, rounds = States(1), 0
    while dropped.size and rounds != ceiling:
        rounds += 1
        for phase, ours, index in zip(part.phases, kept, seen, strict=True):
            dropped = dropped.take(index.number(dropped)[1])
            if phase in part.active and phase.writes.isdisjoint(part.dropped):
                continue
            if budget.spent + ours.size * dropped.size / 4 > most:
                raise TooBig
            pairs = np.arange(ours.size * dropped.size)
            states = ours.take(pairs % max(1, ours.size))
            states.columns |= dropped.take(pairs // max(1, ours.size)).columns
            branches = table.numbers(phase, lookups.codes(phase, states))
            part.check()
            if phase not in part.active:
                refusals |= {
                    it: None for at in distinct(branches).tolist() if (it := table.branches[at]).refusal or it.asked
                }
            rows, moves = table.all_moves(branches)
            budget.spend(100 + len(rows) / 8)
            dropped = States(states.size, {each: states[each] for each in part.dropped}).take(rows)
            table.apply(dropped, moves, part.dropped)
    return list(refusals)


def _kept_before(phase: Phase, part: _Slice, graph: ArrayGraph, lookups: Lookups) -> States:
    """The kept fields as a phase can find them, with one row for all that it can't tell apart."""
    place = sum(each in part.active for each in part.phases[: part.phases.index(phase)])
    rows = graph.states[graph.place] == place % len(part.active)
    if place == 0:
        rows &= (graph.branch_of != 0) | (part.plan.until is None)
    states = graph.states.take(np.flatnonzero(rows))
    features: list[Feature] = []
    for each in lookups.key(phase):
        whole = isinstance(each, Memo) and each.variables().isdisjoint(part.dropped)
        features += [each] if whole else [it for it in each.variables() if it.varies and it not in part.dropped]
    return states.take(Index().number(lookups.columns(features, states))[1])
