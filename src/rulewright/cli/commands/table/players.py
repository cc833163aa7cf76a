"""`offer` and `seat`: who may play which sheet."""

from collections.abc import Sequence

import click

from rulewright.cli.completions import complete_sheet
from rulewright.cli.invocation import Invocation, command
from rulewright.cli.parse.names import find_sheet
from rulewright.cli.render.output import print_json, say
from rulewright.common.words import listed


@command()
@click.argument("names", metavar="SHEET...", nargs=-1, required=True, shell_complete=complete_sheet)
@click.option("--withdraw", is_flag=True, help="Stop offering them.")
def offer(invocation: Invocation, names: Sequence[str], withdraw: bool) -> None:
    """Make sheets playable, so that a player who joins can pick one."""
    rules = invocation.rules
    sheets = [find_sheet(rules, name) for name in names]
    with invocation.campaign.session() as session:
        for sheet in sheets:
            session.offer(sheet.id, playable=not withdraw)
    words = f"{'No longer playable' if withdraw else 'Playable'}: {listed(sheet.name for sheet in sheets)}."
    invocation.print({"offered": [seen.id for seen in invocation.campaign.view().offered]}, words)


@command()
@click.argument("name")
@click.argument("names", metavar="[SHEET]...", nargs=-1, shell_complete=complete_sheet)
def seat(invocation: Invocation, name: str, names: Sequence[str]) -> None:
    """Seat a program as a player, and print its token.

    It is given the named sheets, with their notes. It sends the token to the served table as a Bearer token.
    """
    rules = invocation.rules
    sheets = [find_sheet(rules, each) for each in names]
    with invocation.campaign.session() as session:
        player, token = session.seat(name)
        for sheet in sheets:
            session.assign(sheet.id, player.id)
    if invocation.as_json:
        print_json({"player": player.id, "token": token})
        return
    playing = f", playing {listed(sheet.name for sheet in sheets)}" if sheets else ""
    say(f"{player.name} has a seat{playing}. Its Bearer token is shown only this once:")
    say(token, "bold", lead="  ")
