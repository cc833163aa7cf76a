"""Answers a question: splits it into parts that can't affect each other, runs each, and puts them together."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from functools import partial, reduce
from math import sqrt
from typing import Any

from msgspec.structs import replace

from rulewright.common.budget import Budget
from rulewright.common.errors import RulewrightError, TooBig
from rulewright.core.ruleset import Ruleset
from rulewright.odds.answers import Odds
from rulewright.odds.branching import Branching
from rulewright.odds.chain import Chain, Ending
from rulewright.odds.plan import Plan
from rulewright.odds.query import Query
from rulewright.odds.solving import solve
from rulewright.odds.steps import Stage
from rulewright.odds.walking import walk
from rulewright.odds.world import World

_Z_95 = 1.96


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A question makes many small tuples and next to no cycles. Searching them takes up to a quarter of its time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@_collector_paused()
def answer(
    rules: Ruleset, query: Query, budget: Budget, *, lenient: bool = False, dice: Branching | None = None
) -> Odds:
    """The odds of a query, starting from `rules.records`, which are not changed."""
    if query.method == "simulate":
        return _simulated(rules, query, budget, lenient)
    dice = dice or Branching(budget)
    plan = Plan(World(rules, budget), query, dice, lenient=lenient)
    if query.ceiling is None and plan.counts_for_ever():
        _must_end(rules, query, budget, lenient)
    ending = _apart(plan, dice) if plan.until is None else _run(plan, plan.stages, dice)
    weights: dict[Any, Any] = {}
    for state, weight in ending.weights.items():
        value = plan.measure(state)
        weights[value] = weights.get(value, 0) + weight
    budget.spend(len(weights) * (ending.total.bit_length() / 1_000) ** 1.4 * 4)  # to write the fractions out
    odds = Odds({value: int(weight) for value, weight in weights.items()}, ending.total)
    odds.error_bound = ending.error
    return _described(odds, plan, ending.rounds)


def lacking(rules: Ruleset, query: Query, *, lenient: bool) -> list[str]:
    """Check a question without running it. If `lenient`, list the paths and words in it that the rules lack."""
    budget = Budget()
    return list(Plan(World(rules, budget), query, Branching(budget), lenient=lenient).lacking)


def _described(odds: Odds, plan: Plan, rounds: Fraction) -> Odds:
    odds.method, odds.skipped = plan.query.method, tuple(plan.skipped())
    odds.rounds = None if plan.until is None else rounds
    return odds


def _run(plan: Plan, stages: list[Stage], dice: Branching) -> Ending:
    ceiling = plan.query.ceiling
    chain = Chain(plan, stages, dice, ceiling)
    parts = chain.parts() if ceiling is None else []
    chain.must_end(parts)
    timeless = ceiling is None and plan.clock is None
    if plan.query.method == "float":
        from rulewright.odds import floats  # SciPy is slow to load

        return floats.solve(chain, parts) if timeless else floats.walk(chain, ceiling)
    if timeless:
        return solve(chain, parts)
    if any(len(part) > 1 or part[0] in chain.exits[part[0]] for part in parts):
        raise TooBig(
            "This run can last any number of rounds, so no exact list of them ends. Give repeat as a ceiling, "
            'measure a condition such as "rounds <= 10", or use method "float".'
        )
    return walk(chain, ceiling)


def _must_end(rules: Ruleset, query: Query, budget: Budget, lenient: bool) -> None:
    """Look for an endless run without the measure's totals, whose growth would hide one."""
    dice = Branching(budget)
    plan = Plan(World(rules, budget), replace(query, measure=query.until), dice, lenient=lenient)
    chain = Chain(plan, plan.stages, dice, None)
    chain.must_end(chain.parts())


