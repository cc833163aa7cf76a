"""What calamine doesn't tell of a workbook's tabs: hidden rows, merged cells, and formulas that have no result."""

import io
import posixpath
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile, is_zipfile

from msgspec import Struct
from python_calamine import PasswordError

from rulewright.core.schema.from_text import read_number
from rulewright.transfer.spreadsheets.grid import Place

VAST = 999_999_999
"""Days. Python has no longer duration."""

_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


class Layout(Struct):
    height: int = 0
    width: int = 0
    """Up to the last cell that holds anything. Calamine takes memory for all of that area at once."""
    merged: list[tuple[Place, Place]] = []
    """The first and last place of each merged cell."""
    hidden_rows: list[range] = []
    uncalculated: list[Place] = []
    """Formulas that a script wrote, and no spreadsheet has worked out."""
    vast: list[Place] = []
    """Numbers that can't be read if they are formatted as durations."""

    def reach(self, height: int, width: int) -> None:
        self.height, self.width = max(self.height, height), max(self.width, width)


def layouts(data: bytes) -> dict[str, Layout]:
    """Each tab's layout, by its name. The format is told by the content, since files get the wrong ending."""
    if not data.startswith(b"PK") or not is_zipfile(io.BytesIO(data)):
        return dict(_xls(data))
    archive = ZipFile(io.BytesIO(data))
    return dict(_ods(archive) if "content.xml" in archive.namelist() else _xlsx(archive))


def _xls(data: bytes) -> Iterator[tuple[str, Layout]]:
    book = _open_xls(data)
    for tab in book.sheets():
        merged = [((top, left), (bottom - 1, right - 1)) for top, bottom, left, right in tab.merged_cells]
        hidden = [range(row, row + 1) for row, about in tab.rowinfo_map.items() if about.hidden]
        cells = [((row, column), it) for row in range(tab.nrows) for column, it in enumerate(tab.row_values(row))]
        vast = [at for at, it in cells if type(it) is float and abs(it) > VAST]
        layout = Layout(merged=merged, hidden_rows=hidden, vast=vast)
        for row, column in (at for at, it in cells if it != ""):
            layout.reach(row + 1, column + 1)
        yield tab.name, layout


def _open_xls(data: bytes) -> Any:
    """olefile unwraps it, since xlrd would follow a damaged file's sectors round a loop until memory ran out."""
    import olefile
    import xlrd

    try:
        with olefile.OleFileIO(io.BytesIO(data)) as wrapper:
            if wrapper.exists("EncryptedPackage"):  # an .xlsx with a password is wrapped in the same way
                raise ValueError("encrypted")
            name = "Workbook" if wrapper.exists("Workbook") else "Book"
            if max(wrapper.get_size(name), wrapper.root.size) > len(data):
                raise ValueError("it claims to be longer than it is")
            stream = wrapper.openstream(name).read()
        return xlrd.open_workbook(file_contents=stream, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    except Exception as error:  # a damaged file fails in many ways
        raise PasswordError if "encrypted" in str(error) else ValueError("it is damaged, or is not one") from None


def _xlsx(archive: ZipFile) -> Iterator[tuple[str, Layout]]:
    """See ECMA-376 part 1, section 18.3. Its strict and transitional forms differ in their namespaces."""
    book = next((part for kind, part in _links(archive, "").values() if kind.endswith("/officeDocument")), "")
    links = _links(archive, book)
    for tab in _elements(archive, book):
        kind, part = links.get(next((id for key, id in tab.items() if key.endswith("}id")), ""), ("", ""))
        if tab.tag.endswith("}sheet") and kind.endswith("/worksheet"):
            yield tab.attrib["name"], _xlsx_tab(_elements(archive, part))


def _links(archive: ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """The kind and name of each part that this one refers to, by its id."""
    folder, name = posixpath.split(part)
    return {
        it.get("Id", ""): (it.get("Type", ""), posixpath.normpath(posixpath.join("/", folder, target))[1:])
        for it in _elements(archive, posixpath.join(folder, "_rels", f"{name}.rels"))
        if (target := it.get("Target"))
    }


def _xlsx_tab(elements: Iterator[Element]) -> Layout:
    layout, row = Layout(), -1
    for element in elements:
        if element.tag.endswith("}mergeCell"):
            corners = element.attrib["ref"].split(":")
            layout.merged.append((_place(corners[0]), _place(corners[-1])))
        elif element.tag.endswith("}row"):
            row, column = int(element.get("r", row + 2)) - 1, -1
            if element.get("hidden") in ("1", "true"):
                layout.hidden_rows.append(range(row, row + 1))
            for cell in element.iterfind("{*}c"):
                row, column = _place(cell.attrib["r"]) if "r" in cell.attrib else (row, column + 1)
                if len(cell):
                    layout.reach(row + 1, column + 1)
                if cell.get("t", "n") == "n":
                    value = read_number((cell.findtext("{*}v") or "").lower())
                    if value == "" and cell.find("{*}f") is not None:
                        layout.uncalculated.append((row, column))
                    elif not isinstance(value, str) and abs(value) > VAST:
                        layout.vast.append((row, column))
            element.clear()
    return layout


def _place(reference: str) -> Place:
    if not (found := re.fullmatch(r"\$?([A-Z]{1,3})\$?(\d{1,7})", reference.upper())):
        raise ValueError("a cell has no address")
    column = sum((ord(char) - ord("A") + 1) * 26**power for power, char in enumerate(reversed(found[1])))
    return int(found[2]) - 1, column - 1


def _ods(archive: ZipFile) -> Iterator[tuple[str, Layout]]:
    """See OpenDocument 1.3 part 3, section 9.1. Like rows and cells are stored once, with a count."""
    if any(it.tag.endswith("}encryption-data") for it in _elements(archive, "META-INF/manifest.xml")):
        raise PasswordError
    layout, row = Layout(), 0
    for element in _elements(archive, "content.xml"):
        if element.tag == f"{_ODS_TABLE}table":
            yield element.get(f"{_ODS_TABLE}name", ""), layout
            layout, row = Layout(), 0
        elif element.tag == f"{_ODS_TABLE}table-row":
            rows, column = _count(element, "rows-repeated"), 0
            if element.get(f"{_ODS_TABLE}visibility", "visible") != "visible":
                layout.hidden_rows.append(range(row, row + rows))
            for cell in element:
                last = row + _count(cell, "rows-spanned") - 1, column + _count(cell, "columns-spanned") - 1
                if last != (row, column):
                    layout.merged.append(((row, column), last))
                has_result = len(cell) or f"{_ODS_OFFICE}value-type" in cell.attrib
                if f"{_ODS_TABLE}formula" in cell.attrib and not has_result:
                    layout.uncalculated.append((row, column))
                column += _count(cell, "columns-repeated")
                if has_result or f"{_ODS_TABLE}formula" in cell.attrib:
                    layout.reach(row + rows, column)
            row += rows
            element.clear()


def _count(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{_ODS_TABLE}number-{what}", 1)))


def _elements(archive: ZipFile, part: str) -> Iterator[Element]:
    """Each element of a part, as it ends."""
    names = {name.replace("\\", "/").lower(): name for name in archive.namelist()}  # as a spreadsheet finds them
    if part.lower() not in names:
        raise ValueError("a part of it is missing")
    with archive.open(names[part.lower()]) as file:
        for _, element in iterparse(file):
            yield element
