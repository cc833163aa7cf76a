"""Reads dice notation into a tree, and refuses what people would read in two ways.

    roll     = sum [comparison sum] [comment]
    sum      = product {("+" | "-") product}
    product  = factor {("*" | "/") factor}
    factor   = {"-"} (dice {modifier} | number | "(" sum ")") ["[" label "]"]

It is written by hand because spaces decide what is a modifier and what is a comment, and because loading a
parser generator would double the time that `rulewright roll` takes.
"""

import re
from collections.abc import Callable
from typing import NoReturn

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import quoted
from rulewright.dice.entering import whole_number
from rulewright.dice.notation import tree
from rulewright.dice.notation.comments import read_comment
from rulewright.dice.notation.tree import Match, Modifier, Node, Term
from rulewright.dice.pool import MAX_DICE, MAX_SIDES

MAX_LENGTH = 1_000
MAX_DEPTH = 50
EXPLODE_LIMIT = 20
MAX_EXPLODE_LIMIT = 1_000
FATE = range(-1, 2)

# One character for one, so that a place in the tidied text is the same place in what was typed.
_TIDY = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ−–×÷", "abcdefghijklmnopqrstuvwxyz--*/")
_NAME = r"kh|kl|k|dh|dl|ro|r|!!|!|xo|x|e|cs|min|max"
_MODIFIERS = r"(?:(?:k[hl]?|d[hl]|ro?|!|xo?|e|cs)[0-9]*|(?:min|max)\s*(?:-?[0-9]+|(?=\()))"
_WORD_END = r"(?=$|[\s#\[()<>=*/+]|-(?![a-z])|-d[0-9%f])"
_DICE = r"([0-9]*)\s*d\s*([0-9]+|%)"
_FATE_DICE = rf"([0-9]*)\s*d\s*(f)(?={_MODIFIERS}*{_WORD_END})"
_COMPARISON = r">=|<=|>|<|="


def read(text: object, explode_limit: object = EXPLODE_LIMIT) -> tuple[tree.Notation, int]:
    """The roll that a text means, and a checked limit for its explosions."""
    if not isinstance(text, str):
        raise Invalid(f"notation must be text of at most {MAX_LENGTH:,} characters, not {quoted(text)}.")
    if len(text) > MAX_LENGTH:
        raise TooBig(f"The notation has {len(text):,} characters, and the most is {MAX_LENGTH:,}. Shorten it.")
    if not text.isascii() and any("\ud800" <= char <= "\udfff" for char in text):
        raise Invalid("notation is not readable text: send it as UTF-8.")
    return _Parser(text.strip()).whole(), whole_number("explode_limit", explode_limit, MAX_EXPLODE_LIMIT)


