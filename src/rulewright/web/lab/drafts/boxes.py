"""A draft's form, as a tree of boxes. It follows from the format's own description, one box for each key."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from msgspec import Struct

from rulewright.common.errors import Place
from rulewright.common.words import id_from, titled
from rulewright.core.schema.fields import Field, Group, ListOf, SheetInput, TableOf, Whole, Word
from rulewright.core.schema.hints import fields_of
from rulewright.house_rules.format.shape import INPUT, Key, Shape, one_or_more
from rulewright.web.lab.drafts.at_hand import AtHand, Names, Options
from rulewright.web.lab.drafts.checking import Problem
from rulewright.web.lab.drafts.converting import type_in
from rulewright.web.lab.drafts.draft import (
    MOVE,
    REFUSED,
    SHEET,
    STEP_FORMS,
    TYPING,
    Typed,
    items_of,
    label_of,
    name_of,
    shape_of_item,
)
from rulewright.web.lab.drafts.starters import new_step
from rulewright.web.lab.drafts.typed_text import is_blank, plain_from, shown

AT_THE_END = "+"
"""As the last part of a place: after a list's last item."""

_TYPES = {
    "number": "A number",
    "word": "One of some words",
    "flag": "Yes or no",
    "text": "Any text",
    "numbers": "A list of numbers",
    "words": "A list of words",
}
_HOW = [("+", "goes up by"), ("-", "goes down by"), ("", "becomes")]
_SELDOM = ("help", "was", "replace", "optional", "for", "gm", "about", "hidden", "setup", "scene")
_OFFERS = {"condition": "condition", "template": "template", "expression": [], "expressions": [], "roll": []}
_WIDTHS = {"number": "third", "value": "third", "type": "wide", "new name": "third", "roll": "short"}


class Box(Struct, kw_only=True):
    kind: Literal["text", "menu", "tick", "tags", "add", "items", "item", "table", "more", "ask"]
    place: Place
    """That of its value in the draft."""
    label: str = ""
    value: Any = ""
    example: str = ""
    width: str = ""
    options: list[tuple[Any, str]] = []
    """Those of "add" and "tags" are each a place, and a value to put there."""
    offers: Any = None
    """Names are offered as she types. "condition" adds comparisons, "template" braces, and a list comes first."""
    is_list: bool = False
    is_long: bool = False
    renames: bool = False
    boxes: list["Box"] = []
    made: Names = {}
    """The names that a step adds for those after it."""
    problem: Problem | None = None

    def all(self) -> Iterator["Box"]:
        yield self
        for box in self.boxes:
            yield from box.all()


def form_for(at_hand: AtHand, problem: Problem | None) -> Box:
    """The problem is put on the box that is nearest to its place."""
    draft = at_hand.draft
    form = Box(kind="item", place=(), boxes=_Form(at_hand).boxes((), draft.shape, draft.typed))
    if problem is not None:
        around = (box for box in form.all() if box.kind != "add" and problem.place[: len(box.place)] == box.place)
        max(around, key=lambda box: len(box.place)).problem = problem
    return form


