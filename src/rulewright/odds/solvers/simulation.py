"""Estimates by playing the query out many times. All the runs take each step together, over the memoised moves."""

import random
from collections import Counter
from functools import partial
from typing import Any

import numpy as np

from rulewright.odds.model.arrays import Lookups, MoveTable, States
from rulewright.odds.model.plan import EXCLUDED, Plan
from rulewright.odds.model.rules.effects import Lottery
from rulewright.odds.model.rules.enumerating import Sampled
from rulewright.odds.model.rules.transitions import Transitions
from rulewright.odds.model.steps import ROLL_EACH, Branch, Phase
from rulewright.odds.model.totals import ROUNDS

TRIALS = 10_000
"""The default. Fewer are made, down to `LEAST_TRIALS`, if that many would be too much work."""
LEAST_TRIALS = 30

_BATCH = 50_000
_ROLL_WORK = 40  # for one run to play a rule itself. Listing a rule's paths may cost as much as it could save.
_FIRST_ALLOWANCE = 60_000


class Simulation:
    """`values` and `lengths` count the runs by their measure and their rounds. `branches` are some that they took."""

    def __init__(self, plan: Plan, seed: int) -> None:
        self.values, self.lengths = Counter[Any](), Counter[int]()
        self.branches: dict[Branch, None] = {}
        self.unlisted = False
        """Whether a rule had too many paths to list."""
        self._plan, self._budget = plan, plan.space.budget
        self._lookups, self._table = Lookups(plan.space), MoveTable()
        self._uniform = np.random.default_rng(random.Random(seed).getrandbits(128)).random
        self._dice = Sampled(seed, self._budget)
        for each in plan.actions.values():
            each.allowance = _FIRST_ALLOWANCE

    def run(self, work: float) -> None:
        """Make the trials that were asked for, or else as many as about this much work allows."""
        asked, allowed = self._plan.query.trials, self._budget.spent + work
        size = min(asked, _BATCH) if asked else LEAST_TRIALS
        while size >= (1 if asked else LEAST_TRIALS):
            before = self._budget.spent
            self._play(size)
            done, each = self.values.total(), (self._budget.spent - before) / size
            affordable = int((allowed - self._budget.spent) / each)
            size = min(asked - done, _BATCH) if asked else min(TRIALS - done, 25 * size, affordable)

    def _play(self, size: int) -> None:
        plan, rounds = self._plan, 0
        states, rewards = States(size), np.zeros(size, dtype=object)
        while states.size:
            if rounds == plan.query.ceiling:
                stops = np.ones(states.size, bool)
            else:
                stops = self._lookups.holds(plan.until, states) if plan.until else np.zeros(states.size, bool)
            if stops.any():
                self._measure(states.take(np.flatnonzero(stops)), rewards[stops], rounds)
                states, rewards = states.take(np.flatnonzero(~stops)), rewards[~stops]
            rounds += 1
            for phase in plan.phases if states.size else ():
                self._step(phase, states, rewards)

    def _step(self, phase: Phase, states: States, rewards: Any) -> None:
        self._budget.spend(60 + states.size * (4 + len(phase.writes)) / 80)
        for each in phase.actions:
            each.allowance = (each.allowance or 0) + _ROLL_WORK * states.size / len(phase.actions)
        table = self._table
        branches = table.numbers(phase, self._lookups.codes(phase, states))
        taken = [table.branches[at] for at in np.flatnonzero(np.bincount(branches)).tolist()]
        if ROLL_EACH in taken:
            self.unlisted = True
            rows = np.flatnonzero(branches == table.branches.index(ROLL_EACH))
            rolled = [self._roll(phase, state) for state in states.take(rows).as_numbers()]
            branches[rows], taken = list(map(table.number, rolled)), [*taken, *rolled]
        self.branches |= {each: None for each in taken if each.refusal or each.asked}
        moves = table.sample(branches, self._uniform(states.size), max(len(each.moves) for each in taken))
        table.apply(states, moves, phase.writes)
        if any(tally.fold is None for tally in phase.tallies):
            rewards += table.rewards(moves)

    def _roll(self, phase: Phase, state: int) -> Branch:
        view = phase.view(state)

        def play(action: Transitions) -> Lottery:
            return action.rolled(action.view(state), self._dice)

        return phase.alike(phase.branch(view, play))

    def _measure(self, states: States, rewards: Any, rounds: int) -> None:
        plan = self._plan
        self._budget.spend(4 * states.size)
        stopped = partial(plan.stopped, rounds=rounds)
        if not plan.timed:
            rewards = rewards + rounds * plan.terms.rewards.get(ROUNDS, 0)
        for (state, reward), count in Counter(zip(states.as_numbers(), rewards.tolist(), strict=True)).items():
            value = plan.result.read(stopped(plan.reward.set(state, reward) if plan.reward else state))
            self.values[value] += count
            self.lengths[rounds] += 0 if value is EXCLUDED else count
