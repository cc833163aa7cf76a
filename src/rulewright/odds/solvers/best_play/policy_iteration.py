"""The best option at every choice, for one side or two, by policy iteration.

A policy is found in floats, a block of components at a time from the end backwards. For an exact answer it is then
evaluated in whole numbers, and improved until no option anywhere is better. Only policies that are certain to end are
tried: the first is one, and a strict improvement can stall only by gaining without limit.
"""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from sys import float_info
from typing import Any

import numpy as np
from msgspec import Struct

from rulewright.common.errors import Endless
from rulewright.odds.model.columns.arrays import spans
from rulewright.odds.solvers import floats, linear
from rulewright.odds.solvers.best_play.attractors import UNREACHED, attractor, some_policy_stalls, sure_to_end
from rulewright.odds.solvers.best_play.policy_values import Block
from rulewright.odds.solvers.best_play.tolerance import TIE
from rulewright.odds.solvers.edges import Edges, by_level, closed, components, over_one_denominator

_BLOCK = 12_000  # nodes
_NARROW = 300  # levels with fewer nodes than this, on average, cost more to find than they save
_HASTY_ROUNDS = 10  # in which both sides improve at once, which usually settles sooner but need not settle


class Game(Struct):
    """A graph with choices. `wants` is 1 at a node that picks the highest value, -1 the lowest, and 0 for dice."""

    edges: Edges
    wants: Any
    final: Any
    """What each end is worth."""
    rewards: Any
    """What each edge adds."""


class Policy(Struct):
    """The edge taken at each choice, and each node's value over `denominator`."""

    policy: Any
    values: Any
    denominator: int
    usable: Any
    """The edges that keep the end certain."""
    error: float
    visits: tuple[Any, Any] | None = None
    """The expected visits to each node under it, and their errors, if those came cheaply."""


def best_play(game: Game, side: int, *, opposed: bool, exact: bool) -> Policy:
    """`side` is what the asker wants. Raises `Endless` where there is no best."""
    can_stall = some_policy_stalls(game.edges, game.wants != 0)
    play = _Iteration(game, side, can_stall).solve(exact)
    if can_stall and opposed:  # the answer must not depend on whose job it is to end the run
        other = _Iteration(game, -side, can_stall).solve(exact)
        gap = abs(play.values[0] * other.denominator - other.values[0] * play.denominator)
        if gap > (0 if exact else 2 * (play.error + other.error)):
            raise Endless(
                "Each side would rather stall for ever than end the run.", remedy="Give {repeat} as a ceiling."
            )
    return play


class _Choices:
    """Some nodes that choose, with their edges side by side."""

    def __init__(self, edges: Edges, nodes: Any) -> None:
        counts = edges.counts[nodes]
        self.nodes, self.edges = nodes, spans(edges.starts[nodes], counts)
        self.firsts, self.owner = np.cumsum(counts) - counts, np.repeat(np.arange(len(nodes)), counts)

    def first(self, wanted: Any) -> Any:
        """Each node's first edge among those wanted, or `UNREACHED`."""
        return np.minimum.reduceat(np.where(wanted, self.edges, UNREACHED), self.firsts) if len(wanted) else self.edges


