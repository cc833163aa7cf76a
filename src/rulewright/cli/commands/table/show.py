"""`show`: the party at a glance and the turn order, or sheets as on paper."""

from collections.abc import Sequence

import click

from rulewright.cli.completions import complete_sheet
from rulewright.cli.invocation import Invocation, command
from rulewright.cli.parse.names import find_sheet
from rulewright.cli.render.output import draw, print_json, say


@command()
@click.argument("names", metavar="[SHEET]...", nargs=-1, shell_complete=complete_sheet)
@click.option("--all", "everyone", is_flag=True, help="Draw every sheet in full.")
def show(invocation: Invocation, names: Sequence[str], everyone: bool) -> None:
    """Draw the party and the turn order, or sheets as on paper."""
    view = invocation.campaign.view()
    ids = list(view.sheets) if everyone else [find_sheet(view.rules, name).id for name in names]
    if invocation.as_json:
        reply = invocation.ask({"op": "show"})
        print_json(reply | {"sheets": {id: sheet for id, sheet in reply["sheets"].items() if id in ids or not ids}})
        return
    from rulewright.cli.render.sheets import heading, on_paper, overview

    if ids:
        draw(*(on_paper(view.rules, view.sheets[id]) for id in ids))
    else:
        draw(heading(view), *overview(view))
    if not view.sheets:
        say(f"\nThere are no sheets yet. {invocation.command('--help')} lists the ways to make one.")
