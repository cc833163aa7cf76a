"""From a file's parts to drafts, and back. Whatever has not been touched comes back exactly as it was."""

from collections.abc import Iterator, Sequence
from typing import Any

from rulewright.common.words import titled
from rulewright.core.schema.fields import Field, TableOf
from rulewright.house_rules.format.shape import PARTS, Definition, Entry, Key, Shape, entries, in_full, kind_of, type_of
from rulewright.web.lab.drafts.draft import (
    MOVE,
    SHEET,
    STEP_FORMS,
    Draft,
    Typed,
    items_of,
    label_of,
    name_of,
    settled,
    shape_of_item,
)
from rulewright.web.lab.drafts.typed_text import (
    as_one_term,
    is_blank,
    plain_from,
    shown,
    split_at_commas,
    typed_from,
)

_TABLE = TableOf(item=Field())


def drafts_of(definition: Definition) -> Iterator[Draft]:
    """The drafts of a checked definition."""
    for part, name, entry in entries(definition):
        typed = _typed(PARTS[part], entry)
        if PARTS[part].form == "named":
            typed = {"name": name, **typed, **_long(part, definition[part][name])}
        yield Draft(part, typed, name, kept=True)


def definition_of(drafts: Sequence[Draft]) -> Definition:
    definition: Definition = {}
    for draft in drafts:
        entry = entry_of(draft)
        if draft.shape.form == "named":
            definition.setdefault(draft.part, {})[draft.name] = _in_short(draft.part, entry, draft.typed)
        else:
            definition[draft.part] = [*definition.get(draft.part, []), entry] if draft.shape.form == "list" else entry
    return {part: definition[part] for part in PARTS if part in definition}


def entry_of(draft: Draft) -> dict[str, Any]:
    """A draft as a file has it, in full and without its name."""
    return _entry(draft.shape, draft.typed)


def type_in(typed: Typed) -> str:
    """The type of a field, an option or an input."""
    given = {key: plain_from(typed[key]) for key in ("type", "default") if not is_blank(typed.get(key, ""))}
    return type_of(given | ({"among": []} if settled(typed, "among") else {}))


def _typed(shape: Shape, entry: Entry) -> Typed:
    typed = {name: value for name, value in entry.items() if name in shape.keys}
    for name, value in typed.copy().items():
        key = shape.keys[name]
        match key.holds:
            case "value" | "answers" | "words":
                typed[name] = typed_from(value, words=_is_words(key, type_of(entry)))
            case "args" if shape in (MOVE, SHEET):
                typed[name] = {each: typed_from(it) for each, it in value.items()}
            case "inputs":
                full = ((each, it, in_full("inputs", it)) for each, it in value.items())
                typed[name] = [
                    {"name": each, **_typed(shape_of_item(key, {}), table), **_long("inputs", it)}
                    for each, it, table in full
                ]
            case "steps":
                typed[name] = [_typed_step(step) for step in value]
            case "rows":
                columns = dict.fromkeys(column for row in value for column in row if column != "upto")
                typed["columns"] = [{"name": column} for column in columns]
                typed[name] = [{column: typed_from(cell) for column, cell in row.items()} for row in value]
            case "sheets":
                typed[name] = [{"name": id, **_typed_sheet(sheet)} for id, sheet in value.items()]
            case "moves":
                typed[name] = [_typed(MOVE, move) for move in value]
    return typed | ({"ask": {name: it for name, it in entry.items() if name not in shape.keys}} if shape.open else {})


def _typed_sheet(sheet: Entry) -> Typed:
    values = {name: value for name, value in sheet.items() if name != "name"}
    return _typed(SHEET, {"values": values} | ({"label": sheet["name"]} if "name" in sheet else {}))


