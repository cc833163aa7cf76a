"""Where a walk through some weighted moves ends, exactly, by taking out one node after another."""

from collections.abc import Hashable, Mapping
from math import gcd

from rulewright.common.budget import Budget

Row = dict[Hashable, int]
"""The weight of each move out of a node. Only their ratios matter."""


class Trapped(Exception):
    """A walk can get to this node, and from there never to an end."""


def endings(rows: Mapping[Hashable, Row], budget: Budget) -> Row:
    """The weight of each end, which is a target with no row. The walk starts at the first row, and rows are used up.

    Each node's moves replace the moves into it. So it is quickest with rows in the order that a walk meets them, when
    only the start and the last nodes of loops have any such moves left.
    """
    found: Row = {next(iter(rows)): 1}
    leading_back: dict[Hashable, dict[Hashable, Row]] = {}
    done: set[Hashable] = set()
    for node, row in rows.items():
        done.add(node)
        for target in () if done.isdisjoint(row) else done.intersection(row):
            leading_back.setdefault(target, {})[node] = row
    done.clear()
    for node, row in rows.items():
        done.add(node)
        if node in row:
            del row[node]
            if not row:
                raise Trapped(node)
        if leading_back:
            reduce(row)
            for source, other in leading_back.pop(node, {}).items():
                if source not in done:
                    _replace(node, row, other, budget)
                    for target in row:
                        leading_back.setdefault(target, {})[source] = other
        _replace(node, row, found, budget)
    return reduce(found)


def reduce(row: Row) -> Row:
    if (common := gcd(*row.values())) > 1:
        for target in row:
            row[target] //= common
    return row


def _replace(node: Hashable, row: Row, other: Row, budget: Budget) -> None:
    """In another row, share out the move to a node among the node's own moves."""
    weight = other.pop(node)
    if len(row) == 1:
        for target in row:
            other[target] = other.get(target, 0) + weight
        return
    total = sum(row.values())
    share, left = divmod(weight, total)
    size = weight.bit_length() * (1 + total.bit_length() / 60)
    budget.spend(1 + (len(row) + (len(other) if left else 0)) * (0.15 + size / 12_000))
    if left:
        common = gcd(left, total)
        share, scale = weight // common, total // common
        budget.hold(len(other), weight.bit_length())
        for target in other:
            other[target] *= scale
    for target, each in row.items():
        other[target] = other.get(target, 0) + share * each
