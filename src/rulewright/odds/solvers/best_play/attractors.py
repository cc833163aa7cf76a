"""Which nodes a side can be sure of getting to the end from, whatever the values. Best play may use only those."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from rulewright.odds.model.columns.arrays import spans
from rulewright.odds.solvers.edges import Edges

UNREACHED = np.iinfo(np.int32).max
_SWEEPS = 6


def attractor(edges: Edges, goal: Any, usable: Any, needs_all: Any) -> Any:
    """Each node's distance from the goal by usable edges. A node that `needs_all` is as far as the furthest of its."""
    order, starts = edges.by_target
    left = np.where(needs_all, np.bincount(edges.sources[usable], minlength=edges.size), 1)
    distance = np.where(goal, 0, UNREACHED).astype(np.int32)
    frontier, step = np.flatnonzero(goal), 0
    while len(frontier):
        step += 1
        into = order[spans(starts[frontier], starts[frontier + 1] - starts[frontier])]
        edges.budget.spend(40 + len(into) / 15)
        nodes, counts = np.unique(edges.sources[into[usable[into]]], return_counts=True)
        left[nodes] -= counts
        frontier = nodes[(left[nodes] <= 0) & (distance[nodes] == UNREACHED)]
        distance[frontier] = step
    return distance


def some_policy_stalls(edges: Edges, chooses: Any) -> bool:
    """Whether choices can keep a run going for ever. In most graphs, a few sweeps show that every component leaks."""
    inside = np.flatnonzero(edges.components[edges.sources] == edges.components[edges.targets])
    sources, targets = edges.sources[inside], edges.targets[inside]
    needed = np.where(chooses | edges.ends, 1, edges.counts).astype(np.int32)
    for _ in range(_SWEEPS):
        stays = np.bincount(sources, minlength=edges.size) >= needed
        sources, targets = sources[kept := stays[sources] & stays[targets]], targets[kept]
        if not len(sources):
            return False
    return bool((attractor(edges, edges.ends, np.ones(len(edges.targets), bool), chooses) == UNREACHED).any())


def sure_to_end(edges: Edges, ours: Any, theirs: Any) -> tuple[Any, Any]:
    """The edges that can be played if our side keeps the end certain, and each node's distance from an end by them."""
    usable = np.ones(len(edges.targets), bool)
    while True:
        distance = attractor(edges, edges.ends, usable, theirs)
        lost = attractor(edges, distance == UNREACHED, usable, ours) != UNREACHED
        if not (leaving := usable & (lost[edges.sources] | lost[edges.targets])).any():
            counts = np.bincount(edges.sources[usable], minlength=edges.size)
            return usable & reached(counts, edges.targets[usable])[edges.sources], distance
        usable &= ~leaving


def reached(counts: Any, targets: Any) -> Any:
    """Whether each node can be reached from the start, given how many edges each has, and their targets in order."""
    size, starts = len(counts), np.concatenate([[0], np.cumsum(counts)], dtype=np.int32)
    matrix = csr_array((np.ones(len(targets)), targets, starts), shape=(size, size))
    found = np.zeros(size, bool)
    found[breadth_first_order(matrix, 0, return_predecessors=False)] = True
    return found
