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

SMALL_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_N = rf"(?:[0-9]+|{'|'.join(SMALL_NUMBERS)})"
_FACE = r"(?:[0-9]+'?s?|ones?|twos?|sixes|tens)"
_START = r"^\W*(?:(?:and|then|with|but)\s+)?"
_END = r"(?:highest|lowest|best|worst|higher|lower|high|low|top|bottom)"
OF_DICE = rf"(?!\s+(?!(?:dice|die|rolls?|of|for|to|on|vs|plus|minus|drop|keep|{_N})\b)\w)"
"""After "keep high", what shows that dice are meant, and not the high ground."""
_SOME = rf"\w*[\s-]+(?:the\s+)?(?:{_N}\s+)?"
_TAKE, _LEAVE = f"(?:keep|tak[ei]){_SOME}", f"(?:drop|discard|remov|ignor|without|w/o|minus|less){_SOME}"
_NOT_THE_NOUN = r"(?<!an )(?<!gain )(?<!take )(?<!for )(?<!the )(?<!no )"

_KEEPS_HIGH, _KEEPS_LOW = r"k(?![le])|dl|\badv", r"kl|dh|\bdis"
_KEEPS, _EXPLODES, _COUNTS = f"{_KEEPS_HIGH}|{_KEEPS_LOW}", r"!|[0-9f]\s*[ex]", "cs"
_HOW_TO_KEEP = "To keep or drop dice, say so straight after them, as in 4d6kh3+1, 4d6dl1+1 or 4d6 drop lowest + 1."
_HOW_TO_ADVANTAGE = "Advantage goes straight after the die, as in 1d20 adv + 5, 2d20kh1+5 or 2d20kl1+5."

