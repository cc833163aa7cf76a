"""What the log holds."""

from typing import Any

from msgspec import Struct

from rulewright.core.run.choices import Choice
from rulewright.dice.source import Pool
from rulewright.store.changes import SECRET, Changes

BOOKKEEPING = frozenset({"start", "request", "player"})
"""Kinds of event that keep the table running, but are no part of the story. Undo and the log skip them."""
PERMANENT = BOOKKEEPING | {"claim", "undo", "redo"}
"""Kinds of event that can't be undone."""


class Part(Struct, omit_defaults=True):
    """The piece of an event's story that concerns one hidden sheet, and what players hear in its place."""

    story: str
    gist: str
    notices: list[str] = []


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
    """Only the GM may see it, and any players that it is `to`."""
    to: list[str] = []
    hidden: list[str] = []
    """The sheets that took part whose numbers were hidden at the time."""

    action: str = ""
    args: dict[str, Any] = {}
    each: list[str] | None = None
    area: dict[str, Any] | None = None
    """The circle or line that caught those sheets, if it wasn't the GM who named them."""
    pools: list[Pool] = []
    choices: list[Choice] = []
    outcome: dict[str, Any] = {}

    title: str = ""
    story: str = ""
    gist: str = ""
    parts: dict[str, Part] = {}
    """By the id of each hidden sheet, if the rest of the story owes nothing to them."""
    effects: dict[str, str] = {}
    notices: list[str] = []
    revealed: list[tuple[str, str]] = []
    """A sentence for each secret that came out, after the id of the sheet whose numbers it gives, if any."""
    for_gm: list[str] = []
    """What only the GM is told of an open event, such as what it did to a secret value."""

    fetched: list[str] = []
    """The keys of the records that its rule asked for, whether or not there were any."""
    listed: list[str] = []
    """How the keys begin of each kind of record that its rule went through."""
    changes: Changes = {}
    """What it did to the file's records."""
    disclosed: Changes = {}
    """What players learned before its rule ran."""
    seen: Changes | None = None
    """What it then did to the game's records as players see them, if that is not what `seen_changes` would guess."""

    targets: list[int] = []
    """The events that an undo takes back, or a redo restores."""
    swapped: list[int] = []
    """Those that go the other way: the events that an amendment or a redo takes back, or an undo restores."""
    amends: int | None = None

    @property
    def true_changes(self) -> Changes:
        return {key: change for key, change in self.changes.items() if not key.startswith(SECRET)}

    @property
    def seen_changes(self) -> Changes:
        """Players see an open event's changes to the game's records, and none of a secret one's."""
        if self.seen is not None:
            return self.seen
        return {} if self.secret else {key: change for key, change in self.changes.items() if key[0] != "@"}

    def set_seen_changes(self, changes: Changes) -> None:
        self.seen = None
        if changes != self.seen_changes:
            self.seen = changes


class Entry(Struct, omit_defaults=True):
    """An event, and how it stands now."""

    event: Event
    shown: int | None = None
    """Its number among the events that players see, so that gaps don't give secrets away."""
    since: int | None = None
    """The event that last put it in effect: itself, or a redo. None if it is undone, or can't be."""
    undone_by: int | None = None
    amended: bool = False
    place: float = 0
    """Where it comes in the story: at its id, or where the event that it amends was, or at a later redo."""
    revised: Event | None = None
    """The event with the changes that it now accounts for, if they are not those that it made."""
    redoable: bool = False
    """It is an undo that has not been redone."""

    @property
    def current(self) -> Event:
        return self.revised or self.event
