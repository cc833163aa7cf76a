"""The requests that are waiting: saving them, and ending them in a way that both sides can see."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import convert
from msgspec.structs import replace

from rulewright.common.errors import NotAllowed, TooBig
from rulewright.common.words import counted, titled
from rulewright.core.described import find_action
from rulewright.core.run.choices import Choice
from rulewright.dice.source import Pool
from rulewright.store.changes import SECRET
from rulewright.table.actions.plays import Play
from rulewright.table.records import ENDED, KEPT, PLAYER, REQUEST, RULES, SHEET, How, Request, RequestEnding
from rulewright.table.state import State
from rulewright.table.transaction import Transaction, now

MAX_REQUESTS = 500
MAX_REQUESTS_EACH = 50
ENDINGS_KEPT = 5

KEPT_SECRET = "Only the GM sees the result."
ROLLED_IN_SECRET = f"Rolled. {KEPT_SECRET}"


def new_id() -> str:
    return os.urandom(6).hex()


def unfinished(state: State) -> list[Request]:
    return [request for request in state.requests.values() if request.needs != "nothing"]


def find(state: State, id: str) -> Request:
    request = state.requests.get(id)
    if request is None or request.needs == "nothing":
        raise NotAllowed("That request is no longer waiting.")
    return request


def awaited(state: State, request: Request) -> str:
    """Whose move it is: a player's id, or "" for the GM. Even a question would give away how a secret roll went."""
    if request.needs == "dice" or (request.needs == "choice" and not request.secret):
        return state.owner(request.sheet)
    return ""


def audience(state: State, request: Request) -> set[str]:
    """The players who know of a request. Only the one who must roll knows of a secret one."""
    if request.secret:
        return {awaited(state, request)} - {""}
    if request.unannounced:
        return set()
    named = Play.of(request).sheets(state) if find_action(state.game, request.action) else []
    return {request.by, *map(state.owner, [request.sheet, *named])} - {""}


def known_to(state: State, player: str) -> list[Request]:
    """The requests that a player knows of. Every player's screen asks after each event, so they share the search."""

    def by_player() -> dict[str, list[Request]]:
        found: dict[str, list[Request]] = {}
        for request in state.requests.values():
            for id in audience(state, request):
                found.setdefault(id, []).append(request)
        return found

    return state.remembered("audiences", [REQUEST, PLAYER, SECRET, RULES], by_player).get(player, [])


def save(tx: Transaction, *requests: Request) -> Request:
    state = tx.state
    after = tx.store.last_id()
    requests = tuple(
        replace(it, title=Play.of(it).title(state, seen=True), after=after, version=it.version + bool(it.choice))
        for it in requests
    )
    for request in requests:
        state.put(REQUEST + request.id, request)
    if len(state.under(REQUEST)) > MAX_REQUESTS:
        raise TooBig(f"At most {MAX_REQUESTS} requests can wait at once. Cancel some first.")
    if not tx.actor.gm and sum(each.by == tx.actor.id for each in state.requests.values()) > MAX_REQUESTS_EACH:
        raise TooBig(f"A player has at most {MAX_REQUESTS_EACH} requests waiting. Ask the GM to answer some.")
    _log(tx, requests, "A request is waiting.")
    return requests[0]


def answered(tx: Transaction, request: Request, event: int) -> None:
    """The request's action is in the log."""
    if stored := tx.state.requests.get(request.id):
        _finish(tx.state, [replace(stored, event=event)], "answered")
        _log(tx, [stored], "A request is answered.")
    elif tx.state.changes():  # it took up the dice of a cancelled try
        tx.log("request", story="A request is answered.", secret=True)


def end(tx: Transaction, requests: Sequence[Request], how: How, why: str = "") -> None:
    """End requests that will never be played, and tell everyone who knew of them."""
    state, known = tx.state, []
    untold = Counter(request.group for request in requests)
    for request in requests:
        together = untold.pop(request.group, 0)  # the GM is told once for a whole group
        for person in audience(state, request) | ({""} if together else set()):
            title = _title(state, request, seen=bool(person))
            if not person and together > 1:
                title += f" (and {counted(together - 1, 'other')})"
            text = {
                "refused": f"The GM refuses {title}.",
                "cancelled": f"{'The GM' if tx.actor.gm else tx.actor.name} cancels {title}.",
            }.get(how, f"{title} is dropped: {why}.")
            notify(state, person, RequestEnding(request.id, title, how, text, now()))
            if person and not request.secret:
                known.append(text)
        if request.pools and (request.choice or request.choices) and how != "dropped":
            kept = {"pools": request.dice, "choices": request.choices}
            state.put(kept_key(state, Play.of(request)), kept)
    if requests:
        _finish(state, requests, how)
        tx.log("request", story=known[0] if len({*known}) == 1 else "Requests are cancelled.", secret=not known)


def notify(state: State, person: str, ending: RequestEnding) -> None:
    state.put(ENDED + person, [*(state.get(ENDED + person) or ()), ending][-ENDINGS_KEPT:])


def ends_in_secret(state: State, request: Request, people: Iterable[str], words: str) -> None:
    """Tell these players that the rest of it is not for them to see."""
    title = Play.of(request).title(state, seen=True)
    for person in people:
        notify(state, person, RequestEnding(request.id, title, "secret", f"{title}. {words}", now()))


def kept_key(state: State, play: Play) -> str:
    """Where a cancelled try leaves its dice. The next try by the same sheet finds them, whatever its other inputs."""
    return f"{KEPT}{play.action}/{''.join(play.sheets(state)[:1])}{'/secret' if play.secret else ''}"


def kept_for(state: State, play: Play) -> tuple[list[Pool], list[Choice]]:
    """The dice and choices that a new try takes up, if the one before it was cancelled."""
    kept = state.get(kept_key(state, play)) or {"pools": [], "choices": []}
    return convert(kept["pools"], list[Pool]), convert(kept["choices"], list[Choice])


def _title(state: State, request: Request, *, seen: bool) -> str:
    """Its title now, or if its action or one of its sheets has gone, the one that it was saved with."""
    play = Play.of(request)
    known = not request.action or find_action(state.game, request.action)
    whole = known and all(state.get(SHEET + id) for id in play.sheets(state))
    return play.title(state, seen=seen) if whole else request.title or titled(request.action)


def _finish(state: State, requests: Iterable[Request], how: How) -> None:
    """A group stays until all of it has ended, so that the GM can see who has rolled."""
    groups = set()
    for request in requests:
        done = replace(request, pools=[], rolled=[], choices=[], choice=None, notices=[], held=False, reveals=[])
        state.put(REQUEST + request.id, replace(done, needs="nothing", ended=how))
        groups.add(request.group)
    groups -= {request.group for request in unfinished(state)}
    for request in list(state.requests.values()):
        if request.group in groups:
            state.put(REQUEST + request.id, None)


def _log(tx: Transaction, requests: Iterable[Request], story: str) -> None:
    """Players share one numbering of events, so a secret request must log none that any of them sees."""
    known = any(not request.secret and audience(tx.state, request) for request in requests)
    tx.log("request", story=story, secret=not known)
