"""Long questions run elsewhere, and can be stopped."""

import asyncio
import json
import multiprocessing
import os
from multiprocessing.connection import wait

import httpx
import pytest

from rulewright.common.errors import TooBig
from rulewright.web.server import workers

LONG = {
    "steps": [{"action": "fear-check", "args": {"kid": "maya"}}],
    "repeat": 1_000,
    "measure": "maya.fear",
    "method": "simulate",
    "trials": 1_000_000,
    "effort": 100,
}
"""Over a minute's work, so that it can't finish before a test stops it."""


def children():
    return set(multiprocessing.active_children())


def test_the_table_plays_on_during_a_long_question_and_hanging_up_stops_it(serve):
    table, before = serve(), children()
    asked = {"sides": [{"rules": "lf2"}], "ask": LONG | {"sheets": {"maya": {"age": 9}}}}
    with table.client(table.token).stream("POST", "/lab/answer", json=asked) as reply:
        lines = reply.iter_lines()
        assert 0 < json.loads(next(lines).removeprefix("data: "))["share"] < 1
        [process] = children() - before
        assert table.ask("play", action="fear-check", args={"kid": "maya"}, dice=[6])["sheets"]["maya"]["ticks"] == 1
        assert table.ask("odds", notation="2d6")["mean"] == "7"
        assert process.is_alive()
    assert wait([process.sentinel], 30)


def test_a_script_that_gives_up_stops_its_question(serve):
    table, before = serve(), children()
    table.ask("odds", notation="d6")
    [process] = children() - before
    with pytest.raises(httpx.ReadTimeout):
        table.client(table.token).post("/api", json=LONG | {"op": "odds"}, timeout=0.3)
    assert wait([process.sentinel], 30)


@pytest.mark.parametrize(("seconds", "says"), [(60, "was stopped"), (0, "took over")])
def test_a_worker_that_dies_or_overruns_is_replaced(monkeypatch, seconds, says):
    async def ask_twice(pool):
        with monkeypatch.context() as patch, pytest.raises(TooBig, match=says):
            patch.setattr(workers, "MAX_SECONDS", seconds)
            await pool.run(Crash(), "someone")
        return await pool.run(callable, "someone")

    pool = workers.Workers()
    try:
        assert asyncio.run(ask_twice(pool)) is True
    finally:
        pool.close()


class Crash:
    def __reduce__(self):
        return os._exit, (1,)
