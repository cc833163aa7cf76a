"""Each job at a large size, and at ten times that. Exits with 1 if its time or memory grows much faster than it does.

Time is the least processor time of five runs. Memory is the peak that Python allocates in a sixth.
"""

import gc
import sys
import tempfile
import time
import tracemalloc
from itertools import count
from pathlib import Path

from rulewright import Campaign, load
from rulewright.protocol import answer
from rulewright.transfer.campaigns import export_campaign, restore_campaign
from rulewright.transfer.markdown import export_log
from rulewright.transfer.sheets import read_sheets

MOST = 15  # ten times, and a half again for noise
FOLDER = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
PATHS = (Path(FOLDER.name, str(number)) for number in count())


def campaign_of(sheets, events=0, rules="lf2"):
    campaign = Campaign.create(next(PATHS), rules)
    campaign.add({f"s{n}": {"age": 9} if rules == "lf2" else {"presence": 2} for n in range(sheets)})
    with campaign.session():
        for _ in range(events):
            campaign.play("quiz", kid="s0", stat="feet")
    return campaign


def asking(request, campaign=None):
    return lambda: answer(request, campaign)


def importing(rows):
    data = ("name,age,positive\n" + "Maya,9,Brave;Quick\n" * rows).encode()
    return lambda: Campaign.create(next(PATHS), "lf2").add(read_sheets(load("lf2"), data, "kids.csv")[0])


def one_quiz(sheets):
    return asking({"op": "play", "action": "quiz", "args": {"kid": "s0", "stat": "feet"}}, campaign_of(sheets))


def everyone(sheets):
    return asking({"op": "play", "action": "fear-check", "each": [f"s{n}" for n in range(sheets)]}, campaign_of(sheets))


def encounter(sheets):
    campaign = campaign_of(sheets, rules="acid-age")
    return lambda: [campaign.play(action) for action in ("start-encounter", "next", "end-encounter")]


def checking(events):
    return campaign_of(4, events).check


def exporting(events):
    campaign = campaign_of(4, events)
    return lambda: restore_campaign(export_campaign(campaign), "export.json", next(PATHS))


def log(events):
    campaign = campaign_of(4, events)
    return lambda: export_log(campaign)


def undoing(events):
    campaign = campaign_of(4, events)
    return lambda: (campaign.undo(1, cascade=True), campaign.redo())


def rolling(dice):
    return asking({"op": "roll", "notation": f"{dice}d6r1!dl5"})


def trample(figures, op="play"):
    sheets = {"m": {"kind": "mob", "members": [{"count": figures, "primal": 1}]}}
    step = {"action": "react", "args": {"target": "m", "hazard": "trample"}}
    ask = step if op == "play" else {"steps": [step], "measure": "m.size"}
    return asking({"op": op, "rules": "acid-age", "sheets": sheets, **ask})


def forecast(rounds):
    steps = [{"action": "fear-check", "args": {"kid": "k"}}]
    return asking(
        {
            "op": "odds",
            "rules": "lf2",
            "sheets": {"k": {"age": 9}},
            "steps": steps,
            "repeat": rounds,
            "measure": "k.fear",
        }
    )


JOBS = [
    ("Import {} rows", importing, 500),
    ("One Quiz among {} sheets", one_quiz, 200),
    ("A Fear check for each of {} kids", everyone, 100),
    ("Start, step and end an encounter of {}", encounter, 100),
    ("`check` {} events", checking, 1_000),
    ("Export and restore {} events", exporting, 1_000),
    ("The log of {} events as Markdown", log, 1_000),
    ("Undo and redo {} events at once", undoing, 500),
    ("Roll {} dice, with modifiers", rolling, 5_000),
    ("Trample a mob of {}", trample, 10_000),
    ("The odds of {} Fear checks", forecast, 100),
]
# Ten times the fractions, each ten times as long: the answer itself is a hundred times the size.
SQUARE_JOBS = [
    ("Every chance for a trampled mob of {}", lambda figures: trample(figures, "odds"), 200),
    ("Every chance of {}d6", lambda dice: asking({"op": "odds", "notation": f"{dice}d6"}), 100),
]


def cost(job):
    times = []
    for _ in range(5):
        gc.collect()
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times), peak


def main():
    print("| Job | Time | At ten times the size | Memory | At ten times the size |\n|---|--:|--:|--:|--:|")
    missed = False
    for job in JOBS + SQUARE_JOBS:
        title, prepare, size = job
        (seconds, memory), (more_seconds, more_memory) = cost(prepare(size)), cost(prepare(size * 10))
        slower, larger = more_seconds / seconds, more_memory / memory
        missed |= max(slower, larger) > (MOST if job in JOBS else MOST * 10)
        cells = f"{seconds * 1000:,.1f} ms | {slower:.1f}× | {memory / 1e6:.2f} MB | {larger:.1f}×"
        print(f"| {title.format(f'{size:,}')} | {cells} |", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
