"""Each way of solving a component gives what plain elimination in fractions gives."""

from fractions import Fraction
from random import Random

import numpy as np
import pytest

from rulewright.common.budget import Budget
from rulewright.odds.solvers import linear
from rulewright.odds.solvers.edges import components, whole


def eliminated(edges, totals, given):
    rows = [
        [Fraction(total * (at == row)) for at in range(len(totals))] + [given[row]] for row, total in enumerate(totals)
    ]
    for source, target, weight in edges:
        rows[target][source] -= weight
    for at, pivot in enumerate(rows):
        for row in rows:
            if row is not pivot and (factor := row[at] / pivot[at]):
                row[:] = [ours - factor * theirs for ours, theirs in zip(row, pivot, strict=True)]
    return [row[-1] / row[at] for at, row in enumerate(rows)]


@pytest.mark.parametrize(("way", "small", "dense"), [("_inverse", 99, 99), ("_solve_dense", 1, 99), ("refine", 1, 1)])
def test_components(way, small, dense, monkeypatch):
    calls, real = [], getattr(linear, way)
    monkeypatch.setattr(linear, way, lambda *args: calls.append(real(*args)) or calls[-1])
    for seed in range(25):
        random = Random(seed)
        size, most = random.randint(1, 16), random.choice([5, 10**20])
        pairs = [(at, max(0, min(size - 1, at + random.randint(-2, 4)))) for at in range(size) for _ in range(2)]
        edges = [(*pair, random.randint(1, most)) for pair in pairs]
        totals = [random.randint(1, most) + sum(edge[2] for edge in edges if edge[0] == at) for at in range(size)]
        given = [random.randint(-3, most) * random.randint(0, 1) for _ in totals]
        sources, targets = np.array(pairs).T
        terms, parts = (sources, targets, whole([edge[2] for edge in edges])), components(size, sources, targets)
        tops, bottom = linear.solve(terms, whole(totals), whole(given), parts, Budget(), small=small, dense=dense)
        assert [Fraction(int(top), bottom) for top in tops] == eliminated(edges, totals, given)
    assert sum(each is not None for each in calls) > 10
