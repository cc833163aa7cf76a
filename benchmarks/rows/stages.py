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
HEROES = {"hp": 30, "armour": 16, "aim": 6, "sides": 8, "bonus": 4}
FOES = {"hp": 44, "armour": 12, "aim": 4, "sides": 8, "bonus": 5}
FIGHTERS = {
    f"{side}{number}": numbers | {"side": side}
    for side, numbers in (("hero", HEROES), ("foe", FOES))
    for number in range(1, 5)
}
MELEE = {
    "rules": "melee",
    "sheets": FIGHTERS,
    "steps": [step("attack", fighter=id) for id in FIGHTERS],
    "until": "hero4.hp == 0 or foe4.hp == 0",
    "measure": "foe4.hp == 0",
    "method": "auto",
}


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
        "Four against four with a d20, at 30 and 44 hit points, written plainly",
        Ask(MELEE, load="benchmarks/games/melee.py"),
        [by_hand("four_against_four", heroes=HEROES, foes=FOES)],
        tolerance=1e-9,
        seconds=4,
    ),
]
