"""Reads an expression's text into a tree."""

import re
from typing import Any

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import quoted
from rulewright.expressions.nodes import Node, path_named

MAX_LENGTH = 2_000
MAX_MEASURES = 50

_LONE_PATH = re.compile(r"(?!not$)[^\W\d]\w*(\.\w+)?")


def parse(text: Any, where: str = "measure") -> Node:
    """Read an expression. `where` names its place in errors."""
    if not isinstance(text, str):
        raise Invalid(f"{where} must be a path or a condition, as text, not {quoted(text)}.")
    if len(text) > MAX_LENGTH:
        raise TooBig(f"{where} is longer than {MAX_LENGTH:,} characters. Shorten it.")
    if _LONE_PATH.fullmatch(text):
        return path_named(text)
    from rulewright.expressions.grammar import tree_of  # slow to load

    try:
        return tree_of(text)
    except (Invalid, TooBig) as error:
        raise type(error)(f"{where} {error}") from None


def parse_measure(measure: Any) -> Node | tuple[Node, ...]:
    """An expression, or a list of them."""
    if not isinstance(measure, list | tuple):
        return parse(measure)
    if not 1 <= len(measure) <= MAX_MEASURES:
        raise Invalid(f"measure must list 1 to {MAX_MEASURES} paths or conditions, not {len(measure):,}.")
    return tuple(parse(each) for each in measure)
