"""The GM's small commands: `roll`, `note`, `hide`, `reveal` and `evening`."""

from collections.abc import Sequence
from typing import Any

import click

from rulewright.cli.completions import complete_sheet, starting_with
from rulewright.cli.invocation import Invocation, pass_invocation
from rulewright.cli.parse.names import Aliased, expand, find_players, find_sheet, pick
from rulewright.cli.real_dice import CommandDice, dice_options
from rulewright.cli.render.events import print_reply
from rulewright.cli.render.output import json_option, print_json, say
from rulewright.cli.waiting import play_through, reveal_option
from rulewright.common.errors import Invalid
from rulewright.common.words import plain
from rulewright.protocol import answer

_EVENING = ("start", "end", "recap")


@click.command()
@click.argument("words", metavar="NOTATION", nargs=-1, required=True)
@click.option("--sheet", metavar="SHEET", shell_complete=complete_sheet, help="The sheet that @FIELD reads.")
@click.option("--explode-limit", type=int, metavar="N", help="New dice in one die's chain of explosions.")
@click.option("--secret", is_flag=True, help="Keep it from the players.")
@reveal_option
@dice_options
@json_option
@pass_invocation
def roll(
    invocation: Invocation,
    /,
    words: Sequence[str],
    sheet: str | None,
    explode_limit: int | None,
    secret: bool,
    reveal: bool,
    as_json: bool,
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
    if invocation.find_path() is None:
        print_reply(CommandDice(invocation, **dice).send(request, answer), as_json)
    else:
        source = CommandDice(invocation, **dice)
        play_through(invocation, source, source.send(request | {"secret": secret, "reveal": reveal}), [], as_json)


@click.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--public", is_flag=True, help="Let the players read it.")
@click.option("--to", metavar="PLAYER", multiple=True, help="Whisper it to a player. Give it again for another.")
@json_option
@pass_invocation
def note(invocation: Invocation, words: Sequence[str], public: bool, to: Sequence[str], as_json: bool) -> None:
    """Write a note in the log, for your eyes only."""
    if public and to:
        raise Invalid("A note is --public or a whisper --to some players, not both.")
    hearers = find_players(invocation.campaign.view().players, to) or None
    reply = invocation.ask({"op": "note", "text": " ".join(words), "secret": not public, "to": hearers})
    if as_json:
        print_json(reply)
    elif hearers:
        say(f"{reply['event']['title']}: sent.")
    else:
        say(f"Noted, for {'everyone' if public else 'your eyes only'}.")


@click.command()
@click.argument("sheet", shell_complete=complete_sheet)
@json_option
@pass_invocation
def hide(invocation: Invocation, sheet: str, as_json: bool) -> None:
    """Hide a sheet's numbers from the players."""
    print_reply(invocation.ask({"op": "hide", "sheet": find_sheet(invocation.rules, sheet).id}), as_json)


@click.command()
@click.argument("name", metavar="SHEET", shell_complete=complete_sheet)
@click.argument("field", required=False)
@click.option("--keep-hidden", is_flag=True, help="Reveal its secrets, but go on hiding its numbers.")
@json_option
@pass_invocation
def reveal(invocation: Invocation, name: str, field: str | None, keep_hidden: bool, as_json: bool) -> None:
    """Show the players a sheet as it really is, or one secret field of it.

    SHEET may also be anything else that `show` lists among the secrets, such as the encounter.
    """
    for each in invocation.campaign.view().secrets:
        called = each.text.partition(": ")[0]
        if each.field is None and plain(name) in map(plain, (called, called.removeprefix("The "), each.record)):
            print_reply(invocation.ask({"op": "reveal", "record": each.record, "numbers": not keep_hidden}), as_json)
            return
    sheet = find_sheet(invocation.rules, name)
    if field:
        secrets = invocation.campaign.view().sheets[sheet.id].secrets
        field = pick(f"secret of {sheet.name}'s called", field, Aliased({it.field: it.label for it in secrets}))
    request = {"op": "reveal", "sheet": sheet.id, "field": field, "numbers": not (keep_hidden or field)}
    print_reply(invocation.ask(request), as_json)


@click.command()
@click.argument("do", metavar="start|end|recap", shell_complete=lambda _, __, start: starting_with(start, _EVENING))
@click.option("--recap", metavar="TEXT", help="Your own words: in place of the recap, or to open with.")
@click.option("--edit", is_flag=True, help="Edit the recap in your editor before the players see it.")
@json_option
@pass_invocation
def evening(invocation: Invocation, do: str, recap: str | None, edit: bool, as_json: bool) -> None:
    """Start an evening, or end it with a recap of what changed.

    `evening recap` shows you the recap, and shows the players nothing.
    """
    do = expand(do, _EVENING)
    if edit and do != "recap":
        recap = click.edit(recap or invocation.ask({"op": "recap"})["recap"], require_save=False)
    reply = invocation.ask({"op": "recap"} if do == "recap" else {"op": "evening", "do": do, "recap": recap})
    if do == "recap" and not as_json:
        say(reply["recap"] or "There is nothing to recap yet.")
        return
    print_reply(reply, as_json)
    if reply.get("recap") and recap is None and not as_json:
        say(f"Last time, for you to read out:\n{reply['recap']}", "dim")
