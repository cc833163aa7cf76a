"""`picture` and `portrait`: pictures for handouts, the board and sheets."""

import os
import re
from pathlib import Path

import click

from rulewright.cli.completions import complete_sheet
from rulewright.cli.invocation import Invocation, command
from rulewright.cli.output_files import FILE, save
from rulewright.cli.parse.names import Aliased, find_sheet, pick
from rulewright.common.errors import Invalid
from rulewright.common.words import quoted

picture_option = click.option(
    "--picture", type=FILE, metavar="FILE", help="A JPEG, PNG, WebP or HEIC, or a picture's id."
)


@command()
@click.argument("given", metavar="FILE", type=FILE)
@click.option("--save", "copy", type=FILE, metavar="FILE.webp", help="Write out the picture whose id is given instead.")
def picture(invocation: Invocation, given: Path, copy: Path | None) -> None:
    """Add a JPEG, PNG, WebP or HEIC to the campaign, and print its id.

    No player sees it until a handout, a portrait or the board shows it to her.
    """
    if copy is None:
        id = picture_from(invocation, given)
        invocation.print({"picture": id}, id)
        return
    if copy.suffix.lower() != ".webp":
        raise Invalid("Pictures are kept as WebP, so --save needs a file whose name ends in .webp.")
    if (data := invocation.campaign.view().pictures.data(str(given))) is None:
        raise Invalid(f"There is no picture {quoted(str(given))}. --save goes with a picture's id.")
    save(copy, data, False, "the picture", invocation.path)


@command()
@click.argument("name", metavar="SHEET", shell_complete=complete_sheet)
@click.argument("given", metavar="[FILE]", type=FILE, required=False)
@click.option("--remove", is_flag=True, help="Take its portrait away.")
@click.option("--prepared", metavar="SET", help="The prepared set that the sheet is in.")
def portrait(invocation: Invocation, name: str, given: Path | None, remove: bool, prepared: str | None) -> None:
    """Give a sheet a portrait, which whoever knows of the sheet sees.

    FILE is a picture, or the id of one that the campaign has.
    """
    if remove == (given is not None):
        raise Invalid("Name the picture's file, or give --remove, but not both.")
    if prepared is None:
        sheet = find_sheet(invocation.rules, name).id
    else:
        sets = invocation.campaign.view().out_of_play.prepared
        sheets = sets[prepared := pick("prepared set", prepared, sets)].sheets
        sheet = pick("sheet", name, Aliased({id: each["name"] for id, each in sheets.items()}))
    request = {"op": "portrait", "sheet": sheet, "prepared": prepared}
    invocation.send(request | {"picture": given and picture_from(invocation, given)})


def picture_from(invocation: Invocation, given: str | Path) -> str:
    """The id of the picture in a file, which is added to the campaign. An id stands for itself."""
    if re.fullmatch("[0-9a-f]{24}", str(given)) and not os.path.isfile(given):  # noqa: PTH113 - it never raises
        return str(given)
    return str(invocation.ask({"op": "picture", "file": str(given)})["picture"])
