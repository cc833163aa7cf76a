"""Rules as they are really rolled, beside icepool and programs written by hand."""

from harness import Ask, Call, Peer, Row, icepool
from questions import step

GAMES = "benchmarks/games/staged.py"
VOLLEY = {
    "rules": "wargame",
    "sheets": {"unit": {"troops": 10}},
    "steps": [step("volley", unit="unit", shots=20)],
    "measure": "unit.troops",
}
BATTLE = {
    "rules": "wargame",
    "sheets": {"a": {"troops": 30}, "b": {"troops": 30}},
    "steps": [step("battle", attacker="a", defender="b")],
    "measure": "b.troops == 0",
}
ZILCH = {
    "rules": "zilch",
    "sheets": {"p": {}},
    "steps": [step("turn", player="p")],
    "measure": "p.pot",
    "best": "max",
    "method": "float",
}
HEROES = {"hp": 30, "armour": 16, "aim": 6, "dice": 1, "sides": 8, "bonus": 4}
FOES = {"hp": 44, "armour": 12, "aim": 3, "dice": 1, "sides": 8, "bonus": 2}


def four_against_four():
    """Everyone attacks the first of the other side who is standing."""
    sides = {"hero": HEROES, "foe": FOES}
    ids = {name: [f"{name}{number}" for number in range(1, 5)] for name in sides}
    sheets = {
        id: {key: it[key] for key in ("hp", "armour", "aim")} | {"damage": "{dice}d{sides}+{bonus}".format(**it)}
        for name, it in sides.items()
        for id in ids[name]
    }
    steps = [
        {"one_of": [step("attack", f"not {foe}.down", attacker=id, target=foe) for foe in ids[other]]}
        for name, other in (("hero", "foe"), ("foe", "hero"))
        for id in ids[name]
    ]
    lost, won = (" and ".join(f"{id}.down" for id in each) for each in ids.values())
    ask = {"until": f"({lost}) or ({won})", "measure": won, "method": "auto"}
    return {"rules": "skirmish", "sheets": sheets, "steps": steps, **ask}


def by_hand(function, floor=None, **arguments):
    return Peer("by hand", Call(f"by_hand.{function}", arguments), floor)


ROWS = [
    Row(
        "volley",
        "A volley of 20 shots through hit, wound, save and damage",
        Ask(VOLLEY, "distribution", load=GAMES),
        [icepool("volley", 1)],
    ),
    Row(
        "staged-battle",
        "A battle of 30 troops against 30, in stages",
        Ask(BATTLE, load=GAMES),
        [icepool("battle", 1)],
        published=0.676114,
    ),
    Row(
        "zilch",
        "A whole turn of Zilch at its best, floats",
        Ask(ZILCH, load=GAMES),
        [by_hand("zilch", 1 / 5)],
        tolerance=1e-6,
    ),
    Row(
        "four-against-four",
        "Four against four with a d20, at 30 and 44 hit points",
        Ask(four_against_four(), load="examples/skirmish.py"),
        [by_hand("four_against_four", heroes=HEROES, foes=FOES)],
        tolerance=0.02,
        seconds=4,
    ),
]
