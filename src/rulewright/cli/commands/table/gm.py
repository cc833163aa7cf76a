"""The GM's small commands: `roll`, `note`, `hide`, `reveal` and `evening`."""

from collections.abc import Sequence
from typing import Any

import click

from rulewright.cli.completions import complete_sheet, starting_with
from rulewright.cli.invocation import Invocation, command
from rulewright.cli.parse.names import Aliased, expand, find_players, find_sheet, pick
from rulewright.cli.real_dice import CommandDice, dice_options
from rulewright.cli.waiting import play_through, reveal_option, secret_option
from rulewright.common.errors import Invalid
from rulewright.common.words import plain
from rulewright.protocol import answer

_EVENING = ("start", "end", "recap")


@command()
@click.argument("words", metavar="NOTATION", nargs=-1, required=True)
@click.option("--sheet", metavar="SHEET", shell_complete=complete_sheet, help="The sheet that @FIELD reads.")
@click.option("--explode-limit", type=int, metavar="N", help="New dice in one die's chain of explosions.")
@secret_option
@reveal_option
@dice_options
def roll(
    invocation: Invocation,
    /,
    words: Sequence[str],
    sheet: str | None,
    explode_limit: int | None,
    secret: bool,
    reveal: bool,
    **dice: Any,
) -> None:
    """Roll dice notation, such as 4d6kh3 + 2.

    In a campaign it is logged. It also works without one.
    """
    request: dict[str, Any] = {"op": "roll", "notation": " ".join(words)}
    if explode_limit is not None:
        request["explode_limit"] = explode_limit
    if sheet is not None:
        request["sheet"] = find_sheet(invocation.rules, sheet).id
    source = CommandDice(invocation, **dice)
    if invocation.find_path() is None:
        invocation.print(source.send(request, answer))
    else:
        play_through(source, source.send(request | {"secret": secret, "reveal": reveal}))


@command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--public", is_flag=True, help="Let the players read it.")
@click.option("--to", metavar="PLAYER", multiple=True, help="Whisper it to a player. Give it again for another.")
def note(invocation: Invocation, words: Sequence[str], public: bool, to: Sequence[str]) -> None:
    """Write a note in the log, for your eyes only."""
    if public and to:
        raise Invalid("A note is --public or a whisper --to some players, not both.")
    hearers = find_players(invocation.campaign.view().players, to) or None
    reply = invocation.ask({"op": "note", "text": " ".join(words), "secret": not public, "to": hearers})
    noted = f"Noted, for {'everyone' if public else 'your eyes only'}."
    invocation.print(reply, f"{reply['event']['title']}: sent." if hearers else noted)


@command()
@click.argument("sheet", shell_complete=complete_sheet)
def hide(invocation: Invocation, sheet: str) -> None:
    """Hide a sheet's numbers from the players."""
    invocation.send({"op": "hide", "sheet": find_sheet(invocation.rules, sheet).id})


@command()
@click.argument("name", metavar="SHEET", shell_complete=complete_sheet)
@click.argument("field", required=False)
@click.option("--keep-hidden", is_flag=True, help="Reveal its secrets, but go on hiding its numbers.")
def reveal(invocation: Invocation, name: str, field: str | None, keep_hidden: bool) -> None:
    """Show the players a sheet as it really is, or one secret field of it.

    SHEET may also be anything else that `show` lists among the secrets, such as the encounter.
    """
    for each in invocation.campaign.view().secrets:
        called = each.text.partition(": ")[0]
        if each.field is None and plain(name) in map(plain, (called, called.removeprefix("The "), each.record)):
            invocation.send({"op": "reveal", "record": each.record, "numbers": not keep_hidden})
            return
    sheet = find_sheet(invocation.rules, name)
    if field:
        secrets = invocation.campaign.view().sheets[sheet.id].secrets
        field = pick(f"secret of {sheet.name}'s called", field, Aliased({it.field: it.label for it in secrets}))
    request = {"op": "reveal", "sheet": sheet.id, "field": field, "numbers": not (keep_hidden or field)}
    invocation.send(request)


@command()
@click.argument("do", metavar="start|end|recap", shell_complete=lambda _, __, start: starting_with(start, _EVENING))
@click.option("--recap", metavar="TEXT", help="Your own words: in place of the recap, or to open with.")
@click.option("--edit", is_flag=True, help="Edit the recap in your editor before the players see it.")
def evening(invocation: Invocation, do: str, recap: str | None, edit: bool) -> None:
    """Start an evening, or end it with a recap of what changed.

    `evening recap` shows you the recap, and shows the players nothing.
    """
    do = expand(do, _EVENING)
    if do == "recap":
        reply = invocation.ask({"op": "recap"})
        invocation.print(reply, reply["recap"] or "There is nothing to recap yet.")
        return
    if edit:
        recap = click.edit(recap or invocation.ask({"op": "recap"})["recap"], require_save=False)
    invocation.print(reply := invocation.ask({"op": "evening", "do": do, "recap": recap}))
    if reply.get("recap") and recap is None:
        invocation.aside(f"Last time, for you to read out:\n{reply['recap']}")
