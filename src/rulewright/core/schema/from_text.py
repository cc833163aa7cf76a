"""Values as people type them, in the terminal or in a file: `3.0`, `Yes`, `Brave; Quick`, `Axe (bonus=1)`.

What can't be understood is left as text, for its field to refuse by name.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import msgspec

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.text import parse_toml
from rulewright.core.schema.fields import Field, Flag, Group, ListOf, Number, Position, TableOf, Text, Whole, Word

NULL = "none"
"""TOML and CSV have no null, so this word stands for it. Where a text could be that word, `{}` does."""

# Each ends with what spreadsheets save in German, French, Spanish, Italian, Dutch and Portuguese.
_YES = ("true", "yes", "y", "on", "1", "1.0", "x", "✓", "wahr", "vrai", "verdadero", "vero", "waar", "verdadeiro")
_NO = ("false", "no", "n", "off", "0", "0.0", "falsch", "faux", "falso", "onwaar")
_NOTHING = ("", "none", "null", "n/a", "-", "–", "—")
# These are compiled on first use, since most commands need none of them.
_DECIMAL = r"(?a)[+-]?(\d{1,30}([.,]\d{0,30})?|[.,]\d{1,30})(e[+-]?\d{1,2})?"
_THOUSANDS = r"(?a)[+-]?[1-9]\d{0,2}([,. '])\d{3}(\1\d{3}){0,5}"
_DICE = r"(?i)(?<![a-z])d(?:[\d%({]|f(?![a-z]))|\ddf"
_NAME_AND_DETAILS = r"([^()]*)(?:\(([^()]*)\))?"


def heading(text: str) -> str:
    """A heading without its case, spacing or punctuation, for comparing."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def headings(fields: Iterable[Field]) -> dict[str, str]:
    """Each heading that names a field: its name, alias, label or description, then its singular or plural."""
    said = [(field.name, field.about.alias, field.label, field.about.text) for field in fields]
    found: dict[str, str] = {}
    for rank in range(4):
        for names in said:
            found.setdefault(heading(names[rank]), names[0])
    found.pop("", None)
    for known, name in list(found.items()):
        found.setdefault(re.sub("ies$", "y", known).removesuffix("s") if known.endswith("s") else known + "s", name)
    return found


def from_text(field: Field, text: str) -> Any:
    """The value that typed text means, for the field to check."""
    return from_data(field, _literal(text) if type(field) is Field else text)


def input_from_text(field: Field, text: str) -> Any:
    """The same for an action's input, where dice may stand for a whole number: `1d6` is `{"roll": "1d6"}`."""
    if isinstance(field, Position) and text.strip()[:1].isalpha() and not means_null(field, text):
        return text.strip()  # a name, though `D2` looks like a die
    value = from_text(field, text)
    return {"roll": text.strip()} if isinstance(field, Whole) and is_dice(text) else value


def is_dice(text: str) -> bool:
    """Whether there is a die in this text. The notation's own parser judges the rest."""
    return re.search(_DICE, text) is not None


def from_data(field: Field, value: Any) -> Any:
    """The same for a value of JSON or TOML, any part of which may be typed text."""
    if means_null(field, value):
        return None
    if isinstance(value, str):
        value = _read(field, value)
    if isinstance(field, ListOf) and isinstance(value, list):
        return [_within(index, field.item, item) for index, item in enumerate(value)]
    if isinstance(field, ListOf) and isinstance(field.item, Number) and type(value) in (int, float):
        return [value]
    if isinstance(field, TableOf) and isinstance(value, dict):
        return {key: _within(key, field.item, item) for key, item in value.items()}
    if isinstance(field, Group) and isinstance(value, dict):
        return _group(field.fields, value)
    return value


def means_null(field: Field, value: Any) -> bool:
    """Whether this is how a file writes null for that field."""
    if not field.nullable:
        return False
    if takes_null_as_text(field):
        return bool(value == {})
    return isinstance(value, str) and value.strip().lower() in (NULL, "null")


def takes_null_as_text(field: Field) -> bool:
    """Whether the word for null is also a value of this field."""
    return isinstance(field, Text) or (isinstance(field, Word) and NULL in field.choices)


