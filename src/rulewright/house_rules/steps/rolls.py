"""Dice notation that has expressions in it: `(who.spirit)d6 + calm`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from math import floor
from typing import Any

from rulewright.common.errors import Invalid, TooBig
from rulewright.core.schema.fields import Flag, Number
from rulewright.dice.notation.grammar import EXPLODE_LIMIT, MAX_LENGTH, read
from rulewright.expressions.nodes import INDEX, Call, paths_in, walk
from rulewright.house_rules.format.terms import expression
from rulewright.house_rules.steps.running import RULES, STORY, Frame, Read, spend
from rulewright.house_rules.steps.scope import Scope
from rulewright.house_rules.steps.telling import remark

_PIECE = re.compile(r"\[[^\]]*\]|#.*|\(|(?<![\w.])[^\W\d]\w*(?:\.\w+)*")
_OWN_NUMBER = re.compile(r"\[[^\]]*\]|#.*|@(\w+)")
_DICE = re.compile(r"\d*d(\d.*|f.*)?", re.IGNORECASE)
_COUNTS = re.compile(r"\s*[dD][\d(%fF{]")
_NEEDS_BRACKETS = re.compile(r"(?:[^\W_dD]|[^\W\d_][dD]|[).])\Z")  # after a function, a modifier or a number
_TRIAL_VALUES = (6, 1, 2, 20)
_MAX_PARENTHESES = 50
_MOST_FOR_A_ROLL = 2_400
"""Of an action's work. Notation has its own limit on one roll."""
_FUNCTIONS = ("if", "first", "len", "sum", "among", "max", "min", "distance")


def rolling(text: str, scope: Scope, purpose: str) -> Read:
    """The `roll` step."""
    try:
        filled_in = _notation(text, scope, ())
    except Invalid:  # notation has functions of these names too, and they come first
        filled_in = _notation(text, scope, _FUNCTIONS)
    who = scope.who()

    def roll(frame: Frame) -> Any:
        if (rolled := filled_in(frame)) is None:
            return None
        dice = frame[RULES].dice
        if frame[STORY] is None:
            return dice.total_of(rolled, who(frame), purpose)
        earlier = len(pools := getattr(dice, "pools", ()))
        total = dice.total_of(rolled, who(frame), purpose)
        spend(frame, min(2 * sum(pool.count for pool in pools[earlier:]) + len(rolled) // 10, _MOST_FOR_A_ROLL))
        remark(frame, lambda: f"{purpose} {total} ({rolled}).")
        return total

    return roll


def _notation(text: str, scope: Scope, functions: tuple[str, ...]) -> Read:
    """The function that gives the text to roll, with each expression as a number. It gives None if one is null."""
    if len(text) > MAX_LENGTH or text.count("(") > _MAX_PARENTHESES:
        raise TooBig(f"A roll has at most {MAX_LENGTH:,} characters and {_MAX_PARENTHESES} parentheses. Shorten it.")
    text = _OWN_NUMBER.sub(lambda found: f"(who.{found[1]})" if found[1] else found[0], text)
    template, reads, places, done = "", [], [], 0
    for start, end in _expressions_in(text, scope, functions):
        found = scope.reader(text[start:end])
        if not isinstance(found.field, Number | Flag):
            raise Invalid(f"{text[start:end]} is not a number, so it can't be part of a roll.")
        template += _escaped(text[done:start]) + "{}"
        reads.append(found.read)
        places.append((bool(_COUNTS.match(text, end)), bool(_NEEDS_BRACKETS.search(text, 0, start))))
        done = end
    template += _escaped(text[done:])
    _check(template, len(reads))
    if not reads:
        return lambda _: text

    @lru_cache(maxsize=1024)
    def written(*numbers: Any) -> str | None:
        return None if None in numbers else template.format(*map(_written, numbers, places))

    return lambda frame: written(*[each(frame) for each in reads])


def _written(value: float, place: tuple[bool, bool]) -> str:
    """A number as people would write it in a roll. A bare d66 is refused, as it may mean two dice."""
    is_count, in_brackets = place
    number = max(0, floor(value)) if is_count else floor(value)
    return f"({number})" if in_brackets or number < 0 or number in (66, 666) else str(number)


def _expressions_in(text: str, scope: Scope, functions: tuple[str, ...]) -> Iterator[tuple[int, int]]:
    """Where each name is, and each largest part in parentheses that has names and no dice."""
    own = set(re.findall(r"\blet\s+(\w+)", text))  # the notation's own names
    position = 0
    while piece := _PIECE.search(text, position):
        start, position = piece.span()
        if piece[0] == "(":
            end = _closing(text, start)
            if _is_expression(text[start:end], own, scope):
                yield start, (position := end)
        elif piece[0] in scope.sheets and text.startswith("[", position):
            yield start, (position := text.find("]", position) + 1 or len(text))
        elif piece[0] in functions and _is_expression(text[start : (end := _closing(text, position))], own, scope):
            yield start, (position := end)
        elif piece[0][0] in "[#" or piece[0] in own or text.startswith("(", position):
            continue  # a label, a comment, or one of the notation's own names and functions
        elif "." in piece[0] or piece[0] in scope.names():
            yield start, position


def _closing(text: str, start: int) -> int:
    depth = 0
    for position in range(start, len(text)):
        depth += {"(": 1, ")": -1}.get(text[position], 0)
        if depth == 0:
            return position + 1
    return len(text)


def _is_expression(text: str, own: set[str], scope: Scope) -> bool:
    try:
        paths = list(paths_in(node := expression(text)))
    except Invalid:
        return False
    if any(isinstance(it, Call) and it.function == INDEX and str(it.parts[0]) not in scope.sheets for it in walk(node)):
        return False  # the brackets are a label
    words = [word for path in paths if not path.owner for word in path.field.split("-")]
    return bool(paths) and not any(word in own or _DICE.fullmatch(word) for word in words)


def _check(template: str, holes: int) -> None:
    """Notation is sound if it reads with some numbers in it. No one number suits every place."""
    errors = []
    for number in _TRIAL_VALUES if holes else (0,):
        try:
            comment = read(template.format(*[f"({number})"] * holes), EXPLODE_LIMIT)[0].comment
        except (Invalid, TooBig) as error:
            errors.append(error)
            continue
        if holes and f"({number})" in comment:
            raise Invalid("A name in this roll is read as a comment. Join it to the dice with + or -.")
        return
    raise errors[0]


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
