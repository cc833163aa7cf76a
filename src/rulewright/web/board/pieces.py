"""The board as a screen draws it, and the message that brings a screen only what has changed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from msgspec import Struct, json

from rulewright.core.described import action_named
from rulewright.core.presentation.board import TokenFace
from rulewright.core.ruleset import Ruleset
from rulewright.table import SeenSheet, View
from rulewright.table.visibility.seen_board import SeenToken

Drawing = dict[str, Mapping[str, Any]]
"""The `surface`, and by sheet the `tokens`, the `moves` that the reader may make, and the GM's `tray`."""


class Piece(Struct, frozen=True, omit_defaults=True):
    """A token, with all that is drawn on it."""

    x: float
    y: float
    base: float
    name: str
    face: TokenFace
    conditions: tuple[str, ...] = ()
    portrait: str | None = None
    party: bool = False
    current: bool = False
    secret: bool = False
    """For the GM: players don't see it here."""
    seems: SeenToken | None = None
    """For the GM: where they see it instead."""


class Drag(Struct, frozen=True, omit_defaults=True):
    """What a drag of a token sends, and how far it may go."""

    action: str
    subject: str | None
    left: float | None = None
    running: float | None = None
    sweeps: bool = False
    """Going through others has choices to offer."""


@dataclass
class BoardReader:
    sent: Drawing | None = None

    def read(self, view: View, common: View) -> bytes:
        """`common` is the view that this screen shares with others, so that its tokens are worked out once."""
        if common.board is None and self.sent is None:
            return b""
        drawing = _drawing(view, common, common.remembered("pieces", lambda: _pieces(common)))
        changed = drawing | {"whole": True} if self.sent is None else _since(self.sent, drawing)
        self.sent = drawing
        return b"event: board\ndata: %s\n\n" % json.encode(changed) if changed else b""


def _since(old: Drawing, new: Drawing) -> dict[str, Any]:
    """What has gone is null."""
    changed = {}
    for name, now in new.items():
        if now != (before := old[name]):
            differing = {key: value for key, value in now.items() if key not in before or before[key] != value}
            changed[name] = dict.fromkeys(before.keys() - now.keys()) | differing
    return changed


def _drawing(view: View, common: View, pieces: dict[str, Piece]) -> Drawing:
    if (board := common.board) is None:
        return {"surface": {}, "tokens": {}, "moves": {}, "tray": {}}
    gm = view.actor.gm
    own = view.sheets if gm else view.own_sheets
    hidden = [] if gm else [seen for seen in own.values() if seen.hidden and seen.id in pieces]
    rules = view.rules if hidden else common.rules  # only then does she know more than other players
    spare = [seen for seen in own.values() if gm and seen.id not in pieces]
    return {
        "surface": {"width": board.width, "height": board.height, "picture": board.picture},
        "tokens": pieces | {seen.id: _piece(view, seen) for seen in hidden} if hidden else pieces,
        "moves": _drags(rules, [seen for seen in own.values() if seen.id in pieces], gm),
        "tray": {seen.id: {"name": seen.label, "secret": seen.secret or seen.id in board.secret} for seen in spare},
    }


def _pieces(view: View) -> dict[str, Piece]:
    return {id: _piece(view, view.sheets[id]) for id in view.board.tokens} if view.board else {}


def _piece(view: View, seen: SeenSheet) -> Piece:
    assert view.board is not None
    token, looks = view.board.tokens[seen.id], seen.appearance
    return Piece(
        token.x,
        token.y,
        token.base,
        seen.label,
        view.rules.token_face(seen.sheet) if seen.sheet else TokenFace(figures=looks.figures, down=looks.down),
        seen.conditions,
        seen.portrait,
        party=seen.in_the_party,
        current=seen.id == view.acting,
        secret=seen.secret or seen.id in view.board.secret,
        seems=view.board.secret.get(seen.id),
    )


def _drags(rules: Ruleset, sheets: list[SeenSheet], gm: bool) -> dict[str, Drag]:
    movements = {seen.id: rules.token_movement(seen.sheet) for seen in sheets}
    sweeping = {action for action in {it.action for it in movements.values()} if gm and rules.token_sweeps(action)}
    return {
        id: Drag(it.action, action_named(rules, it.action).subject, it.left, it.running, it.action in sweeping)
        for id, it in movements.items()
    }
