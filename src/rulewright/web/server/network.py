"""Where the table listens: on this machine always, and on the local network once the GM lets phones join."""

import asyncio
import errno
import os
import re
import socket
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from urllib.parse import quote, urlsplit

import uvicorn
from starlette.types import ASGIApp

from rulewright.common.errors import Invalid, NotAllowed
from rulewright.web.server.addresses import lan_addresses

LOOPBACK = "127.0.0.1"
MAX_HEAD_BYTES = 500_000
"""The lab keeps a whole question in its URL."""
CLOSING_SECONDS = 0.3
"""How long replies in flight get to finish when a listener closes."""
BACKLOG = 512
WANTED_FILES = 4_096


class Listener(uvicorn.Server):
    """One listening socket, which can be closed without stopping the process."""

    def __init__(self, app: ASGIApp, bound: socket.socket) -> None:
        # There is no access log, because links hold tokens.
        config = uvicorn.Config(
            app,
            http="h11",
            backlog=BACKLOG,
            lifespan="off",
            ws="none",
            access_log=False,
            log_level="error",
            server_header=False,
            proxy_headers=False,
            h11_max_incomplete_event_size=MAX_HEAD_BYTES,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=2,
        )
        super().__init__(config)
        self._crowd = _most_open_files() // 2
        self._serving = asyncio.create_task(self.serve([bound]))

    async def on_tick(self, counter: int) -> bool:
        """Browsers hold several idle connections each. A crowd of them would use up the files that a roll needs."""
        if len(self.server_state.connections) > self._crowd:
            for connection in list(self.server_state.connections):
                connection.shutdown()  # one that is answering finishes first
        return await super().on_tick(counter)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """`Server` handles Ctrl-C, for all the listeners."""
        yield

    async def close(self) -> None:
        self.should_exit = True
        await asyncio.wait([self._serving], timeout=CLOSING_SECONDS)
        for connection in list(self.server_state.connections):
            connection.transport.abort()
        await self._serving


class Network:
    """The table's listeners. Making one takes the port, so that a busy port fails before anything else is done."""

    def __init__(
        self, port: int, addresses: Sequence[str] = (), names: Sequence[str] = (), public_url: str | None = None
    ) -> None:
        self.public_url = None if public_url is None else _origin(public_url)
        """Where a tunnel or a proxy offers the table, if one does."""
        names = [*names, urlsplit(self.public_url).hostname or ""] if self.public_url else names
        self._loopback = _listen(LOOPBACK, port)
        self._chosen = addresses
        self._likeliest: Sequence[str] = ()
        self._listeners: dict[str, Listener] = {}
        self.port: int = self._loopback.getsockname()[1]
        machine = socket.gethostname().lower()
        self.given_names = {name.lower() for name in names}
        self.names = {"localhost", machine, f"{machine.partition('.')[0]}.local", *self.given_names}

    @property
    def lan(self) -> list[str]:
        """The addresses that phones can reach now, the likeliest first."""
        return [address for address in self._likeliest if address in self._listeners and address != LOOPBACK]

    @property
    def for_players(self) -> list[str]:
        """The URLs to invite players to, the likeliest first."""
        return [self.public_url] if self.public_url else [self.url(address) for address in self.lan]

    def url(self, address: str = LOOPBACK) -> str:
        return f"http://{address}:{self.port}"

    def start(self, app: ASGIApp) -> None:
        self._app = app
        self._listeners[LOOPBACK] = Listener(app, self._loopback)

    async def open_lan(self) -> None:
        """Listen on the addresses that the machine has now, which may not be those it had an hour ago."""
        addresses = list(dict.fromkeys(self._chosen or await asyncio.to_thread(lan_addresses)))
        await self.close_lan(keep=addresses)
        self._likeliest = addresses
        problem: Exception = NotAllowed(
            "This computer is on no network. Join the players' Wi-Fi, or a phone's hotspot."
        )
        for address in addresses:
            try:
                if address not in self._listeners:
                    self._listeners[address] = Listener(self._app, _listen(address, self.port))
            except Invalid as error:
                problem = error
        if not self.lan:
            raise problem

    async def close_lan(self, keep: Sequence[str] = ()) -> None:
        await asyncio.gather(*[self._listeners.pop(each).close() for each in self.lan if each not in keep])

    async def close(self) -> None:
        await asyncio.gather(*[each.close() for each in self._listeners.values()])
        self._loopback.close()


def link(url: str, token: str) -> str:
    return f"{url}/enter/{quote(token, safe='')}"


def _origin(url: str) -> str:
    """A public URL as a browser would give it in `Origin`."""
    try:
        parts = urlsplit(url.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError:
        parts, host, port = urlsplit(""), "", None
    if parts.scheme != "https" or not re.fullmatch(r"[\w.:-]+", host) or "@" in parts.netloc:
        raise Invalid("--public-url must be HTTPS, since links hold tokens. Give one like https://table.example.org")
    if parts.path.strip("/") or parts.query or parts.fragment:
        raise Invalid(f"The table must be at the root of its address. Give --public-url https://{parts.netloc}")
    return f"https://{f'[{host}]' if ':' in host else host}{'' if port in (None, 443) else f':{port}'}"


def _listen(address: str, port: int) -> socket.socket:
    listener = socket.socket(proto=socket.IPPROTO_TCP)  # asyncio turns off Nagle's delay only if TCP is named
    try:
        if os.name == "posix":  # lets a restart take the port at once; on Windows it would let two tables share it
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((address, port))
        listener.listen(BACKLOG)
    except OSError as error:
        listener.close()
        if error.errno == errno.EADDRINUSE:
            other = port + 1 if port < 65535 else port - 1
            raise Invalid(f"Port {port} is in use, perhaps by another table. Stop it, or add --port {other}.") from None
        raise Invalid(f"Can't listen on {address}, port {port}: {error.strerror}.") from None
    return listener


def _most_open_files() -> int:
    """The system's limit, once it is raised as far as is useful. macOS starts at 256."""
    if sys.platform == "win32":
        return 512  # all that select() can watch there
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(OSError, ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(WANTED_FILES, hard)), hard))
    return resource.getrlimit(resource.RLIMIT_NOFILE)[0]