def _typed_step(step: Entry) -> Typed:
    """A step has the plainest form that gives back the very same text."""
    kind = kind_of(step)
    typed = {"kind": kind, **_typed(STEP_FORMS[kind], step)}
    plainer = []
    if kind == "set" and isinstance(step["to"], str):
        rest = step["to"].removeprefix(f"{step['set']} ")
        plainer = [typed | {"by": rest[0], "to": to} for to in (rest[3:-1], rest[2:]) if rest.startswith(("+", "-"))]
    elif kind == "value" and len(parts := list(split_at_commas(shown(step["value"])[3:-1]))) == 3:
        others = {name: it for name, it in typed.items() if name != "value"}
        plainer = [others | {"kind": "decide", **dict(zip(("if", "then", "else"), parts, strict=True))}]
    return next((each for each in plainer if _step(each) == step), typed)


def _long(part: str, given: Any) -> Typed:
    return {"long": True} if isinstance(given, dict) and _in_short(part, given, {}) != given else {}


def _in_short(part: str, entry: dict[str, Any], typed: Typed) -> Any:
    """The other way from `in_full`."""
    if typed.get("long"):
        return entry
    if part == "new_options" and entry.keys() == {"default"}:
        return entry["default"]
    if part == "inputs" and (entry.keys() == {"type"} or entry.keys() - {"type"} == {"among"}):
        return entry.get("among", entry.get("type"))
    return entry


def _entry(shape: Shape, typed: Typed) -> dict[str, Any]:
    entry: dict[str, Any] = {}
    type = type_in(typed) if "type" in shape.keys else ""
    if not typed.get("name") and label_of(typed).strip() != titled(name_of(typed)):
        typed = typed | {"label": label_of(typed).strip()}
    for name, key in shape.keys.items():
        value = settled(typed, name) if key.holds in ("answers", "words", "new name") else typed.get(name, "")
        if is_blank(value) or (key.types and type not in key.types):
            continue
        match key.holds:
            case "number" | "value" | "words" | "old names":
                value = plain_from(value, words=_is_words(key, type))
            case "answers":
                value = plain_from(value)
                value = value if len({each.__class__ for each in value}) < 2 else list(map(shown, value))
            case "new name":
                value = name_of(typed, name)
            case "expressions":
                value = _expressions(value)
            case "args":
                read = plain_from if shape in (MOVE, SHEET) else _expressions
                value = {each: read(it) for each, it in _TABLE.read(value).items() if not is_blank(it)}
            case "inputs":
                shapes = ((it, shape_of_item(key, it)) for it in items_of(typed, name))
                value = {name_of(it): _in_short("inputs", _entry(own, it), it) for it, own in shapes}
            case "steps":
                value = [_step(step) for step in items_of(typed, name)]
            case "rows":
                columns = ["upto", *map(name_of, items_of(typed, "columns"))]
                value = [
                    {each: plain_from(cell) for each, cell in row.items() if each in columns and not is_blank(cell)}
                    for row in items_of(typed, name)
                ]
            case "sheets":
                value = {name_of(sheet): _sheet(sheet) for sheet in items_of(typed, name)}
            case "moves":
                value = [_entry(MOVE, move) for move in items_of(typed, name)]
        if value not in ([], {}) or key.holds in ("value", "expressions"):
            entry[name] = value
    return entry | (_TABLE.read(typed.get("ask", {})) if shape.open else {})


def _sheet(typed: Typed) -> dict[str, Any]:
    entry = _entry(SHEET, typed)
    return {**({"name": entry["label"]} if "label" in entry else {}), **entry.get("values", {})}


def _step(typed: Typed) -> dict[str, Any]:
    step = _entry(shape_of_item(Key("steps", ""), typed), typed)
    if typed["kind"] == "decide":
        test, yes, no = (shown(step.pop(name, "")).strip() for name in ("if", "then", "else"))
        return {"value": f"if({test}, {yes}, {no})", **step}
    if typed.get("by") and "to" in step:
        step["to"] = f"{step.get('set')} {typed['by']} {as_one_term(step['to'])}"
    return step


def _expressions(typed: Any) -> Any:
    """One expression, or a list of them in square brackets."""
    if isinstance(typed, str) and (text := typed.strip()).startswith("[") and text.endswith("]"):
        return [each for each in split_at_commas(text[1:-1]) if each]
    return typed


def _is_words(key: Key, type: str) -> bool:
    return key.holds in ("words", "old names") or (key.holds == "value" and type in ("word", "words", "text"))
