"""Questions about a roll's odds: checks the request, picks the arithmetic, and measures the total."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import pairwise
from typing import Any

from rulewright.common.budget import Budget, Progress
from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import quoted
from rulewright.dice.arithmetic import FLOAT_ERROR, Arithmetic, Floats, bits
from rulewright.dice.distribution import Distribution
from rulewright.dice.notation import tree
from rulewright.dice.notation.grammar import EXPLODE_LIMIT, read
from rulewright.dice.notation.odds import chances
from rulewright.dice.notation.words import reading
from rulewright.dice.sampling import Sampler, chance_error, mean_error
from rulewright.expressions import Logic, Node, Path, of_number, parse, parse_measure, uses
from rulewright.odds.answers import Odds
from rulewright.odds.query import Query
from rulewright.odds.result import RollText

MAX_VALUES = 1_200_000
"""Enough for every face of the biggest die."""
MOST_EFFORT_FOR_VALUES = 4
"""More effort than this adds work but no more values, which keeps them under 2 GiB."""
MAX_WORK = 10_000_000
MAX_ESTIMATED_DIGITS = 100
TRIALS = 100_000
FEWEST_TRIALS = 30

_ADVICE = {
    "exact": 'Use fewer or smaller dice, or method "float" or "simulate".',
    "float": 'Use fewer or smaller dice, or method "simulate".',
    "simulate": "Use fewer dice, modifiers or trials.",
}
_TOTAL = Path("", "total")

Measure = Node | tuple[Node, ...]


def distribution(notation: tree.Notation, explode_limit: int) -> Distribution:
    weights = chances(notation.root, explode_limit, Arithmetic(_budget("exact")))
    return _whole(weights.raw, weights.denominator)


def roll_odds(query: Query, progress: Progress | None = None) -> tuple[Odds, RollText]:
    """The odds of a query's `notation`, and how it was read."""
    notation, explode_limit = read(
        query.notation, EXPLODE_LIMIT if query.explode_limit is None else query.explode_limit
    )
    measure, method = parse_measure("total" if query.measure is None else query.measure), query.method
    given = None if query.given is None else parse(query.given, "given")
    of_number(measure)  # a bad measure is refused before any work
    if given is not None:
        of_number(Logic("not", (given,)))  # and so is a `given` that is no condition
    seed = 0 if query.seed is None else query.seed
    if type(seed) not in (int, str) or (type(seed) is int and seed.bit_length() > 256):
        raise Invalid(f"seed must be a whole number or text, not {quoted(seed)}.")
    if method != "simulate" and (query.seed, query.trials) != (None, None):
        raise Invalid('trials and seed are only for method "simulate".')
    budget = _budget(method, progress, query.effort)

    if method == "simulate":
        sample = Sampler(ascii(seed), budget).of(("total_of", notation.text, explode_limit))
        totals = _modest(_simulate(sample, query.trials, budget))
    elif method == "float":
        totals = _modest(chances(notation.root, explode_limit, Floats(budget)))
    else:
        totals = chances(notation.root, explode_limit, Arithmetic(budget))
    measured = _measured(totals, measure, budget) if given is None else _measured_given(totals, measure, given, budget)
    if method == "simulate":
        found = _estimate(measured, totals.denominator, seed)
    elif method == "float":
        found = _from_floats(measured)
    else:
        budget.hold(len(measured), bits(totals) * 10)  # as digits, twice over
        budget.spend(len(measured) * (1 + bits(totals) ** 1.5 / 8_000))
        found = _whole(measured, totals.denominator if given is None else int(sum(measured.values())))
    if given is not None:
        found.given = _share(measured, totals, exact=method != "float")
        if method == "float":
            found.error_bound = min(1.0, 2 * FLOAT_ERROR / float(found.given))
    compares = isinstance(notation.root, tree.Chain) and notation.root.rest[0][0] in tree.COMPARISONS
    return found, RollText(reading(notation.root, explode_limit), notation.comment, compares)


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


def _estimate(counts: Mapping[Any, int], trials: int, seed: int | str) -> Odds:
    found = Odds(counts)
    found.method, found.error_bound = "simulate", chance_error(found.denominator)
    found.sampling = {"trials": trials, "seed": seed}
    if found.numeric:
        found.sampling["mean_error"] = mean_error(counts)
    return found


def _modest(totals: Distribution) -> Distribution:
    if max(map(abs, totals.raw)) > 10**MAX_ESTIMATED_DIGITS:
        raise TooBig(f"An estimate can't have totals of over {MAX_ESTIMATED_DIGITS} digits. Use smaller numbers.")
    return totals


def _whole(weights: Mapping[Any, Any], total: int) -> Odds:
    return Odds({value: int(weight) for value, weight in weights.items()}, total)


def _from_floats(chances: Mapping[Any, float]) -> Odds:
    ratios = {value: float(chance).as_integer_ratio() for value, chance in chances.items()}
    bottom = max(each for _, each in ratios.values())  # all are powers of two
    found = Odds({value: top * (bottom // each) for value, (top, each) in ratios.items()})
    found.method, found.error_bound = "float", FLOAT_ERROR
    return found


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


def _measured_given(weights: Distribution, measure: Measure, given: Node, budget: Budget) -> Mapping[Any, Any]:
    """The same, for only the totals that meet a condition."""
    joint = _measured(weights, (given, *measure) if isinstance(measure, tuple) else (given, measure), budget)
    kept = {
        key[1:] if isinstance(measure, tuple) else key[1]: weight for key, weight in joint.items() if key[0] and weight
    }
    if not kept:
        raise Invalid(f"given: no total was found with {given}, so there is nothing to count. Loosen the condition.")
    return kept


def _share(kept: Mapping[Any, Any], totals: Distribution, *, exact: bool) -> Fraction:
    part, whole = sum(kept.values()), sum(totals.raw.values())
    return Fraction(int(part), int(whole)) if exact else Fraction(float(part / whole))
