"""A campaign that a game offers to try."""

from typing import Any

from msgspec import Struct


class Move(Struct, frozen=True):
    """An action with its inputs, and the GM's words that lead up to it."""

    action: str
    args: dict[str, Any] = {}
    say: str = ""


class Demo(Struct, frozen=True):
    """A campaign that is ready to play: its sheets, the moves that set it up, and a short scene to show."""

    title: str
    sheets: dict[str, dict[str, Any]]
    setup: tuple[Move, ...] = ()
    scene: tuple[Move, ...] = ()
    hidden: tuple[str, ...] = ()
    """The sheets whose numbers the players don't see."""
