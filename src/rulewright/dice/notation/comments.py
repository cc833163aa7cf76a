"""Decides whether what follows a roll is a comment, or a part of the roll that would otherwise be lost."""

import re
import unicodedata
from collections.abc import Container

from rulewright.common.errors import Invalid
from rulewright.common.words import quoted

_FOREIGN_MODIFIER = r"[a-z]+[0-9]|(?:kh|kl|dh|dl|cs|ro|rr|xo|ra|ir|cf|df|mi|ma|ph|pl)(?:\s|$)|[dkrfptu](?:\s+[0-9]|$)"
_NOT_A_WORD = r"[!%^&|=\\)\]{}]|[^\w'\"$£€]*[0-9]+(?![0-9a-z])|x\s+[0-9]"
_MORE_ROLL = (
    r"(?<![a-z0-9])(?:[0-9]*d(?:[0-9]|%)|[0-9]*df\b)"  # dice
    r"|(?:[+*×÷<>=≥≤]|\s[-−–/])[\s(-]*[0-9@]"  # arithmetic, but not "level-2 spell" or "12/25"
    r"|[a-z][-−–/]\s*[0-9]+\s*$"
)
_MODIFIERS = "kh, kl, dh, dl, r, ro, !, !!, xo, min, max and cs"

_N = r"(?:[0-9]+|one|two|three|four|five|six|seven|eight|nine|ten)"
_FACE = r"(?:[0-9]+'?s?|ones?|twos?|sixes|tens)"
_START = r"^\W*(?:(?:and|then|with|but)\s+)?"
_END = r"(?:highest|lowest|best|worst|higher|lower|high|low|top|bottom)"
_ROLL_IN_WORDS = (
    (rf"\b(?:plus|minus)\s+{_N}\b|{_START}(?:plus|minus)\b", "Add and subtract with + and -, as in 2d6+3."),
    (
        rf"{_START}(?:add|subtract|less|bonus|penalty|mod|modifier)\s+(?:of\s+)?{_N}\b|^and\s+{_N}\W*$",
        "Add and subtract with + and -, as in 2d6+3.",
    ),
    (
        rf"{_START}(?:(?:times|over)\s+{_N}\b|multipl|divide|(?:half|halved?|doubled?|tripled?)(?:\s+damage)?\W*$)",
        "Multiply and divide with * and /, as in (2d6+3)*2.",
    ),
    (rf"{_START}(?:twice|thrice|{_N}\s+times|repeat(?:ed)?\s+{_N})\b", "To roll again, write repeat(2d6, 3)."),
    (
        rf"{_START}(?:ie|open[\s-]ended|(?:eight|nine|ten)[\s-]again)\b|{_START}(?:explod|compound|penetrat|acing)"
        rf"\w*(?:\s+dice|\s+(?:on\s+)?{_FACE}\b.*)?\W*$",
        "To explode dice, put ! straight after them, as in 3d6! or 5d10!>=9.",
    ),
    (
        rf"\bre-?roll(?:ing)?\s+(?:\w+\s+)?{_FACE}\b|{_START}rote\W*$",
        "To reroll dice, put r or ro straight after them, as in 2d6r1 or 2d6ro<=2.",
    ),
    (
        rf"\b(?:keep|drop|discard|remove|take|taking)\w*[\s-]+(?:the\s+)?(?:{_N}\s+)?{_END}\b(?!\s+(?!dice|die|of|{_N})\w)"
        rf"|{_START}(?:(?:keep|drop)\s+{_N}\b|{_END}(?:\s+{_N}\b|(?<=st)(?:\s+die)?\W*$))",
        "To keep or drop dice, say so straight after them, as in 4d6kh3+1, 4d6dl1+1 or 4d6 drop lowest + 1.",
    ),
    (
        r"\b(?:adv|dis|disadv)(?![\w'’-])|(?<!an )(?<!gain )(?<!take )(?<!for )(?<!the )(?<!no )\b(?:dis)?advantage\b",
        "Advantage goes straight after the die, as in 1d20 adv + 5, 2d20kh1+5 or 2d20kl1+5.",
    ),
    (
        rf"{_START}(?:min|max|minimum|maximum|at least|at most)\s+(?:of\s+)?{_N}\b",
        "Write max(1d4-2, 1) for a total of at least 1, min(…) for at most, or 3d6min2 for each die.",
    ),
    (
        rf"{_START}(?:count(?:ing)?\s+(?:{_FACE}|successes|hits)\b|(?:successes|hits)(?:\s+on\s+{_N}\b|\W*$))",
        "To count dice, write 5d10cs>=7.",
    ),
    (rf"{_START}(?:unique|no\s+(?:repeats|duplicates))\W*$", "Dice can't be made to differ."),
    (r"^(?:[hl]|high|low|keep|drop)$", "To keep or drop dice, write 2d20kh1, 2d20kl1 or 4d6dl1."),
    (r"^(?:exp|aces|[0-9]+again)$", "To explode dice, write 3d6! or 5d10!>=9."),
    (r"^[0-9]+x$", "Write repeat(2d6, 3) to roll three times, or 2d6*3 to multiply."),
    (r"^(?:(?:fudge|fate|\w+-sided)\s+)?dice$", "Dice are written as 3d6 or 4dF."),
    (rf"^(?:above|below|under)\s+{_N}$", "Write (2d6) < 7 to test the total, or 2d6cs<4 to count dice."),
    (rf"{_START}round(?:ed|ing)?\s+up\b", "Division rounds down. To round a half up, write (2d6+1)/2."),
    (r"^squared$", "To use one roll twice, write let a = 2d6; a*a."),
)
_POOL_WITH_TARGET = (
    r"(?:[3-9]|[1-9][0-9]+)d(?:(?:6|10)!*\s+(?:diff|difficulty|tn|target number)|10!*\s+(?:target|vs))\s+(?:[2-9]|10)\b"
)


