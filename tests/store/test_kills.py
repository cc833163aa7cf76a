"""Kill a writer at a random moment: every acknowledged event is there, and none is half there.

`make soak` does it hundreds of times.
"""

import json
import os
import random
import re
import threading
from contextlib import suppress

import httpx
import pytest

from rulewright import Campaign
from tests.programs import Started

KILLS = int(os.environ.get("RULEWRIGHT_KILLS", "2"))
KIDS = ["maya", "sam", "theo", "june"]
TOKEN = "a-token-for-this-test-alone"


def fear_for_all(key):
    """One event that changes four sheets, so that half of one would show."""
    return {"op": "play", "action": "fear-check", "each": KIDS, "dice": [6] * 4, "key": key}


def start(path, *command):
    return Started(["-m", "rulewright", "-c", path, *command], os.environ | {"RULEWRIGHT_GM_TOKEN": TOKEN})


def terminal(path):
    process = start(path, "batch")

    def send(request):
        process.stdin.write(json.dumps(request).encode() + b"\n")
        reply = process.stdout.readline()
        if not reply.endswith(b"\n"):
            raise BrokenPipeError
        return json.loads(reply)

    return process, send


def server(path):
    process = start(path, "serve", "--port", "0", "--no-open")
    port = next(found[1] for line in process.stdout if (found := re.search(rb"http://[\w.]+:(\d+)", line)))

    def send(request):
        headers = {"Authorization": f"Bearer {TOKEN}"}
        url = f"http://127.0.0.1:{int(port)}/api"
        return httpx.post(url, json=request, headers=headers, timeout=60, trust_env=False, verify=False).json()

    return process, send


@pytest.fixture
def path(tmp_path):
    with Campaign.create(tmp_path / "c", "lf2", {"tick_limit": 997, "fear_per_tick_limit": 0}) as campaign:
        campaign.add({kid: {"age": 9} for kid in KIDS})
    return tmp_path / "c"


def plays_in(path):
    with Campaign.open(path) as campaign:
        assert campaign.check() == []
        count = len(campaign.log(limit=10**9)) - 1
        assert [sheet.ticks for sheet in campaign.sheets.values()] == [count % 997] * 4
        return count


@pytest.mark.parametrize("writer", [terminal, server])
def test_a_killed_writer_loses_nothing(path, writer):
    moments, acknowledged = random.Random(1), 0
    for _ in range(KILLS):
        process, send = writer(path)
        with process:
            try:
                assert "outcome" in send(fear_for_all(str(acknowledged)))  # a retry of what the last kill cut off
                acknowledged += 1
                threading.Timer(moments.uniform(0, 0.08), process.kill).start()
                with suppress(OSError, httpx.TransportError):
                    for _ in range(100_000):
                        assert "outcome" in send(fear_for_all(str(acknowledged)))
                        acknowledged += 1
            finally:
                process.kill()
        assert plays_in(path) in (acknowledged, acknowledged + 1)


def test_two_processes_write_at_once(path):
    def write(name):
        process, send = terminal(path)
        with process:
            replies.extend(send(fear_for_all(f"{name}{number}")) for number in range(20))

    replies = []
    writers = [threading.Thread(target=write, args=(name,)) for name in "ab"]
    for each in writers:
        each.start()
    for each in writers:
        each.join()
    assert sorted(reply["sheets"]["maya"]["ticks"] for reply in replies) == list(range(1, 41))
    assert plays_in(path) == 40


def test_a_server_carries_on_once_its_file_is_mended(serve):
    table = serve("lf2")
    whole = table.path.read_bytes()
    table.path.write_bytes(whole[:5_000])
    refusal = table.gm.post("/api", json={"op": "note", "text": "lost"})
    assert "damaged" in refusal.json()["error"]["message"]
    table.path.write_bytes(whole)
    table.ask("note", text="kept")
    assert [event["narration"] for event in table.ask("log")["events"] if event["kind"] == "note"] == ["kept"]
