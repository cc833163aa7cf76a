"""Times the odds beside icepool and Storm. Exits with 1 if a floor is missed, or if two answers differ.

    python benchmarks/odds.py                     every row
    python benchmarks/odds.py duel-77 dice        a row by its name, or a whole file of rows/
    python benchmarks/odds.py duel-77 --alone     without its peers, which need not be installed
    python benchmarks/odds.py duel-77 --profile   where Rulewright's time goes

To add a row, add to `ROWS` in any file of rows/. `harness.py` says what a row is.
"""

import argparse
import cProfile
import os
import pkgutil
import platform
import pstats
import sys
from importlib import import_module
from importlib.metadata import distributions

from harness import ROOT, agree, quickest_runs

COLUMNS = ("Name", "Workload", "Rulewright", "Peak memory", "Against", "Its time", "Times faster", "Floors")


def all_rows():
    files = pkgutil.iter_modules([str(ROOT / "benchmarks" / "rows")])
    return {file.name: import_module(f"rows.{file.name}").ROWS for file in files}


def line(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def duration(seconds):
    return f"{seconds:,.2f} s" if seconds >= 1 else f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f} ms"


def verdicts(row, ours, theirs):
    """Each thing that the row asks for, and whether it was met. A check of answers is listed only if it fails."""
    if row.seconds:
        yield f"{row.seconds:g} s", ours.seconds <= row.seconds
    if row.mebibytes:
        yield f"{row.mebibytes:,g} MiB", not ours.mebibytes > row.mebibytes  # Windows doesn't measure it
    if row.published is not None and round(float(ours.answer), len(str(row.published).split(".")[1])) != row.published:
        yield f"the answer {row.published}", False
    for peer, run in theirs:
        if peer.floor:
            yield f"{peer.floor:.3g} times {peer.name}", run.seconds >= peer.floor * ours.seconds
        if peer.same_answer and not agree(ours.answer, run.answer, row.tolerance):
            yield f"the same answer as {peer.name}", False


def measure(row, peers, runs):
    """Print a row, and say whether it met its floors."""

    def is_met(found):
        return all(met for _, met in verdicts(row, found[0], zip(peers, found[1:], strict=True)))

    try:
        ours, *others = quickest_runs([row.ours, *(peer.side for peer in peers)], runs, is_met)
    except Exception as error:  # one refusal shouldn't hide the other rows
        line(row.name, row.title, *[""] * 5, f"MISSED: {error!r}")
        return False
    theirs = list(zip(peers, others, strict=True))
    found = list(verdicts(row, ours, theirs))
    line(
        row.name,
        row.title,
        duration(ours.seconds),
        f"{ours.mebibytes:,.0f} MiB",
        "; ".join(peer.name for peer in peers),
        "; ".join(f"{duration(run.seconds)}, {run.mebibytes:,.0f} MiB" for run in others),
        "; ".join(f"{run.seconds / ours.seconds:,.2f}" for run in others),
        "; ".join(floor if met else f"MISSED: {floor}" for floor, met in found),
    )
    return all(met for _, met in found)


def profile(row):
    work = row.ours.prepare()
    with cProfile.Profile() as profiler:
        work()
    pstats.Stats(profiler).strip_dirs().sort_stats("tottime").print_stats(25).sort_stats("cumtime").print_stats(35)


def main():
    files = all_rows()
    named = files | {row.name: [row] for rows in files.values() for row in rows}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(named))
    parser.add_argument("--alone", action="store_true", help="time only Rulewright")
    parser.add_argument("--profile", action="store_true", help="profile Rulewright")
    parser.add_argument("--runs", type=int, help="of each side; by default, as many as fit in a few seconds")
    asked = parser.parse_args()
    if unknown := [name for name in asked.names if name not in named]:
        parser.error(f"There is no row {unknown[0]}. Choose from {', '.join(named)}.")
    rows = [row for name in asked.names or files for row in named[name]]
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # every side runs on one core
    if asked.profile:
        for row in rows:
            profile(row)
        return 0
    libraries = (each for name in ("icepool", "stormpy", "python-flint", "numpy") for each in distributions(name=name))
    print(f"Python {platform.python_version()}", *(f"{each.name} {each.version}" for each in libraries), sep=", ")
    print()
    line(*COLUMNS)
    line(*["---"] * len(COLUMNS))
    met = [measure(row, [] if asked.alone else row.peers, asked.runs) for row in rows]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
