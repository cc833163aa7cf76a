"""Finds the header among a grid's first rows, and says what each of its columns is."""

from collections.abc import Iterable, Sequence
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

from rulewright.common.errors import Invalid
from rulewright.common.words import listed, quoted
from rulewright.core.schema.fields import ListOf, Text
from rulewright.core.schema.from_text import read_number
from rulewright.transfer.raw_sheets import MAX_PROBLEMS_SHOWN, RawSheet, SheetReader
from rulewright.transfer.spreadsheets.cells import read_cell
from rulewright.transfer.spreadsheets.grid import Row, Unknown, continues, letter, why_unknown

MAX_ROWS_ABOVE_HEADER = 100

_MOST_COLUMNS = 1000
_LONGEST_HEADING = 100


class Header(NamedTuple):
    headings: Row
    fields: frozenset[str]
    """Those that the headings name."""
    row: int
    """The index of its row, or of the lower of its two. Whatever is above the header is a title."""


def find_header(rows: Iterable[Row], reader: SheetReader) -> Header:
    """The row near the top, or pair of rows, that names the most fields. If none names any, the fullest."""

    def header(headings: Row, index: int) -> Header:
        names = (reader.name_of(text) for text in headings[:_MOST_COLUMNS] if len(text) < _LONGEST_HEADING)
        return Header(headings, frozenset(filter(None, names)), index)

    singles = [header(_headings(row), index) for index, row in enumerate(islice(rows, MAX_ROWS_ABOVE_HEADER + 1))]
    pairs = []
    for upper, lower in pairwise(singles):
        if upper.fields and lower.fields:
            stacked = list(zip_longest(upper.headings, lower.headings, fillvalue=""))
            # A group's heading, such as Stats, is over the real ones. Under a real one, a header has nothing else.
            if not any(below not in ("", above) and reader.name_of(above) for above, below in stacked[:_MOST_COLUMNS]):
                pairs.append(header([below or above for above, below in stacked], lower.row))
    best = max([*singles, *pairs], key=lambda it: len(it.fields), default=Header([], frozenset(), 0))
    return best if best.fields else max(singles, key=lambda it: sum(map(bool, it.headings)), default=best)


def _headings(row: Row) -> Row:
    return ["" if continues(row, index) or isinstance(cell, Unknown) else cell for index, cell in enumerate(row)]


def no_header(source: str, nearest: Header, reader: SheetReader) -> Invalid:
    found = [quoted(text) for text in nearest.headings if text][:MAX_PROBLEMS_SHOWN]
    instead = f" Row {nearest.row + 1} has {listed(found)}." if found else ""
    fields = ", ".join(reader.fields)
    return Invalid(f"{source} has no header that names a field.{instead} Head the columns with any of {fields}.")


class Columns:
    """What each column of a header is: a field, a value that the rules work out, or extra text for the notes."""

    def __init__(self, header: Sequence[str], where: str, reader: SheetReader) -> None:
        self._header, self._where, self._reader = header, where, reader
        self.fields: dict[int, str] = {}
        self.derived: dict[int, str] = {}
        self.extra: list[int] = []
        names, problems = reader.names_of(header), []
        for index, (text, name) in enumerate(zip(header, names, strict=True)):
            if name in self.fields.values():
                problems.append(self._about(index, f"{quoted(text)} is a second column for {name}. Keep one."))
            elif name:
                self.fields[index] = name
            elif derived := reader.derived_name(text):
                self.derived[index] = derived
            elif text and (reader.nearest(text) or not {"name", "id"} & set(names)):
                problems.append(self._about(index, reader.unknown(text)))
            elif text:
                self.extra.append(index)
            if len(problems) == MAX_PROBLEMS_SHOWN:
                break
        if problems:
            raise Invalid("\n".join(problems))
        self._places = {name: self.place(index) for index, name in self.fields.items()}

    def heading(self, index: int) -> str:
        return self._header[index] if index < len(self._header) else ""

    def place(self, index: int) -> str:
        return f"column {letter(index)}" + (f" ({self.heading(index)})" if self.heading(index) else "")

    def holds_text(self, index: int) -> bool:
        """Whether a column is for words or a list, or for nothing, and not for one value such as a number."""
        return index not in self.fields or isinstance(self._reader.fields[self.fields[index]], Text | ListOf)

    def raw_sheet(self, cells: dict[int, str], where: str) -> RawSheet:
        extra = [index for index in self.extra if index in cells]
        for index in extra:
            if not isinstance(read_number(cells[index]), str):  # likely a stat, which must not be lost in the notes
                raise Invalid(self._about(index, self._reader.unknown(self._header[index])))
        unknown = ((index, why_unknown(cell)) for index, cell in cells.items())
        return RawSheet(
            where,
            {name: str(cells[index]) for index, name in self.fields.items() if index in cells},
            self._places,
            read_cell,
            derived={name: str(cells[index]) for index, name in self.derived.items() if index in cells},
            notes=[f"{self._header[index].rstrip(':')}: {cells[index]}" for index in extra],
            problem=next((f"{where}, {self.place(index)}: {why}" for index, why in unknown if why), ""),
        )

    def _about(self, index: int, problem: str) -> str:
        return f"{self._where}, column {letter(index)}: {problem}"
