"""The reference for the terminal, from Click's own descriptions."""

from collections.abc import Iterator
from inspect import cleandoc

import click

from rulewright import load
from rulewright.cli.action_command import ActionCommand
from rulewright.cli.root import SECTIONS, root
from rulewright.core.described import action_named
from scripts.reference.markdown import prose, table


def page() -> Iterator[str]:
    yield "# Commands"
    yield "[The terminal](../playing/terminal.md) shows how to use them. These flags go before the command:"
    yield _flags(root)
    yield "## Any action"
    yield "Each of [a game's actions](games.md) is a command, with a flag for each input. It also takes these:"
    yield _flags(any_action())
    for section, names in SECTIONS.items():
        yield f"## {section}"
        for name, command in (found for each in names for found in with_subcommands(each)):
            yield f"### {name}"
            usage = " ".join(command.collect_usage_pieces(click.Context(command)))
            yield f"```text\nrulewright {name} {usage}\n```"
            for paragraph in cleandoc(command.help or "").split("\n\n"):
                yield f"```text{paragraph[1:]}\n```" if paragraph.startswith("\b") else prose(paragraph)
            yield _flags(command)


def with_subcommands(name: str) -> Iterator[tuple[str, click.Command]]:
    command = root.get_command(click.Context(root), name)
    yield name, command
    yield from ((f"{name} {sub}", each) for sub, each in getattr(command, "commands", {}).items())


def any_action() -> click.Command:
    """An action's command, whose own inputs all go in order and so have no flag in its help."""
    rules = load("lf2")
    return ActionCommand(action_named(rules, "rename"), rules)


def options(command: click.Command) -> list[click.Option]:
    return [each for each in command.params if isinstance(each, click.Option) and not each.hidden]


def _flags(command: click.Command) -> str:
    records = (each.get_help_record(click.Context(command)) for each in options(command))
    return table(("Flag", "Meaning"), ((f"`{flag.replace('|', '/')}`", prose(text)) for flag, text in records))
