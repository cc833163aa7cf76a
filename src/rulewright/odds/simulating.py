"""Estimates by playing the question out many times with seeded dice."""

import random
from bisect import bisect
from collections import Counter
from collections.abc import Callable
from itertools import accumulate
from typing import Any

from rulewright.common.budget import Budget
from rulewright.dice.rollers import Random
from rulewright.dice.source import Dice, Reading, Who
from rulewright.odds.branching import MAX_POOLS, PoolKey, pool_odds
from rulewright.odds.plan import Plan
from rulewright.odds.steps import Stage

TRIALS = 10_000
"""The default. Fewer are made, down to `LEAST_TRIALS`, if that many would be too much work."""
LEAST_TRIALS = 30

_TABLED = 200  # a pool of more dice or sides than this is really rolled


class Sampling(Dice):
    """Seeded dice that note each pool, so that a path through a rule need be played only once."""

    def __init__(self, seed: int, budget: Budget) -> None:
        self._roller, self._random, self._budget = Random(seed), random.Random(f"{seed} again"), budget
        self._draws: dict[PoolKey, Callable[[], int]] = {}
        self.path: list[tuple[Callable[[], int], int]] = []
        self._depth = 0

    def summary(self, reading: Reading, count: int, sides: int, at_least: int, who: Who | None, purpose: str) -> int:
        if self._depth == len(self.path):
            if self._depth >= 100 * MAX_POOLS:
                raise self._budget.too_big(f"more than {100 * MAX_POOLS:,} rolls in one action")
            key = (reading, count, sides, at_least)
            draw = self._draws.get(key) or self._draws.setdefault(key, self._drawer(key))
            self.path.append((draw, draw()))
        self._depth += 1
        return self.path[self._depth - 1][1]

    def follow(self, rule: Callable[[], Any]) -> dict[Any, int]:
        """Play a rule along the path so far, and on from there."""
        self._depth = 0
        return {rule(): 1}

    def _drawer(self, key: PoolKey) -> Callable[[], int]:
        def roll() -> int:
            self._budget.spend(5 + (key[1] / 200 if key[0] == "successes" and key[1] > 1_000 else key[1] / 2))
            self._roller.start()
            return self._roller.summary(*key, None, "A simulated roll")

        if max(key[1], key[2]) > _TABLED:
            return roll
        answers, total = pool_odds(key, self._budget)
        bounds = [weight / total for weight in accumulate(weight for _, weight in answers)]
        uniform = self._random.random
        return lambda: answers[bisect(bounds, uniform())][0]


def simulate(plan: Plan, dice: Sampling) -> tuple[Counter[Any], Counter[int]]:
    """How often each value of the measure came up, and each number of rounds."""
    budget, until, ceiling, asked = plan.world.budget, plan.until, plan.query.ceiling, plan.query.trials
    budget.stage = "Simulating"
    # What a step has done from each state: a move, or a pool's draw with what has followed each of its answers.
    stages = [(stage, dict[int, Any]()) for stage in plan.stages]
    values: Counter[Any] = Counter()
    lengths: Counter[int] = Counter()
    allowed = budget.spent + (budget.max_work - budget.spent) / (budget.questions_left + 1)
    for trial in range(asked or TRIALS):
        crowded = budget.spent > allowed or plan.world.values > budget.max_states / 2
        if crowded and asked is None and trial >= LEAST_TRIALS:
            break
        state = rounds = 0
        while rounds != ceiling and (until is None or not until(state)):
            budget.spend(2 + 1.5 * len(stages))
            rounds += 1
            for stage, known in stages:
                dice.path = path = []
                found = known.get(state & stage.mask)
                while type(found) is tuple:
                    draw, following = found
                    path.append((draw, answer := draw()))
                    found = following.get(answer)
                state += _play(stage, known, state, dice) if found is None else found
        budget.spend(3)
        values[plan.measure(state if plan.clock is None else plan.clock.write(state, rounds))] += 1
        lengths[rounds] += 1
    return values, lengths


def _play(stage: Stage, known: dict[int, Any], state: int, dice: Sampling) -> int:
    """Play a step down a new path, and remember the move that it made."""
    effect = None
    if stage.replayer is not None and (stage.when is None or stage.when(state)):
        ((effect, _),) = stage.replayer.effects(state, dice.follow, keep=False)
    move = stage.after(state, effect) - state
    stage.world.budget.spend(25 + 3 * len(dice.path))
    if stage.mask != stage.touches:
        stage.mask = stage.touches
        known.clear()
    key = state & stage.mask
    for draw, answer in dice.path:
        known, key = known.setdefault(key, (draw, {}))[1], answer
    known[key] = move
    return move
