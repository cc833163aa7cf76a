"""Where a file has expressions: on their own, and in braces among text."""

import re
from collections.abc import Iterator
from typing import Any

from rulewright.common.errors import Invalid
from rulewright.expressions.nodes import Literal, Node, Path
from rulewright.expressions.parsing import parse

BRACES = re.compile(r"\{\{|\}\}|\{([^{}]*)\}|[{}]")


def expression(value: Any) -> Node:
    """An expression as a file gives it: text, or a plain number or flag."""
    if isinstance(value, bool):
        return Path("", "true" if value else "false")
    return parse(value, in_a_rule=True) if isinstance(value, str) else Literal(value)


def pieces(template: str) -> Iterator[str | Node]:
    """The text and the expressions of a `tell`, in order. A brace written twice is itself."""
    done = 0
    for found in BRACES.finditer(template):
        if len(found[0]) == 1:
            raise Invalid(f"It has a {found[0]} with no partner. For the brace itself, write {found[0] * 2}.")
        yield template[done : found.start()]
        yield found[0][0] if found[1] is None else expression(found[1])
        done = found.end()
    yield template[done:]
