"""Writes a report's blocks as plain text, Markdown or one self-contained web page."""

import re
from collections.abc import Callable, Iterator, Sequence
from textwrap import fill, indent

from rulewright.common.columns import cells, grid, widest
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
        return f"{text}\n{'=-'[block.level - 1] * min(cells(text), width)}"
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
        widths = [min(widest(labels), width - min(_width(*part), room)), *map(widest, [*part, *bars])]
        yield grid(zip(labels, *part, *bars, strict=True), widths, right=range(1, len(part) + 1))


def _width(*columns: Sequence[str]) -> int:
    """With the gap beside each."""
    return sum(widest(column) + 2 for column in columns)


def _written_out(whole: PolicyGrid) -> DataTable:
    shown = whole.thinned(_MOST_GRID_ROWS, len(whole.columns))
    words = [["—" if cell is None else shown.options[cell] for cell in row] for row in shown.cells]
    rows = [[label, *row] for label, row in zip(shown.rows, words, strict=True)]
    return DataTable([f"{shown.down} ↓  {shown.across} →", *shown.columns], rows)


def _map(whole: PolicyGrid, width: int) -> str:
    """A grid that is too wide for words, with one character for each situation and a label on every tenth column."""
    margin = _width(whole.rows)
    shown = whole.thinned(_MOST_GRID_ROWS, max(width - margin, 10))
    marks = [_MARKS[at % len(_MARKS)] for at in range(len(shown.options))]
    key = ", ".join(f"{mark} {option}" for mark, option in zip(marks, shown.options, strict=True))
    lines = [
        _wrapped(f"{shown.caption}: {key}", width),
        " " * margin + "".join(f"{it:<10.9}" for it in shown.columns[::10]),
    ]
    for label, row in zip(shown.rows, shown.cells, strict=True):
        lines.append(f"{label:>{margin - 2}}  " + "".join(" " if cell is None else marks[cell] for cell in row))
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
