"""The language of measures, conditions and house-rule steps: `ann.gold - bo.gold >= 3 and not ann.mood == glum`."""

from rulewright.expressions.bounds import bounds
from rulewright.expressions.nodes import (
    INDEX,
    Binary,
    Call,
    Literal,
    Logic,
    Node,
    Path,
    owned_by,
    path_named,
    paths_in,
    uses,
    walk,
)
from rulewright.expressions.parsing import parse, parse_measure
from rulewright.expressions.readers import Lacking, Lookup, Reader, condition, of_number, reader

__all__ = [
    "INDEX",
    "Binary",
    "Call",
    "Lacking",
    "Literal",
    "Logic",
    "Lookup",
    "Node",
    "Path",
    "Reader",
    "bounds",
    "condition",
    "of_number",
    "owned_by",
    "parse",
    "parse_measure",
    "path_named",
    "paths_in",
    "reader",
    "uses",
    "walk",
]
