"""The board, as one person may see it."""

from msgspec import Struct

from rulewright.core.board.records import SURFACE, TOKEN
from rulewright.table.records import SHEET, Actor
from rulewright.table.state import State


class SeenToken(Struct, frozen=True):
    x: float
    y: float
    base: float


class SeenBoard(Struct, omit_defaults=True):
    """The board and its tokens, by their sheets' ids."""

    width: float
    height: float
    picture: str | None
    tokens: dict[str, SeenToken]
    secret: dict[str, SeenToken | None] = {}
    """For the GM: each token that players don't see as it is, with what they see in its place, if anything."""


def seen_board(state: State, actor: Actor) -> SeenBoard | None:
    known = state.get if actor.gm else state.seen
    if (surface := known(SURFACE)) is None:
        return None
    ids = (key.removeprefix(TOKEN) for key in state.held(seen=not actor.gm) if key.startswith(TOKEN))
    tokens = {id: token for id in ids if known(SHEET + id) and (token := _at(known(TOKEN + id)))}
    secret = (key for key in state.secret_fields if key.startswith(TOKEN)) if actor.gm else ()
    seeming = {key.removeprefix(TOKEN): _at(state.seen(key)) for key in secret}
    return SeenBoard(surface["width"], surface["height"], surface["picture"] or None, tokens, seeming)


def _at(body: dict[str, float] | None) -> SeenToken | None:
    return SeenToken(body["x"], body["y"], body["base"]) if body else None
