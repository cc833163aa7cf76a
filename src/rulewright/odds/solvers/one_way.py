"""Best play in floats where every field goes only one way, as damage does in a fight with no healing.

States are solved a level at a time, by how far their fields have gone. The only way back to a state is a whole round
that changes nothing, so each value is `a + b * x`: `x` is the value of the state that opens such a round, and `b` is
the chance of getting back to it. One complex number holds the pair, so that one pass over the edges serves for both.

Which way a field goes is a guess. An unsolved value is NaN, so a wrong guess shows, and policy iteration takes over.
"""

from graphlib import CycleError, TopologicalSorter
from itertools import groupby, pairwise
from sys import float_info
from typing import Any

import numpy as np

from rulewright.odds.model.arrays import Index, States
from rulewright.odds.model.frontier import ArrayGraph
from rulewright.odds.model.states import Variable
from rulewright.odds.solvers.backward_induction import TIE
from rulewright.odds.solvers.policy_iteration import Game, Policy

_MOST_STAYING = 0.999  # a round that is likelier than this to change nothing may be a stall
_SETTLED = 1e-9  # as a share of a value
_MOST_TRIES = 20


class _NotOneWay(Exception):
    pass


def best_play_by_levels(game: Game, least_group: float) -> Policy | None:
    """None if the game is not of this kind, or if fewer nodes than `least_group` could be solved at a time."""
    try:
        return _Sweep(game).solve(least_group)
    except (_NotOneWay, CycleError):
        return None


class _Group:
    """Nodes of one level, at the same point in the round. Either all of them choose, or all roll."""

    def __init__(self, sweep: "_Sweep", nodes: Any) -> None:
        game, edges = sweep.game, sweep.game.edges
        self.nodes, self.chooses, self._sweep = nodes, bool(game.wants[nodes[0]]), sweep
        counts, starts = edges.counts.take(nodes), edges.starts.take(nodes)
        self._firsts = np.cumsum(counts) - counts
        self._owner = owner = np.repeat(np.arange(len(nodes)), counts)
        places = np.arange(len(owner))
        self._edges = places + (starts - self._firsts).take(owner)
        self._targets = edges.targets.take(self._edges).astype(np.intp)
        self._rewards = sweep.rewards.take(self._edges) if sweep.has_rewards else None
        if self.chooses:
            self._cells, self._signs = sweep.cell.take(nodes).take(owner), game.wants.take(nodes).take(owner)
        else:
            moves = edges.first_moves.take(edges.branch_of.take(nodes))
            self._chances = edges.chance_of_move.take(places + (moves - self._firsts).take(owner))

    def evaluate(self, first_time: bool) -> None:
        """The first time, each choice stays for as long as it can, which shows that no policy stalls."""
        sweep = self._sweep
        worth = sweep.values.take(self._targets)
        if first_time:
            staying = np.flatnonzero(worth.imag != 0)  # NaN counts
            ours = sweep.cell.take(self.nodes.take(self._owner.take(staying)))
            if np.isnan(worth.take(staying)).any() or (sweep.cell.take(self._targets.take(staying)) != ours).any():
                raise _NotOneWay
        if self._rewards is not None:
            worth += self._rewards
        if not self.chooses:
            worth *= self._chances
            sweep.values[self.nodes] = np.add.reduceat(worth, self._firsts)
            return
        gains = worth.imag if first_time else (worth.real + worth.imag * sweep.opening.take(self._cells)) * self._signs
        best = np.maximum.reduceat(gains, self._firsts)
        good = np.flatnonzero(gains >= (best - TIE * abs(best)).take(self._owner))
        picked = good[np.diff(self._owner.take(good), prepend=-1) > 0]
        sweep.values[self.nodes], sweep.policy[self.nodes] = worth.take(picked), self._edges.take(picked)