# Words that belong in the roll; the sign that the roll has it already, so that they only describe it; and the advice.
_ROLL_IN_WORDS = (
    (
        rf"\b(?:plus|minus)\s+{_N}\b|{_START}(?:plus|minus)\b"
        rf"|{_START}(?:add|subtract|less|bonus|penalty|mod|modifier)\s+(?:of\s+)?{_N}\b|^and\s+{_N}\W*$",
        "",
        "Add and subtract with + and -, as in 2d6+3.",
    ),
    (
        rf"{_START}(?:times|over|(?:multipl|divid)\w*(?:\s+(?:it|that))?(?:\s+by|\s+in)?)\s+(?:{_N}|half)\b",
        "",
        "Multiply and divide with * and /, as in (2d6+3)*2.",
    ),
    (rf"{_START}(?:half|halved?)(?:\s+damage)?\W*$", "/", "Multiply and divide with * and /, as in (2d6+3)/2."),
    (rf"{_START}(?:doubled?|tripled?)(?:\s+damage)?\W*$", r"\*", "Multiply and divide with * and /, as in (2d6+3)*2."),
    (
        rf"{_START}(?:twice|thrice|{_N}\s+times|repeat(?:ed)?\s+{_N})\b",
        "repeat",
        "To roll again, write repeat(2d6, 3).",
    ),
    (
        rf"{_START}(?:ie|open[\s-]ended|(?:eight|nine|ten)[\s-]again)\b|^(?:exp|aces|[0-9]+again)$"
        rf"|{_START}(?:explod|compound|penetrat|acing)\w*(?:\s+dice|\s+(?:on\s+)?{_FACE}\b.*)?(?:\W*$|\s+for\b)",
        _EXPLODES,
        "To explode dice, put ! straight after them, as in 3d6! or 5d10!>=9.",
    ),
    (
        rf"\bre-?roll(?:ing)?\s+(?:\w+\s+)?{_FACE}\b|{_START}rote\W*$",
        r"[0-9f!]\s*r",
        "To reroll dice, put r or ro straight after them, as in 2d6r1 or 2d6ro<=2.",
    ),
    (rf"\b(?:{_TAKE}highest|{_LEAVE}lowest)\b", _KEEPS_HIGH, _HOW_TO_KEEP),
    (rf"\b(?:{_TAKE}lowest|{_LEAVE}highest)\b", _KEEPS_LOW, _HOW_TO_KEEP),
    (
        rf"\b(?:{_TAKE}|{_LEAVE}){_END}\b{OF_DICE}"
        rf"|{_START}(?:(?:keep|drop)\s+{_N}\b|{_END}(?:\s+{_N}\b|(?<=st)(?:\s+die)?\W*$))",
        _KEEPS,
        _HOW_TO_KEEP,
    ),
    (r"^(?:[hl]|high|low|keep|drop)$", _KEEPS, "To keep or drop dice, write 2d20kh1, 2d20kl1 or 4d6dl1."),
    (rf"\badv(?![\w'’-])|{_NOT_THE_NOUN}\badvantage\b", _KEEPS_HIGH, _HOW_TO_ADVANTAGE),
    (rf"\bdis(?:adv)?(?![\w'’-])|{_NOT_THE_NOUN}\bdisadvantage\b", _KEEPS_LOW, _HOW_TO_ADVANTAGE),
    (
        rf"{_START}(?:min|max|minimum|maximum|at least|at most)\s+(?:of\s+)?{_N}\b",
        "min|max",
        "Write max(1d4-2, 1) for a total of at least 1, min(…) for at most, or 3d6min2 for each die.",
    ),
    (
        rf"{_START}(?:count(?:ing)?\s+(?:{_FACE}|successes|hits)\b|(?:successes|hits)\s+on\s+{_N}\b|successes\W*$)",
        _COUNTS,
        "To count dice, write 5d10cs>=7.",
    ),
    (rf"{_START}(?:unique|no\s+(?:repeats|duplicates))\W*$", "", "Dice can't be made to differ."),
    (r"^[0-9]+x$", "", "Write repeat(2d6, 3) to roll three times, or 2d6*3 to multiply."),
    (r"^(?:(?:fudge|fate|\w+-sided)\s+)?dice$", "d", "Dice are written as 3d6 or 4dF."),
    (rf"^(?:above|below|under)\s+{_N}$", "[<>]", "Write (2d6) < 7 to test the total, or 2d6cs<4 to count dice."),
    (
        rf"{_START}round(?:ed|ing)?\s+up\b{OF_DICE}",
        r"\+\s*[0-9]+\)\s*/",
        "Division rounds down. To round a half up, write (2d6+1)/2.",
    ),
    (r"^squared$", r"\*", "To use one roll twice, write let a = 2d6; a*a."),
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
    advice = _advice(roll, words)
    if re.match(_POOL_WITH_TARGET, f"{roll.lower()} {words}"):
        advice = f"Write {roll}cs>=6 to count the dice that reach 6, or ({roll})>=6 to test the sum."
    if words.partition(" ")[0] in names:
        advice = f"Join it to the roll with + - * or /, as in {roll} + {comment.split()[0]}."
    if advice:
        raise Invalid(f"{quoted(comment)} seems to be part of the roll. {advice} For a comment, put # before it.")
    return comment


def _advice(roll: str, words: str) -> str:
    """How to write what the words ask for, unless the roll does it already, as in `2d20kh1+5 with advantage`."""
    bare = re.sub(r"\[[^\]]*\]|@[\w.]+", "", roll.lower())
    for pattern, done, advice in _ROLL_IN_WORDS:
        if re.search(pattern, words) and not (done and re.search(done, bare) and _may_describe(bare, words)):
            return advice
    return ""


def _may_describe(roll: str, words: str) -> bool:
    """Only when it is clear which dice are meant, and the words bring no number of their own."""
    named = re.findall(rf"\b({_N})(?:'?e?s)?\b", words)
    numbers = {each if each.isdigit() else str(SMALL_NUMBERS.index(each) + 1) for each in named}
    _, *after_dice = re.split(r"(?<![a-z])d(?:[0-9]+|[f%({])", roll)
    return len(after_dice) == 1 and numbers <= set(re.findall("[0-9]+", after_dice[0]))


def _refuse_signs(roll: str, rest: str, words: str) -> None:
    """Modifiers, dice and arithmetic that the grammar could not take."""
    first = quoted(rest.split()[0])
    if times := re.match(r"x\s*([0-9]+)\b", words):
        raise Invalid(f"To multiply, write * in place of x: {roll}*{times[1]}. For a comment, put # before it.")
    if drop := re.match(r"d\s*([0-9]+)\b", words):
        raise Invalid(
            f"{first} could drop dice or add one. Write {roll}dl{drop[1]} or {roll}+d{drop[1]}, "
            f"or ({roll})d{drop[1]} to roll that many dice."
        )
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
