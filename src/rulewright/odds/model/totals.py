"""How a query uses `rounds` and its running totals, which decides how much of each the state must keep."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from math import inf, lcm
from typing import Any

from rulewright.common.intervals import Interval
from rulewright.expressions.bounds import bounds
from rulewright.expressions.nodes import Binary, Call, Literal, Node, Path, paths_in, walk

ROUNDS, STEP = Path("", "rounds"), Path("", "step")

_MOST_COUNTED = 1 << 40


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
    """A function that keeps a count to a few values, if past some number only its remainders matter.

    For `min(rounds, 3)`, the count runs 0, 1, 2, 3, 3. For `rounds >= 3 and rounds % 2 == 0`, it runs 0, 1, 2, 3, 4, 3.
    """

    def period(first: int) -> int:
        return lcm(*(_period(node, term, first) for node in nodes))

    if (isinstance(term, Call) and term.function == "sum") or not period(_MOST_COUNTED):
        return None
    enough = next(1 << bits for bits in range(_MOST_COUNTED.bit_length()) if period(1 << bits))
    first = bisect_left(range(enough), True, key=lambda first: period(first) > 0)
    cycle = period(first)
    return lambda count: count if count < first else first + (count - first) % cycle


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


def _period(node: Node, term: Node, first: int) -> int:
    """How often an expression repeats as a count goes up from `first`: 1 if it stays the same, and 0 if it may not."""

    def known(each: Path | Call) -> Interval | None:
        if each == term:
            return Interval(first, inf)
        if is_total(each) or any(path.owner == "*" for path in paths_in(each)):
            return Interval(0 if isinstance(each, Call) and each.function == "count" else -inf, inf)
        return Interval(0, inf) if each == ROUNDS else None

    parts: Sequence[Node] = getattr(node, "parts", ())
    if node == term or term not in walk(node):
        return int(node != term)
    match node:
        case _ if _may_divide_by_zero(node, term):
            pass
        case Binary("%", left, Literal(int(divisor))) if divisor and _is_polynomial(left, term):
            return abs(divisor)
        case Binary("==" | "!=" | "<" | "<=" | ">" | ">=" as sign, left, right):
            gap = bounds(left, known) - bounds(right, known)
            if gap.low > 0 or gap.high < 0 or (gap.low == 0 and sign in ("<", ">=")):
                return 1
            if gap.high == 0 and sign in (">", "<="):
                return 1
        case Call("min" | "max" as function):
            way = Interval(1, 1) if function == "min" else Interval(-1, -1)
            cap = min([(way * bounds(it, known)).high for it in parts if isinstance(it, Literal)], default=inf)
            parts = [it for it in parts if (way * bounds(it, known)).low < cap]
    return lcm(*(_period(part, term, first) for part in parts))


def _may_divide_by_zero(node: Node, term: Node) -> bool:
    """Whether the count can decide if a part is null, which limits can't tell."""
    return any(isinstance(it, Binary) and it.sign in "/%" and term in walk(it.right) for it in walk(node))


def _is_polynomial(node: Node, term: Node) -> bool:
    """Whether it has only the count, whole numbers, `+`, `-` and `*`."""
    if isinstance(node, Binary) and node.sign in ("+", "-", "*"):
        return all(_is_polynomial(part, term) for part in node.parts)
    return node == term or (isinstance(node, Literal) and isinstance(node.value, int))
