"""Estimates by playing the query out many times. All the runs take each step together, over the memoised moves."""

import random
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from math import inf
from typing import Any

import numpy as np
from msgspec import Struct

from rulewright.common.errors import TooBig
from rulewright.odds.model.columns.arrays import States, pick
from rulewright.odds.model.columns.lookups import Lookups
from rulewright.odds.model.columns.move_table import MoveTable
from rulewright.odds.model.plan import EXCLUDED, Plan
from rulewright.odds.model.rules.effects import Lottery
from rulewright.odds.model.rules.enumerating import Sampled
from rulewright.odds.model.rules.transitions import UNLISTED, Transitions
from rulewright.odds.model.steps import ROLL_EACH, Branch, Phase
from rulewright.odds.model.totals import ROUNDS
from rulewright.odds.simulation.live_records import NotDirectly
from rulewright.odds.simulation.one_by_one import OneByOne

TRIALS = 10_000
"""The default. Fewer are made, down to `LEAST_TRIALS`, if that many would be too much work."""
LEAST_TRIALS = 30

_BATCH = 50_000
_ROLL_WORK = 40  # for one run to play a rule itself. Listing a rule's paths may cost as much as it could save.
_FIRST_ALLOWANCE, _FIRST_ALLOWANCE_EACH = 60_000, 24  # in all, and for each trial
_GOOD_TRIALS = 2_500  # for chances to be within 2 points
_MANY_ROLLS, _ROLL_COST = 300, 120  # with the listing that goes on beside each
_SCOUTS = 100
_SCOUTS_PATIENCE = 20  # how many times as long as the longest real run a scout may take to end


class _SeldomAlike(Exception):
    """So many runs are playing the rules for themselves that they would do better one by one."""


class _Met(Struct):
    """The cases of one phase that runs have met: each one's code and branch, and the most moves that any has."""

    codes: Any
    branches: Any
    widest: int
    unlisted: bool


