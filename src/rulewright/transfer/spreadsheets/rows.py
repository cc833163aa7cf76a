"""Sheets from the rows of a CSV or a workbook: one a row, with fields as columns."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from rulewright.common.errors import Invalid
from rulewright.common.words import counted, is_id, listed, quoted
from rulewright.core.schema.fields import ListOf
from rulewright.core.schema.from_text import read_number, split_list
from rulewright.transfer.raw_sheets import MAX_PROBLEMS_SHOWN, RawSheet, SheetReader
from rulewright.transfer.spreadsheets.grid import Grid, Merged, Unknown, continues, letter, why_unknown
from rulewright.transfer.spreadsheets.headers import Columns, Header

_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|average):?", re.IGNORECASE)


class _Entry(NamedTuple):
    """The cells of one row that are not blank, by column. Under a merged name, those of several rows."""

    where: str
    cells: dict[int, str]
    columns: Columns
    separator: str

    def given(self) -> dict[str, str]:
        return {name: self.cells[index] for index, name in self.columns.fields.items() if index in self.cells}


def read_rows(grids: Iterable[tuple[Grid, Header]], reader: SheetReader, warnings: list[str]) -> Iterator[RawSheet]:
    """A raw sheet for each row below a header. Among rows that give the game's own fields, the others are left out."""
    others, any_sheet = [], False
    for grid, header in grids:
        for entry in _entries(grid, header, reader, warnings):
            if _is_a_sheet(entry, reader):
                any_sheet = True
                yield _raw_sheet(entry)
            else:
                others.append(entry)
    if not any_sheet:
        yield from map(_raw_sheet, others)
        return
    for entry in others[:MAX_PROBLEMS_SHOWN]:
        first = next((cell for cell in entry.cells.values() if not isinstance(cell, Unknown)), "")
        why = f"{quoted(first) if first else 'It'} has none of the game's own fields, so it was left out."
        warnings.append(f"{entry.where}: {why} If it is a sheet, fill one in.")
    if (more := len(others) - MAX_PROBLEMS_SHOWN) > 0:
        warnings.append(f"{counted(more, 'more row')} like that {'was' if more == 1 else 'were'} left out.")


def _is_a_sheet(entry: _Entry, reader: SheetReader) -> bool:
    """A footer or a heading between groups is not, even if the first column is a stat."""
    given, ((index, first), *more) = entry.given(), entry.cells.items()
    if isinstance(first, Unknown) and first.spoils_row:
        return True
    if not more and index == min(entry.columns.fields) and "id" not in given and isinstance(read_number(first), str):
        return False
    return "kind" in given or is_id(given.get("id", "")) or any(name in reader.own_fields for name in given)


def _raw_sheet(entry: _Entry) -> RawSheet:
    for index, cell in entry.cells.items():
        if not entry.columns.heading(index) and not why_unknown(cell):
            fix = f"If it is part of a cell that contains {entry.separator!r}, put that cell in double quotes."
            raise Invalid(
                f"{entry.where}, column {letter(index)}: {quoted(cell)} has no heading above it. "
                + (fix if entry.separator else "Give its column one, or clear the cell.")
            )
    return entry.columns.raw_sheet(entry.cells, entry.where)


def _entries(grid: Grid, header: Header, reader: SheetReader, warnings: list[str]) -> Iterator[_Entry]:
    """Rows and columns are numbered as a spreadsheet shows them."""
    rows = iter(grid.rows)
    *above, heading_row = islice(rows, header.row + 1)
    for number, row in enumerate(above, 1):
        if len(set(row) - {""}) > 2 and any(cell.isdigit() for cell in row):
            warnings.append(f"{grid.source}, row {number}: It is above the header, so it was left out.")
    columns = Columns(header.headings, f"{grid.source}, row {header.row + 1}", reader)
    if extra := [quoted(columns.heading(index)) for index in columns.extra]:
        warnings.append(f"{grid.source}: No field is called {listed(extra, 'or')}, so that text was put in the notes.")
    last: _Entry | None = None
    for number, row in enumerate(rows, header.row + 2):
        if not any(row) or row == heading_row or row in above[-1:]:
            continue
        entry = _Entry(f"{grid.source}, row {number}", _filled(row, columns), columns, grid.separator)
        given, first = entry.given(), next(iter(entry.cells.values()))
        if len(row) > len(heading_row) and any(isinstance(reader.fields[it], ListOf) for it in list(given)[:-1]):
            warnings.append(
                f"{entry.where}: It has more cells than the header. If a list spilled over, put it in quotes."
            )
        if number - 1 in grid.hidden_rows:
            name = f" ({given['name']})" if "name" in given else ""
            warnings.append(f"{entry.where}{name}: The row is hidden, so it was left out. To keep it, show it.")
        elif "kind" not in given and _SUMMARY.fullmatch(first):
            warnings.append(
                f"{entry.where}: It looks like a row of totals, so it was left out. To keep it, give its kind."
            )
        elif last and isinstance(given.get("name"), Merged) and given["name"] is last.given().get("name"):
            _join(last, entry, reader)
        else:
            if last:
                yield last
            last = entry
    if last:
        yield last


def _filled(row: list[str], columns: Columns) -> dict[int, str]:
    """A cell merged across columns holds for each number under it. Text, or a row's only cell, is read once."""
    own = {index: cell for index, cell in enumerate(row) if cell and not continues(row, index)}
    if len(own) == 1:
        return own
    return {index: cell for index, cell in enumerate(row) if index in own or (cell and not columns.holds_text(index))}


def _join(first: _Entry, more: _Entry, reader: SheetReader) -> None:
    """A name merged down several rows is one sheet, whose lists and notes may go on from row to row."""
    columns = first.columns
    for index, cell in more.cells.items():
        earlier = first.cells.setdefault(index, cell)
        if earlier == cell or why_unknown(earlier):
            continue
        if why := why_unknown(cell):
            raise Invalid(f"{more.where}, {columns.place(index)}: {why}")
        if not columns.holds_text(index):
            raise Invalid(
                f"{more.where}, {columns.place(index)}: This row shares its name with the one above, which has "
                f"{quoted(earlier)} here, not {quoted(cell)}. Keep one, or give each row a name of its own."
            )
        is_list = isinstance(reader.fields.get(columns.fields.get(index, "")), ListOf)
        first.cells[index] = "\n".join([*split_list(earlier), *split_list(cell)] if is_list else [earlier, cell])
