"""A server in a process of its own, and clients that do on the wire what the pages do."""

import asyncio
import gzip
import json
import os
import re
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path

TOKEN = "benchmark"


@contextmanager
def serving(path: Path) -> Iterator[tuple[int, int]]:
    """Gives the server's port and process id."""
    command = [sys.executable, "-m", "rulewright", "-c", str(path), "serve", "--port", "0", "--no-open"]
    environment = os.environ | {"RULEWRIGHT_GM_TOKEN": TOKEN, "RULEWRIGHT_HOME": str(path.parent)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            port = next(int(found[1]) for line in server.stdout if (found := re.search(r":(\d+)/enter/", line)))
            yield port, server.pid
        finally:
            server.terminate()


class Connection:
    """Just enough HTTP. A full client would cost more than the server, on the same cores."""

    def __init__(self, port: int, token: str = TOKEN) -> None:
        self.port, self.token = port, token
        self.writer = None

    async def send(self, path: str, body: object = None, *, refusable: bool = False) -> str:
        if self.writer is None:
            self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port, limit=2**24)
        data = b"" if body is None else body if isinstance(body, bytes) else json.dumps(body).encode()
        lines = [f"{'POST' if data else 'GET'} {path} HTTP/1.1", "Host: localhost", "Accept-Encoding: gzip"]
        lines += [f"Content-Length: {len(data)}", f"Authorization: Bearer {self.token}", "", ""]
        request = memoryview("\r\n".join(lines).encode() + data)
        for start in range(0, len(request), 2**16):  # or a large body would hold up the other clients in this process
            self.writer.write(request[start : start + 2**16])
            await self.writer.drain()
        self.head = (await self.reader.readuntil(b"\r\n\r\n")).decode()
        if not self.head.startswith(("HTTP/1.1 200", "HTTP/1.1 4") if refusable else "HTTP/1.1 200"):
            raise SystemExit(f"{path} {data[:200]}: {self.head}")
        return self.head

    async def fetch(self, path: str, body: object = None, *, refusable: bool = False) -> bytes:
        head = await self.send(path, body, refusable=refusable)
        data = await self.reader.readexactly(int(re.search(r"content-length: (\d+)", head)[1]))
        return gzip.decompress(data) if "content-encoding: gzip" in head else data

    async def ask(self, op: str, **fields: object) -> dict:
        return json.loads(await self.fetch("/api", {"op": op, **fields}))

    async def messages(self) -> AsyncIterator[bytes]:
        """The data of each server-sent message, once `send` has begun a stream."""
        while size := int(await self.reader.readline(), 16):
            for message in (await self.reader.readexactly(size + 2)).split(b"\n\n"):
                if b"data: " in message:
                    yield message.partition(b"data: ")[2]
        await self.reader.readline()

    async def redraws(self) -> AsyncIterator[tuple[int, int]]:
        """A page's stream, as `web/static/live.js` holds it: the last event that each redraw shows, and its size."""
        await self.send("/live")
        async for data in self.messages():
            if found := re.search(rb'data-last=\\"(\d+)', data):
                yield int(found[1]), len(data)


async def player(port: int, name: str, sheet: str | None = None) -> Connection:
    """A phone that has joined by the QR code's link, and has been handed a sheet."""
    gm = Connection(port)
    guest = Connection(port, json.loads(await gm.fetch("/api/invitation"))["local"].rpartition("/")[2])
    id = json.loads(await guest.fetch("/api/join", {"name": name}))["players"][-1]["id"]
    if sheet:
        await gm.ask("assign", sheet=sheet, player=id)
    return Connection(port, re.search(r"rulewright_player_\w+=([\w-]+)", guest.head)[1])
