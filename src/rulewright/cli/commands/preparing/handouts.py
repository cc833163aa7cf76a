"""`handout` and `share`."""

from collections.abc import Sequence
from pathlib import Path

import click

from rulewright.cli.commands.files.pictures import picture_from, picture_option
from rulewright.cli.invocation import Invocation, command
from rulewright.cli.parse.names import Aliased, find_players, pick
from rulewright.cli.render.output import print_json, say
from rulewright.common.errors import Invalid
from rulewright.common.words import listed


@command()
@click.argument("title", required=False)
@click.argument("words", metavar="[TEXT]...", nargs=-1)
@picture_option
def handout(invocation: Invocation, title: str | None, words: Sequence[str], picture: Path | None) -> None:
    """Prepare a handout, unseen until you share it, or list them."""
    if title is not None:
        request = {"op": "handout", "title": title, "text": " ".join(words)}
        invocation.send(request | {"picture": picture and picture_from(invocation, picture)})
        return
    if picture:
        raise Invalid("A handout needs a title: handout TITLE --picture FILE")
    if invocation.as_json:
        print_json({"handouts": invocation.ask({"op": "show"})["handouts"]})
        return
    view = invocation.campaign.view()
    for each in view.handouts:
        who = "everyone" if each.to == "all" else listed(it.name for it in view.players if it.id in (each.to or ()))
        say(f"{each.title} ({f'shared with {who}' if who else 'not shared'})", "bold")
        say(" ".join(filter(None, [each.text, each.picture and "[a picture]"])), lead="  ")
    if not view.handouts:
        say(f"There are no handouts. Make one with {invocation.command('handout TITLE TEXT')}.")


@command()
@click.argument("title", metavar="HANDOUT")
@click.argument("names", metavar="[PLAYER]...", nargs=-1)
@click.option("--all", "everyone", is_flag=True, help="With everyone, including those who join later.")
@click.option("--nobody", is_flag=True, help="Take it back.")
def share(invocation: Invocation, title: str, names: Sequence[str], everyone: bool, nobody: bool) -> None:
    """Say who has a handout from now on."""
    if bool(names) + everyone + nobody != 1:
        raise Invalid("Name the players who get it, or give --all or --nobody.")
    view = invocation.campaign.view()
    id = pick("handout", title, Aliased({each.id: each.title for each in view.handouts}))
    to = "all" if everyone else find_players(view.players, names)
    invocation.send({"op": "share", "handout": id, "to": to})
