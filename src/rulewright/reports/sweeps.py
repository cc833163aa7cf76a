"""A sweep as tables or a chart, under one set of rules or several."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rulewright.dice.digits import percent
from rulewright.odds.results.odds import Odds
from rulewright.odds.results.result import Result
from rulewright.reports.blocks import Block, DataTable, Paragraph
from rulewright.reports.charts import Chart, Series
from rulewright.reports.figures import MEAN, ROUNDS, TRUE, Figure, figures
from rulewright.reports.numbers import number, value_text

MOST_FIGURES = 12


class Sweep:
    """The cells of each side. The first thing varied goes down the page, and any second one across."""

    def __init__(self, measure: str, result: Result) -> None:
        self.measure, self.result, self.axes = measure, result, result.axes
        self.down, self.across = [*result.axes, ""][:2]
        self.cells = {side.label: [cell.odds for cell in side.cells] for side in result.answers}
        self.answers = [odds for cells in self.cells.values() for odds in cells]
        self.figures = figures(result)
        if sum(figure.chance for figure in self.figures) == 2:  # of two values, one's chance tells the other's
            del self.figures[0]

    def blocks(self, fractions: bool) -> list[Block]:
        shown = self.figures[:MOST_FIGURES]
        blocks: list[Block] = [*map(Paragraph, self.sought(fractions))]
        if not self.across and len(self.cells) == 1:
            columns = {each.name: [each.text(odds, fractions) for odds in self.answers] for each in shown}
            blocks += [Paragraph(f"{self.measure}, by {self.down}:"), self._table(columns)]
        else:
            for figure in shown:
                across = f" and {self.across}" if self.across else ""
                sides = f" ({' → '.join(self.cells)})" if self.across and len(self.cells) > 1 else ""
                blocks.append(Paragraph(f"{self._name(figure)}, by {self.down}{across}{sides}:"))
                blocks.append(self._table((self._grid if self.across else self._columns)(figure, fractions)))
        if shown != self.figures:
            blocks.append(Paragraph(f"Only the first {MOST_FIGURES} values are shown. Measure a condition.", True))
        return blocks

    def sought(self, fractions: bool = False) -> Iterator[str]:
        """A sentence for each side on the cell that is nearest to the target, if there is a target."""
        if (target := self.result.target) is None:
            return
        figure = TRUE if TRUE in self.figures else MEAN
        wanted = percent(target) if figure is TRUE and 0 <= target <= 1 else number(target)
        for side in self.result.answers:
            cell = side.nearest(target)
            at = " and ".join(f"{name} = {value_text(value)}" for name, value in zip(self.axes, cell.at, strict=True))
            found = f"{at} comes nearest to {wanted}, with {figure.text(cell.odds, fractions)}."
            beyond = "" if side.reaches(target) else " No value in this range reaches it."
            yield (f"{side.label}: " if self.result.answers[1:] else "") + found + beyond

    def chart(self, title: str) -> Chart:
        """Lines along the first thing varied: one for each side and second value, or else for each chance."""
        lone = not self.across and len(self.cells) == 1
        chances = [figure for figure in self.figures if figure.chance]
        drawn = chances[:MOST_FIGURES] if lone and chances else chances[-1:] or self.figures[:1]
        seconds = [f"{self.across} {value_text(each)}" for each in self.axes[self.across]] if self.across else [""]
        series = [
            Series(
                figure.name if lone else ", ".join(filter(None, [label, second])),
                [_height(figure, odds) for odds in cells[index :: len(seconds)]],
            )
            for figure in drawn
            for label, cells in self.cells.items()
            for index, second in enumerate(seconds)
        ]
        values: Sequence[Any] = self.axes[self.down]
        numeric = all(type(value) in (int, float) for value in values)
        y_label = f"Chance of {drawn[0].name}" if drawn[0].chance else self._name(drawn[0])
        y_label = "Chance" if len(drawn) > 1 or drawn[0] is TRUE else y_label
        places = values if numeric else [value_text(value) for value in values]
        return Chart(title, places, series, self.down, y_label, drawn[0].chance, lines=numeric)

    def _name(self, figure: Figure) -> str:
        if figure in (MEAN, ROUNDS):
            return figure.name if figure is ROUNDS else f"Mean {self.measure}"
        return f"Chance that {self.measure}{'' if figure is TRUE else f' is {figure.name}'}"

    def _table(self, columns: Mapping[str, Sequence[str]]) -> DataTable:
        labels = map(value_text, self.axes[self.down])
        return DataTable([self.down, *columns], list(zip(labels, *columns.values(), strict=True)))

    def _columns(self, figure: Figure, fractions: bool) -> dict[str, list[str]]:
        columns = {label: [figure.text(odds, fractions) for odds in cells] for label, cells in self.cells.items()}
        if len(self.cells) == 2:
            columns["Change"] = [
                figure.change(old, new, fractions) for old, new in zip(*self.cells.values(), strict=True)
            ]
        return columns

    def _grid(self, figure: Figure, fractions: bool) -> dict[str, list[str]]:
        places = zip(*self.cells.values(), strict=True)
        texts = [" → ".join(figure.text(odds, fractions) for odds in sides) for sides in places]
        values = self.axes[self.across]
        return {value_text(value): texts[index :: len(values)] for index, value in enumerate(values)}


def _height(figure: Figure, odds: Odds | None) -> float | None:
    found = figure.of(odds)
    return None if found is None or abs(found) > 1e300 else float(found)
