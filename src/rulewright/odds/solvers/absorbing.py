"""How a run with no ceiling ends, from the expected visits to each node."""

from fractions import Fraction
from typing import Any

import numpy as np

from rulewright.odds.solvers import floats, linear
from rulewright.odds.solvers.edges import Edges
from rulewright.odds.solvers.ending import Ending, Stopping, from_floats


def solve(edges: Edges, stopping: Stopping, *, exact: bool) -> Ending:
    start = np.zeros(edges.size, dtype=object if exact else float)
    start[0] = 1
    if exact:  # this gives each node's visits over its total, so that a move carries that share times its weight
        terms = edges.sources, edges.targets, edges.weights
        visits, total = linear.solve(terms, edges.totals, start, edges.components, edges.budget)
        played = np.dot(visits[edges.rounds], edges.totals[edges.rounds])
    else:
        visits, error = floats.visits(edges, start)
        played = visits[edges.rounds].sum()
    ends = np.flatnonzero(edges.ends)
    edges.budget.spend(5 * len(ends))
    ended: dict[Any, Any] = {}
    for node, weight in zip(ends.tolist(), visits[ends].tolist(), strict=True):
        label = stopping.label(edges.graph.state(node), 0)
        ended[label] = ended.get(label, 0) + weight
    if not exact:
        return from_floats(ended, played, error)
    return Ending({label: int(weight) for label, weight in ended.items()}, total, Fraction(int(played), total))
