"""`odds` and `compare`: exact chances for dice, an action or a whole evening."""

import sys
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click import Context, Parameter
from msgspec.structs import replace

from rulewright.catalog import games
from rulewright.cli.action_command import ActionCommand
from rulewright.cli.completions import complete_game, complete_option, starting_with
from rulewright.cli.invocation import Invocation, command
from rulewright.cli.output_files import FILE, save
from rulewright.cli.parse.names import matches
from rulewright.cli.render.output import print_json, say, screen_width
from rulewright.common.errors import Invalid, NotAllowed
from rulewright.common.text import harmless
from rulewright.common.words import counted
from rulewright.core.described import action_named, actions_of

if TYPE_CHECKING:
    from rulewright.cli.parse.query import QueryCommand
    from rulewright.reports.blocks import Block

Function = TypeVar("Function", bound=Callable[..., Any])

_WITH_ACTIONS_FLAGS = {"ignore_unknown_options": True}


def _complete(ctx: Context, _: Parameter, start: str) -> list[str]:
    rules = ctx.ensure_object(Invocation).rules_if_any()
    step = [*takewhile(lambda word: word != "then", reversed(ctx.params.get("words") or ()))][::-1]
    if rules is None or not step or len(found := matches(step[0], actions_of(rules))) != 1:
        return starting_with(start, actions_of(rules) if rules else ())
    action = ActionCommand(action_named(rules, found[0]), rules)
    own = action.make_context(found[0], step[1:], ctx, resilient_parsing=True)
    return [item.value for item in action.params[0].shell_complete(own, start)]


def _question_options(function: Function) -> Function:
    options = (
        click.argument("words", nargs=-1, type=click.UNPROCESSED, shell_complete=_complete, metavar="QUESTION"),
        click.option("--measure", multiple=True, metavar="PATH", help="What to read at the end, or a condition."),
        click.option("--repeat", type=int, metavar="N", help="Play N rounds of the steps. With --until, at most N."),
        click.option("--until", metavar="CONDITION", help="Play rounds until this holds."),
        click.option("--given", metavar="CONDITION", help="Count only the runs that end this way."),
        click.option("--vary", multiple=True, metavar="NAME=1..6", help="Sweep an input, SHEET.FIELD or option."),
        click.option("--seek", metavar="MEAN", help="Find the value of --vary that comes nearest, as in 2 or 50%."),
        click.option("--choose", multiple=True, metavar="[QUESTION=]ANSWER", help="Always answer a rule this way."),
        click.option("--best", type=click.Choice(["max", "min"]), help="Make every choice for the best mean."),
        click.option("--against", multiple=True, metavar="SHEET", help="With --best, it plays for the opposite."),
        click.option("--rules", metavar="GAME", shell_complete=complete_game, help="A game or house-rule file."),
        click.option(
            "--option", multiple=True, metavar="NAME=VALUE", shell_complete=complete_option, help="Suppose an option."
        ),
        click.option("--sheet", multiple=True, metavar='"NAME FIELD=VALUE..."', help="Suppose a new or changed sheet."),
        click.option("--explode-limit", type=int, metavar="N", help="The most new dice in a chain of explosions."),
        click.option(
            "--method",
            type=click.Choice(["auto", "exact", "float", "simulate"]),
            metavar="METHOD",
            help="exact, float or simulate. The default, auto, is the first that is not too big.",
        ),
        click.option("--effort", type=float, metavar="N", help="Allow N times the usual work and states."),
        click.option("--trials", type=int, metavar="N", help="Simulate this many runs."),
        click.option("--seed", type=int, metavar="N", help="Simulate from this seed."),
        click.option("--fractions", is_flag=True, help="Show exact fractions."),
        click.option("--every", is_flag=True, help="Show every value, however many there are."),
        click.option("--csv", type=FILE, metavar="FILE", help="Write every chance as CSV. With -, print it."),
        click.option("--advice", type=FILE, metavar="FILE", help="With --best, write every situation as CSV."),
        click.option("--chart", type=FILE, metavar="FILE", help="Draw a chart, as .svg or .png."),
        click.option("--save", type=FILE, metavar="FILE", help="Save the question as a .toml scenario."),
        click.option("--snapshot", is_flag=True, help="With --save, put in the campaign as it is now."),
        click.option("--force", is_flag=True, help="Replace files that exist."),
    )
    for option in reversed(options):
        function = option(function)
    return function


