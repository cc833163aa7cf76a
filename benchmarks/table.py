"""The web table on loopback: crowded, large, and with a player who asks too much. Exits with 1 if a target is missed.

python benchmarks/table.py [crowd | size | asking | costly | lab]... [--screens 50] [--rate 20] [--seconds 20]
"""

import argparse
import asyncio
import json
import random
import re
import statistics
import string
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from itertools import cycle, starmap
from pathlib import Path

from table_clients import Connection, player, serving

from rulewright import Campaign
from rulewright.catalog import game, games

MOST_REDRAW_MS = 250
MOST_EVENT_MS = 100
MOST_MEGABYTES = 150
MOST_BYTES_A_ROLL = 3_000
MOST_ASKING_RATIO = 15
MOST_WAIT_MS = 200
MOST_LAB_MS = 200

AS_A_PAGE = {"brief": True}
COSTLY = [
    {"op": "roll", "notation": "100000d10!>2"},
    {"op": "roll", "notation": "100000d6"},
    {"op": "roll", "notation": "1000d10!>2"},
    {"op": "log", "limit": 10_000},
    {"op": "log", "limit": 10_000, "latest": True},
    {"op": "dependents", "event": 1},
    {"op": "redo"},
    {"op": "show"},
    {"op": "odds", "notation": "100d100"},
    {"op": "preview", "action": "fear-check", "args": {"kid": "kid1"}},
    {"op": "play", "action": "write-notes", "args": {"sheet": "kid1", "notes": "x" * 20_000}},
]


def milliseconds(waits: list[float], share: float) -> float:
    return 1000 * sorted(waits)[min(len(waits) - 1, int(share * len(waits)))]


def verdict(line: str, met: bool) -> bool:
    print(f"  {line}  {'ok' if met else 'MISSED'}")
    return met


def campaign_of(path: Path, kids: int, *, notes: int = 0, events: int = 0) -> Path:
    """The notes are random letters, which don't compress."""
    letters = random.Random(1)
    with Campaign.create(path, "lf2") as campaign, campaign.session():
        texts = ["".join(letters.choices(string.ascii_letters, k=notes)) for _ in range(kids)]
        campaign.add({f"kid{number}": {"age": 9, "feet": 3, "notes": text} for number, text in enumerate(texts, 1)})
        for number in range(events):
            campaign.note(f"The GM's remark number {number}.", secret=False)
    return path


async def crowd(path: Path, given: argparse.Namespace) -> bool:
    """The GM and each kid's phone hold a page's stream, a script holds the events', and the kids take turns."""
    kids, rate = given.screens - 1, given.rate
    with serving(campaign_of(path, kids)) as (port, pid):
        phones = [await player(port, f"Player {number}", f"kid{number}") for number in range(1, kids + 1)]
        pages = [Connection(port), *(Connection(port, phone.token) for phone in phones)]
        await (script := Connection(port, phones[0].token)).send("/api/events")
        drawn, heard, sent = [[] for _ in pages], [], {}

        async def watch(page: Connection, seen: list[tuple[int, float]]) -> None:
            async for last, _ in page.redraws():
                seen.append((last, time.perf_counter()))

        async def listen(script: Connection) -> None:
            async for data in script.messages():
                heard.append((json.loads(data)["id"], time.perf_counter()))

        async def act(turn: int) -> None:
            """The clock starts when the action is due, however long the ones before it are taking."""
            due, kid = start + turn / rate, turn % kids
            await asyncio.sleep(due - time.perf_counter())
            args = {"kid": f"kid{kid + 1}", "stat": "feet"}
            async with turns[kid]:
                reply = await phones[kid].ask("play", action="quiz", args=args, key=str(turn), **AS_A_PAGE)
            sent[reply["event"]["id"]] = due

        tasks = [asyncio.create_task(job) for job in (*map(watch, pages, drawn), listen(script))]
        while not all(drawn):
            await asyncio.sleep(0.1)
        start, turns = time.perf_counter(), defaultdict(asyncio.Lock)
        await asyncio.gather(*map(act, range(rate * given.seconds)))
        for _ in range(300):
            if all(each and each[-1][0] == max(sent) for each in (heard, *drawn)):
                break
            await asyncio.sleep(0.1)
        for task in tasks:
            task.cancel()
        print(f"{given.screens} screens, {rate} actions a second for {given.seconds} s")
        met = [memory(pid)]

    if not verdict("no event lost, doubled or out of order", [id for id, _ in heard] == sorted(sent)):
        return False
    arrived = [when - sent[id] for id, when in heard]
    redrawn = [
        max(next((when for last, when in seen if last >= id), float("inf")) for seen in drawn) - due
        for id, due in sent.items()
    ]
    for what, waits, most in (
        ("a script's event", arrived, MOST_EVENT_MS),
        ("the last page's redraw", redrawn, MOST_REDRAW_MS),
    ):
        median, worst = milliseconds(waits, 0.5), milliseconds(waits, 0.95)
        met.append(verdict(f"from the tap to {what}: median {median:.0f} ms, 95% within {worst:.0f} ms", worst <= most))
    return all(met)


def memory(pid: int) -> bool:
    status = Path(f"/proc/{pid}/status")
    if not status.exists():
        print("  memory is measured only on Linux")
        return True
    peak = int(re.search(r"VmHWM:\s*(\d+)", status.read_text(encoding="utf-8"))[1]) / 1024
    return verdict(f"the server's peak memory: {peak:.0f} MB", peak < MOST_MEGABYTES)


