"""What a row of `odds.py` is, and how its sides are timed.

Every run is a new process, so all caches are cold. Each side loads its libraries first, and is then timed by the
processor time that it takes from its question (a JSON request, a PRISM file, a function) to its answer. Building
Lark's parser counts as loading it. That takes a few hundredths of a second, once in a process.
"""

import gc
import multiprocessing
import pkgutil
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import KW_ONLY, dataclass, field
from fractions import Fraction
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

ROOT = Path(__file__).parents[1]

MOST_RUNS = 11
USUAL_RUNS, USUAL_SECONDS = 3, 5
"""A row stops early once it has had this many runs, and this long by the clock."""
MOST_SECONDS = 8
"""No further run starts after this long."""
PATIENCE = 40
"""Unless the row has missed a floor so far, which a few runs can do by chance."""

LIBRARIES = ("flint", "lark", "numpy", "scipy.sparse.csgraph", "scipy.sparse.linalg")
PACKAGES = ("rulewright.dice", "rulewright.expressions", "rulewright.odds", "rulewright.protocol")


@dataclass
class Ask:
    """Rulewright's side: a request, and the part of its reply to compare. `op` is `odds` unless it is given."""

    request: dict[str, Any]
    part: str | Callable[[dict[str, Any]], Any] = "mean"
    load: str = ""
    """A Python file of rules, from the repository's root."""
    campaign: Callable[[Path], Any] | None = None
    """Makes the campaign to ask, at the path that it is given."""

    def prepare(self):
        from rulewright import catalog, house_rules, protocol
        from rulewright.expressions.parsing import parse

        for name in LIBRARIES:
            import_module(name)
        for package in map(import_module, PACKAGES):
            for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
                import_module(module.name)
        parse("0", "a first expression")  # Lark builds its tables on first use
        if self.load:
            catalog.load_variants(ROOT / self.load)
        if "rules" in self.request:
            house_rules.choose(self.request["rules"]).make()
        campaign = self.campaign and self.campaign(Path(_scratch().name, "campaign"))
        return lambda: protocol.answer({"op": "odds"} | self.request, campaign)

    def read(self, reply):
        found = reply[self.part] if isinstance(self.part, str) else self.part(reply)
        if isinstance(found, list):
            return {tuple(value) if isinstance(value, list) else value: _number(chance) for value, chance in found}
        return _number(found)


@dataclass
class Call:
    """Another program's side: `module.function`, which gives a number, or a dict of chances by value."""

    function: str
    arguments: dict[str, Any] = field(default_factory=dict)

    def prepare(self):
        module, _, name = self.function.rpartition(".")
        function = getattr(import_module(module), name)
        return lambda: function(**self.arguments)

    def read(self, answer):
        return answer


@dataclass
class Peer:
    """What a row is timed against. Rulewright must be at least `floor` times as fast."""

    name: str
    side: Ask | Call
    floor: float | None = None
    same_answer: bool = True


def icepool(function, floor, **arguments):
    return Peer("icepool", Call(f"odds_icepool.{function}", arguments), floor)


def storm(function, floor=None, **arguments):
    return Peer("Storm", Call(f"odds_storm.{function}", arguments), floor)


@dataclass
class Row:
    name: str
    title: str
    ours: Ask | Call
    peers: list[Peer] = field(default_factory=list)
    _: KW_ONLY
    tolerance: float = 0
    """How far apart the answers may be. With 0 they must be the same fractions."""
    published: float | None = None
    """A known answer, as it is usually rounded."""
    seconds: float | None = None
    mebibytes: float | None = None


class Run(NamedTuple):
    seconds: float
    mebibytes: float
    answer: Any


def run_once(side):
    work = side.prepare()
    gc.collect()  # so that neither side pays for what its imports left
    start = time.process_time()
    reply = work()
    return Run(time.process_time() - start, _peak_mebibytes(), side.read(reply))


def quickest_runs(sides, runs=None, is_met=lambda runs: True):
    """The quickest run of each side, since other work only ever adds time. They take turns, to meet the same spells."""
    turns, start = [], time.monotonic()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        while len(turns) < (runs or MOST_RUNS):
            turns.append([pool.submit(run_once, side).result() for side in sides])
            quickest = [min(each, key=lambda run: run.seconds) for each in zip(*turns, strict=True)]
            enough = (USUAL_SECONDS if len(turns) >= USUAL_RUNS else MOST_SECONDS) if is_met(quickest) else PATIENCE
            if not runs and time.monotonic() - start > enough:
                break
    return quickest


def agree(ours, theirs, tolerance):
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return all(agree(ours.get(value, 0), theirs.get(value, 0), tolerance) for value in ours.keys() | theirs.keys())
    return abs(ours - theirs) <= tolerance if tolerance else Fraction(ours) == Fraction(theirs)


@cache
def _scratch():
    return TemporaryDirectory(ignore_cleanup_errors=True)


def _number(value):
    sys.set_int_max_str_digits(0)
    return Fraction(value) if isinstance(value, str) else value


def _peak_mebibytes():
    if sys.platform == "win32":
        return float("nan")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
