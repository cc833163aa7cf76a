"""Sheets as CSV: one a row, with fields as columns."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from rulewright.common.errors import Invalid
from rulewright.common.words import quoted
from rulewright.core.fields import ListOf
from rulewright.core.hints import fields_of
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Sheet
from rulewright.transfer.cells import read_cell, write_cell
from rulewright.transfer.raw_sheets import MAX_PROBLEMS_SHOWN, RawSheet, SheetReader, stated_fields

MAX_ROWS_ABOVE_HEADER = 100
MAX_CELL = 10_000_000

_SEPARATORS = ",;\t|"
_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|average):?", re.IGNORECASE)

Row = list[str]


def read_csv(text: str, filename: str, reader: SheetReader, warnings: list[str]) -> Iterator[RawSheet]:
    """A raw sheet for each row below the header. Rows and columns are numbered as a spreadsheet shows them."""
    csv.field_size_limit(max(MAX_CELL, csv.field_size_limit()))
    separator, top = _find_header(text, filename, reader)
    rows = _rows(text, separator, filename)
    *above, (_, header) = islice(rows, top + 1)
    for number, row in above:
        if sum(map(bool, row)) > 2 and any(cell.isdigit() for cell in row):
            warnings.append(f"{filename}, row {number}: It is above the header, so it was left out.")
    names = _columns(header, f"{filename}, row {top + 1}", reader)
    places = {name: f"column {_letter(index)} ({header[index]})" for index, name in names.items()}
    for number, row in rows:
        if not any(row) or row == header:
            continue
        where, filled = f"{filename}, row {number}", {index: cell for index, cell in enumerate(row) if cell}
        if unheaded := filled.keys() - names.keys():
            index = min(unheaded)
            raise Invalid(
                f"{where}, column {_letter(index)}: {quoted(row[index])} has no heading above it. "
                f"If it is part of a cell that contains {separator!r}, put that cell in double quotes."
            )
        values = {names[index]: cell for index, cell in filled.items()}
        if len(row) > len(header) and any(isinstance(reader.fields[name], ListOf) for name in list(values)[:-1]):
            warnings.append(f"{where}: It has more cells than the header. If a list spilled over, put it in quotes.")
        if "kind" not in values and _SUMMARY.fullmatch(row[min(filled)]):
            warnings.append(f"{where}: It looks like a row of totals, so it was left out. To keep it, give its kind.")
        else:
            yield RawSheet(where, values, places, read_cell)


def _find_header(text: str, filename: str, reader: SheetReader) -> tuple[str, int]:
    """The separator and the row that give the most known headings. Whatever is above is a title."""
    best, found = 0, None
    for separator in _SEPARATORS:
        rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        for index, row in enumerate(islice(rows, MAX_ROWS_ABOVE_HEADER + 1)):
            known = len({reader.name_of(cell) for cell in row[:1000] if len(cell) < 100} - {None})
            if known > best:
                best, found = known, (separator, index)
    if found is None:
        example = ", ".join(list(reader.fields)[2:9])
        raise Invalid(f"{filename} has no header. Start with a row that names the columns, such as {example}.")
    return found


def _rows(text: str, separator: str, filename: str) -> Iterator[tuple[int, Row]]:
    number = 0
    try:
        for number, row in enumerate(
            csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True), start=1
        ):
            yield number, [cell.strip("\0").strip() for cell in row]
    except csv.Error:
        raise Invalid(
            f'{filename}, row {number + 1}: A cell that starts with " must end with one. Inside it, write "" for ".'
        ) from None


def _columns(header: Row, where: str, reader: SheetReader) -> dict[int, str]:
    names: dict[int, str] = {}
    problems = []
    for index, text in enumerate(header):
        name = reader.name_of(text)
        if name in names.values():
            problems.append(
                f"{where}, column {_letter(index)}: {quoted(text)} is a second column for {name}. Keep one."
            )
        elif name:
            names[index] = name
        elif text:
            problems.append(f"{where}, column {_letter(index)}: {reader.unknown(text)}")
        if len(problems) == MAX_PROBLEMS_SHOWN:
            break
    if problems:
        raise Invalid("\n".join(problems))
    return names


def _letter(index: int) -> str:
    return (_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def write_csv(rules: Ruleset, sheets: Sequence[Sheet]) -> bytes:
    """With no sheets, the header alone, to fill in. Excel needs the byte-order mark to know UTF-8."""
    kinds = dict.fromkeys(type(sheet) for sheet in sheets) or rules.sheet_kinds().values()
    own = dict.fromkeys(name for kind in kinds for name in fields_of(kind) if name not in fields_of(Sheet))
    out = io.StringIO()
    writer = csv.DictWriter(out, ["id", "kind", "name", *own, "conditions", "notes"])
    writer.writeheader()
    for sheet in sheets:
        values = sheet.to_json()
        cells = {name: write_cell(field, values[name]) for name, field in stated_fields(rules, sheet).items()}
        writer.writerow({"id": sheet.id, "kind": sheet.kind, **cells})
    return out.getvalue().encode("utf-8-sig")
