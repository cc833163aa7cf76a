"""The grammar of expressions. Loading this builds Lark's tables, which takes longer than most questions do."""

import re
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from lark import Lark, UnexpectedInput

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import quoted
from rulewright.expressions.nodes import ARITHMETIC, INDEX, Binary, Call, Literal, Logic, Node, path_named, walk

MAX_DEPTH = 50
MAX_OPERATIONS = 100

_GRAMMAR = r"""
?either:     both (_OR both)*
?both:       negation (_AND negation)*
?negation:   comparison | _NOT negation -> negated
?comparison: sum | sum COMPARE sum -> binary
?sum:        product | sum PLUS product -> binary
?product:    factor | product TIMES factor -> binary
?factor:     "(" either ")"
           | PLUS factor -> signed
           | WORD "(" either ("," either)* ")" -> call
           | WORD "[" either "]" -> index
           | (PATH | WORD) -> path
           | NUMBER -> number
           | TEXT -> text

_OR:      /or(?![\w.])/
_AND:     /and(?![\w.])/
_NOT.3:   /not(?![\w.-])/
COMPARE:  /[=!<>]=|[<>]|has(?![\w.])/
PLUS:     /[-+]/
TIMES:    /[*\/%]/
NUMBER.2: /([0-9]{1,300}(\.[0-9]*)?|\.[0-9]+)([eE]-?[0-9]{1,2})?(?![\w.])/
PATH.1:   /(\w+|\*)(\.\w+)+/
WORD:     /\w[\w-]*/
TEXT:     /"[^"]*"|'[^']*'/
%ignore /\s+/
"""


@lru_cache(maxsize=4096)
def tree_of(text: str) -> Node:
    parser: Any = _PARSER.parse_interactive(text)
    last, end = "", 0
    levels = [0]  # for each open parenthesis, how deep its present operand is
    try:
        for token in parser.lexer_thread.lex(parser.parser_state):
            parser.feed_token(token)
            last, end = token.type, token.end_pos
            _follow_depth(levels, last)
        node: Node = parser.feed_eof()
    except UnexpectedInput:
        found = re.search(r"[=!<>]=|[\w.-]+|\S", text[end:])
        place = f"where it has {quoted(found[0])}" if found else "at the end"
        raise Invalid(
            f"{quoted(text)} needs {_needed_after(last, _closer(text[:end]) if levels[1:] else '')} {place}."
        ) from None
    if sum(isinstance(each, Binary) and each.sign in ARITHMETIC for each in walk(node)) > MAX_OPERATIONS:
        raise TooBig(f"It has more than {MAX_OPERATIONS} arithmetic signs. Simplify it.")
    return node


def _follow_depth(levels: list[int], token: str) -> None:
    if token in ("LPAR", "LSQB"):
        levels.append(0)
    elif token in ("RPAR", "RSQB"):
        levels.pop()
    elif token == "_NOT":
        levels[-1] += 1
    elif token in ("_AND", "_OR", "COMMA"):
        levels[-1] = 0
    if len(levels) - 1 + sum(levels) > MAX_DEPTH:
        raise TooBig(f"It is nested more than {MAX_DEPTH} deep. Simplify it.")


def _closer(text: str) -> str:
    return "']'" if text.count("[") > text.count("]") else "')'"


def _needed_after(token: str, closer: str) -> str:
    if token in ("RPAR", "RSQB", "NUMBER", "PATH", "WORD", "TEXT"):
        return closer or "'and', 'or' or a comparison (== != < <= > >=)"
    if token in ("PLUS", "TIMES"):
        return "a number or a path"
    return "a number or a word" if token == "COMPARE" else "a path, such as ID.FIELD"


def _signed(sign: str, node: Node) -> Node:
    if isinstance(node, Literal) and not isinstance(node.value, str):
        return Literal(-node.value) if sign == "-" else node
    return Binary(str(sign), Literal(0), node)


_BUILDERS = SimpleNamespace(
    either=lambda parts: Logic("or", tuple(parts)) if len(parts) > 1 else parts[0],
    both=lambda parts: Logic("and", tuple(parts)) if len(parts) > 1 else parts[0],
    negated=lambda parts: Logic("not", tuple(parts)),
    binary=lambda parts: Binary(str(parts[1]), parts[0], parts[2]),
    signed=lambda parts: _signed(*parts),
    call=lambda parts: Call(str(parts[0]), tuple(parts[1:])),
    index=lambda parts: Call(INDEX, (path_named(str(parts[0])), parts[1])),
    path=lambda parts: path_named(str(parts[0])),
    number=lambda parts: Literal(int(parts[0]) if parts[0].isdigit() else float(parts[0])),
    text=lambda parts: Literal(parts[0][1:-1]),
)
_PARSER = Lark(_GRAMMAR, start="either", parser="lalr", transformer=_BUILDERS)
