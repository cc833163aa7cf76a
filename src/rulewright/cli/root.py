"""The `rulewright` command: finds the built-in command or game's action that is meant, and reports any failure."""

import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import click
from click import Command, Context, HelpFormatter, Parameter
from click.exceptions import NoArgsIsHelpError

from rulewright.cli.action_command import ActionCommand
from rulewright.cli.invocation import SUFFIX, VARIABLE, Invocation
from rulewright.cli.output_files import FILE
from rulewright.cli.parse.names import expand
from rulewright.cli.render.help import FittedContext
from rulewright.cli.render.output import print_json, say, warn
from rulewright.common.errors import Invalid, RulewrightError
from rulewright.common.text import harmless
from rulewright.common.words import did_you_mean, quoted
from rulewright.core.described import action_named, actions_of
from rulewright.core.run.choices import NeedChoice
from rulewright.dice.source import NeedDice

# To add a command, add a line: its name, then its module in `commands/` and its function. Help keeps this order.
SECTIONS = {
    "Starting": {
        "new": "starting.new:new",
        "demo": "starting.demo:demo",
        "add": "starting.new:add",
        "campaigns": "starting.campaigns:campaigns",
        "rules": "starting.rules:rules",
    },
    "At the table": {
        "serve": "table.serve:serve",
        "play": "table.play:play",
        "show": "table.show:show",
        "do": "table.do:do",
        "answer": "table.answer:answer",
        "roll": "table.gm:roll",
        "note": "table.gm:note",
        "hide": "table.gm:hide",
        "reveal": "table.gm:reveal",
        "offer": "table.players:offer",
        "seat": "table.players:seat",
        "portrait": "files.pictures:portrait",
        "evening": "table.gm:evening",
    },
    "Preparing, and the board": {
        "prepare": "preparing.sets:prepare",
        "deploy": "preparing.sets:deploy",
        "discard": "preparing.sets:discard",
        "offstage": "preparing.sets:offstage",
        "onstage": "preparing.sets:onstage",
        "duplicate": "preparing.sets:duplicate",
        "handout": "preparing.handouts:handout",
        "share": "preparing.handouts:share",
        "board": "preparing.board:board",
        "place": "preparing.board:place",
        "measure": "preparing.board:measure",
    },
    "Looking back": {
        "log": "table.history:log",
        "undo": "table.history:undo",
        "redo": "table.history:redo",
        "amend": "table.history:amend",
    },
    "Odds and house rules": {
        "outlook": "designing.outlook:outlook",
        "odds": "designing.odds:odds",
        "compare": "designing.odds:compare",
        "diff": "designing.diff:diff",
        "options": "designing.options:options",
        "house-rules": "files.import_export:house_rules",
        "lab": "table.serve:lab",
    },
    "Files and scripts": {
        "import": "files.import_export:import_",
        "export": "files.import_export:export",
        "picture": "files.pictures:picture",
        "restore": "files.import_export:restore",
        "check": "files.backup:check",
        "backup": "files.backup:backup",
        "batch": "files.batch:batch",
        "completion": "files.completion:completion",
    },
}
COMMANDS = {name: place for section in SECTIONS.values() for name, place in section.items()}

FAILED, MISUSED, INTERRUPTED = 1, 2, 130
COMPLETE_VARIABLE = "_RULEWRIGHT_COMPLETE"
_HELP = ["-h", "--help"]


class Root(click.Group):
    """Built-in commands, imported on first use, beside a command for each action of the campaign's game."""

    context_class = FittedContext

    def list_commands(self, ctx: Context) -> list[str]:
        rules = _invocation(ctx).rules_if_any()
        return list(dict.fromkeys([*(actions_of(rules) if rules else ()), *COMMANDS]))

    def get_command(self, ctx: Context, name: str) -> Command | None:
        if name in COMMANDS:
            module, _, function = COMMANDS[name].partition(":")
            command: Command = getattr(import_module(f"rulewright.cli.commands.{module}"), function)
            for each in (command, *getattr(command, "commands", {}).values()):
                each.context_class = FittedContext
            return command
        return self._action(ctx, name)

    def resolve_command(self, ctx: Context, args: list[str]) -> tuple[str | None, Command | None, list[str]]:
        typed, *rest = args
        try:
            name = typed if typed in COMMANDS else self._full_name(ctx, typed)
        except RulewrightError:
            if ctx.resilient_parsing:
                return None, None, rest
            raise
        command = self.get_command(ctx, name)
        if name in COMMANDS and command and _has_no_use_for(command, rest, ctx):
            command = self._action(ctx, name) or command
        # No flag starts with a digit, so -1 is a number. A space keeps Click from thinking otherwise.
        return name, command, [f" {word}" if _is_negative(word, before) else word for before, word in pairwise(args)]

    def format_commands(self, ctx: Context, formatter: HelpFormatter) -> None:
        sections = {title: [(name, self.get_command(ctx, name)) for name in names] for title, names in SECTIONS.items()}
        if rules := _invocation(ctx).rules_if_any():
            sections[f"Actions of {harmless(rules.title or rules.name)}"] = [
                (f"do {name}" if name in COMMANDS else name, self._action(ctx, name)) for name in actions_of(rules)
            ]
        widest = max(len(name) for commands in sections.values() for name, _ in commands)
        for title, commands in sections.items():
            if rows := [(name.ljust(widest), each.get_short_help_str(200)) for name, each in commands if each]:
                with formatter.section(title):
                    formatter.write_dl(rows)
        if rules is None:
            formatter.write_paragraph()
            formatter.write_text("In a campaign, each of its game's actions is a command too.")

    def _action(self, ctx: Context, name: str) -> Command | None:
        rules = _invocation(ctx).rules_if_any()
        return ActionCommand(action_named(rules, name), rules) if rules and name in actions_of(rules) else None

    def _full_name(self, ctx: Context, typed: str) -> str:
        invocation, known = _invocation(ctx), self.list_commands(ctx)
        if (name := expand(typed, known)) in known:
            return name
        near = f" {did_you_mean(typed, known)}".rstrip()
        if invocation.find_path() is not None:
            invocation.rules  # noqa: B018 - if they can't be had, that is the thing to say: the word may be an action
        else:
            near += " A game's actions need a campaign, and there is no campaign here: name one with -c FILE."
        raise Invalid(f"There is no command {quoted(typed)}.{near} {invocation.command('--help')} lists the commands.")


