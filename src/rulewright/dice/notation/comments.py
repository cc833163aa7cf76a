"""Decides whether what follows a roll is a comment, or a part of the roll that would otherwise be lost."""

import re

from rulewright.common.errors import Invalid
from rulewright.common.words import quoted

_FOREIGN_MODIFIER = r"[a-z]+[0-9]|(?:kh|kl|dh|dl|cs|ro|xo)(?:\s|$)"
_NOT_A_WORD = r"[!%^&|=\\)\]{}]|[.,(\s-]*[0-9]+(?![0-9a-z])|x\s+[0-9]"
_MORE_ROLL = (
    r"(?<![a-z0-9])(?:[0-9]*d(?:[0-9]|%)|[0-9]*df\b)"  # dice
    r"|(?:[+*×÷<>=≥≤]|\s[-−–/])[\s(-]*[0-9]"  # arithmetic, but not "level-2 spell" or "12/25"
    r"|[a-z][-−–/]\s*[0-9]+\s*$"
)
_MODIFIERS = "kh, kl, dh, dl, r, ro, !, !!, xo, min, max and cs"


def read_comment(roll: str, rest: str) -> str:
    """The comment in the text that is left once the roll has been read."""
    comment = rest.strip()
    if not comment or comment[0] == "#":
        return comment[1:].strip()
    words = comment.partition("#")[0].lower()
    first = quoted(comment.split()[0])
    if times := re.match(r"x\s*([0-9]+)\b", words):
        raise Invalid(f"To multiply, write * in place of x: {roll}*{times[1]}. For a comment, put # before it.")
    if roll.endswith(")") and re.match(r"d[0-9%f]", rest.lower()):
        raise Invalid(f"The number of dice must be a plain number, as in 2d6. To add a die, write {roll}+{rest}.")
    if drop := re.match(r"d([0-9]+)\b", rest.lower()):
        raise Invalid(f"{first} could drop dice or add one. Write {roll}dl{drop[1]} or {roll}+d{drop[1]}.")
    if re.match(_FOREIGN_MODIFIER, words):
        raise Invalid(
            f"{first} looks like a modifier, but not one that can follow {quoted(roll)}. The modifiers are "
            f"{_MODIFIERS}, straight after the dice: 5d10cs>=7 counts 7s and up. For a comment, put # before it."
        )
    if not (rest[0].isspace() or roll.endswith("]")) or re.match(_NOT_A_WORD, words):
        raise Invalid(
            f"{first} can't follow {quoted(roll)}. Join whole numbers and dice with + - * or /, "
            "and put # before a comment."
        )
    if re.search(_MORE_ROLL, words):
        raise Invalid(
            f"The comment {quoted(comment)} seems to hold more of the roll. Put labels in square brackets, as in "
            "1d8[slashing] + 1d6[fire], or put # before the comment."
        )
    return comment
