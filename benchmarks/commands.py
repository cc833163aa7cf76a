"""How quick commands and the library are, each beside its peer in the same run. Exits with 1 if a target is missed.

python benchmarks/commands.py [--runs 15] [--events 100000] [--keep FOLDER] [--cpu]
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median

import rulewright
from rulewright import Campaign

Clock = Callable[[], float]

MOST_STARTS = 10
MOST_SLOWDOWN = 1.3
MOST_MEGABYTES = 100
FEWEST_QUIZZES = 50_000

ON_A_LONG_CAMPAIGN = ["quiz maya feet", "undo", "redo", "log", "show"]
# Run by a small parent, since a child's peak memory starts from its parent's.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def command(campaign: Path, words: str) -> list[str]:
    script = shutil.which("rulewright", path=sysconfig.get_path("scripts"))
    return [*([script] if script else [sys.executable, "-m", "rulewright"]), "-c", str(campaign), *words.split()]


def processor_time() -> float:
    """Seconds that finished commands have spent running, which leaves out their waits on a busy machine."""
    import resource

    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def timed(commands: Mapping[str, Sequence[str]], runs: int, clock: Clock) -> dict[str, float]:
    """Each command's median milliseconds. They take turns, so that a busy spell slows them alike."""
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(runs + 1):
        for name, words in commands.items():
            start = clock()
            subprocess.run(words, stdout=subprocess.DEVNULL, check=True)
            times[name].append(1000 * (clock() - start))
    return {name: median(each[1:]) for name, each in times.items()}  # the first turn writes the bytecode


def verdict(line: str, met: bool) -> bool:
    print(f"  {line}  {'ok' if met else 'MISSED'}")
    return met


def one_shot(folder: Path, runs: int, clock: Clock) -> bool:
    kids, fight = folder / "kids.rulewright", folder / "fight.rulewright"
    Campaign.demo(kids, "lf2").close()
    Campaign.demo(fight, "acid-age").close()
    played = {"quiz maya feet": kids, "undo": kids, "fear-check --all": kids, "log": kids, "show": kids}
    played |= {"rules": kids, "check brakka fierce": fight, "next": fight}
    commands = {words: command(campaign, words) for words, campaign in played.items()}
    times = timed({"bare": [sys.executable, "-c", "pass"], **commands}, runs, clock)
    bare = times.pop("bare")
    print(f"A one-shot command, against a bare interpreter's {bare:.1f} ms (at most {MOST_STARTS} times)")
    met = [verdict(f"{name:20} {ms:6.1f} ms {ms / bare:5.1f}x", ms <= MOST_STARTS * bare) for name, ms in times.items()]
    return all(met)


def grow(path: Path, events: int) -> None:
    """Play a campaign out to this many events, a thousand to a transaction."""
    with Campaign.open(path) if path.exists() else Campaign.demo(path, "lf2") as campaign:
        kids = list(campaign.sheets)
        while (first := campaign.view().last_event_id) < events:
            with campaign.session():
                for number in range(first, min(events, first + 1_000)):
                    kid = kids[number % len(kids)]
                    if number % 5:
                        campaign.play("quiz", kid=kid, stat="feet", seed=number)
                    else:
                        campaign.play("fear-check", kid=kid, seed=number)


def long_campaign(folder: Path, keep: Path, events: int, runs: int, clock: Clock) -> bool:
    grow(keep / f"{events}.rulewright", events)
    old, new = Path(shutil.copy(keep / f"{events}.rulewright", folder / "old")), folder / "new"
    Campaign.demo(new, "lf2").close()
    commands = {f"{path.name} {words}": command(path, words) for words in ON_A_LONG_CAMPAIGN for path in (new, old)}
    times = timed(commands, runs, clock)
    print(f"A campaign of {events:,} events, against a new one (at most {MOST_SLOWDOWN} times, {MOST_MEGABYTES} MB)")
    met = []
    for words in ON_A_LONG_CAMPAIGN:
        before, after, peak = times[f"new {words}"], times[f"old {words}"], peak_megabytes(command(old, words))
        memory = "memory not measured here" if peak is None else f"{peak:.0f} MB of memory"
        line = f"{words:20} {after:6.1f} ms against {before:6.1f} ms {after / before:5.2f}x  {memory}"
        met.append(verdict(line, after <= MOST_SLOWDOWN * before and (peak or 0) < MOST_MEGABYTES))
    size = old.stat().st_size / 1e6
    return verdict(f"{'the file':20} {size:6.1f} MB", size < MOST_MEGABYTES) and all(met)


def peak_megabytes(words: Sequence[str]) -> float | None:
    if os.name != "posix":
        return None
    return (
        int(subprocess.run([sys.executable, "-c", PEAK_MEMORY, *words], capture_output=True, check=True).stdout) / 1e6
    )


def a_second(call: Callable[[], object], calls: int = 20_000) -> float:
    """Calls to a second of processor time: the median of seven goes."""
    rates = []
    for _ in range(7):
        start = time.process_time()
        for _ in range(calls):
            call()
        rates.append(calls / (time.process_time() - start))
    return median(rates)


def library() -> bool:
    rules = rulewright.load("lf2")
    seeded, maya, entropy = rules.using(rulewright.Random(1)), rules.sheet("maya", age=9, feet=3), random.SystemRandom()
    peer = a_second(lambda: maya.feet + entropy.randint(1, 6) >= 7)
    print(f"Quizzes a second, against {peer:,.0f} for a bare die and comparison (at least {FEWEST_QUIZZES:,})")
    rates = {
        "system entropy": a_second(lambda: rules.quiz(maya, "feet")),
        "a seed": a_second(lambda: seeded.quiz(maya, "feet")),
    }
    met = [verdict(f"{name:20} {rate:9,.0f}", rate >= FEWEST_QUIZZES) for name, rate in rates.items()]
    return all(met)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--runs", type=int, default=15, help="of each command")
    parser.add_argument("--events", type=int, default=100_000, help="in the long campaign")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the long campaign for next time")
    parser.add_argument("--cpu", action="store_true", help="time by the processor, not the clock (POSIX only)")
    asked = parser.parse_args()
    clock = processor_time if asked.cpu else time.perf_counter
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # An installed program has its bytecode, whatever this shell's settings.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(folder / "bytecode")
        met = [
            one_shot(folder, asked.runs, clock),
            long_campaign(folder, asked.keep or folder, asked.events, asked.runs, clock),
        ]
    return 0 if all([*met, library()]) else 1


if __name__ == "__main__":
    sys.exit(main())
