"""The limits on one question, so that a big one fails within seconds rather than filling the memory."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rulewright.common.errors import TooBig

MAX_STATES = 400_000
MAX_WORK = 12_000_000
"""A unit of work is about a microsecond of an ordinary computer. It is counted, not timed, so answers repeat."""
MAX_BITS = 4_000_000_000
"""The size of all the whole numbers held at once: 500 MB."""
ADVICE = 'Ask about fewer rounds or smaller numbers, or use {method "float" or "simulate"}.'

_REPORT_EVERY = 20_000

Progress = Callable[[str, float], None]
"""Told what is going on, and what share of the allowed work is spent (0 to 1). It may raise to stop the work."""


class Budget:
    """Counts the work spent on a question, reports it about fifty times a second, and raises `TooBig`."""

    def __init__(
        self, progress: Progress | None = None, *, work: int = MAX_WORK, states: int = MAX_STATES, advice: str = ADVICE
    ) -> None:
        self.progress = progress
        self.max_work = work
        self.max_states = states
        self.advice = advice
        self.task = "Working out the odds"
        self.queries_left = 1
        """In a sweep or comparison, how many queries must still be paid for, this one included."""
        self.spent = 0.0
        self._next_report = min(_REPORT_EVERY, work)

    def spend(self, work: float) -> None:
        """Count work. Call it before a long step, so that one that can't be afforded never starts."""
        self.spent += work
        if self.spent > self._next_report:
            self.foresee(0)
            self._next_report = min(int(self.spent) + _REPORT_EVERY, self.max_work)
            if self.progress is not None:
                self.progress(self.task, self.spent / self.max_work)

    def foresee(self, work: float) -> None:
        """Give up now if this much more work is sure to come, and can't be afforded."""
        if self.spent + work > self.max_work:
            raise self.too_big(f"more than {self.max_work:,} units of work")

    def hold(self, states: int, bits_each: float = 0) -> None:
        """Check that this many states or values can be kept, each with a whole number of this size."""
        if states > self.max_states:
            raise self.too_big(f"more than {self.max_states:,} states")
        if states * bits_each > MAX_BITS:
            raise self.too_big(f"more than {MAX_BITS // 8_000_000:,} MB of fractions")

    @contextmanager
    def limited(self, work: float) -> Iterator[None]:
        """Allow only so much more work for a while. What was refused doesn't count as spent."""
        whole, self.max_work = self.max_work, min(self.max_work, int(self.spent + work))
        self._next_report = min(self._next_report, self.max_work)
        try:
            yield
        finally:
            self.spent, self.max_work = min(self.spent, self.max_work), whole

    @contextmanager
    def watched(self, watch: Callable[[], None]) -> Iterator[None]:
        """For a while, call this too whenever progress is reported."""
        report = self.progress

        def both(task: str, share: float) -> None:
            if report is not None:
                report(task, share)
            watch()

        self.progress = both
        try:
            yield
        finally:
            self.progress = report

    def too_big(self, needs: str) -> TooBig:
        return TooBig(f"This question needs {needs}.", remedy=self.advice)
