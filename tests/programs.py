"""Runs a Python program in a process of its own, quickly. Most of a short command's time goes on its imports."""

import gc
import io
import multiprocessing
import os
import runpy
import socket
import sys
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

# On Linux each process is forked from one that has these loaded.
PRELOADED = [
    "pytest",  # multiprocessing imports the main module in every process
    *("chardet", "flint", "matplotlib.figure", "scipy.sparse.csgraph", "scipy.sparse.linalg"),
    *(
        f"rulewright.{name}"
        for name in (
            *("cli.root", "cli.parse.query", "expressions.grammar", "notation", "odds.engine.one_query"),
            *("reports.before_now", "rulesets.acid_age.game", "rulesets.little_fears.lf2", "web.server.serving"),
        )
    ),
]
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
if START_METHOD == "forkserver":
    multiprocessing.set_forkserver_preload(PRELOADED)


def run_python(arguments, environment, typed=""):
    """Like `subprocess.run` for `python -m MODULE …` or `python FILE …`, with text in and out."""
    context = multiprocessing.get_context(START_METHOD)
    with TemporaryDirectory() as folder:
        outputs = [Path(folder, "stdout"), Path(folder, "stderr")]
        process = context.Process(target=_run, args=(arguments, environment, typed, outputs))
        process.start()
        process.join()
        return CompletedProcess(arguments, process.exitcode, *(file.read_text("utf-8") for file in outputs))


class Started:
    """Like `subprocess.Popen` with pipes for `stdin` and `stdout`. Leaving a `with` block kills it."""

    def __init__(self, arguments, environment):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            context = multiprocessing.get_context(START_METHOD)
            self.process = context.Process(target=_talk, args=([*map(str, arguments)], dict(environment), theirs))
            self.process.start()
            self.stdin, self.stdout = ours.makefile("wb", buffering=0), ours.makefile("rb")

    def kill(self):
        self.process.kill()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        self.process.join()
        self.stdin.close()
        self.stdout.close()


def _run(arguments, environment, typed, outputs):
    sys.stdin = io.StringIO(typed)
    sys.stdout, sys.stderr = (file.open("w", encoding="utf-8") for file in outputs)
    _main(arguments, environment)


def _talk(arguments, environment, connection):
    sys.stdin, sys.stdout = (connection.makefile(mode, encoding="utf-8") for mode in "rw")
    _main(arguments, environment)


def _main(arguments, environment):
    gc.freeze()  # a collection would copy every page of what was preloaded
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0] = [str(Path.cwd()), *environment.get("PYTHONPATH", "").split(os.pathsep)]
    if arguments[0] == "-m":
        sys.argv = list(arguments[1:])
        runpy.run_module(arguments[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv = list(arguments)
        runpy.run_path(arguments[0], run_name="__main__")
