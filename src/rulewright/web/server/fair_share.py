"""Shares the campaign's one thread, so that whatever a player asks of it, the others hardly wait."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from starlette.exceptions import HTTPException

from rulewright.table import Campaign

SHARE = 1 / 3
"""Of the thread's time, in the long run."""
BURST_SECONDS = 0.05
"""Of the thread's time that may be used at once, with no pause after it. A roll takes a few milliseconds."""
MAX_WAITING = 64

T = TypeVar("T")
Job = Callable[[Campaign], T]


class FairShare:
    """One player's jobs. They run one at a time, and after a costly one the next waits while others have their turn."""

    def __init__(self) -> None:
        self._turn = asyncio.Lock()
        self._waiting = 0
        self._spent_until = 0.0

    async def run(self, runner: Callable[[Job[T]], Awaitable[T]], job: Job[T]) -> T:
        def timed(campaign: Campaign) -> T:
            began, start = time.monotonic(), time.thread_time()
            try:
                return job(campaign)
            finally:
                self._spent_until = max(began, self._spent_until) + (time.thread_time() - start) / SHARE

        if self._waiting >= MAX_WAITING:
            raise HTTPException(429, "Too many requests at once. Wait a moment.", {"Retry-After": "1"})
        self._waiting += 1
        try:
            async with self._turn:
                if (pause := self._spent_until - time.monotonic() - BURST_SECONDS / SHARE) > 0:
                    await asyncio.sleep(pause)
                return await runner(timed)
        finally:
            self._waiting -= 1
