"""Undo and redo. Each is a new event that puts records back; nothing is deleted, and nothing is rerolled."""

from collections.abc import Sequence
from itertools import takewhile

from rulewright.common.errors import Forbidden, Invalid, NotAllowed
from rulewright.common.words import counted
from rulewright.core.outcomes import narrate
from rulewright.store import Entry, Event
from rulewright.table.transaction import Transaction, digest


def undo(tx: Transaction, number: int | None = None, *, cascade: bool = False) -> Entry:
    """Take back an event: by default the latest in effect, or for a player, her own latest."""
    entry = in_effect(tx, number)
    if entry.event.actor != tx.actor.id:
        tx.gm_only("undo what someone else did")
    return take_back(tx, [entry, *allowed_dependents(tx, entry, cascade)])


def redo(tx: Transaction) -> Entry:
    """Restore what the latest undo took back, unless anything that it read has changed since."""
    store, actor = tx.store, tx.actor
    undone = (entry for entry in store.undone() if actor.gm or _undone_by(tx, entry) == actor.id)
    latest = next(undone, None)
    if latest is None:
        raise NotAllowed("There is nothing to redo.")
    group = [latest, *takewhile(lambda entry: entry.undone_by == latest.undone_by, undone)]
    events = [entry.event for entry in reversed(group)]
    for event in events:
        if _outdated(tx, event, events):
            raise NotAllowed("That can't be redone: its sheets or rules have changed since. Do it afresh.")
        for key, (_, after) in event.changes.items():
            tx.state.put(key, after)
    return _log(tx, "redo", "Redone", events)


def in_effect(tx: Transaction, number: int | None) -> Entry:
    """The event that a person means by this number, or with none, the latest that is theirs to take back."""
    actor = tx.actor
    if number is None:
        own = (entry for entry in tx.store.in_effect() if actor.gm or _is_own(tx, entry))
        entry = next(own, None)
        if entry is None:
            raise NotAllowed("There is nothing to undo.")
        return entry
    entry = tx.store.entry(number, shown=not actor.gm)
    if entry is None:
        raise Invalid(f"There is no event {number}. The log lists them.")
    if entry.since is None:
        raise NotAllowed(f"Event {number} {'is already undone' if entry.undone_by else 'is not one to take back'}.")
    return entry


def with_dependents(tx: Transaction, number: int | None) -> list[Entry]:
    """An event, and those that would go with it if it were undone or amended."""
    tx.gm_only("see what an undo would take with it")
    entry = in_effect(tx, number)
    return [entry, *dependents(tx, entry)]


def dependents(tx: Transaction, entry: Entry) -> list[Entry]:
    """The later events in effect that read or changed what this one changed, and so on from those."""
    ids, changed, found = {entry.event.id}, {*entry.event.changes, *entry.event.base}, []
    for later in tx.store.in_effect_after(entry):
        event = later.event
        if event.amends in ids or not changed.isdisjoint([*event.read, *event.changes]):
            found.append(later)
            ids.add(event.id)
            changed.update(event.changes, event.base)
    return found


def allowed_dependents(tx: Transaction, entry: Entry, cascade: bool) -> list[Entry]:
    """What would have to be undone too, which only the GM may agree to."""
    later = dependents(tx, entry)
    if later and not tx.actor.gm:
        raise Forbidden("Something has happened since that depends on it. Ask the GM to undo it.")
    if later and not cascade:
        numbers = ", ".join(str(each.event.id) for each in later[:20])
        raise NotAllowed(
            f"{counted(len(later), 'later event')} ({numbers}) would be undone too. Give cascade to go ahead."
        )
    return later


def take_back(tx: Transaction, entries: Sequence[Entry]) -> Entry:
    """Undo these events, given earliest first, as one event."""
    events = [entry.event for entry in entries]
    for event in reversed(events):
        for key, (before, _) in event.changes.items():
            tx.state.put(key, before)
    return _log(tx, "undo", "Undone", events)


def _outdated(tx: Transaction, event: Event, group: Sequence[Event]) -> bool:
    state = tx.state
    if event.amends is not None and all(each.id != event.amends for each in group):
        amended = tx.store.entry(event.amends)
        if amended is None or amended.since is None or amended.amended:
            return True
    moved = any(state.get(key) != before for key, (before, _) in event.changes.items())
    return moved or any(digest(state.get(key)) != seen for key, seen in event.read.items())


def _log(tx: Transaction, kind: str, verb: str, events: Sequence[Event]) -> Entry:
    told = [f"{verb}: {narrate(event.story, event.effects.values(), event.notices)}" for event in events]
    secret = all(event.secret for event in events)
    return tx.log(kind, story="\n".join(told), targets=[event.id for event in events], secret=secret)


def _is_own(tx: Transaction, entry: Entry) -> bool:
    return entry.event.actor == tx.actor.id and not entry.event.secret


def _undone_by(tx: Transaction, entry: Entry) -> str | None:
    undoing = tx.store.entry(entry.undone_by or 0)
    return undoing.event.actor if undoing else None
