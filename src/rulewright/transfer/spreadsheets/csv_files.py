"""Sheets as CSV."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from rulewright.common.errors import Invalid
from rulewright.core.described import sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import Text
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheets import Sheet
from rulewright.transfer.raw_sheets import Beside, RawSheet, SheetReader, stated_fields
from rulewright.transfer.spreadsheets.cells import write_cell
from rulewright.transfer.spreadsheets.grid import Grid, Row
from rulewright.transfer.spreadsheets.headers import find_header, no_header
from rulewright.transfer.spreadsheets.rows import read_rows

MAX_CELL = 10_000_000

_SEPARATORS = ",;\t|"


def read_csv(text: str, filename: str, reader: SheetReader, warnings: list[str]) -> Iterator[RawSheet]:
    """The separator is the one that gives the most known headings."""
    csv.field_size_limit(max(MAX_CELL, csv.field_size_limit()))
    headers = {each: find_header(_rows(text, each, filename, strict=False), reader) for each in _SEPARATORS}
    separator = max(headers, key=lambda each: len(headers[each].fields))
    if not headers[separator].fields:
        raise no_header(filename, max(headers.values(), key=lambda it: len(it.headings)), reader)
    grid = Grid(filename, _rows(_with_nicknames_quoted(text, separator), separator, filename), separator=separator)
    return read_rows([(grid, headers[separator])], reader, warnings)


def _with_nicknames_quoted(text: str, separator: str) -> str:
    """People type `"Slick" Sam` as it is, and tab-separated files are saved so. No well-formed cell looks like that."""
    end = f"\n{re.escape(separator)}"
    typed = re.compile(f'(?<![^{end}]) *+("[^"{end}]++")(?![{end}"]|\\Z)([^{end}]*+)')

    def well_formed(cell: re.Match[str]) -> str:
        return '"{}"'.format((cell[1] + cell[2]).replace('"', '""')) if cell[2].strip() else cell[1]

    return typed.sub(well_formed, text)


def _rows(text: str, separator: str, filename: str, strict: bool = True) -> Iterator[Row]:
    done = 0
    try:
        for row in csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict):
            yield [cell.strip("\0").strip() for cell in row]
            done += 1
    except csv.Error:
        raise Invalid(
            f'{filename}, row {done + 1}: A cell that starts with " must end with one. Inside it, write "" for ".'
        ) from None


def write_csv(rules: Ruleset, sheets: Sequence[Sheet], beside: Beside) -> bytes:
    """With no sheets, the header alone, to fill in. Excel needs the byte-order mark to know UTF-8."""
    kinds = dict.fromkeys(type(sheet) for sheet in sheets) or sheet_kinds(rules).values()
    own = dict.fromkeys(name for kind in kinds for name in fields_of(kind) if name not in fields_of(Sheet))
    more = dict.fromkeys(name for texts in beside.values() for name in texts)
    out = io.StringIO()
    writer = csv.DictWriter(out, ["id", "kind", "name", *own, "conditions", "notes", *more])
    writer.writeheader()
    for sheet in sheets:
        values = sheet.to_json()
        cells = {name: write_cell(field, values[name]) for name, field in stated_fields(rules, sheet).items()}
        cells |= {name: write_cell(Text(), text) for name, text in beside.get(sheet.id, {}).items()}
        writer.writerow({"id": sheet.id, "kind": sheet.kind, **cells})
    return out.getvalue().encode("utf-8-sig")
