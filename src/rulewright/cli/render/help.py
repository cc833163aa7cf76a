"""Help that fits a narrow terminal, which Click's own does not."""

from collections.abc import Iterable

import click

from rulewright.cli.render.output import screen_width
from rulewright.common.text import harmless

_WIDEST = 100


class _Formatter(click.HelpFormatter):
    def write(self, string: str) -> None:
        super().write(harmless(string))  # a house rule's help is anyone's words

    def write_dl(self, rows: Iterable[tuple[str, str]], col_max: int = 30, col_spacing: int = 2) -> None:
        from rulewright.cli.render.tables import definitions

        safe = [(harmless(term), harmless(about)) for term, about in rows]
        self.write(definitions(safe, self.current_indent, self.width) + "\n")


class FittedContext(click.Context):
    def make_formatter(self) -> click.HelpFormatter:
        return _Formatter(width=min(screen_width(), _WIDEST) - 1)
