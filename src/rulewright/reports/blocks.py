"""The parts of a report, which `writing` turns into text, Markdown or HTML."""

from collections.abc import Sequence

from msgspec import Struct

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


class Contrast(Struct, frozen=True):
    """One rule or option as it was, and as it is. A side that lacks it is empty."""

    title: str
    before: str
    now: str
    about: str = ""


Block = Heading | Paragraph | DataTable | Contrast | Chart
