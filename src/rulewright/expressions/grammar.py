"""Reads an expression's text into a tree."""

import re
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from rulewright.common.errors import Invalid, TooBig
from rulewright.common.words import quoted
from rulewright.expressions.nodes import ARITHMETIC, Binary, Call, Literal, Logic, Node, Path, walk

if TYPE_CHECKING:
    from lark import Lark

MAX_LENGTH = 2_000
MAX_DEPTH = 50
MAX_OPERATIONS = 100
MAX_MEASURES = 50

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
PATH.1:   /(\w+|\*)\.\w+/
WORD:     /\w[\w-]*/
TEXT:     /"[^"]*"|'[^']*'/
%ignore /\s+/
"""
_LONE_PATH = re.compile(r"(?!not$)[^\W\d]\w*(\.\w+)?")


def parse(text: Any, where: str = "measure") -> Node:
    """Read an expression. `where` names its place in errors."""
    if not isinstance(text, str):
        raise Invalid(f"{where} must be a path or a condition, as text, not {quoted(text)}.")
    if len(text) > MAX_LENGTH:
        raise TooBig(f"{where} is longer than {MAX_LENGTH:,} characters. Shorten it.")
    try:
        return _path(text) if _LONE_PATH.fullmatch(text) else _parse(text)
    except (Invalid, TooBig) as error:
        raise type(error)(f"{where} {error}") from None


def parse_measure(measure: Any) -> Node | tuple[Node, ...]:
    """An expression, or a list of them."""
    if not isinstance(measure, list | tuple):
        return parse(measure)
    if not 1 <= len(measure) <= MAX_MEASURES:
        raise Invalid(f"measure must list 1 to {MAX_MEASURES} paths or conditions, not {len(measure):,}.")
    return tuple(parse(each) for each in measure)


@lru_cache(maxsize=4096)
def _parse(text: str) -> Node:
    from lark import UnexpectedInput

    parser: Any = _parser().parse_interactive(text)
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
        raise Invalid(f"{quoted(text)} needs {_needed_after(last, len(levels) > 1)} {place}.") from None
    if sum(isinstance(each, Binary) and each.sign in ARITHMETIC for each in walk(node)) > MAX_OPERATIONS:
        raise TooBig(f"has more than {MAX_OPERATIONS} arithmetic signs. Simplify it.")
    return node


def _follow_depth(levels: list[int], token: str) -> None:
    if token == "LPAR":
        levels.append(0)
    elif token == "RPAR":
        levels.pop()
    elif token == "_NOT":
        levels[-1] += 1
    elif token in ("_AND", "_OR", "COMMA"):
        levels[-1] = 0
    if len(levels) - 1 + sum(levels) > MAX_DEPTH:
        raise TooBig(f"is nested more than {MAX_DEPTH} deep. Simplify it.")


def _needed_after(token: str, in_parentheses: bool) -> str:
    if token in ("RPAR", "NUMBER", "PATH", "WORD", "TEXT"):
        return "')'" if in_parentheses else "'and', 'or' or a comparison (== != < <= > >=)"
    if token in ("PLUS", "TIMES"):
        return "a number or a path"
    return "a number or a word" if token == "COMPARE" else "a path, such as ID.FIELD"


def _path(text: str) -> Path:
    owner, _, field = text.rpartition(".")
    return Path(owner, field)


def _signed(sign: str, node: Node) -> Node:
    if isinstance(node, Literal) and not isinstance(node.value, str):
        return Literal(-node.value) if sign == "-" else node
    return Binary(str(sign), Literal(0), node)


@cache
def _parser() -> "Lark":
    from lark import Lark

    builders = SimpleNamespace(
        either=lambda parts: Logic("or", tuple(parts)) if len(parts) > 1 else parts[0],
        both=lambda parts: Logic("and", tuple(parts)) if len(parts) > 1 else parts[0],
        negated=lambda parts: Logic("not", tuple(parts)),
        binary=lambda parts: Binary(str(parts[1]), parts[0], parts[2]),
        signed=lambda parts: _signed(*parts),
        call=lambda parts: Call(str(parts[0]), tuple(parts[1:])),
        path=lambda parts: _path(str(parts[0])),
        number=lambda parts: Literal(int(parts[0]) if parts[0].isdigit() else float(parts[0])),
        text=lambda parts: Literal(parts[0][1:-1]),
    )
    return Lark(_GRAMMAR, start="either", parser="lalr", transformer=builders)
