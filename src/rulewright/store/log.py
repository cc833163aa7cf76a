"""Reads and appends events, keeping the current records beside them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import inf
from pathlib import Path
from typing import Any

from msgspec import json

from rulewright.store.changes import applied, holds
from rulewright.store.database import Database
from rulewright.store.events import PERMANENT, Entry, Event
from rulewright.store.numbering import Numbering
from rulewright.store.pictures import Pictures
from rulewright.store.private import Private, Replies
from rulewright.store.tables import INSERT_EVENT, event_row

Groups = dict[str, dict[str, Any]]
"""Records as `group_of` sorts them, oldest first. These are shared, so a change replaces a group with a copy."""

ORDER = "@order/"
"""A group that is not stored: the keys of the game's records, oldest first, with those that have been removed."""

_ENTRY = """
    SELECT body, revised, redoable, shown, since, undone_by, EXISTS (
        SELECT 1 FROM events AS later INDEXED BY amendments WHERE later.amends = events.id AND later.since NOTNULL
    ), place
    FROM events
"""
_EVENT = json.Decoder(Event)
_HERS = "(shown NOTNULL OR EXISTS (SELECT 1 FROM whispers WHERE player = ? AND event = events.id))"
_LISTED = "(SELECT value FROM json_each(?))"


def group_of(key: str) -> tuple[str, str]:
    """A record's group and its name there: ("@player/", id) for a player, and ("", key) for a game's record."""
    if key[0] != "@":
        return "", key
    prefix, slash, name = key.partition("/")
    return prefix + slash, name


