"""Limits that a roll's total can't pass, found without its odds. They may be wider than the true ones."""

from collections.abc import Mapping
from functools import reduce
from operator import add, floordiv, mul, or_, sub

from rulewright.common.intervals import TRUTH, ZERO, Interval, spanning
from rulewright.dice.notation import tree
from rulewright.dice.notation.tree import Node, Term

_OPERATORS = {"+": add, "-": sub, "*": mul, "/": floordiv}


def bounds(node: Node, explode_limit: int, names: Mapping[str, Interval] = {}) -> Interval:
    """`names` has the limits of each `let` that the node is inside."""

    def of(part: Node) -> Interval:
        return bounds(part, explode_limit, names)

    def kept(count: Interval, keep: tree.Keep) -> Interval:
        number = of(keep.count).at_least(ZERO)
        return (count - number).at_least(ZERO) if keep.drop else count.at_most(number)

    def dice(term: Term) -> tuple[Interval, Interval]:
        """How many dice are left after a term's modifiers, and what each can show."""
        faces = term.faces
        ends = (faces[0], faces[-1]) if isinstance(faces, range) else faces
        fresh = spanning(ends if term.sides is None else [1, of(term.sides).high])
        count, die = of(term.count).at_least(ZERO), fresh
        for each in term.modifiers:
            if isinstance(each, tree.Keep):
                count = kept(count, each)
            elif isinstance(each, tree.Clamp):
                die = die.at_least(of(each.bound)) if each.at_least else die.at_most(of(each.bound))
            elif isinstance(each, tree.Reroll):
                die |= fresh
            elif each.compound:
                die += fresh * Interval(0, each.most(explode_limit))
            else:
                count, die = count * Interval(1, 1 + each.most(explode_limit)), die | fresh
        return count, die

    match node:
        case int():
            return spanning([node])
        case tree.Name():
            return names[node.name]
        case Term():
            count, die = dice(node)
            return count * _score(die, node.counting)
        case tree.RollGroup():
            pools = [dice(it) if node.of_dice and isinstance(it, Term) else (of(1), of(it)) for it in node.items]
            counts, items = zip(*pools, strict=True)
            count = reduce(add, counts) * of(1 if node.times is None else node.times).at_least(ZERO)
            left: Interval = reduce(kept, node.modifiers, count)
            return left * _score(reduce(or_, items), node.counting)
        case tree.Chain():
            total = of(node.first)
            for sign, operand in node.rest:
                total = _OPERATORS[sign](total, of(operand)) if sign in _OPERATORS else TRUTH
            return total
        case tree.FunctionCall(function="abs"):
            return abs(of(node.parts[0]))
        case tree.FunctionCall():
            return reduce(Interval.at_least if node.function == "max" else Interval.at_most, map(of, node.parts))
        case tree.If():
            return of(node.then) | of(node.otherwise)
        case tree.Let():
            return bounds(node.body, explode_limit, {**names, node.name: of(node.value)})
    return -of(node.inner) if isinstance(node, tree.Negated) else of(node.inner)


def _score(die: Interval, counting: tree.Counting | None) -> Interval:
    return die if counting is None else Interval(-1 if counting.failure else 0, 1)
