"""Best play for a game with too many moves to list. Advice comes from its opening, which is listed as usual."""

from collections import Counter
from functools import partial
from typing import Any

import numpy as np
from msgspec import Struct

from rulewright.odds.engine.best_play import wanted, worth_of
from rulewright.odds.model.bundles import Bundles
from rulewright.odds.model.columns.arrays import States
from rulewright.odds.model.columns.frontier import ArrayGraph
from rulewright.odds.model.states import Feature
from rulewright.odds.model.steps import END, Branch
from rulewright.odds.solvers.best_play.backward_induction import BackwardInduction
from rulewright.odds.solvers.best_play.policy_iteration import Game, Policy
from rulewright.odds.solvers.edges import Edges
from rulewright.odds.solvers.ending import Ending
from rulewright.odds.solvers.rewards import rewards_of

OPENING = 60_000
"""About how many moves are listed, for the advice, times the effort."""


class Solved(Struct):
    ending: Ending
    taken: list[Branch]
    game: Game
    """The opening alone. Where it stops, a node is worth what best play makes of it."""
    play: Policy
    unlisted: Counter[tuple[str, str]]
    """The states past the opening that have a choice, by who makes it and its question."""


def solve_bundles(bundles: Bundles) -> Solved:
    plan = bundles.plan
    wants = partial(wanted, plan)
    solved = BackwardInduction(bundles, wants, lambda state: worth_of(plan.result.read(state)))
    ending, taken = solved.ending()
    listed = _opening(bundles)
    graph, states = _as_graph(solved, listed)
    edges, values = Edges(graph), solved.values.take(states)
    game = Game(
        edges, np.array([*map(wants, graph.branches)], np.int8)[graph.branch_of], values, rewards_of(plan, edges)
    )
    play = Policy(edges.starts[:-1] + solved.options.take(states), values, 1, np.ones(len(edges.targets), bool), 0)
    unlisted = Counter[tuple[str, str]]()
    for block, nodes in Counter(block for node, block in enumerate(bundles.blocks) if node not in listed).items():
        for choice in filter(None, [each.choice for each in block.branches]):
            unlisted[choice.who, choice.question] += nodes
    return Solved(ending, taken, game, play, unlisted)


def _opening(bundles: Bundles) -> dict[int, None]:
    """The first nodes, and any others that can come before the first choice."""
    listed, moves, undecided = dict[int, None](), 0, {0}
    for node in (node for level in bundles.levels for node in level):
        block = bundles.blocks[node]
        if moves < OPENING * max(1, bundles.plan.query.effort) or node in undecided:
            listed[node], moves = None, moves + len(block.columns)
        if node in undecided and any(each.moves and not each.choice for each in block.branches):
            undecided.update(bundles.targets[node])
    return listed


def _as_graph(solved: BackwardInduction, listed: dict[int, None]) -> tuple[ArrayGraph, Any]:
    """The graph of these nodes' states, with those that they lead to as its ends, and each one's place in `solved`."""
    bundles, plan = solved.bundles, solved.bundles.plan
    nodes = list(listed | {target: None for node in listed for target in bundles.targets[node]})
    sizes = solved.sizes.take(nodes)
    plan.space.budget.spend(20 * len(nodes) + 2 * int(sizes.sum()))
    firsts = dict(zip(nodes, (np.cumsum(sizes) - sizes).tolist(), strict=True))
    numbers, branch_of, targets, states = {END: 0}, list[int](), [np.zeros(0, int)], list[int]()
    for node in nodes:
        block = bundles.blocks[node]
        states += [bundles.lasting[node] | row for row in block.bundle.rows]
        branch_of += [numbers.setdefault(each, len(numbers)) if node in listed else 0 for each in block.branches]
        if node in listed and block.exits:
            columns = np.take([firsts[target] for target in bundles.targets[node]], block.exit_of) + block.row_of
            targets.append(columns.take(block.columns))
    ours = [bundles.blocks[node].bundle for node in nodes]
    opens = np.repeat([each.opens for each in ours], sizes)
    graph = ArrayGraph(
        plan.space.budget, len(plan.phases), list(numbers), np.array(branch_of), np.concatenate(targets), opens
    )
    graph.place = Feature(plan.space)
    graph.place.values = list(plan.phases)
    written = sorted({it for phase in plan.phases for it in phase.writes if it.varies}, key=lambda it: it.shift)
    graph.states = States.of(states, written)
    graph.states.columns[graph.place] = np.repeat([each.place for each in ours], sizes)
    return graph, np.concatenate([solved.firsts[node] + np.arange(solved.sizes[node]) for node in nodes])
