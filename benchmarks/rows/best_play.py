"""The best play, beside Storm."""

from harness import Ask, Call, Peer, Row, storm
from questions import fight, step


def two_targets(health, **ask):
    sheets = {
        "hero": {"fierce": 4, "primal": 1, "max_health": 2 * health},
        "brute": {"fierce": 3, "primal": 1, "max_health": health},
        "runt": {"fierce": 2, "primal": 0, "max_health": health},
    }
    return fight(
        sheets,
        {"one_of": [step("attack", attacker="hero", target=id) for id in ("brute", "runt")], "by": "hero"},
        *(step("attack", attacker=id, target="hero") for id in ("brute", "runt")),
        until="hero.down or brute.down and runt.down",
        measure="not hero.down",
        best="max",
        **ask,
    )


def pig(goal, **ask):
    return {
        "rules": "pig",
        "options": {"goal": goal},
        "sheets": {"first": {"rolling": True}, "second": {}},
        "steps": [step("throw", one="first", other="second")],
        "until": "first.won or second.won",
        "measure": "first.won",
        "best": "max",
        "against": ["second"],
        **ask,
    }


YAHTZEE = {
    "rules": "yahtzee",
    "sheets": {"card": {}},
    "steps": [step("turn", card="card")],
    "until": "card.full",
    "measure": "sum(outcome.points) + card.bonus",
    "best": "max",
    "method": "float",
}

ROWS = [
    Row(
        "targets-14",
        "One figure picks her target against two, at Health 14, exact",
        Ask(two_targets(14)),
        [storm("two_targets", 2, health=14, exact=True)],
    ),
    Row(
        "targets-45",
        "The same at Health 45, floats",
        Ask(two_targets(45, method="float")),
        [storm("two_targets", 2, health=45, exact=False)],
        tolerance=1e-6,
    ),
    # Storm builds a model of two players, but has no solver for one. The published answer stands in for it.
    Row(
        "pig",
        "Pig for two to 100, floats, with `effort` 10",
        Ask(pig(100, method="float", effort=10), load="benchmarks/games/pig.py"),
        published=0.5306,
        seconds=60,
        mebibytes=2048,
    ),
    Row(
        "yahtzee",
        "Yahtzee's upper section with its bonus, at its best, floats",
        Ask(YAHTZEE, load="benchmarks/games/yahtzee.py"),
        [Peer("NumPy by hand", Call("by_hand.yahtzee"), 1 / 100)],
        tolerance=1e-9,
        published=71.9515,
        mebibytes=1024,
    ),
]