@command(context_settings=_WITH_ACTIONS_FLAGS)
@_question_options
def odds(invocation: Invocation, /, words: Sequence[str], **flags: Any) -> None:
    """Work out exact odds for dice, an action or a forecast.

    QUESTION is dice notation, a scenario file, or actions as they are typed at the table, with `then` between them.
    Each may also take --when CONDITION, --times N and --all. With `or` between actions, the first that can be
    played is, or with --best the one that --by SHEET does best to choose. Nothing is rolled or changed.

    \b
      odds 4d6kh3
      odds 3d6 --measure "total >= 15"
      odds ACTION SHEET --repeat 20 --measure SHEET.FIELD
      odds ACTION SHEET --until "SHEET.FIELD >= 3"
      odds ACTION SHEET --vary SHEET.FIELD=1..6
      odds ACTION SHEET or nothing --by SHEET --measure SHEET.FIELD --best max
    """
    from rulewright.cli.parse.query import QueryCommand

    if not words:
        raise Invalid(f"Say what to ask about, such as 4d6kh3 or an action. See {invocation.command('odds --help')}.")
    _check_files(flags, invocation.as_json)
    _answer(QueryCommand(invocation, words, flags), flags, _in_brief(words, flags))


@command(context_settings=_WITH_ACTIONS_FLAGS, options_metavar="[OPTIONS] SIDE...")
@_question_options
def compare(invocation: Invocation, /, words: Sequence[str], **flags: Any) -> None:
    """Ask one question of several rules, side by side.

    A SIDE is a game, a house-rule file, or options in one word, with or without a game before them. One side alone is
    compared with the rules in force. QUESTION is as for `odds`. Dice notations can be compared too.

    \b
      compare GAME house.toml ACTION SHEET
      compare OPTION=VALUE ACTION SHEET --repeat 20 --measure SHEET.FIELD
      compare 2d6 1d12
    """
    from rulewright.cli.parse.query import QueryCommand
    from rulewright.cli.parse.query_words import is_notation
    from rulewright.odds.query.parts import Side

    _check_files(flags, invocation.as_json)
    if words and is_notation(words[0]):
        if len(set(words)) < 2 or flags["save"]:
            raise Invalid('Give two or more different rolls, each as one word, and no --save: compare 2d6 "1d12 + 1".')
        question = QueryCommand(invocation, words[:1], flags)
        rolls = tuple(Side(label=word, notation=word) for word in dict.fromkeys(words))
        question.query = replace(question.query, notation=None, sides=rolls)
        return _answer(question, flags, "")
    count = next((index for index, word in enumerate(words) if not _is_side(word)), len(words))
    if count == len(words):
        diff = invocation.command("diff BEFORE NOW")
        raise Invalid(
            f"Give the sides, and then an action or a scenario file. For every standard question, use {diff}."
        )
    question = QueryCommand(invocation, words[count:], flags, words[:count])
    if not question.query.sides:
        raise Invalid(f"Start with what to compare: house-rule files, OPTION=VALUE, or games ({', '.join(games())}).")
    return _answer(question, flags, _in_brief(words[count:], flags))


def _is_side(word: str) -> bool:
    from rulewright.cli.parse.query_words import is_toml, split_settings
    from rulewright.odds import read_scenario

    name, settings = split_settings(word)
    if is_toml(name) and not settings:
        return "steps" not in read_scenario(name)
    return bool(settings) or (len(name) > 2 and bool(matches(name, games()))) or name.endswith(".py")


