"""The same sums in floating point, for queries whose fractions would be too long."""

from collections.abc import Callable
from itertools import pairwise
from sys import float_info
from typing import Any

import numpy as np
from scipy.sparse import csc_array, csr_array
from scipy.sparse.linalg import splu

from rulewright.common.budget import Budget
from rulewright.common.errors import TooBig
from rulewright.odds.model.plan import EXCLUDED
from rulewright.odds.solvers.edges import Edges, whole
from rulewright.odds.solvers.ending import Ending, Stopping, from_floats

NEGLIGIBLE = 1e-12
"""With no ceiling, rounds are counted until the chance of playing on is less than this."""

_NEGLIGIBLE_TO_A_CEILING = 1e-30  # so little that even the longest run and the largest value add nothing
_PRECISE = 1e-9  # a solution whose error is a larger share of it than this is refined
_BITS = 256  # after the point, while refining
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
    if ceiling is None:
        to_come = np.add(*values(edges, edges.rounds.astype(float)))  # from each node, the most that the mean can be
        if work * to_come[0] > budget.max_work - budget.spent:
            raise TooBig(
                "Its runs are too long to list round by round.", remedy="Give {repeat} as a ceiling, or measure rounds."
            )
    negligible = NEGLIGIBLE if ceiling is None else _NEGLIGIBLE_TO_A_CEILING
    ended: dict[Any, float] = {}
    rounds, mean_rounds = 0, 0.0
    while True:
        if rounds == ceiling or stopping.early:
            nodes = np.flatnonzero(live if rounds == ceiling else live * edges.ends)
            stopped[nodes] += live[nodes]
            played[nodes] += rounds * live[nodes]
            live[nodes] = 0
        left = float(live.sum())
        over = left == 0 or (left < negligible and stopping.early)
        if over or stopping.timed:
            nodes = np.flatnonzero(stopped)
            for state, chance, time in zip(graph.numbers(nodes), stopped[nodes], played[nodes], strict=True):
                label = stopping.label(state, rounds)
                ended[label] = ended.get(label, 0) + chance
                mean_rounds += 0 if label is EXCLUDED else time
            stopped[nodes] = played[nodes] = 0
        if over:
            counted = sum(chance for label, chance in ended.items() if label is not EXCLUDED)
            widest = int(np.diff(step.indptr).max())
            rounding = (rounds * graph.places + 1) * (widest + 2) * float_info.epsilon
            unplayed = left * rounds + float(live @ to_come) if ceiling is None else left * ceiling
            mean = mean_rounds / (counted or 1)
            rounds_error = (unplayed + left * mean) / (counted or 1) + 2 * rounding * mean
            ending = from_floats(ended, mean, left + rounding, rounds_error)
            if ceiling is None and left:  # the measure could make anything of the runs that were cut short
                ending.reward_error = None
            return ending
        budget.spend(work)
        rounds += 1
        for _ in range(graph.places):
            live = step @ live


def visits(edges: Edges) -> tuple[Any, Any]:
    """The expected visits to every node, and how far each may be from the truth."""
    if edges.visits is not None:
        return edges.visits
    start = np.zeros(edges.size)
    start[0] = 1
    return _solve(edges, edges.sources, edges.targets, edges.components, start)


def values(edges: Edges, given: Any) -> tuple[Any, Any]:
    """From each node, the expected sum of `given` over the nodes to come, and how far each may be from the truth."""
    return _solve(edges, edges.targets, edges.sources, edges.components.max() - edges.components, given)


