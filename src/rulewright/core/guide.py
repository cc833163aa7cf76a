"""What a game says about itself beyond its rules: its rulings, a demo, and the questions worth asking of it."""

from typing import Any

from msgspec import Struct

from rulewright.core.fields import Basis
from rulewright.core.sheets import Record, Sheet


class Ruling(Struct, frozen=True):
    """A part of the rules that is not in the source text, so that a GM knows what she may overrule."""

    basis: Basis
    topic: str
    text: str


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


class Question(Struct, frozen=True):
    """One of a game's standard questions. `ask` is an `odds` request without its `op` and `rules`."""

    title: str
    ask: dict[str, Any]
    about: tuple[str, ...] = ()
    """The rules and options that it tests, by name, so that a diff can show it beside them."""


class Conversion(Struct, frozen=True):
    """A sheet moved from another version of the game, with a sentence for each thing that changes for it."""

    sheet: Sheet
    notes: tuple[str, ...] = ()


class Dial(Struct, frozen=True):
    """A number that the GM can change to see an outlook move."""

    name: str
    label: str
    value: int
    low: int
    high: int


class Bar(Struct, frozen=True):
    """One line of an outlook's chart: the chance of a condition, or with `full`, the mean of a number on that scale."""

    heading: str
    label: str
    measure: str
    full: int | None = None


class Outlook(Struct, frozen=True):
    """A game's answer to "How will this go?", as a question for the odds. The first bar is the headline.

    `ask` is an `odds` request with no `op`, `rules`, `sheets` or `measure`. It starts from `records`.
    """

    title: str
    records: tuple[Record, ...]
    ask: dict[str, Any]
    bars: tuple[Bar, ...]
    assumptions: tuple[str, ...] = ()
    dials: tuple[Dial, ...] = ()
    balance: str = ""
    """The dial that is turned to make the headline an even chance, if there is one."""
    best_play: dict[str, Any] | None = None
    """A request like `ask`, whose choices are made to give the headline its highest chance."""
