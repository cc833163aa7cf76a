"""What a ruleset has: its actions, derived values and kinds of sheet. Each function takes a ruleset or its class.

These are not methods, so that a game's own names can't get in their way.
"""

from collections.abc import Mapping
from typing import Any, get_type_hints

from rulewright.common.caching import cached
from rulewright.common.words import unknown
from rulewright.core.board.actions import BOARD_ACTIONS
from rulewright.core.board.records import Surface, Token
from rulewright.core.putting_away import PUT_AWAY
from rulewright.core.run.action import Action
from rulewright.core.schema.fields import Field, SheetInput
from rulewright.core.schema.hints import describe, fields_of
from rulewright.core.sheets import Record, Sheet, kind_name

VALUE = "_value_"


def actions_of(rules: Any) -> Mapping[str, Action]:
    """Every action by name, the game's own first."""
    return _actions(_class_of(rules))


def find_action(rules: Any, name: str) -> Action | None:
    """One of a game's actions, or of the board's."""
    return actions_of(rules).get(name) or (PUT_AWAY if name == PUT_AWAY.name else BOARD_ACTIONS.get(name))


def action_named(rules: Any, name: str) -> Action:
    if (action := find_action(rules, name)) is None:
        raise unknown(f"{rules.name} action", name, actions_of(rules))
    return action


def derived_of(rules: Any, kind: type[Record]) -> Mapping[str, Field]:
    """The derived values of a kind of sheet."""
    return _derived(_class_of(rules), kind)


def derived_attribute(rules: Any, name: str) -> str:
    """The name of a derived value's method. A file's has `VALUE` before it if the rules use its name otherwise."""
    return VALUE + name if hasattr(rules, VALUE + name) else name


def readable_fields(rules: Any, kind: type[Record]) -> Mapping[str, Field]:
    """Stored and derived fields together, a derived one hiding a stored one of the same name."""
    return _readable(_class_of(rules), kind)


def sheet_kinds(rules: Any) -> dict[str, type[Sheet]]:
    """The kinds of sheet by name, the default first."""
    return {kind_name(kind): kind for kind in rules.kinds if issubclass(kind, Sheet)}


def record_kinds(rules: Any) -> dict[str, type[Record]]:
    """The kinds of record that are not sheets, by name: the game's own, and the board's."""
    return {kind_name(kind): kind for kind in (*rules.kinds, Surface, Token) if not issubclass(kind, Sheet)}


def kind_named(rules: Any, name: Any) -> type[Record]:
    """Any kind of record, or failing that the default kind of sheet."""
    return next((kind for kind in (*rules.kinds, Surface, Token) if kind_name(kind) == name), rules.kinds[0])


def bookkeeping_of(rules: Any) -> set[str]:
    """The names of the fields that only keep track of a turn."""
    return {name for kind in rules.kinds for name, field in fields_of(kind).items() if field.about.bookkeeping}


def _class_of(rules: Any) -> type:
    return rules if isinstance(rules, type) else type(rules)


@cached
def _actions(cls: type) -> Mapping[str, Action]:
    """A class that is made from a file lists its own, in `_actions`, and they may have any names."""
    if listed := getattr(cls, "_actions", None):
        return dict(listed)
    names = dict.fromkeys(name for owner in cls.__mro__[:-1] for name in vars(owner) if name[0] != "_")
    described = (getattr(getattr(cls, name), "action", None) for name in names)
    return {each.name: each for each in described if isinstance(each, Action)}


@cached
def _readable(cls: type, kind: type[Record]) -> Mapping[str, Field]:
    return {**fields_of(kind), **_derived(cls, kind)}


@cached
def _derived(cls: type, kind: type[Record]) -> Mapping[str, Field]:
    return {field.name: field for kinds, field in _all_derived(cls) if issubclass(kind, kinds)}


@cached
def _all_derived(cls: type) -> list[tuple[tuple[type, ...], Field]]:
    """Each with the kinds of sheet that it takes. A variant's come last."""
    found = []
    for owner in reversed(cls.__mro__[:-1]):
        for name, method in vars(owner).items():
            if getattr(method, "derived", None) is True:
                *takes, gives = get_type_hints(method, include_extras=True).values()
                if isinstance(sheet := describe(takes[0]), SheetInput):
                    found.append((sheet.kinds, describe(gives, name.removeprefix(VALUE))))
    return found
