"""Dice notation, and dice in rules, beside icepool."""

from harness import Ask, Row, icepool


def notation(name, text, peer):
    return Row(name, f"`{text}`, every fraction", Ask({"notation": text}, "distribution"), [peer])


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
]
