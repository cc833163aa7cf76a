import io
import json
import os
import shlex
import shutil
import subprocess
import sys
from typing import NamedTuple

import pytest

from rulewright import Campaign
from rulewright.cli.invocation import Invocation
from rulewright.cli.root import run
from tests.programs import run_python


class Ran(NamedTuple):
    status: int
    out: str
    err: str


class Terminal:
    """Runs command lines in this process, in an empty folder."""

    def __init__(self, capsys, monkeypatch):
        self.capsys, self.monkeypatch = capsys, monkeypatch

    def run(self, line, typed="", at_a_terminal=False):
        keyboard = io.StringIO(typed)
        keyboard.isatty = lambda: at_a_terminal
        self.monkeypatch.setattr(sys, "stdin", keyboard)
        status = run(shlex.split(line) if isinstance(line, str) else line, Invocation())
        return Ran(status, *self.capsys.readouterr())

    def __call__(self, line, typed=""):
        ran = self.run(line, typed)
        assert ran.status == 0, ran.err
        return ran.out

    def json(self, line, typed=""):
        return json.loads(self(f"{line} --json", typed))

    def fails(self, line, typed=""):
        ran = self.run(line, typed)
        assert (ran.status != 0, ran.out) == (True, "")
        assert "has a bug" not in ran.err
        return ran.err

    def sheet(self, id):
        return self.json("show")["sheets"][id]

    def apart(self, *words, typed=""):
        """In a process that has loaded no variant."""
        done = run_python(["-m", "rulewright", *words], dict(os.environ), typed)
        return Ran(done.returncode, done.stdout, done.stderr)

    def process(self, *words, stdin=b"", **environment):
        """The real program, for what depends on its streams."""
        command = [sys.executable, "-m", "rulewright", *words]
        return subprocess.run(command, input=stdin, capture_output=True, env=os.environ | environment, timeout=120)


@pytest.fixture
def cli(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    for name in ("RULEWRIGHT_CAMPAIGN", "RULEWRIGHT_DEBUG", "NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)
    return Terminal(capsys, monkeypatch)


@pytest.fixture(scope="session")
def demos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demos")
    for game in ("lf2", "acid-age"):
        Campaign.demo(folder / game, game).close()
    return folder


@pytest.fixture
def kids(cli, demos):
    shutil.copy(demos / "lf2", "kids.rulewright")
    return cli


@pytest.fixture
def fight(cli, demos):
    shutil.copy(demos / "acid-age", "fight.rulewright")
    return cli
