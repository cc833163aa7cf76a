"""Backups that are known to be sound, and the few that are made without being asked for."""

import time
from pathlib import Path

from rulewright.common.errors import RulewrightError
from rulewright.store import backup_files, backup_pictures, files
from rulewright.store.backup_pictures import KIND
from rulewright.store.database import Database
from rulewright.store.log import Store

BREAK_SECONDS = 6 * 3600
"""Play after a break this long is a new evening, whether or not the GM says so."""


def back_up(store: Store, path: Path) -> None:
    """Copy a campaign to a new file, even while others write to it. A damaged one is refused, and nothing is made."""

    def check(copy: Database) -> None:
        with copy.transaction():
            problems = Store(copy).problems()
        if problems:
            raise copy.damaged(problems[0])

    store.database.copy_to(path, check)


def back_up_after_commit(store: Store) -> None:
    """Make a backup at the start or the end of an evening, once the transaction under way is saved."""
    store.database.after_commit = lambda: _back_up_evening(store)


def back_up_after_a_break(store: Store) -> None:
    """Make the evening's backup, if the campaign has been left for hours and has changed since the last one."""
    path = store.database.file
    changed, now = path.stat().st_mtime, time.time()
    # A time that has not come yet was written by a wrong clock, and says nothing.
    saved = any(changed <= file.stat().st_mtime <= now for file in backup_files.backups_of(path, KIND))
    if not saved and abs(now - changed) > BREAK_SECONDS:
        _back_up_evening(store)


def _back_up_evening(store: Store) -> None:
    """If it fails, the older backups stay and play goes on."""
    path = store.database.file
    try:
        back_up(store, made := backup_files.backup_path(path, KIND))
    except RulewrightError as error:
        files.warn(f"No backup was made. {error}")
    else:
        backup_files.remove_old_backups(path, KIND, made)
        backup_pictures.leave_to(made, path)
