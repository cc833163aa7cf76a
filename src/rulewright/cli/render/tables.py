"""What everything that is drawn in the terminal is made of."""

from collections.abc import Iterable, Sequence

from rulewright.cli.render.output import screen_width
from rulewright.common.columns import grid, widest

Row = Sequence[str]
"""One or two terms, and what is said of them."""

_ROOM_FOR = {1: 50, 2: 65}  # the columns that a table needs, by its number of terms


def definitions(rows: Sequence[Row], indent: int = 0, width: int = 0) -> str:
    """Terms beside what is said of them, or above it in a narrow terminal. The default `width` is the screen's."""
    screen, terms = screen_width(), [*zip(*(row[:-1] for row in rows), strict=True)]
    room = (width or screen) - indent
    if screen < _ROOM_FOR.get(len(terms), 0):
        stacked = (pair for row in rows for pair in (("  ".join(row[:-1]), 0), (row[-1], 2)))
        return "\n".join(grid([[words]], [room - more], indent=indent + more) for words, more in stacked if words)
    widths = [min(widest(column), screen // 3 + 4) for column in terms]
    return grid(rows, [*widths, room - sum(each + 2 for each in widths)], indent=indent)


def in_a_row(items: Iterable[str]) -> str:
    """Short items side by side. A line may end between two, but not inside one."""
    return "   ".join(item.replace(" ", "\N{NO-BREAK SPACE}") for item in items if item)