class _Iteration:
    """Best play when one side, `ours`, must keep the end certain."""

    def __init__(self, game: Game, side: int, can_stall: bool) -> None:
        self.game, self.edges, self.side, self.can_stall = game, game.edges, side, can_stall
        edges, self.policy = game.edges, game.edges.starts[:-1].copy()
        self.usable, self.alive = np.ones(len(edges.targets), bool), ~edges.ends
        if can_stall:
            self.usable, distance = sure_to_end(edges, game.wants == side, game.wants == -side)
            self.alive = np.bincount(edges.sources[self.usable], minlength=edges.size) > 0
            if not (self.alive[0] or edges.ends[0]):
                who = (
                    "one side can stall" if (game.wants == -side).any() else "no way of playing is certain to get there"
                )
                raise Endless(
                    f"It may never come true: {who}.", "until", remedy="Change it, or give {repeat} as a ceiling."
                )
            ours = _Choices(edges, np.flatnonzero((game.wants == side) & self.alive))
            nearer = distance[edges.targets[ours.edges]] < distance[ours.nodes][ours.owner]
            self.policy[ours.nodes] = ours.first(nearer & self.usable[ours.edges])

    def solve(self, exact: bool) -> Policy:
        edges, game = self.edges, self.game
        self.values, self.rewards, self.scale = game.final.astype(float), game.rewards.astype(float), 1
        self.unit = 1  # exact values are over `scale * unit`, and rewards over `unit`
        self.steps = np.zeros(edges.size)
        # Few choices in a block then wait on another in it, so it settles in two evaluations or so, and not six.
        component = by_level(edges.components, edges.sources, edges.targets, edges.size // _NARROW)
        order, bounds = floats.blocks(component, _BLOCK)
        self._local = np.full(edges.size, -1, np.int32)
        lately, residual = np.zeros(len(edges.graph.branches), np.int32), 0.0  # the option last found best, by branch
        for first, stop in reversed(list(pairwise(bounds))):
            nodes = order[first:stop]
            if len(nodes := nodes[self.alive[nodes]]):
                choosers = nodes[chooses := game.wants[nodes] != 0]
                if not self.can_stall:
                    self.policy[choosers] += lately[edges.branch_of[choosers]]
                block = Block(
                    edges, nodes, component.take(nodes), chooses, self.rewards, self.values, self.steps, self._local
                )
                self._iterate(nodes, partial(block.evaluate, self.policy), TIE)
                lately[edges.branch_of[choosers]] = self.policy[choosers] - edges.starts[choosers]
                residual = max(residual, block.residual)
        everywhere = np.flatnonzero(self.alive)
        if exact and len(everywhere):
            self._iterate(everywhere, partial(self._evaluate_exactly, everywhere), 0)
        error = 0 if exact else self._error(residual)
        self._prefer_earlier(everywhere, 0 if exact else 100 * TIE)
        return Policy(self.policy, self.values, self.scale * self.unit, self.usable, error)

    def _iterate(self, nodes: Any, evaluate: Callable[[], None], noise: float) -> None:
        """The other side settles on its best reply before ours changes anything, which is what makes this converge."""
        sides = [_Choices(self.edges, nodes[self.game.wants[nodes] == side]) for side in (-self.side, self.side)]
        evaluate()
        for _ in range(_HASTY_ROUNDS if noise and not self.can_stall else 0):
            if not any([self._improve(choices, nodes, noise) for choices in sides]):  # noqa: C419 - both must run
                return
            evaluate()
        while any(self._improve(choices, nodes, noise) for choices in sides):
            evaluate()

    def _improve(self, choices: _Choices, nodes: Any, noise: float) -> bool:
        if not len(choices.nodes):
            return False
        gains, slack = self._gains(choices, noise)
        best = np.maximum.reduceat(gains, choices.firsts)
        better, before = best > slack, self.policy[choices.nodes]
        self.policy[choices.nodes[better]] = choices.first(gains == best[choices.owner])[better]
        while self.can_stall and better.any() and len(stalled := self._stalled(nodes)):
            if not noise or self.rewards[self._played(stalled)[1]].any():
                raise Endless(
                    "There is no best: putting off the end gains without limit.", remedy="Give {repeat} as a ceiling."
                )
            back = better & np.isin(choices.nodes, stalled)  # only rounding made these look better
            self.policy[choices.nodes[back]], better = before[back], better & ~back
        return bool(better.any())

    def _gains(self, choices: _Choices, noise: float) -> tuple[Any, Any]:
        """What each edge gains over the one in the policy, and for each node what is too small to count."""
        self.edges.budget.spend(160 + len(choices.edges) * (0.06 if noise else 0.6))
        worth = self.rewards[choices.edges] * self.scale + self.values[self.edges.targets[choices.edges]]
        now = worth[choices.firsts + self.policy[choices.nodes] - self.edges.starts[choices.nodes]]
        gains = (worth - now[choices.owner]) * self.game.wants[choices.nodes][choices.owner]
        gains[~self.usable[choices.edges]] = -1
        return gains, noise * abs(now) + float_info.min if noise else np.zeros(len(now), int)

    def _played(self, nodes: Any) -> tuple[Any, Any]:
        """The edges that the policy plays from some nodes: each one's position among the nodes, and its number."""
        counts = np.where(self.game.wants[nodes] == 0, self.edges.counts[nodes], 1)
        return np.repeat(np.arange(len(nodes)), counts), spans(self.policy[nodes], counts)

    def _within(self, nodes: Any, played: Any) -> Any:
        """Each edge's target as a position among the nodes, or -1."""
        self._local[nodes] = np.arange(len(nodes))
        found = self._local[self.edges.targets[played]]
        self._local[nodes] = -1
        return found

    def _stalled(self, nodes: Any) -> Any:
        """The nodes, among these, in components that the policy never leaves."""
        rows, played = self._played(nodes)
        columns = self._within(nodes, played)
        columns[columns < 0] = len(nodes)
        return nodes[closed(components(len(nodes) + 1, rows, columns), rows, columns)[:-1]]

    def _evaluate_exactly(self, nodes: Any) -> None:
        edges, game, (rows, played) = self.edges, self.game, self._played(nodes)
        amounts, self.unit = over_one_denominator(np.concatenate([game.final, game.rewards]))
        given, self.rewards = amounts[: edges.size].copy(), amounts[edges.size :]
        sources, targets, weights = nodes[rows], edges.targets[played], edges.weights[played]
        np.add.at(given, sources, weights * self.rewards[played])
        totals = np.where(game.wants == 0, edges.totals, 1)
        order = components(edges.size, targets, sources)
        self.values, self.scale = linear.solve((targets, sources, weights), totals, given, order, edges.budget)

    def _error(self, residual: float) -> float:
        """The most that any node is out of balance, times the longest that play from a node is expected to last."""
        largest, longest = float(abs(self.values).max()), float(self.steps.max())
        error = (residual + 101 * TIE * largest) * longest
        floats.checked(error / (largest or 1))
        return error

    def _prefer_earlier(self, nodes: Any, noise: float) -> None:
        """Ties go to the earlier option, except where that would never end."""
        edges, choices = self.edges, _Choices(self.edges, nodes[self.game.wants[nodes] != 0])
        if not len(choices.nodes):
            return
        gains, slack = self._gains(choices, noise)
        tied = (gains >= -slack[choices.owner]) & self.usable[choices.edges]
        self.policy[choices.nodes] = choices.first(tied)
        if not self.can_stall:
            return
        best, nobody = self.usable.copy(), np.zeros(edges.size, bool)
        best[choices.edges] = tied
        distance = attractor(edges, edges.ends, best, nobody)
        region = components(edges.size, edges.sources[best], edges.targets[best])
        while len(stalled := self._stalled(nodes)):
            rows, played = self._played(nodes)
            following = np.zeros(len(edges.targets), bool)
            following[played] = True
            ending = attractor(edges, edges.ends, following, nobody) != UNREACHED
            # In each stalled component, the node nearest an end takes its earliest option that gets out.
            part = components(edges.size, nodes[rows], edges.targets[played])[stalled]
            order = np.lexsort((distance[stalled], part))
            ways = _Choices(edges, stalled[order][np.diff(part[order], prepend=-1) != 0])
            sources, targets = edges.sources[ways.edges], edges.targets[ways.edges]
            out = ending[targets] | (distance[targets] < distance[sources]) | (region[targets] != region[sources])
            self.policy[ways.nodes] = ways.first(out & best[ways.edges])
