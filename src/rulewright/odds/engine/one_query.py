"""Answers one query about some rules: plans it, and shares its budget among the methods that it tries."""

import gc
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext, suppress
from copy import deepcopy
from fractions import Fraction
from functools import cached_property, partial
from math import inf
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from rulewright.common.budget import Budget
from rulewright.common.errors import Endless, RulewrightError, TooBig
from rulewright.common.intervals import Interval, spanning
from rulewright.core.clocks_and_lists import LookedCloser
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.choices import Choice
from rulewright.dice.rollers import IN_ODDS
from rulewright.dice.source import Pool
from rulewright.expressions.parsing import parse
from rulewright.odds.engine.choosing_a_solver import Solver, Tuning, refusals
from rulewright.odds.engine.methods import VARIANCE_WORK, Runs, by_its_method
from rulewright.odds.model.lessons import Lessons, StartAgain
from rulewright.odds.model.plan import Plan
from rulewright.odds.model.rules.derived import Runner
from rulewright.odds.model.rules.inspection import has_foreign_code
from rulewright.odds.model.states import StateSpace
from rulewright.odds.model.steps import Branch
from rulewright.odds.query.fixed_answers import is_policy
from rulewright.odds.query.parts import Query
from rulewright.odds.results.odds import Odds, Words
from rulewright.odds.simulation.live_records import NotDirectly
from rulewright.odds.simulation.one_by_one import OneByOne
from rulewright.odds.solvers.ending import Ending

if TYPE_CHECKING:
    from rulewright.odds.solvers.simulation import Simulation

_MANY_MOVES = 1_000  # a simulation that meets more has no true variance that is quick to find
_LEAST_FOR_ERRORS = 40_000  # work that a true variance may take, however quick the simulation was
_BEST_ADVICE = (
    "Ask about smaller numbers, or give more {effort}. If a field counts up without end, give {repeat} as a ceiling, "
    "or measure rounds, count(…) or sum(outcome.FIELD) and keep no such field."
)
_HOW_TO_STAGE = (
    "To merge them, end it after a roll with return self.then(self.NEXT, sheet, result), and go on in that method."
)
_MANY_PATHS = 100
_FIRST_LOOK = 0.15  # of what `auto` may spend on an exact answer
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
    if not (query.best and any(map(is_policy, query.choices.values()))):
        return _answer(rules, query, budget, lenient, tuning, rolled, made)
    return _beside_a_policy(partial(_answer, rules, budget=budget, lenient=lenient, tuning=tuning), query)


def _beside_a_policy(run: Callable[[Query], Odds], query: Query) -> Odds:
    """The best play, with what the query's own policy gives up. Whatever that leaves open is played at its best."""
    own = None
    with suppress(Endless):
        own = run(query)
    fixed = {question: answer for question, answer in query.choices.items() if not is_policy(answer)}
    best = run(replace(query, choices=fixed, method="float" if own is not None and not own.exact else query.method))
    assert best.advice is not None
    best.advice["own"] = {"mean": None, "gives_up": None}
    if own is not None:
        gap, error = abs(best.mean - own.mean), (best.mean_error or 0) + (own.mean_error or 0)
        best.advice["own"] = {"mean": own.mean, "gives_up": gap if gap > error else Fraction(0)}
        best.questions += tuple(each for each in own.questions if each not in best.questions)
    return best


def _answer(
    rules: Ruleset,
    query: Query,
    budget: Budget,
    lenient: bool,
    tuning: Tuning,
    rolled: Sequence[Pool] = (),
    made: Sequence[Choice] = (),
) -> Odds:
    lessons, planned = Lessons(), partial(Plan, lenient=lenient, rolled=rolled, made=made)
    while True:
        try:
            with _running(rules, budget, lessons) as runner:
                runner.few = tuning.few
                return _OfRules(planned(runner, query), planned, tuning, lenient).odds()
        except TooBig as error:
            raise _with_staging_hint(error, runner.paths) from None
        except StartAgain:
            budget.spend(1_000 + 200 * len(lessons.added))
        except LookedCloser as closer:
            lessons.needs |= closer.needs


class _TimeToLook(BaseException):
    """No rule should catch this."""


