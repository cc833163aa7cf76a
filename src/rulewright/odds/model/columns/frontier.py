"""Builds a large graph a whole frontier at a time."""

from array import array
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np

from rulewright.odds.model.columns.arrays import Index, States, distinct
from rulewright.odds.model.columns.lookups import Lookups
from rulewright.odds.model.columns.move_table import MoveTable
from rulewright.odds.model.graph import Graph
from rulewright.odds.model.rules.memo import Memo
from rulewright.odds.model.states import Feature, Variable
from rulewright.odds.model.steps import Branch, Phase

NODES_PER_STATE = 15
"""A node in arrays takes this many times less room than a state that Python holds, so the limit is that much higher."""
MAX_BYTES = 1_700_000_000
"""What a graph may be expected to take while it is solved, whatever the effort."""

_CHUNK = 200_000  # nodes moved at once


class ArrayGraph(Graph):
    """A graph that also has its nodes' states as columns, and `place` among them."""

    states: States
    place: Feature

    def used(self) -> list[Branch]:
        return [self.branches[at] for at in np.flatnonzero(np.bincount(self.branch_of)).tolist()]

    def _numbers(self, nodes: Any) -> list[int]:
        return self.states.as_numbers(np.asarray(nodes, np.int64))


class _Nodes:
    """Numbers states as they are met. Those inside a step are kept apart, so that the others have short keys."""

    def __init__(self, pending: Variable) -> None:
        self.size, self.parts, self._pending = 0, list[States](), pending
        self._indexes = (Index(), array("i")), (Index(), array("i"))

    def number(self, states: States) -> tuple[Any, States]:
        """Each row's node, and the states of the new nodes."""
        if not self._pending.varies:
            return self._number(states, inside=False)
        numbers, new, within = np.empty(states.size, np.int32), [], states[self._pending] != 0
        for inside in (False, True):
            rows = (within if inside else ~within).nonzero()[0]
            numbers[rows], found = self._number(states.without(() if inside else [self._pending]).take(rows), inside)
            new.append(found)
        return numbers, States.joined(new)

    def _number(self, states: States, inside: bool) -> tuple[Any, States]:
        index, nodes = self._indexes[inside]
        numbers, new = index.number(states)
        if len(new):
            self.parts.append(index.newest())
            nodes.frombytes(np.arange(self.size, self.size + len(new), dtype=np.int32).tobytes())
            self.size += len(new)
        same = index.size == self.size and not inside
        found = self.parts[-1] if len(new) else States(0)
        return numbers if same else np.frombuffer(nodes, np.int32).take(numbers), found


def explore_frontiers(
    phases: Sequence[Phase],
    until: Memo | None,
    ceiling: int | None,
    lookups: Lookups,
    dropped: Collection[Variable] = (),
    check: Callable[[], None] = lambda: None,
) -> ArrayGraph:
    """The same graph as `explore` gives, without the `dropped` variables.

    `check` runs after each frontier, and may drop more.
    """
    space, table, index = phases[0].space, MoveTable(), _Nodes(phases[0].space.pending)
    place = Feature(space)
    place.values = list(phases)
    frontier = States(1, {place: np.zeros(1, np.int32)})
    index.number(frontier)
    branch_of, targets, edges = [], [], 0
    following_place = np.roll(np.arange(len(phases), dtype=np.int32), -1)
    depth, last_depth = 0, None if ceiling is None else ceiling * len(phases)
    while frontier.size:
        following = []
        for first in range(0, frontier.size, _CHUNK):
            states = frontier if frontier.size <= _CHUNK else frontier.take(np.arange(first, frontier.size)[:_CHUNK])
            branches = np.zeros(states.size, np.int32)
            if depth != last_depth:
                _find_branches(branches, states, place, until, lookups, table)
            rows, moves = table.all_moves(branches)
            space.budget.spend(120 + len(rows) * (4 + len(states.columns)) / 80)
            edges += len(rows)
            check_size(index.size, edges, len(states.columns), phases[0])
            playing = phases if space.pending.varies else [phases[depth % len(phases)]]
            states = states.without(dropped)
            places, states.columns[place] = states[place], following_place.take(states[place])
            states = states.take(rows)
            table.apply(states, moves, {it for phase in playing for it in phase.writes if it not in dropped})
            if space.pending.varies and len(phases) > 1:
                np.copyto(states[place], places.take(rows), where=states[space.pending] != 0)
            numbers, new = index.number(states)
            branch_of.append(branches)
            targets.append(numbers)
            following.append(new)
        frontier, depth = States.joined(following) if following[1:] else following[0], depth + 1
        check()
    states = States.joined(index.parts).without(dropped)
    opens = (states[place] == 0) & (states[space.pending] == 0)
    graph = ArrayGraph(
        space.budget, len(phases), table.branches, np.concatenate(branch_of), np.concatenate(targets), opens
    )
    graph.states, graph.place = states, place
    return graph


def _find_branches(
    branches: Any, states: States, place: Feature, until: Memo | None, lookups: Lookups, table: MoveTable
) -> None:
    pending, places = place.space.pending, states[place]
    if pending.varies:
        branches[:] = table.numbers(pending, states[pending])
        _resume_stages(branches, states, place, lookups, table)
    for at in np.flatnonzero(np.bincount(places)).tolist() if pending.varies else places[:1].tolist():
        rows = np.flatnonzero((places == at) & (branches == 0)) if pending.varies else np.arange(states.size)
        if not len(rows):
            continue
        here = states.take(rows) if len(rows) < states.size else states
        if at == 0 and until is not None and (stops := lookups.holds(until, here)).any():
            rows, here = rows[going := (~stops).nonzero()[0]], here.take(going)
        found = table.numbers(place.values[at], lookups.codes(place.values[at], here))
        branches[rows if len(rows) < states.size else slice(None)] = found


def _resume_stages(branches: Any, states: States, place: Feature, lookups: Lookups, table: MoveTable) -> None:
    """Fill in the branches of the rows that are between two stages of an action."""
    codes = states[place.space.pending]
    if len(rows := np.flatnonzero((branches == 0) & (codes != 0))):
        stages, which = table.stages(place.space.pending, codes.take(rows))
        groups = which * len(place.values) + states[place].take(rows)
        for group in distinct(groups).tolist():
            (stage, at), ours = divmod(group, len(place.values)), rows[groups == group]
            memo = place.values[at].resumed(stages[stage])
            branches[ours] = table.numbers(memo, lookups.codes(memo, states.take(ours)))


def check_size(nodes: int, edges: int, columns: int, phase: Phase) -> None:
    budget = phase.space.budget
    if nodes > NODES_PER_STATE * budget.max_states:
        raise budget.too_big(f"more than {NODES_PER_STATE * budget.max_states:,} states")
    each_edge = 100 if phase.chooser else 50  # measured; best play keeps more for each
    if nodes * (70 + 6 * columns) + edges * each_edge > MAX_BYTES:
        raise budget.too_big(f"more than {MAX_BYTES / 1e9:g} GB of memory")
