"""A graph's moves as arrays, and its strongly connected components."""

from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from rulewright.odds.model.columns.arrays import distinct, spans
from rulewright.odds.model.graph import Graph


class Edges:
    """Each move goes from a source to a target. They are in order of source."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.size, self.budget = graph, graph.size, graph.budget
        self.branch_of = np.asarray(graph.branch_of)
        widths = np.array([len(branch.weights) for branch in graph.branches])
        self.counts = widths.take(self.branch_of)
        self.starts = np.zeros(self.size + 1, int)
        np.cumsum(self.counts, out=self.starts[1:])
        self.targets = np.asarray(graph.targets, dtype=np.int32)
        self.first_moves = np.cumsum(widths) - widths
        """Where each branch begins, among the moves of all the branches."""
        self.ends = self.counts == 0
        self.rounds = np.asarray(graph.opens) & ~self.ends
        """The nodes from which a round is played."""
        self.visits: tuple[Any, Any] | None = None
        """The expected visits to each node in floats, and their errors, if they have been found by levels."""
        self.budget.spend(100 + len(self.targets) / 20)  # for any few passes over them that a solver makes

    @cached_property
    def sources(self) -> Any:
        return np.repeat(np.arange(self.size, dtype=np.int32), self.counts)

    @cached_property
    def moves(self) -> Any:
        """Each edge's place among the moves of all the branches."""
        moves = np.repeat((self.first_moves.take(self.branch_of) - self.starts[:-1]).astype(np.int32), self.counts)
        moves += np.arange(len(moves), dtype=np.int32)
        return moves

    @cached_property
    def chance_of_move(self) -> Any:
        return np.array([weight / each.total for each in self.graph.branches for weight in each.weights])

    @cached_property
    def chances(self) -> Any:
        return self.chance_of_move[self.moves]

    @cached_property
    def weights(self) -> Any:
        return whole([weight for each in self.graph.branches for weight in each.weights])[self.moves]

    @cached_property
    def totals(self) -> Any:
        return whole([each.total for each in self.graph.branches])[self.branch_of]

    @cached_property
    def components(self) -> Any:
        return components(self.size, self.sources, self.targets)

    @cached_property
    def by_target(self) -> tuple[Any, Any]:
        """The edges in order of target, and where each node's begin."""
        starts = np.concatenate([[0], np.cumsum(np.bincount(self.targets, minlength=self.size))])
        return np.argsort(self.targets, kind="stable").astype(np.int32), starts

    def source_of(self, edges: Any) -> Any:
        """As `sources[edges]`, without listing those of every edge."""
        return np.searchsorted(self.starts, edges, side="right") - 1

    def move_of(self, edges: Any, sources: Any) -> Any:
        """As `moves[edges]`, without listing those of every edge."""
        return self.first_moves.take(self.branch_of.take(sources)) + edges - self.starts.take(sources)

    def can_stall(self) -> bool:
        """Whether a run can get into a component that it can never leave."""
        return bool((closed(self.components, self.sources, self.targets) & ~self.ends).any())

    def has_cycle(self) -> bool:
        return bool((self.components[self.sources] == self.components[self.targets]).any())


def components(size: int, sources: Any, targets: Any) -> Any:
    """Each node's strongly connected component, numbered so that no edge leads to a lower one."""
    matrix = csr_array((np.ones(len(sources), bool), (sources, targets)), shape=(size, size))
    count, labels = connected_components(matrix, connection="strong")
    labels = count - 1 - labels  # Pearce's method finishes with the last ones first
    if (labels[sources] > labels[targets]).any():
        raise RuntimeError("This version of SciPy doesn't number components in order.")
    return labels


def by_level(component: Any, sources: Any, targets: Any, most_levels: int) -> Any:
    """The components renumbered level by level from the start, so that neighbours seldom lead to each other.

    This is Kahn's topological sort, a frontier at a time. Components past `most_levels` keep their order.
    """
    count, sources, targets = int(component.max()) + 1, component.take(sources), component.take(targets)
    between = sources != targets
    leads = csr_array((between[between], (sources[between], targets[between])), shape=(count, count))
    widths, waiting = np.diff(leads.indptr), np.bincount(leads.indices, minlength=count)
    levels = [np.flatnonzero(waiting == 0)]
    while len(levels[-1]) and len(levels) < most_levels:
        following = leads.indices.take(spans(leads.indptr.take(levels[-1]), widths.take(levels[-1])))
        np.subtract.at(waiting, following, 1)
        levels.append(distinct(following[waiting.take(following) == 0]))
    numbers = np.empty(count, np.int32)
    numbers[np.concatenate([*levels, np.flatnonzero(waiting)])] = np.arange(count)
    return numbers.take(component)


def closed(component: Any, sources: Any, targets: Any) -> Any:
    """Whether each node is in a component that no edge leaves."""
    leaving, ours = np.zeros(component.max() + 1, bool), component[sources]
    leaving[ours[ours != component[targets]]] = True
    return ~leaving[component]


def over_one_denominator(numbers: Any) -> tuple[Any, int]:
    """Numbers as whole ones, and what they are over. A float is the decimal that somebody typed."""
    listed = numbers.tolist()
    fractions = {each: Fraction(repr(each)) for each in set(listed) if each != int(each)}
    unit = lcm(*(each.denominator for each in fractions.values()))
    return whole([int(fractions.get(each, each) * unit) for each in listed]), unit


def whole(numbers: Any) -> Any:
    """An array of whole numbers of any length."""
    return np.array(numbers, dtype=object)
