"""Keeps each connected screen up to date: a script with the events that it may see, and a page with its changed parts.

Nothing is queued for a screen. Each remembers what it has been sent and reads on from there when it is ready, so a
slow screen costs no memory and loses nothing.
"""

import asyncio
import time
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

from rulewright import protocol
from rulewright.common.errors import StorageError
from rulewright.table import Actor, Campaign, View

POLL_SECONDS = 0.05
"""How often to look for what the terminal has written."""
VISIT_SECONDS = 0.01
"""How long the feed keeps the campaign's thread before it lets a waiting roll through."""
HEAD_START_SECONDS = 0.2
PAGE = 100
STREAMS_PER_BROWSER = 3
"""A browser has six connections to a server. If streams held them all, no roll could be sent."""

LATER = b"event: later\ndata: {}\n\n"
LOBBY = b"event: lobby\ndata: {}\n\n"
REQUESTS = b"event: requests\ndata: {}\n\n"
RELOAD = b"event: reload\ndata: {}\n\n"


@dataclass
class Moment:
    """The campaign after one event. Readers keep in `shared` whatever they can work out once for all the screens."""

    campaign: Campaign
    latest: int
    shared: dict[str, Any] = field(default_factory=dict)


class FeedReader(Protocol):
    def read(self, view: View, moment: Moment) -> tuple[bytes, bool]:
        """The messages that a screen has not had yet, and whether they are all."""


@dataclass
class EventReader:
    after: int
    """The last event sent, by this person's numbering."""
    requests_mark: str | None = None

    def read(self, view: View, moment: Moment) -> tuple[bytes, bool]:
        events = view.events(after=self.after, limit=PAGE, bookkeeping=True)
        messages = b"".join(b"id: %d\ndata: %s\n\n" % (event.id, protocol.encode(event)) for event in events)
        # A secret request has no event that a player may see, so she is only told to look at her requests.
        if not events and self.requests_mark not in (None, view.requests_mark):
            messages = REQUESTS
        self.after, self.requests_mark = events[-1].id if events else self.after, view.requests_mark
        return messages, len(events) < PAGE


@dataclass(eq=False)
class Screen:
    actor: Actor
    reader: FeedReader
    browser: Hashable = None
    """What the windows of one browser have in common. A script has none."""
    once: bool = False
    """Whether its browser has no connection to spare, so that it gets the news once and is told to ask again."""
    caught_up_to: tuple[int, int] | None = None
    """The campaign's last event and the count of lobby changes, when this screen last had everything."""
    served_at: float = 0
    outbox: bytes = b""
    ready: asyncio.Event = field(default_factory=asyncio.Event)
    waiting: bool = False
    done: bool = False

    def put(self, message: bytes, *, last: bool = False) -> None:
        self.outbox += message
        self.done |= last
        self.ready.set()


