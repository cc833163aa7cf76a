"""Sorts the nodes of a one-way graph: one whose every field goes only one way, as damage does with no healing.

A level is the nodes whose fields have gone equally far. A move leads to a later level, or else changes no field. So the
only way back to a state is a whole round that changes nothing, and each level can be solved at once, with no matrix.

Which way a field goes is a guess. Whoever uses the levels checks it on every edge, and raises `NotOneWay`.
"""

from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from sys import float_info
from typing import Any

import numpy as np

from rulewright.odds.model.columns.arrays import distinct, pick
from rulewright.odds.model.columns.frontier import ArrayGraph
from rulewright.odds.model.states import Variable
from rulewright.odds.solvers.edges import Edges

MOST_STAYING = 0.999
"""A round that is likelier than this to change nothing may be a stall, and loses digits."""

_AT_ONCE = 6_000  # nodes, whose edges then stay in the processor's cache


class NotOneWay(Exception):
    pass


class Levels:
    """`least_group` is the fewest nodes at a time, on average, that are worth solving this way."""

    def __init__(self, edges: Edges, least_group: float) -> None:
        graph = edges.graph
        if not isinstance(graph, ArrayGraph) or edges.ends[0] or edges.size < least_group:
            raise NotOneWay
        edges.budget.spend(200 + edges.size / 20)
        pending, heights = graph.place.space.pending, _heights(graph)
        self.fields = {
            each: column
            for each, column in graph.states.columns.items()
            if isinstance(each, Variable) and each is not pending
        }
        chooses = np.array([each.choice is not None for each in graph.branches], np.int32)
        places = 2 * (int(heights.max()) + 1)
        key = places * graph.states[graph.place] + chooses.take(graph.branch_of)
        if pending.varies:
            key += 2 * heights.take(graph.states[pending])
        points, self.point = places * graph.places, key.copy()
        """Where each node is in the round."""
        if points * sum(len(each.values) for each in self.fields) >= 2**31:
            raise NotOneWay
        for variable, column in self.fields.items():
            key += (points * _progress(variable)).take(column)
        key[edges.ends] = last = key.max() + 1
        key = key.astype(np.min_scalar_type(last))  # short keys get a radix sort
        self.order = np.argsort(key, kind="stable")
        """The nodes by level, and then by point. The ends come after them all."""
        key = key.take(self.order)
        cuts = [0, *(np.flatnonzero(key[1:] != key[:-1]) + 1).tolist()]
        if key[-1] != last or edges.size < least_group * len(cuts):
            raise NotOneWay
        firsts = np.flatnonzero(np.diff(key.take(cuts[:-1]).astype(int) // points, prepend=-1)).tolist()
        self.cuts = [cuts[first : stop + 1] for first, stop in pairwise([*firsts, len(cuts) - 1])]
        """For each level, where its groups begin and end in `order`. A group's nodes are all at one point."""


def visits(edges: Edges, least_group: float) -> tuple[Any, Any] | None:
    """The expected visits to every node and their errors, which shows that every run ends. None if not one-way."""
    try:
        levels = Levels(edges, least_group)
        rank = np.empty(edges.size, np.intp)
        rank[levels.order] = np.arange(edges.size)
        times, staying, batch = np.zeros(edges.size), 0.0, []
        times[rank[0]] = 1
        for cuts in levels.cuts:
            batch.append(cuts)
            if cuts[-1] - batch[0][0] > _AT_ONCE or cuts is levels.cuts[-1]:
                staying, batch = max(staying, _pass_on(times, edges, levels, rank, batch)), []
    except NotOneWay:
        return None
    terms = int(np.bincount(edges.targets).max() + edges.counts.max()) + max(map(len, levels.cuts)) + 4
    rounding = sum(map(len, levels.cuts)) * terms * float_info.epsilon / (1 - staying)  # nothing else is subtracted
    times = times.take(rank)
    return times, rounding * times


def _pass_on(times: Any, edges: Edges, levels: Levels, rank: Any, batch: list[list[int]]) -> float:
    """Move the visits on from some levels, all in sorted numbers. It gives the highest chance of an idle round."""
    first, stop = batch[0][0], batch[-1][-1]
    nodes, ours = levels.order[first:stop], times[first:stop]
    counts, opens = edges.counts.take(nodes), edges.rounds.take(nodes)
    sources, starts = np.arange(len(nodes)).repeat(counts), np.concatenate([[0], counts.cumsum()])
    edges.budget.spend(200 + 10 * sum(map(len, batch)) + len(sources) / 30)
    places, moves = np.arange(len(sources)), edges.first_moves.take(edges.branch_of.take(nodes))
    targets = pick(rank, pick(edges.targets, pick(edges.starts.take(nodes) - starts[:-1], sources) + places))
    chances = pick(edges.chance_of_move, pick(moves - starts[:-1], sources) + places)

    bounds = np.array([first, *(cuts[-1] for cuts in batch)])
    idle = np.flatnonzero(targets < bounds[1:].repeat(np.diff(starts.take(bounds - first))))
    tails, heads = sources.take(idle), targets.take(idle) - first
    if heads.min(initial=0) < 0:
        raise NotOneWay
    for column in levels.fields.values():
        if ((codes := column.take(nodes)).take(tails) != codes.take(heads)).any():
            raise NotOneWay
    point, closing = levels.point.take(nodes), opens.take(heads)
    if not (closing | (point.take(heads) > point.take(tails))).all():
        raise NotOneWay

    back, home = np.zeros(len(nodes)), np.arange(len(nodes))  # the chance of idling to the next round, and its node
    points = point.take(tails)
    for each in np.flatnonzero(np.bincount(points))[::-1].tolist():
        at = np.flatnonzero(points == each)
        tail, head = tails.take(at), heads.take(at)
        np.add.at(back, tail, chances.take(idle.take(at)) * np.where(closing.take(at), 1, back.take(head)))
        leads = opens.take(found := home.take(head))
        home[tail[leads]] = found[leads]
    staying, back = back * opens, back * ~opens
    if staying.max() >= MOST_STAYING:
        raise NotOneWay
    chances[idle[closing]] = 0
    repeats = 1 / (1 - staying)
    for cuts in batch:
        level = slice(cuts[0] - first, cuts[-1] - first)
        here = ours[level]
        np.add.at(ours, home[level], here * back[level])
        here *= repeats[level]
        for begin, end in pairwise(cuts):
            group = slice(starts.item(begin - first), starts.item(end - first))
            np.add.at(times, targets[group], ours.take(sources[group]) * chances[group])
    return float(staying.max())


def _heights(graph: ArrayGraph) -> Any:
    """For each thing that can be pending, a number that goes up as its step goes on."""
    pending = graph.place.space.pending
    inside = np.flatnonzero(graph.states.columns.get(pending, ()))
    pairs = graph.states[pending].take(inside).astype(np.int64) << 32 | graph.branch_of.take(inside)
    before: dict[int, set[int]] = {}
    for pair in distinct(pairs).tolist():
        before.setdefault(pair >> 32, set())
        for _, bits in graph.branches[pair & 0xFFFFFFFF].bits:
            if following := pending.code(bits):
                before.setdefault(following, set()).add(pair >> 32)
    heights = [0] * len(pending.values)
    try:
        for code in TopologicalSorter(before).static_order():
            heights[code] = 1 + max([heights[each] for each in before[code]], default=0)
    except CycleError:
        raise NotOneWay from None
    return np.array(heights, np.int32)


def _progress(variable: Variable) -> Any:
    """For each code, how far along it is: a number by its distance from the first, and others as they were met."""
    values = variable.values
    numbers = all(isinstance(each, int | float) for each in values)
    order = sorted(range(len(values)), key=lambda code: abs(values[code] - values[0]) if numbers else code)
    return np.argsort(order).astype(np.int32)
