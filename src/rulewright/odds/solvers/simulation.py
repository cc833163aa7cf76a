"""Estimates by playing the question out many times with seeded dice."""

from collections import Counter
from collections.abc import Hashable
from contextlib import suppress

from rulewright.common.errors import TooBig
from rulewright.odds.model.branching import Sampled
from rulewright.odds.model.plan import Plan
from rulewright.odds.model.stages import Branch

TRIALS = 10_000
"""The default. Fewer are made, down to `LEAST_TRIALS`, if that many would be too much work."""
LEAST_TRIALS = 30


def simulate(plan: Plan, seed: int) -> tuple[Counter[Hashable], Counter[int], list[Branch]]:
    """How often each value of the measure came up, and each number of rounds, with some refusals."""
    budget, until, ceiling, asked = plan.space.budget, plan.until, plan.query.ceiling, plan.query.trials
    dice, refusals = Sampled(seed, budget), {}
    values, lengths = Counter[Hashable](), Counter[int]()
    allowed = budget.spent + (budget.max_work - budget.spent) / (budget.questions_left + 1)
    for trial in range(asked or TRIALS):
        if budget.spent > allowed and asked is None and trial >= LEAST_TRIALS:
            break
        state = rounds = 0
        while rounds != ceiling and (until is None or not until.read(state)):
            rounds += 1
            for stage in plan.stages:
                if not trial:  # this checks that the rules repeat themselves
                    with suppress(TooBig):
                        stage.read(state)
                view = stage.view(state)
                branch = stage.branch(view, lambda each, view=view: each.play(view, dice))  # type: ignore[misc]
                state = state & branch.moves[0][0] | branch.moves[0][1]
                if branch.refusal:
                    refusals[branch.step] = branch
        values[plan.measure.read(plan.stopped(state, rounds))] += 1
        lengths[rounds] += 1
    return values, lengths, list(refusals.values())
