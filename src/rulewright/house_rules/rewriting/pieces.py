"""Cuts valid TOML into its statements, or a list or table into its items, each with the comments that belong to it."""

import re
import tomllib

from msgspec import Struct

_STRING = r'"""(?:\\.|[^\\])*?"{3,5}|' + r"'''.*?'{3,5}|" + r'"(?:\\.|[^"\\])*"|' + r"'[^']*'"
_TOKEN = re.compile(rf"""{_STRING}|#[^\n]*|[ \t]+|[^\s"'#\[\]{{}},=]+|.""", re.DOTALL)
_REMARK = re.compile(r"[ \t]*#[^\n]*")


class Piece(Struct):
    before: str
    """The line breaks, spaces and comments that lead up to it."""
    code: str
    remark: str = ""
    """The comment at the end of its line."""


def cut(text: str, separator: str) -> tuple[list[Piece], str]:
    """The pieces between commas or line breaks, and what follows the last. Commas themselves are left out."""
    spans: list[list[int]] = []
    depth, between = 0, True
    for token in _TOKEN.finditer(text):
        if token[0] == separator and not depth:
            between = True
        elif not token[0].isspace() and not token[0].startswith("#"):
            depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
            spans += [[token.start(), 0]] if between else []
            spans[-1][1], between = token.end(), False
    pieces: list[Piece] = []
    done = 0
    for start, end in [*spans, [len(text), len(text)]]:
        gap = "".join(token for token in _TOKEN.findall(text[done:start]) if token != ",")
        if pieces and (remark := _REMARK.match(gap)):
            pieces[-1].remark, gap = remark[0], gap[remark.end() :]
        pieces.append(Piece(gap, text[start:end]))
        done = end
    return pieces[:-1], pieces[-1].before


def key_and_value(code: str) -> tuple[str, str, str]:
    """A statement's key, its equals sign with the spaces round that, and its value."""
    sign = next(token.start() for token in _TOKEN.finditer(code) if token[0] == "=")
    key, value = code[:sign].rstrip(), code[sign + 1 :].lstrip()
    return key, code[len(key) : len(code) - len(value)], value


def names_in(key: str) -> tuple[str, ...]:
    """The parts of a key that may be dotted or quoted."""
    names, table = [], tomllib.loads(f"{key} = {{}}")
    while table:
        [(name, table)] = table.items()
        names.append(name)
    return tuple(names)


def comments_in(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(text) if token.startswith("#")]
