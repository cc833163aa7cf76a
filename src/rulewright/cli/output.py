"""Printing. Whatever a user wrote passes through `harmless` before it reaches a terminal."""

import codecs
import io
import os
import re
import sys
import unicodedata
from collections.abc import Callable
from typing import Any, TextIO, TypedDict, Unpack

import click

from rulewright.common.errors import Invalid

json_option = click.option("--json", "as_json", is_flag=True, help="Print the reply as JSON, for scripts.")

_NARROWEST = 20
_BIDI = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"  # these reorder the text around them
_ASCII = {
    "→": "->",
    "≥": ">=",
    "≤": "<=",
    "…": "...",
    "▶": ">",
    "◀": "<",
    "×": "x",
    "■": "#",
    "█": "#",
    "□": ".",
    "░": ".",
}
_ASCII |= dict.fromkeys("╭╮╰╯", "+") | {"│": "|"}
_ASCII |= dict.fromkeys("−–—·─", "-") | dict.fromkeys("‘’", "'") | dict.fromkeys("“”", '"')
_WORTH_A_GLANCE = r"\b(?P<green>passes|succeeds|wins)\b|\b(?P<red>fails|loses)\b|(?P<cyan>\b\d+\s→\s\d+\b)"


def harmless(text: str) -> str:
    """Text with its control characters spelled out, so that it can't drive the terminal. Line breaks stay."""
    if text.isprintable():
        return text
    return "".join(map(_visible, text.replace("\r\n", "\n")))


def _visible(char: str) -> str:
    if char in "\n\t":
        return char.replace("\t", " ")
    return ascii(char)[1:-1] if char in _BIDI or unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp") else char


class Style(TypedDict, total=False):
    fg: str
    bold: bool
    dim: bool
    italic: bool


def say(text: str = "", *, err: bool = False, lead: str = "", **style: Unpack[Style]) -> None:
    """Print text, under a hanging `lead`."""
    stream = sys.stderr if err else sys.stdout
    _print(lambda fitted: click.style(fitted, **style) if style else fitted, text, lead, stream)


def narrate(text: str, lead: str = "") -> None:
    """Print what happened, with its verdicts and changes picked out."""

    def tint(found: re.Match[str]) -> str:
        return click.style(found[0], found.lastgroup, bold=True)

    _print(lambda fitted: re.sub(_WORTH_A_GLANCE, tint, fitted), text, lead, sys.stdout)


def read_line(question: str) -> str:
    """Ask for a line. The question goes to standard error, so that `--json` prints nothing but its reply."""
    click.echo(harmless(question), sys.stderr, nl=False)
    line = sys.stdin.readline()
    if not (line and sys.stdin.isatty()):
        say(line.strip(), err=True)
    if not line:
        raise Invalid("The question got no answer, so nothing has changed.")
    return line.strip()


def print_json(value: Any, *, err: bool = False) -> None:
    """Print one line of JSON. It is all ASCII, so it suits any console and holds no control characters."""
    import json

    click.echo(json.dumps(value), sys.stderr if err else sys.stdout)


def print_reply(reply: dict[str, Any], as_json: bool) -> None:
    """Print a protocol reply: whole for a script, and its narration for a person."""
    if as_json:
        print_json(reply)
    else:
        narrate(reply["narration"] + (" [secret]" if reply.get("event", {}).get("secret") else ""))


def screen_width(otherwise: int = 80) -> int:
    """`COLUMNS`, or else the terminal's width. `shutil` knows this too, but is slow to import."""
    try:
        columns = int(os.environ.get("COLUMNS") or os.get_terminal_size(sys.stdout.fileno()).columns)
    except (OSError, ValueError):
        return otherwise
    return max(_NARROWEST, columns) if columns > 0 else otherwise


def in_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def _print(styled: Callable[[str], str], text: str, lead: str, stream: TextIO) -> None:
    lines = harmless(text).split("\n")
    if stream.isatty():  # a terminal would break lines inside words; a pipe gets them whole
        from textwrap import wrap

        room = max(10, screen_width() - len(lead))
        lines = [
            part for line in lines for part in wrap(line, room, break_on_hyphens=False, break_long_words=False) or [""]
        ]
    text = ("\n" + " " * len(lead)).join(lines)
    click.echo(click.style(lead, dim=True) + styled(text) if in_colour(stream) else lead + text, stream)


def suit_any_console() -> None:
    """Where the console's encoding lacks a character, print the nearest that it has."""
    codecs.register_error("nearest", _nearest)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by whoever started us
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115, PTH123
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="nearest")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="surrogateescape")  # unreadable bytes are then refused by name, like arguments


def in_ascii(text: str) -> str:
    """The nearest text in ASCII: "Zoë → 3" is "Zoe -> 3"."""
    return "".join(
        _ASCII.get(char) or unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode() or "?"
        for char in text
    )


def _nearest(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return in_ascii(error.object[error.start : error.end]), error.end
