"""A whole campaign as JSON, and back again. Tokens live outside the log, so no export holds one."""

from hashlib import sha256
from pathlib import Path
from sqlite3 import IntegrityError
from typing import Any

from msgspec import DecodeError, Raw, Struct, json

from rulewright.common.errors import Invalid
from rulewright.common.text import check_size, decode
from rulewright.store import FORMAT, Store
from rulewright.store.database import Database
from rulewright.store.migrations import upgraded
from rulewright.store.pictures import KeptPicture
from rulewright.table import Campaign

MAX_EXPORT_BYTES = 1_000_000_000

_MARK = "rulewright-campaign"


class _Heading(Struct):
    format: Any = None
    version: Any = None


class _Export(_Heading, kw_only=True, forbid_unknown_fields=True):
    """The events and pictures are the campaign. The rest is what they add up to, for people and programs to read."""

    title: str
    rules: dict[str, Any]
    sheets: dict[str, Any]
    events: list[Raw]
    pictures: list[KeptPicture] = []
    checksum: str = ""

    def digest(self) -> str:
        """Of the values and not the bytes, so that indenting the file again or saving it as UTF-16 does no harm."""
        digest = sha256(json.encode([self.title, self.rules, self.sheets], order="sorted"))
        for event in self.events:
            digest.update(json.encode(json.decode(event), order="sorted"))
        for picture in self.pictures:
            digest.update(json.encode(picture))
        return digest.hexdigest()


def export_campaign(campaign: Campaign) -> bytes:
    """Everything that has happened, the GM's secrets too, with one event a line."""
    with campaign.session(write=False) as session:
        export = _Export(
            format=_MARK,
            version=FORMAT,
            title=campaign.title,
            rules=json.decode(json.encode(campaign.view().choice)),
            sheets=session.view().stored_sheets(),
            events=[Raw(b"\n" + json.encode(entry)) for entry in session.store.entries()],
            pictures=list(session.store.pictures),
        )
    export.checksum = export.digest()
    return json.encode(export) + b"\n"


def restore_campaign(data: bytes, filename: str, path: Path) -> None:
    """Make a new campaign file from an export. If anything is wrong, no file is made."""
    check_size(data, filename, MAX_EXPORT_BYTES)
    try:
        export = _read(decode(data, filename)[0], filename)
    except (DecodeError, RecursionError) as error:
        raise _damaged(filename, error) from None
    with Database.create(path) as database:
        _fill(Store(database), export, filename)


def _read(text: str, filename: str) -> _Export:
    heading = json.decode(text, type=_Heading) if text.lstrip().startswith("{") else _Heading()
    if heading.format != _MARK:
        raise Invalid(f"{filename} is not an exported campaign. For a file of sheets, use import.")
    if type(heading.version) is int and heading.version > FORMAT:
        raise Invalid(f"{filename} comes from a newer Rulewright. Upgrade Rulewright to restore it.")
    export = json.decode(text, type=_Export)
    if export.version not in range(1, FORMAT + 1) or export.checksum != export.digest():
        raise _damaged(filename, "it was changed after it was exported")
    return export


def _fill(store: Store, export: _Export, filename: str) -> None:
    """The checksum has caught any accident. These checks are for a file that another program wrote."""
    try:
        for entry in upgraded(lambda: (json.decode(each, type=dict) for each in export.events), export.version):
            store.insert(entry)
        for picture in export.pictures:
            store.pictures.keep(picture)
        if problems := store.problems():
            raise _damaged(filename, problems[0])
        Campaign(store).rules  # noqa: B018 - what opening it will do
    except (DecodeError, IntegrityError, OverflowError, LookupError, TypeError, AttributeError) as error:
        raise _damaged(filename, error) from None


def _damaged(filename: str, detail: object) -> Invalid:
    return Invalid(
        f"{filename} is damaged, so nothing was restored: {str(detail).rstrip('.')[:200]}. Use another copy."
    )
