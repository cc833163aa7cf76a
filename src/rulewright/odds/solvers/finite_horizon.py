"""The exact chances after so many rounds."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from math import lcm, log2
from operator import itemgetter, mul
from typing import Any

from rulewright.odds.model.graph import Graph
from rulewright.odds.model.plan import EXCLUDED
from rulewright.odds.solvers.ending import Ending, Stopping

_WORTH_LAYING_OUT = 8  # rounds

Carry = Callable[[Sequence[int]], Sequence[int]]


def walk(graph: Graph, stopping: Stopping) -> Ending:
    """Carry whole-number weights through the rounds, over one denominator that is never reduced."""
    budget, exits, totals, ceiling = graph.budget, graph.exits, graph.totals, stopping.ceiling
    live, ended = {0: 1}, dict[Any, int]()
    total, played, rounds = 1, 0, 0
    while True:
        if stopping.early or rounds == ceiling:
            nodes = [node for node in live if rounds == ceiling or not exits[node]]
            for node, state in zip(nodes, graph.numbers(nodes), strict=True):
                label, weight = stopping.label(state, rounds), live.pop(node)
                ended[label] = ended.get(label, 0) + weight
                played += 0 if label is EXCLUDED else rounds * weight
            if not live:
                counted = total - ended.get(EXCLUDED, 0)
                return Ending(ended, total, Fraction(played, counted or 1) if stopping.early else Fraction(rounds))
        before, spent, growth = live, budget.spent, 1
        for _ in range(graph.places):
            scale = lcm(*{totals[node] for node in live})
            size = (total.bit_length() + growth.bit_length()) * (1 + scale.bit_length() / 60)
            products = sum([len(exits[node]) for node in live]) + len(ended) / graph.places
            budget.spend(2 + products * (0.15 + size / 12_000))
            following: dict[int, int] = {}
            for node, weight in live.items():
                if totals[node] != scale:
                    weight *= scale // totals[node]
                for share, target in exits[node]:
                    if target in following:
                        following[target] += weight * share
                    else:
                        following[target] = weight * share
            live, growth = following, growth * scale
        total, played, rounds = total * growth, played * growth, rounds + 1
        budget.hold(len(live) + len(ended), 2 * total.bit_length())
        if growth > 1:
            ended = {label: weight * growth for label, weight in ended.items()}
        if ceiling is not None and live.keys() == before.keys():  # so every round to come will be like this one
            if growth == 1 and live == before:
                rounds = ceiling
            budget.foresee((budget.spent - spent) * (ceiling - rounds) / 2)
            if not stopping.early and ceiling - rounds > _WORTH_LAYING_OUT:
                live, rounds = _in_steady_rounds(graph, live, ceiling - rounds, total.bit_length()), ceiling
                total = sum(live.values())


def _in_steady_rounds(graph: Graph, live: dict[int, int], rounds: int, bits: float) -> dict[int, int]:
    """Play rounds that all pass through the same nodes. Each step is laid out once, so that its loops run in C."""
    amounts: Sequence[int] = list(live.values())
    nodes, steps = list(live), []
    for _ in range(graph.places):
        nodes, carry, edges, scale = _carrying(graph, nodes)
        steps.append((carry, edges, log2(scale)))
    in_order = _picker([*map({node: at for at, node in enumerate(nodes)}.__getitem__, live)])
    most_bits = bits + rounds * sum(growth for _, _, growth in steps)
    graph.budget.hold(max(edges for _, edges, _ in steps), most_bits)
    costs = [3 + edges * (0.1 + (bits + most_bits) * (1 + growth / 60) / 24_000) for _, edges, growth in steps]
    graph.budget.foresee(rounds * sum(costs))
    for _ in range(rounds):
        for (carry, _, _), cost in zip(steps, costs, strict=True):
            graph.budget.spend(cost)
            amounts = carry(amounts)
        amounts = in_order(amounts)
    return dict(zip(live, amounts, strict=True))


def _carrying(graph: Graph, nodes: list[int]) -> tuple[list[int], Carry, int, int]:
    """The nodes that these lead to, the function from their amounts to those, its edges, and what it scales by."""
    scale = lcm(*{graph.totals[node] for node in nodes})
    into: dict[int, list[tuple[int, int]]] = {}
    for at, node in enumerate(nodes):
        for weight, target in graph.exits[node]:
            into.setdefault(target, []).append((at, weight * (scale // graph.totals[node])))
    targets = sorted(into, key=lambda target: len(into[target]))  # those with one way in need no sum
    sources, weights = zip(*(edge for target in targets for edge in into[target]), strict=True)
    ends = list(accumulate((len(into[target]) for target in targets), initial=0))
    spans = [slice(start, stop) for start, stop in pairwise(ends) if stop > start + 1]
    singles = len(targets) - len(spans)
    at_sources, in_spans = _picker(sources), _picker(spans)

    def carry(amounts: Sequence[int]) -> Sequence[int]:
        flows = list(map(mul, at_sources(amounts), weights))
        return [*flows[:singles], *map(sum, in_spans(flows))]

    return targets, carry, len(sources), scale


def _picker(places: Sequence[Any]) -> Callable[[Sequence[int]], Sequence[Any]]:
    """`itemgetter`, but always giving a sequence."""
    return itemgetter(*places) if len(places) > 1 else lambda items: [items[place] for place in places]
