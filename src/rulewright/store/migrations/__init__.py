"""Brings the log of an earlier format up to date, in a file or in an export. No rule runs."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from msgspec import convert, json

from rulewright.store.changes import SECRET, applied
from rulewright.store.events import Entry
from rulewright.store.migrations import encounters, format_2, format_3
from rulewright.store.migrations.counters import Counters
from rulewright.store.tables import EVENTS, INSERT_EVENT, PICTURES, event_row

Log = Callable[[], Iterable[dict[str, Any]]]
"""Reads the entries from the start, as JSON. A step may need to go through them twice."""

STEPS: list[Callable[[Log], Iterator[dict[str, Any]]]] = [format_2.upgraded, format_3.upgraded]
"""The first takes format 1 to format 2, and so on."""

_REWRITTEN = (SECRET, format_2.MASK, format_3.NOTES, encounters.KEY)
"""The records that a step may change."""


def upgraded(log: Log, format: int) -> Iterator[Entry]:
    """The entries of a log of any format, as they are kept now."""
    for step in STEPS[format - 1 :]:
        log = partial(step, log)
    return (convert(entry, Entry) for entry in log())


def upgrade_file(connection: sqlite3.Connection, format: int) -> None:
    """Rewrite a campaign in place. The caller has made a backup, and begun a transaction."""

    def log() -> Iterator[dict[str, Any]]:
        for shown, since, undone_by, body in connection.execute(
            "SELECT shown, since, undone_by, body FROM old_events ORDER BY id"
        ):
            yield {"event": json.decode(body, type=dict), "shown": shown, "since": since, "undone_by": undone_by}

    indexes = "SELECT name FROM sqlite_master WHERE type = 'index' AND tbl_name = 'events' AND sql NOTNULL"
    for (name,) in connection.execute(indexes).fetchall():
        connection.execute(f'DROP INDEX "{name}"')
    connection.execute("ALTER TABLE events RENAME TO old_events")
    for statement in [*EVENTS.split(";"), PICTURES]:
        connection.execute(statement)
    records: dict[str, Any] = {}
    for entry in upgraded(log, format):
        connection.execute(INSERT_EVENT, event_row(entry))
        changes = entry.event.changes
        records |= {key: applied(key, records.get(key), *changes[key]) for key in changes if key.startswith(_REWRITTEN)}
    _rename_counters(connection, Counters(log()))
    connection.execute("DROP TABLE old_events")
    connection.executemany("DELETE FROM records WHERE key GLOB ?", [(prefix + "*",) for prefix in _REWRITTEN])
    rows = [(key, json.encode(body).decode()) for key, body in records.items() if body is not None]
    connection.executemany("INSERT INTO records VALUES (?, ?)", rows)


def _rename_counters(connection: sqlite3.Connection, counters: Counters) -> None:
    """Where they stand, since the rows' order is that of the sheets."""
    for key, text in connection.execute("SELECT key, body FROM records WHERE body NOTNULL").fetchall():
        if counters.names and (new := counters.record(key, body := json.decode(text))) != body:
            connection.execute("UPDATE records SET body = ? WHERE key = ?", (json.encode(new).decode(), key))
