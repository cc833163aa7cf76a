"""Printing. A terminal gets colour and wrapping from Rich. A pipe gets whole lines, and no wait for Rich to load."""

import codecs
import errno
import io
import os
import stat
import sys
import unicodedata
from typing import TYPE_CHECKING, Any

import click

from rulewright.common.errors import Invalid, NotAllowed
from rulewright.common.text import harmless

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

json_option = click.option("--json", "as_json", is_flag=True, help="Print the reply as JSON, for scripts.")

_NARROWEST = 20
_ASCII = dict(zip("▶◀×■█□░−–—·‘’“”", "><x##..----''\"\"", strict=True)) | {"→": "->", "≥": ">=", "≤": "<="}
_HIGHLIGHTS = {
    r"\b(passes|succeeds|wins)\b": "bold green",
    r"\b(fails|loses)\b": "bold red",
    r"\b\d+\s→\s\d+\b": "bold cyan",
}


def console(err: bool = False) -> "Console":
    """A console that takes nothing in a text for markup."""
    from rich.console import Console

    made = Console(
        stderr=err, markup=False, emoji=False, highlight=False, color_system=None if os.getenv("NO_COLOR") else "auto"
    )
    made.width = max(_NARROWEST, made.width)
    return made


def screen_width(otherwise: int = 80) -> int:
    return console().width if sys.stdout.isatty() or os.getenv("COLUMNS") else otherwise


def draw(*parts: "RenderableType", err: bool = False) -> None:
    """Print tables and the like, with no spaces at the ends of their lines."""
    from rich.console import Group
    from rich.segment import Segment, Segments

    screen, pieces = console(err), []
    for line in screen.render_lines(Group(*parts), pad=False):
        while line and not line[-1].text.strip(" "):
            line.pop()
        pieces += [*line[:-1], *(Segment(last.text.rstrip(" "), last.style) for last in line[-1:]), Segment.line()]
    screen.print(Segments(pieces), crop=False)


def say(words: str = "", style: str = "", *, err: bool = False, lead: str = "", highlight: bool = False) -> None:
    """Print anyone's words, indented under `lead`. `highlight` picks out the verdicts and changes in a narration."""
    stream = sys.stderr if err else sys.stdout
    indent = "\n" + " " * len(lead)
    if not stream.isatty():
        click.echo(lead + harmless(words).replace("\n", indent), stream)
        return
    from rich.text import Text

    screen, text = console(err), Text(harmless(words), style)
    for pattern, colour in _HIGHLIGHTS.items() if highlight else ():
        text.highlight_regex(pattern, colour)
    # A link is never folded or cut, so that it can be copied.
    lines = [text] if " " not in words else text.wrap(screen, max(10, screen.width - len(lead)))
    screen.print(Text.assemble((lead, "dim"), Text(indent).join(lines)), soft_wrap=True)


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


class _WindowsPipe(io.FileIO):
    """Windows calls a closed pipe an invalid argument. Click and Rich stop quietly only for a broken pipe."""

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
