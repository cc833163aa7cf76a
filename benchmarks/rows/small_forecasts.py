"""Forecasts that answer in a moment, beside icepool."""

from harness import Ask, Row, icepool
from questions import fear_checks, fight, mob, step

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

ROWS = [
    Row("trample", "A mob of 500 after a trample", Ask(TRAMPLE, "distribution"), [icepool("trample", 20)]),
    Row(
        "fear-after",
        "Fear after 200 checks",
        Ask(fear_checks(1, repeat=200, measure="kid0.fear"), "distribution"),
        [icepool("fear_after", 3)],
    ),
    Row(
        "checks-until",
        "Mean checks until Fear 10",
        Ask(fear_checks(1, until="kid0.fear >= 10", measure="kid0.fear"), "rounds"),
        [icepool("checks_until", 5)],
    ),
    Row("wound", "Health 200 with a D8 wound", Ask(WOUND), [icepool("wound", 5)]),
    Row("skirmish", "Two figures against a mob of five, with wounds", Ask(SKIRMISH)),
]
