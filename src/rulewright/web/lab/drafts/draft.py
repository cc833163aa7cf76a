"""An entry of a house-rule file as the lab's forms hold it: perhaps half made, and never losing what was typed."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from rulewright.common.errors import Invalid, Place
from rulewright.common.words import listed, titled
from rulewright.core.schema.fields import Word
from rulewright.house_rules.format.shape import HOOKS, INPUT, PARTS, STEPS, Key, Shape, one_or_more
from rulewright.web.lab.drafts.typed_text import name_from, shown

Typed = dict[str, Any]
"""A file's keys, with text wherever she has typed. It differs from the file in these ways:

- Whatever has a name holds it as `name`, so inputs and the demo's sheets are lists. So are a table's `columns`.
- A step has its `kind`. A `set` step may have `by`, a sign: its `to` is then added to the field, or taken from it.
- A question's request is under `ask`.
- `long` marks what the file wrote as a table, though it needn't have.
"""
TYPING = "~"
"""The key of any names that she is still typing. Until she leaves the box, the old one holds, so nothing breaks."""
REFUSED = "!"
"""The key of any names that could not be given, each with its text and the reason."""

_VALUE = STEPS["value"].keys
STEP_FORMS = {
    **{kind: STEPS[kind] for kind in ("roll", "set")},
    "decide": Shape(
        "Decide between two results",
        {
            "if": Key("condition", "If", "total >= 7", needed=True),
            "then": Key("expression", "Then", "success", needed=True),
            "else": Key("expression", "Otherwise", "failure", needed=True),
            **{name: key for name, key in _VALUE.items() if name != "value"},
        },
    ),
    **STEPS,
}
"""The file's kinds of step, and a form of its own for a `value` that is an `if`."""
MOVE = Shape(
    "Move",
    {
        "action": Key("own action", "Action", needed=True),
        "args": Key("args", "Give another input"),
        "say": Key("text", "The GM says first"),
    },
)
SHEET = Shape("Sheet", {"label": Key("line", "Called", "Ada"), "values": Key("args", "Fill in another field")})
COLUMN = Shape("Column", {})


class Draft(Struct, omit_defaults=True):
    part: str
    typed: Typed = {}
    origin: str | int | None = None
    """Its name or position in the file that was loaded, whose comments on it are to be kept."""
    kept: bool = False
    """A campaign or a file may know it by its present name."""

    @property
    def shape(self) -> Shape:
        return PARTS[Word(choices=tuple(PARTS)).read(self.part)]

    @property
    def is_hook(self) -> bool:
        return self.part in HOOKS

    @property
    def name(self) -> str:
        return spelled_for(self.part, name_of(self.typed)) if self.shape.form == "named" else ""

    @property
    def actions(self) -> list[str]:
        """The action that it is, or those that it belongs to."""
        if self.is_hook:
            return [shown(each) for each in one_or_more(self.typed.get("action", []))]
        return [self.name] * (self.part == "actions")

    @property
    def steps(self) -> list[Typed]:
        """With those inside each `repeat`."""
        return [typed for _, _, typed in self.holders() if "kind" in typed]

    @property
    def title(self) -> str:
        if self.is_hook:
            return f"{self.shape.title} {listed(map(titled, self.actions), 'or')}" if self.actions else "New hook"
        called = label_of(self.typed) or shown(self.typed.get("title", "")).strip()
        return self.shape.title if self.shape.form == "one" else called or f"New {self.shape.title.lower()}"

    def holders(self) -> Iterator[tuple[Place, Shape, Typed]]:
        """The draft itself, and every input, step, column, sheet and move in it."""
        return _holders((), self.shape, self.typed)


def _holders(place: Place, shape: Shape, typed: Typed) -> Iterator[tuple[Place, Shape, Typed]]:
    yield place, shape, typed
    for name, key in shape.keys.items():
        listed_as = "columns" if key.holds == "rows" else name
        if key.holds in ("inputs", "steps", "rows", "sheets", "moves"):
            for index, item in enumerate(items_of(typed, listed_as)):
                yield from _holders((*place, listed_as, index), shape_of_item(key, item), item)


def items_of(typed: Typed, key: str) -> list[Typed]:
    items = typed.get(key, [])
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise Invalid("It must be a list of tables.", key)
    return items


def shape_of_item(key: Key, item: Typed) -> Shape:
    if key.holds == "steps":
        return STEP_FORMS[Word(choices=tuple(STEP_FORMS)).read(item.get("kind"))]
    return {"inputs": INPUT, "rows": COLUMN, "sheets": SHEET, "moves": MOVE}[key.holds]


def settled(typed: Typed, key: str) -> Any:
    """What a box that renames stands for. A first name counts as soon as it is typed."""
    return typed.get(key) or typed.get(TYPING, {}).get(key, "")


def name_of(typed: Typed, key: str = "name") -> str:
    return shown(typed[key]) if typed.get(key) else name_from(shown(settled(typed, key)))


def label_of(typed: Typed) -> str:
    return shown(typed.get("label") or (titled(shown(typed["name"])) if typed.get("name") else settled(typed, "name")))


def spelled_for(part: str, name: str) -> str:
    return name.replace("_", "-") if part == "actions" else name
