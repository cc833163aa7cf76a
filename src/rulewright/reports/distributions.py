"""One distribution as a table or a chart, alone or beside those under other rules."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any

from msgspec import Struct

from rulewright.dice.digits import fraction_text
from rulewright.odds.results.odds import Odds
from rulewright.reports.blocks import Block, DataTable, Paragraph
from rulewright.reports.charts import MOST_BARS, Chart, Series
from rulewright.reports.figures import MEAN, ROUNDS, TRUE, Figure, all_values, chance_text, change_text, yes_or_no
from rulewright.reports.numbers import number, one_in, value_text

MOST_ROWS = 30

_NO_END = (
    "It has too many values to list, so only the mean is given. For chances, measure a condition or limit the rounds."
)
_TAIL = Fraction(1, 1_000)


class Style(Struct, frozen=True):
    fractions: bool = False
    rows: int | None = MOST_ROWS
    """With more values than this, neighbouring numbers share a row."""


class _Row(Struct, frozen=True):
    label: str
    values: Sequence[Any]

    def chance(self, odds: Odds) -> Fraction:
        weights = odds.weights
        return Fraction(sum([weights.get(value, 0) for value in self.values]), odds.denominator)


def alone(measure: str, odds: Odds, summary: Sequence[Figure], style: Style) -> list[Block]:
    """Each value's chance with a bar, then the mean and quantiles."""
    blocks: list[Block] = []
    if TRUE in summary:
        chance = odds.chance()
        plainly = f", or {one_in(chance)}" if 0 < chance < 1 and odds.sampling is None else ""
        blocks.append(Paragraph(f"Chance that {measure}: {TRUE.text(odds, style.fractions)}{plainly}."))
    elif len(odds) == 0:
        blocks.append(Paragraph(f"Mean {measure}: {MEAN.text(odds, style.fractions)}."))
        blocks.append(Paragraph(_NO_END, aside=True))
    elif list(summary) != [ROUNDS]:
        blocks.append(_spread(measure, odds, style))
    if MEAN in summary and len(odds) > (1 if odds.exact else 0):
        at = {share: number(odds.quantile(Fraction(share, 100))) for share in (5, 25, 50, 75, 95)}
        middle = f"The middle half is {at[25]} to {at[75]}, and the middle 90% is {at[5]} to {at[95]}."
        blocks.append(Paragraph(f"Mean {MEAN.text(odds, style.fractions)}, median {at[50]}. {middle}"))
    if ROUNDS in summary:
        blocks.append(Paragraph(f"Rounds played, on average: {ROUNDS.text(odds, style.fractions)}."))
    return blocks


def side_by_side(measure: str, sides: Mapping[str, Odds], summary: Sequence[Figure], style: Style) -> list[Block]:
    """A column for each side, and for how each later one differs from the first."""
    first, *others = several = list(sides.values())
    listed, exact, rows = all(several), all(odds.exact for odds in several), []
    for row in _rows(several, style) if listed and summary[0] not in (TRUE, ROUNDS) else ():
        gains = (row.chance(odds) - row.chance(first) for odds in others)
        changes = [change_text(gain, chance=True, exact=exact, fractions=style.fractions) for gain in gains]
        rows.append([row.label, *(_chance(row.chance(odds), odds, style) for odds in several), *changes])
    for figure in summary:
        if figure in (TRUE, MEAN, ROUNDS):
            changes = [figure.change(first, odds, style.fractions) for odds in others]
            rows.append([figure.name, *(figure.text(odds, style.fractions) for odds in several), *changes])
    if MEAN in summary and listed:
        medians = [odds.quantile(0.5) for odds in several]
        changes = [change_text(median - medians[0], chance=False, exact=exact) for median in medians[1:]]
        rows.append(["Median", *map(number, medians), *changes])
    labels = list(sides)
    if len(labels) == 2:
        return [DataTable([measure, *labels, "Change"], rows)]
    values, moves = [row[: len(labels) + 1] for row in rows], [[row[0], *row[len(labels) + 1 :]] for row in rows]
    return [DataTable([measure, *labels], values), DataTable([f"Change from {labels[0]}", *labels[1:]], moves)]


