"""The last few events of the story, for a live page. Each is read once, however large, until the story is rewritten."""

from itertools import islice

from rulewright.store import Store
from rulewright.store.changes import SECRET
from rulewright.table.history.undo import rewrites_the_story
from rulewright.table.records import HIDDEN, PLAYER, Actor
from rulewright.table.state import State
from rulewright.table.visibility.seen_events import SeenEvent, seen_event

BEHIND_THE_SCENES = ("prepare", "handout")
"""Kinds of event that change nothing in play. They are in the whole log, but not on the table."""
MOST_LOOKED_AT = 2_000


def recent_events(store: Store, state: State, actor: Actor, count: int) -> list[SeenEvent]:
    """The newest first."""
    # What a player is told of an event also depends on whose numbers are hidden from her now.
    hidden = not actor.gm and state.under(HIDDEN)
    grounds = (store.database.generation, hidden and (hidden, state.under(PLAYER), state.under(SECRET)))
    name, last = f"recent {actor.id} {count}", store.last_id()
    old_grounds, after, known = store.cache.get(name, (None, 0, []))
    if grounds != old_grounds or not 0 <= last - after <= count:
        known = []
    elif after == last:
        return list(known)
    elif any(rewrites_the_story(entry.event) for entry in list(store.entries(after))):
        known = []
    since = known[0].id if known else 0
    entries = store.entries(since, limit=MOST_LOOKED_AT, player=actor.id, bookkeeping=False, newest_first=True)
    new = list(islice((entry for entry in entries if entry.event.kind not in BEHIND_THE_SCENES), count))
    del entries  # a half-read cursor would hold the file's lock
    found = [*(seen_event(store, state, actor, entry) for entry in new), *known][:count]
    store.cache[name] = (grounds, last, found)
    return list(found)