def _apart(plan: Plan, dice: Branching) -> Ending:
    """Run each group of steps alone. If that shows that two groups share something after all, join them and retry."""
    for stage in plan.stages:
        if stage.replayer is not None and len(stage.replayer.ids) == 1:  # a good guess, which saves most retries
            plan.world.written |= stage.replayer.reach.mask
    groups = _groups(plan)
    while True:
        endings, errors = [], []
        for group in groups:
            try:
                endings.append(_merged(plan, _run(plan, group, dice)))
            except RulewrightError as error:  # it may have come from a state that the true run never reaches
                errors.append(error)
        if not errors and _groups(plan) == groups:
            whole = reduce(partial(_together, plan), endings)
        if (regrouped := _groups(plan)) == groups:  # measuring can show more too
            if errors:
                raise errors[0]
            return whole
        groups = regrouped


def _groups(plan: Plan) -> list[list[Stage]]:
    """The steps, in groups that share nothing that changes."""
    changing = plan.world.changing()
    tied = [reads.mask for reads in plan.ties] + [reach.mask for reach in plan.measure_reads.reaches]
    masks: list[int] = []
    for mask in [stage.touches & changing for stage in plan.stages] + [mask & changing for mask in tied]:
        masks = [other for other in masks if not other & mask] + [mask | sum(other for other in masks if other & mask)]
    groups: dict[int, list[Stage]] = {}
    for stage in plan.stages:
        groups.setdefault(next((mask for mask in masks if mask & stage.touches), 0), []).append(stage)
    return list(groups.values())


def _merged(plan: Plan, ending: Ending) -> Ending:
    """The same ending, with one state standing for all those that the measure can't tell apart."""
    plan.world.budget.spend(3 * len(ending.weights))
    standing: dict[Any, int] = {}
    weights: dict[int, int] = {}
    for state, weight in ending.weights.items():
        state = standing.setdefault(plan.gist(state), state)
        weights[state] = weights.get(state, 0) + weight
    return replace(ending, weights=weights)


def _together(plan: Plan, one: Ending, other: Ending) -> Ending:
    pairs, total = len(one.weights) * len(other.weights), one.total * other.total
    plan.world.budget.hold(pairs, total.bit_length())
    plan.world.budget.spend(pairs * (1 + (total.bit_length() / 2_000) ** 1.6))
    weights = {ours | theirs: a * b for ours, a in one.weights.items() for theirs, b in other.weights.items()}
    return _merged(plan, Ending(weights, total, one.rounds, one.error + other.error))


def _simulated(rules: Ruleset, query: Query, budget: Budget, lenient: bool) -> Odds:
    from rulewright.odds.simulating import Sampling, simulate

    seed = query.seed or 0
    budget.advice = "Ask for fewer trials or rounds. If until may never come true, give repeat as a ceiling."
    dice = Sampling(seed, budget)
    plan = Plan(World(rules, budget), query, dice, lenient=lenient)
    values, lengths = simulate(plan, dice)
    odds = sampled(values, seed)
    if plan.until is not None and odds.sampling is not None:
        odds.sampling["rounds_error"] = _mean_error(lengths)
    return _described(odds, plan, Odds(lengths).mean)


def sampled(values: Mapping[Any, int], seed: Any) -> Odds:
    """An estimate from how often each value came up, with its error."""
    odds, trials = Odds(values), sum(values.values())
    odds.method = "simulate"
    odds.error_bound = _Z_95 * 0.5 / sqrt(trials)  # the widest that it can be, which is at a chance of a half
    odds.sampling = {"trials": trials, "seed": seed}
    if odds.numeric:
        odds.sampling["mean_error"] = _mean_error(values)
    return odds


def _mean_error(counts: Mapping[Any, int]) -> float:
    """Half the width of the 95% interval. One more run, a unit away, is allowed for, so that it is never 0."""
    trials = sum(counts.values())
    mean = sum(value * count for value, count in counts.items()) / trials
    squares = sum((value - mean) ** 2 * count for value, count in counts.items()) + 1
    return _Z_95 * sqrt(squares / (trials - 1) / trials)
