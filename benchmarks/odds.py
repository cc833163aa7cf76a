"""Times the odds beside icepool, and as questions grow. Needs Python 3.12 or newer, and icepool 2.2.2 or newer.

Every figure is the median CPU time of several runs, each in a new process so that all caches are cold. Both sides load
their modules before the clock starts. Rulewright is timed from a JSON request to its reply, with every fraction
reduced and written out; icepool is timed to its `Fraction`s. Their answers must be equal. Exits with 1 if a floor
is missed.

usage: python benchmarks/odds.py [table] [growth] [gallery]
"""

import gc
import importlib
import multiprocessing
import platform
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version

from rulewright import load
from rulewright.dice.digits import read_fraction
from rulewright.protocol.odds import odds

RUNS = 15
FEWEST_RUNS = 5  # for jobs that have had ENOUGH_SECONDS by then
ENOUGH_SECONDS = 8
MODULES = ("flint", "rulewright.odds.notation")


def step(action, **args):
    return {"action": action, "args": args}


def party(size, **ask):
    kids = {f"kid{n}": {"age": 9 + n, "spirit": 3} for n in range(size)}
    return {"rules": "lf2", "sheets": kids, "steps": [step("fear-check", kid=id) for id in kids], **ask}


def fight(sheets, *steps, **ask):
    return {"rules": "acid-age", "sheets": sheets, "steps": list(steps), **ask}


def mob(count, **fields):
    return {"kind": "mob", "members": [{"count": count, "primal": 1, **fields}]}


def duel(health):
    return fight(
        {"a": {"fierce": 3, "primal": 1, "max_health": health}, "b": {"fierce": 2, "primal": 3, "max_health": health}},
        step("attack", attacker="a", target="b"),
        step("attack", attacker="b", target="a"),
        until="a.down or b.down",
        measure="b.down",
    )


TRAMPLE = fight({"m": mob(500, max_health=4)}, step("react", target="m", hazard="trample"), measure="m.size")
WOUND = fight(
    {"x": {"max_health": 200, "wounds": [8]}},
    step("treat", target="x"),
    step("end-turn", target="x"),
    until="x.down or x.bleeding == 0",
    measure="x.down",
)
SKIRMISH = fight(
    {"a": {"fierce": 3, "primal": 1}, "b": {"fierce": 2, "primal": 2}, "m": mob(5, fierce=1, max_health=2)},
    *(each for id in "ab" for each in (step("attack", attacker=id, target="m"), step("treat", target=id))),
    *(step("end-turn", target=id) for id in "ab"),
    *(step("attack", attacker="m", target=id, involved=3, wound=1) for id in "ab"),
    until="m.down or a.down and b.down",
    measure="m.down",
)

# The title, the request, the part of its reply to compare, the function in odds_icepool, and the floor.
TABLE = [
    ("`500d6`, every fraction", {"notation": "500d6"}, "distribution", "many_dice", 50),
    ("`500d6`, one at-least", {"notation": "500d6", "measure": "total >= 1800"}, "mean", "many_dice_at_least", 500),
    ("`100d20kh10`", {"notation": "100d20kh10"}, "distribution", "keep_highest", 20),
    ("`10d10!`", {"notation": "10d10!"}, "distribution", "exploding", 20),
    ("A mob of 500 after a trample", TRAMPLE, "distribution", "trample", 20),
    ("Fear after 200 checks", party(1, repeat=200, measure="kid0.fear"), "distribution", "fear_after", 3),
    ("Mean checks until Fear 10", party(1, until="kid0.fear >= 10", measure="kid0.fear"), "rounds", "checks_until", 5),
    ("Health 200 with a D8 wound", WOUND, "mean", "wound", 5),
]
GROWTH = [
    ("A duel at Health 77 each", duel(77)),
    ("A duel at Health 223 each", duel(223)),
    ("One kid, 20 Fear checks", party(1, repeat=20, measure="sum(*.fear)")),
    ("Four kids, 20 Fear checks each", party(4, repeat=20, measure="sum(*.fear)")),
    ("Two figures against a mob of five, with wounds", SKIRMISH),
]


def ours(request, modules=MODULES):
    for module in modules:
        importlib.import_module(module)
    if "rules" in request:
        load(request["rules"])
    return timed(lambda: odds(request))


def theirs(name):
    return timed(getattr(importlib.import_module("odds_icepool"), name))


def timed(work):
    gc.collect()  # so that neither side pays for what its imports left
    start = time.process_time()
    answer = work()
    return time.process_time() - start, peak_mebibytes(), answer


def peak_mebibytes():
    if sys.platform == "win32":
        return float("nan")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def typical(*jobs, runs=RUNS):
    """The median run of each job. They take turns, so that a busy spell slows them alike."""
    turns = []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for _ in range(runs):
            turns.append([pool.submit(*job).result() for job in jobs])
            if len(turns) >= FEWEST_RUNS and sum(result[0] for turn in turns for result in turn) > ENOUGH_SECONDS:
                break
    return [sorted(each, key=lambda result: result[0])[len(each) // 2] for each in zip(*turns, strict=True)]


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row("---", *["--:"] * (len(cells) - 1))


def ms(seconds):
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


def table():
    heading("Workload", "Rulewright", "icepool", "Times faster", "Floor")
    missed = False
    for title, request, part, rival, floor in TABLE:
        (our_time, _, reply), (their_time, _, expected) = typical((ours, request), (theirs, rival))
        found = reply[part]
        found = read_fraction(found) if isinstance(found, str) else {value: read_fraction(p) for value, p in found}
        assert found == expected, f"{title}: the answers differ"
        times = their_time / our_time
        row(title, ms(our_time), ms(their_time), f"{times:,.1f}", f"{floor}{'' if times >= floor else ' (missed)'}")
        missed |= times < floor
    return missed


def growth():
    heading("Question", "Time", "Peak memory")
    for (title, _), (seconds, memory, _) in zip(
        GROWTH, typical(*((ours, ask) for _, ask in GROWTH), runs=5), strict=True
    ):
        row(title, ms(seconds), f"{memory:,.0f} MiB")


def gallery():
    """These also pay for any library that they load, as somebody's first question does."""
    times = {}
    for game in ("lf1", "lf2", "acid-age"):
        for question in load(game).questions():
            times[f"{game}: {question.title}"] = typical((ours, {"rules": game, **question.ask}, ()), runs=1)[0][0]
    slowest = max(times, key=times.get)
    print(f"\nThe slowest of the {len(times)} gallery questions, asked cold: {ms(times[slowest])} ({slowest})")


if __name__ == "__main__":
    print(f"Python {platform.python_version()}, icepool {version('icepool')}, python-flint {version('python-flint')}")
    parts = {part.__name__: part for part in (table, growth, gallery)}
    verdicts = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(any(verdicts))
