"""What a campaign remembers of its board. The dots keep these kinds apart from any game's own."""

from typing import Annotated

from rulewright.core.board.geometry import MAX_SIDE, Circle
from rulewright.core.schema.fields import About
from rulewright.core.sheets import Record, key_for

Side = Annotated[float, About("In inches.", low=1, high=MAX_SIDE)]
X = Annotated[float, About("Inches from the left edge.", low=0, high=MAX_SIDE)]
Y = Annotated[float, About("Inches from the top edge.", low=0, high=MAX_SIDE)]
Base = Annotated[float, About("Its diameter, in inches.", low=0.1, high=MAX_SIDE)]


class Surface(Record, kw_only=True, tag="board.surface"):
    """The board itself. A campaign has at most one, whose id is `CURRENT`."""

    width: Side
    height: Side
    picture: Annotated[str, About(high=100)] = ""


class Token(Record, kw_only=True, tag="board.token"):
    """Where a sheet stands. It has the sheet's id."""

    x: X
    y: Y
    base: Base = 1

    @property
    def circle(self) -> Circle:
        return Circle(self.x, self.y, self.base / 2)


CURRENT = "current"
SURFACE, TOKEN = key_for(Surface, CURRENT), key_for(Token, "")
"""The board's key, and how every token's begins."""
