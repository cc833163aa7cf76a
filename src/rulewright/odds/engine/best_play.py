"""Sets a query up as a game for the best-play solver, and follows the policy that it finds."""

from fractions import Fraction
from typing import Any

import numpy as np

from rulewright.common.errors import Invalid
from rulewright.common.words import quoted
from rulewright.odds.model.columns.arrays import distinct, spans
from rulewright.odds.model.columns.frontier import ArrayGraph
from rulewright.odds.model.columns.lookups import Lookups
from rulewright.odds.model.plan import Plan
from rulewright.odds.model.steps import END, Branch
from rulewright.odds.solvers.best_play.attractors import reached
from rulewright.odds.solvers.best_play.no_loops import best_play_by_layers
from rulewright.odds.solvers.best_play.one_way import best_play_by_levels
from rulewright.odds.solvers.best_play.policy_iteration import Game, Policy, best_play
from rulewright.odds.solvers.edges import Edges
from rulewright.odds.solvers.rewards import rewards_of


def wanted(plan: Plan, branch: Branch) -> int:
    """1 if whoever chooses wants the highest value, -1 the lowest, and 0 for dice."""
    if branch.choice is None:
        return 0
    return 1 if (plan.query.best == "max") != (branch.choice.who in plan.query.against) else -1


def worth_of(value: Any) -> Any:
    if not isinstance(value, int | float):
        raise Invalid(f"It needs a measure that is always a number or a flag, and this can be {quoted(value)}.", "best")
    return value


def solve_game(plan: Plan, graph: ArrayGraph, least_group: float, *, exact: bool) -> tuple[Game, Policy]:
    edges, side = Edges(graph), 1 if plan.query.best == "max" else -1
    wants = [wanted(plan, each) for each in graph.branches]
    ends, final = np.flatnonzero(edges.ends), np.zeros(edges.size, dtype=object if exact else float)
    codes = Lookups(plan.space).codes(plan.result, graph.states.take(ends))
    worth = np.zeros(len(plan.result.values), dtype=final.dtype)
    for code in distinct(codes).tolist():
        worth[code] = +worth_of(plan.result.values[code])
    final[ends] = worth[codes]
    game = Game(edges, np.array(wants, np.int8)[graph.branch_of], final, rewards_of(plan, edges))
    if not exact and (play := best_play_by_layers(game, least_group / 4) or best_play_by_levels(game, least_group)):
        return game, play
    graph.budget.spend(len(graph.targets) / 6)  # policy iteration makes several more passes over the edges
    return game, best_play(game, side, opposed=bool(plan.query.against), exact=exact)


def following(game: Game, play: Policy, *, stop_at_choices: bool = False) -> tuple[Edges, Any]:
    """The graph that is left when every choice is made by the policy, and the old number of each of its nodes."""
    edges, graph = game.edges, game.edges.graph
    assert isinstance(graph, ArrayGraph)
    chooses = game.wants != 0
    counts = np.where(chooses, 0 if stop_at_choices else 1, edges.counts)
    nodes = np.flatnonzero(reached(counts, edges.targets.take(spans(play.policy, counts))) if counts[0] else [True])
    number = np.zeros(edges.size, np.int32)
    number[nodes] = np.arange(len(nodes))
    branches, branch_of, choosing = list(graph.branches), edges.branch_of[nodes], chooses[nodes]
    moves = edges.move_of(play.policy[nodes[choosing]], nodes[choosing])
    _, firsts, which = np.unique(moves, return_index=True, return_inverse=True)
    for node in nodes[choosing][firsts].tolist():
        whole = graph.branches[edges.branch_of[node]]
        branches.append(Branch([whole.moves[play.policy[node] - edges.starts[node]]], [1], whole.step))
        branches[-1].asked = whole.asked
    branch_of[choosing] = graph.branches.index(END) if stop_at_choices else len(graph.branches) + which
    targets = number[edges.targets[spans(play.policy[nodes], counts[nodes])]]
    left = ArrayGraph(graph.budget, graph.places, branches, branch_of, targets, graph.opens[nodes])
    left.states, left.place = graph.states.take(nodes), graph.place
    return Edges(left), nodes


def value_of(game: Game, play: Policy, edge: int) -> Fraction:
    """The mean from taking an edge, and playing best after it."""
    value, reward = play.values[game.edges.targets[edge]], game.rewards[edge : edge + 1].tolist()[0]
    after = Fraction(value) if isinstance(value, float) else Fraction(int(value), play.denominator)
    return after + Fraction(repr(reward)) if reward else after
