"""Answers one question by the method that it asks for, and says how good the answer is."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from fractions import Fraction

from msgspec.structs import replace

from rulewright.common.budget import Budget
from rulewright.common.errors import Invalid, TooBig
from rulewright.core.choices import Choice
from rulewright.core.ruleset import Ruleset
from rulewright.core.stand_ins import Detail, LookedCloser
from rulewright.dice.rollers import IN_ODDS
from rulewright.dice.sampling import chance_error, mean_error
from rulewright.dice.source import Pool
from rulewright.odds.answers import Odds
from rulewright.odds.model.derived import Runner
from rulewright.odds.model.plan import EXCLUDED, Plan
from rulewright.odds.model.stages import Branch
from rulewright.odds.model.states import SheetAdded, StateSpace
from rulewright.odds.query import Query
from rulewright.odds.solving import Solver, Tuning, refusals

_BEST_ADVICE = (
    "Ask about smaller numbers, or give more effort. If a field counts up without end, give repeat as a ceiling, or "
    "measure rounds, count(…) or sum(outcome.FIELD) and keep no such field."
)
_AUTO_SHARES = {"exact": 0.35, "float": 0.3, "simulate": 0.15}
"""The most of its work that `auto` spends on each method, so that some answer comes within seconds."""


def answer(
    rules: Ruleset,
    query: Query,
    budget: Budget,
    *,
    lenient: bool = False,
    rolled: Sequence[Pool] = (),
    made: Sequence[Choice] = (),
    tuning: Tuning = Tuning(),  # noqa: B008 - it is frozen
) -> Odds:
    """The odds of a query, starting from `rules.records`, which are not changed."""
    added: list[str] = []
    needs: dict[str, Detail] = {}
    while True:
        try:
            with _running(rules, budget) as runner:
                plan = Plan(runner, query, lenient=lenient, added=added, needs=needs, rolled=rolled, made=made)
                return _by_its_method(plan, tuning, lenient)
        except SheetAdded as new:
            budget.spend(1_000 + 200 * len(added))
            added += new.args
        except LookedCloser as closer:
            needs |= closer.needs


def _by_its_method(plan: Plan, tuning: Tuning, lenient: bool) -> Odds:
    query, budget = plan.query, plan.space.budget
    if query.best is not None:
        budget.advice = _BEST_ADVICE
    work = (budget.max_work - budget.spent) / budget.questions_left
    if query.method == "simulate":
        return _simulated(plan, work / 2)
    if query.method != "auto":
        _check_for_an_end(plan, lenient)
        return _solved(plan, Solver(plan, tuning), exact=query.method == "exact")
    solver = Solver(plan, tuning)
    with suppress(TooBig), budget.limited(work * _AUTO_SHARES["exact"]):
        _check_for_an_end(plan, lenient)
        return _solved(plan, solver, exact=True)
    if query.best is not None:
        return _solved(plan, solver, exact=False)
    if solver.built:
        with suppress(TooBig), budget.limited(work * _AUTO_SHARES["float"]):
            return _solved(plan, solver, exact=False)
    plan.space.start_counting()
    return _simulated(plan, work * _AUTO_SHARES["simulate"])


def lacking(rules: Ruleset, query: Query, *, lenient: bool) -> list[str]:
    """Check a question without running it. If `lenient`, list the paths and words in it that the rules lack."""
    with _running(rules, Budget()) as runner:
        return list(Plan(runner, query, lenient=lenient).terms.lacking)


@contextmanager
def _running(rules: Ruleset, budget: Budget) -> Iterator[Runner]:
    collecting, token = gc.isenabled(), IN_ODDS.set(True)
    gc.disable()  # a question makes many small tuples, and searching them for cycles takes up to a quarter of its time
    try:
        with closing(Runner(StateSpace(rules, budget))) as runner:
            yield runner
    finally:
        IN_ODDS.reset(token)
        if collecting:
            gc.enable()


def _check_for_an_end(plan: Plan, lenient: bool) -> None:
    """A total that grows without limit would make an endless run look merely too big, so look without the measure."""
    query = plan.query
    if query.ceiling is None and query.best is None and plan.keeps_endless_total:
        answer(
            plan.space.rules,
            replace(query, measure=query.until, given=None, method="float"),
            plan.space.budget,
            lenient=lenient,
        )


def _solved(plan: Plan, solver: Solver, *, exact: bool) -> Odds:
    ending = solver.solve(exact=exact)
    plan.space.budget.spend(len(ending.weights) * (ending.total.bit_length() / 1_000) ** 1.4 * 4)  # to write it out
    odds = _given(plan, ending.weights, ending.total, ending.reward)
    odds.method, odds.advice = "exact" if exact else "float", solver.advice
    odds.error_bound = ending.error if odds.given is None else 2 * ending.error / float(odds.given)
    odds.rounds = None if plan.query.until is None else ending.rounds
    if not exact and odds.numeric:
        odds.mean_error = ending.reward_error + odds.error_bound * max(
            abs(it) for it in ending.weights if it is not EXCLUDED
        )
    return _with_notes(odds, plan, *solver.branches())


def _simulated(plan: Plan, work: float) -> Odds:
    from rulewright.odds.solvers.simulation import Simulation  # NumPy is slow to load

    budget, seed = plan.space.budget, plan.query.seed or 0
    budget.stage = "Simulating"
    budget.advice = "Ask for fewer trials or rounds. If until may never come true, give repeat as a ceiling."
    runs = Simulation(plan, seed)
    runs.run(work)
    if runs.lengths.total() < 2:
        raise Invalid("Almost no simulated run ended as given says. Ask for more trials, or loosen the condition.")
    odds = _given(plan, runs.values, trials := runs.values.total())
    odds.method, odds.error_bound, odds.sampling = (
        "simulate",
        chance_error(odds.denominator),
        {"trials": trials, "seed": seed},
    )
    if odds.numeric:
        odds.mean_error = odds.sampling["mean_error"] = mean_error(odds.weights)
    if plan.until is not None:
        odds.rounds, odds.sampling["rounds_error"] = Odds(runs.lengths).mean, mean_error(runs.lengths)
    return _with_notes(odds, plan, list(runs.branches), [])


def _given(plan: Plan, weights: dict[object, int], total: int, reward: Fraction | None = None) -> Odds:
    """The odds among the runs that count. With a mean `reward` to add, the values are endless, and not listed."""
    counted = total
    if plan.query.given is not None:
        weights = {value: weight for value, weight in weights.items() if value is not EXCLUDED}
        if not (counted := sum(weights.values())):
            raise Invalid(f"given {plan.query.given!r} has no chance of coming true. Loosen it, or leave it out.")
    odds = Odds(weights, counted)
    if reward is not None:
        if not odds.numeric:
            raise Invalid("The measure has endlessly many values and can be null, so it has no mean. Give repeat.")
        odds = Odds({}, counted, odds.mean + reward)
    odds.given = None if plan.query.given is None else Fraction(counted, total)
    return odds


def _with_notes(odds: Odds, plan: Plan, taken: list[Branch], perhaps: list[Branch]) -> Odds:
    """Add the steps that were ever refused, and the questions that came up."""
    sure = refusals(taken)
    for number, why in (refusals(perhaps) | sure).items():
        step = plan.query.steps[number - 1]
        skipped = {"step": number, "action": step.action or "one_of", "why": why}
        odds.skipped += (skipped if number in sure else skipped | {"perhaps": True},)
    odds.skipped = tuple(sorted(odds.skipped, key=lambda each: each["step"]))
    options: dict[tuple[str, str], dict[object, None]] = {}
    for choice in dict.fromkeys(choice for branch in (*taken, *perhaps) for choice in branch.asked):
        options.setdefault((choice.who, choice.question), {}).update(dict.fromkeys(choice.options + choice.refused))
    odds.questions = tuple(
        {"who": who or None, "question": text, "options": [*it]} for (who, text), it in options.items()
    )
    return odds
