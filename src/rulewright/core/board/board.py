"""The board as rules use it: `self.board`."""

from typing import Any

from rulewright.common.errors import NotAllowed, TooFar
from rulewright.core.board.geometry import Area, Circle, Line, gap, length, met_after, overlaps, to_hundredth
from rulewright.core.board.records import CURRENT, Surface, Token
from rulewright.core.records import Records
from rulewright.core.sheets import Sheet


class Board:
    """Where sheets stand, in inches: x to the right and y down. With no board, every sheet is off it."""

    def __init__(self, records: Records) -> None:
        self._records = records

    @property
    def surface(self) -> Surface | None:
        """Its width, height and picture, if there is a board."""
        return self._records.find(Surface, CURRENT)

    def token(self, sheet: Sheet) -> Token | None:
        """A sheet's `x`, `y` and `base`, or None if it is off the board."""
        return self._records.find(Token, sheet.id)

    def placed(self, sheet: Sheet) -> Token:
        """The same, for a sheet that has to be on the board."""
        if (token := self.token(sheet)) is None:
            raise NotAllowed(f"{sheet.name} is not on the board. The GM can place them.")
        return token

    def distance(self, a: Sheet, b: Sheet) -> float | None:
        """From edge to edge, to a hundredth of an inch. None if either is off the board."""
        one = self.token(a)
        other = one and self.token(b)
        return gap(one.circle, other.circle) if one and other else None

    def distance_to(self, sheet: Sheet, x: float, y: float) -> float:
        """How far a sheet's token would go to have its centre there."""
        token = self.placed(sheet)
        return length((token.x, token.y), (x, y))

    def within(self, area: Area) -> list[Any]:
        """The sheets whose bases overlap a `Circle` or a `Line`, by more than touching."""
        return self._sheets([token for token in self._records.all(Token) if overlaps(area, token.circle)])

    def in_the_way(self, sheet: Sheet, x: float, y: float) -> list[Any]:
        """The others whose bases a sheet would sweep over in going straight there, in the order that it meets them."""
        own = self.placed(sheet)
        path = Line((own.x, own.y), (x, y), own.base)
        swept = [token for token in self._records.all(Token) if token.id != own.id and overlaps(path, token.circle)]
        return self._sheets(sorted(swept, key=lambda token: met_after(path, token.circle)))

    def underfoot(self, sheet: Sheet, x: float, y: float) -> list[Any]:
        """The others whose bases a sheet's would overlap if it stood there."""
        return [other for other in self.within(Circle(x, y, self.placed(sheet).base / 2)) if other.id != sheet.id]

    def move(self, sheet: Sheet, x: float, y: float) -> None:
        """Put the centre of a sheet's token there. It is refused if either is off the board."""
        self.place(sheet, x, y, self.placed(sheet).base)

    def place(self, sheet: Sheet, x: float, y: float, base: float = 1) -> None:
        """Give a sheet a token, or change the one that it has."""
        x, y, base, surface = to_hundredth(x), to_hundredth(y), to_hundredth(base), self.surface
        if surface is None:
            raise NotAllowed("There is no board. The GM can set one up.")
        if not (0 <= x <= surface.width and 0 <= y <= surface.height):
            raise TooFar(f"({x}, {y}) is off the board, which is {surface.width:g} by {surface.height:g} inches.")
        if token := self.token(sheet):
            token.x, token.y, token.base = x, y, base
        else:
            self._records.add(Token(id=sheet.id, x=x, y=y, base=base))

    def take_off(self, sheet: Sheet) -> None:
        """Take a sheet's token off the board, if it has one."""
        if token := self.token(sheet):
            self._records.remove(token)

    def _sheets(self, tokens: list[Token]) -> list[Any]:
        return [sheet for token in tokens if (sheet := self._records.find(Sheet, token.id))]
