"""Reads an expression's text into a tree."""

import re
from typing import Any

from rulewright.common.errors import Invalid, TooBig, at
from rulewright.common.words import quoted
from rulewright.expressions.nodes import Node, path_named

MAX_LENGTH = 2_000
MAX_MEASURES = 50

_LONE_PATH = re.compile(r"(?!not$)[^\W\d]\w*(\.\w+)?")


def parse(text: Any, *place: str | int) -> Node:
    """Read an expression. Its `place` is for errors."""
    if not isinstance(text, str):
        raise Invalid(f"It must be a path or a condition, as text, not {quoted(text)}.", *place)
    if len(text) > MAX_LENGTH:
        raise TooBig(f"It is longer than {MAX_LENGTH:,} characters. Shorten it.", *place)
    if _LONE_PATH.fullmatch(text):
        return path_named(text)
    from rulewright.expressions.grammar import tree_of  # slow to load

    with at(*place):
        return tree_of(text)


def parse_measure(measure: Any) -> Node | tuple[Node, ...]:
    """An expression, or a list of them."""
    if not isinstance(measure, list | tuple):
        return parse(measure, "measure")
    if not 1 <= len(measure) <= MAX_MEASURES:
        raise Invalid(f"It must list 1 to {MAX_MEASURES} paths or conditions, not {len(measure):,}.", "measure")
    return tuple(parse(each, "measure") for each in measure)