class _Form:
    def __init__(self, at_hand: AtHand) -> None:
        self.at_hand, self.known, self.draft = at_hand, at_hand.known, at_hand.draft
        self.made: Names = {}

    def boxes(self, outer: Place, shape: Shape, typed: Typed) -> list[Box]:
        """What is seldom needed is folded away, until it is used."""
        usual: list[Box] = []
        more: list[Box] = []
        if (shape in (INPUT, SHEET) or (not outer and shape.form == "named")) and not typed.get("replace"):
            example = shape.keys["label"].example if "label" in shape.keys else ""
            usual.append(
                _renaming(outer, typed, "name", label_of(typed), label="Called", example=example, width="short")
            )
        for name, key in shape.keys.items():
            is_for_others = key.types and type_in(typed) not in key.types
            is_unused_help = name == "help" and "kind" in typed and name not in typed
            if not (is_for_others or is_unused_help or (name == "label" and usual)):
                (more if name in _SELDOM else usual).extend(self._boxes((*outer, name), key, shape, typed))
        if shape.open:
            usual.append(Box(kind="ask", place=("ask",), value=typed.get("ask")))
        is_used = any(typed.get(name) for name in _SELDOM if name not in ("replace", "was"))
        return [*usual, *([Box(kind="more", place=(*outer, "…"), value=is_used, boxes=more)] if more else [])]

    def _boxes(self, place: Place, key: Key, shape: Shape, typed: Typed) -> Iterator[Box]:
        outer, name, known = place[:-1], str(place[-1]), self.known
        value = typed.get(name, "")
        box = Box(kind="text", place=place, label=key.label, value=value, example=key.example)
        box.example = titled(name_of(typed)) or key.example if name == "label" else key.example
        box.width, box.offers = _WIDTHS.get(key.holds, ""), _OFFERS.get(key.holds)
        box.is_long = key.holds == "text" or "\n" in shown(value)
        match key.holds:
            case "flag" if name == "replace" and name not in typed:
                return  # "Change this rule" makes those
            case "flag":
                box.kind = "tick"
            case "type":
                box.value = type_in(typed)
                box.kind, box.options = "menu", self._types(of_input=shape is INPUT)
            case "value":
                box.is_list = type_in(typed) in ("numbers", "words")
                box.example = key.example if type_in(typed) == "number" else ""
                if words := {"flag": ["false", "true"], "word": plain_from(typed.get("among", []))}.get(type_in(typed)):
                    box.kind, box.options = "menu", [("", ""), *((shown(it), shown(it)) for it in words)]
            case "old names":
                box.is_list = True
            case "new name" | "answers" | "words":
                about = {"label": key.label, "example": key.example, "width": box.width or "short"}
                box = _renaming(outer, typed, name, value, is_list=key.holds != "new name", **about)
            case "field" | "list field" | "own action" | "rule" | "table":
                box.kind, box.width, box.options = "menu", "short", self._menu(key, shape)
            case "kinds" if (len(known.kinds) < 2 or self.at_hand.action) and not value:
                return
            case "kinds" | "actions" | "names":
                box = _tags(place, key.label, value, self.at_hand.listed(name))
            case "args":
                yield from self._arguments(place, key, shape, typed)
                return
            case "rows":
                box = _table(key, typed)
            case "inputs" | "steps" | "sheets" | "moves":
                box = self._items(place, key, typed)
            case "expressions":
                box.value = _expressions(value)
            case "expression" if typed.get("kind") in ("set", "decide", "look_up", "add", "take"):
                box.width = "short" if len(shown(value)) < 16 else ""
                box.offers = self.at_hand.names.get(shown(typed.get("set") or typed.get("to")), [])
        yield box
        if key.holds == "field":
            yield Box(
                kind="menu", place=(*outer, "by"), label="How", value=typed.get("by", ""), options=_HOW, width="wide"
            )

    def _types(self, *, of_input: bool) -> Options:
        kinds = [(name, f"A {titled(name).lower()}’s sheet") for name in self.known.kinds]
        return [*_TYPES.items(), *([("sheet", "Another sheet"), *(kinds if kinds[1:] else [])] if of_input else [])]

    def _menu(self, key: Key, shape: Shape) -> Options:
        if key.holds == "own action":
            actions = self.known.actions if shape is MOVE else self.known.games_own
            return [(name, action.label) for name, action in actions.items() if name != "set"]
        if key.holds == "rule":
            return [(name, it.title) for name, it in self.known.named("rules").items() if it is not self.draft]
        return self.known.tables() if key.holds == "table" else self.at_hand.fields(lists=key.holds == "list field")

    def _items(self, place: Place, key: Key, typed: Typed) -> Box:
        items = []
        for index, item in enumerate(items_of(typed, str(place[-1]))):
            shape = shape_of_item(key, item)
            boxes = self.boxes((*place, index), shape, item)
            made = self.known.made_by(item, self.at_hand.names | self.made) if key.holds == "steps" else {}
            self.made |= made
            items.append(Box(kind="item", place=(*place, index), label=shape.title, boxes=boxes, made=made))
        label, new = self._new_items(key)
        add = Box(
            kind="add", place=place, label=label, options=[(((*place, AT_THE_END), it), says) for it, says in new]
        )
        return Box(
            kind="items",
            place=place,
            label=key.label if key.holds != "inputs" else "",
            value=key.holds,
            boxes=[*items, add],
        )

    def _new_items(self, key: Key) -> tuple[str, list[tuple[Typed, str]]]:
        if key.holds == "steps":
            unfit = {"retry": self.draft.part != "after", "call": not self.known.named("rules")}
            kinds = (kind for kind in STEP_FORMS if not unfit.get(kind))
            return "Add a step", [(new_step(kind, self.at_hand), STEP_FORMS[kind].title) for kind in kinds]
        if key.holds == "inputs":
            return key.label, [({"type": name}, label) for name, label in self._types(of_input=True)]
        if key.holds == "moves":
            return "Add a move", [({"action": name}, label) for name, label in self._menu(MOVE.keys["action"], MOVE)]
        usual, *others = self.known.kinds
        return "Add a sheet", [({}, titled(usual)), *(({"values": {"kind": name}}, titled(name)) for name in others)]

    def _arguments(self, place: Place, key: Key, shape: Shape, typed: Typed) -> Iterator[Box]:
        """A box for each input that is given or needed, and a menu of the others. A sheet's fields are given alike."""
        given, fields = typed.get(str(place[-1])) or {}, self._takes(shape, typed)
        is_plain, spare = shape in (MOVE, SHEET), []
        for name, field in {**fields, **{name: Field(name=name) for name in given if name not in fields}}.items():
            is_the_cards = shape is SHEET and name in self.known.own_fields
            if name not in given and not is_the_cards and not (field.required and place[:-1]):
                spare.append((((*place, name), ""), field.label))
                continue
            value, label = given.get(name, ""), field.label if place[:-1] else f"{field.label} becomes"
            box = Box(
                kind="text", place=(*place, name), label=label, value=value, width="third" if is_plain else "short"
            )
            is_sheet = isinstance(getattr(field, "item", field), SheetInput)
            if not is_plain:
                box.value, box.offers = (
                    _expressions(value),
                    list(self.at_hand.sheets) if is_sheet else self.known.words(field),
                )
                box.example = (
                    f"{name} + 1" if isinstance(field, Whole) and not place[:-1] else next(iter(box.offers), "")
                )
            elif isinstance(field, SheetInput | Word):
                words = [(word, word) for word in self.known.words(field)]
                box.kind, box.options = "menu", [("", ""), *(self.at_hand.listed("hidden") if is_sheet else words)]
            else:
                box.is_list = (
                    isinstance(field, ListOf) and not isinstance(field.item, Group) and "[" not in shown(value)
                )
                box.width = "" if isinstance(field, ListOf | Group | TableOf) else box.width
                box.example = (
                    shown(field.default)
                    if isinstance(field, Whole) and not field.required and field.default is not None
                    else ""
                )
            yield box
        if spare:
            yield Box(kind="add", place=place, label=key.label, options=spare)

    def _takes(self, shape: Shape, typed: Typed) -> Mapping[str, Field]:
        known = self.known
        if shape is SHEET:
            kind = known.kinds.get(shown(typed.get("values", {}).get("kind")), next(iter(known.kinds.values())))
            return {name: it for name, it in fields_of(kind).items() if name not in ("id", "name")}
        if typed.get("kind") == "call":
            rule = known.named("rules").get(shown(typed.get("call")))
            return known.inputs_of(rule) if rule else {}
        named = (
            known.actions.get(shown(typed.get("action")))
            if shape is MOVE
            else known.games_own.get(shown(typed.get("play")))
        )
        action = self.at_hand.action if shape is self.draft.shape else named
        inputs = [it for it in action.inputs.values() if not isinstance(it, TableOf | Group)] if action else []
        return {it.name: it for it in sorted(inputs, key=lambda it: not it.required)}


