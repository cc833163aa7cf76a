"""What a roll and the GM's page cost with a campaign's worth of things out of play, beside the same table with none.

Both tables are served on loopback from this process, and take turns. Time is the least processor time of several
runs, the client's included. It exits with 1 if a target is missed.
"""

import asyncio
import io
import json
import os
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from threading import Event, Thread

from PIL import Image

from rulewright import Campaign
from rulewright.web.server.serving import Server

SETS, OFFSTAGE, PICTURES = 100, 1_000, 200
RUNS, REPEATS, MOST = 15, 10, 1.2
FOE = {"fierce": 2, "max_health": 9, "notes": "Waits by the ford. " * 10}


class Table:
    def __init__(self, server):
        self.server, self.connection = server, HTTPConnection("127.0.0.1", server.host.network.port)

    def fetch(self, path, body=None, connection=None):
        connection = connection or self.connection
        headers = {"Authorization": f"Bearer {self.server.host.gm_token}"}
        connection.request("GET" if body is None else "POST", path, body, headers)
        reply = connection.getresponse()
        assert reply.status == 200, reply.read()
        return reply

    def ask(self, op, **fields):
        return json.load(self.fetch("/api", json.dumps({"op": op, "brief": True, **fields})))

    def fill(self):
        self.ask("add", sheets={f"foe{n}": FOE for n in range(OFFSTAGE)})
        self.ask("offstage", sheets=[f"foe{n}" for n in range(OFFSTAGE)])
        for n in range(SETS):
            self.ask("prepare", name=f"Fight {n}", sheets={f"foe{each}": FOE for each in range(5)})
        for n in range(PICTURES):
            Image.effect_noise((320, 240), 10 + n).save(file := io.BytesIO(), "JPEG")
            picture = json.load(self.fetch("/api/pictures", file.getvalue()))["picture"]
            self.ask("handout", title=f"Picture {n}", picture=picture)

    def page(self):
        self.fetch("/").read()

    def rolling(self):
        """Processor time for some rolls, each until the GM's open page has been sent it."""
        with closing(HTTPConnection("127.0.0.1", self.server.host.network.port)) as connection:
            stream = self.fetch("/live", connection=connection)
            messages = (line for line in stream if line.startswith(b"data: ["))
            next(messages)

            def roll():
                self.ask("play", action="check", args={"target": "brakka", "stat": "fierce"}, seed=1)
                next(messages)

            return timed(roll)


def timed(work):
    start = time.process_time()
    for _ in range(REPEATS):
        work()
    return (time.process_time() - start) / REPEATS


@contextmanager
def served(path):
    Campaign.demo(path, "acid-age").close()
    server, ready = Server(path, 0), Event()
    thread = Thread(target=lambda: asyncio.run(server.serve(ready.set)))
    thread.start()
    ready.wait()
    try:
        yield Table(server)
    finally:
        server.stop()
        thread.join()


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, ExitStack() as stack:
        os.environ["RULEWRIGHT_HOME"] = folder
        none, full = tables = [stack.enter_context(served(Path(folder, f"{it}.rulewright"))) for it in ("none", "full")]
        for _ in range(30):  # so that both pages show a full log
            none.ask("roll", notation="2d6"), full.ask("roll", notation="2d6")
        full.fill()
        none.connection.close()  # it has been idle for longer than the server waits
        rows = {}
        for name, measure in [
            ("The GM's page, straight after preparing", lambda table: timed(table.page)),
            ("A roll, drawn on the GM's page", Table.rolling),
            ("The GM's page, in play", lambda table: timed(table.page)),
        ]:
            runs = [[measure(table) for table in tables] for _ in range(RUNS)]
            rows[name] = [min(times) for times in zip(*runs, strict=True)]
    print(f"With nothing out of play, and with {SETS} sets, {OFFSTAGE:,} sheets offstage and {PICTURES} pictures:")
    for name, (bare, laden) in rows.items():
        verdict = f"{laden / bare:.2f} times, at most {MOST}{'' if laden <= MOST * bare else '  MISSED'}"
        print(f"{name:42}{bare * 1000:8.2f} ms{laden * 1000:8.2f} ms  {verdict}")
    return any(laden > MOST * bare for bare, laden in rows.values())


if __name__ == "__main__":
    sys.exit(main())
