"""The board on loopback, with many tokens and screens. Exits with 1 if a target is missed.

python benchmarks/board.py [crowd | growth | frames]... [--tokens 200] [--screens 20]
"""

import argparse
import asyncio
import json
import secrets
import shutil
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path

from playwright.async_api import async_playwright
from table import AS_A_PAGE, milliseconds, run, verdict
from table_clients import TOKEN, Connection, player, serving

from rulewright import Campaign
from rulewright.table import board

MOST_GHOST_MS = 100
MOST_DROP_MS = 250
LEAST_FRAMES = 50
MOST_BYTES_A_MOVE = 1_000
MOST_GROWTH = 10

DRAGS, GHOSTS_A_DRAG, BETWEEN_GHOSTS = 20, 10, 0.045
COUNT_FRAMES = """() => {
    window.frames_ = [];
    requestAnimationFrame(function count(now) { window.frames_.push(now); requestAnimationFrame(count); });
}"""


def place_of(number: int) -> dict[str, float]:
    return {"x": 2 + 3 * (number % 20), "y": 2 + 3 * (number // 20)}


def battle(path: Path, tokens: int) -> Path:
    """The demo's picture, and figures in rows on it, with no encounter to limit their moves."""
    with Campaign.demo(path, "acid-age") as campaign, campaign.session() as session:
        campaign.play("end-encounter")
        for id in list(session.view().sheets):
            campaign.play("remove", sheet=id)
        board.set_up(session, {"width": 62, "height": max(40, place_of(tokens)["y"])})
        campaign.add({f"figure{number}": {"name": f"Figure {number}", "fierce": 2} for number in range(tokens)})
        for number in range(tokens):
            board.place(session, f"figure{number}", place_of(number))
    return path


def move(step: int) -> dict:
    """The first figure goes down the gap between two columns, never to the same place twice running."""
    args = {"target": "figure0", "x": 3.5, "y": 2 + step % 1000 / 100}
    return {"op": "play", "action": "move", "args": args, "key": secrets.token_urlsafe(12), **AS_A_PAGE}


async def crowd(path: Path, given: argparse.Namespace) -> bool:
    """The GM's screen and phones all hold the board, and one phone drags its figure again and again."""
    with serving(battle(path, given.tokens)) as (port, _):
        phones = [await player(port, f"Player {number}", f"figure{number}") for number in range(given.screens - 1)]
        pages = [Connection(port), *(Connection(port, phone.token) for phone in phones)]
        heard, sent, sizes, others, ready = defaultdict(list), {}, [], set(), []

        async def watch(page: Connection) -> None:
            await page.send("/live")
            async for data in page.messages():
                if not data.startswith(b"{"):
                    continue
                now, message = time.perf_counter(), json.loads(data)
                if "whole" in message:
                    ready.append(page)
                elif "sheet" in message:
                    heard["ghost", message["y"]].append(now)
                elif "tokens" in message:
                    heard["drop", message["tokens"]["figure0"]["y"]].append(now)
                    others.update(message["tokens"].keys() - {"figure0"})
                    sizes.append(len(data))

        tasks = [asyncio.create_task(watch(page)) for page in pages]
        while len(ready) < len(pages):
            await asyncio.sleep(0.1)
        await asyncio.sleep(1)
        for drag in range(DRAGS):
            for ghost in range(GHOSTS_A_DRAG):
                sent["ghost", (y := (drag * GHOSTS_A_DRAG + ghost) / 10)] = time.perf_counter()
                await phones[0].fetch("/board/ghost", {"sheet": "figure0", "x": 3.5, "y": y})
                await asyncio.sleep(BETWEEN_GHOSTS)
            sent["drop", round(move(drag)["args"]["y"], 2)] = time.perf_counter()
            await phones[0].fetch("/api", move(drag))
            await asyncio.sleep(0.5)
        for task in tasks:
            task.cancel()

    print(f"{given.tokens} tokens, {given.screens} screens")
    met = []
    for kind, most in (("ghost", MOST_GHOST_MS), ("drop", MOST_DROP_MS)):
        # A screen that never got one counts as waiting for ever.
        times = {key: heard[key] + [float("inf")] * (len(pages) - len(heard[key])) for key in sent if key[0] == kind}
        waits = [when - sent[key] for key, each in times.items() for when in each]
        median, worst = milliseconds(waits, 0.5), milliseconds(waits, 0.95)
        met.append(
            verdict(f"a {kind} reaches a screen: median {median:.0f} ms, 95% within {worst:.0f} ms", worst <= most)
        )
    return verdict(f"a move sends each screen one token, in at most {max(sizes)} bytes", not others) and all(met)


async def growth(path: Path, given: argparse.Namespace) -> bool:
    """From a drop until the GM's page shows it, and what it adds to the file."""
    costs, moves = {}, 200
    for tokens in (given.tokens // 10, given.tokens):
        with serving(file := battle(path.with_stem(f"growth{tokens}"), tokens)) as (port, _):
            gm, redraws, times, received = Connection(port), Connection(port).redraws(), [], 0
            await anext(redraws)
            before = file.stat().st_size
            for step in range(moves):
                began = time.perf_counter()
                await gm.fetch("/api", move(step))
                received += (await anext(redraws))[1]
                times.append(time.perf_counter() - began)
            costs[tokens] = 1000 * statistics.median(times), (file.stat().st_size - before) / moves, received / moves
            await redraws.aclose()
    (few, (short, _, little)), (many, (long, added, much)) = costs.items()
    print("One move")
    line = f"{few} tokens {short:.1f} ms, {many} tokens {long:.1f} ms: {long / short:.1f} times as long"
    return all(
        [
            verdict(line, long / short <= MOST_GROWTH),
            verdict(f"it redraws {little:,.0f} and {much:,.0f} bytes of the GM's page", much < 1.2 * little),
            verdict(f"it adds {added:,.0f} bytes to the file", added < MOST_BYTES_A_MOVE),
        ]
    )


async def frames(path: Path, given: argparse.Namespace) -> bool:
    """The GM drags a figure across the whole board in Chromium, beside the same page left alone."""
    with serving(battle(path, given.tokens)) as (port, _):
        async with async_playwright() as playwright:
            found = next(filter(None, map(shutil.which, ("chromium-headless-shell", "chromium"))), None)
            browser = await playwright.chromium.launch(executable_path=found, args=["--no-proxy-server"])
            page = await browser.new_page(viewport={"width": 1366, "height": 860})
            await page.goto(f"http://127.0.0.1:{port}/enter/{TOKEN}")
            box = await page.locator('[data-token="figure21"] .base').bounding_box()
            await asyncio.sleep(2)
            await page.evaluate(COUNT_FRAMES)

            async def rate() -> float:
                times = await page.evaluate("window.frames_.splice(0)")
                return 1000 * (len(times) - 1) / (times[-1] - times[0])

            await asyncio.sleep(2)
            idle = await rate()
            await page.mouse.move(x := box["x"] + box["width"] / 2, y := box["y"] + box["height"] / 2)
            await page.mouse.down()
            await page.mouse.move(x + 600, y + 300, steps=240)
            dragging = await rate()
            assert await page.locator("#board-sketch .held").count() == 1, "nothing was being dragged"
            await browser.close()
    print(f"Dragging among {given.tokens} tokens in Chromium")
    return verdict(f"{dragging:.0f} frames a second ({idle:.0f} when left alone)", dragging >= LEAST_FRAMES)


if __name__ == "__main__":
    sys.exit(run([crowd, growth, frames], __doc__, tokens=200, screens=20))
