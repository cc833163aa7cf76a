"""`show`: the party at a glance and the turn order, or sheets as on paper."""

from collections.abc import Iterator, Sequence

import click

from rulewright.catalog import RulesChoice
from rulewright.cli.completions import complete_sheet
from rulewright.cli.draw_sheets import on_paper, order_list, party
from rulewright.cli.invocation import Invocation, pass_invocation
from rulewright.cli.names import find_sheet
from rulewright.cli.output import json_option, print_json, say, screen_width
from rulewright.cli.typeset import draw, fit, text
from rulewright.table import View


@click.command()
@click.argument("names", metavar="[SHEET]...", nargs=-1, shell_complete=complete_sheet)
@click.option("--all", "everyone", is_flag=True, help="Draw every sheet in full.")
@json_option
@pass_invocation
def show(invocation: Invocation, names: Sequence[str], everyone: bool, as_json: bool) -> None:
    """Draw the party and the turn order, or sheets as on paper."""
    view = View(invocation.campaign)
    ids = list(view.sheets) if everyone else [find_sheet(view.rules, name).id for name in names]
    if as_json:
        reply = invocation.ask({"op": "show"})
        print_json(reply | {"sheets": {id: sheet for id, sheet in reply["sheets"].items() if id in ids or not ids}})
        return
    seen, room = [view.sheets[id] for id in ids], screen_width()
    papers = [line for each in seen if each.sheet for line in on_paper(view.rules, each.sheet, each.hidden, room)]
    draw(papers or [*heading(view, invocation.campaign._choice, room), *overview(view, room)])
    if not view.sheets:
        say(f"\nThere are no sheets yet. {invocation.command('--help')} lists the ways to make one.")


def heading(view: View, choice: RulesChoice, room: int) -> list[str]:
    """The campaign's title and rules."""
    about = [view.rules.title or view.rules.name, choice.name or ("house rules" if choice.options else "")]
    about.append(f"evening {view.evening}" if view.evening else "")
    return fit(text(view.title, bold=True) + text(f"  {' · '.join(filter(None, about))}", dim=True), room)


def overview(view: View, room: int) -> Iterator[str]:
    """How everyone stands, whose turn it is, and what is waiting."""
    sheets = [seen.sheet for seen in view.sheets.values() if seen.sheet]
    yield from party(view.rules, sheets, [id for id, seen in view.sheets.items() if seen.hidden], room)
    if view.turn_order:
        yield from ["", *order_list(view.rules, view.turn_order, room)]
    if waiting := [f"Waiting for {it.needs}: {it.title}" for it in view.requests if it.needs != "nothing"]:
        yield from fit(text("\n".join(["", *waiting]), fg="yellow"), room)
