"""Sheets from a spreadsheet's own file: .xlsx, .xls or .ods."""

import io
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import product
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, PasswordError, SheetVisibleEnum

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import quoted
from rulewright.transfer.raw_sheets import RawSheet, SheetReader
from rulewright.transfer.spreadsheets.grid import Grid, Merged, Row, Unknown, failed_formula
from rulewright.transfer.spreadsheets.headers import Header, find_header, no_header
from rulewright.transfer.spreadsheets.rows import read_rows
from rulewright.transfer.spreadsheets.workbook_layouts import Layout, layouts

MAX_CELLS = 1_000_000
MAX_UNPACKED_BYTES = 100_000_000

_DAMAGE = (CalamineError, BadZipFile, ParseError, zlib.error, EOFError, LookupError, RuntimeError, ValueError)
_UNCALCULATED = Unknown("Its formula has no saved result. Open the file in a spreadsheet, and save it again.")
_VAST = Unknown("It is formatted as a duration, and is too long to be one. Format it as a number or text, or clear it.")
_VAST.spoils_row = True


def read_workbook(data: bytes, filename: str, reader: SheetReader, warnings: list[str]) -> Iterator[RawSheet]:
    """The rows of the visible tabs whose headers are most like a party's."""
    tabs = [(tab, find_header(tab.rows, reader)) for tab in _tabs(data, filename)]
    if not tabs:
        raise Invalid(f"{filename} is empty, or all of its tabs are hidden.")
    tab, header = max(tabs, key=lambda pair: _likeness(pair[1], reader))
    if not header.fields:
        raise no_header(tab.source, header, reader)
    best = _likeness(header, reader)
    for tab, header in tabs:
        if _likeness(header, reader) < best:
            warnings.append(f"{tab.source}: Its columns are not a sheet's fields, so it was left out.")
    return read_rows([pair for pair in tabs if _likeness(pair[1], reader) == best], reader, warnings)


def _likeness(header: Header, reader: SheetReader) -> tuple[bool, bool, bool]:
    """A tab of places may well have a name and notes, and a table of prices a stat or two."""
    fields = header.fields
    has_own = len(fields) > 1 and not fields.isdisjoint(["kind", *reader.own_fields])
    return has_own, not fields.isdisjoint(["name", "id"]), bool(fields)


def _tabs(data: bytes, filename: str) -> list[Grid]:
    tabs, cells = {}, 0
    try:
        file = io.BytesIO(data)
        if is_zipfile(file) and sum(it.file_size for it in ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
            raise TooBig(
                f"{filename} unpacks to over {MAX_UNPACKED_BYTES // 1_000_000} MB. Save the party's tab alone."
            )
        known = layouts(data)
        _check_area(sum(it.height * it.width for it in known.values()), filename)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            for name in (each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible):
                tab, layout = book.get_sheet_by_name(name, load_merged_cells=False), known.get(name, Layout())
                if tab.end is None:
                    continue
                ends = [tab.end, *layout.uncalculated]
                height, width = max(row for row, _ in ends) + 1, max(column for _, column in ends) + 1
                merged = [
                    (range(top, min(bottom + 1, height)), range(left, min(right + 1, width)))
                    for (top, left), (bottom, right) in layout.merged
                ]
                cells += max(height * width, sum(len(rows) * len(columns) for rows, columns in merged))
                _check_area(cells, filename)
                hidden = {row for rows in layout.hidden_rows for row in range(rows.start, min(rows.stop, height))}
                tabs[name] = _merged(_rows(tab, layout, height, width), merged), hidden
    except PasswordError:
        raise Invalid(f"{filename} has a password. Save a copy without one.") from None
    except _DAMAGE as error:
        raise Invalid(f"{filename} can't be read as a spreadsheet ({error}). Save it again, or as CSV.") from None
    return [Grid(f"{filename}, tab {quoted(name)}" if len(tabs) > 1 else filename, *tab) for name, tab in tabs.items()]


def _check_area(cells: int, filename: str) -> None:
    if cells > MAX_CELLS:
        raise TooBig(f"{filename} spans over {MAX_CELLS:,} cells. Clear any stray ones far from the party.")


def _rows(tab: CalamineSheet, layout: Layout, height: int, width: int) -> list[Row]:
    """Read a row at a time, since one cell that Python can't hold fails all that is read with it."""
    rows, vast = [[""] * width for _ in range(height)], dict(layout.vast)
    assert tab.start is not None and tab.end is not None
    values: Iterator[Sequence[object]] = tab.iter_rows(preserve_errors=True)
    right = tab.end[1] + 1
    for index in range(tab.end[0] + 1):
        try:
            cells = [_as_typed(cell) for cell in next(values)]
            rows[index][right - len(cells) : right] = cells
        except OverflowError:
            rows[index][vast.get(index, tab.start[1])] = _VAST
    for row, column in layout.uncalculated:
        rows[row][column] = _UNCALCULATED
    return rows


def _merged(rows: list[Row], merged: list[tuple[range, range]]) -> list[Row]:
    """A merged cell holds for all that it covers. Whatever is hidden under it doesn't count."""
    for down, across in merged:
        if down and across:
            first = rows[down[0]][across[0]]
            cell = first if isinstance(first, Unknown) else Merged(first)
            for row, column in product(down, across):
                rows[row][column] = cell
    return rows


def _as_typed(cell: object) -> str:
    if isinstance(cell, CellError):
        return failed_formula(cell.value)
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return re.sub(r"\.\d{3}$", r"\g<0>0", f"{cell:.15g}")  # 1.125 could be taken for 1,125
    return str(cell).strip()
