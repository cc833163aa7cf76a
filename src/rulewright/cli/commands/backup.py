"""`check` and `backup`: looking after a campaign's file."""

import time
from contextlib import closing
from itertools import count
from pathlib import Path

import click

from rulewright.cli.invocation import Invocation, pass_invocation
from rulewright.cli.output import json_option, print_json, say
from rulewright.cli.output_files import FILE
from rulewright.common.errors import StorageError
from rulewright.common.words import counted
from rulewright.store.database import Database


@click.command()
@json_option
@pass_invocation
def check(invocation: Invocation, as_json: bool) -> None:
    """Verify the campaign's file, and its sheets against its log."""
    if problems := invocation.campaign.check():
        heading = f"{invocation.path} has {counted(len(problems), 'problem')}, and was left as it is. Use a backup."
        raise StorageError("\n  ".join([heading, *problems]))
    if as_json:
        print_json({"problems": []})
    else:
        say(f"{invocation.path} is sound.")


@click.command()
@click.argument("file", type=FILE, required=False)
@json_option
@pass_invocation
def backup(invocation: Invocation, file: Path | None, as_json: bool) -> None:
    """Copy the campaign to a new file, even while it is being served.

    FILE may be a folder. The default is a dated name beside the campaign. Open a copy with -c, like any campaign.
    """
    if file is None or file.is_dir():
        folder, dated = file or invocation.path.parent, f"{invocation.path.name}.{time.strftime('%Y%m%d-%H%M%S')}"
        names = (folder / (f"{dated}-{number}.backup" if number > 1 else f"{dated}.backup") for number in count(1))
        file = next(each for each in names if not each.exists())
    with closing(Database.open(invocation.path)) as database:  # this needs no rules, so no variant need be loaded
        database.backup(file)
    if as_json:
        print_json({"file": str(file)})
    else:
        say(f"Copied {invocation.path} to {file}.")
