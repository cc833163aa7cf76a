"""Between the text in a box and the value in a file."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from rulewright.common.words import id_from
from rulewright.house_rules.writing import spelled

_PIECE = re.compile(r""""[^"]*"|'[^']*'|.""", re.DOTALL)


def shown(value: Any) -> str:
    """A draft's value as the text of its box."""
    if isinstance(value, list):
        return ", ".join(map(shown, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def is_blank(value: Any) -> bool:
    return isinstance(value, str) and not value.strip()


def name_from(label: str) -> str:
    """A name as people type it, made fit for an expression: "Fear ticks" is `fear_ticks`."""
    return label if label.isidentifier() and label.islower() else id_from(label) if re.search(r"\w", label) else ""


def plain_from(typed: Any, *, words: bool = False) -> Any:
    """A number, true or false, a value in quotes or brackets as TOML has it, or else a word. A list is of those."""
    if isinstance(typed, list):
        return [plain_from(item, words=words) for item in typed if not is_blank(item)]
    if not isinstance(typed, str):
        return typed
    text = typed.strip()
    if not words and re.fullmatch(r"[-+−]?[0-9]{1,30}(\.[0-9]{1,30})?", text):
        return (float if "." in text else int)(text.replace("−", "-"))
    if text.startswith(('"', "{", "[")) or (not words and text in ("true", "false")):
        with suppress(tomllib.TOMLDecodeError, RecursionError):
            return tomllib.loads(f"value = {text}")["value"]
    return text


def typed_from(value: Any, *, words: bool = False) -> Any:
    """What to put in a box, so that `plain_from` gives this value back."""
    if isinstance(value, list) and not any(isinstance(item, dict | list) or "," in str(item) for item in value):
        return [typed_from(item, words=words) for item in value]
    if isinstance(value, dict | list) or (isinstance(value, str) and (value or None) != plain_from(value, words=words)):
        return spelled(value)
    return value


def split_at_commas(text: str) -> Iterator[str]:
    """The expressions in a row of them. A comma in brackets or quotes belongs to its expression."""
    depth, start = 0, 0
    for piece in _PIECE.finditer(text):
        depth += (piece[0] in ("(", "[")) - (piece[0] in (")", "]"))
        if piece[0] == "," and not depth:
            yield text[start : piece.start()].strip()
            start = piece.end()
    yield text[start:].strip()


def as_one_term(amount: Any) -> str:
    """An amount that can follow a plus or minus sign."""
    text = shown(amount).strip()
    is_simple = re.fullmatch(r"[\w.]+(\([^()]*\)|\[[^][]*\])?|\([^()]*\)", text)
    return text if is_simple else f"({text})"
