"""Best play in floats on a graph that never comes back to a node, a layer at a time from the last."""

from itertools import pairwise
from sys import float_info
from typing import Any

import numpy as np

from rulewright.odds.model.columns.arrays import distinct, spans
from rulewright.odds.solvers.best_play.policy_iteration import Game, Policy
from rulewright.odds.solvers.best_play.tolerance import TIE
from rulewright.odds.solvers.edges import Edges


def best_play_by_layers(game: Game, least_layer: float) -> Policy | None:
    """None if the graph has a loop, or if its layers would have fewer nodes than `least_layer` on average."""
    edges = game.edges
    if edges.ends[0] or (layers := _layers(edges, edges.size / max(1, least_layer))) is None:
        return None
    edges.budget.spend(30 * len(layers) + len(edges.targets) / 15)
    nodes, cuts = np.concatenate(layers), np.cumsum([0, *map(len, layers)]).tolist()
    counts, wants = edges.counts.take(nodes), game.wants.take(nodes).astype(float)
    ours, starts = spans(edges.starts.take(nodes), counts), np.concatenate([[0], counts.cumsum()])
    targets, rewards = edges.targets.take(ours).astype(np.intp), game.rewards.take(ours).astype(float)
    signs, rolls = wants.repeat(counts), wants == 0
    factors = np.where(signs, signs, edges.chances.take(ours))
    values, worths = game.final.copy(), np.empty(len(ours))
    slices = [(slice(first, stop), slice(starts[first], starts[stop])) for first, stop in pairwise(cuts)]
    for layer, span in reversed(slices):
        worth = worths[span] = (values.take(targets[span]) + rewards[span]) * factors[span]
        firsts = starts[layer] - span.start
        best = np.maximum.reduceat(worth, firsts) * wants[layer]
        values[nodes[layer]] = np.where(rolls[layer], np.add.reduceat(worth, firsts), best)

    best = (values.take(nodes) * wants).repeat(counts)
    good_enough = (worths >= best - TIE * abs(best)) | (signs == 0)
    policy = edges.starts[:-1].copy()
    policy[nodes] = np.minimum.reduceat(np.where(good_enough, ours, len(ours)), starts[:-1])
    largest = float(abs(values).max() + abs(rewards).max())
    error = len(layers) * (TIE + (int(counts.max()) + 3) * float_info.epsilon) * largest

    times, sources = np.zeros(edges.size), nodes.repeat(counts)
    times[0], chances = 1, np.where(signs, ours == policy.take(sources), factors)
    for _, span in slices:
        np.add.at(times, targets[span], times.take(sources[span]) * chances[span])
    rounding = len(layers) * (int(np.bincount(targets).max()) + 2) * float_info.epsilon
    return Policy(policy, values, 1, np.ones(len(ours), bool), error, (times, rounding * times))


def _layers(edges: Edges, most: float) -> list[Any] | None:
    """The nodes but for the ends, in groups that lead only to later groups, by Kahn's method. A loop is left out."""
    targets, layers = edges.targets, list[Any]()
    waiting, layer = np.bincount(targets, minlength=edges.size) + edges.ends, np.zeros(1, int)
    while len(layer):
        if len(layers) >= most or waiting[0]:
            return None
        edges.budget.spend(30)
        layers.append(layer)
        following = targets.take(spans(edges.starts.take(layer), edges.counts.take(layer))).astype(np.intp)
        np.subtract.at(waiting, following, 1)
        layer = distinct(following[waiting.take(following) == 0])
    return None if (waiting - edges.ends).any() else layers
