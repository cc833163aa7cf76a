"""Handouts: words and a picture that the GM prepares unseen, and shares when the time comes."""

import os
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import listed, plain, unknown
from rulewright.store import Entry
from rulewright.table.notes import merged
from rulewright.table.records import HANDOUT, SHARED, Actor
from rulewright.table.state import State
from rulewright.table.telling import pictures
from rulewright.table.telling.talk import players_named
from rulewright.table.transaction import Transaction

MAX_HANDOUTS = 2_000


class SeenHandout(Struct):
    """A handout, as one person may see it."""

    id: str
    title: str
    text: str
    picture: str | None
    to: list[str] | Literal["all"] | None = None
    """For the GM: the players who have it."""


def write(
    tx: Transaction,
    title: str | None,
    text: str | None,
    picture: str | None,
    *,
    handout: str | None = None,
    was: str | None = None,
) -> tuple[Entry | None, str]:
    """Prepare a handout, or change the given parts of one. Gives the event, if anything changes, and its id."""
    tx.gm_only("prepare a handout")
    pictures.check_usable(tx, picture)
    state = tx.state
    if handout is None and title is None:
        raise Invalid("title is missing: a new handout needs one.")
    if handout is None and len(state.under(HANDOUT)) >= MAX_HANDOUTS:
        raise TooBig(f"A campaign holds at most {MAX_HANDOUTS:,} handouts. Discard some first.")
    id = os.urandom(6).hex() if handout is None else find(state, handout)  # a count would tell of the others
    if None not in (handout, text, was):
        text = merged(was or "", text or "", state.get(HANDOUT + id)["text"])
    given = {"title": title and title.strip(), "text": text, "picture": picture}
    body = (state.get(HANDOUT + id) or dict.fromkeys(given, "")) | {k: it for k, it in given.items() if it is not None}
    if body == state.get(HANDOUT + id):
        return None, id
    state.put(HANDOUT + id, body)
    story = f"Handout {'prepared' if handout is None else 'changed'}: {body['title']}."
    return tx.log("handout", args={"edit": True}, story=story, secret=True), id


def discard(tx: Transaction, handout: str) -> Entry:
    tx.gm_only("discard a handout")
    state, id = tx.state, find(tx.state, handout)
    story = f"Handout discarded: {state.get(HANDOUT + id)['title']}."
    state.put(HANDOUT + id, None)
    state.put(SHARED + id, None)
    return tx.log("handout", story=story, secret=True)


def share(tx: Transaction, handout: str, to: Sequence[str] | Literal["all"]) -> Entry:
    """Say who has a handout from now on. Only those who newly get it are told, and not who else has it."""
    tx.gm_only("share a handout")
    state, id = tx.state, find(tx.state, handout)
    title, had = state.get(HANDOUT + id)["title"], state.get(SHARED + id) or []
    have = to if to == "all" else players_named(state, to)
    state.put(SHARED + id, have or None)
    if not have:
        return tx.log("share", story=f"Handout taken back: {title}.", secret=True)
    names = "everyone" if have == "all" else listed(state.players[player].name for player in have)
    new = [] if "all" in (had, have) else [player for player in have if player not in had]
    story, for_gm = f"Handout: {title}.", [f"Shared with {names}."]
    return tx.log("share", story=story, for_gm=for_gm, secret=have != "all" or had == "all", to=new)


def find(state: State, handout: str) -> str:
    """A handout's id, given that or a title that only it has."""
    titles = {id: body["title"] for id, body in state.under(HANDOUT).items()}
    if handout in titles:
        return handout
    found = [id for id, title in titles.items() if plain(title) == plain(handout)]
    if len(found) > 1:
        raise Invalid(f"Several handouts have that title. Give one's id: {listed(found, 'or')}.")
    if not found:
        raise unknown("handout", handout, titles.values())
    return found[0]


def seen_handouts(state: State, actor: Actor) -> list[SeenHandout]:
    """All of them for the GM, oldest first. For a player those that she has, in the order that they were shared."""
    bodies, shared = state.under(HANDOUT), state.under(SHARED)
    hers = bodies if actor.gm else [id for id, to in shared.items() if id in bodies and (to == "all" or actor.id in to)]
    return [
        SeenHandout(
            id,
            bodies[id]["title"],
            bodies[id]["text"],
            bodies[id]["picture"] or None,
            shared.get(id, []) if actor.gm else None,
        )
        for id in hers
    ]
