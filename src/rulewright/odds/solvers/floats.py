"""The same sums in floating point, for questions whose fractions would be too long."""

from itertools import pairwise
from sys import float_info
from typing import Any

import numpy as np
from scipy.sparse import csc_array, csr_array
from scipy.sparse.linalg import splu

from rulewright.common.budget import Budget
from rulewright.odds.model.plan import EXCLUDED
from rulewright.odds.solvers.edges import Edges
from rulewright.odds.solvers.ending import Ending, Stopping, from_floats

NEGLIGIBLE = 1e-12
"""With no ceiling, rounds are counted until the chance of playing on is less than this."""

_BLOCK = 30_000  # nodes factored at once: few enough to bound the fill-in, and enough to keep Python out of it
_TANGLED = 100  # a component with more nodes is worth reordering


def walk(edges: Edges, stopping: Stopping) -> Ending:
    """Carry the chances through the rounds."""
    graph, budget, ceiling = edges.graph, edges.budget, stopping.ceiling
    step = csr_array((edges.chances, (edges.targets, edges.sources)), shape=(edges.size, edges.size))
    live, stopped, played = np.zeros((3, edges.size))
    live[0] = 1
    work = graph.places * (8 + (step.nnz + 2 * edges.size) / 400)
    if ceiling is not None and not stopping.early:
        budget.foresee(work * ceiling)
    ended: dict[Any, float] = {}
    rounds, mean_rounds = 0, 0.0
    while True:
        if rounds == ceiling or stopping.early:
            nodes = np.flatnonzero(live if rounds == ceiling else live * edges.ends)
            stopped[nodes] += live[nodes]
            played[nodes] += rounds * live[nodes]
            live[nodes] = 0
        left = float(live.sum())
        over = left == 0 or (left < NEGLIGIBLE and stopping.early)
        if over or stopping.timed:
            nodes = np.flatnonzero(stopped)
            budget.spend(20 + 4 * len(nodes))
            for state, chance, time in zip(graph.numbers(nodes), stopped[nodes], played[nodes], strict=True):
                label = stopping.label(state, rounds)
                ended[label] = ended.get(label, 0) + chance
                mean_rounds += 0 if label is EXCLUDED else time
            stopped[nodes] = played[nodes] = 0
        if over:
            counted = sum(chance for label, chance in ended.items() if label is not EXCLUDED)
            widest = int(np.diff(step.indptr).max())
            error = left + (rounds * graph.places + 1) * (widest + 2) * float_info.epsilon
            return from_floats(ended, mean_rounds / (counted or 1), error)
        budget.spend(work)
        rounds += 1
        for _ in range(graph.places):
            live = step @ live


def visits(edges: Edges) -> tuple[Any, float]:
    """The expected visits to every node. What they fail to balance bounds the error of any chance."""
    start = np.zeros(edges.size)
    start[0] = 1
    return _solve(edges, edges.sources, edges.targets, edges.components, start)


def values(edges: Edges, given: Any) -> Any:
    """From each node, the expected sum of `given` over the nodes to come."""
    return _solve(edges, edges.targets, edges.sources, edges.components.max() - edges.components, given)[0]


def _solve(edges: Edges, sources: Any, targets: Any, component: Any, start: Any) -> tuple[Any, float]:
    order, bounds = blocks(component, _BLOCK)
    rank = np.empty(edges.size, np.int32)
    rank[order] = np.arange(edges.size)
    step = csr_array((edges.chances, (rank[targets], rank[sources])), shape=(edges.size, edges.size))
    start, found = start[order], np.zeros(edges.size)
    for first, stop in pairwise(bounds):
        rows = step[first:stop]
        inflow = start[first:stop] + rows @ found
        inside = rows[:, first:stop].tocoo()
        terms = inside.row, inside.col, inside.data
        found[first:stop] = solve_block(terms, inflow, component[order[first:stop]], edges.budget)
    error = float(abs(start + step @ found - found).sum() + 4 * float_info.epsilon * abs(found).sum())
    checked(error / max(1, float(abs(start).sum())), edges.budget)
    return found[rank], error


def blocks(component: Any, least: int) -> tuple[Any, list[int]]:
    """The nodes in order of component, and where to cut that into blocks of whole components."""
    order = np.argsort(component, kind="stable")
    ends = np.cumsum(np.bincount(component))
    cuts = ends[np.searchsorted(ends, np.arange(least, len(component), least))]
    return order, sorted({0, *cuts.tolist(), len(component)})


def solve_block(step: tuple[Any, Any, Any], given: Any, component: Any, budget: Budget) -> Any:
    """Solve `x = given + step @ x`, with `step` as rows, columns and chances.

    In order of component it is nearly triangular, and it needs no pivoting.
    """
    size, (rows, columns, chances) = len(given), step
    sizes = np.bincount(component - component.min())
    tangled = sizes.max() > _TANGLED
    budget.spend(200 + size / 4 + len(rows) / 8 + float((sizes[sizes > _TANGLED] ** 1.5).sum()) / 20)
    places = [np.concatenate([np.arange(size, dtype=np.int32), each], dtype=np.int32) for each in (rows, columns)]
    system = csc_array((np.concatenate([np.ones(size), -chances]), tuple(places)), shape=(size, size))
    try:
        factors = splu(system, "COLAMD") if tangled else splu(system, "NATURAL", 0, relax=1, panel_size=1)
    except RuntimeError:
        return np.full(given.shape, np.nan)
    return factors.solve(given)


def checked(error: float, budget: Budget) -> None:
    if not error < 0.01:
        raise budget.too_big("more precision than floats have, because its runs are so long")
