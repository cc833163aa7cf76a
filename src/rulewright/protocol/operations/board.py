"""The board."""

from typing import Annotated

from rulewright.common.errors import Invalid
from rulewright.core.board.actions import Picture, Stretch
from rulewright.core.board.records import Base, Side, X, Y
from rulewright.core.schema.fields import About
from rulewright.protocol.operation import Reply, reading, writing
from rulewright.protocol.parameters import Reveal, Secret
from rulewright.protocol.replies import result
from rulewright.table import Session
from rulewright.table import board as tokens


@writing
def board(
    session: Session,
    *,
    width: Side | None = None,
    height: Side | None = None,
    picture: Picture = None,
    stretch: Stretch = False,
    clear: Annotated[bool, About("Put the board away, with its tokens.")] = False,
    secret: Secret = False,
    reveal: Reveal = False,
) -> Reply:
    """Set up the board, change it, or put it away."""
    session.gm_only("set up the board")
    given = _given(width=width, height=height, picture=picture, stretch=stretch or None)
    if clear == bool(given):
        raise Invalid("Give the board's width, height or picture, or else clear, but not both.")
    return result(session, tokens.set_up(session, given, secret=secret, reveal=reveal))


@writing
def place(
    session: Session,
    *,
    sheet: str,
    x: X | None = None,
    y: Y | None = None,
    base: Base | None = None,
    off: Annotated[bool, About("Take its token off the board.")] = False,
    secret: Secret = False,
    reveal: Reveal = False,
) -> Reply:
    """Put a token's centre anywhere on the board, or take it off. A secret sheet stays secret, without `reveal`."""
    session.gm_only("place a token")
    given = _given(x=x, y=y, base=base)
    if off == bool(given):
        raise Invalid("Give the token's x and y, or else off, but not both.")
    return result(session, tokens.place(session, sheet, given, secret=secret, reveal=reveal))


@reading
def measure(session: Session, *, from_: Annotated[str, About("A sheet's id.")], to: str) -> Reply:
    """The inches between two tokens, from edge to edge."""
    return {"inches": session.view().distance(from_, to)}


def _given(**values: object) -> dict[str, object]:
    return {name: value for name, value in values.items() if value is not None}
