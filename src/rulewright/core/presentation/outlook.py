"""The parts of a game's answer to "How will this go?"."""

from typing import Any

from msgspec import Struct

from rulewright.core.sheets import Record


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
    sheet: str = ""
    """The id of the sheet that it changes, so that the GM can keep that number."""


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
    small: bool = False
    """Exact odds are worth a short try first, whatever method it asks for."""


class Outlook(Struct, frozen=True):
    """A game's question behind "How will this go?". With no scenarios, `assumptions` says what is lacking."""

    title: str
    scenarios: tuple[Scenario, ...]
    assumptions: tuple[str, ...] = ()
    dials: tuple[Dial, ...] = ()
    best_play: Scenario | None = None
    """The same with the players choosing, to give its one bar the highest chance."""
