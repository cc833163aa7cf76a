"""Writes a report's blocks as plain text, Markdown or one self-contained web page."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from textwrap import fill

from rich.cells import cell_len
from rich.console import Console
from rich.table import Column, Table

from rulewright.reports.blocks import Block, Contrast, DataTable, Heading, Paragraph
from rulewright.reports.charts import Chart, inline_svg

_LONGEST_BAR = 30
_SHORTEST_BAR = 8
_NARROWEST_LABEL = 24
_MARKUP = re.compile(r"[\\`*\[\]|#~$&]|<(?![ =])|^>|(?<![a-zA-Z0-9])_|_(?![a-zA-Z0-9])")


def as_text(blocks: Sequence[Block], width: int = 100) -> str:
    """For a terminal or a chat. Tables get bars, and charts are left out."""
    return "\n\n".join(_text(block, width) for block in blocks if not isinstance(block, Chart)) + "\n"


def as_markdown(blocks: Sequence[Block], picture: Callable[[Chart], str] | None = None) -> str:
    """With `picture`, which gives the address of a chart's image, charts are linked. Otherwise they are left out."""
    return "\n\n".join(filter(None, (_markdown(block, picture) for block in blocks))) + "\n"


def as_html(blocks: Sequence[Block]) -> str:
    """A page with its charts inside it, which needs no other file and runs no script. It starts with its heading."""
    from jinja2 import Environment, PackageLoader

    environment = Environment(loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True)
    named = [(type(block).__name__, block) for block in blocks]
    return environment.get_template("page.html").render(blocks=named, svg=inline_svg) + "\n"


def _text(block: Heading | Paragraph | DataTable | Contrast, width: int) -> str:
    if isinstance(block, DataTable):
        return "\n\n".join(_text_tables(block, width))
    if isinstance(block, Contrast):
        lines = [_wrapped(f"{block.title}. {block.about}" if block.about else block.title, width)]
        for label, words in (("  Before: ", block.before), ("  Now:    ", block.now)):
            for index, line in enumerate((words or "—").split("\n")):
                lines.append(_wrapped(line, width, " " * len(label) if index else label))
        return "\n".join(lines)
    text = _wrapped(block.text, width)
    if isinstance(block, Heading) and block.level < 3:
        return f"{text}\n{'=-'[block.level - 1] * min(cell_len(text), width)}"
    return text


def _wrapped(text: str, width: int, start: str = "") -> str:
    indent = " " * len(start)
    return fill(
        text, width, initial_indent=start, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def _text_tables(table: DataTable, width: int) -> Iterator[str]:
    """Columns that don't fit go below the others, with the labels again, so that no figure is cut."""
    labels, *columns = ([" ".join(cell.split()) for cell in it] for it in zip(table.headings, *table.rows, strict=True))
    room = width - min(_width(labels) - 2, _NARROWEST_LABEL, width // 2)
    parts: list[list[list[str]]] = [[]]
    for column in columns:
        if parts[-1] and _width(*parts[-1], column) > room:
            parts.append([])
        parts[-1].append(column)
    for index, part in enumerate(parts):
        bar = min(width - _width(labels, *part), _LONGEST_BAR) if index == 0 else 0
        bars = [["", *("█" * round(each * bar) for each in table.bars)]] if table.bars and bar >= _SHORTEST_BAR else []
        figures = (Column(justify="right", no_wrap=True) for _ in part)
        grid = Table.grid(Column(overflow="fold"), *figures, *(Column(no_wrap=True) for _ in bars), padding=(0, 2))
        for row in zip(labels, *part, *bars, strict=True):
            grid.add_row(*row)
        file, wide = io.StringIO(), width + max(0, _width(*part) - room)
        Console(file=file, width=wide, color_system=None, markup=False, emoji=False, highlight=False).print(grid)
        yield "\n".join(line.rstrip() for line in file.getvalue().splitlines())


def _width(*columns: Sequence[str]) -> int:
    """With the gap beside each."""
    return sum(max(map(cell_len, column)) + 2 for column in columns)


def _markdown(block: Block, picture: Callable[[Chart], str] | None) -> str:
    if isinstance(block, Chart):
        return f"![{_escaped(block.title)}]({picture(block)})" if picture else ""
    if isinstance(block, Heading):
        return f"{'#' * block.level} {_escaped(block.text)}"
    if isinstance(block, Paragraph):
        return f"*{_escaped(block.text)}*" if block.aside else _escaped(block.text)
    if isinstance(block, Contrast):
        sides = (
            f"- **{name}:** {_escaped(words) or '—'}" for name, words in (("Before", block.before), ("Now", block.now))
        )
        return "\n\n".join(filter(None, [f"### {_escaped(block.title)}", _escaped(block.about), "\n".join(sides)]))
    head, *rows = (f"| {' | '.join(map(_escaped, row))} |" for row in (block.headings, *block.rows))
    return "\n".join([head, "|---" + "|--:" * (len(block.headings) - 1) + "|", *rows])


def _escaped(text: str) -> str:
    """Anyone's words, on one line and with no power to format."""
    return _MARKUP.sub(r"\\\g<0>", "; ".join(text.splitlines()))
