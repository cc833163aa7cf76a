"""The file's tables, and the steps from older formats."""

import sqlite3
from collections.abc import Callable

from rulewright.store.migration import ACTOR_INDEXES, to_format_2

APPLICATION_ID = int.from_bytes(b"RlWr")

MIGRATIONS: list[Callable[[sqlite3.Connection], None]] = [to_format_2]
"""The first takes format 1 to format 2, and so on. They run in one transaction, after a backup is made."""

FORMAT = 1 + len(MIGRATIONS)

TABLES = f"""
CREATE TABLE events (
    id          INTEGER PRIMARY KEY,
    shown       INTEGER UNIQUE,
    since       INTEGER,
    undone_by   INTEGER,
    amends      INTEGER,
    bookkeeping INTEGER NOT NULL,
    body        TEXT NOT NULL,
    actor       TEXT NOT NULL DEFAULT '',
    starter     TEXT NOT NULL DEFAULT ''
);
CREATE INDEX in_effect ON events (since) WHERE since IS NOT NULL;
CREATE INDEX undone ON events (undone_by) WHERE undone_by IS NOT NULL;
CREATE INDEX amendments ON events (amends) WHERE amends IS NOT NULL;
{";".join(ACTOR_INDEXES)};

-- A game's record keeps its row when it is removed, with no body, so that undo gives it back its place in the order.
CREATE TABLE records (key TEXT NOT NULL UNIQUE, body TEXT);

CREATE TABLE replies (actor TEXT, key TEXT, request TEXT NOT NULL, reply BLOB NOT NULL, PRIMARY KEY (actor, key));

-- Never logged or exported.
CREATE TABLE private (key TEXT PRIMARY KEY, body TEXT NOT NULL);
"""