class Simulation:
    """`values` and `lengths` count the runs by their measure and their rounds. `branches` are some that they took."""

    def __init__(self, plan: Plan, seed: int) -> None:
        self.values, self.lengths = Counter[Any](), Counter[int]()
        self.branches: dict[Branch, None] = {}
        self.unlisted = False
        """Whether a rule had too many paths to list."""
        self._plan, self._budget = plan, plan.space.budget
        self._lookups, self._table = Lookups(plan.space), MoveTable()
        self._met: dict[Phase, _Met] = {}
        self._uniform = np.random.Generator(np.random.SFC64(random.Random(seed).getrandbits(128))).random
        self._dice, self._seed = Sampled(seed, self._budget), seed
        self._rolls = self._direct_work = 0.0
        """How many steps runs have played for themselves, and about what all the steps would cost one by one."""
        for each in plan.actions.values():
            each.allowance = min(_FIRST_ALLOWANCE, _FIRST_ALLOWANCE_EACH * (plan.query.trials or TRIALS))

    def run(self, work: float) -> None:
        """Make the trials that were asked for, or else as many as about this much work allows."""
        with suppress(_SeldomAlike):
            return self._in_batches(work, self._play)
        self._rolls = -inf
        try:
            self._directly(work)
        except NotDirectly:
            self._in_batches(work, self._play)

    def _directly(self, work: float) -> None:
        runs, self.unlisted = OneByOne(self._plan, self._seed), True
        self._in_batches(work, runs.play)
        self.branches |= dict.fromkeys(runs.branches.values())

    def _in_batches(self, work: float, play: Callable[[int, Counter[Any], Counter[int]], None]) -> None:
        self.values, self.lengths = Counter(), Counter()
        asked, allowed = self._plan.query.trials, self._budget.spent + work
        size = min(asked, _BATCH) if asked else LEAST_TRIALS
        while size >= (1 if asked else LEAST_TRIALS):
            before = self._budget.spent
            play(size, self.values, self.lengths)
            done, each = self.values.total(), (self._budget.spent - before) / size
            affordable = int((allowed - self._budget.spent) / each)
            if 0 < _GOOD_TRIALS - done <= affordable + work / each:  # which is worth as much work again
                affordable = max(affordable, _GOOD_TRIALS - done, LEAST_TRIALS)
            size = min(asked - done, _BATCH) if asked else min(TRIALS - done, 25 * size, affordable)

    @property
    def moves(self) -> int:
        """How many different ones the runs could have made."""
        return len(self._table)

    def scout(self) -> tuple[Counter[Any], Counter[int]] | None:
        """The measures and rounds of some more runs that seek out what is rare, and so show how far a run can go.

        For as long as any real run lasted, a scout takes the least likely move or else any move, whatever its chance.
        None if a rule's moves are unknown, since it could never be listed.
        """
        for each in self._plan.actions.values():
            if any(it is UNLISTED for it in each.values) and not any(it.rolled for it in each.values):
                return None
        found, branches = (Counter[Any](), Counter[int]()), dict(self.branches)
        try:
            self._play(_SCOUTS, *found, daring=np.linspace(0, 1, _SCOUTS))
        finally:
            self.branches = branches
        return found

    def _play(self, size: int, values: Counter[Any], lengths: Counter[int], daring: Any = None) -> None:
        """Play some runs, and count them. Scouts have a `daring`: the chance of taking the least likely move."""
        plan, rounds, longest = self._plan, 0, max(self.lengths, default=0)
        states, runs, rewards = States(size), np.arange(size), np.zeros(size, dtype=object)
        while states.size:
            if rounds == plan.query.ceiling:
                stops = np.ones(states.size, bool)
            else:
                stops = self._lookups.holds(plan.until, states) if plan.until else np.zeros(states.size, bool)
            if stops.any():
                for value, count in self._measured(states.take(np.flatnonzero(stops)), rewards[runs[stops]], rounds):
                    values[value] += count
                    lengths[rounds] += 0 if value is EXCLUDED else count
                states, runs = states.take(np.flatnonzero(~stops)), runs[~stops]
            rounds += 1
            if daring is not None and states.size and rounds > _SCOUTS_PATIENCE * longest:
                raise TooBig("A scout has got into a run that may be of any length.")
            for phase in plan.phases if states.size else ():
                moves = self._step(phase, states, None if daring is None or rounds > longest else daring[runs])
                if any(tally.fold is None for tally in phase.tallies):
                    rewards[runs] += self._table.rewards(moves)

    def _step(self, phase: Phase, states: States, daring: Any) -> Any:
        """Make a move in each run, and give the moves."""
        self._budget.spend(60 + states.size * (4 + len(phase.writes)) / 80)
        for each in phase.actions:
            each.allowance = (each.allowance or 0) + _ROLL_WORK * states.size / len(phase.actions)
        table, (cases, codes) = self._table, self._lookups.cases(phase, states)
        met = self._met.get(phase)
        if met is None or met.codes is not codes or len(met.branches) < len(codes):
            met = self._met[phase] = self._newly_met(phase, codes, met)
        branches, widest = pick(met.branches, cases), met.widest
        self._direct_work += states.size * (self._plan.dice.run_work + 5 * len(phase.alternatives))
        if met.unlisted and len(rows := np.flatnonzero(branches == table.number(ROLL_EACH))):
            self.unlisted, self._rolls = True, self._rolls + len(rows)
            if daring is None and self._rolls > max(_MANY_ROLLS, self._direct_work / _ROLL_COST):
                raise _SeldomAlike
            rolled = [self._roll(phase, state) for state in states.as_numbers(rows)]
            branches[rows], widest = list(map(table.number, rolled)), max(widest, self._note(rolled))
        uniform = self._uniform(states.size) if widest > 1 else None
        if daring is None or uniform is None:
            moves = table.sample(branches, uniform, widest)
        else:
            moves = table.sample_oddly(branches, uniform, self._uniform(states.size) < daring)
        table.apply(states, moves, phase.writes)
        return moves

    def _newly_met(self, phase: Phase, codes: Any, met: _Met | None) -> _Met:
        if met is None or met.codes is not codes:
            met = _Met(codes, np.zeros(0, int), 1, unlisted=False)
        new = codes[len(met.branches) :]
        taken = [phase.values[code] for code in new]
        branches = np.concatenate([met.branches, list(map(self._table.number, taken))])
        return _Met(codes, branches, max(met.widest, self._note(taken)), met.unlisted or ROLL_EACH in taken)

    def _note(self, taken: list[Branch]) -> int:
        """Keep those that have something to report. Gives the most moves that any has."""
        self.branches |= {each: None for each in taken if each.refusal or each.asked}
        return max([len(each.moves) for each in taken])

    def _roll(self, phase: Phase, state: int) -> Branch:
        view = phase.view(state)

        def play(action: Transitions) -> Lottery:
            return action.rolled(action.view(state), self._dice)

        return phase.alike(phase.branch(view, play))

    def _measured(self, states: States, rewards: Any, rounds: int) -> list[tuple[Any, int]]:
        """Each measure of some runs that have stopped, with how many have it."""
        plan = self._plan
        if plan.timed and plan.last_round:
            states.columns[plan.last_round] = np.full(states.size, plan.last_round.write(rounds), np.int32)
        if plan.reward:
            self._budget.spend(states.size)
            rewards = rewards + (0 if plan.timed else rounds * plan.terms.rewards.get(ROUNDS, 0))
            states.columns[plan.reward] = np.array([*map(plan.reward.write, rewards)], np.int32)
        counts = np.bincount(self._lookups.codes(plan.result, states))
        return [(plan.result.values[code], int(counts[code])) for code in np.flatnonzero(counts).tolist()]
