"""The running table: the open campaign, the one thread that touches it, and all that the routes share."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TypeVar

from rulewright.common.errors import RulewrightError, StorageError
from rulewright.store import backups, files
from rulewright.store.database import Database
from rulewright.table import Campaign
from rulewright.web.auth.seats import Seats
from rulewright.web.server.feed import POLL_SECONDS, RELOAD, Feed
from rulewright.web.server.network import Network, link
from rulewright.web.server.recent_campaigns import RecentCampaigns
from rulewright.web.server.workers import Workers

T = TypeVar("T")

CHEAP_SECONDS = 0.015
REST = 3
"""How many times as long as a job has run over that."""


class Host:
    """Waiting for the disk never stalls the event loop, and requests reach the campaign one at a time."""

    path: Path
    seats: Seats
    _campaign: Campaign
    _database: Database

    def __init__(self, path: Path | None, recent: RecentCampaigns, network: Network) -> None:
        self.recent = recent
        self.network = network
        self.gm_token = recent.gm_token()
        self.workers = Workers()
        self.feed = Feed(self._in_turn)
        self.rate_limits: dict[object, float] = {}
        """For each visitor, the time up to which her allowance of requests is spent."""
        self.uploading = defaultdict[str, asyncio.Lock](asyncio.Lock)
        """For each person, held while the server has a picture's file of hers."""
        self.decoding = asyncio.Lock()
        self._turns = defaultdict[Hashable, asyncio.Lock](asyncio.Lock)
        self._resting: dict[Hashable, float] = {}
        self._thread = ThreadPoolExecutor(1, "campaign")
        self._open(path or recent.last_played())

    @property
    def id(self) -> str:
        """A name for the open campaign, which is no secret."""
        return self.seats.id

    def invitation_links(self) -> list[str]:
        return [link(url, self.seats.invitation) for url in self.network.for_players]

    def within_rate(self, key: Hashable, a_second: float, burst_seconds: float) -> bool:
        """A leaky bucket for each key, so that a flood of requests slows only its sender."""
        now = time.monotonic()
        until = max(now, self.rate_limits.get(key, now)) + 1 / a_second
        if allowed := until <= now + burst_seconds:
            self.rate_limits[key] = until
        return allowed

    async def run(self, function: Callable[[Campaign], T], asker: Hashable = None, *, rests: bool = False) -> T:
        """Call a function with the campaign, and then tell the screens of anything that has been written.

        If the asker `rests`, then after a costly job her next one leaves the thread to others for a while.
        """
        loop = asyncio.get_running_loop()

        def and_tell(campaign: Campaign) -> T:
            began = time.thread_time()
            try:
                result = function(campaign)
            finally:
                if rests:
                    self._resting[asker] = time.monotonic() + REST * (time.thread_time() - began - CHEAP_SECONDS)
            with suppress(StorageError):  # the work is done, and `watch_file` will look again
                loop.call_soon_threadsafe(self.feed.committed, self._campaign.view().last_event_id)
            return result

        return await self._in_turn(and_tell, asker)

    async def watch_file(self) -> None:
        """Keep the screens up with what other programs write. Any job notices that, even an empty one."""
        while True:
            await asyncio.sleep(POLL_SECONDS)
            if self.feed.is_followed:
                with suppress(Exception):  # whoever needs the file will report this
                    await self.run(lambda _: None)

    async def switch(self, path: Path) -> None:
        """Play another campaign. If it won't open, this one stays."""
        loop = asyncio.get_running_loop()
        await self.run(lambda _: self._switch(path, loop))

    def without_paths(self, message: str) -> str:
        """A message with this machine's folders taken out of its file names."""
        for folder in (self.recent.folder, self.path.parent):
            if folder != folder.parent:
                message = message.replace(str(folder / "_")[:-1], "")
        return message

    def close(self) -> None:
        self.workers.close()
        self._thread.shutdown(cancel_futures=True)
        self._close_campaign(self._campaign, self._database)

    async def _in_turn(self, function: Callable[[Campaign], T], asker: Hashable = None) -> T:
        """Each asker has one place in the thread's queue, so however much one asks, others wait for one job of hers.

        A job with no asker must be a short one.
        """
        loop = asyncio.get_running_loop()

        def job() -> T:
            self._follow_file(loop)
            return function(self._campaign)

        async with self._turns[asker] if asker else nullcontext():
            if (rest := self._resting.get(asker, 0) - time.monotonic()) > 0:
                await asyncio.sleep(rest)
            return await loop.run_in_executor(self._thread, job)

    def _follow_file(self, loop: asyncio.AbstractEventLoop) -> None:
        """If another version has been put in the file's place, play that one, and have every screen load it."""
        with suppress(RulewrightError):  # whatever needs the file will report this, and switching needs none
            self._database.refresh()
            if self._database.replacements:
                self._switch(self.path, loop)

    def _switch(self, path: Path, loop: asyncio.AbstractEventLoop) -> None:
        old = self._campaign, self._database
        self._open(path)
        loop.call_soon_threadsafe(self.feed.end_all, RELOAD)  # this reaches the loop before any new event can
        self._close_campaign(*old)

    def _close_campaign(self, campaign: Campaign, database: Database) -> None:
        """If its file has gone, the open connection is the last copy, and is saved among the browser's campaigns."""
        try:
            if database.lost:
                database.rescue(kept := self.recent.new_path(f"{database.file.stem} rescued"))
                files.warn(f"{database.path} was deleted or moved while it was open. It is kept as {kept}.")
        except RulewrightError as error:
            files.warn(f"{database.path} is gone, and could not be kept. {error}")
        finally:
            campaign.close()

    def _open(self, path: Path) -> None:
        campaign = Campaign.open(path := path.resolve())
        try:
            with campaign.session(write=False) as session:
                store = session.store
            backups.back_up_after_a_break(store)
            seats = Seats(campaign)
        except BaseException:
            campaign.close()
            raise
        self._campaign, self._database, self.seats, self.path = campaign, store.database, seats, path
        self.recent.note_played(self.path)
