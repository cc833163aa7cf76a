"""Queries about a roll's odds: checks the request, does each method's arithmetic, and measures the total."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from rulewright.common.budget import Budget, Progress
from rulewright.common.errors import Invalid, TooBig
from rulewright.common.intervals import Interval
from rulewright.dice.arithmetic import FLOAT_ERROR, Arithmetic, Floats, bits
from rulewright.dice.distribution import Distribution
from rulewright.dice.notation import tree
from rulewright.dice.notation.bounds import bounds as roll_bounds
from rulewright.dice.notation.grammar import EXPLODE_LIMIT, read
from rulewright.dice.notation.odds import chances
from rulewright.dice.notation.words import reading
from rulewright.dice.sampling import Sampler, variance
from rulewright.expressions.bounds import bounds
from rulewright.expressions.nodes import Logic, Node, Path, uses
from rulewright.expressions.parsing import parse, parse_measure
from rulewright.expressions.readers import of_number
from rulewright.odds.engine.methods import VARIANCE_WORK, Runs, by_its_method
from rulewright.odds.model.plan import EXCLUDED
from rulewright.odds.query.parts import Query
from rulewright.odds.results.answer import RollText
from rulewright.odds.results.odds import Odds
from rulewright.odds.solvers.ending import Ending, from_floats

MAX_VALUES = 1_200_000
"""Enough for every face of the biggest die."""
MOST_EFFORT_FOR_VALUES = 4
"""More effort than this adds work but no more values, which keeps them under 2 GiB."""
MAX_WORK = 10_000_000
MAX_ESTIMATED_DIGITS = 100
TRIALS = 100_000
FEWEST_TRIALS = 30

_ADVICE = {
    "exact": 'Use fewer or smaller dice, or {method "float" or "simulate"}.',
    "float": 'Use fewer or smaller dice, or {method "simulate"}.',
    "simulate": "Use fewer dice, modifiers or trials.",
}
_TOTAL = Path("", "total")

Measure = Node | tuple[Node, ...]


def distribution(notation: tree.Notation, explode_limit: int) -> Distribution:
    weights = chances(notation.root, explode_limit, Arithmetic(_budget("exact")))
    return Odds(_whole(weights.raw), weights.denominator)


def roll_odds(query: Query, progress: Progress | None = None) -> tuple[Odds, RollText]:
    """The odds of a query's `notation`, and how it was read."""
    roll = _OfDice(query, progress)
    root = roll.notation.root
    compares = isinstance(root, tree.Chain) and root.rest[0][0] in tree.COMPARISONS
    return by_its_method(roll), RollText(reading(root, roll.explode_limit), roll.notation.comment, compares)