class Feed:
    def __init__(self, run: Callable[[Callable[[Campaign], Any]], Awaitable[Any]]) -> None:
        self._run = run
        self._screens: tuple[Screen, ...] = ()
        self._wake = asyncio.Event()
        self._latest = -1
        self._lobby_changes = 0
        self._moment: Moment | None = None

    @property
    def busy(self) -> bool:
        """Whether there is news that no screen has been sent yet."""
        return self._wake.is_set()

    def present(self) -> set[str]:
        """The ids of the players who are connected."""
        return {screen.actor.id for screen in self._screens if not screen.actor.gm}

    def screens_of(self, actor: Actor) -> int:
        return sum(screen.actor.id == actor.id for screen in self._screens)

    def committed(self, latest: int) -> None:
        """Note the campaign's last event, which is on disk."""
        if latest != self._latest:
            self._latest = latest
            self._wake.set()

    def lobby_changed(self) -> None:
        """Tell the GM's screens that a phone has come, gone or asked for a seat."""
        self._lobby_changes += 1
        self._wake.set()
        for screen in self._screens:
            if screen.actor.gm and LOBBY not in screen.outbox:
                screen.put(LOBBY)

    def end_all(self, message: bytes = b"") -> None:
        for screen in self._screens:
            screen.put(message, last=True)

    async def follow(self, actor: Actor, reader: FeedReader, browser: Hashable = None) -> AsyncIterator[bytes]:
        """One screen's messages, for as long as it stays."""
        held = sum(other.browser == browser and not other.once for other in self._screens) if browser else 0
        screen = Screen(actor, reader, browser, once=held >= STREAMS_PER_BROWSER)
        self._set_screens((*self._screens, screen))
        try:
            yield b"retry: 1000\n: listening\n\n"
            while screen.outbox or not screen.done:
                screen.waiting = True
                if screen.caught_up_to != self._goal(screen, self._latest):
                    self._wake.set()
                await screen.ready.wait()
                screen.ready.clear()
                messages, screen.outbox, screen.waiting = screen.outbox, b"", False
                if messages:
                    yield messages
        finally:
            self._set_screens(tuple(other for other in self._screens if other is not screen))

    async def pump(self) -> None:
        """Serve the waiting screens, again and again, those that have waited longest first."""
        finished = True
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(0 if not finished else POLL_SECONDS if self._screens else None):
                    await self._wake.wait()
            self._wake.clear()
            waiting = [screen for screen in self._screens if screen.waiting and not screen.done]
            try:
                news, finished = await self._run(partial(self._visit, sorted(waiting, key=_turn)))
            except StorageError:  # the disk may come back, and every screen still has its place
                await asyncio.sleep(POLL_SECONDS)
                continue
            except Exception:  # a damaged record must not silence the table for good
                traceback.print_exc()
                await asyncio.sleep(1)
                continue
            for screen, messages in news:
                if screen.once:
                    messages += LATER
                if messages and not screen.done:
                    screen.put(messages, last=screen.once or messages == RELOAD)

    def _visit(self, screens: list[Screen], campaign: Campaign) -> tuple[list[tuple[Screen, bytes]], bool]:
        """On the campaign's thread: the news for as many screens as there is time for, and whether that was all."""
        news: list[tuple[Screen, bytes]] = []
        began = time.monotonic()
        with campaign.session(write=False):
            latest, moment = campaign.view().last_event_id, self._moment
            if moment is None or moment.campaign is not campaign or moment.latest != latest:
                moment = self._moment = Moment(campaign, latest)
            for screen in screens:
                goal = self._goal(screen, latest)
                if screen.caught_up_to == goal:
                    continue
                if news and time.monotonic() - began > VISIT_SECONDS:
                    return news, False
                try:
                    messages, whole = _read(screen, moment)
                except StorageError:
                    if news:  # these screens have moved on, so they must get their news
                        return news, False
                    raise
                screen.caught_up_to, screen.served_at = goal if whole else None, time.monotonic()
                news.append((screen, messages))
        return news, True

    def _goal(self, screen: Screen, latest: int) -> tuple[int, int]:
        return latest, self._lobby_changes if screen.actor.gm else 0

    def _set_screens(self, screens: tuple[Screen, ...]) -> None:
        before, self._screens = self.present(), screens
        if self.present() != before:
            self.lobby_changed()


def _turn(screen: Screen) -> float:
    """Events cost little beside pages, so they go first, unless a page has waited much longer."""
    return screen.served_at - (HEAD_START_SECONDS if isinstance(screen.reader, EventReader) else 0)


def _read(screen: Screen, moment: Moment) -> tuple[bytes, bool]:
    view = moment.campaign.view(screen.actor)
    if not screen.actor.gm and view.player(screen.actor.id) is None:
        return RELOAD, True
    try:
        return screen.reader.read(view, moment)
    except StorageError:
        raise
    except Exception:  # a fault in how a game draws one sheet must not hold up the other screens
        traceback.print_exc()
        return b"", True
