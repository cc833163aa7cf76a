"""The graph of every state that a run can reach."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

from rulewright.common.budget import Budget
from rulewright.odds.model.rules.memo import Memo
from rulewright.odds.model.steps import END, Branch, Phase

_BATCH = 256


class Graph:
    """A node is a state and a place in the round. Node 0 is the start, and one whose branch is `END` stops the run.

    `branch_of`, `targets` and `opens` are lists or arrays.
    """

    def __init__(
        self, budget: Budget, places: int, branches: Sequence[Branch], branch_of: Any, targets: Any, opens: Any
    ) -> None:
        self.budget, self.places, self.size = budget, places, len(branch_of)
        self.branches, self.branch_of = branches, branch_of
        self.targets = targets
        """The node that each move leads to, for one node after another."""
        self.opens = opens
        """Whether each node comes before the first step of a round."""

    def numbers(self, nodes: Any) -> list[int]:
        """The states of some nodes. It pays for measuring them too."""
        self.budget.spend(2 + 5 * len(nodes))
        return self._numbers(nodes)

    def _numbers(self, nodes: Any) -> list[int]:
        raise NotImplementedError

    def used(self) -> list[Branch]:
        """The branches that some node takes, in the order that they were met."""
        return [self.branches[at] for at in dict.fromkeys(_listed(self.branch_of))]

    @cached_property
    def exits(self) -> list[tuple[tuple[int, int], ...]]:
        """For each node, the weight and target of each move."""
        self.budget.hold(self.size // 3)
        self.budget.spend(self.size / 2 + len(self.targets) / 8)
        targets = iter(_listed(self.targets))
        return [tuple(zip(self.branches[at].weights, targets, strict=False)) for at in _listed(self.branch_of)]

    @cached_property
    def totals(self) -> list[int]:
        return [self.branches[at].total for at in _listed(self.branch_of)]


class ListGraph(Graph):
    """A graph whose nodes' states are Python's integers."""

    states: list[int]

    def _numbers(self, nodes: Iterable[int]) -> list[int]:
        return [self.states[node] for node in nodes]


def explore(phases: Sequence[Phase], until: Memo | None, ceiling: int | None, widest: float) -> ListGraph | None:
    """Breadth first, so that a ceiling leaves unplayed just the states that no run can play from.

    None if a frontier has more than `widest` nodes, since arrays are then quicker.
    """
    budget, states, places = phases[0].space.budget, [0], [0]
    nodes: list[dict[int, int]] = [{0: 0}, *({} for _ in phases[1:])]
    numbers: dict[Branch, int] = {}
    branch_of, exits = [], []
    depth, depth_ends, work = 0, 1, 0
    last_depth = None if ceiling is None else ceiling * len(phases)
    for node, state in enumerate(states):
        if node == depth_ends:
            depth, depth_ends = depth + 1, len(states)
            if depth_ends - node > widest and depth != last_depth:
                return None
        place = places[node]
        stops = depth == last_depth or (not place and until is not None and until.read(state))
        branch = END if stops else phases[place].read(state)
        place = (place + 1) % len(phases)
        known, targets = nodes[place], []
        for keep, bits in branch.bits:
            targets.append(target := known.setdefault(following := state & keep | bits, len(states)))
            if target == len(states):
                states.append(following)
                places.append(place)
        branch_of.append(numbers.setdefault(branch, len(numbers)))
        exits.append(targets)
        if (work := work + len(targets) + 8) > _BATCH:
            budget.spend(work / 2)
            budget.hold(len(states))
            work = 0
    graph = ListGraph(budget, len(phases), list(numbers), branch_of, list(chain(*exits)), [not at for at in places])
    graph.states = states
    return graph


def _listed(numbers: Any) -> list[int]:
    return numbers if isinstance(numbers, list) else numbers.tolist()
