"""Reports on one question's answer, alone or beside the answers under other rules."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any

from msgspec import Struct

from rulewright.dice.digits import fraction_text
from rulewright.reports.answers import MEAN, ROUNDS, TRUE, Answer, Figure, all_values, figures
from rulewright.reports.blocks import Block, Paragraph, Table
from rulewright.reports.charts import MOST_BARS, Chart, Series
from rulewright.reports.numbers import change, number, one_in, value_text

MOST_ROWS = 30

_TAIL = Fraction(1, 1_000)


class Style(Struct, frozen=True):
    fractions: bool = False
    rows: int | None = MOST_ROWS
    """With more values than this, neighbouring numbers share a row."""


class _Row(Struct, frozen=True):
    label: str
    values: Sequence[Any]

    def chance(self, answer: Answer) -> Fraction:
        weights = answer.chances.weights
        return Fraction(sum([weights.get(value, 0) for value in self.values]), answer.chances.denominator)


def alone(measure: str, answer: Answer, style: Style) -> list[Block]:
    """Each value's chance with a bar, then the mean and quantiles."""
    blocks: list[Block] = []
    summary = figures([answer])
    if TRUE in summary:
        chance = answer.chances.chance()
        plainly = f", or {one_in(chance)}" if 0 < chance < 1 else ""
        blocks.append(Paragraph(f"Chance that {measure}: {TRUE.text(answer, style.fractions)}{plainly}."))
    elif summary != [ROUNDS]:
        blocks.append(_spread(measure, answer, style))
    if MEAN in summary and (len(answer.chances) > 1 or not answer.exact):
        at = {share: number(answer.chances.quantile(Fraction(share, 100))) for share in (5, 25, 50, 75, 95)}
        middle = f"The middle half is {at[25]} to {at[75]}, and the middle 90% is {at[5]} to {at[95]}."
        blocks.append(Paragraph(f"Mean {_with_error(MEAN, answer, style)}, median {at[50]}. {middle}"))
    if ROUNDS in summary:
        blocks.append(Paragraph(f"Rounds played, on average: {_with_error(ROUNDS, answer, style)}."))
    return blocks


def side_by_side(measure: str, sides: Mapping[str, Answer], style: Style) -> list[Block]:
    """A column for each side, and for how each later one differs from the first."""
    answers = list(sides.values())
    first, summary = answers[0], figures(answers)
    rows = []
    if not any(figure in (TRUE, ROUNDS) for figure in summary[:1]):
        for row in _rows(answers, style):
            chances = [row.chance(answer) for answer in answers]
            texts = [_chance(chance, answer, style) for chance, answer in zip(chances, answers, strict=True)]
            rows.append([row.label, *texts, *(_change(chances[0], each, True, first, style) for each in chances[1:])])
    for figure in summary:
        if figure in (TRUE, MEAN, ROUNDS):
            changes = (_change(figure.of(first), figure.of(each), figure.chance, first, style) for each in answers[1:])
            rows.append([figure.name, *(figure.text(answer, style.fractions) for answer in answers), *changes])
    if MEAN in summary:
        medians = [answer.chances.quantile(0.5) for answer in answers]
        changes = (change(median - medians[0], chance=False) for median in medians[1:])
        rows.append(["Median", *map(number, medians), *changes])
    labels = list(sides)
    headings = ["Change"] if len(labels) == 2 else [f"Change: {label}" for label in labels[1:]]
    return [Table([measure, *labels, *headings], rows)]


def chart(title: str, measure: str, sides: Mapping[str, Answer]) -> Chart:
    answers = list(sides.values())
    if figures(answers) == [ROUNDS]:
        heights = [float(ROUNDS.of(answer) or 0) for answer in answers]
        return Chart(title, list(sides), [Series("", heights)], y_label=ROUNDS.name, chances=False)
    values = all_values(answers)
    if not all(answer.counts for answer in answers):
        rows = _rows(answers, Style())
        series = [Series(label, [float(row.chance(each)) for row in rows]) for label, each in sides.items()]
        return Chart(title, [row.label for row in rows], series, measure)
    if len(values) > MOST_BARS // 2:  # long thin tails would squeeze the rest into a corner
        low, high = _bulk(answers, _TAIL / 10)
        values = [value for value in values if low <= value <= high]
    series = [
        Series(label, [each.chances.weights.get(value, 0) / each.chances.denominator for value in values])
        for label, each in sides.items()
    ]
    return Chart(title, values, series, measure)


def _spread(measure: str, answer: Answer, style: Style) -> Table:
    rows = _rows([answer], style)
    chances = [row.chance(answer) for row in rows]
    tallest = max(chances)
    columns = {
        "Chance": [_chance(chance, answer, style) for chance in chances],
        "About": [one_in(chance) for chance in chances],
    }
    if answer.counts:
        at_most = list(accumulate(chances))
        columns["At least"] = [_chance(1 - under, answer, style) for under in [Fraction(0), *at_most[:-1]]]
        columns["At most"] = [_chance(chance, answer, style) for chance in at_most]
    lines = list(zip((row.label for row in rows), *columns.values(), strict=True))
    return Table([measure, *columns], lines, [float(chance / tallest) for chance in chances])


def _rows(answers: Sequence[Answer], style: Style) -> list[_Row]:
    values = all_values(answers)
    if style.rows is None or len(values) <= style.rows:
        return [_Row(value_text(value), [value]) for value in values]
    if not all(type(value) is int for value in values):
        likeliest = sorted(values, key=lambda value: -max(answer.chances.chance(value) for answer in answers))
        shown = set(likeliest[: style.rows])
        rows = [_Row(value_text(value), [value]) for value in values if value in shown]
        return [*rows, _Row(f"{len(values) - style.rows:,} others", likeliest[style.rows :])]
    low, high = _bulk(answers, _TAIL)
    width = _round_width((high - low) // style.rows + 1)
    edges = range(low - low % width, high + width + 1, width)
    cuts = sorted({0, *(bisect_left(values, edge) for edge in edges), len(values)})
    runs = [values[start:stop] for start, stop in pairwise(cuts)]
    return [_Row(f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]), run) for run in runs]


def _bulk(answers: Sequence[Answer], tail: Fraction) -> tuple[int, int]:
    """The values between which nearly all of every answer lies."""
    return min(each.chances.quantile(tail) for each in answers), max(
        each.chances.quantile(1 - tail) for each in answers
    )


def _round_width(least: int) -> int:
    """1, 2, 5, 10, 20 and so on."""
    power: int = 10 ** (len(str(least)) - 1)
    return next(each * power for each in (1, 2, 5, 10) if each * power >= least)


def _chance(chance: Fraction, answer: Answer, style: Style) -> str:
    return fraction_text(chance) if style.fractions and answer.exact else answer.percent(chance)


def _change(old: Fraction | None, new: Fraction | None, chance: bool, first: Answer, style: Style) -> str:
    if old is None or new is None:
        return "—"
    return fraction_text(new - old) if style.fractions and first.exact else change(new - old, chance=chance)


def _with_error(figure: Figure, answer: Answer, style: Style) -> str:
    error = answer.reply.get("rounds_error" if figure is ROUNDS else "mean_error")
    return figure.text(answer, style.fractions) + (f" ± {number(float(error))}" if error else "")
