"""Every key that a house-rule file may have. Checking a file, renaming and the lab's forms follow from these tables."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from msgspec import Struct

Definition = dict[str, Any]
"""Any of `PARTS`, as JSON."""
Entry = Mapping[str, Any]

Holds = Literal[
    "text",
    "line",
    "number",
    "flag",
    "type",  # one of `TYPES`, or for an input a sheet
    "value",  # a plain one, of the entry's type
    "new name",  # one that the file makes up
    "old names",
    "names",
    "expression",
    "expressions",  # one, or a list of them
    "condition",
    "roll",
    "template",  # text with expressions in braces
    "field",  # SHEET.FIELD
    "list field",
    "kinds",
    "actions",
    "own action",  # one of the game's
    "rule",
    "table",
    "answers",  # some words, some whole numbers, or true and false
    "words",
    "args",
    "inputs",
    "steps",
    "rows",
    "sheets",  # by id
    "moves",
]
TYPES = ("number", "flag", "word", "text", "numbers", "words")


class Key(Struct, frozen=True):
    """What one key holds, and how a form asks for it. With `types`, it is only for an entry of one of those."""

    holds: Holds
    label: str
    example: str = ""
    needed: bool = False
    types: tuple[str, ...] = ()


class Shape(Struct, frozen=True):
    """One kind of entry or step, with its keys in the order of its form."""

    title: str
    keys: Mapping[str, Key]
    form: Literal["named", "list", "one"] = "named"
    """A part is written [fields.NAME], [[after]] or [demo]."""
    open: bool = False
    """It may have other keys too, which something else checks."""


_HELP = {"help": Key("text", "In your own words", "What it is for")}
_KINDS = {"kinds": Key("kinds", "Only for")}
_WAS = {"was": Key("old names", "Used to be called")}
_REPLACE = {"replace": Key("flag", "In place of the game's own")}
_WHEN = {"when": Key("condition", "Only if", "always")}
_AS = {"as": Key("new name", "Call it", "a name")}
_NEEDS_AS = {"as": Key("new name", "Call it", "a name", needed=True)}
_ON = {"action": Key("actions", "This action", needed=True), **_WHEN}
_INPUTS = {"inputs": Key("inputs", "Ask for an input")}
_STEPS = {"steps": Key("steps", "Steps")}
_TYPE = {"type": Key("type", "Is"), "among": Key("words", "Words", "calm, cross", types=("word",))}
_RANGE = {
    "low": Key("number", "Least", "0", types=("number", "numbers")),
    "high": Key("number", "Most", "any", types=("number", "numbers")),
}


def _label(example: str) -> dict[str, Key]:
    return {"label": Key("line", "Called", example)}


PARTS: Mapping[str, Shape] = {
    "kinds": Shape("Kind of sheet", {**_WAS, **_HELP}),
    "new_options": Shape(
        "Option", {**_label("Track"), **_TYPE, "default": Key("value", "Usually", "4"), **_RANGE, **_HELP}
    ),
    "fields": Shape(
        "Field",
        {**_label("Luck"), **_KINDS, **_TYPE, "start": Key("value", "Starts at", "0"), **_RANGE, **_WAS, **_HELP},
    ),
    "values": Shape(
        "Value", {**_label("Out"), **_KINDS, "is": Key("expression", "Is", "who.harm >= 4"), **_REPLACE, **_HELP}
    ),
    "tables": Shape("Table", {"rows": Key("rows", "Rows"), **_HELP}),
    "rules": Shape("Rule", {**_INPUTS, **_STEPS, **_HELP}),
    "actions": Shape(
        "Action",
        {
            **_label("Take a breath"),
            **_KINDS,
            "needs": Key("condition", "Allowed only if", "always"),
            **_INPUTS,
            "gm": Key("flag", "Only the GM can use it"),
            **_REPLACE,
            **_STEPS,
            **_HELP,
        },
    ),
    "before": Shape("Before", {**_ON, "args": Key("args", "Change an input"), **_STEPS, **_HELP}, "list"),
    "after": Shape("After", {**_ON, **_STEPS, **_HELP}, "list"),
    "remove": Shape(
        "Taken out",
        {"actions": Key("names", "Actions"), "fields": Key("names", "Fields"), "inputs": Key("names", "Inputs")},
        "one",
    ),
    "demo": Shape(
        "Demo",
        {
            "title": Key("line", "Title"),
            "sheets": Key("sheets", "Sheets", needed=True),
            "hidden": Key("names", "Hidden from players"),
            "setup": Key("moves", "Played first"),
            "scene": Key("moves", "A short scene"),
        },
        "one",
    ),
    "questions": Shape(
        "Question", {"title": Key("line", "Title", needed=True), "about": Key("names", "About")}, "list", open=True
    ),
}
"""Each part uses only those before it, but for `remove`. A question's other keys are those of an `odds` request."""
HOOKS = ("before", "after")

