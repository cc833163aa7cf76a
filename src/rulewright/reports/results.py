"""A `Result` as people read it: in blocks of text, as a chart, or as CSV."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import partial
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Invalid
from rulewright.common.words import listed
from rulewright.dice.digits import decimal_text, fraction_texts, rounded_up
from rulewright.odds.query.parts import Query
from rulewright.odds.results.answer import Answer, Cell
from rulewright.odds.results.odds import Odds
from rulewright.odds.results.result import Result
from rulewright.reports import distributions
from rulewright.reports.advice import tables
from rulewright.reports.blocks import Block, Heading, Paragraph
from rulewright.reports.caveats import caveats, roughest, warnings
from rulewright.reports.charts import Chart
from rulewright.reports.distributions import MOST_ROWS, Style
from rulewright.reports.figures import MEAN, ROUNDS, figures, yes_or_no
from rulewright.reports.numbers import value_text
from rulewright.reports.sweeps import Sweep

_FORMULA = re.compile(r"(^|[;\n])(?=[\s\"]*[-=+@－＝＋＠])")  # some spreadsheets start a new cell at ; or a line break


def blocks(
    result: Result,
    *,
    measure: str = "",
    fractions: bool = False,
    rows: int | None = MOST_ROWS,
    in_lab: bool = False,
    the_rest: str = "",
) -> list[Block]:
    """Tables and sentences. `measure` renames the query's. Past about `rows` values, neighbours share a row.

    Advice goes where the eye lands: last in a terminal, and first in the lab, which shows the warnings itself.
    `the_rest` says how to get any of its situations that are not shown.
    """
    result, measure = readable(result, measure)
    if result.axes:
        body = Sweep(measure, result).blocks(fractions)
    elif len(result.answers) > 1:
        body = distributions.side_by_side(measure, _by_label(result), figures(result), Style(fractions, rows))
    else:
        body = distributions.alone(measure, result.answers[0].odds, figures(result), Style(fractions, rows))
    readings = [
        Paragraph(f"{f'{it.label} is read' if it.label else 'Read'} as {it.roll.reading}.")
        for it in result.answers
        if it.roll
    ]
    advise = partial(tables.blocks, measure=measure, fractions=fractions, rows=rows, the_rest=the_rest)
    aim, best = list(_aim(result, measure)), list(_advice(result, advise))
    if in_lab:
        return [*readings, *aim, *best, *([Heading("How it turns out")] if best else []), *body, *caveats(result)]
    return [*warnings(result), *readings, *aim, *body, *caveats(result), *best]


def chart(result: Result, title: str = "", *, measure: str = "") -> Chart:
    """A chart may be passed on alone, so an estimate's title says what it is."""
    result, measure = readable(result, measure)
    title = title or roll_title(result) or measure
    if estimate := roughest(result.all_odds()):
        title = f"{title[:140]} (estimated: chances within {rounded_up(estimate.error_bound * 100, 2):g} points)"
    if result.axes:
        return Sweep(measure, result).chart(title)
    return distributions.chart(title, measure, _by_label(result), figures(result))


def roll_title(result: Result) -> str:
    """The dice that were asked about, if any were."""
    texts = [side.notation for side in result.query.sides] or [result.query.notation]
    return " against ".join(_set_apart(text, it) for text, it in zip(texts, result.answers, strict=True) if text)


def as_csv(result: Result) -> bytes:
    """A row for every value, with its chance as a decimal and, if it is exact, as a fraction."""
    return _written(_csv_rows(*readable(result)))


def advice_as_csv(result: Result) -> bytes:
    """A row for every situation, with the best option there."""
    if not result.query.best:
        raise Invalid("Only the best play has advice.", remedy="Give {best}.")
    places = [*(["side"] if result.answers[1:] else []), *result.axes]
    rows: list[tuple[Any, ...]] = [
        ([answer.label, *cell.at][-len(places) :] if places else [], *row)
        for answer in result.answers
        for cell in answer.cells
        for row in (tables.every_situation(cell.odds) if cell.odds is not None else ())
    ]
    fields = list(dict.fromkeys(name for row in rows for name in row[3]))
    lines = [[*at, who, asked, *(when.get(it, "") for it in fields), best] for at, who, asked, when, best in rows]
    return _written(
        [it and _as_text(it) for it in line] for line in [[*places, "who", "question", *fields, "best"], *lines]
    )


