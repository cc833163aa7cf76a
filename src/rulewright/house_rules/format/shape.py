"""Every key that a house rule may have. Checking a file and the lab's forms both follow from these tables."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

Holds = Literal[
    "text",
    "line",
    "number",
    "flag",
    "new name",  # one that the file makes up
    "expression",
    "condition",
    "roll",
    "field",  # SHEET.FIELD
    "kinds",
    "actions",
    "own action",  # one of the game's
    "answers",  # some words, some whole numbers, or true and false
    "args",
    "inputs",
    "steps",
]


class Key(Struct, frozen=True):
    """What one key holds, and how a form asks for it."""

    holds: Holds
    label: str
    example: str = ""
    needed: bool = False


class Shape(Struct, frozen=True):
    """One kind of entry or step, with its keys in the order of its form."""

    title: str
    keys: Mapping[str, Key]


_HELP = {"help": Key("text", "In your own words", "What it is for")}
_KINDS = {"kinds": Key("kinds", "Only for")}
_WHEN = {"when": Key("condition", "Only if", "always")}
_AS = {"as": Key("new name", "Call it", "a name")}
_ON = {"action": Key("actions", "This action", needed=True), **_WHEN}
_STEPS = {"steps": Key("steps", "Steps")}

PARTS: Mapping[str, Shape] = {
    "fields": Shape(
        "Counter",
        {
            "label": Key("line", "Called", "Luck"),
            **_KINDS,
            "start": Key("number", "Starts at", "0"),
            "low": Key("number", "Least", "0"),
            "high": Key("number", "Most", "any"),
            **_HELP,
        },
    ),
    "actions": Shape(
        "Action",
        {
            "label": Key("line", "Called", "Take a breath"),
            **_KINDS,
            "needs": Key("condition", "Allowed only if", "always"),
            "inputs": Key("inputs", "Ask for an input"),
            "gm": Key("flag", "Only the GM can use it"),
            **_STEPS,
            **_HELP,
        },
    ),
    "before": Shape("Before", {**_ON, "args": Key("args", "Change an input"), **_STEPS, **_HELP}),
    "after": Shape("After", {**_ON, **_STEPS, **_HELP}),
}
HOOKS = ("before", "after")
"""The parts that are lists. The others are tables of names."""


def _step(title: str, keys: Mapping[str, Key]) -> Shape:
    return Shape(title, {**keys, **_WHEN, **_HELP})


STEPS: Mapping[str, Shape] = {
    "set": _step(
        "Change a number", {"set": Key("field", "What", needed=True), "to": Key("expression", "Amount", "1", True)}
    ),
    "roll": _step("Roll dice", {"roll": Key("roll", "Dice", "1d6", True), **_AS}),
    "choose": _step(
        "Ask a question",
        {
            "choose": Key("line", "Question", "Push on?", True),
            "among": Key("answers", "Answers", "no, yes", True),
            **_AS,
        },
    ),
    "play": _step(
        "Play an action",
        {"play": Key("own action", "Action", needed=True), "args": Key("args", "Give another input"), **_AS},
    ),
    "say": _step("Say something", {"say": Key("text", "Words", needed=True)}),
    "value": _step(
        "Work out a value",
        {"value": Key("expression", "Value", needed=True), "as": Key("new name", "Call it", "a name", True)},
    ),
    "retry": _step("Try the action again", {"retry": Key("flag", "Take it back, and roll new dice", needed=True)}),
}
"""Each kind of step is named by its first key."""


def kind_of(step: Mapping[str, Any]) -> str:
    """Which of `STEPS` a checked step is."""
    return next(kind for kind in STEPS if kind in step)


def one_or_more(names: str | list[str]) -> list[str]:
    return [names] if isinstance(names, str) else names