def _solve(edges: Edges, sources: Any, targets: Any, component: Any, start: Any) -> tuple[Any, Any]:
    """Rounding a chance is an error that is made again in every round, so a very long run needs refining.

    That keeps the solution in long whole numbers, finds exactly what it fails to balance, and solves for that.
    """
    found, errors = _in_blocks(edges, sources, targets, component, start)
    if errors.sum() <= _PRECISE * abs(found).sum():
        return found, errors
    checked(0 if np.isfinite(found).all() else 1)
    wanted, so_far, moved = _fixed(start), _fixed(found), np.inf
    while True:
        edges.budget.spend(100 + 2 * edges.size + len(sources))
        left = wanted - so_far
        np.add.at(left, targets, so_far[sources] * edges.weights // edges.totals[edges.sources])
        correction, errors = _in_blocks(edges, sources, targets, component, _floating(left))
        before, moved = moved, abs(correction).sum()
        checked(0 if moved <= before / 2 else 1)
        so_far += _fixed(correction)
        found = _floating(so_far)
        errors += abs(correction) + float_info.epsilon * abs(found)
        if errors.sum() <= 10 * float_info.epsilon * abs(found).sum():
            return found, errors


def _fixed(numbers: Any) -> Any:
    return whole([(top << _BITS) // bottom for top, bottom in map(float.as_integer_ratio, numbers.tolist())])


def _floating(numbers: Any) -> Any:
    return (numbers / (1 << _BITS)).astype(float)


def _in_blocks(edges: Edges, sources: Any, targets: Any, component: Any, start: Any) -> tuple[Any, Any]:
    """What a node fails to balance spreads as the solution does, so the same factors give its errors."""
    order, bounds = blocks(component, _BLOCK)
    rank = np.empty(edges.size, np.int32)
    rank[order] = np.arange(edges.size)
    step = csr_array((edges.chances, (rank[targets], rank[sources])), shape=(edges.size, edges.size))
    start, (found, sizes, errors) = start[order], np.zeros((3, edges.size))
    for first, stop in pairwise(bounds):
        ours, rows = slice(first, stop), step[first:stop]
        inside = rows[:, ours].tocoo()
        solve = _factored((inside.row, inside.col, inside.data), component[order[ours]], edges.budget)
        found[ours] = solve(start[ours] + rows @ found)
        sizes[ours] = abs(found[ours])
        rounding = 4 * float_info.epsilon * (abs(start[ours]) + rows @ sizes)
        errors[ours] = abs(solve(abs(start[ours] + rows @ found - found[ours]) + rounding + rows @ errors))
    return found[rank], 2 * errors[rank]  # the errors are estimates too


def blocks(component: Any, least: int) -> tuple[Any, list[int]]:
    """The nodes in order of component, and where to cut that into blocks of whole components."""
    order = np.argsort(component, kind="stable")
    ends = np.cumsum(np.bincount(component))
    cuts = ends[np.searchsorted(ends, np.arange(least, len(component), least))]
    return order, sorted({0, *cuts.tolist(), len(component)})


def solve_block(step: tuple[Any, Any, Any], given: Any, component: Any, budget: Budget) -> Any:
    """Solve `x = given + step @ x`, with `step` as rows, columns and chances."""
    return _factored(step, component, budget)(given)


def _factored(step: tuple[Any, Any, Any], component: Any, budget: Budget) -> Callable[[Any], Any]:
    """The function from `given` to `x`. In order of component it is nearly triangular, and needs no pivoting."""
    size, (rows, columns, chances) = len(component), step
    sizes = np.bincount(component - component.min())
    tangled = sizes.max() > _TANGLED
    budget.spend(200 + size / 4 + len(rows) / 8 + float((sizes[sizes > _TANGLED] ** 1.5).sum()) / 20)
    places = [np.concatenate([np.arange(size, dtype=np.int32), each], dtype=np.int32) for each in (rows, columns)]
    system = csc_array((np.concatenate([np.ones(size), -chances]), tuple(places)), shape=(size, size))
    try:
        factors = splu(system, "COLAMD") if tangled else splu(system, "NATURAL", 0, relax=1, panel_size=1)
    except RuntimeError:
        return lambda given: np.full(given.shape, np.nan)
    return lambda given: factors.solve(given)


def checked(error: float) -> None:
    """Refuse an answer whose error is too large a share of it. Such runs are too long to simulate, too."""
    if not error < 0.01:
        raise TooBig(
            "This question has runs so long that floats are not precise enough.", remedy='Use {method "exact"}.'
        )
