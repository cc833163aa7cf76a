"""Help that fits a narrow terminal, which Click's own does not."""

from collections.abc import Iterable

import click

from rulewright.cli.output import screen_width

_WIDEST = 100


class _Formatter(click.HelpFormatter):
    def write_dl(self, rows: Iterable[tuple[str, str]], col_max: int = 30, col_spacing: int = 2) -> None:
        from rulewright.cli.typeset import text, titled

        for line in titled([(text(term), text(about)) for term, about in rows], self.width, self.current_indent):
            self.write(line.rstrip() + "\n")


class FittedContext(click.Context):
    def make_formatter(self) -> click.HelpFormatter:
        return _Formatter(width=min(screen_width(), _WIDEST) - 1)