class Store:
    """A campaign's log. Call its methods inside `transaction()`."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.private, self.replies = Private(database), Replies(database)
        self.pictures = Pictures(database)
        self.groups: Groups = {}
        """What `records` last gave."""
        self.cache: dict[str, Any] = {}
        """For whoever decodes the records, so that it is done once for each."""
        self._version: tuple[int, int] | None = None

    @classmethod
    def open(cls, path: Path) -> "Store":
        return cls(Database.open(path))

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        before = self._version
        try:
            with self.database.transaction(write=write):
                yield
        except BaseException:
            if self._version != before:  # the records may include an event that was rolled back
                self._version = None
            raise

    def records(self) -> Groups:
        """The current records."""
        version = (self.database.generation, self.last_id())
        if version != self._version:
            groups: Groups = {ORDER: {}}
            for key, body in self.database.execute("SELECT key, body FROM records ORDER BY rowid"):
                group, name = group_of(key)
                if not group:
                    groups[ORDER][key] = True
                if body is not None:
                    groups.setdefault(group, {})[name] = json.decode(body)
            self.groups, self._version = groups, version
        return self.groups

    def last_id(self) -> int:
        return int(self.database.one("SELECT max(id) FROM events") or 0)

    def last_shown(self) -> int:
        return int(self.database.one("SELECT max(shown) FROM events") or 0)

    def append(self, event: Event) -> Entry:
        """Number an event, and apply its changes. Any events that it takes back or restores are marked so."""
        event.id = self.last_id() + 1
        shown, since = None if event.secret else self.last_shown() + 1, None if event.kind in PERMANENT else event.id
        entry = Entry(event, shown, since, place=event.id, redoable=event.kind == "undo")
        self.insert(entry)
        out, back = (event.targets, event.swapped) if event.kind == "undo" else (event.swapped, event.targets)
        for ids, standing in ((out, (None, event.id)), (back, (event.id, None))):
            if ids:
                update = f"UPDATE events SET since = ?, undone_by = ? WHERE id IN {_LISTED}"
                self.database.execute(update, *standing, _text(ids))
        return entry

    def revise(self, entry: Entry) -> None:
        """Store an entry's new place in the story, the changes that it now accounts for, and if it can be redone."""
        revised = None if entry.revised in (None, entry.event) else _text(entry.revised)
        update = "UPDATE events SET place = ?, revised = ?, redoable = ? WHERE id = ?"
        self.database.execute(update, entry.place, revised, entry.redoable, entry.event.id)

    def insert(self, entry: Entry) -> None:
        """Store an event just as it is given."""
        event, execute, old = entry.event, self.database.execute, self.records()
        execute(INSERT_EVENT, *event_row(entry))
        for player in event.to if entry.shown is None else ():
            self.numbering(player).note_whisper(event.id)
        groups = old | {group: dict(old.get(group, ())) for group in {group_of(key)[0] for key in event.changes}}
        made = [key for key, (before, _) in event.changes.items() if before is None and key[0] != "@"]
        back = [key for key in made if key in old[ORDER]]
        if made:
            groups[ORDER] = old[ORDER] | dict.fromkeys(made, True)
        if back and not (event.targets or event.secret):  # a new record, and the old one's place may have been a secret
            execute(f"DELETE FROM records WHERE key IN {_LISTED}", _text(back))
        for key, change in event.changes.items():
            group, name = group_of(key)
            body = groups[group][name] = applied(key, groups[group].get(name), *change)
            if body is None:
                del groups[group][name]
            if body is None and group:
                execute("DELETE FROM records WHERE key = ?", key)
            else:
                upsert = "INSERT INTO records VALUES (?, ?) ON CONFLICT (key) DO UPDATE SET body = excluded.body"
                execute(upsert, key, None if body is None else _text(body))
        self.groups, self._version = groups, None if back else (self.database.generation, event.id)

    def numbering(self, player: str) -> Numbering:
        """A player's, or with "", the GM's."""
        return Numbering(self.database, player)

    def entry(self, number: int, player: str = "") -> Entry | None:
        """An event by its id, or by the number that a player knows it by."""
        return next(self._select("WHERE id = ?", self.numbering(player).id_of(number)), None)

    def entries(
        self,
        after: int = -1,
        before: int | None = None,
        limit: int = -1,
        *,
        player: str = "",
        bookkeeping: bool = True,
        newest_first: bool = False,
        mentioning: str = "",
        sieve: Callable[[str], bool] | None = None,
        most_bytes: float = inf,
    ) -> Iterator[Entry]:
        """Events in order. For a `player`, only those that she gets, and by her numbers.

        They stop early, after the one that brings their stored size to `most_bytes`. `mentioning` is some text that
        must be in an event's JSON, and `sieve` a test of that JSON, which spares decoding those that fail it.
        """
        numbering = self.numbering(player)
        first, last = -1 if after < 0 else numbering.id_of(after), None if before is None else numbering.id_of(before)
        if first is None or (before is not None and before <= after):
            return iter(())
        return self._select(
            f"WHERE id > ? AND id < ? AND bookkeeping <= ? AND instr(coalesce(revised, body), ?) "
            f"AND (? = '' OR {_HERS}) ORDER BY id {'DESC' if newest_first else ''} LIMIT ?",
            *(first, 2**62 if last is None else last, bookkeeping, mentioning, player, player, limit),
            most_bytes=most_bytes,
            sieve=sieve,
        )

    def numbers(self, ids: Sequence[int], player: str) -> list[int]:
        """The numbers that a player knows these events by, leaving out those that she doesn't get."""
        shown = dict(
            self.database.execute(f"SELECT id, shown FROM events WHERE id IN {_LISTED}", _text(ids)).fetchall()
        )
        numbers = (self.numbering(player).of_id(id, shown.get(id)) for id in ids)
        return [number for number in numbers if number is not None]

    def latest_in_effect(self, player: str = "") -> Entry | None:
        """The latest event in effect, or the latest that a player began or finished and gets."""
        last = "since NOTNULL ORDER BY since DESC, place DESC, id DESC LIMIT 1"
        if not player:
            return next(self._select(f"WHERE {last}"), None)
        own = [f"INDEXED BY by_{role} WHERE {role} = ? AND {_HERS} AND {last}" for role in ("actor", "starter")]
        found = [entry for where in own for entry in self._select(where, player, player)]
        return max(found, key=lambda entry: (entry.since, entry.place), default=None)

    def story_from(self, place: float) -> list[Entry]:
        """The events in effect from this place on, in the story's order, each in its latest version."""
        where = "INDEXED BY in_story WHERE since NOTNULL AND place >= ? ORDER BY place"
        return [entry for entry in self._select(where, place) if not entry.amended]

    def has_gone_on(self, after: int, count: int, *, shown: bool) -> bool:
        """Whether more than so many later events are in effect. With `shown`, only those that players see count."""
        where = f"id > ? AND since NOTNULL {'AND shown NOTNULL' if shown else ''}"
        return bool(self.database.one(f"SELECT 1 FROM events NOT INDEXED WHERE {where} LIMIT 1 OFFSET ?", after, count))

    def amendment_of(self, id: int) -> Entry | None:
        return next(self._select("INDEXED BY amendments WHERE amends = ? AND since NOTNULL", id), None)

    def latest_undo(self, player: str = "") -> Entry | None:
        """The latest undo that has not been redone, or a player's own."""
        where = "INDEXED BY redoable WHERE redoable AND ? IN ('', actor) ORDER BY id DESC LIMIT 1"
        return next(self._select(where, player), None)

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
            for key, change in event.changes.items():
                if not holds(key, replayed.get(key), *change):
                    found.append(f"Event {event.id} found {key} different from how the log had left it.")
                replayed[key] = applied(key, replayed.get(key), *change)
        rows = self.database.execute("SELECT key, body FROM records WHERE body NOTNULL")
        records = {key: json.decode(body) for key, body in rows}
        differing = (key for key in {**replayed, **records} if replayed.get(key) != records.get(key))
        return found + [f"{key} is not what the log adds up to." for key in differing]

    def _select(
        self, where: str, *values: Any, most_bytes: float = inf, sieve: Callable[[str], bool] | None = None
    ) -> Iterator[Entry]:
        cursor = self.database.execute(_ENTRY + where, *values)
        try:
            for body, revised, redoable, shown, since, undone_by, amended, place in cursor:
                if sieve and not sieve(body):
                    continue
                event, revised = _EVENT.decode(body), revised and _EVENT.decode(revised)
                yield Entry(event, shown, since, undone_by, bool(amended), place, revised, bool(redoable))
                most_bytes -= len(body)
                if most_bytes < 0:
                    return
        finally:
            cursor.close()  # a half-read cursor would hold the file's lock


def _text(value: Any) -> str:
    return json.encode(value).decode()