def _in_brief(words: Sequence[str], flags: Mapping[str, Any]) -> str:
    repeat, until = flags["repeat"], flags["until"]
    rounds = "" if repeat is None else ("at most " if until else "") + counted(repeat, "round")
    return ", ".join(filter(None, [" ".join(words), until and f"until {until}", rounds]))


def _check_files(flags: Mapping[str, Any], as_json: bool) -> None:
    """Before the work, so that no answer is lost and no file is written without the others."""
    if flags["snapshot"] and not flags["save"]:
        raise Invalid("--snapshot is for saving the campaign with the question. Give --save FILE.toml too.")
    if flags["advice"] and flags["csv"] == flags["advice"]:
        raise Invalid("--csv and --advice need a file each.")
    for name, endings in (("chart", (".svg", ".png")), ("save", (".toml",)), ("csv", ()), ("advice", ())):
        file = flags[name]
        if file and as_json:
            raise Invalid(f"--json prints only the reply, so it can't go with --{name}.")
        if file is None or (str(file) == "-" and name != "chart"):
            continue
        if endings and file.suffix.lower() not in endings:
            raise Invalid(f"--{name} needs a file whose name ends in {' or '.join(endings)}.")
        if file.exists() and not flags["force"]:
            raise Invalid(f"{file} already exists. Choose another name, or give --force to replace it.")
        if not file.parent.is_dir():
            raise Invalid(f"There is no folder {file.parent} to write {file.name} in.")


def _answer(question: "QueryCommand", flags: Mapping[str, Any], typed: str) -> None:
    """Work it out, print it and write any files. `typed` is the question in brief, for a chart with no other title."""
    from rulewright.cli.parse.query_words import with_choices
    from rulewright.cli.render.progress import ProgressLine
    from rulewright.reports import results
    from rulewright.reports.blocks import Heading, Paragraph
    from rulewright.reports.charts import draw
    from rulewright.reports.distributions import MOST_ROWS

    query, csv, chart, scenario = question.query, flags["csv"], flags["chart"], flags["save"]
    result = with_choices(query, flags["choose"], ProgressLine().evaluate)
    query = replace(query, choices=result.query.choices, measure=result.query.measure)
    if query.method == "auto" and not result.exact:
        say("That is too big to work out exactly, so it is an estimate.", err=True)
    if question.invocation.as_json:
        print_json(result.to_json())
        return
    if len(query.steps) == 1 and not (query.sides or query.over):
        odds = result.answers[0].odds
        if odds.skipped and list(odds) == [None]:
            raise NotAllowed(odds.skipped[0]["why"])  # a sure "none" would only puzzle
    if scenario:
        from rulewright.cli.parse.scenario_file import as_toml

        saved = as_toml(query, scenario.parent, as_it_stands=question.as_it_stands)
    advice = results.advice_as_csv(result) if flags["advice"] else b""
    if Path("-") not in (csv, scenario, flags["advice"]):
        rows, the_rest = None if flags["every"] else MOST_ROWS, "To have them all, give --advice FILE.csv."
        body = results.blocks(result, fractions=flags["fractions"], rows=rows, the_rest=the_rest)
        print_blocks([*([Heading(query.title)] if query.title else []), *body, *map(Paragraph, question.notes)])
    if csv:
        save(csv, results.as_csv(result), flags["force"], "every chance")
    if advice:
        save(flags["advice"], advice, flags["force"], "every situation")
    if chart:
        picture = draw(
            results.chart(result, query.title or ("" if query.notation else typed)), chart.suffix.lower()[1:]
        )
        save(chart, picture, flags["force"], "the chart")
    if scenario:
        save(scenario, saved, flags["force"], "the scenario")


def print_blocks(blocks: Sequence["Block"]) -> None:
    """A report, fitted to the terminal."""
    from rulewright.reports.writing import as_text

    click.echo(harmless(as_text(blocks, min(screen_width(otherwise=101) - 1, 100))), sys.stdout, nl=False)