def _written(rows: Iterable[list[Any]]) -> bytes:
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(rows)
    return file.getvalue().encode("utf-8-sig")  # Excel needs the byte-order mark


def measured(query: Query) -> str:
    """What a query measures, as its asker wrote it."""
    measure = query.measure or "total"
    return measure if isinstance(measure, str) else ", ".join(measure)


def readable(result: Result, measure: str = "") -> tuple[Result, str]:
    """The result and its measure's name. A roll that is a comparison gives 1 or 0, which people read as yes or no."""
    measure = measure or measured(result.query)
    result = replace(result, answers=[replace(it, label=_set_apart(it.label, it)) for it in result.answers])
    if measure != "total" or not all(answer.roll and answer.roll.comparison for answer in result.answers):
        return result, measure
    answers = [replace(answer, cells=[Cell((), _as_truths(answer.odds))]) for answer in result.answers]
    return replace(result, answers=answers), "it holds" if answers[1:] else roll_title(result)


def _set_apart(text: str, answer: Answer) -> str:
    """A roll's text with its comment marked, so that nobody takes that for a part of the roll."""
    if answer.roll is None or not answer.roll.comment or answer.roll.comment not in text:
        return text
    roll, comment, after = text.rpartition(answer.roll.comment)
    return f"{roll.rstrip(' #')} (comment: {comment}){after.rstrip()}"


def _aim(result: Result, measure: str) -> Iterator[Block]:
    if (query := result.query).best:
        what = "chance that" if all(map(yes_or_no, result.all_odds())) else "mean of"
        aim, opposite = ("highest", "lowest") if query.best == "max" else ("lowest", "highest")
        against = f", while {listed(query.against)} {'play' if query.against[1:] else 'plays'} for the {opposite}"
        yield Paragraph(f"With the best play for the {aim} {what} {measure}{against if query.against else ''}.")


def _advice(result: Result, advise: Callable[[Odds], Iterator[Block]]) -> Iterator[Block]:
    """Each side's advice. Sides that have the same advice share it, and a sweep has too many to show."""
    sections: list[tuple[list[str], list[Block]]] = []
    for answer in () if result.axes else result.answers:
        section = list(advise(answer.odds))
        if same := next((labels for labels, other in sections if other == section), None):
            same.append(answer.label)
        elif section:
            sections.append(([answer.label], section))
    for labels, section in sections:
        if len(labels) < len(result.answers):
            yield Heading(f"Best play: {listed(labels)}", 2)
        yield from section


def _as_truths(odds: Odds) -> Odds:
    truths = copy(odds)
    truths.weights = {bool(value): weight for value, weight in odds.weights.items()}
    return truths


def _by_label(result: Result) -> dict[str, Odds]:
    return {answer.label: answer.odds for answer in result.answers}


def _csv_rows(result: Result, measure: str) -> Iterator[list[Any]]:
    cells = [(answer.label, cell) for answer in result.answers for cell in answer.cells]
    means = {"mean": MEAN, "rounds": ROUNDS}
    means = {name: it for name, it in means.items() if any(it.of(cell.odds) is not None for _, cell in cells)}
    errors = [] if result.exact else ["method", "chance_error"]
    side = ["side"] if result.answers[1:] else []
    yield [*map(_as_text, [*side, *result.axes, measure]), "chance", "numerator", "denominator", *means, *errors]
    for label, cell in cells:
        place, odds = [*map(_as_text, [label, *cell.at] if side else cell.at)], cell.odds
        summary = ["" if (mean := figure.of(odds)) is None else decimal_text(mean) for figure in means.values()]
        if errors:
            summary += ["", ""] if odds is None else [odds.method, f"{rounded_up(odds.error_bound, 3):g}"]
        if not odds:
            yield [*place, "endless" if odds is None else "", "", "", "", *summary]
            continue
        for value, fraction in zip(odds, fraction_texts(odds.weights.values(), odds.denominator), strict=True):
            top, _, bottom = fraction.partition("/")  # apart, since a spreadsheet reads 1/12 as a date
            parts = [top, bottom or 1] if odds.exact else ["", ""]
            yield [*place, _as_text(value), decimal_text(odds[value]), *parts, *summary]


def _as_text(value: Any) -> Any:
    """Numbers stay numbers, and nobody's words can be run as a formula."""
    return value if type(value) in (int, float) else _FORMULA.sub(r"\1'", value_text(value).replace("\r", "\n"))
