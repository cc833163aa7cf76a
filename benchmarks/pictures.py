"""What pictures cost the table: a roll while a photograph comes in, and backups. Exits with 1 if a target is missed.

python benchmarks/pictures.py [photograph | backups]...
"""

import asyncio
import io
import os
import sys
import time
from pathlib import Path

from PIL import Image
from table import AS_A_PAGE, MOST_WAIT_MS, campaign_of, memory, milliseconds, run, verdict
from table_clients import Connection, player, serving

from rulewright import Campaign
from rulewright.common.pictures import MAX_BYTES, Picture
from rulewright.protocol import answer

PICTURES, PICTURE_BYTES = 200, 500_000
EVENINGS = 6
"""Enough for old backups to be removed, so that a year of them takes no more room."""
MOST_COPIES = 1.2


def large_photograph() -> bytes:
    """A JPEG of 48 megapixels, at the best quality that is within the limit. It is noise, which doesn't compress."""
    noise = Image.frombytes("RGB", (4_000, 3_000), os.urandom(36_000_000)).resize((8_000, 6_000))
    for quality in range(82, 0, -1):
        noise.save(file := io.BytesIO(), "JPEG", quality=quality)
        if file.tell() <= MAX_BYTES:
            break
    return file.getvalue()


async def photograph(path: Path, _: object) -> bool:
    data = large_photograph()
    with serving(campaign_of(path, 4)) as (port, pid):
        phone = await player(port, "Player", "kid1")

        async def rolls_during(job: asyncio.Future) -> list[float]:
            waits = []
            while not job.done():
                began = time.perf_counter()
                await phone.ask("play", action="quiz", args={"kid": "kid1", "stat": "feet"}, **AS_A_PAGE)
                waits.append(time.perf_counter() - began)
                await asyncio.sleep(0.01)
            job.result()
            return waits

        quiet = (await rolls_during(asyncio.create_task(asyncio.sleep(2))))[1:]  # the first loads the dice's code
        began = time.perf_counter()
        busy = await rolls_during(asyncio.create_task(Connection(port).fetch("/api/pictures", data)))
        print(f"A photograph of {len(data) / 1e6:.1f} MB is taken in after {time.perf_counter() - began:.1f} s")
        met = memory(pid)
    usual, now = (f"median {milliseconds(it, 0.5):.0f} ms, longest {1000 * max(it):.0f} ms" for it in (quiet, busy))
    return verdict(f"a roll meanwhile: {now}; with no photograph: {usual}", 1000 * max(busy) < MOST_WAIT_MS) and met


async def backups(path: Path, _: object) -> bool:
    with Campaign.open(campaign_of(path, 4)) as campaign:
        with campaign.session() as session:
            for _ in range(PICTURES):
                session.keep_picture(Picture(2_560, 1_920, os.urandom(10_000), os.urandom(PICTURE_BYTES)))
        times = []
        for do in ("start", "end") * EVENINGS:
            began = time.perf_counter()
            answer({"op": "evening", "do": do}, campaign)
            times.append(time.perf_counter() - began)
    own, kept = path.stat().st_size, [file.stat().st_size for file in path.parent.glob(f"{path.name}.*.backup")]
    print(f"{PICTURES} pictures in a campaign of {own / 1e6:.0f} MB")
    line = f"its {len(kept)} backups take {sum(kept) / 1e6:.0f} MB, and one takes {milliseconds(times, 0.5):.0f} ms"
    return verdict(line, sum(kept) <= MOST_COPIES * own)


if __name__ == "__main__":
    sys.exit(run([photograph, backups], __doc__))
