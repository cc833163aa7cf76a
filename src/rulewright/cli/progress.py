"""Asks questions of odds for someone at a terminal: with progress, and an estimate when exact is too big."""

import sys
import time
from collections.abc import Callable, Mapping
from typing import Any

import click

from rulewright.cli.output import say, screen_width
from rulewright.common.errors import TooBig

PATIENCE = 1.0
"""Seconds of work before anything is said about it."""

_REDRAW = 0.2
_FALLBACKS = {"float": "floating point", "simulate": "seeded simulation"}
_WIDTH = 72


class Asker:
    """A context in which to ask. Progress goes to standard error, and is wiped on the way out."""

    def __init__(self, answer: Callable[..., Mapping[str, Any]]) -> None:
        self._answer = answer
        self._started = time.monotonic()
        self._next = self._started + PATIENCE
        self._drawn = False

    def __enter__(self) -> "Asker":
        return self

    def __exit__(self, *error: object) -> None:
        self._wipe()

    def __call__(self, request: dict[str, Any]) -> Mapping[str, Any]:
        """The reply. Someone who names a method gets that method or an error."""
        if "method" in request:
            return self._ask(request)
        tries = [request, *(request | {"method": method} for method in _FALLBACKS)]
        for each in tries[:-1]:
            try:
                return self._ask(each, fallback=each is not request)
            except TooBig:
                continue
        return self._ask(tries[-1], fallback=True)

    def _ask(self, request: dict[str, Any], fallback: bool = False) -> Mapping[str, Any]:
        reply = self._answer(request, progress=self._progress)
        if fallback:
            self._wipe()
            say(f"That is too big to work out exactly, so it is by {_FALLBACKS[request['method']]}.", err=True)
        return reply

    def _progress(self, stage: str, share: float) -> None:
        now = time.monotonic()
        if now < self._next:
            return
        if sys.stderr.isatty():
            line = f"{stage}: {now - self._started:.0f} s, {share:.0%} of the work allowed. Ctrl-C stops."
            self._overwrite(line)
            self._next, self._drawn = now + _REDRAW, True
        else:  # a log wants one line, not a flicker
            say(f"{stage}… Ctrl-C stops.", err=True)
            self._next = float("inf")

    def _wipe(self) -> None:
        if self._drawn:
            self._overwrite("")
            self._drawn = False

    def _overwrite(self, line: str) -> None:
        room = min(_WIDTH, screen_width() - 1)  # a line that wrapped could not be written over
        click.echo(f"\r{line[:room]:{room}}\r", sys.stderr, nl=False)
