"""How a question uses `rounds` and its running totals, which decides how much of each the state must keep."""

from collections.abc import Callable, Iterator, Sequence
from math import floor, lcm
from typing import Any

from rulewright.expressions import Binary, Call, Literal, Node, Path, paths_in, uses, walk

ROUNDS, STEP = Path("", "rounds"), Path("", "step")


def counts_steps(node: Node) -> bool:
    """Whether this is a total over the steps played, such as `sum(outcome.damage)`."""
    reads_a_step = any(path == STEP or path.owner == "outcome" for path in paths_in(node))
    return isinstance(node, Call) and node.function in ("count", "sum") and reads_a_step


def counts_rounds(node: Node) -> bool:
    """Whether this counts the rounds that end some way, such as `count(ann.mood == glum)`."""
    of_sheets = any(path.owner == "*" for path in paths_in(node))
    return isinstance(node, Call) and node.function == "count" and not of_sheets and not counts_steps(node)


def is_total(node: Node) -> bool:
    return counts_steps(node) or counts_rounds(node)


def outermost(nodes: Sequence[Node]) -> Iterator[Path | Call]:
    """The paths and totals in some expressions, apart from those inside a total."""
    for node in nodes:
        if isinstance(node, Path) or (isinstance(node, Call) and is_total(node)):
            yield node
        else:
            yield from outermost(getattr(node, "parts", ()))


def fold(term: Path | Call, nodes: Sequence[Node]) -> Callable[[Any], Any] | None:
    """A function that keeps a count to a few values, if it is only compared with numbers or taken `%` one.

    For `rounds >= 3 and rounds % 2 == 0`, the count runs 0, 1, 2, 3, 4, 5, 4, 5 and so on.
    """
    compared = [other for node in nodes for used, other in uses(node) if used == term]
    numbers = [other for other in compared if isinstance(other, int | float)]
    divisors = [divisor for node in nodes for each in walk(node) if (divisor := _divisor(each, term))]
    if (isinstance(term, Call) and term.function == "sum") or len(numbers) + len(divisors) < len(compared):
        return None
    first, period = floor(max([0, *numbers])) + 1 if numbers else 0, lcm(*divisors)
    return lambda count: count if count < first else first + (count - first) % period


def rewards_in(measure: Node, others: Sequence[Node], conditions: Sequence[Node]) -> dict[Node, Any]:
    """The totals that the measure only adds up, each with what it is multiplied by: `2 * rounds - count(…) + a.gold`.

    Each move can add its share of those as it goes, so the state needn't keep them. `others` are read with the measure.
    """
    factors: dict[Node, Any] = {}
    needed = [each for node in conditions for each in walk(node) if each != ROUNDS] + [*outermost(others)]
    for node, factor in _addends(measure, 1):
        if node == ROUNDS or is_total(node):
            factors[node] = factors.get(node, 0) + factor
        needed += [each for each in walk(node) if each is not node and (each != ROUNDS or not is_total(node))]
    return {node: factor for node, factor in factors.items() if node not in needed}


def _addends(node: Node, factor: Any) -> Iterator[tuple[Node, Any]]:
    match node:
        case Binary("+" | "-" as sign, left, right):
            yield from _addends(left, factor)
            yield from _addends(right, factor if sign == "+" else -factor)
        case Binary("*", Literal(int(number)), other) | Binary("*", other, Literal(int(number))):
            yield from _addends(other, factor * number)
        case _:
            yield node, factor


def unfolded(count: Any) -> Any:
    return count


def _divisor(node: Node, term: Node) -> int:
    match node:
        case Binary("%", left, Literal(int(divisor))) if left == term:
            return abs(divisor)
    return 0
