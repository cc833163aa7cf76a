"""The values of a block of nodes under a policy, in floats. What doesn't depend on the policy is worked out once."""

from typing import Any

import numpy as np

from rulewright.odds.model.columns.arrays import spans
from rulewright.odds.solvers import floats
from rulewright.odds.solvers.edges import Edges

_SWEEPS = 12  # edges followed back from a changed choice, before the whole block is solved instead


class Block:
    """`values` and `steps` are those of every node, and are known already for the nodes that this block leads to.

    `local` is -1 for every node, and is left so.
    """

    def __init__(
        self, edges: Edges, nodes: Any, component: Any, chooses: Any, rewards: Any, values: Any, steps: Any, local: Any
    ) -> None:
        self._budget, self._nodes, self._values, self._steps = edges.budget, nodes, values, steps
        self._component, size, counts = component, len(nodes), edges.counts.take(nodes)
        rows, ours = np.repeat(np.arange(size, dtype=np.int32), counts), spans(edges.starts.take(nodes), counts)
        targets = edges.targets.take(ours)
        local[nodes] = np.arange(size)
        self._columns = local.take(targets)
        local[nodes] = -1
        outside, by_dice = self._columns < 0, ~chooses.take(rows)
        self._beyond = rewards.take(ours) + values.take(targets) * outside, steps.take(targets) * outside
        chances = edges.chances.take(ours) * by_dice
        self._given = np.column_stack([np.bincount(rows, chances * each, size) for each in self._beyond])
        self._given[:, 1] += 1
        inside = np.flatnonzero(by_dice & ~outside)
        self._step = rows.take(inside), self._columns.take(inside), chances.take(inside)
        self._choosers = np.flatnonzero(chooses)
        self._offsets = (np.cumsum(counts) - counts - edges.starts.take(nodes)).take(self._choosers)
        self._picked: Any = None
        self.residual = 0.0
        """The most that any node was out of balance, when last solved."""

    def evaluate(self, policy: Any) -> None:
        """After the first time, only the nodes that lead to a changed choice need solving."""
        picked, given = policy.take(self._nodes.take(self._choosers)) + self._offsets, self._given.copy()
        given[self._choosers] += np.column_stack([each.take(picked) for each in self._beyond])
        inside = (columns := self._columns.take(picked)) >= 0
        chosen = self._choosers[inside], columns[inside], np.ones(np.count_nonzero(inside))
        rows, columns, chances = step = tuple(map(np.concatenate, zip(self._step, chosen, strict=True)))
        stale = None if self._picked is None else _leading_to(self._choosers[picked != self._picked], step, len(given))
        if stale is None:
            self._solved = floats.solve_block((rows, columns, chances), given, self._component, self._budget)
        else:
            self._solve_again(stale, step, given)
        self._picked = picked
        floats.checked(0 if np.isfinite(self._solved).all() else 1)
        values, self._steps[self._nodes] = self._solved.T
        self._values[self._nodes] = values
        self.residual = float(
            abs(given[:, 0] + np.bincount(rows, chances * values[columns], len(given)) - values).max()
        )

    def _solve_again(self, stale: Any, step: tuple[Any, ...], given: Any) -> None:
        """Solve for the stale nodes alone. The others keep their values."""
        nodes, position, ours = np.flatnonzero(stale), np.cumsum(stale) - 1, np.flatnonzero(stale.take(step[0]))
        rows, columns, chances = position.take(step[0].take(ours)), step[1].take(ours), step[2].take(ours)
        self._solved[nodes] = 0
        known = [np.bincount(rows, chances * each[columns], len(nodes)) for each in self._solved.T]
        among = stale.take(columns)
        step = rows[among], position.take(columns[among]), chances[among]
        self._solved[nodes] = floats.solve_block(
            step, given[nodes] + np.column_stack(known), self._component.take(nodes), self._budget
        )


def _leading_to(changed: Any, step: tuple[Any, ...], size: int) -> Any:
    """Whether each node can get to a changed one. None if that takes long to find, since most then can."""
    found = np.zeros(size, bool)
    found[changed] = True
    for _ in range(_SWEEPS):
        before = step[0][found.take(step[1])]
        if found.take(before).all():
            return found
        found[before] = True
    return None
