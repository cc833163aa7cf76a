"""The exact end of a run with no ceiling, by solving the chain's strongly connected parts in order."""

from fractions import Fraction
from math import gcd
from typing import Any

from rulewright.common.budget import Budget
from rulewright.odds.chain import Chain, Ending

_INVERTED = 16  # a part this small is inverted, since the same one tends to come up again and again
_DENSE = 120
_WORTH_FLINT = 5_000  # nodes, past which its faster arithmetic repays the time that it takes to load

Equations = tuple[tuple[tuple[int, int], ...], ...]
"""For each node of a part, its (node, coefficient) pairs: its total on itself, less its weight on each exit."""


class _Flow:
    """The chance that has reached each node, over one denominator that grows only when a division needs it."""

    def __init__(self, nodes: int, one: Any) -> None:
        self.amounts: list[Any] = [0] * nodes
        self.ages = [0] * nodes
        """Which of `denominators` each amount is over. It is brought up to date when it is next used."""
        self.denominators = [one]
        self.age = 0
        self._factors: dict[int, Any] = {}

    def grow(self, factor: Any) -> None:
        self.denominators.append(self.denominators[-1] * factor)
        self.age += 1
        self._factors = {self.age - 1: factor}

    def take(self, node: int) -> Any:
        amount, age = self.amounts[node], self.ages[node]
        self.amounts[node], self.ages[node] = 0, self.age
        if age == self.age or not amount:
            return amount
        if age not in self._factors:
            self._factors[age] = self.denominators[-1] // self.denominators[age]
        return amount * self._factors[age]


def solve(chain: Chain, parts: list[list[int]]) -> Ending:
    """Each node's `share` is its expected visits over its total, so that an exit carries the share times its weight."""
    budget, exits, weights, totals, places = chain.budget, chain.exits, chain.weights, chain.totals, chain.places
    played = len(exits)  # one more place in the flow, for the visits to the start of a round
    one: Any = 1
    if played > _WORTH_FLINT:
        from flint import fmpz

        one = fmpz(1)
    flow = _Flow(played + 1, one)
    amounts, ages = flow.amounts, flow.ages
    amounts[0] = one
    inverses: dict[Equations, tuple[list[list[Any]], Any]] = {}
    cost = 1.0
    for part in parts:
        if not exits[part[0]]:
            continue
        inside = {node: index for index, node in enumerate(part)}
        equations = tuple([_equation(chain, node, inside) for node in part])
        shares, divisor = _solve_part(equations, [flow.take(node) for node in part], inverses, budget)
        divided = [divmod(share, divisor) for share in shares] if divisor > 1 else [(share, 0) for share in shares]
        common = gcd(divisor, *[remainder for _, remainder in divided])
        if common == divisor:
            shares = [share for share, _ in divided]
        else:
            shares = [share // common for share in shares]
            flow.grow(divisor // common)
            bits = flow.denominators[-1].bit_length()
            cost = 1 + bits / 20_000
            budget.spend(cost * (len(amounts) / 200 + bits / 200))
            budget.hold(len(amounts) - amounts.count(0) + flow.age if bits * played > 10**9 else 0, bits)
        age, edges = flow.age, 0
        for node, share in zip(part, shares, strict=True):
            for target, weight in zip(exits[node], weights[node], strict=True):
                if target not in inside:
                    amounts[target] = (amounts[target] if ages[target] == age else flow.take(target)) + share * weight
            if not places[node]:
                amounts[played] = (amounts[played] if ages[played] == age else flow.take(played)) + share * totals[node]
            edges += len(exits[node]) + 6
        budget.spend(edges * cost)
    total = flow.denominators[-1]
    ends = [part[0] for part in parts if not exits[part[0]]]
    budget.hold(len(ends), total.bit_length())
    budget.spend(len(ends) * cost**2)
    ended = {chain.states[node]: flow.take(node) for node in ends}
    return Ending(ended, int(total), Fraction(int(flow.take(played)), int(total)))


def _equation(chain: Chain, node: int, inside: dict[int, int]) -> tuple[tuple[int, int], ...]:
    row = {inside[node]: chain.totals[node]}
    for target, weight in zip(chain.exits[node], chain.weights[node], strict=True):
        if target in inside:
            row[inside[target]] = row.get(inside[target], 0) - weight
    return tuple(row.items())


def _solve_part(
    equations: Equations, inflow: list[Any], inverses: dict[Equations, tuple[list[list[Any]], Any]], budget: Budget
) -> tuple[list[Any], Any]:
    """The nodes' shares, as numerators and one denominator."""
    size = len(equations)
    if size == 1:
        return inflow, equations[0][0][1]
    if size <= _INVERTED:
        if equations not in inverses:
            budget.spend(size**3 * (0.3 + (size * equations[0][0][1].bit_length() / 1_000) ** 2))
            inverses[equations] = _inverse(equations)
        columns, divisor = inverses[equations]
        shares: list[Any] = []
        for amount, column in zip(inflow, columns, strict=True):
            if amount:
                added = [amount * entry for entry in column]
                shares = [old + new for old, new in zip(shares, added, strict=True)] if shares else added
        return shares, divisor
    if size > _DENSE:
        from rulewright.odds.refining import refine

        if found := refine(equations, list(map(int, inflow)), budget):
            return found
    bits = size * max(row[0][1] for row in equations).bit_length() + int(max(inflow)).bit_length()
    budget.spend(size**3 / 100 + size**2 * bits / 2_000)
    return _solve_dense(equations, inflow)


def _inverse(equations: Equations) -> tuple[list[list[int]], int]:
    """The shares that one unit flowing into each node gives, by Bareiss's elimination. No pivot can be 0."""
    nodes = range(len(equations))
    rows = [[dict(row).get(at, 0) for at in nodes] for row in equations]
    rows = [row + [int(at == node) for at in nodes] for node, row in enumerate(rows)]
    divisor = 1
    for node in nodes:
        pivot = rows[node]
        for index, row in enumerate(rows):
            if index != node:
                ours, theirs = pivot[node], row[node]
                rows[index] = [(ours * a - theirs * b) // divisor for a, b in zip(row, pivot, strict=True)]
        divisor = pivot[node]
    common = gcd(*(entry for row in rows for entry in row))
    return [[entry // common for entry in row[len(rows) :]] for row in rows], divisor // common


def _solve_dense(equations: Equations, inflow: list[Any]) -> tuple[list[int], int]:
    from flint import fmpz_mat

    matrix = fmpz_mat(len(equations), len(equations))
    for node, row in enumerate(equations):
        for target, coefficient in row:
            matrix[target, node] = coefficient
    solved: Any = matrix.solve(fmpz_mat(len(equations), 1, inflow))
    solution, divisor = solved.numer_denom()
    return list(map(int, solution.entries())), int(divisor)
