"""Reads sheets from files. It all works on bytes, so an upload is read just as a file is."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import PurePath
from typing import Any

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.text import assumed_encoding, check_size, decode, parse_toml
from rulewright.common.words import counted, id_from
from rulewright.core.ruleset import Ruleset
from rulewright.table.actions.committing import MAX_SHEETS
from rulewright.transfer.json_toml import parse_json, read_structured
from rulewright.transfer.raw_sheets import MAX_PROBLEMS_SHOWN, RawSheet, SheetReader
from rulewright.transfer.spreadsheets.csv_files import read_csv

MAX_BYTES = 10_000_000

FORMATS = {"csv": "text/csv", "toml": "application/toml", "json": "application/json"}
"""The formats, with their media types."""

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "windows-1252": "Western European (Windows)",
    "mac-roman": "Western European (Mac)",
    "cp850": "Western European (DOS)",
    "windows-1250": "Central European (Windows)",
    "windows-1251": "Cyrillic (Windows)",
    "windows-1253": "Greek (Windows)",
    "windows-1254": "Turkish (Windows)",
    "windows-1255": "Hebrew (Windows)",
    "windows-1256": "Arabic (Windows)",
    "windows-1257": "Baltic (Windows)",
    "cp874": "Thai (Windows)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
}
"""Encodings to offer. Any that Python knows can be named."""

_NAME_ENCODING = "undo the import and name the encoding: --encoding in the terminal, or Encoding in the browser."
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")

Sheets = dict[str, dict[str, Any]]
"""Sheets by id, as the protocol's `add` takes them and its `show` gives them."""


def format_of(filename: str) -> str:
    """The format that a file's name says it has."""
    ending = PurePath(filename).suffix.lower().lstrip(".")
    if ending in ("tsv", "tab", "txt"):
        return "csv"
    if ending not in FORMATS:
        raise Invalid(f"{filename} must end in .csv, .toml or .json. Sheets can also be imported from .xlsx and .ods.")
    return ending


def read_sheets(
    rules: Ruleset, data: bytes, filename: str, taken_ids: Iterable[str] = (), encoding: str = ""
) -> tuple[Sheets, list[str]]:
    """Every sheet in a file, checked, and warnings to show. If any is wrong, the error says where each one is."""
    check_size(data, filename, MAX_BYTES)
    reader, warnings = SheetReader(rules), list[str]()
    if not data:
        raise Invalid(f"{filename} is empty.")
    if filename.lower().endswith(_WORKBOOKS):
        from rulewright.transfer.spreadsheets.workbooks import read_workbook

        return _checked(read_workbook(data, filename, reader, warnings), filename, reader, taken_ids, warnings)
    format = format_of(filename)
    text, assumed = decode(data, filename, encoding)
    if not text.strip():
        raise Invalid(f"{filename} is empty.")
    notice = f"{assumed_encoding(filename, assumed, text)} If that is wrong, {_NAME_ENCODING}" if assumed else ""
    try:
        if format == "csv":
            raws = read_csv(text, filename, reader, warnings)
        else:
            raws = read_structured((parse_toml if format == "toml" else parse_json)(text, filename), filename, reader)
        sheets, warnings = _checked(raws, filename, reader, taken_ids, warnings)
    except Invalid as error:
        raise Invalid(f"{error}\n{notice}".rstrip()) from None
    return sheets, [notice, *warnings] if notice else warnings


def _checked(
    found: Iterator[RawSheet], filename: str, reader: SheetReader, taken_ids: Iterable[str], warnings: list[str]
) -> tuple[Sheets, list[str]]:
    raws = list(islice(found, MAX_SHEETS + 1))
    if not raws:
        raise Invalid(f"{filename} has no sheets in it.")
    if len(raws) > MAX_SHEETS:
        raise TooBig(f"{filename} has more than {MAX_SHEETS:,} sheets, the most that a campaign holds.")

    ids, sheets, problems = _Ids(raws, taken_ids), Sheets(), []
    for raw in raws:
        try:
            if raw.problem:
                raise Invalid(raw.problem)
            id, about_id = ids.given(raw, reader) if "id" in raw.values else ids.made(raw, reader)
            sheet, about_sheet = reader.sheet(raw, id)
        except Invalid as error:
            problems.append(str(error))
        else:
            sheets[id] = sheet.to_json()
            warnings += [f"{raw.where} ({sheet.name}): {warning}" for warning in about_id + about_sheet]
    if problems:
        if (more := len(problems) - MAX_PROBLEMS_SHOWN) > 0:
            problems[MAX_PROBLEMS_SHOWN:] = [f"And {counted(more, 'more sheet')}."]
        raise Invalid("\n".join(problems))
    return sheets, warnings


class _Ids:
    """Finds each sheet its id, with any warning."""

    def __init__(self, raws: Iterable[RawSheet], taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self._spoken_for = {str(raw.values["id"]) for raw in raws if "id" in raw.values}
        self._tries = Counter[str]()

    def given(self, raw: RawSheet, reader: SheetReader) -> tuple[str, list[str]]:
        """An id that the file gives must be free."""
        id = raw.value(reader.fields["id"])
        if id in self._taken:
            raise raw.error("id", f"the id {id!r} is in use. Choose another, or remove the sheet that has it.")
        self._taken.add(id)
        return id, []

    def made(self, raw: RawSheet, reader: SheetReader) -> tuple[str, list[str]]:
        """An id made from a name is numbered until it is free."""
        name = raw.value(reader.fields["name"]) if "name" in raw.values else ""
        if not name.strip():
            raise raw.error("name", "a sheet needs a name or an id.")
        id = usual = id_from(name)
        while id in self._taken or id in self._spoken_for:
            self._tries[usual] += 1
            id = f"{usual}_{self._tries[usual] + 1}"
        self._taken.add(id)
        return id, [] if id == usual else [f"The id {usual!r} is in use, so this one is {id!r}."]
