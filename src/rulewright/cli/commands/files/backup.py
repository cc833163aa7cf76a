"""`check` and `backup`: looking after a campaign's file."""

from contextlib import closing
from pathlib import Path

import click

from rulewright.cli.invocation import Invocation, pass_invocation
from rulewright.cli.output_files import FILE
from rulewright.cli.render.output import json_option, print_json, say
from rulewright.common.errors import StorageError
from rulewright.common.words import counted
from rulewright.store import Store
from rulewright.store.backup_files import backup_path
from rulewright.store.backups import back_up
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
    """Copy the campaign to a new file, even while it is being served. A damaged campaign is refused.

    FILE may be a folder. The default is a dated name beside the campaign. Open a copy with -c, like any campaign.
    """
    if file is None or file.is_dir():
        file = backup_path(invocation.path, folder=file)
    with closing(Database.open(invocation.path)) as database:  # this needs no rules, so no variant need be loaded
        back_up(Store(database), file)
    if as_json:
        print_json({"file": str(file)})
    else:
        say(f"Copied {invocation.path} to {file}.")
