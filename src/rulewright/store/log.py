"""Reads and appends events, keeping the current records beside them."""

import zlib
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec import json

from rulewright.store.database import Database
from rulewright.store.events import BOOKKEEPING, Entry, Event

_ENTRY = """
    SELECT body, shown, since, undone_by, EXISTS (
        SELECT 1 FROM events AS later INDEXED BY amendments WHERE later.amends = events.id AND later.since NOTNULL
    )
    FROM events
"""


class Store:
    """A campaign's log. Call its methods inside `transaction()`."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.private = Private(database)
        self._records: tuple[tuple[int, int], dict[str, Any]] | None = None

    @classmethod
    def open(cls, path: Path) -> "Store":
        return cls(Database.open(path))

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        try:
            with self.database.transaction(write=write):
                yield
        except BaseException:
            self._records = None  # they may include an event that was rolled back
            raise

    def records(self) -> dict[str, Any]:
        """The current records by key, oldest first. They are cached, so don't change them."""
        latest = (self.database.generation, self.last_id())
        if self._records is None or self._records[0] != latest:
            rows = self.database.execute("SELECT key, body FROM records WHERE body NOTNULL ORDER BY rowid")
            self._records = (latest, {key: json.decode(body) for key, body in rows})
        return self._records[1]

    def last_id(self) -> int:
        return int(self.database.one("SELECT max(id) FROM events") or 0)

    def last_shown(self) -> int:
        return int(self.database.one("SELECT max(shown) FROM events") or 0)

    def append(self, event: Event) -> Entry:
        """Number an event, and apply its changes. An undo or redo also moves its targets out of or into effect."""
        event.id = self.last_id() + 1
        undoable = event.kind not in BOOKKEEPING and not event.targets
        entry = Entry(event, None if event.secret else self.last_shown() + 1, event.id if undoable else None)
        self.insert(entry)
        standing = (None, event.id) if event.kind == "undo" else (event.id, None)
        for target in event.targets:
            self.database.execute("UPDATE events SET since = ?, undone_by = ? WHERE id = ?", *standing, target)
        return entry

    def entry(self, number: int, *, shown: bool = False) -> Entry | None:
        """An event by its id, or by the number that players know it by."""
        return next(self._select(f"WHERE {'shown' if shown else 'id'} = ?", number), None)

    def entries(
        self,
        after: int = -1,
        before: int | None = None,
        limit: int = -1,
        *,
        shown: bool = False,
        bookkeeping: bool = True,
        newest_first: bool = False,
    ) -> Iterator[Entry]:
        """Events in order. With `shown`, only those that players see, and by their numbers."""
        number = "shown" if shown else "id"
        return self._select(
            f"WHERE {number} > ? AND {number} < ? AND bookkeeping <= ? "
            f"ORDER BY {number} {'DESC' if newest_first else ''} LIMIT ?",
            *(after, 2**62 if before is None else before, bookkeeping, limit),
        )

    def in_effect(self) -> Iterator[Entry]:
        """The events in effect, latest first."""
        return self._select("WHERE since NOTNULL ORDER BY since DESC, id DESC")

    def in_effect_after(self, entry: Entry) -> Iterator[Entry]:
        """The events that came into effect after this one, earliest first."""
        where = "INDEXED BY in_effect WHERE since >= ? AND (since > ? OR id > ?) ORDER BY since, id"
        return self._select(where, entry.since, entry.since, entry.event.id)

    def undone(self) -> Iterator[Entry]:
        """The events that are undone, most recently undone first."""
        return self._select("WHERE undone_by NOTNULL ORDER BY undone_by DESC, id DESC")

    def reply(self, actor: str, key: str) -> tuple[str, Any] | None:
        """The digest of the request that first used this key, and the reply that it got."""
        rows = self.database.execute("SELECT request, reply FROM replies WHERE actor = ? AND key = ?", actor, key)
        for request, reply in rows.fetchall():
            try:
                return request, json.decode(zlib.decompress(reply))
            except zlib.error as error:
                raise self.database.damaged(error) from error
        return None

    def keep_reply(self, actor: str, key: str, request: str, reply: Any) -> None:
        packed = zlib.compress(json.encode(reply))
        self.database.execute("INSERT INTO replies VALUES (?, ?, ?, ?)", actor, key, request, packed)

    def problems(self) -> list[str]:
        """Whatever is wrong with the file's pages, or differs between the log and the current records."""
        found = [verdict for (verdict,) in self.database.execute("PRAGMA integrity_check(5)") if verdict != "ok"]
        replayed: dict[str, Any] = {}
        expected = 0
        for entry in self.entries():
            event = entry.event
            if event.id != expected:
                found.append(f"Event {expected} is missing.")
            expected = event.id + 1
            for key, (before, after) in event.changes.items():
                if replayed.get(key) != before:
                    found.append(f"Event {event.id} found {key} different from how the log had left it.")
                replayed[key] = after
        self._records = None
        records = self.records()
        differing = (key for key in {**replayed, **records} if replayed.get(key) != records.get(key))
        return found + [f"{key} is not what the log adds up to." for key in differing]

    def insert(self, entry: Entry) -> None:
        """Store an event just as it is given."""
        event, execute = entry.event, self.database.execute
        row = (event.id, entry.shown, entry.since, entry.undone_by, event.amends, event.kind in BOOKKEEPING)
        execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)", *row, _text(event))
        for key, (_, after) in event.changes.items():
            if after is None and event.kind in BOOKKEEPING:  # never undone, so it needs no place kept
                execute("DELETE FROM records WHERE key = ?", key)
                continue
            body = None if after is None else _text(after)
            execute("INSERT INTO records VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET body = excluded.body", key, body)

    def _select(self, where: str, *values: Any) -> Iterator[Entry]:
        cursor = self.database.execute(_ENTRY + where, *values)
        try:
            for body, shown, since, undone_by, amended in cursor:
                yield Entry(json.decode(body, type=Event), shown, since, undone_by, bool(amended))
        finally:
            cursor.close()  # a half-read cursor would hold the file's lock


class Private(MutableMapping[str, Any]):
    """JSON values that live in the file, but outside the log and every export."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def __getitem__(self, key: str) -> Any:
        if (body := self._database.one("SELECT body FROM private WHERE key = ?", key)) is None:
            raise KeyError(key)
        return json.decode(body)

    def __setitem__(self, key: str, value: Any) -> None:
        self._database.execute("INSERT OR REPLACE INTO private VALUES (?, ?)", key, _text(value))

    def __delitem__(self, key: str) -> None:
        if not self._database.execute("DELETE FROM private WHERE key = ?", key).rowcount:
            raise KeyError(key)

    def __iter__(self) -> Iterator[str]:
        return iter([key for (key,) in self._database.execute("SELECT key FROM private")])

    def __len__(self) -> int:
        return sum(1 for _ in self)


def _text(value: Any) -> str:
    return json.encode(value).decode()