def _renaming(outer: Place, typed: Typed, key: str, value: Any, **about: Any) -> Box:
    """A box whose text counts once she leaves it. If it couldn't then, it says why."""
    box = Box(kind="text", place=(*outer, key), value=typed.get(TYPING, {}).get(key, value), renames=True, **about)
    text, why = typed.get(REFUSED, {}).get(key, (None, ""))
    box.problem = Problem(box.place, why) if text == box.value else None
    return box


def _tags(place: Place, label: str, value: Any, options: Options) -> Box:
    """Each name that is chosen is a button that takes it out."""
    chosen, labels = [] if is_blank(value) else one_or_more(value), dict(options)
    if not chosen and place == ("action",):
        return Box(kind="menu", place=place, label=label, options=options, width="short")
    out = [((place, [it for it in chosen if it != name]), labels.get(name, titled(name))) for name in chosen]
    others = [((place, [*chosen, name]), says) for name, says in options if name not in chosen]
    add = Box(kind="add", place=place, label="Add", example=label, options=others)
    return Box(kind="tags", place=place, label=label, options=out, boxes=[add] if others else [])


def _table(key: Key, typed: Typed) -> Box:
    """Its boxes are its heading, its rows, and the buttons that add to each."""
    columns, rows = items_of(typed, "columns"), items_of(typed, "rows")
    heads = [
        _renaming(("columns", index), column, "name", name_of(column), label=f"Column {index + 1}")
        for index, column in enumerate(columns)
    ]
    lines = [Box(kind="item", place=("columns",), boxes=heads)]
    for index, row in enumerate(rows):
        cells = []
        for column in ["upto", *map(name_of, columns)]:
            label, cell = f"{'Up to' if column == 'upto' else titled(column)}, row {index + 1}", row.get(column, "")
            if column != "upto" and not is_blank(cell) and isinstance(plain_from(cell), str):
                cells.append(_renaming(("rows", index), row, column, cell, label=label))
            else:
                example = "more" if column == "upto" and row is rows[-1] else ""
                cells.append(Box(kind="text", place=("rows", index, column), label=label, value=cell, example=example))
        lines.append(Box(kind="item", place=("rows", index), boxes=cells))
    new = {"name": id_from("column", set(map(name_of, columns)))}
    add = [((("rows", AT_THE_END), {}), "Add a row"), ((("columns", AT_THE_END), new), "Add a column")]
    return Box(kind="table", place=("rows",), label=key.label, boxes=lines, options=add)


def _expressions(value: Any) -> Any:
    return f"[{shown(value)}]" if isinstance(value, list) else value
