"""Whole fights and whole evenings, beside Storm."""

from harness import Ask, Peer, Row, storm
from questions import fight, step

from rulewright import Campaign

KIDS = {
    "maya": {"age": 9, "spirit": 3, "feet": 3, "muscle": 2},
    "sam": {"age": 7, "spirit": 2, "feet": 3, "muscle": 1},
    "theo": {"age": 11, "spirit": 4, "feet": 2, "muscle": 4},
    "june": {"age": 10, "spirit": 5, "feet": 4, "muscle": 3},
}
WARRIORS, NO_WALKER = "tribal_warriors.size", {"wooly_walker.side": "out"}
FAILED = "outcome.result == failure"


def duel(health, turns=False, **ask):
    first, second = step("attack", attacker="a", target="b"), step("attack", attacker="b", target="a")
    return fight(
        {"a": {"fierce": 3, "primal": 1, "max_health": health}, "b": {"fierce": 2, "primal": 3, "max_health": health}},
        *([step("start-encounter"), first, step("next"), second, step("next")] if turns else [first, second]),
        until="a.down or b.down",
        measure="b.down",
        **ask,
    )


def evening(*ids, **ask):
    steps = [
        each
        for id in ids
        for each in (
            step("fear-check", kid=id),
            step("belief", FAILED, kid=id),
            step("quiz", kid=id, stat="feet"),
            step("hurt", FAILED, kid=id, boxes=1),
            step("sleep", "rounds % 6 == 5", kid=id),
        )
    ]
    sheets = {id: KIDS[id] for id in ids}
    return {"rules": "lf2", "sheets": sheets, "steps": steps, "repeat": 24, "measure": "sum(*.fear)", **ask}


def ambush(path):
    campaign = Campaign.create(path, "acid-age")
    primals = {"ash": 2, "birch": 1, "cedar": 2, "dock": 1}
    campaign.add({id: {"fierce": 3, "primal": primal, "presence": 2} for id, primal in primals.items()})
    campaign.play("summon", block="wooly_walker")
    campaign.play("summon", block="tribal_warrior", count=8)
    return campaign


def players_win(reply):
    return reply["bars"][0]["chance"]


ROWS = [
    Row("duel-77", "The duel at Health 77, exact", Ask(duel(77)), [storm("duel", 5, health=77, exact=True)]),
    Row(
        "duel-223",
        "The duel at Health 223, floats",
        Ask(duel(223, method="float")),
        [storm("duel", 2, health=223, exact=False)],
        tolerance=1e-6,
    ),
    Row(
        "duel-600",
        "The duel at Health 600, floats",
        Ask(duel(600, method="float")),
        [storm("duel", 2.5, health=600, exact=False)],
        tolerance=1e-6,
        mebibytes=1024,
    ),
    # Here the turns can't change who wins, so Storm's model leaves them out.
    Row(
        "duel-turns",
        "The duel at Health 77 with its encounter and turns, exact",
        Ask(duel(77, turns=True)),
        [Peer("the bare duel", Ask(duel(77)), 1 / 2), storm("duel", health=77, exact=True)],
    ),
    Row(
        "evening",
        "Four kids' total Fear after an evening of 24 rounds, exact",
        Ask(evening(*KIDS), "distribution"),
        [Peer("one kid", Ask(evening("maya")), 1 / 5, same_answer=False), storm("evening", kids=KIDS)],
        seconds=2,
    ),
    # The fight is too large to build whole, so both sides play it 2,500 times, which is good to 2 points.
    Row(
        "outlook",
        '"How will this go?" for four figures against a mob of eight and a Wooly Walker',
        Ask({"op": "outlook"}, players_win, campaign=ambush),
        [storm("simulated_ambush", runs=2_500)],
        tolerance=0.03,
        seconds=2,
    ),
    Row(
        "even",
        '"Make it even" for that mob without the Walker, from 8 to 22',
        Ask({"op": "outlook", "dials": NO_WALKER, "even": WARRIORS}, players_win, campaign=ambush),
        [
            Peer(
                "one forecast at 22",
                Ask({"op": "outlook", "dials": NO_WALKER | {WARRIORS: 22}}, players_win, campaign=ambush),
                1 / 6,
            )
        ],
    ),
    Row(
        "simulated",
        "10,000 simulated runs of the four kids' evening",
        Ask(evening(*KIDS, method="simulate", trials=10_000, seed=1)),
        [storm("simulated_evening", 1.5, kids=KIDS, runs=10_000)],
        tolerance=0.1,  # about four standard errors of the difference
        seconds=2,
    ),
]
