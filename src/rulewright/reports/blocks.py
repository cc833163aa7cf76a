"""The parts of a report, which `writing` turns into text, Markdown or HTML."""

from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rulewright.reports.charts import Chart


class Heading(Struct, frozen=True):
    text: str
    level: int = 3


class Paragraph(Struct, frozen=True):
    text: str
    aside: bool = False
    """A caveat, set in a quieter type."""


class DataTable(Struct, frozen=True):
    """Each row is a label, then figures."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    bars: Sequence[float] = ()
    """A length from 0 to 1 for each row, drawn where there can be no chart."""

    def split(self, room: int, width: Callable[[Sequence[str]], int]) -> list["DataTable"]:
        """Tables whose figures fit in `room`, given each column's `width`, with the labels again in each."""
        labels, *columns = zip(self.headings, *self.rows, strict=True)
        parts: list[list[Sequence[str]]] = [[]]
        for column in columns:
            if parts[-1] and sum(map(width, [*parts[-1], column])) > room:
                parts.append([])
            parts[-1].append(column)
        tables = (list(zip(labels, *part, strict=True)) for part in parts)
        return [DataTable(lines[0], lines[1:], () if at else self.bars) for at, lines in enumerate(tables)]


class PolicyGrid(Struct, frozen=True, kw_only=True):
    """The best option for each pair of two fields' values."""

    down: str
    across: str
    rows: Sequence[str]
    columns: Sequence[str]
    options: Sequence[str]
    cells: Sequence[Sequence[int | None]]
    """Positions in `options`, or None where the situation never comes up."""
    sampled: bool = False
    """Some rows or columns are left out."""

    @property
    def small(self) -> bool:
        """Whether there is room to write each option out."""
        return len(self.columns) <= 12

    @property
    def fits(self) -> bool:
        """Whether even a terminal has room for every situation."""
        return max(len(self.rows), len(self.columns)) <= 60

    @property
    def caption(self) -> str:
        return f"{self.across} across, {self.down} down" + (" (not every value is shown)" if self.sampled else "")

    def thinned(self, most_rows: int, most_columns: int) -> "PolicyGrid":
        """With rows and columns left out at even steps, until it fits."""
        down, across = -(-len(self.rows) // most_rows), -(-len(self.columns) // most_columns)
        cells = [row[::across] for row in self.cells[::down]]
        return replace(
            self, rows=self.rows[::down], columns=self.columns[::across], cells=cells, sampled=down * across > 1
        )


class Contrast(Struct, frozen=True):
    """One rule or option as it was, and as it is. A side that lacks it is empty."""

    title: str
    before: str
    now: str
    about: str = ""


Block = Heading | Paragraph | DataTable | PolicyGrid | Contrast | Chart
