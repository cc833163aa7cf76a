"""One person's transaction, in which edits to the records become events."""

import time
from collections.abc import Iterable
from copy import copy
from typing import Any

from rulewright.common.errors import Forbidden
from rulewright.dice.entering import Face
from rulewright.dice.rollers import Roller, dice_from
from rulewright.store import Entry, Event, Store
from rulewright.store.events import BOOKKEEPING, PERMANENT
from rulewright.table.records import GM, PLAYER, Actor
from rulewright.table.state import State


class Transaction:
    key: str | None = None
    """What makes a retry of this request safe."""
    files = True
    """Whether this person may name files on this machine."""
    brief = False
    """Whether replies leave out the sheets."""
    seeded = False
    """Whether a retry would get the same dice."""
    keep = False
    """Whether what has been logged stands even though an error follows."""

    def __init__(self, store: Store, actor: Actor) -> None:
        self.store, self.actor, self.private = store, actor, store.private
        self._state = State(store.records(), store.cache)
        self.logged: list[Event] = []
        """Its events so far, apart from bookkeeping."""
        if not actor.gm and self.state.get(PLAYER + actor.id) is None:
            raise Forbidden("You are no longer at this table. Ask the GM to let you in again.")

    @property
    def state(self) -> State:
        if self._state.stored is not self.store.groups:  # a transaction inside this one has written
            self._state.reset(self.store.records())
        return self._state

    def as_gm(self) -> "Transaction":
        """For what the table does by itself in the course of a player's request."""
        table = copy(self)
        table.actor, table.key = GM, None
        return table

    def as_player(self, id: str) -> "Transaction":
        """For what a player began, and the GM has let through."""
        table = self.as_gm()
        table.actor = Actor(id, self.state.players[id].name)
        return table

    def gm_only(self, what: str) -> None:
        if not self.actor.gm:
            raise Forbidden(f"Only the GM can {what}.")

    def controls(self, sheet: str) -> bool:
        return self.actor.gm or self.state.may_act_for(self.actor.id, sheet)

    def dice(self, faces: Iterable[Face] | None, seed: int | None) -> Roller:
        """Real dice, seeded ones or random ones, if this person may use them."""
        if seed is not None:
            self.gm_only("give a seed")
            self.seeded = True
        if faces is not None and not self.actor.gm and not self.state.settings.physical_dice:
            raise Forbidden("The GM hasn't allowed real dice at this table. Roll here instead.")
        return dice_from(faces, seed)

    def log(self, kind: str, **told: Any) -> Entry:
        """Make one event of the edits so far."""
        event = Event(kind=kind, **told)
        if kind not in PERMANENT:
            event.changes, seen = self.state.changes(), self.state.seen_changes()
            event.set_seen_changes(seen)
        return self.append(event)

    def append(self, event: Event) -> Entry:
        """The same, for an event that already says what players saw of it."""
        state = self.state
        event.at, event.actor, event.by, event.key = now(), self.actor.id, self.actor.name, self.key
        event.changes = state.changes()
        entry = self.store.append(event)
        state.reset(self.store.records())
        if event.kind not in BOOKKEEPING:
            self.logged.append(event)
        return entry


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
