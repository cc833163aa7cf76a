"""Reads an expression's text into a tree."""

import re
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Invalid, TooBig, at
from rulewright.common.words import quoted
from rulewright.expressions.nodes import INDEX, Binary, Call, Literal, Node, Path, path_named, paths_in, walk

MAX_LENGTH = 2_000
MAX_MEASURES = 50

_LONE_PATH = re.compile(r"(?!not$)[^\W\d]\w*(\.\w+)?")


def parse(text: Any, *place: str | int, in_a_rule: bool = False) -> Node:
    """Read an expression. Its `place` is for errors. Only a house rule has `who[stat]`."""
    if not isinstance(text, str):
        raise Invalid(f"It must be a path or a condition, as text, not {quoted(text)}.", *place)
    if len(text) > MAX_LENGTH:
        raise TooBig(f"It is longer than {MAX_LENGTH:,} characters. Shorten it.", *place)
    if _LONE_PATH.fullmatch(text):
        return path_named(text)
    from rulewright.expressions.grammar import tree_of  # slow to load

    with at(*place):
        node = tree_of(text)
    if in_a_rule:
        return node
    if any(path.owner.startswith("outcome.") for path in paths_in(node)):
        node = _within_outcomes(node)
    for each in walk(node):
        if isinstance(each, Path) and "." in each.owner:
            raise Invalid(f"{quoted(text)} has a path with two dots. A path has one, as in ID.FIELD.", *place)
        if isinstance(each, Call) and each.function == INDEX:
            raise Invalid(f"{quoted(text)} has […], which only a house rule can have. Write ID.FIELD.", *place)
    return node


def _within_outcomes(node: Node) -> Node:
    """To a question of odds, `outcome.r.total` is the field `r.total` of the outcome."""
    match node:
        case Path(owner) if owner.startswith("outcome."):
            return Path("outcome", str(node).removeprefix("outcome."))
        case Path() | Literal():
            return node
        case Binary(sign, left, right):
            return Binary(sign, _within_outcomes(left), _within_outcomes(right))
    return replace(node, parts=tuple(map(_within_outcomes, node.parts)))


def parse_measure(measure: Any) -> Node | tuple[Node, ...]:
    """An expression, or a list of them."""
    if not isinstance(measure, list | tuple):
        return parse(measure, "measure")
    if not 1 <= len(measure) <= MAX_MEASURES:
        raise Invalid(f"It must list 1 to {MAX_MEASURES} paths or conditions, not {len(measure):,}.", "measure")
    return tuple(parse(each, "measure") for each in measure)
