"""The SQLite file itself: opening it safely, transactions, backups, and its errors in plain words."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

import msgspec

from rulewright.common.errors import Invalid, StorageError
from rulewright.store import schema

PATIENCE = 8.0
"""Seconds to wait for another program to finish with the file."""
CHECKED_WHEN_OPENED = 2_000_000
"""Bytes. Every page of a smaller file is checked on opening; a bigger one would slow each command."""

_RETRY_SECONDS = 0.01
_DAMAGED = "is damaged, and has been left as it is. Use a backup"
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that, and try again",
    sqlite3.SQLITE_FULL: "can't be saved, because the disk is full. Free some space, and try again",
    sqlite3.SQLITE_READONLY: "can't be saved: it or its folder is read-only, or it was moved. Check it, and try again",
    sqlite3.SQLITE_CANTOPEN: "can't be opened or saved. Check that you may write to it and to its folder",
    sqlite3.SQLITE_IOERR: "can't be read or saved. Check that the disk is connected and has room, and try again",
    sqlite3.SQLITE_NOTADB: "is not a Rulewright campaign, and has been left as it is",
}


class Database:
    """One connection, for one thread at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._address = address_of(path.resolve())
        self._connect()
        self._must_reconnect = not os.access(path, os.W_OK)
        """True until a write succeeds, because a connection that began read-only stays so."""

    @classmethod
    def open(cls, path: Path) -> "Database":
        """Open a campaign, bringing an older format up to date. Any other file is refused untouched."""
        if not os.path.isfile(path):  # noqa: PTH113 - unlike Path.is_file, this never raises
            raise StorageError(f"There is no campaign file at {path}. Make one with: rulewright new FILE --rules GAME")
        database = cls(path)
        try:
            if database._checked_format() < schema.FORMAT:
                database._migrate()
        except BaseException:
            database.close()
            raise
        return database

    @classmethod
    @contextmanager
    def create(cls, path: Path) -> Iterator["Database"]:
        """An empty campaign to fill. It appears at the path only once it is whole."""
        with _new_file(path) as draft, closing(cls(draft)) as database:
            database.path = path
            with database.explained():
                database.connection.executescript(
                    f"BEGIN; PRAGMA application_id = {schema.APPLICATION_ID}; PRAGMA user_version = {schema.FORMAT};"
                    f"{schema.TABLES} COMMIT;"
                )
            with database.transaction(write=True):
                yield database

    def close(self) -> None:
        self.connection.close()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        """A consistent read, or an atomic write. A nested transaction joins the outer one."""
        if self.connection.in_transaction:
            yield
            return
        if self._must_reconnect:
            stale = self.connection
            self._connect()
            stale.close()
            self._checked_format()
        with self._locked(write=write):
            yield
        if write:
            self._must_reconnect = False

    def execute(self, sql: str, *values: Any) -> sqlite3.Cursor:
        return self.connection.execute(sql, values)

    def one(self, sql: str, *values: Any) -> Any:
        """The first value of the first row, or None."""
        rows = self.execute(sql, *values).fetchall()
        return rows[0][0] if rows else None

    def backup(self, path: Path) -> None:
        """Copy the campaign to a new file. It is safe while others are writing."""
        with _new_file(path) as draft, self.transaction(), closing(Database(draft)) as copy:
            copy.path = path
            with copy.explained():
                self.connection.backup(copy.connection)

    def damaged(self, detail: object) -> StorageError:
        return StorageError(f"{self.path} {_DAMAGED}. ({str(detail)[:200]})")

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn SQLite's errors, and stored text that won't decode, into a message that names the file."""
        try:
            yield
        except sqlite3.Error as error:
            self._must_reconnect = True
            cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
            raise (StorageError(f"{self.path} {cause}.") if cause else self.damaged(error)) from error
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self.damaged(error) from error

    def _connect(self) -> None:
        # The default rollback journal keeps a campaign in one file, which people can copy or mail.
        with self.explained():
            self.connection = sqlite3.connect(
                self._address, timeout=_RETRY_SECONDS, uri=True, isolation_level=None, check_same_thread=False
            )

    @contextmanager
    def _locked(self, *, write: bool) -> Iterator[None]:
        with self.explained():
            try:
                self._retry_while_busy("BEGIN IMMEDIATE" if write else "BEGIN")
                self._retry_while_busy("PRAGMA schema_version")  # a reader takes its lock at its first read
                self.connection.execute(f"PRAGMA busy_timeout = {PATIENCE * 1000:.0f}")
                yield
                self.connection.execute("COMMIT")
            finally:
                self.connection.rollback()
                self.connection.execute(f"PRAGMA busy_timeout = {_RETRY_SECONDS * 1000:.0f}")

    def _retry_while_busy(self, sql: str) -> None:
        """Retry often. SQLite's own waits grow so long that a busy writer could keep the file for ever."""
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                self.connection.execute(sql).fetchall()
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise

    def _checked_format(self) -> int:
        with self._locked(write=False):
            if self.one("PRAGMA application_id") != schema.APPLICATION_ID:
                raise StorageError(f"{self.path} {_CAUSES[sqlite3.SQLITE_NOTADB]}.")
            found: int = self.one("PRAGMA user_version")
            if found > schema.FORMAT:
                raise StorageError(
                    f"{self.path} comes from a newer Rulewright (format {found}; this one reads up to "
                    f"{schema.FORMAT}), and has been left as it is. Upgrade Rulewright to open it."
                )
            size = self.path.stat().st_size
            if found < 1 or size % self.one("PRAGMA page_size"):
                raise self.damaged("it is cut short" if found >= 1 else "it has no format number")
            if size < CHECKED_WHEN_OPENED and (verdict := self.one("PRAGMA quick_check(1)")) != "ok":
                raise self.damaged(verdict.splitlines()[-1])
        with self.explained():
            # EXTRA also syncs the folder once the journal is gone, which is the moment that a commit counts.
            self._retry_while_busy("PRAGMA synchronous = EXTRA")
            self._retry_while_busy("PRAGMA fullfsync = ON")
        return found

    def _migrate(self) -> None:
        stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}"
        self.backup(self.path.with_name(f"{self.path.name}.{stamp}.backup"))
        with self.transaction(write=True):
            for step in schema.MIGRATIONS[self.one("PRAGMA user_version") - 1 :]:
                step(self.connection)
            self.execute(f"PRAGMA user_version = {schema.FORMAT}")


def address_of(path: PurePath) -> str:
    """A file's URI for SQLite. `Path.as_uri` is slow to import, and gives a Windows share a host, which is refused."""
    place = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file:///{place.removeprefix('/')}?mode=rw"


@contextmanager
def _new_file(path: Path) -> Iterator[Path]:
    """A draft to write, which takes the path if all goes well. It never replaces a file."""
    draft = path.parent / f".{os.urandom(6).hex()}.draft"
    try:
        if path.exists():
            raise FileExistsError
        draft.touch(exist_ok=False)
        try:
            yield draft
            path.touch(exist_ok=False)  # claims the name, if another program hasn't meanwhile
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except FileExistsError:
        raise Invalid(f"{path} already exists, and has been left as it is. Choose another name.") from None
    except OSError as error:
        raise StorageError(f"{path} can't be made: {error.strerror}. Choose a folder that you can write to.") from None
