"""The file's tables."""

from typing import Any

from msgspec import json

from rulewright.store.events import BOOKKEEPING, Entry

EVENTS = """
CREATE TABLE events (
    id          INTEGER PRIMARY KEY,
    shown       INTEGER UNIQUE,
    since       INTEGER,
    undone_by   INTEGER,
    amends      INTEGER,
    bookkeeping INTEGER NOT NULL,
    redoable    INTEGER NOT NULL,
    place       REAL NOT NULL,
    actor       TEXT NOT NULL,
    starter     TEXT NOT NULL,
    body        TEXT NOT NULL,
    revised     TEXT
);
CREATE INDEX in_effect ON events (since) WHERE since IS NOT NULL;
CREATE INDEX in_story ON events (place) WHERE since IS NOT NULL;
CREATE INDEX redoable ON events (id) WHERE redoable;
CREATE INDEX amendments ON events (amends) WHERE amends IS NOT NULL;
CREATE INDEX by_actor ON events (actor, since);
CREATE INDEX by_starter ON events (starter, since);

-- The events that only some players get. Each is that player's `nth`, and she knows it by `number`.
CREATE TABLE IF NOT EXISTS whispers (
    player TEXT NOT NULL,
    event  INTEGER NOT NULL,
    nth    INTEGER NOT NULL,
    number INTEGER NOT NULL,
    PRIMARY KEY (player, event),
    UNIQUE (player, number)
) WITHOUT ROWID;
"""
INSERT_EVENT = "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"

# Only an older backup has pictures with no data: see `backup_pictures.py`.
PICTURES = """
CREATE TABLE IF NOT EXISTS pictures (
    id        TEXT PRIMARY KEY,
    giver     TEXT NOT NULL,
    width     INTEGER NOT NULL,
    height    INTEGER NOT NULL,
    thumbnail BLOB,
    data      BLOB
)"""

TABLES = f"""
{EVENTS}
{PICTURES};

-- A game's record keeps its row when it is removed, with no body, so that undo gives it back its place in the order.
CREATE TABLE records (key TEXT NOT NULL UNIQUE, body TEXT);

CREATE TABLE replies (actor TEXT, key TEXT, request TEXT NOT NULL, reply BLOB NOT NULL, PRIMARY KEY (actor, key));

-- Never logged or exported.
CREATE TABLE private (key TEXT PRIMARY KEY, body TEXT NOT NULL);
"""


def event_row(entry: Entry) -> tuple[Any, ...]:
    event = entry.event
    standing = (entry.shown, entry.since, entry.undone_by, event.amends, event.kind in BOOKKEEPING, entry.redoable)
    body, revised = (each and json.encode(each).decode() for each in (event, entry.revised))
    return event.id, *standing, entry.place, event.actor, event.starter, body, revised
