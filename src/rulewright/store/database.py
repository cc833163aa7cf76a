"""The SQLite file itself: opening it safely, transactions, noticing what others do to it, and its errors in words."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakSet

import msgspec

from rulewright.common.errors import RulewrightError, StorageError
from rulewright.store import backup_files, backup_pictures, files, schema, tables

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
_OPEN: WeakSet["Database"] = WeakSet()


class _Stamp(NamedTuple):
    """What the file system says of a file. Any write to it changes this."""

    inode: tuple[int, int]
    size: int
    times: tuple[int, int]
    mode: int


class Database:
    """One connection, for one thread at a time."""

    connection: sqlite3.Connection

    def __init__(self, path: Path) -> None:
        self.path = path
        """What messages call the file."""
        self.file = path.resolve()
        self.generation = 0
        """Goes up whenever anyone else has written to the file. Whatever was read from it is then stale."""
        self.replacements = 0
        """Goes up when the file turns out to hold another history, as when a backup is copied over it."""
        self.after_commit: Callable[[], None] | None = None
        """Called once, if the transaction under way is saved."""
        self._last_event: tuple[int, int] | None = None
        self._must_reconnect = False
        self._stamp = _stamp(self.file)
        self._connect()
        _OPEN.add(self)

    @classmethod
    def open(cls, path: Path) -> "Database":
        """Open a campaign, bringing an older format up to date. Any other file is refused untouched."""
        if not os.path.isfile(path):  # noqa: PTH113 - unlike Path.is_file, this never raises
            raise StorageError(f"There is no campaign file at {path}. Make one with: rulewright new FILE --rules GAME")
        database = cls(path)
        try:
            database._prepare()
        except BaseException:
            database.close()
            raise
        files.remove_abandoned_drafts(database.file.parent)
        return database

    @classmethod
    @contextmanager
    def create(cls, path: Path) -> Iterator["Database"]:
        """An empty campaign to fill. It appears at the path only once it is whole."""
        with files.new_file(path) as draft, closing(cls(draft)) as database:
            database.path = path
            with database.explained():
                database.connection.executescript(
                    f"BEGIN; PRAGMA application_id = {schema.APPLICATION_ID}; PRAGMA user_version = {schema.FORMAT};"
                    f"{tables.TABLES} COMMIT;"
                )
            with database._locked(write=True):
                yield database

    def close(self) -> None:
        self.connection.close()
        _OPEN.discard(self)

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        """A consistent read, or an atomic write. A nested transaction joins the outer one."""
        if self.connection.in_transaction:
            yield
            return
        if write and _stamp(self.file) is None:
            self._put_back()
        if write and self._read_only:  # a connection that began read-only stays so
            self._must_reconnect = True
        self.refresh()
        try:
            with self._locked(write=write):
                yield
                last_event = self._read_last_event() if write else None
        finally:
            after_commit, self.after_commit = self.after_commit, None
        if write:
            self._last_event = last_event
            if (stamp := _stamp(self.file)) and self._is_ours(stamp):
                self._stamp = stamp
        if after_commit:
            after_commit()

    def execute(self, sql: str, *values: Any) -> sqlite3.Cursor:
        return self.connection.execute(sql, values)

    def one(self, sql: str, *values: Any) -> Any:
        """The first value of the first row, or None."""
        rows = self.execute(sql, *values).fetchall()
        return rows[0][0] if rows else None

    def refresh(self) -> None:
        """Connect afresh if anyone else has touched the file. SQLite's own cache can't tell a copy made over it.

        While the file is missing or unusable, the old connection stays open: it may be the last copy there is.
        """
        stamp = _stamp(self.file)
        if stamp is None or (stamp == self._stamp and not self._must_reconnect):
            return
        old, known = self.connection, self._last_event
        self._connect()
        try:
            self._prepare()
            with self._locked(write=False):
                replaced = known is not None and known != self._read_event(known[0])
        except BaseException:
            self.connection.close()
            self.connection, self._last_event = old, known
            raise
        with closing(old):
            if replaced and not self._is_ours(stamp):
                self._keep_replaced(old)
        if replaced:
            self.replacements += 1
        if stamp != self._stamp:
            self.generation += 1
        self._stamp, self._must_reconnect = stamp, False

    @property
    def lost(self) -> bool:
        """Whether the file that is open is no longer the one at its path."""
        return (stamp := _stamp(self.file)) is None or not self._is_ours(stamp)

    def copy_to(self, path: Path, check: Callable[["Database"], None] | None = None) -> None:
        """Copy the campaign to a new file, which appears only if `check` raises nothing. Others may be writing."""
        with files.new_file(path, self._mode) as draft, closing(Database(draft)) as copy:
            copy.path = path
            with self.transaction(), copy.explained():
                self.connection.backup(copy.connection)
            if check:
                copy.path = self.path  # whatever is wrong with the copy is wrong with the campaign
                check(copy)

    def rescue(self, path: Path, connection: sqlite3.Connection | None = None) -> None:
        """Copy what an open connection still holds, after its file was deleted or replaced."""
        with files.new_file(path, self._mode) as draft, closing(Database(draft)) as copy:
            copy.path = path
            with copy.explained():
                (connection or self.connection).backup(copy.connection)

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
        self._read_only = not files.may_write(self.file)
        # The default rollback journal keeps a campaign in one file, which people can copy or mail.
        with self.explained():
            self.connection = sqlite3.connect(
                files.address_of(self.file),
                timeout=_RETRY_SECONDS,
                uri=True,
                isolation_level=None,
                check_same_thread=False,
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

    def _prepare(self) -> None:
        """Make a new connection ready for use, or refuse its file."""
        if not any(other.file == self.file and other is not self for other in list(_OPEN)):
            files.set_aside_foreign_journal(self.file)
        with self._locked(write=False):
            found = self._checked_format()
            thinned = backup_pictures.are_missing(self.connection)
            self._last_event = self._read_last_event()
        with self.explained():
            # EXTRA also syncs the folder once the journal is gone, which is the moment that a commit counts.
            self._retry_while_busy("PRAGMA synchronous = EXTRA")
            self._retry_while_busy("PRAGMA fullfsync = ON")
        if found < schema.FORMAT:
            self._migrate()
        elif thinned:
            with self._making_whole():
                backup_pictures.fetch_back(self.connection, self.file)

    def _checked_format(self) -> int:
        if self.one("PRAGMA application_id") != schema.APPLICATION_ID:
            raise StorageError(f"{self.path} {_CAUSES[sqlite3.SQLITE_NOTADB]}.")
        found: int = self.one("PRAGMA user_version")
        if found > schema.FORMAT:
            raise StorageError(
                f"{self.path} comes from a newer Rulewright (format {found}; this one reads up to "
                f"{schema.FORMAT}), and has been left as it is. Upgrade Rulewright to open it."
            )
        size = stamp.size if (stamp := _stamp(self.file)) else 0
        if found < 1 or size % self.one("PRAGMA page_size"):
            raise self.damaged("it is cut short" if found >= 1 else "it has no format number")
        if size < CHECKED_WHEN_OPENED and (verdict := self.one("PRAGMA quick_check(1)")) != "ok":
            raise self.damaged(verdict.splitlines()[-1])
        return found

    def _migrate(self) -> None:
        from rulewright.store import migrations

        if not self._read_only:
            with self._locked(write=False):
                # Two programs may be opening the file at once, so each backup has a name of its own.
                self.copy_to(backup_files.backup_path(self.file, f"before-upgrade-{os.urandom(2).hex()}"))
        with self._making_whole():
            if (found := self.one("PRAGMA user_version")) < schema.FORMAT:
                migrations.upgrade_file(self.connection, found)
            self.execute(f"PRAGMA user_version = {schema.FORMAT}")
            self._last_event = self._read_last_event()

    @contextmanager
    def _making_whole(self) -> Iterator[None]:
        """A write on opening. A file that can't be written is left as it is, and read from a copy in memory."""
        if self._read_only:
            with closing(self.connection) as original, self.explained():
                self.connection = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
                original.backup(self.connection)
        with self._locked(write=True):
            yield
        self.execute(f"PRAGMA query_only = {self._read_only}")

    def _read_event(self, id: int | None) -> tuple[int, int] | None:
        """An event's id and a hash of it, by which to know later that the file still has the same history."""
        body = self.one("SELECT CAST(body AS BLOB) FROM events WHERE id = ?", id)
        return None if id is None or body is None else (id, hash(body))

    def _read_last_event(self) -> tuple[int, int] | None:
        return self._read_event(self.one("SELECT max(id) FROM events"))

    @property
    def _mode(self) -> int:
        """The file's permissions, or what they were when it was last there."""
        stamp = _stamp(self.file) or self._stamp
        return stamp.mode if stamp else 0o600

    def _is_ours(self, stamp: _Stamp) -> bool:
        return self._stamp is not None and stamp.inode == self._stamp.inode

    def _put_back(self) -> None:
        if not self.file.parent.is_dir():
            raise StorageError(f"{self.path} can't be saved, because its folder is gone. Put that back, and try again.")
        self.rescue(self.file)
        files.warn(f"{self.path} was deleted or moved while it was open, so it has been saved there again.")

    def _keep_replaced(self, old: sqlite3.Connection) -> None:
        if files.journal_of(self.file).exists():  # the old connection would take the new file's journal for its own
            return
        try:
            self.rescue(kept := backup_files.backup_path(self.file, "replaced"), old)
        except RulewrightError as error:
            files.warn(f"{self.path} was replaced while it was open, and what it held could not be kept. {error}")
        else:
            backup_files.remove_old_backups(self.file, "replaced", kept)
            files.warn(f"{self.path} was replaced while it was open. What it held is kept as {kept.name}.")


def _stamp(file: Path) -> _Stamp | None:
    try:
        found = file.stat()
    except OSError:
        return None
    return _Stamp((found.st_dev, found.st_ino), found.st_size, (found.st_mtime_ns, found.st_ctime_ns), found.st_mode)
