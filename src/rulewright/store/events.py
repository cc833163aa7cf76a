"""What the log holds."""

from typing import Any

from msgspec import Struct

from rulewright.core.choices import Choice
from rulewright.dice.source import Pool
from rulewright.store.changes import KIND, ROSTER, Change, Place, places

BOOKKEEPING = frozenset({"start", "request", "player"})
"""Kinds of event that keep the table running, but are no part of the story. Undo and the log skip them."""
PERMANENT = BOOKKEEPING | {"claim", "undo", "redo"}
"""Kinds of event that can't be undone."""


class Event(Struct, kw_only=True, omit_defaults=True):
    """One thing that happened. It is never changed or deleted."""

    id: int = 0
    kind: str
    at: str = ""
    actor: str = ""
    """The player's id, or "" for the GM."""
    starter: str = ""
    """The player who began the action, if someone else finished it."""
    by: str = ""
    key: str | None = None
    secret: bool = False
    """Only the GM may see it."""
    hidden: list[str] = []
    """The sheets that it read whose numbers were hidden at the time."""

    action: str = ""
    args: dict[str, Any] = {}
    each: list[str] | None = None
    pools: list[Pool] = []
    choices: list[Choice] = []
    outcome: dict[str, Any] = {}

    title: str = ""
    story: str = ""
    gist: str = ""
    effects: dict[str, str] = {}
    notices: list[str] = []
    revealed: list[tuple[str, str]] = []
    """A sentence for each secret that came out, after the id of the sheet whose numbers it gives, if any."""

    read: dict[str, list[str]] = {}
    """The fields that it read or assigned, by record key."""
    digest: str = ""
    """Of the values that it found in all the fields that it `needs`."""
    changes: dict[str, Change] = {}
    targets: list[int] = []
    """The events that an undo takes back, or a redo restores."""
    amends: int | None = None

    def changed(self) -> set[Place]:
        """The fields that undoing it would put back."""
        found = set(places(self.changes))
        if any(name == KIND and key[0] != "@" for key, name in found):
            found.add((ROSTER, KIND))
        return found

    def needs(self) -> set[Place]:
        """The fields that it rests on: those that it read or changed, and the existence of their records."""
        found = {*places(self.changes), *((key, name) for key, names in self.read.items() for name in names)}
        return found | {(key, KIND) for key in (*self.read, *(key for key, _ in found))}


class Entry(Struct, omit_defaults=True):
    """An event, and how it stands now."""

    event: Event
    shown: int | None = None
    """Its number among the events that players see, so that gaps don't give secrets away."""
    since: int | None = None
    """The event that last put it in effect: itself, or a redo. None if it is undone, or can't be."""
    undone_by: int | None = None
    amended: bool = False
