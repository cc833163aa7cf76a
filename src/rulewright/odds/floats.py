"""The same chain in floating point, for questions whose fractions would be too long."""

from fractions import Fraction
from itertools import chain as joined
from sys import float_info
from typing import Any

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.sparse.linalg import splu

from rulewright.dice.digits import DECIMAL_DIGITS
from rulewright.odds.chain import Chain, Ending

NEGLIGIBLE = 1e-12
"""With no ceiling, rounds are counted until the chance of playing on is less than this."""

_ONE = 1 << 1074  # every float is a whole number of these parts


def walk(chain: Chain, ceiling: int | None) -> Ending:
    """Carry the chances through the rounds."""
    step, ends = _matrix(chain)
    live = np.zeros(len(ends))
    live[0] = 1
    work = chain.steps * (8 + (step.nnz + 2 * len(ends)) / 300)
    if ceiling is not None and chain.plan.until is None:
        chain.budget.foresee(work * ceiling)
    ended: dict[Any, float] = {}
    gists, gist_of = _gists(chain)
    rounds, played = 0, 0.0
    while True:
        last = rounds == ceiling
        if last or chain.plan.until is not None:
            stopping = np.flatnonzero(live if last else live * ends)
            by_gist = np.bincount(gist_of(stopping), live[stopping])
            for gist in np.flatnonzero(by_gist):
                state = chain.stopped(gists[gist], rounds)
                ended[state] = ended.get(state, 0) + by_gist[gist]
            chain.budget.spend(30 + 2 * int(np.count_nonzero(by_gist)))
            chain.budget.hold(len(ended))
            live[stopping] = 0
        left = float(live.sum())
        if last or left == 0 or (left < NEGLIGIBLE and chain.plan.until is not None):
            widest = int(np.diff(step.indptr).max())
            return _ending(ended, played, left + (rounds * chain.steps + 1) * (widest + 2) * float_info.epsilon)
        chain.budget.spend(work)
        rounds, played = rounds + 1, played + left
        for _ in range(chain.steps):
            live = step @ live


def solve(chain: Chain, parts: list[list[int]]) -> Ending:
    """Solve for the expected visits to every node. What the solution fails to balance bounds its error."""
    order = np.array(list(joined(*parts)))
    step, ends = _matrix(chain)
    largest = max(map(len, parts))
    chain.budget.spend(step.nnz + sum(len(part) ** 2 for part in parts) / 100)
    system = (eye_array(len(order)) - step[order][:, order]).tocsc()
    start = (order == 0).astype(float)
    try:  # in the order of the parts the system is nearly triangular already
        visits = splu(system, permc_spec="NATURAL" if largest < 100 else "COLAMD").solve(start)
    except RuntimeError:
        visits = np.full(len(order), np.nan)
    error = float(abs(system @ visits - start).sum() + 4 * float_info.epsilon * abs(visits).sum())
    if not error < 0.01:
        raise chain.budget.too_big("more precision than floats have, because its runs are so long")
    ended = {chain.states[node]: max(0, chance) for node, chance in zip(order, visits, strict=True) if ends[node]}
    return _ending(ended, float(visits[~ends[order] & (np.array(chain.places)[order] == 0)].sum()), error)


def _matrix(chain: Chain) -> tuple[Any, Any]:
    """The chance of going to each row's node from each column's, and which nodes are ends."""
    counts = np.array(list(map(len, chain.exits)))
    chain.budget.spend(int(counts.sum()) / 3)
    chances = [weight / total for weights, total in zip(chain.weights, chain.totals, strict=True) for weight in weights]
    where = np.fromiter(joined(*chain.exits), int), np.repeat(np.arange(len(counts)), counts)
    return csr_array((chances, where), shape=(len(counts), len(counts)), dtype=float), counts == 0


def _gists(chain: Chain) -> tuple[list[int], Any]:
    """One node for each thing that the measure can see, and a function that numbers nodes by it."""
    nodes: list[int] = []
    numbers: dict[Any, int] = {}
    known = np.full(len(chain.states), -1)

    def gist_of(wanted: Any) -> Any:
        for node in wanted[known[wanted] < 0]:
            known[node] = numbers.setdefault(chain.plan.gist(chain.states[node]), len(nodes))
            nodes.extend([node] * (len(numbers) - len(nodes)))
        return known[wanted]

    return nodes, gist_of


def _ending(chances: dict[int, float], rounds: float, error: float) -> Ending:
    ratios = {state: float(chance).as_integer_ratio() for state, chance in chances.items()}
    weights = {state: top * (_ONE // bottom) for state, (top, bottom) in ratios.items()}
    return Ending(weights, _ONE, Fraction(rounds), error + 10.0**-DECIMAL_DIGITS)
