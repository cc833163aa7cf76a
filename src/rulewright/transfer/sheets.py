"""Sheets in and out of files. It all works on bytes, so an upload is read just as a file is."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import PurePath
from typing import Any

from rulewright.catalog.documents import check_size, decode, parse_toml
from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import counted, id_from, unknown
from rulewright.core.ruleset import Ruleset
from rulewright.table.playing import MAX_SHEETS
from rulewright.transfer.entries import MAX_PROBLEMS_SHOWN, Entry, Forms
from rulewright.transfer.spreadsheets import read_csv, write_csv
from rulewright.transfer.structured import parse_json, read_structured, write_json, write_toml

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
    text, warnings = decode(data, filename)
    if not text.strip():
        raise Invalid(f"{filename} is empty.")
    forms = Forms(rules)
    entries = list(islice(_entries(text, filename, format, forms, warnings), MAX_SHEETS + 1))
    if not entries:
        raise Invalid(f"{filename} has no sheets in it.")
    if len(entries) > MAX_SHEETS:
        raise TooBig(f"{filename} has more than {MAX_SHEETS:,} sheets, the most that a campaign holds.")

    ids, sheets, problems = _Ids(entries, taken_ids), Sheets(), []
    for entry in entries:
        try:
            id, about_id = ids.given(entry, forms) if "id" in entry.values else ids.made(entry, forms)
            sheet, about_sheet = forms.sheet(entry, id)
        except Invalid as error:
            problems.append(str(error))
        else:
            sheets[id] = sheet.to_json()
            warnings += [f"{entry.where} ({sheet.name}): {warning}" for warning in about_id + about_sheet]
    if problems:
        more = len(problems) - MAX_PROBLEMS_SHOWN
        raise Invalid("\n".join(problems[:MAX_PROBLEMS_SHOWN] + [f"And {counted(more, 'more sheet')}."] * (more > 0)))
    return sheets, warnings


def _entries(text: str, filename: str, format: str, forms: Forms, warnings: list[str]) -> Iterator[Entry]:
    if format == "csv":
        return read_csv(text, filename, forms, warnings)
    parse = parse_toml if format == "toml" else parse_json
    return read_structured(parse(text, filename), filename, forms)


class _Ids:
    """Finds each entry its id, with any warning."""

    def __init__(self, entries: Iterable[Entry], taken: Iterable[str]) -> None:
        self._taken = set(taken)
        self._spoken_for = {str(entry.values["id"]) for entry in entries if "id" in entry.values}
        self._tries = Counter[str]()

    def given(self, entry: Entry, forms: Forms) -> tuple[str, list[str]]:
        """An id that the file gives must be free."""
        id = entry.value(forms.fields["id"])
        if id in self._taken:
            raise entry.error("id", f"the id {id!r} is in use. Choose another, or remove the sheet that has it.")
        self._taken.add(id)
        return id, []

    def made(self, entry: Entry, forms: Forms) -> tuple[str, list[str]]:
        """An id made from a name is numbered until it is free."""
        name = entry.value(forms.fields["name"]) if "name" in entry.values else ""
        if not name.strip():
            raise entry.error("name", "a sheet needs a name or an id.")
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
