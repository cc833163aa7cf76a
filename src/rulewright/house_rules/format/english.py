"""An expression in words."""

from collections.abc import Mapping
from typing import Any

from rulewright.common.words import listed, titled
from rulewright.expressions.nodes import ARITHMETIC, INDEX, Binary, Call, Literal, Logic, Node, Path, path_named
from rulewright.house_rules.format.terms import expression

Names = Mapping[str, str]
"""What to call some of the names in an expression."""

_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷", "%": "modulo"}
_COMPARISONS = {
    "==": "is",
    "!=": "is not",
    "<": "is under",
    "<=": "is at most",
    ">": "is over",
    ">=": "is at least",
    "has": "includes",
}
_FUNCTIONS = {
    ("len", 1): "the number of {}",
    ("sum", 1): "the sum of {}",
    ("max", 1): "the highest of {}",
    ("min", 1): "the lowest of {}",
    ("given", 1): "{} is given",
    ("first", 2): "{}, or failing that {}",
    ("among", 2): "how many of {} are among {}",
    ("distance", 2): "the inches from {} to {}",
}


def in_english(node: Node, names: Names) -> str:
    """An expression in words: `kid.ticks >= 5` is "the kid's Ticks is at least 5"."""
    match node:
        case Literal(value):
            return f"“{value}”" if isinstance(value, str) else str(value).replace("-", "−")
        case Path("", word):
            return names.get(word, word.replace("_", " "))
        case Path("outcome", field):
            return f"the {field.replace('_', ' ')}"
        case Path("options", field):
            return f"the option {titled(field)}"
        case Path(owner, field) if "." in owner:
            return f"{in_english(path_named(owner), names)}'s {titled(field)}"
        case Path(owner, field):
            return f"{names.get(owner, 'the ' + owner.replace('_', ' '))}'s {titled(field)}"
        case Call(function, (sheet, word)) if function == INDEX:
            return f"{names.get(str(sheet), f'the {sheet}')}'s chosen {in_english(word, names)}"
        case Call("if", (test, yes, *no)):
            otherwise = "".join(f", or else {in_english(each, names)}" for each in no)
            return f"{_grouped(yes, names, Call)} if {_claim(test, names)}{otherwise}"
        case Call(function, parts) if (function, len(parts)) in _FUNCTIONS:
            return _FUNCTIONS[function, len(parts)].format(*(_grouped(part, names, Binary) for part in parts))
        case Call("max" | "min" as function, parts):
            best = ("higher", "highest") if function == "max" else ("lower", "lowest")
            return f"the {best[len(parts) > 2]} of {listed(_grouped(part, names, Binary) for part in parts)}"
        case Call(_, parts):
            return f"the size of {_grouped(parts[0], names, Binary)}"
        case Logic("not", (part,)):
            return f"it is not so that {_claim(part, names)}"
        case Logic(word, parts):
            return f" {word} ".join(_claim(part, names) for part in parts)
        case Binary(sign, left, right) if sign in ARITHMETIC:
            runs_on = isinstance(left, Binary) and left.sign in ("+", "-", "*") and sign in ("+", "-")
            first = in_english(left, names) if runs_on else _grouped(left, names, (Binary, Call, Logic))
            rounded = " (rounded down)" if sign == "/" else ""
            return f"{first} {_SIGNS[sign]} {_grouped(right, names, (Binary, Call, Logic))}{rounded}"
    assert isinstance(node, Binary)
    return f"{_grouped(node.left, names, Logic)} {_COMPARISONS[node.sign]} {_grouped(node.right, names, Logic)}"


def condition_in_english(value: Any, names: Names) -> str:
    node = expression(value)
    return in_english(node, names) if isinstance(node, Logic) else _claim(node, names)


def _claim(node: Node, names: Names) -> str:
    if isinstance(node, Path):
        return f"{in_english(node, names)} is true"
    return _grouped(node, names, Logic if isinstance(node, Logic) and node.word != "not" else ())


def _grouped(node: Node, names: Names, kinds: Any) -> str:
    is_a_choice = isinstance(node, Call) and node.function in ("if", "first")
    return f"({in_english(node, names)})" if isinstance(node, kinds) or is_a_choice else in_english(node, names)
