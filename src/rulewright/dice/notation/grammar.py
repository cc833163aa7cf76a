"""Reads dice notation into a tree, and refuses what people would read in two ways.

    text     = roll [comment]
    roll     = "let" name "=" roll ";" roll | sum [comparison sum]
    sum      = product {("+" | "-") product}
    product  = factor {("*" | "/") factor}
    factor   = {"-"} (dice {modifier} | group {modifier} | value) ["[" label "]"]
    dice     = [value] "d" (number | "%" | "F" | "(" roll ")" | "{" faces "}")
    group    = "{" rolls "}" | "(" roll "," rolls ")" | "repeat(" roll "," roll ")"
    value    = number | name | "@" name | "(" roll ")" | ("max" | "min" | "abs" | "if") "(" rolls ")"

It is written by hand because spaces decide what is a modifier and what is a comment, and because loading a
parser generator would double the time that `rulewright roll` takes.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.plain_data import from_numpy
from rulewright.common.words import did_you_mean, hint, quoted
from rulewright.dice.entering import whole_number
from rulewright.dice.notation import other_rollers, tree
from rulewright.dice.notation.comments import read_comment
from rulewright.dice.notation.modifiers import SPELLINGS, TESTS, WORD_END, Modifiers
from rulewright.dice.notation.scanner import DIGITS, WORD, Scanner
from rulewright.dice.notation.tree import Node, Term
from rulewright.dice.pool import MAX_LISTED_FACES

MAX_LENGTH = 1_000
MAX_DEPTH = 50
EXPLODE_LIMIT = 20
MAX_EXPLODE_LIMIT = 1_000
FATE = range(-1, 2)

_SIDES = re.compile(r"d(?:\s*([0-9]+|%)|(?=[({@]))")
_FATE_SIDES = rf"d\s*(f)(?={SPELLINGS}*{WORD_END})"
_ADVANTAGE = r"(?:with\s+)?(?:(adv)(?:antage)?|dis(?:adv(?:antage)?)?)(?![\w'’]|-[a-z])"
_FUNCTIONS = {"max": "max(1d8, 1d6)", "min": "min(1d8, 1d6)", "abs": "abs(1d6-1d6)", "if": "if(1d20 >= 11, 2d6, 0)"}
_FUNCTIONS["repeat"] = "repeat(4d6kh3, 6)"
_COMPARISONS = (*TESTS, "!=")

Values = Mapping[str, object]
"""What each `@name` stands for. Only whole numbers and texts of notation can be used."""


def read(
    text: object, explode_limit: object = EXPLODE_LIMIT, values: Values | None = None
) -> tuple[tree.Notation, int]:
    """The roll that a text means, and a checked limit for its explosions."""
    if not isinstance(text, str):
        raise Invalid(f"notation must be text of at most {MAX_LENGTH:,} characters, not {quoted(text)}.")
    notation = _parse(text, values) if values and "@" in text else _remembered(text)
    return notation, whole_number("explode_limit", explode_limit, MAX_EXPLODE_LIMIT)


def _parse(text: str, values: Values | None = None) -> tree.Notation:
    if len(text) > MAX_LENGTH:
        raise TooBig(f"The notation has {len(text):,} characters, and the most is {MAX_LENGTH:,}. Shorten it.")
    if not text.isascii() and any("\ud800" <= char <= "\udfff" for char in text):
        raise Invalid("notation is not readable text: send it as UTF-8.")
    try:
        return _Parser(text.strip(), values or {}).whole()
    except Invalid as error:
        raise Invalid(other_rollers.advice(text.strip()) or str(error)) from None


_remembered = lru_cache(maxsize=512)(_parse)


class _Parser(Scanner):
    def __init__(self, typed: str, values: Values) -> None:
        super().__init__(typed)
        plain = {name.lower(): from_numpy(value) for name, value in values.items()}
        self.values = {name: value for name, value in plain.items() if type(value) in (int, str)}
        self.names: list[str] = []
        self.ever_named: set[str] = set()
        self.depth = self.dice = self.terms = 0
        self.repeats = 1
        """The most that anything read so far is repeated."""
        self.length = len(typed)
        """With the texts of its `@names`."""

    def whole(self) -> tree.Notation:
        root = self.roll()
        roll, names = self.typed[: self.at], {*self.ever_named, *(f"@{name}" for name in self.values)}
        return tree.Notation(" ".join(roll.split()), root, read_comment(roll, self.typed[self.at :], names))

    def roll(self, sums_are_meant: bool = False) -> Node:
        if self.ahead.startswith("let") and self.take(r"let\b"):
            return self.let()
        start, left = self.at, self.chain("+-")
        left_end = self.at
        if not (sign := self.sign(*_COMPARISONS)):
            if sums_are_meant:
                other_rollers.refuse_exploding_test(left)
            return left
        if self.text[self.at :].startswith(("=", "<", ">")):
            raise Invalid(f"{sign}{self.text[self.at]} is not a comparison. Use >=, <=, >, <, = or !=.")
        right_start, right = self.at, self.chain("+-")
        if self.ahead.startswith(_COMPARISONS):
            raise Invalid("Only one comparison can stand in a row. Put each in parentheses, as in (1d20+5 >= 15).")
        if not sums_are_meant:
            typed = (self.typed[start:left_end].strip(), sign, self.since(right_start))
            spaced = self.text[left_end].isspace()
            other_rollers.refuse_bare_pool(
                left, tree.constant(right), typed, spaced, nested=self.ahead.startswith((")", ","))
            )
        return tree.Chain(left, ((sign.replace("!=", "<>"), right),))

    def let(self) -> Node:
        word = self.peek(WORD) or self.expected("a name, as in let a = 1d6; a*a")
        name = word[0]
        if name in ("d", "let", *_FUNCTIONS) or self.peek(_SIDES) or self.peek(_FATE_SIDES):
            raise Invalid(f"{quoted(name)} already means something, so it can't be a name. Use another, such as a.")
        self.at = word.end()
        self.need("=", "=, as in let a = 1d6; a*a")
        self.deeper(1)
        value = self.roll()
        self.need(";", "a ; and then the roll, as in let a = 1d6; a*a")
        self.names.append(name)
        self.ever_named.add(name)
        body = self.roll()
        self.names.pop()
        self.deeper(-1)
        return tree.Let(name, value, body)

    def chain(self, signs: str) -> Node:
        """A sum of products, or a product of factors."""
        first, rest = self.chain("*/") if signs == "+-" else self.factor(), []
        while sign := self.sign(*signs):
            rest.append((sign, self.chain("*/") if signs == "+-" else self.factor()))
            if sign == "/" and tree.constant(rest[-1][1]) == 0:  # nobody is asked to roll for that
                raise Invalid("This roll divides by 0. Change what follows the /.")
        return tree.Chain(first, tuple(rest)) if rest else first

    def factor(self) -> Node:
        negative = False
        while self.sign("-"):
            negative = not negative
        start = self.at
        node = 1 if self.sides_ahead() else self.value(start)
        if not isinstance(node, tree.RollGroup) and (sides := self.sides_ahead()):
            node = self.term(start, node, sides)
        if self.ahead.startswith("["):
            if not (label := self.take(r"\[([^\[\]]*)\]")):
                raise Invalid("A label needs its closing ], as in 1d6[fire].")
            node = tree.Labelled(node, " ".join(self.typed[label.start(1) : label.end(1)].split()))
        return tree.Negated(node) if negative else node

    def sides_ahead(self) -> re.Match[str] | None:
        if not self.ahead.startswith("d"):
            return None
        return self.peek(_SIDES) or self.peek(_FATE_SIDES)

    def value(self, start: int) -> Node:
        if number := self.take(DIGITS):
            return int(number[0])
        if self.sign("@"):
            return self.sheet_value()
        if opening := self.sign("(", "{"):
            items = self.rolls(")" if opening == "(" else "}")
            return tree.Bracketed(items[0]) if opening == "(" and len(items) == 1 else self.group(start, items)
        word = self.peek(WORD)
        if word and word[0] in self.names:
            self.at = word.end()
            return tree.Name(word[0])
        if word and word[0] in _FUNCTIONS and self.text[word.end() :].lstrip().startswith("("):
            self.at = self.text.index("(", word.end()) + 1
            return self.call(start, word[0])
        if word and (self.names or self.text[word.end() :].startswith("(")):
            raise Invalid(
                f"There is no name or function {quoted(word[0])}. {hint(word[0], [*self.names, *_FUNCTIONS])}"
            )
        return self.expected("dice or a number")

    def rolls(self, closing: str, first_is_test: bool = False) -> list[Node]:
        self.deeper(1)
        items = [self.roll(sums_are_meant=first_is_test)]
        while self.sign(","):
            items.append(self.roll())
        self.need(closing, f"a closing {closing}")
        self.deeper(-1)
        return items

    def deeper(self, change: int) -> None:
        self.depth += change
        if self.depth > MAX_DEPTH:
            raise TooBig(f"Parentheses, groups and names can nest {MAX_DEPTH} deep at most. Remove some.")

    def call(self, start: int, function: str) -> Node:
        dice, outer_repeats, self.repeats = self.dice, self.repeats, 1
        parts = self.rolls(")", first_is_test=function == "if")
        wanted = {"abs": 1, "repeat": 2, "if": 3}.get(function, max(len(parts), 2))
        if len(parts) != wanted:
            pool = " For the highest or lowest die of a pool, write 3d6kh1 or 3d6kl1." if function[0] == "m" else ""
            raise Invalid(f"{quoted(self.since(start))} needs its parts as in {_FUNCTIONS[function]}.{pool}")
        times = tree.constant(parts[1]) if function == "repeat" else 1
        if times is not None and times < 0:
            raise Invalid(f"repeat needs a number of times from 0 up, as in {_FUNCTIONS[function]}.")
        if function == "repeat" and isinstance(parts[0], int) and times is None:
            raise Invalid(f"repeat takes the roll first and the number of times second, as in {_FUNCTIONS[function]}.")
        self.repeats = max(outer_repeats, tree.checked_repeats(self.repeats * (times or 1)))
        self.dice = tree.checked_count(dice + (self.dice - dice) * (times or 1))
        if function == "repeat":
            return self.group(start, parts[:1], parts[1] if times is None else times)
        return tree.If(*parts) if function == "if" else tree.FunctionCall(function, tuple(parts))

    def group(self, start: int, items: list[Node], times: Node | None = None) -> Node:
        read = Modifiers(self, start, None, self.modifier_number).read()
        keeps = tuple(each for each in read.found if isinstance(each, tree.Keep))
        of_dice = False
        if len(items) == 1 and times is None and (keeps or read.counting):
            terms = other_rollers.pooled_terms(items[0], read.text)
            items, of_dice = terms or items, bool(terms)
        unknowns = read.unknowns if times is None or isinstance(times, int) else [times, *read.unknowns]
        return tree.RollGroup(read.text, tuple(items), times, keeps, read.counting, of_dice, tuple(unknowns))

    def term(self, start: int, counted: Node, found: re.Match[str]) -> Term:
        self.at = found.end()
        count, (faces, sides) = tree.constant(counted), self.faces(found[1])
        read = Modifiers(self, start, faces, self.modifier_number).read()
        spoken = ("adv" in self.ahead or "dis" in self.ahead) and self.spaced and not read.keeps_already
        if words := spoken and self.take(_ADVANTAGE):
            if (
                count != 1
                or read.counting
                or not all(isinstance(each, tree.Reroll | tree.Clamp) for each in read.found)
            ):
                raise Invalid("Advantage is for one plain die, as in 1d20 adv. Or keep a die: 2d20kh1 or 2d20kl1.")
            if faces != range(1, 21) and re.search(r"d20(?![0-9])", self.text[:start]):
                raise Invalid(
                    "It is not clear which die is rolled twice. Say so straight after the d20, as in 1d20 adv + 1d4, "
                    "or keep one of the others, as in 1d20 + 2d4kh1."
                )
            count, read.worded = 2, True
            read.found.append(tree.Keep(1, highest=bool(words[1]), drop=False))
        if read.counting and (count, faces) == (1, range(1, 21)):
            other_rollers.refuse_critical_range(read.text, self.ahead)
        count = None if count is None else max(count, 0)
        self.dice = tree.checked_count(self.dice + (count or 0))
        self.terms += 1
        unknowns = (*([counted] if count is None else []), *([] if sides is None else [sides]), *read.unknowns)
        number = counted if count is None else count
        return Term(read.text, number, faces, tuple(read.found), read.counting, sides, unknowns)

    def faces(self, typed: str | None) -> tuple[Sequence[int], Node | None]:
        """A die's faces, or else what its sides are to be worked out from."""
        if typed:
            return FATE if typed == "f" else tree.numbered(100 if typed == "%" else int(typed)), None
        if not self.sign("{"):
            sides = self.sheet_value() if self.sign("@") else self.bracketed()
            known = tree.constant(sides)
            return ((), sides) if known is None else (tree.numbered(known), None)
        faces: list[int] = []
        while not faces or self.sign(","):
            run = self.take(r"([-+]?[0-9]+)(?:\s*\.\.\s*([-+]?[0-9]+))?") or self.expected("a face, as in 3d{0,0,1,2}")
            low, high = sorted((int(run[1]), int(run[2] or run[1])))
            if len(faces) + high - low >= MAX_LISTED_FACES:
                raise TooBig(f"A die can list at most {MAX_LISTED_FACES:,} faces. Use fewer.")
            faces += range(low, high + 1)
        self.need("}", "a comma or a closing }, as in 3d{0,0,1,2}")
        return tuple(faces), None

    def bracketed(self) -> Node:
        self.sign("(")
        first, *others = self.rolls(")")
        if others:
            raise Invalid(f"The last parentheses of {quoted(self.since(0))} must hold one number, not a list.")
        return tree.Bracketed(first)

    def modifier_number(self, after_sign: bool) -> Node | None:
        """A modifier's number that is more than digits. After a space, words in parentheses are a comment."""
        terms, start, ahead = self.terms, self.at, self.ahead
        inside = ahead.lstrip("-( ")
        word = WORD.match(inside)
        calls = inside.startswith(tuple(f"{function}(" for function in _FUNCTIONS))
        meant = not word or calls or word[0] in self.names or _SIDES.match(word[0])
        if ahead.startswith("(") and (after_sign or not self.spaced or (meant and self.peek(r"[-(\s]*[\w@]"))):
            node = self.bracketed()
        elif ahead.startswith("@") and (after_sign or not self.spaced):
            self.sign("@")
            node = self.sheet_value()
        elif after_sign and word and ahead.startswith(word[0]) and word[0] in self.names:
            node = self.value(start)
        else:
            return None
        if self.terms > terms:
            raise Invalid(
                f"A modifier's number must be a constant or a name, so it can't hold dice. "
                f"Roll them first, as in let a = {self.since(start).removeprefix('(').removesuffix(')')}; 2d10cs<(a)."
            )
        return node

    def sheet_value(self) -> Node:
        """What follows an `@`: a number from the sheet, or a text such as a weapon's damage."""
        found = self.take(r"\{([^{}]*)\}|(\w+(?:\.\w+)*)") or self.expected("a name from your sheet, as in @feet")
        name = (found[1] or found[2] or "").lower()
        if not self.values:
            raise Invalid(f"@{name} reads your own sheet, and there is none here. Write the number in its place.")
        if name not in self.values:
            numbers = [f"@{each}" for each, value in self.values.items() if isinstance(value, int)]
            advice = did_you_mean(f"@{name}", (f"@{each}" for each in self.values)) or hint(f"@{name}", numbers)
            raise Invalid(f"Your sheet has no number called @{name}. {advice}")
        value = self.values[name]
        if isinstance(value, int):
            return tree.Labelled(value, name)
        self.length += len(str(value))
        if self.length > MAX_LENGTH:
            raise TooBig(f"With the text of @{name}, the notation is over {MAX_LENGTH:,} characters. Shorten it.")
        inner = _Parser(str(value).strip(), {each: n for each, n in self.values.items() if isinstance(n, int)})
        inner.depth, inner.dice, inner.terms = self.depth + 1, self.dice, self.terms
        try:
            root = inner.whole().root
        except Invalid:
            raise Invalid(f"@{name} on your sheet is neither a number nor a roll.") from None
        self.dice, self.terms = inner.dice, inner.terms
        return tree.Labelled(tree.Bracketed(root), name)
