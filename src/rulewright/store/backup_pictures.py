"""Keeps ten backups from holding ten copies of each picture.

The newest backup is whole. An older one gives up the pictures that both have, and fetches them back when opened.
"""

import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from rulewright.store import files
from rulewright.store.backup_files import backups_of

KIND = "evening"
"""The kind of backup that does so."""

_CAMPAIGN = "pictures are with"
"""In `private`, while pictures are missing: where the campaign was when they were given up."""


def leave_to(newest: Path, campaign: Path) -> None:
    """Thin a campaign's other backups. One that can't be thinned stays whole."""
    for file in backups_of(campaign, KIND):
        with suppress(sqlite3.Error, OSError):
            if file != newest:
                before = file.stat()
                if _thin(file, newest, campaign):
                    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))  # backups are ordered by their times


def are_missing(connection: sqlite3.Connection) -> bool:
    return bool(connection.execute("SELECT 1 FROM private WHERE key = ?", [_CAMPAIGN]).fetchall())


def fetch_back(connection: sqlite3.Connection, file: Path) -> None:
    """Look beside this file, and where the campaign was. The caller has begun a transaction."""
    for (place,) in connection.execute("SELECT body FROM private WHERE key = ?", [_CAMPAIGN]).fetchall():
        was = Path(os.fsdecode(place))
        missing = {id for (id,) in connection.execute("SELECT id FROM pictures WHERE data ISNULL")}
        for source in (each for folder in dict.fromkeys([file.parent, was.parent]) for each in _sources(folder, was)):
            if missing and source != file:
                missing -= _copy(missing, source, connection)
        if missing:
            files.warn(
                f"{len(missing):,} of the pictures of {file} are kept in the newest backup of {was.name}, which is not "
                "at hand. Put that in the same folder, and open this one again."
            )
        else:
            connection.execute("DELETE FROM private WHERE key = ?", [_CAMPAIGN])


def _sources(folder: Path, campaign: Path) -> list[Path]:
    """Going back renames campaigns and backups. A picture's id is its digest, so any file that has it will do."""
    names = (
        it for it in files.names_in(folder) if any(part in it for part in (campaign.stem, ".rulewright", ".backup"))
    )
    return [folder / name for name in sorted(names, reverse=True) if (folder / name).is_file()]


def _thin(file: Path, newest: Path, campaign: Path) -> bool:
    with closing(_connect(file)) as backup:
        backup.execute("PRAGMA secure_delete = OFF")  # or each picture would be written once more, as zeros
        backup.execute("ATTACH ? AS newest", [files.address_of(newest)])
        with backup:
            same = "SELECT 1 FROM newest.pictures AS kept WHERE kept.id = old.id AND kept.data = old.data"
            empty = "UPDATE main.pictures AS old SET thumbnail = NULL, data = NULL"
            if not backup.execute(f"{empty} WHERE data NOTNULL AND EXISTS ({same})").rowcount:
                return False
            backup.execute("REPLACE INTO main.private VALUES (?, ?)", [_CAMPAIGN, os.fsencode(campaign)])
        with suppress(sqlite3.Error):  # the space is then won back the next time
            backup.execute("VACUUM main")
    return True


def _copy(ids: set[str], source: Path, connection: sqlite3.Connection) -> set[str]:
    """Gives the ids that the source had."""
    found = set()
    with suppress(sqlite3.Error), closing(_connect(source, "ro")) as other:
        for id in ids:
            for row in other.execute("SELECT thumbnail, data, id FROM pictures WHERE id = ? AND data NOTNULL", [id]):
                connection.execute("UPDATE pictures SET thumbnail = ?, data = ? WHERE id = ?", row)
                found.add(id)
    return found


def _connect(file: Path, mode: str = "rw") -> sqlite3.Connection:
    return sqlite3.connect(files.address_of(file, mode), uri=True, timeout=1)
