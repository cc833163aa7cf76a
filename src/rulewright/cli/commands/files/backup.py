"""`check` and `backup`: looking after a campaign's file."""

from contextlib import closing
from pathlib import Path

import click

from rulewright.cli.invocation import Invocation, command
from rulewright.cli.output_files import FILE
from rulewright.common.errors import StorageError
from rulewright.common.words import counted
from rulewright.store import Store
from rulewright.store.backup_files import backup_path
from rulewright.store.backups import back_up
from rulewright.store.database import Database


@command()
def check(invocation: Invocation) -> None:
    """Verify the campaign's file, and its sheets against its log."""
    if problems := invocation.campaign.check():
        heading = f"{invocation.path} has {counted(len(problems), 'problem')}, and was left as it is. Use a backup."
        raise StorageError("\n  ".join([heading, *problems]))
    invocation.print({"problems": []}, f"{invocation.path} is sound.")


@command()
@click.argument("file", type=FILE, required=False)
def backup(invocation: Invocation, file: Path | None) -> None:
    """Copy the campaign to a new file, even while it is being served. A damaged campaign is refused.

    FILE may be a folder. The default is a dated name beside the campaign. Open a copy with -c, like any campaign.
    """
    if file is None or file.is_dir():
        file = backup_path(invocation.path, folder=file)
    with closing(Database.open(invocation.path)) as database:  # this needs no rules, so no variant need be loaded
        back_up(Store(database), file)
    invocation.print({"file": str(file)}, f"Copied {invocation.path} to {file}.")
