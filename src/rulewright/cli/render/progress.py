"""Tells someone at a terminal how a long question of odds is going."""

import sys
import time

import click

from rulewright.cli.render.output import say, screen_width
from rulewright.odds.engine.sides_and_cells import evaluate
from rulewright.odds.query.parts import Query
from rulewright.odds.results.result import Result
from rulewright.protocol.queries import look_up

PATIENCE = 1.0
"""Seconds of work before anything is said about it."""

_REDRAW = 0.2
_WIDTH = 72


class ProgressLine:
    """One line on standard error, which is wiped after each question."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._next = self._started + PATIENCE
        self._drawn = False

    def evaluate(self, query: Query) -> Result:
        try:
            return evaluate(look_up(query), self._show)
        finally:
            if self._drawn:
                self._overwrite("")

    def _show(self, stage: str, share: float) -> None:
        now = time.monotonic()
        if now < self._next:
            return
        if sys.stderr.isatty():
            self._overwrite(f"{stage}: {now - self._started:.0f} s, {share:.0%} of the work allowed. Ctrl-C stops.")
            self._next = now + _REDRAW
        else:  # a log wants one line, not a flicker
            say(f"{stage}… Ctrl-C stops.", err=True)
            self._next = float("inf")

    def _overwrite(self, line: str) -> None:
        room = min(_WIDTH, screen_width() - 1)  # a line that wrapped could not be written over
        click.echo(f"\r{line[:room]:{room}}\r", sys.stderr, nl=False)
        self._drawn = bool(line)
