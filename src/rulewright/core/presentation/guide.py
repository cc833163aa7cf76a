"""What a game says about itself beyond its rules: its rulings, the questions worth asking of it, and conversions."""

from typing import Any

from msgspec import Struct

from rulewright.core.schema.fields import Basis
from rulewright.core.sheets import Sheet


class Ruling(Struct, frozen=True):
    """A part of the rules that is not in the source text, so that a GM knows what she may overrule."""

    basis: Basis
    topic: str
    text: str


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
