"""Pins all that a release promises. `python -m tests.test_public_surface` adds what is new; no line may ever go."""

import inspect
import re
from importlib import import_module
from pathlib import Path

import click
import msgspec

from rulewright import Ruleset, protocol
from rulewright.catalog import game
from rulewright.cli.root import COMMANDS, Root
from rulewright.core.described import actions_of, derived_of, sheet_kinds
from rulewright.core.schema.hints import fields_of
from rulewright.odds.query.parts import NOTATION
from rulewright.protocol.operations import OPERATIONS
from rulewright.web.app import all_routes

SNAPSHOT = Path(__file__).with_name("public-surface.txt")
PACKAGES = ["", ".odds", ".notation", ".testing", ".rulesets.little_fears", ".rulesets.acid_age"]
GAMES = ["lf1", "lf2", "acid-age"]
ROUTES = ["/api", "/api/events", "/api/schema"]
RULESET_HOOKS = """
    using sheet show tell needs_approval sheet_defaults validate creation_warnings before_removing layout glance buttons
    gm_buttons blank form_values main_measure turn_order demo questions
    choose came_from available targetable offers called_by_gm convert outlook
"""
INTERNAL = {"Campaign.session", "Campaign.view", "Dice.handful", "Distribution.weights"}
"""Members that our own packages share, whose types are not promised."""


def signature(name, function):
    """A line for each parameter, so that a new optional one only adds a line."""
    yield f"{name}()"
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name not in ("self", "cls")]
    for position, each in enumerate(parameters, 1):
        place = f" #{position}" if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD) else ""
        yield f"{name}({each.name}{'' if each.default is each.empty else '=…'}){place}"


def members(name, value):
    yield name
    if inspect.isfunction(value):
        yield from signature(name, value)
    if not inspect.isclass(value):
        return
    if issubclass(value, Ruleset):
        chosen = RULESET_HOOKS.split() if value is Ruleset else []
    else:
        ours = [owner for owner in value.__mro__ if owner.__module__.startswith("rulewright")]
        chosen = {each for owner in ours for each in vars(owner) if each[0] != "_"}
        chosen -= {each for owner in ours for each in chosen if f"{owner.__name__}.{each}" in INTERNAL}
    for each in chosen:
        member = getattr(value, each)
        yield from (
            signature(f"{name}.{each}", member)
            if inspect.isroutine(member) and callable(member)
            else [f"{name}.{each}"]
        )
    if issubclass(value, msgspec.Struct):
        yield from (f"{name}.{each}" for each in value.__struct_fields__)


def python_names():
    for package in PACKAGES:
        module = import_module(f"rulewright{package}")
        for name in module.__all__:
            yield from members(f"python {module.__name__}.{name}", getattr(module, name))
    yield from signature("python rulewright.protocol.answer", protocol.answer)


def small_rules(name):
    table = (SNAPSHOT.parents[1] / "docs/designing/writing-a-ruleset.md").read_text("utf-8")
    rows = re.findall(rf"^\|[^|]*`{name}`[^|]*\|[^|]*\|(.*)\|$", table, re.MULTILINE)
    return re.findall(r"`(\w+)`", "".join(rows))


def game_names(name):
    rules = game(name)
    yield from (f"{name} option {option}" for option in fields_of(type(rules.options)))
    for kind_name, kind in sheet_kinds(rules).items():
        yield from (f"{name} {kind_name} field {field}" for field in fields_of(kind))
        yield from (f"{name} {kind_name} derived {field}" for field in derived_of(rules, kind))
    for action in actions_of(rules).values():
        yield from signature(f"{name} action {action.name}", action.function)
        yield from (f"{name} action {action.name} input {field}" for field in action.inputs)
        yield from (f"{name} action {action.name} outcome {field}" for field in action.outcome)
    for rule in small_rules(name):
        yield from signature(f"{name} rule {rule}", getattr(rules, rule))


def flags(name, command):
    yield name
    for each in command.params:
        if isinstance(each, click.Option):
            yield from (f"{name} {flag}" for flag in (*each.opts, *each.secondary_opts))
    for sub, each in getattr(command, "commands", {}).items():
        yield from flags(f"{name} {sub}", each)


def field_paths(fields, inside=()):
    """Each field's name, and those nested in it, as in `steps.when`. A group that holds itself is listed once."""
    for name, field in fields.items():
        yield name
        while hasattr(field, "item"):
            field = field.item
        nested = getattr(field, "fields", {})
        if nested.keys() not in inside:
            yield from (f"{name}.{path}" for path in field_paths(nested, (*inside, nested.keys())))


def operations():
    for (name, in_campaign), operation in OPERATIONS.items():
        anywhere = OPERATIONS.get((name, not in_campaign)) is operation
        place = "anywhere" if anywhere else "in a campaign" if in_campaign else "alone"
        fields = operation.fields | (NOTATION if name == "odds" else {})
        yield from (f"op {name} {place}: {path}" for path in ("op", *field_paths(fields)))


def surface():
    lines = [*python_names(), *(line for name in GAMES for line in game_names(name))]
    root = next(each for each in vars(import_module("rulewright.cli.root")).values() if isinstance(each, Root))
    lines += flags("command rulewright", root)
    for name in COMMANDS:
        lines += flags(f"command {name}", root.get_command(None, name))
    lines += operations()
    for route in all_routes():
        lines += (f"route {method} {route.path}" for method in (route.methods if route.path in ROUTES else ()))
    return set(lines)


def promised():
    return set(SNAPSHOT.read_text("utf-8").splitlines())


def test_nothing_promised_has_gone():
    assert sorted(promised() - surface()) == []


def test_questions_of_odds_are_pinned_with_their_steps():
    assert {f"op {name} anywhere: steps.when" for name in ("odds", "compare", "sweep")} <= promised()


def test_nothing_is_promised_by_accident():
    assert sorted(surface() - promised()) == []


if __name__ == "__main__":
    SNAPSHOT.write_text("\n".join(sorted(promised() | surface())) + "\n", encoding="utf-8")
