"""Undo and redo. Each is a new event that puts fields back; nothing is deleted, and nothing is rerolled."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from rulewright.common.errors import Forbidden, Invalid, NotAllowed, RulewrightError
from rulewright.common.words import counted
from rulewright.core.choices import Answers, KeptChoices
from rulewright.dice.rollers import Kept, Random
from rulewright.store import Entry, Event, Store
from rulewright.store.changes import Place, digest_at
from rulewright.table import notes
from rulewright.table.actions.committing import commit
from rulewright.table.actions.plays import Play
from rulewright.table.records import Actor
from rulewright.table.requests import waiting
from rulewright.table.transaction import Transaction

PLAYERS_REACH = 1_000
"""How many events back a player can undo. Everyone waits while the later ones are searched for dependents."""


def undo(tx: Transaction, number: int | None = None, *, cascade: bool = False) -> Entry:
    """Take back an event: by default the latest in effect, or for a player, her own latest."""
    entry = in_effect(tx, number)
    if tx.actor.gm:
        undone = take_back(tx, [entry, *agreed(dependents(tx.store, entry), cascade)])
    else:
        if tx.actor.id not in (entry.event.actor, entry.event.starter):
            tx.gm_only("undo what someone else did")
        if not _within_reach(tx.store, entry):
            raise Forbidden("That was too long ago. Ask the GM to undo it.")
        later = dependents(tx.store, entry)
        if not all(each.event.secret for each in later):
            raise Forbidden("Something has happened since that depends on it. Ask the GM to undo it.")
        with _set_aside(tx, later):
            undone = take_back(tx, [entry])
    waiting.tidy(tx)
    return undone


def redo(tx: Transaction) -> Entry:
    """Restore what the latest undo took back, unless anything that it read has changed since."""
    undoing = redoable(tx.store, tx.actor)
    if undoing is None:
        raise NotAllowed("There is nothing to redo.")
    events = [entry.event for id in undoing.event.targets if (entry := tx.store.entry(id))]
    with _set_aside(tx, [] if tx.actor.gm else _secrets_in_the_way(tx.store, events)):
        state, ids = tx.state, {event.id for event in events}
        for event in events:
            if _has_lost_its_first_try(tx.store, event, ids) or digest_at(state.get, event.needs()) != event.digest:
                raise NotAllowed("That can't be redone: its sheets or rules have changed since. Do it afresh.")
            notes.before_restoring(state, [event])
            state.apply(event.changes)
        redone = _log(tx, "redo", events)
    waiting.tidy(tx)
    return redone


def undoable(store: Store, actor: Actor) -> Entry | None:
    """What this person's Undo would take back."""
    entry = store.latest_in_effect(actor.id)
    return entry if entry and (actor.gm or _within_reach(store, entry)) else None


def redoable(store: Store, actor: Actor) -> Entry | None:
    """The undo that this person's Redo would reverse."""
    entry = store.latest_undo(actor.id)
    return entry if entry and (actor.gm or _within_reach(store, entry)) else None


def in_effect(tx: Transaction, number: int | None) -> Entry:
    """The event that a person means by this number, or with none, the latest that is hers to take back."""
    if number is None:
        for request in waiting.unfinished(tx.state) if not tx.actor.gm else ():
            if request.by == tx.actor.id and request.pools:
                title = Play.of(request).title(tx.state, seen=True)
                raise NotAllowed(f"{title} is still waiting, so there is nothing of it to undo yet.")
        entry = undoable(tx.store, tx.actor)
        if entry is None:
            raise NotAllowed("There is nothing to undo.")
        return entry
    entry = tx.store.entry(number, shown=not tx.actor.gm)
    if entry is None:
        raise Invalid(f"There is no event {number}. The log lists them.")
    if entry.since is None:
        raise NotAllowed(f"Event {number} {'is already undone' if entry.undone_by else 'is not one to take back'}.")
    return entry


def with_dependents(tx: Transaction, number: int | None) -> list[Entry]:
    """An event, and those that would go with it if it were undone or amended."""
    tx.gm_only("see what an undo would take with it")
    entry = in_effect(tx, number)
    return [entry, *dependents(tx.store, entry)]


def dependents(store: Store, entry: Entry, more: Iterable[Place] = ()) -> list[Entry]:
    """The later events in effect that need a field that this one changed, or one of `more`, and so on from those."""
    changed = {*more, *(place for each in tries(store, entry) for place in each.event.changed())}
    ids, found = {entry.event.id}, []
    for later in store.in_effect_after(entry.since or 0, entry.event.id):
        if later.event.amends in ids or not changed.isdisjoint(later.event.needs()):
            found.append(later)
            ids.add(later.event.id)
            changed |= later.event.changed()
    return found


def tries(store: Store, entry: Entry) -> list[Entry]:
    """An event, and the earlier versions that it amends, latest first."""
    found = [entry]
    while (number := found[-1].event.amends) is not None and (earlier := store.entry(number)):
        found.append(earlier)
    return found


def agreed(later: list[Entry], cascade: bool) -> list[Entry]:
    """The dependents of an event, once the GM has agreed to undo them too."""
    if later and not cascade:
        numbers = ", ".join(str(each.event.id) for each in later[:20])
        raise NotAllowed(
            f"{counted(len(later), 'later event')} ({numbers}) would be undone too. Give cascade to go ahead."
        )
    return later


def take_back(tx: Transaction, entries: Sequence[Entry]) -> Entry:
    """Undo these events, given earliest first, as one event."""
    events = [entry.event for entry in entries]
    notes.before_restoring(tx.state, events)
    for event in reversed(events):
        tx.state.apply(event.changes, backward=True)
    return _log(tx, "undo", events)


@contextmanager
def _set_aside(tx: Transaction, secret: Sequence[Entry]) -> Iterator[None]:
    """A player's undo or redo must go as if there were no secrets. They are played again after it, on the same dice."""
    if secret:
        take_back(tx.as_gm(), secret)
    yield
    for event in (entry.event for entry in secret if entry.event.kind == "play" and not entry.amended):
        table, play = tx.as_gm(), Play(event.action, event.args, event.each, secret=True)
        with suppress(RulewrightError):  # it no longer makes sense, and stays undone
            ran = play.run(table.state, Kept(event.pools, Random()), KeptChoices(event.choices, Answers()))
            commit(table, play, ran, notice=f"Played again, since {tx.actor.name} changed what came before it.")


def _secrets_in_the_way(store: Store, events: Sequence[Event]) -> list[Entry]:
    """The secret actions since these events that changed what they need, and their dependents, unless one is open."""
    needed = {place for event in events for place in event.needs()}
    changed: set[Place] = set()
    found = []
    for later in store.in_effect_after(events[0].id, events[0].id):
        event = later.event
        if (event.secret and not needed.isdisjoint(event.changed())) or not changed.isdisjoint(event.needs()):
            found.append(later)
            changed |= event.changed()
    return found if all(each.event.secret and each.event.kind == "play" for each in found) else []


def _within_reach(store: Store, entry: Entry) -> bool:
    return store.last_shown() - (entry.shown or 0) < PLAYERS_REACH


def _has_lost_its_first_try(store: Store, event: Event, group: set[int]) -> bool:
    if event.amends is None or event.amends in group:
        return False
    amended = store.entry(event.amends)
    return amended is None or amended.since is None or amended.amended


def _log(tx: Transaction, kind: str, events: Sequence[Event]) -> Entry:
    return tx.log(kind, targets=[event.id for event in events], secret=all(event.secret for event in events))
