"""Runs a Python program in a process of its own, quickly. Most of a short command's time goes on its imports."""

import multiprocessing
import os
import runpy
import sys
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import TemporaryDirectory

# On Linux each process is forked from one that has these loaded.
PRELOADED = [
    "pytest",  # multiprocessing imports the main module in every process
    *(
        "flint",
        "lark",
        "matplotlib.figure",
        "scipy.sparse.csgraph",
        "scipy.sparse.linalg",
    ),
    *("rulewright.cli.root", "rulewright.odds.engine.one_query", "rulewright.protocol", "rulewright.notation"),
    *("rulewright.reports.charts", "rulewright.web.app"),
]
START_METHOD = "forkserver" if sys.platform == "linux" else "spawn"
if START_METHOD == "forkserver":
    multiprocessing.set_forkserver_preload(PRELOADED)


def run_python(arguments, environment):
    """Like `subprocess.run` for `python -m MODULE …` or `python FILE …`, with no input and with UTF-8 output."""
    context = multiprocessing.get_context(START_METHOD)
    with TemporaryDirectory() as folder:
        outputs = [Path(folder, "stdout"), Path(folder, "stderr")]
        process = context.Process(target=_run, args=(arguments, environment, outputs))
        process.start()
        process.join()
        return CompletedProcess(arguments, process.exitcode, *(file.read_text("utf-8") for file in outputs))


def _run(arguments, environment, outputs):
    os.environ.clear()
    os.environ.update(environment)
    sys.path[:0] = [str(Path.cwd()), *environment.get("PYTHONPATH", "").split(os.pathsep)]
    sys.stdout, sys.stderr = (file.open("w", encoding="utf-8") for file in outputs)
    if arguments[0] == "-m":
        sys.argv = list(arguments[1:])
        runpy.run_module(arguments[1], run_name="__main__", alter_sys=True)
    else:
        sys.argv = list(arguments)
        runpy.run_path(arguments[0], run_name="__main__")