def chart(title: str, measure: str, sides: Mapping[str, Odds], summary: Sequence[Figure]) -> Chart:
    several = list(sides.values())
    if list(summary) == [ROUNDS] or not all(several):  # there are only means to draw
        heights = [float(summary[0].of(odds) or 0) for odds in several]
        return Chart(title, list(sides), [Series("", heights)], y_label=summary[0].name, chances=False)
    values = all_values(several)
    if not all(_counts(odds) for odds in several):
        rows = _rows(several, Style())
        series = [Series(label, [float(row.chance(each)) for row in rows]) for label, each in sides.items()]
        return Chart(title, [row.label for row in rows], series, measure)
    if len(values) > MOST_BARS // 2:  # long thin tails would squeeze the rest into a corner
        low, high = _bulk(several, _TAIL / 10)
        values = [value for value in values if low <= value <= high]
    series = [
        Series(label, [each.weights.get(value, 0) / each.denominator for value in values])
        for label, each in sides.items()
    ]
    return Chart(title, values, series, measure)


def _spread(measure: str, odds: Odds, style: Style) -> DataTable:
    rows = _rows([odds], style)
    chances = [row.chance(odds) for row in rows]
    tallest = max(chances)
    columns = {
        "Chance": [_chance(chance, odds, style) for chance in chances],
        "About": [one_in(chance) for chance in chances],
    }
    if _counts(odds):
        at_most = list(accumulate(chances))
        columns["At least"] = [_running(1 - under, odds, style) for under in [Fraction(0), *at_most[:-1]]]
        columns["At most"] = [_running(chance, odds, style) for chance in at_most]
    lines = list(zip((row.label for row in rows), *columns.values(), strict=True))
    return DataTable([measure, *columns], lines, [float(chance / tallest) for chance in chances])


def _rows(several: Sequence[Odds], style: Style) -> list[_Row]:
    values = all_values(several)
    if style.rows is None or len(values) <= style.rows:
        return [_Row(value_text(value), [value]) for value in values]
    if not all(type(value) is int for value in values):
        likeliest = sorted(values, key=lambda value: -max(odds.chance(value) for odds in several))
        shown = set(likeliest[: style.rows])
        rows = [_Row(value_text(value), [value]) for value in values if value in shown]
        return [*rows, _Row(f"{len(values) - style.rows:,} others", likeliest[style.rows :])]
    low, high = _bulk(several, _TAIL)
    width = _round_width((high - low) // style.rows + 1)
    edges = range(low - low % width, high + width + 1, width)
    cuts = sorted({0, *(bisect_left(values, edge) for edge in edges), len(values)})
    runs = [values[start:stop] for start, stop in pairwise(cuts)]
    return [_Row(f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]), run) for run in runs]


def _bulk(several: Sequence[Odds], tail: Fraction) -> tuple[int, int]:
    """The values between which nearly all of each distribution lies."""
    return min(each.quantile(tail) for each in several), max(each.quantile(1 - tail) for each in several)


def _counts(odds: Odds) -> bool:
    return odds.numeric and not yes_or_no(odds)


def _round_width(least: int) -> int:
    """1, 2, 5, 10, 20 and so on."""
    power: int = 10 ** (len(str(least)) - 1)
    return next(each * power for each in (1, 2, 5, 10) if each * power >= least)


def _chance(chance: Fraction, odds: Odds, style: Style) -> str:
    return fraction_text(chance) if style.fractions and odds.exact else chance_text(chance, odds)


def _running(chance: Fraction, odds: Odds, style: Style) -> str:
    """A running total. An estimate's bound on its last one could be lower than the total before."""
    return "≈100%" if chance >= 1 and not odds.exact else _chance(chance, odds, style)
