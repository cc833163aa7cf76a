"""Solves `totals[j] * x[j] = given[j] + the sum of weight * x[i] over the edges from i to j`, exactly.

Components that don't depend on each other form a level, and a whole level is solved at once. The determinants of the
small components are known in advance, so one denominator serves for all of them and every division comes out whole.
"""

from collections import defaultdict
from itertools import pairwise
from math import lcm, prod
from typing import Any

import numpy as np
from flint import fmpz, fmpz_mat

from rulewright.common.budget import Budget
from rulewright.odds.model.columns.arrays import distinct, spans
from rulewright.odds.solvers.edges import whole
from rulewright.odds.solvers.refinement import refine

SMALL = 32
"""A component of up to this many nodes is inverted, since the same one tends to come up again and again."""
DENSE = 200
"""A component of more nodes than this is solved by iterative refinement."""

_WORTH_FLINT = 1_000  # bits, past which its arithmetic beats Python's

Terms = tuple[Any, Any, Any]
"""Rows, columns and coefficients."""


def solve(
    edges: Terms, totals: Any, given: Any, component: Any, budget: Budget, *, small: int = SMALL, dense: int = DENSE
) -> tuple[Any, int]:
    """The solution as numerators and one denominator. `edges` are sources, targets and weights.

    `component` numbers the nodes' components, so that no edge leads to a lower one.
    """
    size = len(totals)
    budget.spend(300 + size + len(edges[0]) / 2)
    inside = component[edges[0]] == component[edges[1]]
    levels = _levels(component, edges[0][~inside], edges[1][~inside])
    order = np.lexsort((component, levels))
    rank = np.empty(size, int)
    rank[order] = np.arange(size)
    sources, targets, weights, totals, given = rank[edges[0]], rank[edges[1]], edges[2], totals[order], given[order]
    firsts = np.flatnonzero(np.diff(component[order], prepend=-1))
    sizes = np.diff(firsts, append=size)
    within = sources[inside], targets[inside], weights[inside]
    inverse, divisors = _inverses(within, totals, firsts, sizes, small, budget)

    # What is given arrives from one more node, which holds the denominator. Every node needs some way in.
    fed = np.flatnonzero((given != 0) | (np.bincount(targets[~inside], minlength=size) == 0))
    inflow = (targets[~inside], fed), (sources[~inside], np.full(len(fed), size)), (weights[~inside], given[fed])
    inflows, inverses = _Rows(tuple(map(np.concatenate, inflow)), size), _Rows(inverse, size)
    bounds = np.searchsorted(levels[order], np.arange(levels.max() + 2)).tolist()
    each_divisor = divisors.tolist()
    factors = [lcm(*set(each_divisor[start:stop])) for start, stop in pairwise(bounds)]
    bits = sum((factor - 1).bit_length() for factor in factors) + int(abs(given).max()).bit_length()
    budget.hold(size, bits)
    work = (len(sources) + len(inverse[0]) + 2 * size) / size * (0.1 + bits / 15_000)
    budget.foresee(size * work)
    x = np.zeros(size + 1, dtype=object)
    x[size] = prod(factors, start=fmpz(1) if bits > _WORTH_FLINT else 1)
    spare = x[size]  # every value so far is a multiple of this, for the divisions to come

    large = defaultdict(list)
    for first, count in zip(firsts[sizes > small].tolist(), sizes[sizes > small].tolist(), strict=True):
        large[int(levels[order[first]])].append((first, first + count))
    equations = _Rows(within, size) if large else inflows
    for level, factor in enumerate(factors):
        start, stop = bounds[level], bounds[level + 1]
        budget.spend(20 + (stop - start) * work)
        x[start:stop] = inflows.times(x, start, stop)
        x[start:stop] = inverses.times(x, start, stop)
        if factor > 1:
            x[start:stop] //= divisors[start:stop]
            spare //= factor
        if level in large:
            _solve_large(x, stop, spare, large[level], equations, totals, dense, budget)
    return x[rank], int(x[size])


class _Rows:
    """A sparse matrix of whole numbers, by rows."""

    def __init__(self, terms: Any, size: int) -> None:
        order = np.argsort(terms[0], kind="stable")
        self.rows, self.columns, self.values = (each[order] for each in terms)
        self.starts = np.searchsorted(self.rows, np.arange(size + 1))

    def times(self, x: Any, start: int, stop: int) -> Any:
        """Some rows of its product with a vector. None of them may be empty."""
        starts = self.starts[start : stop + 1]
        span = slice(starts[0], starts[-1])
        return np.add.reduceat(x[self.columns[span]] * self.values[span], starts[:-1] - starts[0])


