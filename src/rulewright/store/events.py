"""What the log holds."""

from typing import Any

from msgspec import Struct, field

from rulewright.dice.source import Pool

BOOKKEEPING = frozenset({"start", "request", "player"})
"""Kinds of event that keep the table running, but are no part of the story. Undo and the log skip them."""


class Event(Struct, kw_only=True, omit_defaults=True):
    """One thing that happened. It is never changed or deleted."""

    id: int = 0
    kind: str
    at: str = ""
    actor: str = ""
    """The player's id, or "" for the GM."""
    by: str = ""
    key: str | None = None
    secret: bool = False
    """Only the GM may see it."""
    hidden: list[str] = field(default=[], name="veiled")
    """The sheets that it read whose numbers were hidden at the time."""

    action: str = ""
    args: dict[str, Any] = {}
    each: list[str] | None = None
    pools: list[Pool] = []
    outcome: dict[str, Any] = {}

    title: str = ""
    story: str = ""
    gist: str = ""
    effects: dict[str, str] = {}
    notices: list[str] = []

    read: dict[str, str] = {}
    """A digest of each record that it read, by key."""
    changes: dict[str, tuple[Any, Any]] = {}
    """Each changed record before and after, by key. None means absent."""
    targets: list[int] = []
    """The events that an undo takes back, or a redo restores."""
    amends: int | None = None
    base: dict[str, Any] = {}
    """For an amendment: the records as they were before the first try."""


class Entry(Struct, omit_defaults=True):
    """An event, and how it stands now."""

    event: Event
    shown: int | None = None
    """Its number among the events that players see, so that gaps don't give secrets away."""
    since: int | None = None
    """The event that last put it in effect: itself, or a redo. None if it is undone, or can't be."""
    undone_by: int | None = None
    amended: bool = False
