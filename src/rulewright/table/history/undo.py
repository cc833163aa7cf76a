"""Undo. It is a new event that puts the records back; nothing is deleted, and nothing is rerolled."""

from rulewright.common.errors import Forbidden, NotAllowed
from rulewright.store import Entry, Event, Store
from rulewright.store.events import BOOKKEEPING
from rulewright.table import notes
from rulewright.table.actions.plays import Play
from rulewright.table.history import plans
from rulewright.table.history.applying import values_left
from rulewright.table.history.plans import Plan
from rulewright.table.history.timeline import Timeline
from rulewright.table.records import SHEET, Actor, Request
from rulewright.table.requests import waiting
from rulewright.table.state import State
from rulewright.table.transaction import Transaction
from rulewright.table.visibility.secret_ids import make_room

PLAYERS_REACH = 1_000
"""How many events back a player can undo. Everyone waits while the later ones are looked through."""


def undo(tx: Transaction, number: int | None = None, *, cascade: bool = False, plan: str | None = None) -> Entry | Plan:
    """Take back an event: by default the latest in effect, or for a player, her own latest.

    If the GM was shown a `plan` that no longer holds, nothing changes, and this gives the one that does.
    """
    entry = chosen(tx, number)
    if not tx.actor.gm:
        _check_hers(tx, entry)
        make_room(tx, [key for key, (_, after) in entry.current.seen_changes.items() if after is None])
    found = plan_for(tx.store, tx.state, entry, player=not tx.actor.gm)
    if not tx.actor.gm and not all(each.event.secret for each in found.taken):
        raise Forbidden("Something has happened since that depends on it. Ask the GM to undo it.")
    if tx.actor.gm and not found.is_agreed(plan, cascade=cascade):
        return found

    store, timeline, versions = tx.store, found.timeline, _with_amendments(tx.store, entry)
    timeline.write_to(tx.state)
    for each in reversed(versions):
        notes.take_back(tx.state, each.current.changes | each.event.changes)
    lost = plans.with_first_tries(store, [each for each in timeline.lost if each.since is not None])
    targets = [*lost, *(each.event.id for each in versions), *plans.with_first_tries(store, timeline.taken)]
    back = [each for each in _returning(store, versions) if each.since is None and each not in timeline.lost]
    event = Event(kind="undo", targets=targets, swapped=plans.with_first_tries(store, back), for_gm=found.warnings)
    event.secret = all(each.event.secret for each in (*versions, *timeline.taken, *back))
    event.to = entry.event.to
    return plans.save(tx, timeline, event)


def planned(tx: Transaction, number: int | None) -> Plan:
    """What undoing an event would do."""
    tx.gm_only("see what an undo would take with it")
    return plan_for(tx.store, tx.state, chosen(tx, number))


def plan_for(store: Store, state: State, entry: Entry, *, player: bool = False) -> Plan:
    """Undoing an amendment gives back the version before it, and whatever the amendment took."""
    versions = _with_amendments(store, entry)
    returning = _returning(store, versions)
    place = min(each.place for each in (entry, *returning))
    timeline = Timeline(store, state, place, settled=entry.event.id if returning else 0, replay_secrets=player)
    timeline.play_out([versions[-1].event.id], returning)
    return Plan(entry, timeline, [*versions[1:], *timeline.taken])


def chosen(tx: Transaction, number: int | None) -> Entry:
    """The event that a person means by this number, or with none, the latest that is hers to take back."""
    if number is not None:
        return plans.in_effect(tx, number)
    if not tx.actor.gm and (request := unfinished_since(tx.state, tx.actor, 0)):
        title = Play.of(request).title(tx.state, seen=True)
        raise NotAllowed(f"{title} is still waiting, so there is nothing of it to undo yet.")
    if (entry := undoable(tx.store, tx.actor)) is None:
        raise NotAllowed("There is nothing to undo.")
    return entry


def undoable(store: Store, actor: Actor) -> Entry | None:
    """The latest event in effect, or a player's own."""
    entry = store.latest_in_effect(actor.id)
    return entry if entry and (actor.gm or within_reach(store, entry, actor.id)) else None


def unfinished_since(state: State, actor: Actor, since: int) -> Request | None:
    """The latest action of this person's that has rolled dice and is still waiting. It is what she did last."""
    begun = (it for it in waiting.unfinished(state) if it.by == actor.id and it.after >= since)
    rolled = (it for it in begun if (it.pools or it.held) and not (it.secret and it.by))
    return max(rolled, key=lambda it: it.after, default=None)


def is_hers_to_undo(store: Store, state: State, actor: Actor, entry: Entry) -> bool:
    """Whether a player's undo would go through. Her phone asks after each event, so only new ones are looked at."""
    if entry.amended:
        return False
    if not values_left(entry.current, seen=True):
        return True
    own, name = (store.database.generation, entry.event.id, entry.since), f"undo {actor.id}"
    last_own, last_id, timeline = store.cache.pop(name, (None, 0, None))
    new = list(store.entries(last_id)) if last_own == own else []
    if last_own != own or any(rewrites_the_story(each.event) for each in new):
        timeline, new = plan_for(store, state, entry, player=True).timeline, []
    for each in new:
        if each.since is not None and _takes_only_secrets(timeline):
            timeline.carry(each)
    store.cache[name] = (own, store.last_id(), timeline)
    return _takes_only_secrets(timeline)


def within_reach(store: Store, entry: Entry, player: str) -> bool:
    numbering = store.numbering(player)
    return numbering.last - (numbering.of(entry) or 0) < PLAYERS_REACH


def rewrites_the_story(event: Event) -> bool:
    """Bookkeeping does so when it gives a secret sheet another id."""
    moves_a_sheet = event.kind in BOOKKEEPING and any(key.startswith(SHEET) for key in event.changes)
    return bool(event.targets) or event.amends is not None or moves_a_sheet


def _takes_only_secrets(timeline: Timeline) -> bool:
    return all(each.event.secret for each in timeline.taken)


def _check_hers(tx: Transaction, entry: Entry) -> None:
    if tx.actor.id not in (entry.event.actor, entry.event.starter):
        tx.gm_only("undo what someone else did")
    if not within_reach(tx.store, entry, tx.actor.id):
        raise Forbidden("That was too long ago. Ask the GM to undo it.")


def _with_amendments(store: Store, entry: Entry) -> list[Entry]:
    versions = [entry]
    while later := store.amendment_of(versions[-1].event.id):
        versions.append(later)
    return versions


def _returning(store: Store, versions: list[Entry]) -> list[Entry]:
    first = versions[0].event
    if first.amends is None or (earlier := store.entry(first.amends)) is None:
        return []
    taken = [entry for each in versions for entry in plans.undone_by(store, each.event.swapped, each.event.id)]
    return [earlier, *plans.latest_versions(taken)]