def _levels(component: Any, sources: Any, targets: Any) -> Any:
    """For each node, the most components that a path to it passes through first."""
    count = int(component.max()) + 1
    pairs = distinct(component[sources].astype(np.int64) * count + component[targets])
    levels = [0] * count
    for source, target in zip((pairs // count).tolist(), (pairs % count).tolist(), strict=True):
        if levels[target] <= levels[source]:
            levels[target] = levels[source] + 1
    return np.array(levels)[component]


def _inverses(within: Terms, totals: Any, firsts: Any, sizes: Any, small: int, budget: Budget) -> tuple[Terms, Any]:
    """Each small component's inverse, with a divisor for each node. A large one's stands as the identity."""
    sources, targets, weights = within
    size_of, first_of = np.repeat(sizes, sizes), np.repeat(firsts, sizes)
    plain = np.flatnonzero((size_of == 1) | (size_of > small))
    terms = [(plain, plain, np.ones(len(plain), dtype=object))]
    divisors = np.where(size_of == 1, totals, 1)
    np.subtract.at(divisors, sources[size_of[sources] == 1], weights[size_of[sources] == 1])
    for size in distinct(sizes[(sizes > 1) & (sizes <= small)]).tolist():
        starts, ours = firsts[sizes == size], size_of[sources] == size
        budget.spend(len(starts) * (1 + size**2 / 5))
        nodes, first = spans(starts, np.full(len(starts), size)).reshape(-1, size), first_of[sources[ours]]
        matrices = np.zeros((len(starts), size, size), dtype=object)
        matrices[:, range(size), range(size)] = totals[nodes]
        places = np.searchsorted(starts, first), targets[ours] - first, sources[ours] - first
        np.subtract.at(matrices, places, weights[ours])
        known: dict[tuple[int, ...], int] = {}
        which = [known.setdefault(tuple(each), len(known)) for each in matrices.reshape(len(starts), -1).tolist()]
        budget.spend(sum(10 + size**3 * (0.05 + (size * each[0].bit_length() / 3_000) ** 2) for each in known))
        inverses = whole([_inverse(each, size) for each in known])[which]
        divisors[nodes] = inverses[:, -1:]
        terms.append((np.repeat(nodes, size), np.tile(nodes, size).ravel(), inverses[:, :-1].ravel()))
    rows, columns, values = map(np.concatenate, zip(*terms, strict=True))
    return (rows, columns, values), divisors


def _inverse(entries: tuple[int, ...], size: int) -> list[int]:
    """The inverse's entries as whole numbers, and then what they are over."""
    inverse: Any = fmpz_mat(size, size, list(entries)).inv()
    numerators, divisor = inverse.numer_denom()
    return [*map(int, numerators.entries()), int(divisor)]


def _solve_large(
    x: Any,
    solved: int,
    spare: Any,
    parts: list[tuple[int, int]],
    within: _Rows,
    totals: Any,
    dense: int,
    budget: Budget,
) -> None:
    """Turn some components' inflows into their solutions, and grow the denominator to suit."""
    found = []
    for start, stop in parts:
        span, diagonal = slice(within.starts[start], within.starts[stop]), np.arange(stop - start)
        rows = np.concatenate([diagonal, within.columns[span] - start])
        columns = np.concatenate([diagonal, within.rows[span] - start])
        values, inflow = (
            np.concatenate([totals[start:stop], -within.values[span]]),
            list(map(int, x[start:stop] // spare)),
        )
        refined = refine(rows, columns, values, inflow, budget) if stop - start > dense else None
        found.append(refined or _solve_dense(rows, columns, values, inflow, budget))
    factor = lcm(*(divisor for _, divisor in found))
    bits = int(x[-1]).bit_length() + factor.bit_length()
    budget.hold(solved, bits)
    budget.spend(solved * (0.1 + bits * (1 + factor.bit_length() / 64) ** 0.8 / 50_000))
    x[:solved] *= fmpz(factor)
    x[-1] *= fmpz(factor)
    for (start, stop), (numerators, divisor) in zip(parts, found, strict=True):
        x[start:stop] = whole(numerators) * (factor // divisor * spare)


def _solve_dense(rows: Any, columns: Any, values: Any, inflow: list[int], budget: Budget) -> tuple[list[Any], int]:
    size = len(inflow)
    bits = size * int(values.max()).bit_length() + max(map(abs, inflow)).bit_length()
    budget.spend(size**3 / 100 + size**2 * bits / 2_000)
    matrix = fmpz_mat(size, size)
    for row, column, value in zip(rows.tolist(), columns.tolist(), values, strict=True):
        matrix[row, column] += value
    solved: Any = matrix.solve(fmpz_mat(size, 1, inflow))
    numerators, divisor = solved.numer_denom()
    return numerators.entries(), int(divisor)
