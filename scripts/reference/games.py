"""The reference for the games that ship with Rulewright: their sheets, options, actions and small rules."""

import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from rulewright import Ruleset, load
from rulewright.core.described import actions_of, derived_of, sheet_kinds
from rulewright.core.schema.hints import fields_of
from scripts.reference.markdown import call, code, fields_table, prose, table

GAMES = "lf2", "lf1", "acid-age"
PACKAGES = "rulewright.rulesets.little_fears", "rulewright.rulesets.acid_age"
VARIANTS = Path(__file__).parents[2] / "docs" / "designing" / "variants.md"


def page() -> Iterator[str]:
    yield "# The games"
    yield "`rulewright rules GAME` gives the same in the terminal, for your own games and house rules too."
    for name in GAMES:
        yield from _game(load(name))
    yield "## Classes for variants"
    for package in PACKAGES:
        yield table((f"In `{package}`", "Members"), ((f"`{name}`", code(it)) for name, it in exported(package).items()))


def small_rules(name: str) -> list[str]:
    """The methods that the page on variants says may be replaced."""
    rows = re.findall(rf"^\|[^|]*`{name}`[^|]*\|[^|]*\|(.*)\|$", VARIANTS.read_text("utf-8"), re.MULTILINE)
    return re.findall(r"`(\w+)`", "".join(rows))


def exported(package: str) -> dict[str, tuple[str, ...]]:
    """The names in a game's package, each with its fields and its ways of being made, such as `FearCheck.passed`."""

    def members(value: Any) -> tuple[str, ...]:
        if not hasattr(value, "__struct_fields__"):
            return ()
        return (*value.__struct_fields__, *(name for name, it in vars(value).items() if isinstance(it, classmethod)))

    module = import_module(package)
    return {name: members(getattr(module, name)) for name in module.__all__}


def _game(rules: Ruleset) -> Iterator[str]:
    yield f"## {rules.title}: {rules.name}"
    for name, kind in sheet_kinds(rules).items():
        yield from (f"### The {name}'s sheet", fields_table("Field", fields_of(kind)))
        derived = ((f"`{it}`", prose(inspect.getdoc(getattr(rules, it)))) for it in derived_of(rules, kind))
        yield table(("Derived value", "Rule"), derived)
    yield from ("### Options", fields_table("Option", fields_of(type(rules.options))))
    for name, action in actions_of(rules).items():
        yield from (f"### {name}", prose(action.doc) + (" GM only." if action.gm else ""))
        yield f"In Python: `{call(action.function.__name__, action.function)}`."
        yield fields_table("Input", action.inputs)
        yield f"Its outcome has {code(action.outcome)}." if action.outcome else ""
    methods = ((name, getattr(rules, name)) for name in small_rules(rules.name))
    yield "### Small rules"
    yield table(("Method", "Rule"), ((f"`{call(name, it)}`", prose(inspect.getdoc(it))) for name, it in methods))
