"""Sheets in and out of files. It all works on bytes, so an upload is read just as a file is."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import PurePath
from typing import Any

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.text import check_size, decode, parse_toml
from rulewright.common.words import counted, id_from, unknown
from rulewright.core.ruleset import Ruleset
from rulewright.table.playing import MAX_SHEETS
from rulewright.transfer.json_toml import parse_json, read_structured, write_json, write_toml
from rulewright.transfer.raw_sheets import MAX_PROBLEMS_SHOWN, RawSheet, SheetReader
from rulewright.transfer.spreadsheets import read_csv, write_csv

MAX_BYTES = 10_000_000

FORMATS = {"csv": "text/csv", "toml": "application/toml", "json": "application/json"}
"""The formats, with their media types."""

Sheets = dict[str, dict[str, Any]]
"""Sheets by id, as the protocol's `add` takes them and its `show` gives them."""


def format_of(filename: str) -> str:
    """The format that a file's name says it has."""
    ending = PurePath(filename).suffix.lower().lstrip(".")
    if ending in ("tsv", "tab", "txt"):
        return "csv"
    if ending not in FORMATS:
        raise Invalid(f"{filename} must end in .csv, .toml or .json. In a spreadsheet, choose Save As, then CSV.")
    return ending


def read_sheets(rules: Ruleset, data: bytes, filename: str, taken_ids: Iterable[str] = ()) -> tuple[Sheets, list[str]]:
    """Every sheet in a file, checked, and warnings to show. If any is wrong, the error says where each one is."""
    format = format_of(filename)
    check_size(data, filename, MAX_BYTES)
    text, assumed = decode(data, filename)
    warnings = [f"{filename} was read as {assumed}. If names look wrong, save it as UTF-8."] if assumed else []
    if not text.strip():
        raise Invalid(f"{filename} is empty.")
    reader = SheetReader(rules)
    raws = list(islice(_raw_sheets(text, filename, format, reader, warnings), MAX_SHEETS + 1))
    if not raws:
        raise Invalid(f"{filename} has no sheets in it.")
    if len(raws) > MAX_SHEETS:
        raise TooBig(f"{filename} has more than {MAX_SHEETS:,} sheets, the most that a campaign holds.")

    ids, sheets, problems = _Ids(raws, taken_ids), Sheets(), []
    for raw in raws:
        try:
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


def _raw_sheets(text: str, filename: str, format: str, reader: SheetReader, warnings: list[str]) -> Iterator[RawSheet]:
    if format == "csv":
        return read_csv(text, filename, reader, warnings)
    parse = parse_toml if format == "toml" else parse_json
    return read_structured(parse(text, filename), filename, reader)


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


def write_sheets(rules: Ruleset, sheets: Mapping[str, Mapping[str, Any]], format: str) -> bytes:
    """A file of sheets that `read_sheets` reads back exactly."""
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    checked = [rules.read_sheet(id, fields) for id, fields in sheets.items()]
    return {"csv": write_csv, "toml": write_toml, "json": write_json}[format](rules, checked)
