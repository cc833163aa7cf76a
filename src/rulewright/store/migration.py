"""From format 1, which kept whole records, to format 2, which keeps fields. No rule runs."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import Any
from zlib import adler32, crc32

from msgspec import convert, json

from rulewright.store.changes import SECRET, difference, digest_at, secrets_between
from rulewright.store.events import PERMANENT, Entry, Event

ACTOR_INDEXES = (
    "CREATE INDEX by_actor ON events (actor, since)",
    "CREATE INDEX by_starter ON events (starter, since)",
)

_MASK = "@mask/"
"""Format 1 kept, before a record's key, the whole record as players last saw it."""


def to_format_2(connection: sqlite3.Connection) -> None:
    """Rewrite a campaign's events and secrets in place."""
    for column in ("actor", "starter"):
        connection.execute(f"ALTER TABLE events ADD COLUMN {column} TEXT NOT NULL DEFAULT ''")
    upgrade = _Upgrade()
    for (id,) in connection.execute("SELECT id FROM events ORDER BY id").fetchall():
        (body,) = connection.execute("SELECT body FROM events WHERE id = ?", (id,)).fetchone()
        event = upgrade.event(json.decode(body, type=dict))
        connection.execute("UPDATE events SET actor = ?, body = ? WHERE id = ?", (event.actor, _text(event), id))
    for statement in ACTOR_INDEXES:
        connection.execute(statement)
    connection.execute("DELETE FROM records WHERE key GLOB ?", (_MASK + "*",))
    secrets = [(key, _text(body)) for key, body in upgrade.records.items() if key.startswith(SECRET) and body]
    connection.executemany("INSERT INTO records VALUES (?, ?)", secrets)


def upgraded(entries: Iterable[dict[str, Any]]) -> Iterator[Entry]:
    """The entries of an export in format 1."""
    upgrade = _Upgrade()
    for entry in entries:
        yield convert(entry | {"event": upgrade.event(entry["event"])}, Entry)


def format_1_digest(value: Any) -> str:
    """How format 1 remembered the request that used a key. The request itself is gone, so this can't be redone."""
    data = json.encode(value, order="sorted")
    return f"{crc32(data):08x}{adler32(data):08x}"


class _Upgrade:
    """Follows the log from its start, since each event is rewritten from the records as it found them."""

    def __init__(self) -> None:
        self.records: dict[str, Any] = {}
        self._masks: dict[str, Any] = {}

    def event(self, old: dict[str, Any]) -> Event:
        event = convert(old | {"read": {}, "hidden": old.get("veiled", [])}, Event)
        event.read = {key: self._fields_read(event, key) for key in old.get("read", ())}
        if event.targets:
            event.story = ""  # it is told from its targets
        bodies = self._bodies_after(event)
        changed = {key: body for key, body in bodies.items() if body != self.records.get(key)}
        event.changes = {key: difference(key, self.records.get(key), body) for key, body in changed.items()}
        if event.kind not in PERMANENT:
            event.digest = digest_at(self.records.get, event.needs())
        self.records |= changed
        return event

    def _fields_read(self, event: Event, key: str) -> list[str]:
        """Format 1 didn't say which, so it is all of them, except where that is known to be too many."""
        if key[0] == "@" or event.kind == "hide":
            return []
        if event.action in ("write-notes", "rename"):
            return ["name"]
        return [name for name in self.records.get(key) or () if name not in ("kind", "notes")]

    def _bodies_after(self, event: Event) -> dict[str, Any]:
        bodies = {key: after for key, (_, after) in event.changes.items() if not key.startswith(_MASK)}
        for key in dict.fromkeys(key.removeprefix(_MASK) for key in event.changes):
            bodies |= dict.fromkeys(self._secrets(key, self.records.get(key)))
            if _MASK + key in event.changes:
                self._masks[key] = event.changes[_MASK + key][1]
            bodies |= self._secrets(key, bodies.get(key, self.records.get(key)))
        return bodies

    def _secrets(self, key: str, true: Any) -> dict[str, Any]:
        mask = self._masks.get(key)
        return secrets_between(key, true, mask["seen"]) if mask else {}


def _text(value: Any) -> str:
    return json.encode(value).decode()
