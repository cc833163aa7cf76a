"""`prepare`, `deploy`, `discard`, `offstage`, `onstage` and `duplicate`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from rulewright.cli.completions import complete_sheet
from rulewright.cli.invocation import Invocation, command
from rulewright.cli.output_files import FILE
from rulewright.cli.parse.names import Aliased, find_sheet, pick, whole_matches
from rulewright.cli.render.output import print_json, say, warn
from rulewright.common.text import read_bytes
from rulewright.common.words import listed


@command()
@click.argument("name", required=False)
@click.argument("names", metavar="[SHEET]...", nargs=-1, shell_complete=complete_sheet)
@click.option("--from", "file", type=FILE, metavar="FILE", help="A file of sheets, as for import.")
@click.option("--notes", metavar="TEXT", help="Your notes on the set.")
def prepare(
    invocation: Invocation, name: str | None, names: Sequence[str], file: Path | None, notes: str | None
) -> None:
    """Keep a set of sheets out of play until you deploy it, or list the sets.

    The set gains copies of the named sheets, where they stand, and those in a file. To make one in a set, give
    --to NAME to add, or to any action that makes a sheet.
    """
    if name is None or not (names or file or notes is not None):
        _list(invocation, name)
        return
    sets = invocation.campaign.view().out_of_play.prepared
    copied = [find_sheet(invocation.rules, each) for each in names]
    name = next(iter(whole_matches(name, sets)), name)
    sheets, board = dict(sets[name].sheets) if name in sets else {}, sets[name].board if name in sets else None
    sheets |= {sheet.id: sheet.to_json() for sheet in copied} | (_read(invocation, file, sheets) if file else {})
    if copied and (now := invocation.ask({"op": "show"})["board"]):
        tokens = {sheet.id: now["tokens"][sheet.id] for sheet in copied if sheet.id in now["tokens"]}
        board = board or {field: now[field] for field in ("width", "height", "picture")} | {"tokens": {}}
        board = board | {"tokens": board["tokens"] | tokens}
    notes = sets[name].notes if notes is None and name in sets else notes
    request = {"op": "prepare", "name": name, "sheets": sheets, "notes": notes, "board": board}
    invocation.send(request)


@command()
@click.argument("name")
@click.option("--hidden", is_flag=True, help="Players see their names, but not their numbers.")
@click.option("--secret", is_flag=True, help="Players don't know that they exist.")
def deploy(invocation: Invocation, name: str, hidden: bool, secret: bool) -> None:
    """Bring copies of a prepared set's sheets into play."""
    request = {"op": "deploy", "name": find_set(invocation, name), "hidden": hidden, "secret": secret}
    _bring_in(invocation, request)


@command()
@click.argument("name")
@click.option("--handout", is_flag=True, help="NAME is a handout's title.")
def discard(invocation: Invocation, name: str, handout: bool) -> None:
    """Throw away a prepared set, or a handout."""
    invocation.send({"op": "discard", "handout" if handout else "name": name})


@command()
@click.argument("names", metavar="[SHEET]...", nargs=-1, shell_complete=complete_sheet)
@click.option("--fallen", is_flag=True, help="All who are down, and are not the players'.")
def offstage(invocation: Invocation, names: Sequence[str], fallen: bool) -> None:
    """Put sheets away whole, or list those that are."""
    view = invocation.campaign.view()
    ids = [find_sheet(view.rules, name).id for name in names]
    others = [it for it in view.sheets.values() if fallen and not (it.player or it.playable)]
    ids += [it.id for it in others if view.rules.appearance(it.sheet).down]
    if ids:
        invocation.send({"op": "offstage", "sheets": ids})
    elif invocation.as_json:
        print_json({"offstage": invocation.ask({"op": "show"})["offstage"]})
    elif fallen:
        say("Nobody has fallen, apart from any of the players' own.")
    else:
        away = view.out_of_play.offstage
        say("\n".join(f"{sheet.name} ({id})" for id, sheet in away.items()) or "Nobody is offstage.")


@command()
@click.argument("names", metavar="SHEET...", nargs=-1, required=True)
@click.option("--secret", is_flag=True, help="Players don't know that they are back.")
def onstage(invocation: Invocation, names: Sequence[str], secret: bool) -> None:
    """Bring sheets back from offstage."""
    away = Aliased({id: sheet.name for id, sheet in invocation.campaign.view().out_of_play.offstage.items()})
    ids = [pick("sheet that is offstage", name, away) for name in names]
    _bring_in(invocation, {"op": "onstage", "sheets": ids, "secret": secret})


@command()
@click.argument("name", metavar="SHEET", shell_complete=complete_sheet)
def duplicate(invocation: Invocation, name: str) -> None:
    """Add a copy of a sheet."""
    _bring_in(invocation, {"op": "duplicate", "sheet": find_sheet(invocation.rules, name).id})


def find_set(invocation: Invocation, typed: str) -> str:
    return pick("prepared set", typed, invocation.campaign.view().out_of_play.prepared)


def _list(invocation: Invocation, name: str | None) -> None:
    sets = invocation.ask({"op": "show"})["prepared"]
    sets = sets if name is None else {(name := find_set(invocation, name)): sets[name]}
    if invocation.as_json:
        print_json({"prepared": sets})
        return
    for each, kept in sets.items():
        say(each, "bold")
        board = kept["board"] and f"On a board of {kept['board']['width']:g} by {kept['board']['height']:g} inches."
        names = listed(sheet["name"] for sheet in kept["sheets"].values())
        say(" ".join(filter(None, [f"{names}." if names else "No sheets yet.", board])), lead="  ")
        if kept["notes"]:
            say(kept["notes"], "italic", lead="  ")
    if not sets:
        say(f"Nothing is prepared. {invocation.command('prepare --help')} says how.")


def _read(invocation: Invocation, file: Path, taken: Mapping[str, Any]) -> dict[str, Any]:
    from rulewright.transfer.sheets import MAX_BYTES, read_sheets

    sheets, warnings = read_sheets(invocation.rules, read_bytes(file, MAX_BYTES), str(file), taken, "")
    for warning in warnings:
        warn(warning)
    return dict(sheets)


def _bring_in(invocation: Invocation, request: dict[str, Any]) -> None:
    invocation.print(reply := invocation.ask(request))
    if added := reply["added"]:
        invocation.aside(f"  {'Its id' if len(added) == 1 else 'Their ids'}: {', '.join(added)}.")
