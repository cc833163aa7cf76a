"""A total that the moves add to. If it can take only so many values, they can be listed; otherwise it has a mean."""

from typing import Any

import numpy as np

from rulewright.odds.model.graph import ListGraph
from rulewright.odds.model.plan import Plan
from rulewright.odds.model.states import Variable
from rulewright.odds.model.totals import ROUNDS
from rulewright.odds.solvers.edges import Edges


def rewards_of(plan: Plan, edges: Edges) -> Any:
    """What each edge adds to the measure, through its totals with no end."""
    amounts = [reward for each in edges.graph.branches for _, reward in each.moves] if plan.reward else []
    found = np.array(amounts, dtype=object)[edges.moves] if any(amounts) else np.zeros(len(edges.targets), np.int8)
    if ROUNDS not in plan.terms.rewards:
        return found
    return found + edges.rounds[edges.sources] * np.array(plan.terms.rewards[ROUNDS], dtype=object)


def is_bounded(edges: Edges, rewards: Any) -> bool:
    """Whether every cycle adds up to 0. Then each node has a height, and a move's reward is the difference."""
    inside = np.flatnonzero(edges.components[edges.sources] == edges.components[edges.targets])
    amounts = rewards[inside]
    if (amounts >= 0).all() or (amounts <= 0).all():
        return not amounts.any()
    edges.budget.spend(len(inside))
    moves: dict[int, list[tuple[int, Any]]] = {}
    for source, target, amount in zip(
        edges.sources[inside].tolist(), edges.targets[inside].tolist(), amounts, strict=True
    ):
        moves.setdefault(source, []).append((target, amount))
    heights: dict[int, Any] = {}
    for first in moves:
        waiting = [] if first in heights else [(first, 0)]
        while waiting:
            node, height = waiting.pop()
            if node not in heights:
                heights[node] = height
                waiting += [(target, height + amount) for target, amount in moves[node]]
            elif heights[node] != height:
                return False
    return True


def with_total(edges: Edges, rewards: Any, total: Variable) -> Edges:
    """The graph with a node for each total so far, which its states hold."""
    graph, budget = edges.graph, edges.budget
    starts, targets, amounts = edges.starts.tolist(), edges.targets.tolist(), rewards.tolist()
    pairs: list[tuple[int, Any]] = [(0, 0)]
    numbers, exits = {pairs[0]: 0}, []
    for node, so_far in pairs:
        budget.spend(2 + starts[node + 1] - starts[node])
        budget.hold(len(pairs) // 3)
        for edge in range(starts[node], starts[node + 1]):
            exits.append(numbers.setdefault(pair := (targets[edge], so_far + amounts[edge]), len(pairs)))
            if exits[-1] == len(pairs):
                pairs.append(pair)
    nodes = np.array([node for node, _ in pairs])
    grown = ListGraph(
        budget, graph.places, graph.branches, edges.branch_of[nodes], exits, np.asarray(graph.opens)[nodes]
    )
    ends = np.flatnonzero(edges.ends[nodes]).tolist()
    grown.states = [0] * len(pairs)
    for end, state in zip(ends, graph.numbers(nodes[ends]), strict=True):
        grown.states[end] = total.set(state, pairs[end][1])
    return Edges(grown)
