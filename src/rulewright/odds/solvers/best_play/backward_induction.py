"""Best play on a graph of bundles, in floats. One block of moves is applied to all its nodes at once, as a matrix."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from sys import float_info
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from rulewright.odds.model.bundles import Block, Bundles
from rulewright.odds.model.columns.arrays import spans
from rulewright.odds.model.columns.frontier import MAX_BYTES
from rulewright.odds.model.steps import END, Branch
from rulewright.odds.model.totals import ROUNDS
from rulewright.odds.solvers.best_play.tolerance import TIE
from rulewright.odds.solvers.ending import Ending, from_floats

_AT_ONCE = 60_000  # values, which then stay in the processor's cache
_STATE_BYTES = 24


class _Moves:
    """A block as arrays. A row with one move counts as a choice, which spares it a matrix."""

    def __init__(self, block: Block, wants: Callable[[Branch], int], each_round: float) -> None:
        self.block, branches = block, block.branches
        self.exit_of, self.row_of, self.columns = map(np.array, (block.exit_of, block.row_of, block.columns))
        counts, signs = np.array([(len(each.moves), wants(each)) for each in branches]).T
        firsts = np.cumsum(counts) - counts
        rewards = np.array([reward for each in branches for _, reward in each.moves], float)
        rewards += each_round * block.bundle.opens
        self.largest_reward = float(abs(rewards).max(initial=0))
        self.ends = [row for row, each in enumerate(branches) if each is END]
        self.rolls = np.flatnonzero((signs == 0) & (counts > 1))
        if len(self.rolls):
            rolled = map(branches.__getitem__, self.rolls.tolist())
            chances = [weight / each.total for each in rolled for weight in each.weights]
            moves, starts = spans(firsts[self.rolls], counts[self.rolls]), np.cumsum([0, *counts[self.rolls]])
            self.dice = csr_array((chances, self.columns[moves], starts), shape=(len(self.rolls), len(self.row_of)))
            self.mean_rewards = np.add.reduceat(rewards[moves] * chances, starts[:-1])[:, None]
        picks = np.flatnonzero((signs != 0) | (counts == 1))
        self.picks = picks = picks[np.argsort(-counts[picks])]
        self.firsts, self.signs = firsts[picks], np.where(signs[picks] < 0, -1.0, 1.0)[:, None]
        self.signed = bool((signs < 0).any())
        ranks = [self.firsts[counts[picks] > rank] + rank for rank in range(counts[picks].max(initial=0))]
        self.options = [(self.columns[moves], rewards[moves, None]) for moves in ranks]
        """Every row's first option, then the second of those that have one, and so on. The widest rows come first."""

    def best(self, after: Any) -> tuple[Any, Any]:
        """Given each column's value at some nodes: the value of each row that picks, and its option."""
        worths = []
        for columns, rewards in self.options:
            worths.append(worth := after.take(columns, axis=0))
            if self.largest_reward:
                worth += rewards
            if self.signed:
                worth *= self.signs[: len(worth)]
        best, picked = worths[0], np.zeros(worths[0].shape, np.int32)
        if len(worths) > 1:
            best = best.copy()
            for worth in worths[1:]:
                np.maximum(best[: len(worth)], worth, out=best[: len(worth)])
            enough, passed = best - TIE * abs(best), np.ones(best.shape, bool)
            for worth in worths[:-1]:  # count the options before the first that is good enough
                passed = passed[: len(worth)] & (worth < enough[: len(worth)])
                picked[: len(worth)] += passed
        return best * self.signs if self.signed else best, picked