async def size(path: Path, _: argparse.Namespace) -> bool:
    """What a roll from a page adds to the file, and sends to that page, averaged over many."""
    rolls, received = 200, 0
    with serving(campaign_of(path, 300, notes=2_000)) as (port, _):
        phone = await player(port, "Player", "kid1")
        redraws = Connection(port, phone.token).redraws()
        await anext(redraws)
        before = path.stat().st_size
        for number in range(rolls):
            roll = {"op": "play", "action": "quiz", "args": {"kid": "kid1", "stat": "feet"}, "key": str(number)}
            received += len(await phone.fetch("/api", roll | AS_A_PAGE)) + (await anext(redraws))[1]
        added = (path.stat().st_size - before) / rolls
        await redraws.aclose()
    print("300 sheets, each with 2,000 characters of notes")
    line = f"a roll adds {added:,.0f} bytes to the file, and sends its page {received / rolls:,.0f}"
    return verdict(line, added < MOST_BYTES_A_ROLL)


async def asking(path: Path, _: argparse.Namespace) -> bool:
    """From the GM's tap on Ask, for everyone, until her own page shows it."""
    costs = {}
    for kids in (30, 300):
        with serving(campaign_of(path.with_stem(f"asking{kids}"), kids)) as (port, _):
            gm, redraws, times = Connection(port), Connection(port).redraws(), []
            await anext(redraws)
            for _ in range(7):
                began = time.perf_counter()
                each = [f"kid{number}" for number in range(1, kids + 1)]
                asked = await gm.ask("ask", action="fear-check", each=each, **AS_A_PAGE)
                await anext(redraws)
                times.append(time.perf_counter() - began)
                await gm.ask("cancel", request=asked["requests"][0]["group"], **AS_A_PAGE)
                await anext(redraws)
            costs[kids] = 1000 * statistics.median(times)
            await redraws.aclose()
    print("Asking everyone for a roll")
    ratio = costs[300] / costs[30]
    line = f"30 sheets {costs[30]:.0f} ms, 300 sheets {costs[300]:.0f} ms: {ratio:.1f} times as long"
    return verdict(line, ratio <= MOST_ASKING_RATIO)


async def costly(path: Path, given: argparse.Namespace) -> bool:
    """One player sends the costliest requests that she may, on several connections, while a second player rolls."""
    with serving(campaign_of(path, 300, events=50_000)) as (port, _):
        greedy, idle, other = [await player(port, f"Player {number}", f"kid{number}") for number in (1, 2, 3)]
        waits, doing = [], ""

        async def ask_too_much(greedy: Connection, idle: Connection) -> None:
            nonlocal doing
            for request in cycle(COSTLY):
                doing = f"{request['op']} {request.get('notation', '')}".strip()
                await greedy.fetch("/api", request, refusable=True)
                doing = "undo with nothing to take back"
                await idle.fetch("/api", {"op": "undo"}, refusable=True)

        await other.ask("roll", notation="1d6", **AS_A_PAGE)  # the first loads the dice's code
        pairs = [(Connection(port, greedy.token), Connection(port, idle.token)) for _ in range(given.connections)]
        task, end = asyncio.gather(*starmap(ask_too_much, pairs)), time.perf_counter() + given.seconds / 2
        while (began := time.perf_counter()) < end:
            behind = doing
            await other.ask("play", action="quiz", args={"kid": "kid3", "stat": "feet"}, **AS_A_PAGE)
            waits.append((time.perf_counter() - began, behind))
            await asyncio.sleep(0.02)
        if task.done():
            task.result()
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
    print("Another player's roll, while one sends the costliest requests (300 sheets, 50,000 events)")
    longest, behind = max(waits)
    median = milliseconds([wait for wait, _ in waits], 0.5)
    line = f"median {median:.0f} ms, longest {1000 * longest:.0f} ms (behind {behind})"
    return verdict(line, 1000 * longest < MOST_WAIT_MS)


async def lab(path: Path, _: argparse.Namespace) -> bool:
    """Each standard question as the lab asks it, under two sets of rules, from the request to the finished chart."""
    with serving(campaign_of(path, 4)) as (port, _):
        gm, waits = Connection(port), {}
        for name in games():
            for question in game(name)().questions():
                asked, times = {"sides": [{"rules": name}] * 2, "ask": question.ask}, []
                for _ in range(4):
                    began = time.perf_counter()
                    await gm.send("/lab/answer", asked)
                    assert "html" in json.loads([message async for message in gm.messages()][-1])
                    times.append(time.perf_counter() - began)
                waits[f"{name}: {question.title}"] = milliseconds(times[1:], 0.5)  # the first may start the worker
    slowest = max(waits, key=waits.__getitem__)
    print(f"The lab's {len(waits)} questions, two sides each")
    line = f"median {statistics.median(waits.values()):.0f} ms, slowest {waits[slowest]:.0f} ms ({slowest})"
    return verdict(line, waits[slowest] <= MOST_LAB_MS)


def run(parts: list[Callable], about: str, **options: int) -> int:
    """Run the parts that the command line names, each with a file of its own. Gives the exit status."""
    named, parser = {part.__name__: part for part in parts}, argparse.ArgumentParser(description=about)
    parser.add_argument("parts", nargs="*", default=list(named))
    for name, usual in options.items():
        parser.add_argument(f"--{name}", type=int, default=usual)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        met = [asyncio.run(named[name](Path(folder, f"{name}.rulewright"), given)) for name in given.parts]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(run([crowd, size, asking, costly, lab], __doc__, screens=50, rate=20, seconds=20, connections=6))
