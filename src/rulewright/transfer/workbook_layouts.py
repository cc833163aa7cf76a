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

from rulewright.transfer.grid import Place

VAST = 999_999_999
"""Days. Python has no longer duration."""

_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"


class Layout(Struct):
    merged: list[tuple[Place, Place]] = []
    """The first and last place of each merged cell."""
    hidden_rows: list[range] = []
    uncalculated: list[Place] = []
    """Formulas that a script wrote, and no spreadsheet has worked out."""
    vast: list[Place] = []
    """Numbers that can't be read if they are formatted as durations."""


def layouts(data: bytes) -> dict[str, Layout]:
    """Each tab's layout, by its name. The format is told by the content, since files get the wrong ending."""
    if not data.startswith(b"PK") or not is_zipfile(io.BytesIO(data)):
        return dict(_xls(data))
    archive = ZipFile(io.BytesIO(data))
    return dict(_xlsx(archive) if "xl/workbook.xml" in archive.namelist() else _ods(archive))


def _xls(data: bytes) -> Iterator[tuple[str, Layout]]:
    import xlrd

    if "EncryptedPackage".encode("utf-16-le") in data:  # an .xlsx with a password is wrapped in this older format
        raise PasswordError
    try:
        book: Any = xlrd.open_workbook(
            file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except Exception as error:  # a damaged file fails in many ways
        raise PasswordError if "encrypted" in str(error) else ValueError("it is damaged, or is not one") from None
    for tab in book.sheets():
        merged = [((top, left), (bottom - 1, right - 1)) for top, bottom, left, right in tab.merged_cells]
        hidden = [range(row, row + 1) for row, about in tab.rowinfo_map.items() if about.hidden]
        cells = (((row, column), it) for row in range(tab.nrows) for column, it in enumerate(tab.row_values(row)))
        yield tab.name, Layout(merged, hidden, vast=[at for at, it in cells if type(it) is float and abs(it) > VAST])


def _xlsx(archive: ZipFile) -> Iterator[tuple[str, Layout]]:
    """See ECMA-376 part 1, section 18.3. Its strict and transitional forms differ in their namespaces."""
    links = {it.get("Id"): it.get("Target", "") for it in _elements(archive, "xl/_rels/workbook.xml.rels")}
    for tab in _elements(archive, "xl/workbook.xml"):
        if tab.tag.endswith("}sheet"):
            link = next((value for key, value in tab.items() if key.endswith("}id")), "")
            part = posixpath.normpath(posixpath.join("/xl", links[link])).lstrip("/")
            yield tab.attrib["name"], _xlsx_tab(_elements(archive, part))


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
                column = _place(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
                if cell.get("t", "n") == "n":
                    if number := (cell.findtext("{*}v") or "").strip():
                        layout.vast += [(row, column)] if abs(float(number)) > VAST else []
                    elif cell.find("{*}f") is not None:
                        layout.uncalculated.append((row, column))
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
            row += rows
            element.clear()


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_ODS_TABLE}number-{what}", 1))


def _elements(archive: ZipFile, part: str) -> Iterator[Element]:
    """Each element of a part, as it ends."""
    with archive.open(part) as file:
        for _, element in iterparse(file):
            yield element
