"""Long questions run in processes of their own, so that they never hold up the table and can be stopped.

The standard library's pools can't stop one job. Pebble's can, but it stops for good if an idle process dies.
"""

import asyncio
import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from rulewright.common.errors import RulewrightError, TooBig

MAX_WORKERS = 4
MAX_WORKERS_EACH = 2
"""So that one person's questions leave room for everyone else's."""
MAX_SECONDS = 300
PROGRESS_SECONDS = 0.1
START_METHOD = "spawn"
"""Forking a process that has threads can copy a held lock."""

T = TypeVar("T")

Progress = Callable[..., None]


class Workers:
    """A few spawned processes, started when first needed and kept warm. Cancelling a job kills its process."""

    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._slots = asyncio.Semaphore(MAX_WORKERS)
        self._slots_each = defaultdict[str, asyncio.Semaphore](lambda: asyncio.Semaphore(MAX_WORKERS_EACH))

    async def run(self, job: Callable[[Progress], T], asker: str, on_progress: Progress | None = None) -> T:
        """The result of a picklable job. It is given a function to call with its progress, which is passed on."""
        async with self._slots_each[asker], self._slots:
            worker = self._take()
            try:
                async with asyncio.timeout(MAX_SECONDS):
                    kind, value = await worker.finish(job, on_progress)
            except BaseException as error:
                worker.process.kill()
                if isinstance(error, TimeoutError):
                    raise TooBig(f"This took over {MAX_SECONDS} seconds. Ask less, or use the terminal.") from None
                if isinstance(error, EOFError | OSError):
                    raise TooBig("The question was stopped, perhaps for lack of memory. Ask a smaller one.") from None
                raise
            self._idle.append(worker)
        if kind == "error":
            raise value
        result: T = value
        return result

    def close(self) -> None:
        """A busy one is killed when its request is cancelled."""
        for worker in self._idle:
            worker.process.kill()

    def _take(self) -> "_Worker":
        self._idle = [worker for worker in self._idle if worker.process.is_alive()]
        return self._idle.pop() if self._idle else _Worker()


class _Worker:
    def __init__(self) -> None:
        context: Any = multiprocessing.get_context(START_METHOD)
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=(theirs,), daemon=True)
        self.process.start()
        theirs.close()

    async def finish(self, job: Any, on_progress: Progress | None) -> tuple[str, Any]:
        await asyncio.to_thread(self.pipe.send, job)
        while (message := await asyncio.to_thread(self.pipe.recv))[0] == "progress":
            if on_progress is not None:
                on_progress(*message[1])
        return message[0], message[1]


def _work(pipe: Any) -> None:
    reported = 0.0

    def report(*progress: Any) -> None:
        nonlocal reported
        if time.monotonic() > reported + PROGRESS_SECONDS:
            reported = time.monotonic()
            pipe.send(("progress", progress))

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server hears Ctrl-C too, and ends its workers
    threading.Thread(target=_exit_with_server, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(5)
    while True:
        try:
            job = pipe.recv()
        except EOFError:
            return
        try:
            reported = time.monotonic()
            pipe.send(("done", job(report)))
        except RulewrightError as error:
            pipe.send(("error", error))
        except MemoryError:
            return
        except Exception:
            pipe.send(("error", RuntimeError(f"A worker failed:\n{traceback.format_exc()}")))


def _exit_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