def read_comment(roll: str, rest: str, names: Container[str]) -> str:
    """The comment in the text that is left once the roll has been read. `names` are those that a roll can use."""
    comment = rest.strip()
    if not comment:
        return ""
    if comment[0] == "#":
        if roll.isdigit() and re.match(r"#\s*[0-9]*[dD][0-9%fF]", comment):
            raise Invalid(f"To roll several times, write repeat({comment[1:].strip()}, {roll}).")
        return comment[1:].strip()
    words = unicodedata.normalize("NFKC", comment.partition("#")[0]).lower().strip()
    _refuse_signs(roll, rest, words)
    advice = next((advice for pattern, advice in _ROLL_IN_WORDS if re.search(pattern, words)), "")
    if re.match(_POOL_WITH_TARGET, f"{roll.lower()} {words}"):
        advice = f"Write {roll}cs>=6 to count the dice that reach 6, or ({roll})>=6 to test the sum."
    if words.partition(" ")[0] in names:
        advice = f"Join it to the roll with + - * or /, as in {roll} + {comment.split()[0]}."
    if advice:
        raise Invalid(f"{quoted(comment)} seems to be part of the roll. {advice} For a comment, put # before it.")
    return comment


def _refuse_signs(roll: str, rest: str, words: str) -> None:
    """Modifiers, dice and arithmetic that the grammar could not take."""
    first = quoted(rest.split()[0])
    if times := re.match(r"x\s*([0-9]+)\b", words):
        raise Invalid(f"To multiply, write * in place of x: {roll}*{times[1]}. For a comment, put # before it.")
    if drop := re.match(r"d\s*([0-9]+)\b", words):
        raise Invalid(f"{first} could drop dice or add one. Write {roll}dl{drop[1]} or {roll}+d{drop[1]}.")
    if re.match(r"d?f[<>=]*[0-9]", words):
        raise Invalid(f"{first} takes failures from a count, so it must follow cs, as in 10d10cs>=7f1.")
    if roll.endswith(")") and re.match(r"(?:k[hl]?|d[hl]|cs)(?![a-z])", words):
        raise Invalid(
            f"{first} can't follow {quoted(roll)}. Write {{2d6+1d8}}kh2 to choose among dice, "
            "or {2d6, 1d8}kh1 to choose among totals."
        )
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
            f"The comment {quoted(rest.strip())} seems to hold more of the roll. Put labels in square brackets, as in "
            "1d8[slashing] + 1d6[fire], or put # before the comment."
        )