class _OfRules:
    """A plan, as the `Problem` that the methods solve. `planned` makes another like it."""

    def __init__(self, plan: Plan, planned: Callable[[Runner, Query], Plan], tuning: Tuning, lenient: bool) -> None:
        self.query, self._plan, self._budget = plan.query, plan, plan.space.budget
        self._planned, self._tuning, self._lenient = planned, tuning, lenient
        self._solver, self._auto = Solver(plan, tuning), plan.query.method == "auto"
        self._work = (self._budget.max_work - self._budget.spent) / self._budget.queries_left
        self._simulation: Simulation | None = None
        self._simulating = 0.0
        """The work that it took."""
        self._known_to_be_big = self._auto

    def odds(self) -> Odds:
        if self.query.best is not None:
            self._budget.advice = _BEST_ADVICE
        odds = by_its_method(self)
        if self._solver.advice is not None:
            odds.advice, odds.words = self._solver.advice, _words(self._plan)
        taken, perhaps = self._solver.branches() if self._simulation is None else ([*self._simulation.branches], [])
        return _with_notes(odds, self._plan, taken, perhaps)

    def solve(self, *, exact: bool) -> Ending:
        budget, second_try = self._budget, self._auto and not exact
        last = not self._auto or (second_try and self.query.best is not None)
        if second_try and not last and not self._solver.built:
            raise TooBig("Floats need the same states, which were too many.")
        with nullcontext() if last else budget.limited(self._work * _AUTO_SHARES["exact" if exact else "float"]):
            if not second_try:
                _check_for_an_end(self._plan, self._lenient)
            ending = self._solver.solve(exact=exact) if last or second_try else self._exact_unless_hopeless()
            budget.spend(len(ending.weights) * (ending.total.bit_length() / 1_000) ** 1.4 * 4)  # to write it out
        return ending

    def _exact_unless_hopeless(self) -> Ending:
        """Once rules have taken much running, a few runs show whether nearly all of that is still to come."""
        from_the_start, dice = self._budget.spent, self._plan.dice

        def watch() -> None:
            share = (self._budget.spent - from_the_start) / (self._work * _AUTO_SHARES["exact"])
            if (
                share > _FIRST_LOOK
                and not self._solver.built
                and dice.runs * dice.run_work > (self._budget.spent - from_the_start) / 3
            ):
                raise _TimeToLook

        if self.query.ceiling != 1 and not self.query.best:
            with suppress(_TimeToLook), self._budget.watched(watch):
                return self._solver.solve(exact=True)
            with suppress(NotDirectly):
                listed = sum(each.cases for each in self._plan.actions.values())
                if OneByOne(self._plan, 0).cases() > listed / _FIRST_LOOK:
                    raise TooBig("The rules would take too much running.")
        return self._solver.solve(exact=True)

    def simulate(self) -> Runs:
        from rulewright.odds.solvers.simulation import Simulation  # NumPy is slow to load

        self._budget.task = "Simulating"
        self._budget.advice = (
            "Ask for fewer trials or rounds. If {until} may never come true, give {repeat} as a ceiling."
        )
        if self._auto:
            self._plan.space.start_counting()
        else:
            self._budget.advice += ' For runs that are very long, use {method "exact"}.'
        runs = self._simulation = Simulation(self._plan, self.query.seed or 0)
        before = self._budget.spent
        runs.run(self._work * (_AUTO_SHARES["simulate"] if self._auto else 0.5))
        self._simulating = self._budget.spent - before
        self._known_to_be_big |= runs.unlisted or runs.moves > _MANY_MOVES
        return Runs(runs.values, None if self._plan.until is None else runs.lengths)

    def bounds(self, measure: str) -> Interval:
        return self._plan.terms.bounds(parse(measure), self.query.ceiling)

    def variance(self, measure: str) -> float | None:
        if self._known_to_be_big:
            return None
        plan = self._plan
        work = min(VARIANCE_WORK, self._work / 5, max(_LEAST_FOR_ERRORS, self._simulating / 10))
        with suppress(RulewrightError, StartAgain, LookedCloser), self._budget.limited(work):
            if measure == self.query.measure:  # the rules have been run in most states already
                for each in plan.actions.values():
                    each.allowance = None
                return Solver(plan, self._tuning).variance()
            with _running(plan.space.rules, self._budget, deepcopy(plan.space.lessons)) as runner:
                return Solver(self._planned(runner, replace(self.query, measure=measure)), self._tuning).variance()
        return None

    def scouted(self, measure: str) -> Interval | None:
        if self._scouts is None:
            return None
        values, lengths = self._scouts
        numbers = [
            each for each in (values if measure == self.query.measure else lengths) if type(each) in (int, float, bool)
        ]
        return spanning(numbers) if numbers else None

    @cached_property
    def _scouts(self) -> tuple[Counter[Any], Counter[int]] | None:
        assert self._simulation is not None
        work = max(5 * _LEAST_FOR_ERRORS, 2 * self._simulating)
        with suppress(RulewrightError, StartAgain, LookedCloser), self._budget.limited(work):
            return self._simulation.scout()
        return None


def lacking(rules: Ruleset, query: Query, *, lenient: bool) -> list[str]:
    """Check a query without running it. If `lenient`, list the paths and words in it that the rules lack."""
    with _running(rules, Budget(), Lessons(random_moved=True)) as runner:
        return list(Plan(runner, query, lenient=lenient).terms.lacking)


@contextmanager
def _running(rules: Ruleset, budget: Budget, lessons: Lessons) -> Iterator[Runner]:
    token = IN_ODDS.set(True)
    try:
        with not_collecting(), closing(Runner(StateSpace(rules, budget, lessons))) as runner:
            before = random.getstate()
            yield runner
            if random.getstate() != before and not lessons.random_moved and has_foreign_code(type(rules)):
                lessons.random_moved = True
                raise StartAgain
    finally:
        IN_ODDS.reset(token)


@contextmanager
def not_collecting() -> Iterator[None]:
    """A query makes many small tuples, and searching them for cycles takes up to a quarter of its time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


def _with_staging_hint(error: TooBig, paths: Mapping[str, float]) -> TooBig:
    name, most = max(paths.items(), key=lambda pair: pair[1], default=("", 0))
    if most >= _MANY_PATHS and _HOW_TO_STAGE not in error.remedy:
        count = "they may have no end" if most == inf else f"at least {most:,} from one state"
        error.remedy += f" The rule with the most paths is {name}: {count}. {_HOW_TO_STAGE}"
    return error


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


def _words(plan: Plan) -> Words:
    from rulewright.odds.advice.situations import words_for

    return words_for(plan)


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
