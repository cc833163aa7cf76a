"""A place in a text of notation, and the ways to look ahead and move on."""

import re
from typing import NoReturn

from rulewright.common.errors import Invalid
from rulewright.common.words import quoted

# One character for one, so that a place in the tidied text is the same place in what was typed.
_TIDY = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ−–×÷", "abcdefghijklmnopqrstuvwxyz--*/")

DIGITS = re.compile("[0-9]+")
WORD = re.compile("[a-z_][a-z0-9_]*")


class Scanner:
    """Spaces before a sign or a pattern are skipped, but only if it is found."""

    def __init__(self, typed: str) -> None:
        self.typed = typed
        self.text = typed.translate(_TIDY)
        self.at = 0

    @property
    def ahead(self) -> str:
        """The rest of the text, from its next character that isn't a space."""
        return self.text[self.at :].lstrip()

    @property
    def spaced(self) -> bool:
        return self.text[self.at : self.at + 1].isspace()

    def since(self, start: int) -> str:
        return self.typed[start : self.at].strip()

    def sign(self, *signs: str) -> str:
        """Move past the first of these that is next, and give it, or else ""."""
        ahead = self.ahead
        if not ahead.startswith(signs):
            return ""
        found = next(filter(ahead.startswith, signs))
        self.at = len(self.text) - len(ahead) + len(found)
        return found

    def peek(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        """Patterns that most rolls don't need come as text, since compiling one costs more than most odds do."""
        ahead = self.ahead
        return re.compile(pattern).match(self.text, len(self.text) - len(ahead)) if ahead else None

    def take(self, pattern: re.Pattern[str] | str) -> re.Match[str] | None:
        found = self.peek(pattern)
        if found:
            self.at = found.end()
        return found

    def need(self, sign: str, what: str) -> None:
        if not self.sign(sign):
            self.expected(what)

    def expected(self, what: str) -> NoReturn:
        before, rest = self.since(0), self.typed[self.at :].strip()
        if not before:
            start = f"{quoted(rest)} is not a roll" if rest else "There is nothing to roll"
            raise Invalid(f"{start}. Start with dice or a number, such as 2d6+1, d20 or 4d6kh3.")
        found = f"not {quoted(rest)}" if rest else "but the text ends there"
        raise Invalid(f"After {quoted(before)} there must be {what}, {found}.")
