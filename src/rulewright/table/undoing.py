"""Undo and redo. Each is a new event that puts records back; nothing is deleted, and nothing is rerolled."""

from collections.abc import Sequence
from itertools import takewhile

from rulewright.common.errors import Forbidden, Invalid, NotAllowed
from rulewright.common.words import counted
from rulewright.core.outcomes import narrate
from rulewright.store import Entry, Event
from rulewright.table.transaction import Sitting, digest


def undo(sitting: Sitting, number: int | None = None, *, cascade: bool = False) -> Entry:
    """Take back an event: by default the latest in effect, or for a player, her own latest."""
    entry = in_effect(sitting, number)
    if entry.event.actor != sitting.actor.id:
        sitting.gm_only("undo what someone else did")
    return take_back(sitting, [entry, *allowed_dependents(sitting, entry, cascade)])


def redo(sitting: Sitting) -> Entry:
    """Restore what the latest undo took back, unless anything that it read has changed since."""
    store, actor = sitting.store, sitting.actor
    undone = (entry for entry in store.undone() if actor.gm or _undone_by(sitting, entry) == actor.id)
    latest = next(undone, None)
    if latest is None:
        raise NotAllowed("There is nothing to redo.")
    group = [latest, *takewhile(lambda entry: entry.undone_by == latest.undone_by, undone)]
    events = [entry.event for entry in reversed(group)]
    for event in events:
        if _outdated(sitting, event, events):
            raise NotAllowed("That can't be redone: its sheets or rules have changed since. Do it afresh.")
        for key, (_, after) in event.changes.items():
            sitting.state.put(key, after)
    return _log(sitting, "redo", "Redone", events)


def in_effect(sitting: Sitting, number: int | None) -> Entry:
    """The event that a person means by this number, or with none, the latest that is theirs to take back."""
    actor = sitting.actor
    if number is None:
        own = (entry for entry in sitting.store.in_effect() if actor.gm or _is_own(sitting, entry))
        entry = next(own, None)
        if entry is None:
            raise NotAllowed("There is nothing to undo.")
        return entry
    entry = sitting.store.entry(number, shown=not actor.gm)
    if entry is None:
        raise Invalid(f"There is no event {number}. The log lists them.")
    if entry.since is None:
        raise NotAllowed(f"Event {number} {'is already undone' if entry.undone_by else 'is not one to take back'}.")
    return entry


def dependents(sitting: Sitting, entry: Entry) -> list[Entry]:
    """The later events in effect that read or changed what this one changed, and so on from those."""
    ids, changed, found = {entry.event.id}, {*entry.event.changes, *entry.event.base}, []
    for later in sitting.store.in_effect_after(entry):
        event = later.event
        if event.amends in ids or not changed.isdisjoint([*event.read, *event.changes]):
            found.append(later)
            ids.add(event.id)
            changed.update(event.changes, event.base)
    return found


def allowed_dependents(sitting: Sitting, entry: Entry, cascade: bool) -> list[Entry]:
    """What would have to be undone too, which only the GM may agree to."""
    later = dependents(sitting, entry)
    if later and not sitting.actor.gm:
        raise Forbidden("Something has happened since that depends on it. Ask the GM to undo it.")
    if later and not cascade:
        numbers = ", ".join(str(each.event.id) for each in later[:20])
        raise NotAllowed(
            f"{counted(len(later), 'later event')} ({numbers}) would be undone too. Give cascade to go ahead."
        )
    return later


def take_back(sitting: Sitting, entries: Sequence[Entry]) -> Entry:
    """Undo these events, given earliest first, as one event."""
    events = [entry.event for entry in entries]
    for event in reversed(events):
        for key, (before, _) in event.changes.items():
            sitting.state.put(key, before)
    return _log(sitting, "undo", "Undone", events)


def _outdated(sitting: Sitting, event: Event, group: Sequence[Event]) -> bool:
    state = sitting.state
    if event.amends is not None and all(each.id != event.amends for each in group):
        amended = sitting.store.entry(event.amends)
        if amended is None or amended.since is None or amended.amended:
            return True
    moved = any(state.get(key) != before for key, (before, _) in event.changes.items())
    return moved or any(digest(state.get(key)) != seen for key, seen in event.read.items())


def _log(sitting: Sitting, kind: str, verb: str, events: Sequence[Event]) -> Entry:
    told = [f"{verb}: {narrate(event.story, event.effects.values(), event.notices)}" for event in events]
    secret = all(event.secret for event in events)
    return sitting.log(kind, story="\n".join(told), targets=[event.id for event in events], secret=secret)


def _is_own(sitting: Sitting, entry: Entry) -> bool:
    return entry.event.actor == sitting.actor.id and not entry.event.secret


def _undone_by(sitting: Sitting, entry: Entry) -> str | None:
    undoing = sitting.store.entry(entry.undone_by or 0)
    return undoing.event.actor if undoing else None
