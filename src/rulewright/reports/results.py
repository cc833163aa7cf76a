"""A `Result` as people read it: in blocks of text, as a chart, or as CSV."""

import csv
import io
import re
from collections.abc import Iterator
from copy import copy
from typing import Any

from msgspec.structs import replace

from rulewright.dice.digits import decimal_text, fraction_texts
from rulewright.odds.answers import Odds
from rulewright.odds.query import Query
from rulewright.odds.result import Answer, Cell, Result
from rulewright.reports import distributions
from rulewright.reports.blocks import Block, Paragraph
from rulewright.reports.charts import Chart
from rulewright.reports.distributions import MOST_ROWS, Style
from rulewright.reports.figures import MEAN, ROUNDS
from rulewright.reports.numbers import value_text
from rulewright.reports.sweeps import Sweep

_MOST_CAVEATS = 6
_FORMULA = re.compile(r"(^|[;\n])(?=[\s\"]*[-=+@－＝＋＠])")  # some spreadsheets start a new cell at ; or a line break


def blocks(result: Result, *, measure: str = "", fractions: bool = False, rows: int | None = MOST_ROWS) -> list[Block]:
    """Tables and sentences. `measure` renames the query's. Past about `rows` values, neighbours share a row."""
    result, measure = readable(result, measure)
    if result.axes:
        body = Sweep(measure, result).blocks(fractions)
    elif len(result.answers) > 1:
        body = distributions.side_by_side(measure, _by_label(result), Style(fractions, rows))
    else:
        body = distributions.alone(measure, result.answers[0].odds, Style(fractions, rows))
    readings = [
        Paragraph(f"{f'{it.label} is read' if it.label else 'Read'} as {it.roll.reading}.")
        for it in result.answers
        if it.roll
    ]
    return [*readings, *body, *_caveats(result)]


def chart(result: Result, title: str = "", *, measure: str = "") -> Chart:
    result, measure = readable(result, measure)
    title = title or result.query.notation or measure
    return (
        Sweep(measure, result).chart(title) if result.axes else distributions.chart(title, measure, _by_label(result))
    )


def as_csv(result: Result) -> str:
    """A row for every value, with its chance as a decimal and, if it is exact, as a fraction."""
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(_csv_rows(*readable(result)))
    return file.getvalue()


def measured(query: Query) -> str:
    """What a query measures, as its asker wrote it."""
    measure = query.measure or "total"
    return measure if isinstance(measure, str) else ", ".join(measure)


def readable(result: Result, measure: str = "") -> tuple[Result, str]:
    """The result and its measure's name. A roll that is a comparison gives 1 or 0, which people read as yes or no."""
    measure = measure or measured(result.query)
    if measure != "total" or not all(answer.roll and answer.roll.comparison for answer in result.answers):
        return result, measure
    answers = [replace(answer, cells=[Cell((), _as_truths(answer.odds))]) for answer in result.answers]
    return replace(result, answers=answers), "it holds" if answers[1:] else result.query.notation or answers[0].label


def _as_truths(odds: Odds) -> Odds:
    truths = copy(odds)
    truths.weights = {bool(value): weight for value, weight in odds.weights.items()}
    return truths


def _by_label(result: Result) -> dict[str, Odds]:
    return {answer.label: answer.odds for answer in result.answers}


def _caveats(result: Result) -> list[Paragraph]:
    """What the figures alone would not tell. A caveat that holds on only some sides names them."""
    said: dict[str, list[str]] = {}
    for answer in result.answers:
        for caveat in dict.fromkeys(_caveats_of(answer)):
            said.setdefault(caveat, []).append(answer.label)
    return [
        Paragraph(caveat if len(labels) == len(result.answers) else f"{', '.join(labels)}: {caveat}", aside=True)
        for caveat, labels in list(said.items())[:_MOST_CAVEATS]
    ]


def _caveats_of(answer: Answer) -> Iterator[str]:
    found = [cell.odds for cell in answer.cells if cell.odds is not None]
    for odds in found:
        yield from (f"Step {each['step']} ({each['action']}) can be skipped: {each['why']}" for each in odds.skipped)
    if answer.dropped:
        once = dict.fromkeys(re.sub(r"^field \w+\.", "field ", each) for each in answer.dropped)  # not once a sheet
        yield f"These rules have no {', no '.join(once)}."
    yield from (odds.note for odds in found if odds.note)


def _csv_rows(result: Result, measure: str) -> Iterator[list[Any]]:
    cells = [(answer.label, cell) for answer in result.answers for cell in answer.cells]
    means = {"mean": MEAN, "rounds": ROUNDS}
    means = {name: it for name, it in means.items() if any(it.of(cell.odds) is not None for _, cell in cells)}
    side = ["side"] if result.answers[1:] else []
    yield [*map(_as_text, [*side, *result.axes, measure]), "chance", "numerator", "denominator", *means]
    for label, cell in cells:
        place, odds = [*map(_as_text, [label, *cell.at] if side else cell.at)], cell.odds
        summary = ["" if (mean := figure.of(odds)) is None else decimal_text(mean) for figure in means.values()]
        if odds is None:
            yield [*place, "endless", "", "", "", *summary]
            continue
        for value, fraction in zip(odds, fraction_texts(odds.weights.values(), odds.denominator), strict=True):
            top, _, bottom = fraction.partition("/")  # apart, since a spreadsheet reads 1/12 as a date
            parts = [top, bottom or 1] if odds.exact else ["", ""]
            yield [*place, _as_text(value), decimal_text(odds[value]), *parts, *summary]


def _as_text(value: Any) -> Any:
    """Numbers stay numbers, and nobody's words can be run as a formula."""
    return value if type(value) in (int, float) else _FORMULA.sub(r"\1'", value_text(value).replace("\r", "\n"))
