"""Writes a report's blocks as plain text, Markdown or one self-contained web page."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from textwrap import fill, indent

from rich.cells import cell_len
from rich.console import Console
from rich.table import Column, Table

from rulewright.reports.blocks import Block, Contrast, DataTable, Heading, Paragraph, PolicyGrid
from rulewright.reports.charts import Chart, inline_svg

_LONGEST_BAR = 30
_SHORTEST_BAR = 8
_NARROWEST_LABEL = 24
_MOST_GRID_ROWS = 60
_MARKS = "·█░ox+*=%@"
_MARKUP = re.compile(r"[\\`*\[\]|#~$&]|<(?![ =])|^>|(?<![a-zA-Z0-9])_|_(?![a-zA-Z0-9])")


def as_text(blocks: Sequence[Block], width: int = 100) -> str:
    """For a terminal or a chat. Tables get bars, and charts are left out."""
    return "\n\n".join(_text(block, width) for block in blocks if not isinstance(block, Chart)) + "\n"


def as_markdown(blocks: Sequence[Block], picture: Callable[[Chart], str] | None = None) -> str:
    """With `picture`, which gives the address of a chart's image, charts are linked. Otherwise they are left out."""
    return "\n\n".join(filter(None, (_markdown(block, picture) for block in blocks))) + "\n"


def as_html(blocks: Sequence[Block], template: str = "page.html") -> str:
    """A page with its charts inside it, which needs no other file and runs no script. It starts with its heading."""
    from jinja2 import ChoiceLoader, Environment, PackageLoader

    loader = ChoiceLoader([PackageLoader(__package__), PackageLoader(__package__, "static")])
    environment = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    named = [(type(block).__name__, block) for block in blocks]
    return environment.get_template(template).render(blocks=named, svg=inline_svg) + "\n"


def _text(block: Heading | Paragraph | DataTable | PolicyGrid | Contrast, width: int) -> str:
    if isinstance(block, PolicyGrid):
        return _text(_written_out(block), width) if block.small else _map(block, width)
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
    hang = " " * len(start)
    return fill(
        text, width, initial_indent=start, subsequent_indent=hang, break_long_words=False, break_on_hyphens=False
    )


def _text_tables(table: DataTable, width: int) -> Iterator[str]:
    """Columns that don't fit go below the others, with the labels again, so that no figure is cut."""
    label_width = _width([table.headings[0], *(row[0] for row in table.rows)])
    room = width - min(label_width - 2, _NARROWEST_LABEL, width // 2)
    for each in table.split(room, _width):
        labels, *part = ([" ".join(cell.split()) for cell in it] for it in zip(each.headings, *each.rows, strict=True))
        bar = min(width - _width(labels, *part), _LONGEST_BAR)
        bars = (
            [["", *("█" * round(length * bar) for length in each.bars)]] if each.bars and bar >= _SHORTEST_BAR else []
        )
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


def _written_out(whole: PolicyGrid) -> DataTable:
    grid = whole.thinned(_MOST_GRID_ROWS, len(whole.columns))
    words = [["—" if cell is None else grid.options[cell] for cell in cells] for cells in grid.cells]
    rows = [[label, *cells] for label, cells in zip(grid.rows, words, strict=True)]
    return DataTable([f"{grid.down} ↓  {grid.across} →", *grid.columns], rows)


def _map(whole: PolicyGrid, width: int) -> str:
    """A grid that is too wide for words, with one character for each situation and a label on every tenth column."""
    margin = _width(whole.rows)
    grid = whole.thinned(_MOST_GRID_ROWS, max(width - margin, 10))
    marks = [_MARKS[at % len(_MARKS)] for at in range(len(grid.options))]
    key = ", ".join(f"{mark} {option}" for mark, option in zip(marks, grid.options, strict=True))
    lines = [
        _wrapped(f"{grid.caption}: {key}", width),
        " " * margin + "".join(f"{it:<10.9}" for it in grid.columns[::10]),
    ]
    for label, cells in zip(grid.rows, grid.cells, strict=True):
        lines.append(f"{label:>{margin - 2}}  " + "".join(" " if cell is None else marks[cell] for cell in cells))
    return "\n".join(line.rstrip() for line in lines)


def _markdown(block: Block, picture: Callable[[Chart], str] | None) -> str:
    if isinstance(block, PolicyGrid):  # an indented block of code can't be ended by anything in it
        return _markdown(_written_out(block), None) if block.small else indent(_map(block, 110), "    ")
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
    return _MARKUP.sub(r"\\\g<0>", "; ".join(text.replace(".\n", ". ").splitlines()))
