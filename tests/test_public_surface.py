"""Pins what the manual shows, so that a break is never made by accident. `make reference` writes the list afresh.

A line may go where users gain by it. If a release's manual showed it, CHANGELOG.md must then give the upgrade step.
"""

import inspect
import re
from pathlib import Path

from rulewright import load
from rulewright.cli.root import COMMANDS, root
from rulewright.core.described import actions_of, derived_of, sheet_kinds
from rulewright.core.schema.hints import fields_of
from rulewright.odds.query.parts import NOTATION
from rulewright.web.app import all_routes
from scripts.reference import classes, commands, games, requests
from scripts.reference.markdown import parameters

SNAPSHOT = Path(__file__).with_name("public-surface.txt")
DOCS = Path(__file__).parents[1] / "docs"


def signature(name, function):
    """A line for each parameter, so that a new optional one only adds a line."""
    yield f"{name}()"
    for position, each in enumerate(parameters(function), 1):
        place = f" #{position}" if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD) else ""
        yield f"{name}({each.name}{'' if each.default is each.empty else '=…'}){place}"


def pinned(name, value):
    return signature(name, value) if inspect.isroutine(value) and callable(value) else [name]


def python_names():
    for path, listed in (entry for section in classes.SECTIONS.values() for entry in section.items()):
        value = classes.find(path)
        yield from pinned(f"python rulewright.{path}", value)
        for member in classes.members(value, listed):
            yield from pinned(f"python rulewright.{path}.{member}", getattr(value, member))
    for member in classes.RECORDS:
        yield from signature(f"python rulewright.Ruleset.records.{member}", getattr(load("lf2").records, member))
    for package in games.PACKAGES:
        for name, fields in games.exported(package).items():
            yield from (f"python {package}.{path}" for path in (name, *(f"{name}.{each}" for each in fields)))


def game_names(name):
    rules = load(name)
    yield from (f"{name} option {option}" for option in fields_of(type(rules.options)))
    for kind_name, kind in sheet_kinds(rules).items():
        yield from (f"{name} {kind_name} field {field}" for field in fields_of(kind))
        yield from (f"{name} {kind_name} derived {field}" for field in derived_of(rules, kind))
    for action in actions_of(rules).values():
        yield from signature(f"{name} action {action.name}", action.function)
        yield from (f"{name} action {action.name} input {field}" for field in action.inputs)
        yield from (f"{name} action {action.name} outcome {field}" for field in action.outcome)
    for rule in games.small_rules(name):
        yield from signature(f"{name} rule {rule}", getattr(rules, rule))


def command_names():
    built_in = (found for name in COMMANDS for found in commands.with_subcommands(name))
    for name, command in [("rulewright", root), ("action", commands.any_action()), *built_in]:
        yield f"command {name}"
        for option in commands.options(command):
            yield from (f"command {name} {flag}" for flag in (*option.opts, *option.secondary_opts))


def request_names():
    for place in (requests.CAMPAIGN, requests.ALONE, requests.ANYWHERE):
        for name, _, fields in requests.operations(place):
            inside = (f"{key}.{each}" for key, field in fields.items() for each in requests.nested(field))
            paths = ("op", *fields, *inside, *(NOTATION if name == "odds" else ()))
            yield from (f"op {name} {place}: {path}" for path in paths)


def route_names():
    shown = re.findall(r"^\| `(GET|POST) ([^`?]+)", (DOCS / "programming" / "http.md").read_text("utf-8"), re.MULTILINE)
    for method, path in shown:
        if any(method in route.methods and route.path_regex.match(path) for route in all_routes()):
            yield f"route {method} {path}"


def surface():
    in_games = (line for name in games.GAMES for line in game_names(name))
    return {*python_names(), *in_games, *command_names(), *request_names(), *route_names()}


def promised():
    return set(SNAPSHOT.read_text("utf-8").splitlines())


def test_the_code_offers_what_is_pinned():
    found, expected = surface(), promised()
    assert sorted(expected - found) == [], "If that is meant, give any upgrade step in CHANGELOG.md: make reference"
    assert sorted(found - expected) == [], "Run: make reference"


def test_the_manual_shows_every_pinned_name():
    manual = " ".join(page.read_text("utf-8") for page in DOCS.glob("*/*.md") if page.parent.name != "internals")
    words = set(re.findall(r"[\w-]+", manual))
    assert sorted(line for line in surface() if re.findall(r"[\w-]+", line.partition(" #")[0])[-1] not in words) == []


if __name__ == "__main__":
    if gone := sorted(promised() - surface()):
        print("No longer promised. If a release's manual showed one, give its upgrade step in CHANGELOG.md:")
        print(*gone, sep="\n")
    SNAPSHOT.write_text("\n".join(sorted(surface())) + "\n", encoding="utf-8", newline="\n")
