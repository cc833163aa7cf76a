"""`board`, `place` and `measure`."""

from typing import Any

import click

from rulewright.cli.commands.files.pictures import picture_from, picture_option
from rulewright.cli.completions import complete_sheet
from rulewright.cli.invocation import Invocation, command
from rulewright.cli.parse.names import find_sheet
from rulewright.cli.real_dice import CommandDice
from rulewright.cli.render.output import draw, print_json, say
from rulewright.cli.waiting import play_through, reveal_option, secret_option
from rulewright.common.words import in_inches


@command()
@click.argument("width", type=float, required=False)
@click.argument("height", type=float, required=False)
@picture_option
@click.option("--clear", is_flag=True, help="Put the board away, with its tokens.")
@secret_option
@reveal_option
def board(invocation: Invocation, /, secret: bool, reveal: bool, **given: Any) -> None:
    """Set up a board of so many inches, or list who stands where."""
    if any(value not in (None, False) or type(value) is float for value in given.values()):
        given["picture"] = given["picture"] and picture_from(invocation, given["picture"])
        request = {"op": "board", **given, "secret": secret, "reveal": reveal}
        play_through(CommandDice(invocation), invocation.ask(request))
    elif invocation.as_json:
        print_json({"board": invocation.ask({"op": "show"})["board"]})
    elif (view := invocation.campaign.view()).board is None:
        say(f"There is no board. Set one up with {invocation.command('board 24 18')}.")
    else:
        from rulewright.cli.render.sheets import on_the_board

        draw(on_the_board(view, view.board))


@command()
@click.argument("name", metavar="SHEET", shell_complete=complete_sheet)
@click.argument("x", type=float, required=False)
@click.argument("y", type=float, required=False)
@click.option("--base", type=float, metavar="INCHES", help="Its diameter.")
@click.option("--off", is_flag=True, help="Take it off the board.")
@secret_option
@reveal_option
def place(invocation: Invocation, /, name: str, **given: Any) -> None:
    """Put a sheet's token anywhere on the board.

    X and Y are the inches from the left and top edges to its centre.
    """
    request = {"op": "place", "sheet": find_sheet(invocation.rules, name).id, **given}
    play_through(CommandDice(invocation), invocation.ask(request))


@command()
@click.argument("names", metavar="SHEET SHEET", nargs=2, shell_complete=complete_sheet)
def measure(invocation: Invocation, names: tuple[str, str]) -> None:
    """Give the inches between two tokens, from edge to edge."""
    one, other = (find_sheet(invocation.rules, name) for name in names)
    reply = invocation.ask({"op": "measure", "from": one.id, "to": other.id})
    invocation.print(reply, f"{one.name} to {other.name}: {in_inches(reply['inches'])}.")
