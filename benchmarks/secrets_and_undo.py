"""What a roll costs with and without secrets, beside the last release, and what planning an old undo costs.

Time is the least processor time of several runs, in a process of its own. It exits with 1 if a target is missed.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]
RELEASE = "d6626cb"
KIDS = 60
ROLLS = 200


def least(work, runs):
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def measured(folder, job, size):
    from rulewright import Campaign
    from rulewright.protocol import answer

    campaign = Campaign.create(Path(folder, "bench.rulewright"), "lf2")
    campaign.add({f"k{n}": {"age": 9, "spirit": 3, "muscle": 3} for n in range(KIDS if job == "roll" else 4)})

    def ask(op, **fields):
        return answer({"op": op, "brief": True, **fields}, campaign)

    if job == "roll":
        for n in range(size):  # one is on the kid who rolls, so her rolls run in both worlds
            ask("play", action="set", args={"sheet": f"k{n}", "values": {"smarts": 4}}, secret=True)
        roll = {"action": "fear-check", "args": {"kid": "k0"}, "dice": [6]}
        return least(lambda: [ask("play", **roll) for _ in range(ROLLS)], 5) / ROLLS
    # Every later event is a candidate, since it rests on the rules, and so each is replayed.
    event = ask("options", options={"boxes_per_innocence": 9})["event"]["id"]
    with campaign.session():
        for n in range(size):
            campaign.play("fear-check" if n % 2 else "quiz", kid=f"k{n % 4}", **({} if n % 2 else {"stat": "feet"}))
    assert ask("dependents", event=event)["events"] == []
    return least(lambda: ask("dependents", event=event), 3)


def run(source, job, size):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        command = [sys.executable, __file__, folder, job, str(size)]
        return json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(source)}))


def main():
    with tempfile.TemporaryDirectory() as release:
        archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", release], input=archive, check=True)
        sides = [(Path(release, "src"), 0), (ROOT / "src", 0), (ROOT / "src", 50)]
        turns = [
            [run(source, "roll", count) for source, count in sides] for _ in range(4)
        ]  # the machine's speed drifts
    before, plain, secrets = map(min, zip(*turns, strict=True))
    near, far = (run(ROOT / "src", "undo", count) for count in (1_000, 10_000))
    rows = [
        ("A roll, in the last release", before, None),
        ("A roll, with no secrets", plain, before),
        ("A roll, with 50 secrets standing", secrets, 2 * before),
        ("Planning an undo 1,000 events back", near, 0.3),
        ("Planning an undo 10,000 events back", far, 12 * near),
    ]
    for name, seconds, most in rows:
        target = "" if most is None else f"at most {most * 1000:,.2f}{'' if seconds <= most else '  MISSED'}"
        print(f"{name:40}{seconds * 1000:10,.2f} ms  {target}")
    return any(most is not None and seconds > most for _, seconds, most in rows)


if __name__ == "__main__":
    if sys.argv[1:]:
        print(measured(sys.argv[1], sys.argv[2], int(sys.argv[3])))
    else:
        sys.exit(main())
