"""Best play in floats on a one-way graph, a level at a time from the last.

Within a level each value is `a + b * x`: `x` is the value of the state that opens the round, and `b` is the chance of
getting back to it. One complex number holds the pair, so that one pass over the edges serves for both. An unsolved
value is NaN, which shows if the graph is not one-way after all.
"""

from itertools import pairwise
from sys import float_info
from typing import Any

import numpy as np

from rulewright.odds.model.columns.arrays import Index, States
from rulewright.odds.solvers.best_play.policy_iteration import Game, Policy
from rulewright.odds.solvers.best_play.tolerance import TIE
from rulewright.odds.solvers.levels import MOST_STAYING, Levels, NotOneWay

_SETTLED = 1e-9  # as a share of a value
_MOST_TRIES = 20


def best_play_by_levels(game: Game, least_group: float) -> Policy | None:
    """None if the game is not of this kind, or if fewer nodes than `least_group` could be solved at a time."""
    try:
        return _Sweep(game, Levels(game.edges, least_group)).solve()
    except NotOneWay:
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
                raise NotOneWay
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
    def __init__(self, game: Game, levels: Levels) -> None:
        self.game, self._levels, edges = game, levels, game.edges
        self.has_rewards = bool(game.rewards.any())
        self.rewards = game.rewards.astype(float) if self.has_rewards else np.zeros(0)
        self.cell, cells = Index().number(States(edges.size, levels.fields))
        """Nodes with the same fields have the same number."""
        self.opening = np.zeros(len(cells))
        """The value of the node that opens a round, by cell."""
        self.values = np.where(edges.ends, game.final, complex(np.nan, np.nan))
        self.policy = edges.starts[:-1].copy()

    def solve(self) -> Policy:
        edges, order = self.game.edges, self._levels.order
        levels = [[order[first:stop] for first, stop in pairwise(cuts)][::-1] for cuts in self._levels.cuts[::-1]]
        stays, unsettled = np.array([self._solve_level(level) for level in levels]).T
        values = self.values.real.copy()
        largest = float(abs(values).max() + abs(self.rewards).max(initial=0))
        lost = max(map(len, levels)) * (TIE + (int(edges.counts.max()) + 4) * float_info.epsilon) * largest
        error = float(((lost + 2 * unsettled) / (1 - stays)).sum())
        return Policy(self.policy, values, 1, np.ones(len(edges.targets), bool), error)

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
            if not (stays := max(stays, found.imag.max(initial=0))) < MOST_STAYING:
                raise NotOneWay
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
        raise NotOneWay
