"""Everything that an undo, a redo or an amendment would do. It is shown, and then that very plan is carried out."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from rulewright.common.errors import Invalid, NotAllowed
from rulewright.common.words import counted, listed
from rulewright.store import Entry, Event, Store
from rulewright.store.changes import digest
from rulewright.table.history import returning
from rulewright.table.history.timeline import Timeline
from rulewright.table.transaction import Transaction


class Plan(Struct):
    entry: Entry
    """The event that she is going back on."""
    timeline: Timeline
    taken: list[Entry]
    """The other events that would be undone."""
    reveals: list[str] = []
    """The secrets that would come out."""
    warnings: list[str] = []

    def __post_init__(self) -> None:
        lost = [f"{_called(each.event)} can't come back, and stays undone." for each in self.timeline.lost]
        self.warnings = [*lost, *self.timeline.warnings, *self.timeline.drifts()]

    @property
    def id(self) -> str:
        """What a page sends back to agree to it. It is empty if there is nothing more than she asked for."""
        more = [[each.event.id for each in self.taken], self.warnings, self.reveals]
        return digest([self.entry.event.id, more]) if any(more) else ""

    def is_agreed(self, id: str | None, *, cascade: bool, reveal: bool = False) -> bool:
        """False if she was shown another plan. One who was shown none must have agreed beforehand to what it takes."""
        if id is not None:
            return id == self.id
        if self.taken and not cascade:
            numbers = ", ".join(str(each.event.id) for each in self.taken[:20])
            many = counted(len(self.taken), "later event")
            raise NotAllowed(f"{many} ({numbers}) would be undone too. Send cascade as true to undo them.")
        if self.reveals and not reveal:
            raise NotAllowed(f"This would give away a secret: {listed(self.reveals)}. Send reveal as true to go on.")
        return True


def save(tx: Transaction, timeline: Timeline, event: Event) -> Entry:
    """Log the edits so far as one event, and how each earlier event stands after it."""
    event.for_gm = [*event.for_gm, *timeline.replayed]
    returning.restore(tx, event)
    entry = tx.append(event)
    for revised in timeline.revised:
        if revised.event.id:
            tx.store.revise(revised)
    return entry


def in_effect(tx: Transaction, number: int) -> Entry:
    """The event that a person means by this number."""
    entry = tx.store.entry(number, tx.actor.id)
    if entry is None:
        raise Invalid(f"There is no event {number}. The log lists them.")
    if entry.since is None:
        raise NotAllowed(f"Event {number} {'is already undone' if entry.undone_by else 'is not one to take back'}.")
    return entry


def with_first_tries(store: Store, entries: Iterable[Entry]) -> list[int]:
    """The ids of these events, each after those of the versions that it amends."""
    ids: list[int] = []
    for entry in entries:
        versions = [entry]
        while (number := versions[0].event.amends) is not None and (earlier := store.entry(number)):
            versions.insert(0, earlier)
        ids += [each.event.id for each in versions]
    return ids


def undone_by(store: Store, ids: Sequence[int], by: int) -> list[Entry]:
    """Those of these events that are still as this one left them, undone."""
    return [entry for id in ids if (entry := store.entry(id)) and entry.undone_by == by]


def latest_versions(entries: Sequence[Entry]) -> list[Entry]:
    amended = {entry.event.amends for entry in entries}
    return [replace(entry, amended=False) for entry in entries if entry.event.id not in amended]


def _called(event: Event) -> str:
    return event.title or f"Event {event.id}"
