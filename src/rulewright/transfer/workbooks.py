"""Sheets from a spreadsheet's own file: .xlsx, .xls or .ods."""

import io
import re
from collections.abc import Iterator
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import quoted
from rulewright.transfer.raw_sheets import RawSheet, SheetReader
from rulewright.transfer.rows import Row, find_header, no_header, read_rows

MAX_CELLS = 1_000_000
MAX_UNPACKED_BYTES = 100_000_000


def read_workbook(data: bytes, filename: str, reader: SheetReader, warnings: list[str]) -> Iterator[RawSheet]:
    """The rows of every visible tab that has a header."""
    tabs = _tabs(data, filename)
    headers = {name: find_header(rows, reader) for name, rows in tabs.items()}
    most = max((known for known, _ in headers.values()), default=0)
    if not most:
        raise no_header(filename, reader)
    for name, (known, top) in headers.items():
        source = f"{filename}, tab {quoted(name)}" if len(tabs) > 1 else filename
        if known >= min(2, most):  # a tab of treasure may well have a Name column
            yield from read_rows(iter(tabs[name]), top, source, reader, warnings)
        else:
            warnings.append(f"{source}: Its columns are not a sheet's fields, so it was left out.")


def _tabs(data: bytes, filename: str) -> dict[str, list[Row]]:
    tabs, cells = {}, 0
    try:
        if (
            is_zipfile(file := io.BytesIO(data))
            and sum(it.file_size for it in ZipFile(file).infolist()) > MAX_UNPACKED_BYTES
        ):
            raise TooBig(
                f"{filename} unpacks to over {MAX_UNPACKED_BYTES // 1_000_000} MB. Save the party's tab alone."
            )
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            for name in (each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible):
                tab = book.get_sheet_by_name(name)
                if tab.end is None:
                    continue
                cells += (tab.end[0] + 1) * (tab.end[1] + 1)
                if cells > MAX_CELLS:
                    raise TooBig(f"{filename} spans over {MAX_CELLS:,} cells. Clear any stray ones far from the party.")
                tabs[name] = [[_as_typed(cell) for cell in row] for row in tab.to_python(skip_empty_area=False)]
    except PasswordError:
        raise Invalid(f"{filename} has a password. Save a copy without one.") from None
    except (CalamineError, BadZipFile, NotImplementedError, ValueError) as error:
        raise Invalid(f"{filename} can't be read as a spreadsheet ({error}). Save it again, or as CSV.") from None
    return tabs


def _as_typed(cell: object) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return re.sub(r"\.\d{3}$", r"\g<0>0", f"{cell:.15g}")  # 1.125 could be taken for 1,125
    return str(cell).strip()