class _OfDice:
    """A roll, as the `Problem` that the methods solve. Each method has a budget of its own."""

    def __init__(self, query: Query, progress: Progress | None) -> None:
        self.query = query = replace(query, measure="total" if query.measure is None else query.measure)
        limit = EXPLODE_LIMIT if query.explode_limit is None else query.explode_limit
        self.notation, self.explode_limit = read(query.notation, limit)
        self._measure, self._progress = parse_measure(query.measure), progress
        self._given = None if query.given is None else parse(query.given, "given")
        of_number(self._measure)  # a bad measure is refused before any work
        if self._given is not None:
            of_number(Logic("not", (self._given,)))  # and so is a `given` that is no condition
        if query.method in ("exact", "float") and (query.seed, query.trials) != (None, None):
            raise Invalid('trials and seed are only for {method "simulate"}.')

    def solve(self, *, exact: bool) -> Ending:
        budget = _budget("exact" if exact else "float", self._progress, self.query.effort)
        totals = chances(self.notation.root, self.explode_limit, Arithmetic(budget) if exact else Floats(budget))
        if not exact:
            return replace(from_floats(self._measured(_modest(totals), budget), 0, 0), error=FLOAT_ERROR)
        measured = self._measured(totals, budget)
        budget.hold(len(measured), bits(totals) * 10)  # as digits, twice over
        budget.spend(len(measured) * (1 + bits(totals) ** 1.5 / 8_000))
        return Ending(_whole(measured), totals.denominator, Fraction(0))

    def simulate(self) -> Runs:
        budget = _budget("simulate", self._progress, self.query.effort)
        sample = Sampler(self.query.seed or 0, budget).of(("total_of", self.notation.text, self.explode_limit))
        return Runs(Counter(self._measured(_modest(_simulate(sample, self.query.trials, budget)), budget)))

    def bounds(self, measure: str) -> Interval:
        total = roll_bounds(self.notation.root, self.explode_limit)
        return bounds(parse(measure), lambda term: total if term == _TOTAL else None)

    def scouted(self, measure: str) -> None:
        """A roll's bounds are as narrow as a search could make them."""

    def variance(self, measure: str) -> float | None:
        with suppress(TooBig, Invalid):
            budget = Budget(work=VARIANCE_WORK)
            measured = self._measured(chances(self.notation.root, self.explode_limit, Arithmetic(budget)), budget)
            return variance({value: int(weight) for value, weight in measured.items() if value is not EXCLUDED})
        return None

    def _measured(self, totals: Distribution, budget: Budget) -> Mapping[Any, Any]:
        """The weight of each value of the measure, with `EXCLUDED` for the totals that `given` leaves out."""
        measure, given = self._measure, self._given
        if given is None:
            return _measured(totals, measure, budget)
        joint = _measured(totals, (given, *measure) if isinstance(measure, tuple) else (given, measure), budget)
        found = Counter[Any]()
        for (holds, *values), weight in joint.items():
            found[EXCLUDED if not holds else tuple(values) if isinstance(measure, tuple) else values[0]] += weight
        return found


def _budget(method: str, progress: Progress | None = None, effort: float = 1) -> Budget:
    values = int(MAX_VALUES * min(effort, MOST_EFFORT_FOR_VALUES))
    return Budget(progress, work=int(MAX_WORK * effort), states=values, advice=_ADVICE[method])


def _simulate(sample: Callable[[], int], asked: int | None, budget: Budget) -> Distribution:
    """As many rolls as asked, or else up to `TRIALS` while half the budget lasts."""
    totals = Counter[int]()
    for trial in range(asked or TRIALS):
        if not asked and trial >= FEWEST_TRIALS and budget.spent > budget.max_work / 2:
            break
        totals[sample()] += 1
    return Distribution(totals)


def _modest(totals: Distribution) -> Distribution:
    if max(map(abs, totals.raw)) > 10**MAX_ESTIMATED_DIGITS:
        raise TooBig(f"An estimate can't have totals of over {MAX_ESTIMATED_DIGITS} digits. Use smaller numbers.")
    return totals


def _whole(weights: Mapping[Any, Any]) -> dict[Any, int]:
    return {value: int(weight) for value, weight in weights.items()}


def _measured(weights: Distribution, measure: Measure, budget: Budget) -> Mapping[Any, Any]:
    """A condition can change only at the numbers that it names, so it is tested once for each run between them."""
    if measure == _TOTAL:
        return weights.raw
    totals, value_of = sorted(weights.raw), of_number(measure)
    parts = measure if isinstance(measure, tuple) else (measure,)
    compared = [other for part in parts for term, other in uses(part) if term == _TOTAL]
    numbers = [other for other in compared if isinstance(other, int | float)]
    cuts = {find(totals, number) for number in numbers for find in (bisect_left, bisect_right)}
    if len(numbers) < len(compared):
        cuts.update(range(len(totals)))
    budget.spend(len(cuts) * (2 + len(parts) + len(numbers)))
    measured: dict[Any, Any] = {}
    for start, stop in pairwise(sorted({0, *cuts, len(totals)})):
        value = value_of(totals[start])
        measured[value] = measured.get(value, 0) + sum(map(weights.raw.__getitem__, totals[start:stop]))
    return measured
