"""A CSV or a workbook's tab as rows of text, with what a spreadsheet knows beyond the text."""

import re
from collections.abc import Container, Iterable
from typing import NamedTuple

Row = list[str]
Place = tuple[int, int]
"""A row and a column, counted from 0."""

ERROR = re.compile(r"#(REF!|DIV/0!|VALUE!|NAME\?|NUM!|NULL!|N/A|SPILL!|CALC!|ERROR!)|Err:\d{3}")
"""What a spreadsheet shows for a formula that fails, and so what it saves in a CSV."""


class Unknown(str):
    """A cell whose value can't be known. Its text says why, and what to do."""

    spoils_row = False
    """The rest of its row couldn't be read either."""


class Merged(str):
    """The text of a merged cell. Every place that the cell covers holds the same object."""


class Grid(NamedTuple):
    source: str
    """What messages call it."""
    rows: Iterable[Row]
    hidden_rows: Container[int] = ()
    separator: str = ""


def why_unknown(cell: str) -> str:
    """Why a cell has no value to read, if it has none."""
    if isinstance(cell, Unknown):
        return cell
    return failed_formula(cell) if ERROR.fullmatch(cell) else ""


def failed_formula(error: str) -> Unknown:
    return Unknown(f"It shows the error {error}. Mend its formula, or type the value.")


def continues(row: Row, index: int) -> bool:
    """Whether a cell is more of the merged one on its left."""
    return index > 0 and isinstance(row[index], Merged) and row[index] is row[index - 1]


def letter(index: int) -> str:
    """A column's name in a spreadsheet."""
    return (letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
