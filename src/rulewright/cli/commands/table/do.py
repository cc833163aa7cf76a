"""`do`: reaches any action, even one that shares its name with a built-in command."""

import click
from click import Command, Context

from rulewright.cli.action_command import ActionCommand
from rulewright.cli.invocation import Invocation
from rulewright.cli.parse.names import pick
from rulewright.core.described import action_named, actions_of


class Actions(click.Group):
    """The actions of the campaign's game, and nothing else."""

    def list_commands(self, ctx: Context) -> list[str]:
        rules = ctx.ensure_object(Invocation).rules_if_any()
        return list(actions_of(rules)) if rules else []

    def get_command(self, ctx: Context, name: str) -> Command | None:
        if ctx.resilient_parsing and name not in self.list_commands(ctx):
            return None
        rules = ctx.ensure_object(Invocation).rules
        return ActionCommand(action_named(rules, pick("action", name, actions_of(rules))), rules)


@click.group(cls=Actions, subcommand_metavar="ACTION [INPUTS]...", no_args_is_help=False)
def do() -> None:
    """Take an action, even if a built-in command has its name."""
