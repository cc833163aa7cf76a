"""A graph's moves as arrays, and its strongly connected components."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from rulewright.odds.model.graph import Graph


class Edges:
    """Each move goes from a source to a target. They are in order of source."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.size, self.budget = graph, graph.size, graph.budget
        self.branch_of = np.asarray(graph.branch_of)
        widths = np.array([len(branch.weights) for branch in graph.branches])
        self.counts = widths[self.branch_of]
        self.starts = np.concatenate([[0], np.cumsum(self.counts)])
        self.sources = np.repeat(np.arange(self.size, dtype=np.int32), self.counts)
        self.targets = np.asarray(graph.targets, dtype=np.int32)
        self.moves = spans((np.cumsum(widths) - widths)[self.branch_of], self.counts)
        """Each edge's place among the moves of all the branches."""
        self.ends = self.counts == 0
        self.rounds = np.asarray(graph.opens) & ~self.ends
        """The nodes from which a round is played."""
        self.budget.spend(100 + len(self.targets) / 20)

    @cached_property
    def chances(self) -> Any:
        return np.array([weight / each.total for each in self.graph.branches for weight in each.weights])[self.moves]

    @cached_property
    def weights(self) -> Any:
        return whole([weight for each in self.graph.branches for weight in each.weights])[self.moves]

    @cached_property
    def totals(self) -> Any:
        return whole([each.total for each in self.graph.branches])[self.branch_of]

    @cached_property
    def components(self) -> Any:
        return components(self.size, self.sources, self.targets)

    def can_stall(self) -> bool:
        """Whether a run can get into a component that it can never leave."""
        ours = self.components[self.sources]
        leaving = np.zeros(self.components.max() + 1, bool)
        leaving[ours[ours != self.components[self.targets]]] = True
        return not leaving[ours].all()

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


def spans(starts: Any, counts: Any) -> Any:
    """`range(start, start + count)` for each pair, end to end."""
    ends = np.cumsum(counts)
    return np.arange(ends[-1] if len(ends) else 0) + np.repeat(starts - ends + counts, counts)


def whole(numbers: Any) -> Any:
    """An array of whole numbers of any length."""
    return np.array(numbers, dtype=object)
