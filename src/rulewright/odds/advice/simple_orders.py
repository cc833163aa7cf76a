"""Finds when the best play is only an order of preference, as in "the worst wound first"."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rulewright.odds.model.columns.arrays import distinct, spans
from rulewright.odds.solvers.best_play.policy_iteration import Game, Policy
from rulewright.odds.solvers.best_play.tolerance import TIE

MOST_OPTIONS = 8
_MOST_EDGES = 200_000


def priorities(game: Game, play: Policy, nodes: Any, codes: Any, may_stall: Callable[[], bool]) -> list[int]:
    """Options such that the first on offer is a best one at each of these nodes, or none. `codes` has each move's."""
    counts = game.edges.counts[nodes]
    if counts.sum() > _MOST_EDGES:
        return []
    edges, owners = spans(game.edges.starts[nodes], counts), np.repeat(np.arange(len(nodes)), counts)
    options, taken = codes[game.edges.moves[edges]], play.policy[nodes][owners]
    by_use = np.argsort(-np.bincount(options, edges == taken), kind="stable").tolist()
    if order := _order(by_use, options, owners, edges == taken):
        return order
    ours, theirs = (play.values[game.edges.targets[each]] for each in (edges, taken))
    tied = ours == theirs if ours.dtype == object else abs(ours - theirs) <= TIE * abs(theirs)
    tied &= (game.rewards[edges] == game.rewards[taken]) & play.usable[edges]
    order = _order(by_use, options, owners, tied)
    return [] if order and may_stall() else order  # options that are as good may still never end


def _order(candidates: list[int], options: Any, owners: Any, best: Any) -> list[int]:
    """An option can come next if it is best wherever it is on offer and no earlier one is."""
    order: list[int] = []
    while len(options):
        ever_worse = set(distinct(options[~best]).tolist())
        offered = set(distinct(options).tolist())
        following = next((each for each in candidates if each in offered and each not in ever_worse), None)
        if following is None or len(order) == MOST_OPTIONS:
            return []
        order.append(following)
        left = ~np.isin(owners, owners[options == following])
        options, owners, best = options[left], owners[left], best[left]
    return order
