"""How a sheet looks on paper, in parts that the terminal and the web can both draw for any game."""

from typing import Any

from msgspec import Struct


class Value(Struct, frozen=True):
    """A labelled number or word. `field` is the stored field behind it, if the GM can edit one."""

    label: str
    value: int | str
    field: str = ""
    note: str = ""


class Values(Struct, frozen=True):
    """A row of values. With `action`, tapping one starts that action, with its field as the input `input`."""

    title: str
    values: tuple[Value, ...]
    action: str = ""
    input: str = "stat"


class Boxes(Struct, frozen=True):
    """A row of boxes to fill. `current` marks the row that applies now."""

    label: str
    filled: int
    size: int
    note: str = ""
    current: bool = False


class Track(Struct, frozen=True):
    """Rows of boxes under a title, which may have a rating of its own. `field` counts the filled boxes."""

    title: str
    rows: tuple[Boxes, ...]
    field: str = ""
    rating: Value | None = None


class Meter(Struct, frozen=True):
    """How much is left of something."""

    title: str
    left: int
    full: int
    field: str = ""


class Tags(Struct, frozen=True):
    """A list of short texts."""

    title: str
    tags: tuple[str, ...]
    field: str = ""


Part = Values | Track | Meter | Tags


def in_brief(part: Part) -> tuple[Value, ...]:
    """A part as values that fit in a row of a table."""
    if isinstance(part, Meter):
        return (Value(part.title, f"{part.left}/{part.full}", part.field),)
    if isinstance(part, Track):
        filled, size = sum(row.filled for row in part.rows), sum(row.size for row in part.rows)
        return (part.rating or Value(part.title, f"{filled}/{size}", part.field),)
    return part.values if isinstance(part, Values) else ()


class Appearance(Struct, frozen=True):
    """What anyone at the table could see of a sheet, even if the GM hides its numbers."""

    values: tuple[Value, ...] = ()
    state: str = ""
    """A word or two, such as "Down"."""
    down: bool = False
    """It is out of the fight, so forms don't offer it as a target."""
    figures: int | None = None
    """How many its token stands for, if it is a group."""


class Call(Struct, frozen=True):
    """A button that opens an action's form with these inputs, for the GM to say who rolls."""

    label: str
    action: str
    args: dict[str, Any] = {}


class Movement(Struct, frozen=True):
    """How a sheet's token is moved: by an action that takes the sheet, `x` and `y`."""

    action: str
    left: float | None = None
    """The inches that it may still go, if there is a limit."""
    running: float | None = None
    """The same if it runs, which the action's input `run` says. None if it can't."""


class Turn(Struct, frozen=True):
    """One sheet's place in the order. `note` is for everyone, so it holds no hidden number."""

    id: str
    current: bool = False
    note: str = ""
    down: bool = False
    """It is out of the fight, so forms don't offer it as a target."""


class TurnPart(Struct, frozen=True):
    """Something that a turn has one of, such as its move, and whether any of it is left. `note` may say how much."""

    label: str
    left: bool
    note: str = ""


class TurnOrder(Struct, frozen=True):
    """Whose turn it is. `action` ends the turn, given the current sheet as its subject."""

    round: int
    turns: tuple[Turn, ...]
    action: str
