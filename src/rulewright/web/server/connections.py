"""Keeps the number of open connections below what the system allows.

Browsers hold several idle connections each. Left alone, they use up the files that the campaign needs to save a roll.
"""

import sys
from contextlib import suppress
from typing import Any

from uvicorn.protocols.http.h11_impl import H11Protocol

WANTED_FILES = 4_096
SPARE_FILES = 96
"""For the campaign, the workers, files being sent, and connections that are accepted but not yet counted."""


def most_connections() -> int:
    """Raise the limit on open files as far as is useful, and say how many connections fit."""
    if sys.platform == "win32":
        return 512 - SPARE_FILES  # all that select() can watch there
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = WANTED_FILES if hard == resource.RLIM_INFINITY else min(WANTED_FILES, hard)
    if soft == resource.RLIM_INFINITY or soft >= allowed:
        return max(allowed // 2, allowed - SPARE_FILES)
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
        soft = allowed
    return max(soft // 2, soft - SPARE_FILES)


def limited_to(most: int) -> type[H11Protocol]:
    """A protocol for uvicorn. When it is full, the connection that has been idle longest makes way for a new one."""

    class Connection(H11Protocol):
        def connection_made(self, transport: Any) -> None:
            super().connection_made(transport)
            by_last_use[self] = None
            if len(by_last_use) > most:
                leaving = next(each for each in by_last_use if each.idle)  # this one, if all the others are busy
                del by_last_use[leaving]
                leaving.transport.abort()

        def data_received(self, data: bytes) -> None:
            if self in by_last_use:
                by_last_use[self] = by_last_use.pop(self)
            super().data_received(data)

        def connection_lost(self, exc: Exception | None) -> None:
            by_last_use.pop(self, None)
            super().connection_lost(exc)

        @property
        def idle(self) -> bool:
            """Whether the table is waiting for the browser, and has nothing left to send it."""
            answering = self.cycle and not (self.cycle.response_complete or self.cycle.more_body)
            return not answering and not self.transport.get_write_buffer_size()

    by_last_use: dict[Connection, None] = {}
    return Connection
