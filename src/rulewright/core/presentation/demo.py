"""A campaign that a game offers to try."""

from pathlib import Path
from typing import Any

from msgspec import Struct


class Move(Struct, frozen=True):
    """An action with its inputs, and the GM's words that lead up to it."""

    action: str
    args: dict[str, Any] = {}
    say: str = ""
    seed: int | None = None
    """For a move of the set-up that must always go the same way."""


class DemoBoard(Struct, frozen=True):
    """A board in inches, and where each sheet stands once the demo is set up."""

    width: float
    height: float
    places: dict[str, tuple[float, float]]
    picture: Path | None = None
    """A small WebP file, which is kept as it is."""


class DemoSet(Struct, frozen=True):
    """A prepared set: its sheets' fields by id, the GM's notes, and any portraits as small WebP files."""

    sheets: dict[str, dict[str, Any]]
    notes: str = ""
    portraits: dict[str, Path] = {}


class DemoHandout(Struct, frozen=True):
    """A handout that is not yet shared. Its picture is a small WebP file."""

    title: str
    text: str = ""
    picture: Path | None = None


class Demo(Struct, frozen=True):
    """A campaign that is ready to play: its sheets, the moves that set it up, and a short scene to show."""

    title: str
    sheets: dict[str, dict[str, Any]]
    setup: tuple[Move, ...] = ()
    scene: tuple[Move, ...] = ()
    hidden: tuple[str, ...] = ()
    """The sheets whose numbers the players don't see."""
    board: DemoBoard | None = None
    prepared: dict[str, DemoSet] = {}
    handouts: tuple[DemoHandout, ...] = ()
