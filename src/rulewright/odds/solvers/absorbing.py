"""How a run with no ceiling ends, from the expected visits to each node."""

from fractions import Fraction
from typing import Any

import numpy as np

from rulewright.odds.model.plan import EXCLUDED
from rulewright.odds.solvers import floats, linear
from rulewright.odds.solvers.edges import Edges, over_one_denominator
from rulewright.odds.solvers.ending import Ending, Stopping, from_floats


def solve(edges: Edges, stopping: Stopping, *, exact: bool, rewards: Any = None) -> Ending:
    """`rewards` has a number for each edge, if their mean total is wanted."""
    ends = np.flatnonzero(edges.ends)
    edges.budget.spend(6 * len(ends))
    labels = [stopping.label(state, 0) for state in edges.graph.numbers(ends)]
    counted = np.ones(edges.size, dtype=object if exact else float)
    if any(label is EXCLUDED for label in labels):  # a visit counts by its chance of ending as given
        counted[:] = 0
        counted[ends] = [int(label is not EXCLUDED) for label in labels]
        counted = values(edges, counted, exact=exact)[0]
    return (_exactly if exact else _in_floats)(edges, ends, labels, counted, rewards)


def visits(edges: Edges) -> tuple[Any, int]:
    """Each node's expected visits over its total, so that a move carries that share times its weight. Exact."""
    start = np.zeros(edges.size, dtype=object)
    start[0] = 1
    terms = edges.sources, edges.targets, edges.weights
    return linear.solve(terms, edges.totals, start, edges.components, edges.budget)


def values(edges: Edges, given: Any, *, exact: bool) -> tuple[Any, int]:
    """From each node, the expected sum of `given` over the nodes to come. Exact ones are given times their totals."""
    if not exact:
        return floats.values(edges, given), 1
    terms = edges.targets, edges.sources, edges.weights
    return linear.solve(terms, edges.totals, given, edges.components.max() - edges.components, edges.budget)


def _exactly(edges: Edges, ends: Any, labels: list[Any], counted: Any, rewards: Any) -> Ending:
    shares, total = visits(edges)
    bottom = total * int(counted[0]) or 1
    played = np.dot(shares[edges.rounds], edges.totals[edges.rounds] * counted[edges.rounds])
    ending = Ending(_by_label(labels, list(map(int, shares[ends]))), total, _fraction(played, bottom))
    if rewards is not None:
        paying = np.flatnonzero(rewards)
        amounts, scale = over_one_denominator(rewards[paying])
        carried = shares[edges.sources[paying]] * edges.weights[paying]
        ending.reward = _fraction(np.dot(carried, amounts * counted[edges.targets[paying]]), bottom * scale)
    return ending


def _in_floats(edges: Edges, ends: Any, labels: list[Any], counted: Any, rewards: Any) -> Ending:
    times, error = floats.visits(edges)
    bottom = counted[0] or 1
    played = times[edges.rounds] @ counted[edges.rounds]
    ending = from_floats(_by_label(labels, times[ends].tolist()), played / bottom, error)
    if rewards is not None:
        paid = edges.chances * rewards.astype(float) * counted[edges.targets]
        ending.reward = Fraction(times[edges.sources] @ paid / bottom)
        most = floats.values(edges, np.bincount(edges.sources, abs(paid), edges.size)).max()
        ending.reward_error = 2 * ending.error * float(most) / bottom**2
    return ending


def _by_label(labels: list[Any], weights: list[Any]) -> dict[Any, Any]:
    ended: dict[Any, Any] = {}
    for label, weight in zip(labels, weights, strict=True):
        ended[label] = ended.get(label, 0) + weight
    return ended


def _fraction(top: Any, bottom: int) -> Fraction:
    return Fraction(int(top), bottom)
