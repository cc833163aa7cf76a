"""Reads sheets from CSV."""

import csv
import io
import re
from collections.abc import Iterator

from rulewright.common.errors import Invalid
from rulewright.transfer.raw_sheets import RawSheet, SheetReader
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