class _Parser:
    def __init__(self, typed: str) -> None:
        self.typed = typed
        self.text = typed.translate(_TIDY)
        self.at = self.depth = self.dice = 0

    def peek(self, pattern: str) -> re.Match[str] | None:
        """Compiling a pattern costs more than most odds do, so none is tried at the end of the text."""
        return re.compile(pattern).match(self.text, self.at) if self.at < len(self.text) else None

    def take(self, pattern: str) -> re.Match[str] | None:
        """Move past any spaces and the pattern, if it is next."""
        found = self.peek(rf"\s*(?:{pattern})")
        if found:
            self.at = found.end()
        return found

    def expected(self, what: str) -> NoReturn:
        before, rest = self.typed[: self.at].strip(), self.typed[self.at :].strip()
        if not before:
            start = f"{quoted(rest)} is not a roll" if rest else "There is nothing to roll"
            raise Invalid(f"{start}. Start with dice or a number, such as 2d6+1, d20 or 4d6kh3.")
        found = f"not {quoted(rest)}" if rest else "but the text ends there"
        raise Invalid(f"After {quoted(before)} there must be {what}, {found}.")

    def whole(self) -> tree.Notation:
        root = self.sum()
        left = self.typed[: self.at]
        if sign := self.take(f"({_COMPARISON})"):
            if self.peek("[=<>]"):
                raise Invalid(f"{sign[1]}{self.text[self.at]} is not a comparison. Use >=, <=, >, < or =.")
            right = self.sum()
            _refuse_bare_pool(root, left, sign[1], self.typed[sign.end() : self.at].strip())
            root = tree.Chain(root, ((sign[1], right),))
        if self.peek(rf"\s*(?:{_COMPARISON})"):
            raise Invalid("A roll can have only one comparison, around the whole of it, such as 1d20+5 >= 15.")
        roll = self.typed[: self.at]
        return tree.Notation(" ".join(roll.split()), root, read_comment(roll, self.typed[self.at :]))

    def sum(self) -> Node:
        return self.chain("([+-])", self.product)

    def product(self) -> Node:
        return self.chain("([*/])", self.factor)

    def chain(self, signs: str, operand: Callable[[], Node]) -> Node:
        first, rest = operand(), []
        while sign := self.take(signs):
            rest.append((sign[1], operand()))
            if sign[1] == "/":
                _refuse_zero(rest[-1][1])
        return tree.Chain(first, tuple(rest)) if rest else first

    def factor(self) -> Node:
        negative = False
        while self.take("-"):
            negative = not negative
        node: Node
        if dice := self.take(_DICE) or ("f" in self.text and self.take(_FATE_DICE)):
            node = self.term(dice)
        elif number := self.take("[0-9]+"):
            node = int(number[0].strip())
        elif self.take(r"\("):
            node = tree.Bracketed(self.bracketed())
        else:
            self.expected("dice or a number")
        if label := self.take(r"\[([^\[\]]*)\]"):
            node = tree.Labelled(node, " ".join(self.typed[label.start(1) : label.end(1)].split()))
        elif self.peek(r"\s*\["):
            raise Invalid("A label needs its closing ], as in 1d6[fire].")
        return tree.Negated(node) if negative else node

    def bracketed(self) -> Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise TooBig(f"Parentheses can nest {MAX_DEPTH} deep at most. Remove some.")
        inner = self.sum()
        if self.peek(rf"\s*(?:{_COMPARISON})"):
            raise Invalid("A comparison goes around the whole roll, outside any parentheses: (2d6+1) >= 8.")
        if not self.take(r"\)"):
            self.expected("a closing )")
        self.depth -= 1
        return inner

    def term(self, dice: re.Match[str]) -> Term:
        start, count = dice.start(1), int(dice[1] or 1)
        sides = 100 if dice[2] == "%" else 3 if dice[2] == "f" else int(dice[2])
        self.dice += count
        if sides == 0:
            raise Invalid("A die needs at least 1 side, as in d6.")
        if sides > MAX_SIDES:
            raise TooBig(f"A die can have at most {MAX_SIDES:,} sides. Use a smaller one.")
        if self.dice > MAX_DICE:
            raise TooBig(f"A roll can have at most {MAX_DICE:,} dice. Roll fewer.")
        faces = FATE if dice[2] == "f" else range(1, sides + 1)
        modifiers: list[Modifier] = []
        counting = None
        while name := self.modifier_name():
            so_far = self.typed[start : self.at]
            if counting:
                raise Invalid(f"In {quoted(so_far)}, cs must come after the other modifiers, as in 5d10!cs>=7.")
            if name[1] == "cs":
                counting = self.match("cs", so_far, faces, faces[-1])
            else:
                modifiers.append(self.modifier(name[1], so_far, faces))
        return Term("".join(self.typed[start : self.at].split()), count, faces, tuple(modifiers), counting)

    def modifier_name(self) -> re.Match[str] | None:
        """A word after a space counts only if it is wholly modifiers."""
        if self.text[self.at : self.at + 1].isspace() and not self.peek(rf"\s+{_MODIFIERS}+{_WORD_END}"):
            return None
        return self.take(f"({_NAME})")

    def modifier(self, name: str, so_far: str, faces: range) -> Modifier:
        if name in ("min", "max"):
            bound = self.number(signed=True)
            return tree.Clamp(self.expected("a number") if bound is None else bound, name == "min")
        if name[0] in "kd":
            count = self.number()
            if count is not None and count < 0:
                raise Invalid(f"{quoted(so_far)} needs a number of dice, from 0 up.")
            return tree.Keep(1 if count is None else count, highest=name[-1] != "l", drop=name[0] == "d")
        rerolls, once = name[0] == "r", name[-1] == "o"
        match = self.match(name, so_far, faces, 1 if rerolls else faces[-1])
        if not once and match.among(faces) == len(faces):
            verb, single = ("reroll", "ro") if rerolls else ("explode", "xo")
            raise Invalid(
                f"{quoted(so_far)} would {verb} on every face, and so never stop. "
                f"Narrow its test, or use {single} to {verb} once."
            )
        return tree.Reroll(match, once) if rerolls else tree.Explode(match, once, compound=name == "!!")

    def match(self, name: str, so_far: str, faces: range, default: int) -> Match:
        """A modifier's test."""
        start = self.at
        sign = self.take(f"({_COMPARISON})")
        number = self.number(signed=bool(sign))
        if number is None:
            return self.expected("a number") if sign else Match("=", default)
        match, test = Match(sign[1] if sign else "=", number), self.text[start : self.at]
        stem = so_far[: -len(name)].strip()
        if name == "x" and not sign:
            raise Invalid(
                f"{so_far.strip()}{number} could multiply or explode. "
                f"Write {stem}*{number} for times {number}, or {stem}!{number} to explode on {number}."
            )
        if name == "!" and so_far[-2].isspace() and test.startswith("= "):
            raise Invalid(
                f"There is no 'not equal'. Write {stem}!{number} to explode on {number}, or ({stem})={number}."
            )
        # A bare explosion is common, so a comparison after a space may well be meant for the total.
        if sign and test[0].isspace() and (name[0] in "!xe" or not match.among(faces)):
            raise Invalid(
                f"In {quoted(so_far + test)}, the test could be for {name} or for the total. Write "
                f"{so_far}{sign[1]}{number} to test each die, or ({so_far}) {sign[1]} {number} to test the total."
            )
        return match

    def number(self, signed: bool = False) -> int | None:
        """A modifier's number, which may be a constant in parentheses."""
        if digits := self.take(r"(-?)\s*([0-9]+)" if signed else "()([0-9]+)"):
            return int(digits[1] + digits[2])
        if self.take(r"\((?=[-(\s]*d?[0-9])"):
            return tree.evaluate(self.bracketed(), _not_constant)
        return None


def _not_constant(term: Term) -> int:
    raise Invalid(f"A modifier's number must be a constant, such as (2+1), so it can't hold {quoted(term.text)}.")


def _refuse_zero(divisor: Node) -> None:
    """A constant 0 is wrong whatever the dice show, so nobody is asked to roll them."""
    try:
        value = tree.evaluate(divisor, _not_constant)
    except Invalid:
        return
    if value == 0:
        raise Invalid("This roll divides by 0. Change what follows the /.")


def _refuse_bare_pool(left: Node, typed: str, sign: str, right: str) -> None:
    term = left.inner if isinstance(left, tree.Labelled) else left
    if isinstance(term, Term) and term.count > 1 and not term.modifiers and not term.counting:
        signs = [sign + "=", sign] if sign in "<>" else [sign]
        counts = " or ".join(f"{term.text}cs{each}{right if right.isdigit() else f'({right})'}" for each in signs)
        raise Invalid(
            f"Dice rollers disagree about {typed}{sign}{right}: some count dice and some compare the sum. "
            f"Write {counts} to count matching dice, or ({typed}){sign}{right} to compare the sum."
        )
