"""Dice notation, and dice in rules, beside icepool."""

from harness import Ask, Row, icepool


def notation(name, text, peer):
    return Row(name, f"`{text}`, every fraction", Ask({"notation": text}, "distribution"), [peer])


def pool(name, title):
    request = {"rules": "pools", "steps": [{"action": name}], "measure": ["outcome.first", "outcome.second"]}
    return Row(name, title, Ask(request, "distribution", load=POOLS), [icepool(name.replace("-", "_"), 1)])


POOLS = "benchmarks/games/pools.py"
BATTLE = {
    "rules": "pools",
    "sheets": {"a": {"troops": 30}, "b": {"troops": 30}},
    "steps": [{"action": "battle", "args": {"attacker": "a", "defender": "b"}}],
    "until": "a.troops == 0 or b.troops == 0",
    "measure": "b.troops == 0",
}
D20_DUEL = {
    "rules": "skirmish",
    "sheets": {
        "a": {"hp": 44, "armour": 18, "aim": 5, "damage": "2d6+3"},
        "b": {"hp": 59, "armour": 11, "aim": 6, "damage": "2d8+4"},
    },
    "steps": [{"action": "attack", "args": {"attacker": one, "target": other}} for one, other in ("ab", "ba")],
    "until": "a.down or b.down",
    "measure": "b.down",
}

ROWS = [
    notation("500d6", "500d6", icepool("many_dice", 50)),
    Row(
        "at-least",
        "`500d6`, one at-least",
        Ask({"notation": "500d6", "measure": "total >= 1800"}),
        [icepool("many_dice_at_least", 500)],
    ),
    notation("keep-highest", "100d20kh10", icepool("keep_highest", 20)),
    notation("exploding", "10d10!", icepool("exploding", 20)),
    pool("top-two", "The top two of 12d6"),
    pool("successes-and-ones", "Successes and ones of 30d10"),
    pool("symbols", "Nine dice with symbols"),
    notation("best-of-six", "repeat(4d6kh3, 6)kh1", icepool("best_of_six", 1)),
    Row(
        "battle",
        "A battle of 30 troops against 30",
        Ask(BATTLE, load=POOLS),
        [icepool("battle", None)],
        published=0.676114,
        seconds=5,
    ),
    Row(
        "d20-duel",
        "A d20 duel of 44 against 59 hit points",
        Ask(D20_DUEL, load="examples/skirmish.py"),
        [icepool("d20_duel", None)],
        seconds=5,
    ),
]
