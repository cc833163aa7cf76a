"""Runs a table until it is told to stop."""

import asyncio
import gc
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from rulewright.protocol import operations
from rulewright.web.app import make_app
from rulewright.web.server.host import Host
from rulewright.web.server.network import Network, link
from rulewright.web.server.recent_campaigns import RecentCampaigns


class Server:
    """Making one takes the port and opens the campaign: the last one played, if none is named."""

    def __init__(
        self,
        path: Path | None,
        port: int,
        lan: bool = False,
        addresses: Sequence[str] = (),
        names: Sequence[str] = (),
        public_url: str | None = None,
    ) -> None:
        network = Network(port, addresses, names, public_url)
        self.host = Host(path, RecentCampaigns(), network)
        self.gm_link = link(network.url(), self.host.gm_token)
        self._lan = lan
        self._stopping = asyncio.Event()

    async def serve(self, ready: Callable[[], object]) -> None:
        """Serve until `stop`, calling `ready` once it is listening."""
        host = self.host
        self._loop = asyncio.get_running_loop()
        host.network.start(make_app(host))
        watching = asyncio.create_task(host.watch_file())
        try:
            if self._lan:
                await host.network.open_lan()
            ready()
            await self._stopping.wait()
        finally:
            watching.cancel()
            host.feed.end_all()
            await host.network.close()
            host.close()

    def stop(self) -> None:
        """Any thread may call this."""
        self._loop.call_soon_threadsafe(self._stopping.set)

    def run(self, ready: Callable[[], object]) -> None:
        """Serve from the main thread, until Ctrl-C or the system says to stop."""

        def listen_for_signals() -> None:
            for each in (signal.SIGINT, signal.SIGTERM):
                signal.signal(each, lambda *_: self.stop())
            if sys.platform == "win32":
                closing_the_terminal = signal.SIGBREAK
            else:
                closing_the_terminal = signal.SIGHUP
            if signal.getsignal(closing_the_terminal) != signal.SIG_IGN:  # as it is under nohup
                signal.signal(closing_the_terminal, lambda *_: self.stop())
            ready()
            _load_ahead()

        # Windows' usual loop stops listening for good if a phone drops off while it is connecting (CPython bug 93821).
        with suppress(KeyboardInterrupt), asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self.serve(listen_for_signals))


def _load_ahead() -> None:
    """A command loads only the code that it needs. Here that would hold up someone's roll, in the middle of play."""
    for name in operations.IN_A_CAMPAIGN:
        operations.operation_named(name)
    import_module("rulewright.protocol.previews")
    gc.freeze()  # so that no collection looks through it all again
