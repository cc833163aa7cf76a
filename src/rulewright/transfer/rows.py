"""Sheets from the rows of a CSV or a workbook: one a row, with fields as columns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from rulewright.common.errors import Invalid
from rulewright.common.words import listed, quoted
from rulewright.core.fields import ListOf
from rulewright.core.typed import read_number
from rulewright.transfer.cells import read_cell
from rulewright.transfer.raw_sheets import MAX_PROBLEMS_SHOWN, RawSheet, SheetReader

MAX_ROWS_ABOVE_HEADER = 100

_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|average):?", re.IGNORECASE)

Row = list[str]


def find_header(rows: Iterable[Row], reader: SheetReader) -> tuple[int, int]:
    """The most known headings in any row near the top, and that row's index. Whatever is above it is a title."""
    counts = [
        len({reader.name_of(cell) for cell in row[:1000] if len(cell) < 100} - {None})
        for row in islice(rows, MAX_ROWS_ABOVE_HEADER + 1)
    ]
    return (max(counts), counts.index(max(counts))) if counts else (0, 0)


def no_header(filename: str, reader: SheetReader) -> Invalid:
    example = ", ".join(list(reader.fields)[2:9])
    return Invalid(f"{filename} has no header. Start with a row that names the columns, such as {example}.")


def read_rows(
    rows: Iterator[Row], top: int, source: str, reader: SheetReader, warnings: list[str], separator: str = ""
) -> Iterator[RawSheet]:
    """A raw sheet for each row below the header. Rows and columns are numbered as a spreadsheet shows them."""
    *above, header = islice(rows, top + 1)
    for number, row in enumerate(above, 1):
        if sum(map(bool, row)) > 2 and any(cell.isdigit() for cell in row):
            warnings.append(f"{source}, row {number}: It is above the header, so it was left out.")
    columns = _Columns(header, f"{source}, row {top + 1}", reader)
    if extra := [quoted(header[index]) for index in columns.extra]:
        warnings.append(f"{source}: No field is called {listed(extra, 'or')}, so that text was put in the notes.")
    for number, row in enumerate(rows, top + 2):
        if not any(row) or row == header:
            continue
        where, filled = f"{source}, row {number}", {index: cell for index, cell in enumerate(row) if cell}
        if unheaded := [index for index in filled if index >= len(header) or not header[index]]:
            fix = f"If it is part of a cell that contains {separator!r}, put that cell in double quotes."
            raise Invalid(
                f"{where}, column {_letter(unheaded[0])}: {quoted(row[unheaded[0]])} has no heading above it. "
                + (fix if separator else "Give its column one, or clear the cell.")
            )
        raw = columns.raw_sheet(filled, where)
        if len(row) > len(header) and any(isinstance(reader.fields[it], ListOf) for it in list(raw.values)[:-1]):
            warnings.append(f"{where}: It has more cells than the header. If a list spilled over, put it in quotes.")
        if "kind" not in raw.values and _SUMMARY.fullmatch(row[min(filled)]):
            warnings.append(f"{where}: It looks like a row of totals, so it was left out. To keep it, give its kind.")
        else:
            yield raw


class _Columns:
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
        self._places = {name: f"column {_letter(index)} ({header[index]})" for index, name in self.fields.items()}

    def raw_sheet(self, cells: dict[int, str], where: str) -> RawSheet:
        extra = [index for index in self.extra if index in cells]
        for index in extra:
            if not isinstance(read_number(cells[index]), str):  # likely a stat, which must not be lost in the notes
                raise Invalid(self._about(index, self._reader.unknown(self._header[index])))
        return RawSheet(
            where,
            {name: cells[index] for index, name in self.fields.items() if index in cells},
            self._places,
            read_cell,
            derived={name: cells[index] for index, name in self.derived.items() if index in cells},
            notes=[f"{self._header[index].rstrip(':')}: {cells[index]}" for index in extra],
        )

    def _about(self, index: int, problem: str) -> str:
        return f"{self._where}, column {_letter(index)}: {problem}"


def _letter(index: int) -> str:
    return (_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
