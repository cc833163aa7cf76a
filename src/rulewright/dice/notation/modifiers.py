"""Reads the modifiers that follow dice or a group: `kh3`, `r<3`, `!`, `cs>=7f1`, `drop lowest`."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from rulewright.common.errors import Invalid
from rulewright.common.words import quoted
from rulewright.dice.notation import tree
from rulewright.dice.notation.comments import OF_DICE, SMALL_NUMBERS
from rulewright.dice.notation.scanner import DIGITS, Scanner
from rulewright.dice.notation.tree import Match, Modifier, Node, Number

SPELLINGS = r"(?:(?:k[hl]?|d[hl]|ro?|!|xo?|e|cs)[0-9]*|d?f[0-9]+|(?:min|max)\s*(?:-?[0-9]+|(?=\()))"
WORD_END = r"(?=$|[\s#\[()<>=*/+,;}@]|-(?![a-z])|-d[0-9%f])"
TESTS = (">=", "<=", ">", "<", "=")

_NAMES = ("kh", "kl", "k", "dh", "dl", "ro", "rr", "r", "!!", "!", "xo", "x", "e", "cs", "min", "max")
_HOW_MANY = rf"([0-9]+|{'|'.join(SMALL_NUMBERS)})\b"
_IN_WORDS = (
    rf"(?:,\s*)?(?:and\s+)?(drop|keep)[\s-]+(?:the\s+)?(?:{_HOW_MANY}\s+)?"
    rf"(highest|lowest|(?:best|top|high|worst|low)(?(2)|{OF_DICE}))\b"
    rf"(?:\s+{_HOW_MANY})?(?:\s+(?:dice|die|rolls?)\b)?"
)
_MOST_MERGED = 50


class Modifiers:
    """The modifiers of one term or group. A group has no `faces`, and those of sides yet to be rolled are empty."""

    def __init__(
        self, scanner: Scanner, start: int, faces: Sequence[int] | None, computed: Callable[[bool], Node | None]
    ) -> None:
        self.scanner, self.start, self.faces, self.computed = scanner, start, faces, computed
        self.found: list[Modifier] = []
        self.counting: tree.Counting | None = None
        self.unknowns: list[Node] = []
        self.worded = False
        self._listing = ""
        """The last reroll or explosion's word, if it named one face, as in `!5`."""

    def read(self) -> "Modifiers":
        while self.scanner.ahead and (self._keep_in_words() or self._next()):
            pass
        return self

    @property
    def text(self) -> str:
        """The term or group as it was typed, with no more spaces than it needs."""
        return (" " if self.worded else "").join(self.scanner.since(self.start).split())

    @property
    def keeps_already(self) -> bool:
        """After `4d6kh3`, words such as "drop lowest" only describe the roll."""
        return not self.worded and any(isinstance(each, tree.Keep) for each in self.found)

    def _keep_in_words(self) -> bool:
        ahead = self.scanner.ahead
        spoken = ("drop" in ahead or "keep" in ahead) and not self.counting and not self.keeps_already
        if not (words := spoken and self.scanner.take(_IN_WORDS)):
            return False
        typed = words[2] or words[4] or "1"
        count = SMALL_NUMBERS.index(typed) + 1 if typed in SMALL_NUMBERS else int(typed)
        self.found.append(tree.Keep(count, words[3] in ("highest", "best", "top", "high"), words[1] == "drop"))
        self.worded = True
        return True

    def _next(self) -> bool:
        """A word after a space counts only if it is wholly modifiers."""
        scanner = self.scanner
        if self.counting and not self.counting.failure and "f" in scanner.ahead[:2]:
            name = scanner.take(r"d?f(?=[0-9<>=]|\s*[<>=])" if scanner.spaced else "d?f(?![a-z])")
            if name:
                lowest = min(self.faces) if self.faces else 1
                self.counting = replace(self.counting, failure=self._match("f", lowest))
                return True
        if not scanner.ahead.startswith(_NAMES) or (scanner.spaced and not scanner.peek(f"{SPELLINGS}+{WORD_END}")):
            return False
        word = scanner.sign("r") if scanner.ahead.startswith("rro") else scanner.sign(*_NAMES)
        so_far = scanner.since(self.start)
        if self.counting:
            raise Invalid(f"In {quoted(so_far)}, cs must come after the other modifiers, as in 5d10!cs>=7.")
        if word == "cs":
            self.counting = tree.Counting(self._match(word, self._highest))
        elif word[0] in "kd":
            self.found.append(self._keep(word, so_far))
        elif self.faces is None:
            raise Invalid(
                f"In {quoted(so_far)}, {word} can't follow a group, which takes only kh, kl, dh, dl and cs. "
                "Put it straight after the dice, as in {1d8!, 1d6!}kh1, and multiply with *."
            )
        elif word in ("min", "max"):
            bound = self._number(signed=True)
            self.found.append(tree.Clamp(scanner.expected("a number") if bound is None else bound, word == "min"))
        else:
            self._roll_again(word)
        return True

    @property
    def _highest(self) -> int | None:
        faces = self.faces
        return None if not faces else faces[-1] if isinstance(faces, range) else max(faces)

    def _keep(self, word: str, so_far: str) -> tree.Keep:
        if word == "k" and not self.scanner.spaced and self.scanner.peek("[<>](?!=)"):
            raise Invalid(
                f"Dice are kept by rank, not by a test as after {quoted(so_far)}. Write {so_far}h3 for the highest "
                f"three, {so_far[:-1]}cs>3 to count the dice over 3, or ({so_far})>3 to test the total."
            )
        count = self._number()
        if isinstance(count, int) and count < 0:
            raise Invalid(f"{quoted(so_far)} needs a number of dice, from 0 up.")
        return tree.Keep(1 if count is None else count, highest=word[-1] != "l", drop=word[0] == "d")

    def _roll_again(self, word: str) -> None:
        rerolls, once = word[0] == "r", word[-1] == "o"
        listing = word if self.scanner.ahead[:1].isdigit() else ""
        match = self._match(word, 1 if rerolls else self._highest)
        new = tree.Reroll(match, once) if rerolls else tree.Explode(match, once, compound=word == "!!")
        last = self.found[-1] if self.found else None
        lists_faces, self._listing = listing == self._listing != "", listing
        if isinstance(last, tree.Reroll | tree.Explode) and _are_one(last, new, lists_faces):
            if len(last.match.tests) >= _MOST_MERGED:
                raise Invalid(f"At most {_MOST_MERGED} tests can be joined. Use a range, as in r<5.")
            new = replace(new, match=_joined(last.match, match))
            self.found.pop()
        known = self.faces and all(isinstance(test.number, int) for test in new.match.tests)
        if self.faces and known and not once and new.match.among(self.faces) == len(self.faces):
            verb, single = ("reroll", "ro") if rerolls else ("explode", "xo")
            raise Invalid(
                f"{quoted(self.scanner.since(self.start))} would {verb} on every face, and so never stop. "
                f"Narrow its test, or use {single} to {verb} once."
            )
        self.found.append(new)

    def _match(self, word: str, default: int | None) -> Match:
        """A modifier's test."""
        scanner, start = self.scanner, self.scanner.at
        so_far = scanner.since(self.start)
        sign = "<>" if word[0] in "rcf" and scanner.sign("!=") else scanner.sign(*TESTS)
        number = self._number(signed=bool(sign))
        if number is None:
            return scanner.expected("a number") if sign or self.faces is None else Match("=", default)
        match, test, stem = Match(sign or "=", number), scanner.text[start : scanner.at], so_far[: -len(word)].strip()
        typed = test.lstrip().lstrip("<>=!").strip()
        if word == "x" and not sign:
            raise Invalid(
                f"{so_far}{typed} could multiply or explode. "
                f"Write {stem}*{typed} for times {typed}, or {stem}!{typed} to explode on {typed}."
            )
        if word == "!" and so_far[-2].isspace() and test.startswith("= "):
            raise Invalid(f"Write {stem}!{typed} to explode on {typed}, or ({stem}) != {typed} for 'not equal'.")
        # A bare explosion is common, so a comparison after a space may well be meant for the total.
        pointless = self.faces and isinstance(number, int) and not match.among(self.faces)
        if sign and test[0].isspace() and (word[0] in "!xe" or pointless):
            sign = sign.replace("<>", "!=")
            raise Invalid(
                f"In {quoted(so_far + test)}, the test could be for {word} or for the total. Write "
                f"{so_far}{sign}{typed} to test each die, or ({so_far}) {sign} {typed} to test the total."
            )
        return match

    def _number(self, signed: bool = False) -> Number:
        """Digits, or something to work out in parentheses. None if there is neither."""
        scanner = self.scanner
        if digits := scanner.take(DIGITS):
            return int(digits[0])
        if signed and scanner.ahead.startswith("-") and (digits := scanner.take(r"-\s*([0-9]+)")):
            return -int(digits[1])
        node = self.computed(signed)
        if node is None or (value := tree.constant(node)) is not None:
            return node if node is None else value
        self.unknowns.append(node)
        return node


def _are_one(first: tree.Reroll | tree.Explode, second: tree.Reroll | tree.Explode, lists_faces: bool) -> bool:
    """Neighbouring rerolls are one. So are `ro1ro2` and `!5!6`, which list faces as other rollers do."""
    if replace(first, match=second.match) != second:
        return False
    new_face = all(test.number != second.match.number for test in first.match.tests)
    return (lists_faces and new_face) or (isinstance(first, tree.Reroll) and not first.once)


def _joined(first: Match, second: Match) -> Match:
    return replace(first, otherwise=_joined(first.otherwise, second) if first.otherwise else second)
