"""The odds of one measure, and how far they can be trusted."""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from msgspec import Struct

from rulewright.common.errors import Invalid
from rulewright.common.plain_data import as_json
from rulewright.dice.digits import decimal_text, fraction_text, rounded_up
from rulewright.dice.distribution import Distribution
from rulewright.odds.query.parts import Method


class FieldWords(Struct, frozen=True):
    """A field in advice: the id of its sheet if it has one, its label, and what goes before each value."""

    owner: str
    label: str
    prefix: str = ""


class Words(Struct, frozen=True):
    """What the game calls the things that advice names."""

    sheets: dict[str, str] = {}
    fields: dict[str, FieldWords] = {}
    options: dict[str, str] = {}


class Odds(Distribution):
    """The distribution of a query's measure, with what else was found on the way."""

    method: Method = "exact"
    rounds: Fraction | None = None
    """With `until`, the mean number of rounds played."""
    skipped: tuple[dict[str, Any], ...] = ()
    """The steps that the rules ever refused, and why."""
    error_bound: float = 0
    """How far any one chance may be from the truth."""
    sampling: dict[str, Any] | None = None
    """Of a simulation: `trials`, `seed`, `mean_error` and `rounds_error`."""
    mean_error: float | None = None
    """For an estimate, how far the mean may be from the truth. None if no error can be given that is sure to hold."""
    rounds_error: float | None = None
    """The same for `rounds`."""
    given: Fraction | None = None
    """With `given`, the chance that a run ends that way."""
    questions: tuple[dict[str, Any], ...] = ()
    """The choices that the rules asked for: `who`, `question` and `options`."""
    advice: dict[str, Any] | None = None
    """With `best`, what the `first` options are worth, the whole `policy`, and what one's `own` gives up."""
    words = Words()
    warnings: tuple[str, ...] = ()

    def __init__(
        self, weights: Mapping[Any, Any], denominator: int | None = None, mean: Fraction | None = None
    ) -> None:
        """With `mean` and no weights, it is of a measure with too many values to list, or endlessly many."""
        super().__init__(weights, denominator)
        self._only_mean = mean

    @property
    def mean(self) -> Fraction:
        return super().mean if self._only_mean is None else self._only_mean

    def chance(self, value: Any = True) -> Fraction:
        if self._only_mean is not None:
            raise Invalid(
                "This measure has too many values to list, so it has only a mean. Measure a condition instead."
            )
        return super().chance(value)

    @property
    def exact(self) -> bool:
        return self.method == "exact"

    @property
    def note(self) -> str:
        """How good an estimate is, in a sentence or two."""
        return f"{precision(self)} {unknown_errors(self)}".strip()

    def __repr__(self) -> str:
        lines = [super().__repr__()]
        if self.numeric and not any(isinstance(value, bool) for value in self):
            lines.append(f"mean {float(self.mean):.6g}{self._plus_or_minus(self.mean_error)}")
        if self.rounds is not None:
            lines.append(f"rounds {float(decimal_text(self.rounds)):.6g}{self._plus_or_minus(self.rounds_error)}")
        return "\n".join(filter(None, [*lines, self.note, *self._remarks()]))

    def _remarks(self) -> Iterator[str]:
        for each in self.skipped:
            may = "might" if each.get("perhaps") else "can"
            yield f"Step {each['step']} ({each['action']}) {may} be skipped: {each['why']}"
        yield from (f"Warning: {each}" for each in self.warnings)

    def _plus_or_minus(self, error: float | None) -> str:
        return f" ± {rounded_up(error, 2):g}" if self.sampling and error is not None else ""

    def to_json(self, *, exact: bool = True) -> dict[str, Any]:
        """The protocol's reply."""
        exact = exact and self.exact
        reply = super().to_json(exact=exact)
        text = fraction_text if exact else decimal_text
        if self._only_mean is not None:
            del reply["distribution"]
        numbers = {"mean": self._only_mean, "rounds": self.rounds, "given": self.given}
        reply |= {name: text(number) for name, number in numbers.items() if number is not None}
        reply |= {"method": self.method, "skipped": list(self.skipped)}
        extras = {"questions": self.questions, "advice": self.advice, "warnings": self.warnings}
        reply |= {name: _written(value, text) for name, value in extras.items() if value}
        if not self.exact:
            errors = {"error_bound": self.error_bound, "mean_error": self.mean_error, "rounds_error": self.rounds_error}
            reply |= {name: f"{rounded_up(error, 3):g}" for name, error in errors.items() if error is not None}
            reply |= {name: it for name, it in (self.sampling or {}).items() if name not in errors}
            reply["note"] = self.note
        return reply


def precision(odds: Odds) -> str:
    """An estimate's method, and the error of its chances."""
    if odds.sampling is not None:
        runs, points = f"{odds.sampling['trials']:,} simulated runs", rounded_up(odds.error_bound * 100, 3)
        return f"Estimated from {runs}: each chance is within {points:g} percentage points, 95 times in 100."
    what, error = ("each chance", odds.error_bound) if len(odds) else ("the mean", odds.mean_error)
    within = f"{what} is within {rounded_up(error or 0, 2):.1e} of the truth"
    return "" if odds.exact else f"Estimated in floating point: {within}."


def unknown_errors(odds: Odds) -> str:
    """Which of an estimate's means have no error, why, and what would give them one."""
    mean = not odds.exact and odds.numeric and odds.mean_error is None
    rounds = not odds.exact and odds.rounds is not None and odds.rounds_error is None
    what = " or ".join(["the mean"] * mean + ["the mean rounds"] * rounds)
    fixes = ["limit the measure, as in max(0, min(…, 100))"] * mean + ["give repeat as a low ceiling"] * rounds
    why = "a run too rare to be seen could count for a great deal"
    return what and f"No error can be given for {what}: {why}. To get one, {', and '.join(fixes)}."


def _written(value: Any, text: Callable[[Fraction], str]) -> Any:
    """Advice with its chances and means as text."""
    if isinstance(value, dict):
        return {name: _rows(item) if name == "rows" else _written(item, text) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_written(item, text) for item in value]
    return text(value) if isinstance(value, Fraction) else as_json(value)


def _rows(rows: list[list[Any]]) -> Any:
    """There can be thousands, and they share a few values, most of which are plain already."""
    columns: list[Any] = list(zip(*rows, strict=True))
    for at, column in enumerate(columns):
        if not {int, bool, str}.issuperset(map(type, column)):
            values = dict(zip(map(id, column), column, strict=True))
            columns[at] = map(dict(zip(values, as_json(list(values.values())), strict=True)).get, map(id, column))
    return list(map(list, zip(*columns, strict=True)))
