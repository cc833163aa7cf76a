"""What can be done on the board in any game. They are actions, so that secrets, undo and amending work as usual."""

from typing import Annotated, Any

from rulewright.common.errors import Invalid, NotAllowed
from rulewright.common.words import in_inches
from rulewright.core.board.board import Board
from rulewright.core.board.geometry import to_hundredth
from rulewright.core.board.records import CURRENT, Base, Side, Surface, Token, X, Y
from rulewright.core.run.action import Action
from rulewright.core.schema.fields import About
from rulewright.core.sheets import Sheet

SET_UP, CLEAR, PLACE, TAKE_OFF, MOVE = "board.set-up", "board.clear", "board.place", "board.take-off", "board.move"

Picture = Annotated[str | None, About("A picture's id, or nothing to take it away.", high=100)]
Stretch = Annotated[bool, About("Tokens keep their places on the picture, and not in inches.")]


def set_up(
    rules: Any, width: Side | None = None, height: Side | None = None, picture: Picture = None, stretch: Stretch = False
) -> None:
    """Set up a board, or change its size or picture. Tokens that it no longer holds go to its edge."""
    surface = Board(rules.records).surface
    if surface is None:
        if width is None or height is None:
            raise Invalid("A new board needs its width and its height, in inches.")
        surface = rules.records.add(Surface(id=CURRENT, width=width, height=height))
    old = surface.width, surface.height
    surface.width, surface.height = to_hundredth(width or surface.width), to_hundredth(height or surface.height)
    surface.picture = surface.picture if picture is None else picture
    across, down = (surface.width / old[0], surface.height / old[1]) if stretch else (1, 1)
    for token in rules.records.all(Token) if old != (surface.width, surface.height) else ():
        token.x = min(to_hundredth(token.x * across), surface.width)
        token.y = min(to_hundredth(token.y * down), surface.height)
    rules.tell(f"The board is {surface.width} by {surface.height} inches.")


def clear(rules: Any) -> None:
    """Put the board away, with its tokens."""
    if (surface := Board(rules.records).surface) is None:
        raise NotAllowed("There is no board to put away.")
    for record in (surface, *rules.records.all(Token)):
        rules.records.remove(record)
    rules.tell("The board is put away.")


def place(rules: Any, sheet: Sheet, x: X, y: Y, base: Base | None = None) -> None:
    """Put a token's centre anywhere on the board."""
    token = Board(rules.records).token(sheet)
    Board(rules.records).place(sheet, x, y, base or (token.base if token else rules.token_base(sheet)))
    rules.tell(f"{sheet.name}: placed at ({to_hundredth(x)}, {to_hundredth(y)}).")


def take_off(rules: Any, sheet: Sheet) -> None:
    """Take a token off the board."""
    if Board(rules.records).token(sheet) is None:
        raise NotAllowed(f"{sheet.name} is not on the board.")
    Board(rules.records).take_off(sheet)
    rules.tell(f"{sheet.name}: off the board.")


def move(rules: Any, sheet: Sheet, x: X, y: Y) -> None:
    """Move your own token, in a game that has no rule for moving."""
    if (own := rules.token_movement(sheet).action) != MOVE:
        raise NotAllowed(f"In this game, {sheet.name} moves by the action {own}.")
    inches = Board(rules.records).distance_to(sheet, x, y)
    Board(rules.records).move(sheet, x, y)
    rules.tell(f"{sheet.name}: moved {in_inches(inches)}.")


BOARD_ACTIONS = {
    action.name: action
    for action in (
        Action(set_up, name=SET_UP, label="Board", gm=True, basis="ruling"),
        Action(clear, name=CLEAR, label="Put the board away", gm=True, basis="ruling"),
        Action(place, name=PLACE, label="Place", gm=True, basis="ruling"),
        Action(take_off, name=TAKE_OFF, label="Take off the board", gm=True, basis="ruling"),
        Action(move, name=MOVE, label="Move", basis="ruling"),
    )
}