class BackwardInduction:
    """Each state's value and best option. A node's states are side by side, from its place in `firsts`.

    `wants` is 1 for a branch that picks the highest value, -1 the lowest, and 0 for dice. `worth` measures an end.
    """

    def __init__(self, bundles: Bundles, wants: Callable[[Branch], int], worth: Callable[[int], Any]) -> None:
        self.bundles, self._worth, self._budget = bundles, worth, bundles.plan.space.budget
        if bundles.states * _STATE_BYTES > MAX_BYTES:
            raise self._budget.too_big(f"more than {MAX_BYTES / 1e9:g} GB of memory")
        self._budget.foresee(bundles.edges / 150)
        self.sizes = np.array([len(block.branches) for block in bundles.blocks])
        self.firsts = np.cumsum(self.sizes) - self.sizes
        self.values, self.options = np.zeros(bundles.states), np.zeros(bundles.states, np.int32)
        each_round = bundles.plan.terms.rewards.get(ROUNDS, 0)
        self._moves: dict[Block, _Moves] = {}
        for block in dict.fromkeys(bundles.blocks):
            self._budget.spend(60 + len(block.columns) / 4)
            self._moves[block] = _Moves(block, wants, each_round)
        self._ends: dict[int, Any] = {}
        for level in reversed(bundles.levels):
            for moves, nodes, here, after in self._batches(level):
                self._evaluate(moves, nodes, here, self.values.take(after))

    def _batches(self, level: list[int]) -> Iterator[tuple[_Moves, list[int], Any, Any]]:
        """Nodes that share a block, with the places of their rows and of their columns: a column for each node."""
        bundles, groups = self.bundles, dict[Block, list[int]]()
        for node in level:
            groups.setdefault(bundles.blocks[node], []).append(node)
        for block, group in groups.items():
            moves, most = self._moves[block], 1 + _AT_ONCE // (len(block.row_of) + len(block.branches))
            for nodes in (group[first : first + most] for first in range(0, len(group), most)):
                self._budget.spend(30 + len(nodes) * (1 + len(block.columns) / 300))
                here = self.firsts.take(nodes) + np.arange(len(block.branches))[:, None]
                after = np.zeros((0, len(nodes)), int)
                if block.exits:
                    after = self.firsts.take([bundles.targets[node] for node in nodes]).T.take(moves.exit_of, axis=0)
                    after += moves.row_of[:, None]
                yield moves, nodes, here, after

    def _evaluate(self, moves: _Moves, nodes: list[int], here: Any, after: Any) -> None:
        if len(moves.rolls):
            self.values[here[moves.rolls]] = moves.dice @ after + moves.mean_rewards
        if len(moves.picks):
            picking, (values, picked) = here[moves.picks], moves.best(after)
            self.values[picking] = values
            if len(moves.options) > 1:
                self.options[picking] = picked
        for row in moves.ends:
            self._budget.spend(5 * len(nodes))
            for node, at in zip(nodes, here[row].tolist(), strict=True):
                state = self.bundles.lasting[node] | moves.block.bundle.rows[row]
                self.values[at] = self._ends[at] = self._worth(state)

    def ending(self) -> tuple[Ending, list[Branch]]:
        """How runs end under the best play, and the branches that they take."""
        chances, rounds, taken = np.zeros(self.bundles.states), 0.0, dict[Branch, None]()
        chances[0] = 1
        for level in self.bundles.levels:
            for moves, _, here, after in self._batches(level):
                ours = chances.take(here)
                if not len(reached := np.flatnonzero(ours.any(axis=1))):
                    continue
                taken |= dict.fromkeys(map(moves.block.branches.__getitem__, reached.tolist()))
                if moves.block.bundle.opens:
                    rounds += float(np.delete(ours, moves.ends, axis=0).sum())
                if len(moves.rolls):
                    np.add.at(chances, after.ravel(), (moves.dice.T @ ours[moves.rolls]).ravel())
                if len(moves.options) == 1:
                    np.add.at(chances, after.take(moves.options[0][0], axis=0).ravel(), ours[moves.picks].ravel())
                elif moves.options:
                    rows, nodes = (picking := ours[moves.picks]).nonzero()
                    picked = moves.firsts.take(rows) + self.options.take(here[moves.picks.take(rows), nodes])
                    np.add.at(chances, after[moves.columns.take(picked), nodes], picking[rows, nodes])
        ended: dict[Any, float] = {}
        for at, value in self._ends.items():
            if chances[at]:
                ended[value] = ended.get(value, 0) + float(chances[at])
        return self._with_errors(ended, rounds), list(taken)

    def _with_errors(self, ended: dict[Any, float], rounds: float) -> Ending:
        """At each level, a sum loses a rounding for each of its terms, and a choice loses a tie."""
        bundles, terms = self.bundles, [0] * len(self.sizes)
        for block, targets in zip(bundles.blocks, bundles.targets, strict=True):
            for target in targets:
                terms[target] += len(block.columns)
        rounding = (len(bundles.levels) * (max(terms) + 3) + len(self._ends) + len(terms)) * float_info.epsilon
        ending = from_floats(ended, rounds, rounding, 2 * rounding * rounds)
        largest = float(max(self.values.max(), -self.values.min()))
        largest += max(each.largest_reward for each in self._moves.values())
        ending.reward_error = (2 * rounding + len(bundles.levels) * TIE) * largest
        if bundles.plan.reward is not None:
            at_the_end = sum(value * chance for value, chance in ended.items())
            ending.reward = Fraction(float(self.values[0]) - at_the_end)
        return ending
