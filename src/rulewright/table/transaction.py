"""One person's transaction, in which edits to the records become events."""

import time
from collections.abc import Iterable
from typing import Any
from zlib import adler32, crc32

from msgspec import json

from rulewright.common.errors import Forbidden
from rulewright.dice.rollers import Face, Roller, dice_from
from rulewright.store import Entry, Event, Store
from rulewright.table.state import PLAYER, Actor, State


class Transaction:
    key: str | None = None
    """What makes a retry of this request safe."""
    files = True
    """Whether this person may name files on this machine."""

    def __init__(self, store: Store, actor: Actor) -> None:
        self.store, self.state, self.actor = store, State(store.records()), actor
        self.private = store.private
        if not actor.gm and self.state.get(PLAYER + actor.id) is None:
            raise Forbidden("You are no longer at this table. Ask the GM to let you in again.")

    def gm_only(self, what: str) -> None:
        if not self.actor.gm:
            raise Forbidden(f"Only the GM can {what}.")

    def controls(self, sheet: str) -> bool:
        return self.actor.gm or self.state.owners.get(sheet) == self.actor.id

    def dice(self, faces: Iterable[Face] | None, seed: int | None) -> Roller:
        """Real dice, seeded ones or random ones, if this person may use them."""
        if seed is not None:
            self.gm_only("give a seed")
        if faces is not None and not self.actor.gm and not self.state.settings.physical_dice:
            raise Forbidden("The GM hasn't allowed real dice at this table. Roll here instead.")
        return dice_from(faces, seed)

    def log(self, kind: str, **told: Any) -> Entry:
        """Make one event of the edits so far."""
        event = Event(
            kind=kind,
            at=now(),
            actor=self.actor.id,
            by=self.actor.name,
            key=self.key,
            changes=self.state.take_changes(),
            **told,
        )
        return self.store.append(event)


def digests(state: State, keys: Iterable[str]) -> dict[str, str]:
    """What these records are now, in a form that can tell later whether they have changed."""
    return {key: digest(state.get(key)) for key in sorted(keys)}


def digest(value: Any) -> str:
    """Two checksums, enough to tell honest values apart, without the start-up cost of hashlib."""
    data = json.encode(value, order="sorted")
    return f"{crc32(data):08x}{adler32(data):08x}"


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
