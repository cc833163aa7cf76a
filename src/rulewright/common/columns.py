"""Lines and columns of text for a terminal, where a character may fill two cells, and a colour's code fills none."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import zip_longest
from unicodedata import category, east_asian_width

_CODE = re.compile(r"\x1b\[[0-9]+m")
_RESET = "\x1b[0m"


def cells(text: str) -> int:
    """How wide a line is on the screen."""
    text = _CODE.sub("", text)
    if text.isascii():
        return len(text)
    return sum(1 + (east_asian_width(char) in "WF") for char in text if category(char) not in ("Mn", "Me", "Cf"))


def widest(column: Iterable[str]) -> int:
    return max((cells(line) for text in column for line in text.split("\n")), default=0)


def wrap(text: str, width: int) -> list[str]:
    """Lines no wider than this. Each opens and closes its own colours, so it can be set beside another."""
    lines, colours = [], ""
    for line in (line for paragraph in text.split("\n") for line in _filled(paragraph, width)):
        line = colours + line
        colours = "".join(_CODE.findall(line.rpartition(_RESET)[2]))
        lines.append(line + _RESET if colours else line)
    return lines


def grid(rows: Iterable[Sequence[str]], widths: Sequence[int], right: Container[int] = (), indent: int = 0) -> str:
    """Each cell wrapped to its column's width. `right` has the positions of the columns that are set to the right."""

    def padded(at: int, line: str) -> str:
        room = " " * (widths[at] - cells(line))
        return room + line if at in right else line + room

    lines = (line for row in rows for line in zip_longest(*map(wrap, row, widths), fillvalue=""))
    return "\n".join((" " * indent + "  ".join(map(padded, range(len(line)), line))).rstrip(" ") for line in lines)


def _filled(paragraph: str, width: int) -> Iterator[str]:
    """It breaks at spaces, and inside a word only if no line could hold it."""
    line, used = "", 0
    for word in [paragraph] if cells(paragraph) <= width else re.findall(" *[^ ]+", paragraph):
        size = cells(word)
        if used and used + size > width:
            yield line
            line, used, size = "", 0, cells(word := word.lstrip(" "))
        for piece in [word] if size <= width else re.findall(f"{_CODE.pattern}|.", word):
            if size > width and used + cells(piece) > width:
                yield line
                line, used = "", 0
            line, used = line + piece, used + (size if size <= width else cells(piece))
    yield line