INPUT = Shape(
    "Input",
    {
        **_label("Difficulty"),
        **_TYPE,
        "default": Key("value", "If left out", types=TYPES),
        "optional": Key("flag", "It may be left blank"),
        **_RANGE,
        "gm": Key("flag", "Only the GM can give it"),
        "scene": Key("flag", "The GM can set it once for a scene"),
        **_HELP,
    },
)


def _step(title: str, keys: Mapping[str, Key]) -> Shape:
    return Shape(title, {**keys, **_WHEN, **_HELP})


def _needed(holds: Holds, label: str, example: str = "") -> Key:
    return Key(holds, label, example, needed=True)


STEPS: Mapping[str, Shape] = {
    "set": _step("Change a number", {"set": _needed("field", "What"), "to": _needed("expression", "Amount", "1")}),
    "roll": _step("Roll dice", {"roll": _needed("roll", "Dice", "1d6"), **_AS}),
    "look_up": _step(
        "Look in a table", {"look_up": _needed("expression", "Number"), "in": _needed("table", "Table"), **_NEEDS_AS}
    ),
    "choose": _step(
        "Ask a question",
        {"choose": _needed("line", "Question", "Push on?"), "among": _needed("answers", "Answers", "no, yes"), **_AS},
    ),
    "value": _step("Work out a value", {"value": _needed("expressions", "Value"), **_NEEDS_AS}),
    "tell": _step("Tell what happened", {"tell": _needed("template", "Words", "{who.name} rolls {total}.")}),
    "say": _step("Say something", {"say": _needed("text", "Words")}),
    "refuse": _step("Refuse the action", {"refuse": _needed("template", "Because", "{who.name} is out.")}),
    "add": _step("Add to a list", {"add": _needed("expression", "What"), "to": _needed("list field", "To")}),
    "take": _step("Take from a list", {"take": _needed("expression", "What"), "from": _needed("list field", "From")}),
    "call": _step(
        "Use a rule",
        {
            "call": _needed("rule", "Rule"),
            "for": Key("expression", "For", "who"),
            "args": Key("args", "Give another input"),
            **_AS,
        },
    ),
    "play": _step(
        "Play an action", {"play": _needed("own action", "Action"), "args": Key("args", "Give another input"), **_AS}
    ),
    "repeat": _step(
        "Repeat some steps", {"repeat": _needed("expression", "Times", "3"), "steps": _needed("steps", "Steps")}
    ),
    "retry": _step("Try the action again", {"retry": _needed("flag", "Take it back, and roll new dice")}),
}
"""Each kind of step is named by its first key."""


def entries(definition: Definition) -> Iterator[tuple[str, str | int, Entry]]:
    """Each entry with its part, and its name or position. A part that is one entry has the name ""."""
    for part, shape in PARTS.items():
        if part not in definition:
            continue
        if shape.form == "named":
            yield from ((part, name, in_full(part, entry)) for name, entry in definition[part].items())
        elif shape.form == "list":
            yield from ((part, index, entry) for index, entry in enumerate(definition[part]))
        else:
            yield part, "", definition[part]


def in_full(part: str, entry: Any) -> Any:
    """An option may be written as just its default, and one of `inputs` as its type or its words."""
    if isinstance(entry, dict) or part not in ("new_options", "inputs"):
        return entry
    return {"default": entry} if part == "new_options" else {"among" if isinstance(entry, list) else "type": entry}


def type_of(entry: Entry) -> str:
    """A field's, an option's or an input's type. Unless it is given, it is that of its default, or a number."""
    default = entry.get("default")
    if isinstance(default, list):
        usual = "words" if any(isinstance(item, str) for item in default) else "numbers"
    else:
        usual = "flag" if isinstance(default, bool) else "text" if isinstance(default, str) else "number"
    return str(entry.get("type", "word" if "among" in entry else usual))


def kind_of(step: Entry) -> str:
    """Which of `STEPS` a checked step is."""
    return next(kind for kind in STEPS if kind in step)


def steps_in(entry: Entry) -> Iterator[Entry]:
    """An entry's steps, with those inside each `repeat`."""
    for step in entry.get("steps", ()):
        yield step
        yield from steps_in(step)


def one_or_more(names: Any) -> list[Any]:
    return names if isinstance(names, list) else [names]
