"""`new` and `add`: a campaign, and sheets to put in it."""

from collections.abc import Sequence
from pathlib import Path

import click

from rulewright.catalog import games
from rulewright.cli.completions import complete_game
from rulewright.cli.into_sets import add_to_set
from rulewright.cli.invocation import Invocation, command
from rulewright.cli.output_files import FILE
from rulewright.cli.parse.assignments import read_new_sheet, read_options
from rulewright.cli.parse.names import game_or_file, new_sheet, pick
from rulewright.common.errors import Invalid
from rulewright.common.words import listed
from rulewright.core.described import actions_of, sheet_kinds
from rulewright.house_rules import choose
from rulewright.table import Campaign


@command()
@click.argument("file", type=FILE)
@click.argument("settings", metavar="[OPTION=VALUE]...", nargs=-1)
@click.option("--rules", "-r", "game", metavar="GAME", shell_complete=complete_game, help="A game or house-rule file.")
@click.option("--option", "-o", "options", metavar="OPTION=VALUE", multiple=True, help="An option on top of the rules.")
@click.option("--title", default="", help="What the table calls it. The default is the file's name.")
def new(
    invocation: Invocation, file: Path, settings: Sequence[str], game: str | None, options: Sequence[str], title: str
) -> None:
    """Start a campaign in a new file.

    A FILE whose name ends in .rulewright is found without -c, while it is the only one in its folder.
    """
    if game is None:
        raise Invalid(f"Choose the rules with --rules: {listed([*games(), 'a house-rule file'], 'or')}.")
    choice = choose(game_or_file(game))
    with Campaign.create(file, choice, read_options([*settings, *options], choice.make()), title) as campaign:
        rules, title = campaign.rules, campaign.title
    made = f"Made {file}, a campaign of {choice.name or rules.title or rules.name}."
    invocation.print({"file": str(file), "title": title, "rules": rules.name}, made)
    maker = next(
        (name for name, it in actions_of(rules).items() if any(f.about.new for f in it.inputs.values())), "add"
    )
    invocation.aside(f"Next: {invocation.command(f'{maker} --help', file)}, or {invocation.command('play', file)}.")


@command()
@click.argument("name")
@click.argument("fields", metavar="[FIELD=VALUE]...", nargs=-1)
@click.option("--kind", help="The kind of sheet, if the game has several.")
@click.option("--hidden", is_flag=True, help="Players see its name, but not its numbers.")
@click.option("--secret", is_flag=True, help="Players don't know that it exists.")
@click.option("--playable", is_flag=True, help="Offer it to the players who join.")
@click.option("--to", metavar="SET", help="Add it to a prepared set, out of play.")
def add(
    invocation: Invocation,
    name: str,
    fields: Sequence[str],
    kind: str | None,
    hidden: bool,
    secret: bool,
    playable: bool,
    to: str | None,
) -> None:
    """Add a sheet as it is, with no limits on making one.

    NAME is its id, or a name from which an id is made. `rules sheets` lists the fields.
    """
    if "=" in name or not name.strip():
        raise Invalid("Give the sheet's name first, and then its fields: add NAME FIELD=VALUE...")
    rules = invocation.rules
    kinds = sheet_kinds(rules)
    said = [word for word in fields if word.lower().startswith("kind=")]
    kind = pick("kind of sheet", kind or (said[-1].partition("=")[2] if said else next(iter(kinds), "")), kinds)
    values = read_new_sheet([word for word in fields if word not in said], kind, rules)
    sheet = {"kind": kind, "name": name} | values
    if to is not None:
        add_to_set(invocation, to, {"sheets": {new_sheet(name): sheet}}, for_play=hidden or secret or playable)
        return
    request = {"op": "add", "sheets": {new_sheet(name): sheet}, "hidden": hidden, "secret": secret}
    invocation.send(request | {"playable": playable})
