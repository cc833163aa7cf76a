"""What a game says about itself beyond its rules: its rulings, a demo, and the questions worth asking of it."""

from typing import Any

from msgspec import Struct

from rulewright.core.schema.fields import Basis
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
    """Something that the GM can change to see an outlook move: a whole number, or one of a few `words`."""

    name: str
    label: str
    value: int | str
    low: int = 0
    high: int = 0
    words: tuple[str, ...] = ()
    evens: bool = False
    """The first bar's chance falls as this rises, so the GM may ask for the number that makes it a half."""


class Bar(Struct, frozen=True):
    """One line of an outlook's chart: the chance of a condition, or a number. `full` is the end of a number's scale."""

    heading: str
    label: str
    measure: str
    full: int | None = None


class Scenario(Struct, frozen=True):
    """Play that starts from some records. `ask` is an `odds` request with no rules, sheets or measure."""

    records: tuple[Record, ...]
    ask: dict[str, Any]
    bars: tuple[Bar, ...]


class Outlook(Struct, frozen=True):
    """A game's question behind "How will this go?". With no scenarios, `assumptions` says what is lacking."""

    title: str
    scenarios: tuple[Scenario, ...]
    assumptions: tuple[str, ...] = ()
    dials: tuple[Dial, ...] = ()
    best_play: Scenario | None = None
    """The same with the players choosing, to give its one bar the highest chance."""
