"""Answers one question: builds the graph of its states, and picks a solver for it."""

import gc
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from msgspec.structs import replace

from rulewright.common.budget import Budget
from rulewright.common.errors import Endless, TooBig
from rulewright.core.ruleset import Ruleset
from rulewright.dice.rollers import IN_ODDS
from rulewright.dice.sampling import chance_error, mean_error
from rulewright.dice.source import Pool
from rulewright.odds.answers import Odds
from rulewright.odds.independence import solve_apart
from rulewright.odds.model.branching import Branching
from rulewright.odds.model.derived import Runner
from rulewright.odds.model.graph import explore
from rulewright.odds.model.plan import Plan
from rulewright.odds.model.stages import Branch, Stage
from rulewright.odds.model.states import StateSpace
from rulewright.odds.query import Query
from rulewright.odds.solvers import finite_horizon
from rulewright.odds.solvers.ending import Ending, Stopping
from rulewright.odds.solvers.simulation import simulate


def answer(rules: Ruleset, query: Query, budget: Budget, *, lenient: bool = False, rolled: Sequence[Pool] = ()) -> Odds:
    """The odds of a query, starting from `rules.records`, which are not changed."""
    with _planned(rules, query, budget, lenient, rolled) as plan:
        if query.method == "simulate":
            return _simulated(plan)
        if query.ceiling is None and plan.endless_totals:  # their growth would hide an endless run
            answer(rules, replace(query, measure=query.until, method="float"), budget, lenient=lenient)
        return _solved(plan)


def lacking(rules: Ruleset, query: Query, *, lenient: bool) -> list[str]:
    """Check a question without running it. If `lenient`, list the paths and words in it that the rules lack."""
    with _planned(rules, query, Budget(), lenient, ()) as plan:
        return list(plan.lacking)


@contextmanager
def _planned(rules: Ruleset, query: Query, budget: Budget, lenient: bool, rolled: Sequence[Pool]) -> Iterator[Plan]:
    collecting, token = gc.isenabled(), IN_ODDS.set(True)
    gc.disable()  # a question makes many small tuples, and searching them for cycles takes up to a quarter of its time
    try:
        with closing(Runner(StateSpace(rules, budget))) as runner:
            yield Plan(runner, query, Branching(budget, rolled), lenient=lenient)
    finally:
        IN_ODDS.reset(token)
        if collecting:
            gc.enable()


def _solved(plan: Plan) -> Odds:
    budget, query = plan.space.budget, plan.query
    branches: dict[Stage, Sequence[Branch]] = {}

    def solve(stages: Sequence[Stage], label: Callable[[int, int], Hashable]) -> Ending:
        budget.stage = "Playing out the rules"
        graph = explore(stages, plan.until, query.ceiling, budget)
        branches.update(dict.fromkeys(stages, graph.branches))
        budget.stage = "Adding up the chances"
        stopping = Stopping(label, query.ceiling, plan.until is not None, plan.timed)
        if query.ceiling is not None and query.method == "exact":
            return finite_horizon.walk(graph, stopping)
        from rulewright.odds.solvers import absorbing, edges, floats  # SciPy is slow to load

        moves = edges.Edges(graph)
        if query.ceiling is None and moves.can_stall():
            raise _endless(plan, graph.branches)
        if query.ceiling is None and not plan.timed:
            return absorbing.solve(moves, stopping, exact=query.method == "exact")
        if query.method == "float":
            return floats.walk(moves, stopping)
        if moves.has_cycle():
            raise TooBig(
                "This run can last any number of rounds, so no exact list of them ends. Give repeat as a ceiling, "
                'measure a condition such as "rounds <= 10", or use method "float".'
            )
        return finite_horizon.walk(graph, stopping)

    def measured(state: int, rounds: int) -> Any:
        return plan.measure.read(plan.stopped(state, rounds))

    if plan.until is not None:
        ending = solve(plan.stages, measured)
    else:
        ending, weights = solve_apart(plan, solve), dict[Any, int]()
        for state, weight in ending.weights.items():
            value = measured(state, query.ceiling or 0)
            weights[value] = weights.get(value, 0) + weight
        ending.weights = weights
    budget.spend(len(ending.weights) * (ending.total.bit_length() / 1_000) ** 1.4 * 4)  # to write the fractions out
    odds = Odds(ending.weights, ending.total)
    odds.method, odds.error_bound = query.method, ending.error
    odds.rounds = None if plan.until is None else ending.rounds
    odds.skipped = _skipped(
        plan, [branch for each in {id(it): it for it in branches.values()}.values() for branch in each]
    )
    return odds


def _simulated(plan: Plan) -> Odds:
    budget, seed = plan.space.budget, plan.query.seed or 0
    budget.stage = "Simulating"
    budget.advice = "Ask for fewer trials or rounds. If until may never come true, give repeat as a ceiling."
    values, lengths, branches = simulate(plan, seed)
    odds, trials = Odds(values), lengths.total()
    odds.method, odds.error_bound, odds.skipped = "simulate", chance_error(trials), _skipped(plan, branches)
    odds.sampling = {"trials": trials, "seed": seed} | ({"mean_error": mean_error(values)} if odds.numeric else {})
    if plan.until is not None:
        odds.rounds, odds.sampling["rounds_error"] = Odds(lengths).mean, mean_error(lengths)
    return odds


def _skipped(plan: Plan, branches: Iterable[Branch]) -> tuple[dict[str, Any], ...]:
    """The steps that were ever refused, each with the first reason."""
    why: dict[int, str] = {}
    for branch in branches:
        if branch.refusal:
            why.setdefault(branch.step, branch.refusal)
    return tuple({"step": at, "action": plan.query.steps[at - 1].action, "why": why[at]} for at in sorted(why))


def _endless(plan: Plan, branches: Iterable[Branch]) -> Endless:
    refused = "".join(f" Step {each['step']} gets skipped: {each['why']}" for each in _skipped(plan, branches))
    return Endless(
        f"until may never come true: a run can get where {plan.query.until!r} is out of reach."
        f"{refused} Change the condition, or give repeat as a ceiling."
    )