class _Sweep:
    def __init__(self, game: Game) -> None:
        edges, graph = game.edges, game.edges.graph
        assert isinstance(graph, ArrayGraph)
        self.game, self._graph, self._pending = game, graph, graph.place.space.pending
        self._fields = {
            each: column
            for each, column in graph.states.columns.items()
            if isinstance(each, Variable) and each is not self._pending
        }
        self.has_rewards = bool(game.rewards.any())
        self.rewards = game.rewards.astype(float) if self.has_rewards else np.zeros(0)
        edges.budget.spend(200 + edges.size / 20)

    def solve(self, least_group: float) -> Policy:
        edges = self.game.edges
        levels = self._levels(least_group)
        self.cell, cells = Index().number(States(edges.size, self._fields))
        """Nodes with the same fields have the same number."""
        self.opening = np.zeros(len(cells))
        """The value of the node that opens a round, by cell."""
        self.values = np.where(edges.ends, self.game.final, complex(np.nan, np.nan))
        self.policy = edges.starts[:-1].copy()
        stays, unsettled = np.array([self._solve_level(level) for level in levels]).T
        values = self.values.real.copy()
        largest = float(abs(values).max() + abs(self.rewards).max(initial=0))
        lost = max(map(len, levels)) * (TIE + (int(edges.counts.max()) + 4) * float_info.epsilon) * largest
        error = float(((lost + 2 * unsettled) / (1 - stays)).sum())
        return Policy(self.policy, values, 1, np.ones(len(edges.targets), bool), error)

    def _levels(self, least_group: float) -> list[list[Any]]:
        """The nodes that play, by level and then by point in the round, each from last to first."""
        edges, graph, heights = self.game.edges, self._graph, self._heights()
        points = 2 * graph.places * (most := int(heights.max()) + 1)
        key = 2 * (graph.states[graph.place] * most + heights.take(graph.states[self._pending])) + self.game.wants % 2
        for variable, column in self._fields.items():
            key += (points * _progress(variable)).take(column)
        nodes = np.flatnonzero(~edges.ends)
        key = key.take(nodes)
        counts = np.bincount(key)
        if not len(nodes) or len(nodes) < least_group * np.count_nonzero(counts):
            raise _NotOneWay
        nodes = nodes.take(np.argsort(key.astype(np.min_scalar_type(len(counts))), kind="stable"))
        used = np.flatnonzero(counts)
        groups = [*zip(used // points, pairwise([0, *np.cumsum(counts[used])]), strict=True)][::-1]
        return [[nodes[slice(*span)] for _, span in level] for _, level in groupby(groups, lambda each: each[0])]

    def _heights(self) -> Any:
        """For each thing that can be pending, a number that goes up as its step goes on."""
        graph, pending = self._graph, self._pending
        inside = np.flatnonzero(graph.states[pending])
        pairs = graph.states[pending].take(inside).astype(np.int64) << 32 | graph.branch_of.take(inside)
        before: dict[int, set[int]] = {}
        for pair in np.unique(pairs).tolist():
            before.setdefault(pair >> 32, set())
            for _, bits in graph.branches[pair & 0xFFFFFFFF].bits:
                if following := pending.code(bits):
                    before.setdefault(following, set()).add(pair >> 32)
        heights = [0] * len(pending.values)
        for code in TopologicalSorter(before).static_order():
            heights[code] = 1 + max([heights[each] for each in before[code]], default=0)
        return np.array(heights)

    def _solve_level(self, level: list[Any]) -> tuple[float, float]:
        """By Newton's method. It gives the highest chance of staying, and how far the last try moved any value."""
        edges, values, nodes = self.game.edges, self.values, np.concatenate(level)
        edges.budget.spend(100 * len(level) + int(edges.counts.take(nodes).sum()) / 25)
        groups, opening = [_Group(self, each) for each in level], nodes[edges.rounds.take(nodes)]
        cells, stays, moved = self.cell.take(opening), 0.0, np.zeros(0)
        for attempt in range(_MOST_TRIES):
            values[opening] = 1j
            for group in groups:
                group.evaluate(not attempt)
            found = values.take(opening)
            if not (stays := max(stays, found.imag.max(initial=0))) < _MOST_STAYING:
                raise _NotOneWay
            found = found.real / (1 - found.imag)
            moved, self.opening[cells] = abs(found - self.opening.take(cells)), found
            if not attempt:  # what comes after the last choice needs no second look
                choosing = [at for at, group in enumerate(groups) if group.chooses or edges.rounds[group.nodes[0]]]
                groups = groups[min(choosing, default=len(groups)) :]
            elif (moved <= _SETTLED * abs(found) + float_info.min).all():
                found = values.take(nodes)
                values[nodes] = found.real + found.imag * self.opening.take(self.cell.take(nodes))
                return stays, float(moved.max(initial=0))
            edges.budget.spend(50 * len(groups) + sum(len(each.nodes) for each in groups) / 20)
        raise _NotOneWay


def _progress(variable: Variable) -> Any:
    """For each code, how far along it is: a number by its distance from the first, and others as they were met."""
    values = variable.values
    if not all(isinstance(each, int | float) for each in values):
        return np.arange(len(values))
    return np.argsort(sorted(range(len(values)), key=lambda code: abs(values[code] - values[0])))
