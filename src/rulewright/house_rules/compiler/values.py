"""A file's derived values, as methods of its ruleset."""

from collections.abc import Callable
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from types import FunctionType
from typing import Any, Union

from rulewright.catalog import called
from rulewright.common.errors import Invalid, TooBig, at
from rulewright.common.words import unknown
from rulewright.core.decorators import derived
from rulewright.core.described import VALUE, derived_of, sheet_kinds
from rulewright.core.schema.fields import Field, ListOf, SheetInput, Text
from rulewright.core.schema.hints import describe
from rulewright.core.sheets import Sheet
from rulewright.expressions.nodes import Node, paths_in
from rulewright.house_rules.compiler.sheets import basis_in, check_is_free, kinds_named
from rulewright.house_rules.format.shape import Definition, Entry
from rulewright.house_rules.format.terms import expression
from rulewright.house_rules.steps.changes import holding
from rulewright.house_rules.steps.compiling import plain_value
from rulewright.house_rules.steps.running import RULES, Frame, Read
from rulewright.house_rules.steps.scope import Game, Scope, Value, plain_kind
from rulewright.house_rules.steps.types import hint_of

MAX_PARTS = 2_000
"""Of one value's expression, with those of the values in it written out."""
MAX_DEPTH = 150


def compile_values(game: Game, definition: Definition) -> dict[str, Callable[..., Any]]:
    """Each value is compiled before any that reads it, and shown in the order written."""
    values, methods = definition.get("values", {}), {}
    try:
        order = list(TopologicalSorter({name: _read_by(name, values) for name in values}).static_order())
    except CycleError as error:
        loop = error.args[1][::-1]
        raise Invalid(f"It can't be worked out from itself ({' → '.join(loop)}).", "values", loop[0]) from None
    for name in order:
        with at("values", name):
            methods[name] = _value(game, name, values[name])
    return {game.values[name].method: methods[name] for name in values}


def _read_by(name: str, values: dict[str, Entry]) -> list[str]:
    """Within a replacement, its own name is the game's value."""
    with suppress(Invalid, TooBig):  # which is reported when it is compiled
        paths = paths_in(expression(values[name].get("is", 0)))
        read = [path.field for path in paths if path.owner == "who" and path.field in values]
        return [each for each in read if each != name or not values[name].get("replace")]
    return []


def _value(game: Game, name: str, entry: Entry) -> Callable[..., Any]:
    kinds, own = _kinds(game, name, entry)
    if "is" not in entry:
        raise Invalid('It is missing. Say how it is worked out, as in is = "who.harm >= 4".', "is")
    scope = Scope(game, {"who": SheetInput(kinds=kinds)})
    with at("is"):
        found = plain_value(entry["is"], scope)
        if isinstance(found.field, ListOf):
            raise Invalid("It must be a number, a word, or true or false, not a list.")
        cost, depth = scope.reckoning()[1], scope.depth + _depth(expression(entry["is"])) + 3
        if cost > MAX_PARTS or depth > MAX_DEPTH:
            raise TooBig("It is too long, once the values in it are written out. Simplify them.")
        if own:
            scope.value_for(own, name, entry["is"])  # the game's rules rely on its type
    about = {"text": entry.get("help", ""), "label": entry.get("label", own.label if own else "")}
    field = found.field if own is None or isinstance(own, Text) else own
    hint = hint_of(field, **about, basis=basis_in(game.ruleset), quiet=bool(own and own.about.quiet))
    is_taken = not own and (hasattr(game.ruleset, name) or name in vars(game.ruleset()))
    game.values[name] = Value(describe(hint, name), kinds, cost, depth, VALUE + name if is_taken else name)
    plain = tuple(map(plain_kind, kinds))
    method: Any = _replacing(game, name, found.read, own, plain) if own else _new(found.read)
    method.__name__, method.__doc__ = name, entry.get("help", "")
    method.__annotations__ = {"who": Union[plain], "return": hint}  # noqa: UP007
    return derived(method)  # type: ignore[no-any-return]


def _kinds(game: Game, name: str, entry: Entry) -> tuple[tuple[type[Sheet], ...], Field | None]:
    """The kinds of sheet that have a value, and what it replaces."""
    ruleset = game.ruleset
    every = sheet_kinds(ruleset)
    kinds = kinds_named(every, {"kinds": list(every), **entry} if entry.get("replace") else entry)
    having = [kind for kind in kinds if name in derived_of(ruleset, kind)]
    if entry.get("replace"):
        if not having:
            raise unknown("value to replace called", name, [it for kind in kinds for it in derived_of(ruleset, kind)])
        return tuple(having), derived_of(ruleset, having[0])[name]
    for kind in every.values():  # one method serves a value of every kind of sheet
        if kind not in kinds and name in derived_of(ruleset, kind):
            raise Invalid(f"{name!r} already means something else in {called(ruleset)}. Choose another name.")
    for kind in kinds:
        check_is_free(name, ruleset, kind, "Add replace = true." if having else "Choose another name.")
    return tuple(kinds), None


def _new(read: Read) -> Callable[..., Any]:
    return lambda rules, who: read(Frame({RULES: rules, "who": who}))


def _replacing(game: Game, name: str, read: Read, own: Field, kinds: tuple[type[Sheet], ...]) -> Callable[..., Any]:
    """While it is being worked out, the name is the game's value, so the game's others can't lead back to it."""
    original, hold = getattr(game.ruleset, name), holding(own)

    def value(rules: Any, who: Sheet) -> Any:
        under_way = vars(rules).get("_working_out", ())
        if name in under_way or not isinstance(who, kinds):
            return original(rules, who)
        inner = object.__new__(type(rules))
        # The odds put their own readers of derived values on the rules, and those wouldn't know.
        vars(inner).update({key: it for key, it in vars(rules).items() if not isinstance(it, FunctionType)})
        inner._working_out = (*under_way, name)
        found = read(Frame({RULES: inner, "who": who}))
        return original(inner, who) if found is None else hold(found)

    return value


def _depth(node: Node) -> int:
    return 1 + max(map(_depth, getattr(node, "parts", ())), default=0)
