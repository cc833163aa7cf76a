"""The methods of answering, for rules and for dice alike: which one is used, and the error that its answer states."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any, Protocol

from msgspec import Struct

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.intervals import Interval
from rulewright.dice.digits import DECIMAL_DIGITS
from rulewright.dice.sampling import chance_error, mean_error
from rulewright.odds.model.plan import EXCLUDED
from rulewright.odds.query.parts import Method, Query
from rulewright.odds.results.odds import Odds
from rulewright.odds.solvers.ending import Ending

VARIANCE_WORK = 150_000
"""The most that a simulation spends on finding a true variance, for the error of its mean."""

_WRITTEN = 10.0 ** (1 - DECIMAL_DIGITS)
"""The share of a mean that writing it as a decimal may lose."""


class Runs(Struct, frozen=True):
    """Simulated runs, counted by their measure, which may be `EXCLUDED`. With `until`, also by their rounds."""

    values: Counter[Any]
    lengths: Counter[int] | None = None


class Problem(Protocol):
    """What the methods need of a query."""

    query: Query

    def solve(self, *, exact: bool) -> Ending: ...

    def simulate(self) -> Runs: ...

    def bounds(self, measure: str) -> Interval:
        """Limits that a measure can't pass in any run."""

    def variance(self, measure: str) -> float | None:
        """A measure's true variance, if that is quick to find."""

    def scouted(self, measure: str) -> Interval | None:
        """After a simulation: how far its measure or its rounds went in a search for rare runs, if one can be made."""


def by_its_method(problem: Problem) -> Odds:
    """`auto` takes the first method that is not too big."""
    query = problem.query
    automatic: Sequence[Method] = ("exact", "float") if query.best else ("exact", "float", "simulate")
    *first, last = automatic if query.method == "auto" else [query.method]
    for method in first:
        with suppress(TooBig):
            return _solved(problem, method)
    return _simulated(problem) if last == "simulate" else _solved(problem, last)


def _solved(problem: Problem, method: Method) -> Odds:
    ending = problem.solve(exact=method == "exact")
    odds = _counted(problem.query, method, ending.weights, ending.total, ending.reward)
    odds.rounds = None if problem.query.until is None else ending.rounds
    if odds.exact:
        return odds
    odds.error_bound = (
        ending.error if odds.given is None else 2 * ending.error / max(float(odds.given), 2 * ending.error)
    )
    if odds.rounds is not None:
        odds.rounds_error = ending.rounds_error + _WRITTEN * odds.rounds
    if odds.numeric and ending.reward_error is not None:
        largest = max(abs(value) for value in ending.weights if value is not EXCLUDED)
        odds.mean_error = ending.reward_error + odds.error_bound * largest + _WRITTEN * abs(odds.mean)
    return odds


def _simulated(problem: Problem) -> Odds:
    query, runs = problem.query, problem.simulate()
    trials = runs.values.total()
    if trials - runs.values[EXCLUDED] < 2:
        raise Invalid("Almost no simulated run ended as given says. Ask for more trials, or loosen the condition.")

    def error(measure: str, counts: Any) -> float | None:
        bounds = problem.bounds(measure)
        return mean_error(counts, bounds, partial(problem.variance, measure), partial(problem.scouted, measure))

    odds = _counted(query, "simulate", runs.values, trials)
    odds.error_bound, odds.sampling = chance_error(odds.denominator), {"trials": trials, "seed": query.seed or 0}
    if odds.numeric:
        odds.mean_error = odds.sampling["mean_error"] = error(query.measure, odds.weights)
    if runs.lengths is not None:
        lengths = Odds(runs.lengths)
        odds.rounds = lengths.mean
        odds.rounds_error = odds.mean_error if query.measure == "rounds" else error("rounds", lengths.weights)
        odds.sampling["rounds_error"] = odds.rounds_error
    return odds


def _counted(query: Query, method: Method, weights: dict[Any, int], total: int, reward: Fraction | None = None) -> Odds:
    """The odds among the runs that count. With a mean `reward` to add, the values are endless, and not listed."""
    counted = total
    if query.given is not None:
        weights = {value: weight for value, weight in weights.items() if value is not EXCLUDED}
        if not (counted := sum(weights.values())):
            chance = "no chance" if method == "exact" else "no chance, or too little for floats,"
            raise Invalid(f"{query.given!r} has {chance} of coming true. Loosen it, or leave it out.", "given")
    odds = Odds(weights, counted)
    if reward is not None:
        if not odds.numeric:
            raise Invalid(
                "The measure has endlessly many values and can be null, so it has no mean.", remedy="Give {repeat}."
            )
        odds = Odds({}, counted, odds.mean + reward)
    odds.method, odds.given = method, None if query.given is None else Fraction(counted, total)
    return odds
