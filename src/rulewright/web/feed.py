"""Brings each connected screen the events that it may see.

Nothing is queued for a screen. Each keeps its place in the log and reads on from there when it is ready, so a slow
screen costs no memory and loses nothing.
"""

import asyncio
import traceback
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from rulewright import protocol
from rulewright.common.errors import RulewrightError
from rulewright.table import Actor, Campaign, View

POLL_SECONDS = 0.05
"""How often to look for what the terminal has written."""
PAGE = 100

LOBBY = b"event: lobby\ndata: {}\n\n"
RELOAD = b"event: reload\ndata: {}\n\n"


@dataclass(eq=False)
class Screen:
    actor: Actor
    after: int
    """The last event sent, by this actor's numbering."""
    caught_up_to: int | None = None
    """The campaign's last event when this screen last had everything."""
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
        self._latest: int | None = None

    @property
    def busy(self) -> bool:
        """Whether there is news on its way to a screen."""
        return self._wake.is_set() or any(screen.waiting and screen.outbox for screen in self._screens)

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
        for screen in self._screens:
            if screen.actor.gm and LOBBY not in screen.outbox:
                screen.put(LOBBY)

    def end_all(self, message: bytes = b"") -> None:
        for screen in self._screens:
            screen.put(message, last=True)

    async def follow(self, actor: Actor, after: int) -> AsyncIterator[bytes]:
        """One screen's messages, for as long as it stays."""
        screen = Screen(actor, after)
        self._set_screens((*self._screens, screen))
        try:
            yield b"retry: 1000\n: listening\n\n"
            while screen.outbox or not screen.done:
                screen.waiting = True
                if screen.caught_up_to != self._latest:
                    self._wake.set()
                await screen.ready.wait()
                screen.ready.clear()
                messages, screen.outbox, screen.waiting = screen.outbox, b"", False
                if messages:
                    yield messages
        finally:
            self._set_screens(tuple(other for other in self._screens if other is not screen))

    async def pump(self) -> None:
        """Serve all the waiting screens in one visit to the campaign's thread, again and again."""
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS if self._screens else None):
                    await self._wake.wait()
            self._wake.clear()
            try:
                await self._serve([screen for screen in self._screens if screen.waiting and not screen.done])
            except RulewrightError:  # the disk may come back, and every screen still has its place
                await asyncio.sleep(POLL_SECONDS)
            except Exception:  # a fault in a game's code must not silence the table for good
                traceback.print_exc()
                await asyncio.sleep(1)

    async def _serve(self, screens: list[Screen]) -> None:
        for screen, messages in await self._run(lambda campaign: _news(campaign, screens)):
            if not screen.done:
                screen.put(messages, last=messages == RELOAD)

    def _set_screens(self, screens: tuple[Screen, ...]) -> None:
        before, self._screens = self.present(), screens
        if self.present() != before:
            self.lobby_changed()


def _news(campaign: Campaign, screens: list[Screen]) -> list[tuple[Screen, bytes]]:
    with campaign.session(write=False):
        latest = campaign.view().last_event_id
        behind = [screen for screen in screens if screen.caught_up_to != latest]
        news = [(screen, *_next_page(campaign.view(screen.actor), screen)) for screen in behind]
    for screen, _, ids in news:  # only now, so that an error above leaves every screen in its place
        screen.after = ids[-1] if ids else screen.after
        screen.caught_up_to = latest if len(ids) < PAGE else None
    return [(screen, messages) for screen, messages, _ in news if messages]


def _next_page(view: View, screen: Screen) -> tuple[bytes, list[int]]:
    if not screen.actor.gm and view.player(screen.actor.id) is None:
        return RELOAD, []
    events = view.events(after=screen.after, limit=PAGE, bookkeeping=True)
    messages = (b"id: %d\ndata: %s\n\n" % (event.id, protocol.encode(event)) for event in events)
    return b"".join(messages), [event.id for event in events]
