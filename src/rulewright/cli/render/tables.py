"""The two pieces that everything drawn in the terminal is made of, on top of Rich."""

from collections.abc import Sequence

from rich.box import Box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from rulewright.cli.render.output import screen_width
from rulewright.common.text import harmless

Row = tuple[Text, RenderableType] | tuple[Text, Text, RenderableType]
"""One or two terms, and what is said of them."""

_ROOM_FOR = {1: 50, 2: 65}  # the columns that a table needs, by its number of terms
_BLANK = Box("    \n" * 8, ascii=True)


def text(words: object, style: str = "") -> Text:
    """Anyone's words, safe to draw and never cut short."""
    return Text(overflow="fold").append(harmless(str(words)), style)


def definitions(rows: Sequence[Row], indent: int = 0) -> RenderableType:
    """Terms beside what is said of them, or above it in a narrow terminal."""
    width, terms = screen_width(), [*zip(*(row[:-1] for row in rows), strict=True)]
    if width < _ROOM_FOR.get(len(terms), 0):
        stacked = ((text("  ").join(row[:-1]), Padding.indent(row[-1], 2)) for row in rows)
        return Padding.indent(Group(*(part for pair in stacked for part in pair if part)), indent)
    columns = (Column(width=min(max(term.cell_len for term in column), width // 3 + 3) + 1) for column in terms)
    # A blank border parts the columns, since Rich is much slower when it pads each cell.
    table = Table(*columns, Column(ratio=1), box=_BLANK, padding=0, expand=True, show_header=False, show_edge=False)
    for row in rows:
        table.add_row(*row)
    return Padding(table, (0, 0, 0, indent)) if indent else table
