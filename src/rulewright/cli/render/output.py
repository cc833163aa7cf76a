"""Printing. A terminal gets colour and wrapping, and a pipe gets whole lines."""

import codecs
import errno
import io
import os
import re
import stat
import sys
import unicodedata
from typing import Any

import click

from rulewright.common.columns import wrap
from rulewright.common.errors import Invalid, NotAllowed
from rulewright.common.text import harmless

_NARROWEST = 20
_ASCII = dict(zip("▶◀×■█□░−–—·‘’“”", "><x##..----''\"\"", strict=True)) | {"→": "->", "≥": ">=", "≤": "<="}
_HIGHLIGHTS = {
    r"\b(passes|succeeds|wins)\b": "bold green",
    r"\b(fails|loses)\b": "bold red",
    r"\b\d+\s→\s\d+\b": "bold cyan",
}


def text(words: object, style: str = "") -> str:
    """Anyone's words, safe to print. A style is a colour, "bold", "dim" or "italic", or several: "bold cyan"."""
    safe, settings = harmless(str(words)), dict[str, Any]()
    for word in style.split():
        settings |= {word: True} if word in ("bold", "dim", "italic") else {"fg": word}
    return click.style(safe, **settings) if settings and safe.strip() else safe


def screen_width(otherwise: int = 80) -> int:
    if not (sys.stdout.isatty() or os.getenv("COLUMNS")):
        return otherwise
    from shutil import get_terminal_size

    return max(_NARROWEST, get_terminal_size().columns)


def draw(*parts: str) -> None:
    """Print tables and the like, which are made of `text`, fitted to the screen."""
    drawn = "\n".join(line.rstrip(" ") for line in wrap("\n".join(parts), screen_width()))
    _echo(drawn.replace("\N{NO-BREAK SPACE}", " "), sys.stdout)


def say(words: str = "", style: str = "", *, err: bool = False, lead: str = "", highlight: bool = False) -> None:
    """Print anyone's words, indented under `lead`. `highlight` picks out the verdicts and changes in a narration."""
    stream, shown = sys.stderr if err else sys.stdout, text(words, style)
    if stream.isatty():
        for pattern, colour in _HIGHLIGHTS.items() if highlight else ():
            shown = re.sub(pattern, text("…", colour).replace("…", r"\g<0>"), shown)
        if " " in words:  # a link is never folded, so that it can be copied
            shown = "\n".join(wrap(shown, max(10, screen_width() - len(lead))))
    _echo(text(lead, "dim") + shown.replace("\n", "\n" + " " * len(lead)), stream)


def _echo(shown: str, stream: Any) -> None:
    coloured = stream.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"
    click.echo(shown, stream, color=coloured)


def warn(words: object, *_: object) -> None:
    """Print a warning. This also stands in for `warnings.showwarning`."""
    say(f"Warning: {words}", "yellow", err=True)


def read_line(question: str) -> str:
    """Ask for a line. The question goes to standard error, so that `--json` prints nothing but its reply."""
    click.echo(harmless(question), sys.stderr, nl=False)
    try:
        line = sys.stdin.readline()
    except KeyboardInterrupt:
        say(err=True)  # to end the line that ^C is on
        raise
    if not (line and sys.stdin.isatty()):
        say(line.strip(), err=True)
    if not line:
        raise Invalid("The question got no answer, so nothing has changed.")
    return line.strip()


def confirm() -> None:
    """Go on only if the person at the terminal says so."""
    if read_line("Go ahead? [y/N] ").lower() not in ("y", "yes"):
        raise NotAllowed("Nothing has changed.")


def print_json(value: Any, *, err: bool = False) -> None:
    """Print one line of JSON. It is all ASCII, so it suits any console and holds no control characters."""
    import json

    click.echo(json.dumps(value), sys.stderr if err else sys.stdout)


def suit_any_console() -> None:
    """Where the console's encoding lacks a character, print the nearest that it has."""
    codecs.register_error("nearest", _nearest)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by whoever started us
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115, PTH123
    given = sys.__stdout__
    if os.name == "nt" and given and given is sys.stdout and stat.S_ISFIFO(os.fstat(given.fileno()).st_mode):
        pipe = _WindowsPipe(given.fileno(), "w", closefd=False)
        sys.stdout = io.TextIOWrapper(io.BufferedWriter(pipe), given.encoding, line_buffering=True)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="nearest")
    if isinstance(sys.stdin, io.TextIOWrapper):
        # Piped text is UTF-8, whatever the console's code page. Unreadable bytes are refused by name, like arguments.
        sys.stdin.reconfigure(encoding=None if sys.stdin.isatty() else "utf-8-sig", errors="surrogateescape")
    if sys.platform == "win32":
        from colorama import just_fix_windows_console

        just_fix_windows_console()  # which otherwise prints the codes for colours


class _WindowsPipe(io.FileIO):
    """Windows calls a closed pipe an invalid argument. Click stops quietly only for a broken pipe."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
            raise


def _nearest(error: UnicodeError) -> tuple[str, int]:
    """The nearest text in ASCII: "Zoë → 3" is "Zoe -> 3"."""
    assert isinstance(error, UnicodeEncodeError)
    char = error.object[error.start]
    return _ASCII.get(char) or unicodedata.normalize("NFKD", char).encode(
        "ascii", "ignore"
    ).decode() or "?", error.start + 1
