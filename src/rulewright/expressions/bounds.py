"""Limits that an expression's value can't pass, given those of what it reads."""

from collections.abc import Callable
from functools import reduce
from math import inf
from operator import add, floordiv, mod, mul, or_, sub

from rulewright.common.intervals import TRUTH, ZERO, Interval, spanning
from rulewright.expressions.nodes import Binary, Call, Literal, Logic, Node, Path

_OPERATORS = {"+": add, "-": sub, "*": mul, "/": floordiv, "%": mod}

Known = Callable[[Path | Call], Interval | None]
"""Gives the limits of a path or a call. None leaves a call to be worked out from its parts."""


def bounds(node: Node, known: Known) -> Interval:
    """What an expression can be, where it is a number. True counts as 1."""
    match node:
        case Literal(value):
            return Interval() if isinstance(value, str) else spanning([value])
        case Binary(sign, left, right) if sign in _OPERATORS:
            result: Interval = _OPERATORS[sign](bounds(left, known), bounds(right, known))
            return result
        case Binary() | Logic():
            return TRUTH
    if found := known(node):
        return found
    if isinstance(node, Path):
        return Interval()
    parts = [bounds(part, known) for part in node.parts]
    if node.function == "abs":
        return abs(parts[0])
    if node.function == "count":
        return Interval(0, len(parts))
    if node.function == "sum":
        return reduce(add, [part | ZERO for part in parts])
    if node.function not in ("max", "min"):
        return Interval(0, inf) if node.function in ("len", "among") else Interval()
    # `max` and `min` leave out a part that is null, so only a plain number is sure to take part.
    sure = [each for part, each in zip(node.parts, parts, strict=True) if isinstance(part, Literal)]
    return reduce(Interval.at_least if node.function == "max" else Interval.at_most, sure, reduce(or_, parts))