def _has_no_use_for(command: Command, words: Sequence[str], ctx: Context) -> bool:
    """Whether a built-in that takes only flags was given more, which an action of the same name may want."""
    if isinstance(command, click.Group) or any(isinstance(each, click.Argument) for each in command.params):
        return False
    try:
        _, spare, _ = command.make_parser(ctx).parse_args(list(words))
    except click.UsageError:
        return True
    return bool(spare) or ctx.resilient_parsing or any(word in _HELP for word in words)


def _is_negative(word: str, before: str) -> bool:
    return word.startswith("-") and word[1:2].isdigit() and not before.startswith("-")


def _invocation(ctx: Context) -> Invocation:
    return ctx.ensure_object(Invocation)


def _use_campaign(ctx: Context, _: Parameter, path: Path | None) -> None:
    if path is not None:
        _invocation(ctx).use(path)


def _load(ctx: Context, _: Parameter, paths: Sequence[Path]) -> None:
    for path in () if ctx.resilient_parsing else paths:  # pressing Tab never runs a file
        from rulewright.catalog import load_variants

        load_variants(path)
        _invocation(ctx).loaded.append(path)


@click.group(cls=Root, invoke_without_command=True, context_settings={"help_option_names": _HELP})
@click.option(
    "-c",
    "--campaign",
    metavar="FILE",
    type=FILE,
    callback=_use_campaign,
    expose_value=False,
    is_eager=True,
    help=f"The campaign. The default is {VARIABLE}, or else the only *{SUFFIX} file in this folder.",
)
@click.option(
    "--load",
    metavar="FILE.py",
    type=FILE,
    multiple=True,
    callback=_load,
    expose_value=False,
    is_eager=True,
    help="Run a Python file, and offer the games and variants that it defines.",
)
@click.version_option(package_name="rulewright", message="%(prog)s %(version)s")
@click.pass_context
def root(ctx: Context) -> None:
    """Play tabletop games whose rules keep changing. Names match in any case, and may be cut short."""
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help(), sys.stdout)


def run(words: Sequence[str], invocation: Invocation) -> int:
    """Run one command line, and return its exit status. A failure is told on standard error."""
    try:
        name = "" if invocation.at_prompt else "rulewright"
        with warnings.catch_warnings():
            warnings.showwarning = warn  # type: ignore[assignment]
            status = root.main(words, name, COMPLETE_VARIABLE, standalone_mode=False, obj=invocation)
    except click.Abort:
        say("Stopped.", err=True)
        return INTERRUPTED
    except NoArgsIsHelpError as error:
        error.show()
        return MISUSED
    except click.UsageError as error:
        path = (error.ctx.command_path if error.ctx else "").removeprefix("rulewright").strip()
        advice = f" See {invocation.command(f'{path} --help'.strip())}."
        if isinstance(error, click.NoSuchOption) and error.option_name in ("-c", "--campaign", "--load"):
            advice = f" Put it before the command: rulewright {error.option_name} FILE {path} …"
        return _fail(Invalid(error.format_message()), words, MISUSED, advice)
    except click.ClickException as error:
        return _fail(Invalid(error.format_message()), words, error.exit_code)
    except NeedDice as error:
        count = ", or the pool's successes, as in 3s" if error.pool.takes_count else ""
        return _fail(error, words, advice=f" Add the faces to --dice{count}. With --ask, each pool is asked for.")
    except NeedChoice as error:
        return _fail(error, words, advice=" Give the answer with --choose.")
    except RulewrightError as error:
        return _fail(error, words)
    except OSError as error:
        return _fail(Invalid(f"{error.filename or 'Reading or writing'}: {error.strerror or error}."), words)
    except Exception as error:
        if os.environ.get("RULEWRIGHT_DEBUG"):
            raise
        from rulewright.catalog import place_of_fault

        culprit, fault = place_of_fault(error) or "Rulewright or a game", f"{type(error).__name__}: {error}"
        return _fail(Invalid(f"{culprit} has a bug ({fault}). RULEWRIGHT_DEBUG=1 shows more."), words)
    finally:
        if not invocation.at_prompt:
            invocation.close()
    return status if type(status) is int else 0


def _fail(error: RulewrightError, words: Sequence[str], status: int = FAILED, advice: str = "") -> int:
    if "--json" in words:
        print_json({"error": error.to_json()}, err=True)
    else:
        say(f"Error: {error}{advice}", err=True, style="red")
    return status
