"""Keeps each connected screen up to date: a script with the events that it may see, and a page with its changed parts.

Nothing is queued for a screen. Each remembers what it has been sent and reads on from there when it is ready, so a
slow screen costs no memory and loses nothing.
"""

import asyncio
import sqlite3
import time
import traceback
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from math import inf
from typing import Any, Protocol

from rulewright import protocol
from rulewright.common.errors import StorageError
from rulewright.table import Actor, Campaign, View
from rulewright.table.records import ONLOOKER

POLL_SECONDS = 0.05
"""How often to look for what the terminal has written."""
TURN_SECONDS = 0.01
PAGE = 100
STREAMS_PER_BROWSER = 3
"""A browser has six connections to a server. If streams held them all, no roll could be sent."""

LATER = b"event: later\ndata: {}\n\n"
LOBBY = b"event: lobby\ndata: {}\n\n"
REQUESTS = b"event: requests\ndata: {}\n\n"
RELOAD = b"event: reload\ndata: {}\n\n"

News = tuple[bytes, float]
"""What to send, and the event that it goes up to: -inf if there is more."""


@dataclass
class Moment:
    """The campaign after one event."""

    campaign: Campaign
    latest: int = -1
    common: Any = None
    """What a reader has worked out once for all the screens."""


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
    waits: bool = False
    """For its `news`."""
    news: News = (b"", -inf)
    lobby_changed: bool = False
    last_message: bytes | None = None
    """Set when its stream is to end."""
    flashes: dict[Hashable, bytes] = field(default_factory=dict)
    """The latest passing message of each kind from each person, until it is sent."""
    woken: asyncio.Event = field(default_factory=asyncio.Event)

    def take_flashes(self) -> bytes:
        taken, self.flashes = self.flashes, {}
        return b"".join(taken.values())


class Feed:
    def __init__(self, run: Callable[[Callable[[Campaign], Any]], Awaitable[Any]]) -> None:
        self._run = run
        self._screens: tuple[Screen, ...] = ()
        self._turns = defaultdict[type, asyncio.Lock](asyncio.Lock)
        self._latest = -1
        self._moment: Moment | None = None

    @property
    def is_followed(self) -> bool:
        return bool(self._screens)

    def present(self) -> set[str]:
        """The ids of the players who are connected."""
        return {screen.actor.id for screen in self._screens if not screen.actor.gm} - {ONLOOKER.id}

    def screens_of(self, actor: Actor) -> int:
        return sum(screen.actor.id == actor.id for screen in self._screens)

    def committed(self, latest: int) -> None:
        """Note the campaign's last event, which is on disk."""
        if latest != self._latest:
            self._latest = latest
            for screen in self._screens:
                screen.woken.set()

    def lobby_changed(self) -> None:
        """Tell the GM's screens that a phone has come, gone or asked for a seat."""
        for screen in self._screens:
            if screen.actor.gm:
                screen.lobby_changed = True
                screen.woken.set()

    def flash(self, key: Hashable, message: bytes) -> None:
        """Show every page something that is never logged. It replaces any with that key that is still to be sent."""
        for screen in self._screens:
            if not isinstance(screen.reader, EventReader):
                screen.flashes[key] = message
                screen.woken.set()

    def end_all(self, message: bytes = b"", of: Actor | None = None) -> None:
        for screen in self._screens:
            if of in (None, screen.actor):
                screen.last_message = message
                screen.woken.set()

    async def follow(self, actor: Actor, reader: FeedReader, browser: Hashable = None) -> AsyncIterator[bytes]:
        """One screen's messages, for as long as it stays."""
        held = sum(other.browser == browser and not other.once for other in self._screens) if browser else 0
        screen = Screen(actor, reader, browser, once=held >= STREAMS_PER_BROWSER)
        self._set_screens((*self._screens, screen))
        try:
            yield b"retry: 1000\n: listening\n\n"
            while screen.last_message is None:
                lobby, screen.lobby_changed = LOBBY if screen.lobby_changed else b"", False
                messages, read_to = await self._news(screen)
                if screen.last_message is not None:  # the news may be of the campaign that has taken this one's place
                    break
                if messages == RELOAD or screen.once:
                    screen.last_message = RELOAD if messages == RELOAD else messages + LATER
                elif news := lobby + messages + screen.take_flashes():
                    yield news
                while read_to >= self._latest and not screen.lobby_changed and screen.last_message is None:
                    if screen.flashes:
                        yield screen.take_flashes()
                    else:
                        screen.woken.clear()
                        await screen.woken.wait()
            yield screen.last_message
        finally:
            self._set_screens(tuple(other for other in self._screens if other is not screen))

    async def _news(self, screen: Screen) -> News:
        """All the pages share one place in the campaign's queue, and all the scripts another."""
        kind, screen.waits = type(screen.reader), True
        async with self._turns[kind]:
            while screen.waits and screen.last_message is None:  # it may have been read for in another's turn
                others = [it for it in self._screens if type(it.reader) is kind and it.waits and it is not screen]
                try:
                    await self._run(partial(self._read_some, [screen, *others]))
                except StorageError:  # the disk may come back, and the screen still has its place
                    await asyncio.sleep(POLL_SECONDS)
        return screen.news

    def _read_some(self, screens: list[Screen], campaign: Campaign) -> None:
        """As many as fit in a short turn, since a turn for each would cost more than the reading does."""
        end = time.monotonic() + TURN_SECONDS
        with campaign.session(write=False):
            latest, moment = campaign.view().last_event_id, self._moment
            if moment is None or moment.campaign is not campaign or moment.latest != latest:
                moment = self._moment = Moment(campaign, latest)
            for screen in screens:
                screen.news, screen.waits = _read(screen, moment), False
                if time.monotonic() > end:
                    break

    def _set_screens(self, screens: tuple[Screen, ...]) -> None:
        before, self._screens = self.present(), screens
        if self.present() != before:
            self.lobby_changed()


def _read(screen: Screen, moment: Moment) -> News:
    view = moment.campaign.view(screen.actor)
    if not screen.actor.gm and screen.actor != ONLOOKER and view.player(screen.actor.id) is None:
        return RELOAD, moment.latest
    try:
        messages, whole = screen.reader.read(view, moment)
    except (StorageError, sqlite3.Error):
        raise
    except Exception:  # a fault in how a game draws one sheet must not silence the screen for good
        traceback.print_exc()
        return b"", moment.latest
    return messages, moment.latest if whole else -inf
