"""Redo: what an undo took comes back, with the same dice."""

from itertools import product
from math import inf
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import NotAllowed
from rulewright.store import Entry, Event, Store
from rulewright.store.changes import record_of
from rulewright.table import notes
from rulewright.table.history import plans
from rulewright.table.history.timeline import Changed, Timeline
from rulewright.table.history.undo import within_reach
from rulewright.table.records import RULES, Actor
from rulewright.table.state import State
from rulewright.table.transaction import Transaction
from rulewright.table.visibility.secret_ids import make_room

OFFERED_FOR = 50
"""For how many more events a page offers Redo. It is worked out for each of them."""


def redo(tx: Transaction) -> Entry:
    """Restore what the latest undo took back. Straight after the undo, that always works."""
    store, undoing = tx.store, latest_undo(tx.store, tx.actor)
    if undoing is None:
        raise NotAllowed("There is nothing to redo.")
    back = _Redo(store, tx.state, undoing).back
    make_room(tx, [key for each in back for key, (before, _) in each.current.seen_changes.items() if before is None])
    found = _Redo(store, tx.state, undoing)
    if (timeline := found.timeline(player=not tx.actor.gm)) is None:
        raise NotAllowed("That can't be redone: its sheets or rules have changed since. Do it afresh.")
    timeline.write_to(tx.state)
    notes.take_back(tx.state, undoing.current.changes)
    lost = plans.with_first_tries(store, timeline.lost)
    event = Event(kind="redo", targets=[each.event.id for each in found.back if each.event.id not in lost])
    event.swapped = plans.with_first_tries(store, [*found.out, *timeline.taken])
    event.secret, event.for_gm = undoing.event.secret, [*timeline.warnings, *timeline.drifts()]
    event.for_gm += [f"{each.event.title or 'A secret event'} no longer makes sense." for each in timeline.taken]
    event.to = undoing.event.to
    entry = plans.save(tx, timeline, event)
    store.revise(replace(undoing, redoable=False))
    places = {each.event.id: each.place for each in timeline.revised}
    for each in reversed(found.back):  # the earlier versions of an amendment move with it
        if each.event.amends in event.targets and each.event.id in places:
            places[each.event.amends] = places[each.event.id]
        if each.event.id in places and (stored := store.entry(each.event.id)) and stored.place != places[each.event.id]:
            store.revise(replace(stored, place=places[each.event.id]))
    return entry


def latest_undo(store: Store, actor: Actor) -> Entry | None:
    entry = store.latest_undo(actor.id)
    return entry if entry and (actor.gm or within_reach(store, entry, actor.id)) else None


def redoable(store: Store, state: State, actor: Actor) -> Entry | None:
    """The first event that this person's Redo would restore, if it would work."""
    undoing = latest_undo(store, actor)
    if undoing is None or store.has_gone_on(undoing.event.id, OFFERED_FOR, shown=not actor.gm):
        return None
    found = _Redo(store, state, undoing)
    works = found.back and (found.is_straight() or found.timeline(player=not actor.gm))
    return found.back[0] if works else None


class _Redo:
    def __init__(self, store: Store, state: State, undoing: Entry) -> None:
        self.store, self.state, self.undo = store, state, undoing.current
        self.back = plans.undone_by(store, self.undo.targets, self.undo.id)
        self.returning = plans.latest_versions(self.back)
        self.seen = not all(each.event.secret for each in self.back)
        """Whether it is judged by what players see. Then no secret stands in its way."""
        restored = [entry for id in self.undo.swapped if (entry := store.entry(id)) and entry.since is not None]
        self.out = [entry for entry in restored if not entry.amended]
        ids = {each.event.id for each in self.back}
        amended = (each.event.amends for each in self.back)
        self.replaced = [store.entry(id) for id in amended if id is not None and id not in ids]
        """The versions that an amendment would stand in for again."""

    def timeline(self, *, player: bool) -> Timeline | None:
        """Its events go back where they were, if all that they rest on is as the undo left it, or else at the end."""
        texts = notes.changed_by(self.undo.changes)
        if not self.back or any(notes.text_of(self.state, id, who) != after for id, who, _, after in texts):
            return None
        if not all(each and each.since is not None and not each.amended for each in self.replaced):
            return None
        as_left = self._is_as_left()
        if as_left or self.replaced:
            leaving = [each for each in (*self.replaced, *self.out) if each]
            place = min(each.place for each in (*leaving, *self.returning))
            timeline = Timeline(self.store, self.state, place, settled=self.undo.id, replay_secrets=self.seen)
            timeline.play_out([each.event.id for each in leaving], self.returning, check=not as_left)
            if _works(timeline, player=player):
                return timeline
        if self.replaced:
            return None
        timeline = Timeline(self.store, self.state, inf, replay_secrets=self.seen)
        for at, entry in enumerate(sorted(self.returning, key=lambda each: each.place)):
            timeline.append(replace(entry, place=self.store.last_id() + 1 + at / len(self.returning)))
        return timeline if _works(timeline, player=player) else None

    def is_straight(self) -> bool:
        """Whether nothing that has happened since could matter."""
        worlds = Changed(seen=False), Changed(seen=True)
        for changed, each in product(worlds, self.back):
            changed.note(None, each.current)
        since = [each.event for each in self.store.entries(self.undo.id, bookkeeping=False)]
        bearing = (changed.bears_on(event) for changed, event in product(worlds, since))
        plain = not any(event.targets or event.amends is not None for event in since) and not any(bearing)
        return not since or (plain and not notes.changed_by(self.undo.changes) and self._is_as_left())

    def _is_as_left(self) -> bool:
        events = [each.current for each in self.back]
        keys = {RULES, *(record_of(key) for event in events for key in (*event.fetched, *event.changes))}
        listed = tuple(prefix for event in events for prefix in event.listed)
        since = [each.event for each in self.store.entries(self.undo.id, bookkeeping=False, newest_first=True)]
        changed = {record_of(key) for event in since for key in event.changes}
        changed = {key for key in changed if key in keys or (key[0] != "@" and key.startswith(listed))}
        then = self.state.copy()
        for event in since if changed else ():
            then.apply({key: it for key, it in event.changes.items() if record_of(key) in changed}, backward=True)
        return all(self._body(then, key) == self._body(self.state, key) for key in changed)

    def _body(self, state: State, key: str) -> Any:
        if key[0] == "@":
            return state.get(key)
        body = state.seen(key) if self.seen else state.get(key)
        return body and body | {"notes": ""}


def _works(timeline: Timeline, *, player: bool) -> bool:
    return all(player and each.event.secret for each in (*timeline.taken, *timeline.lost))
