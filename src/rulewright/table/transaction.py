"""One person's turn at the campaign: a transaction, in which edits to the records become events."""

import time
from collections.abc import Iterable
from typing import Any
from zlib import adler32, crc32

from msgspec import json

from rulewright.common.errors import Forbidden
from rulewright.store import Entry, Event, Store
from rulewright.table.state import Actor, State


class Sitting:
    def __init__(self, store: Store, state: State, actor: Actor, key: str | None = None) -> None:
        self.store, self.state, self.actor, self.key = store, state, actor, key

    def gm_only(self, what: str) -> None:
        if not self.actor.gm:
            raise Forbidden(f"Only the GM can {what}.")

    def controls(self, sheet: str) -> bool:
        return self.actor.gm or self.state.owners.get(sheet) == self.actor.id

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
