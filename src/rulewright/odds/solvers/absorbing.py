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
    ends, labels = _labelled(edges, stopping)
    counted = np.ones(edges.size, dtype=object if exact else float)
    errors = np.zeros(edges.size)
    if any(label is EXCLUDED for label in labels):  # a visit counts by its chance of ending as given
        counted[:] = 0
        counted[ends] = [int(label is not EXCLUDED) for label in labels]
        counted, errors = (_values(edges, counted), errors) if exact else floats.values(edges, counted)
    if exact:
        return _exactly(edges, ends, labels, counted, rewards)
    return _in_floats(edges, ends, labels, (counted, errors), rewards)


def variance(edges: Edges, stopping: Stopping, rewards: Any) -> float | None:
    """That of a run's label plus its rewards, in floats. None if a label is no number."""
    ends, labels = _labelled(edges, stopping)
    if not all(label is EXCLUDED or isinstance(label, int | float) for label in labels):
        return None
    amounts = rewards.astype(float)

    def moment(power: int, by_edge: Any) -> Any:
        """From each node, the mean of a power of what is to come, with an excluded run as 0."""
        given = np.bincount(edges.sources, edges.chances * by_edge, edges.size).astype(float)
        given[ends] = [0 if label is EXCLUDED else float(label) ** power for label in labels]
        return floats.values(edges, given)[0]

    counted = moment(0, 0)
    first = moment(1, amounts * counted[edges.targets])
    second = moment(2, amounts**2 * counted[edges.targets] + 2 * amounts * first[edges.targets])
    return max(0.0, float(second[0] / counted[0] - (first[0] / counted[0]) ** 2))


def visits(edges: Edges) -> tuple[Any, int]:
    """Each node's expected visits over its total, so that a move carries that share times its weight. Exact."""
    start = np.zeros(edges.size, dtype=object)
    start[0] = 1
    terms = edges.sources, edges.targets, edges.weights
    return linear.solve(terms, edges.totals, start, edges.components, edges.budget)


def _labelled(edges: Edges, stopping: Stopping) -> tuple[Any, list[Any]]:
    ends = np.flatnonzero(edges.ends)
    return ends, [stopping.label(state, 0) for state in edges.graph.numbers(ends)]


def _values(edges: Edges, given: Any) -> Any:
    """From each node, the expected sum of `given` over the nodes to come, all times one whole number."""
    terms = edges.targets, edges.sources, edges.weights
    return linear.solve(terms, edges.totals, given, edges.components.max() - edges.components, edges.budget)[0]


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


def _in_floats(edges: Edges, ends: Any, labels: list[Any], given: tuple[Any, Any], rewards: Any) -> Ending:
    (times, time_errors), (counted, counted_errors) = floats.visits(edges), given
    bottom = counted[0] or 1

    def mean(sources: Any, amounts: Any, targets: Any) -> tuple[float, float]:
        """The mean total of some amounts, each paid on going from a source to a target, and its error."""
        found = times[sources] @ (amounts * counted[targets]) / bottom
        error = abs(amounts) @ (time_errors[sources] * counted[targets] + times[sources] * counted_errors[targets])
        return float(found), float((error + abs(found) * counted_errors[0]) / bottom)

    played, error = mean(edges.rounds, np.ones(np.count_nonzero(edges.rounds)), edges.rounds)
    ending = from_floats(_by_label(labels, times[ends].tolist()), played, time_errors[ends].sum(), error)
    if rewards is not None:
        reward, ending.reward_error = mean(edges.sources, edges.chances * rewards.astype(float), edges.targets)
        ending.reward = Fraction(reward)
    return ending


def _by_label(labels: list[Any], weights: list[Any]) -> dict[Any, Any]:
    ended: dict[Any, Any] = {}
    for label, weight in zip(labels, weights, strict=True):
        ended[label] = ended.get(label, 0) + weight
    return ended


def _fraction(top: Any, bottom: int) -> Fraction:
    return Fraction(int(top), bottom)