def read_number(text: str) -> int | float | str:
    """A number, or the text itself if it isn't one."""
    number = text.strip().replace("−", "-")
    if not re.fullmatch(_DECIMAL, number):
        return text
    if number.lstrip("+-").isdigit():
        return int(number)
    return float(number.replace(",", "."))


def _within(where: str | int, field: Field, value: Any) -> Any:
    try:
        return from_data(field, value)
    except Invalid as error:
        raise error.inside(where) from None


def _group(fields: Mapping[str, Field], given: Mapping[str, Any]) -> dict[str, Any]:
    known, values = headings(fields.values()), {}
    for key, value in given.items():
        name = key if key in fields else known.get(heading(key), key)
        if name in values:
            raise Invalid("It is given twice.", name)
        values[name] = _within(key, fields.get(name, Field()), value)
    return values


def _read(field: Field, text: str) -> Any:
    if isinstance(field, Text) or type(field) is Field:
        return text
    word = unicodedata.normalize("NFKC", text).strip().casefold()
    if isinstance(field, Word):
        alike = (choice for choice in field.choices if heading(choice) == heading(word))
        return text if text in field.choices else next(alike, text)
    if field.nullable and word in _NOTHING:
        return None
    if isinstance(field, Flag):
        return word in _YES if word in _YES + _NO else text
    if isinstance(field, Number):
        return _number(field, word.replace("−", "-"), text)
    if word.startswith(("[", "{")):
        if not isinstance(data := _literal(text), str):
            return [data] if isinstance(field, ListOf) and isinstance(data, dict) else data
        if not (isinstance(field, ListOf) and isinstance(field.item, Text)):
            raise Invalid("It starts like JSON or TOML, but is neither.")
    if isinstance(field, ListOf):
        return [] if word in _NOTHING else [item.removeprefix(field.about.prefix) for item in split_list(text)]
    return _details(field, text) if isinstance(field, Group) else text


def _literal(text: str) -> Any:
    """A value written as in JSON or TOML, or else the text itself."""
    with suppress(msgspec.DecodeError, ValueError, RecursionError):
        return msgspec.json.decode(text)
    with suppress(Invalid, TooBig):
        return msgspec.to_builtins(parse_toml(f"value = {text}", "A value")["value"])
    return text


def _number(field: Number, word: str, text: str) -> Any:
    """1,000 is a thousand in some countries and one in others, so it is read only where just one of them fits."""
    readings: list[float] = []
    if not isinstance(number := read_number(word), str):
        readings.append(number if number % 1 else int(number))
    if re.fullmatch(_THOUSANDS, word) and (isinstance(field, Whole) or word.count(".") != 1):
        readings.append(int(re.sub("[,. ']", "", word)))
    fitting = [
        each for each in readings if field.low <= each <= field.high and not (each % 1 and isinstance(field, Whole))
    ]
    if len(fitting) > 1:
        raise Invalid(f"It could mean {fitting[0]} or {fitting[1]}. Write one of those in place of {text}.")
    return next(iter(fitting or readings), text)


def split_list(text: str) -> list[str]:
    """Semicolons or line breaks separate a list. Where it has neither, commas do. Brackets keep theirs."""
    for separators in (";\n", ","):
        items, depth = [""], 0
        balanced = text.count("(") == text.count(")")
        for char in text:
            if balanced and char in "()":
                depth += 1 if char == "(" else -1
            if char in separators and depth <= 0:
                items.append("")
            else:
                items[-1] += char
        if len(items) > 1:
            break
    return [item.strip() for item in items if item.strip()]


def _details(group: Group, text: str) -> dict[str, Any]:
    """A row of a list, written `Name (field=value, …)`, or as its sheet shows it if its struct can read that."""
    if hasattr(group.struct, "read_label") and (shown := group.struct.read_label(text.strip())):
        return dict(shown)
    match = re.fullmatch(_NAME_AND_DETAILS, text.strip())
    pairs = [re.split("[=:]", pair, maxsplit=1) for pair in split_list(match[2] or "")] if match else []
    if match is None or any(len(pair) != 2 for pair in pairs):
        raise Invalid(f"It must be written as Name (field=value, …), with any of {', '.join(group.fields)}.")
    if match[1].strip():
        pairs.insert(0, ["name", match[1]])
    details = {key.strip(): value.strip() for key, value in pairs}
    if len(details) < len(pairs):
        raise Invalid("It gives a field twice.")
    return details
