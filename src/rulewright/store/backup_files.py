"""What backups are called, and how many are kept."""

import os
import re
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from rulewright.store.files import names_in

BACKUPS_KEPT = 10
"""Of each kind that is made without being asked for. That is the start and the end of five evenings."""


def backup_path(path: Path, kind: str = "", folder: Path | None = None) -> Path:
    """A free name for a backup, such as `ours.rulewright.20260131-193000.evening.backup`."""
    start, end = f"{path.name}.{time.strftime('%Y%m%d-%H%M%S')}", f".{kind}.backup" if kind else ".backup"
    names = (f"{start}{end}" if number == 1 else f"{start}-{number}{end}" for number in count(1))
    return next(file for name in names if not os.path.lexists(file := (folder or path.parent) / name))


def backups_of(path: Path, kind: str) -> list[Path]:
    """A campaign's backups of one kind, oldest first."""
    pattern = re.compile(rf"{re.escape(path.name)}\.\d{{8}}-\d{{6}}(-\d+)?\.{kind}\.backup")
    found = [path.with_name(name) for name in names_in(path.parent) if pattern.fullmatch(name)]
    return sorted(found, key=lambda file: (file.stat().st_mtime_ns, file.name))


def remove_old_backups(path: Path, kind: str, newest: Path) -> None:
    """A backup that is dated after the one just made comes from a clock that was wrong, and is older than it looks."""
    from filecmp import cmp

    with suppress(OSError):
        made, others = newest.stat().st_mtime_ns, (file for file in backups_of(path, kind) if file != newest)
        oldest_first = sorted(others, key=lambda file: file.stat().st_mtime_ns <= made)
        if oldest_first and cmp(oldest_first[-1], newest, shallow=False):
            oldest_first.pop().unlink()  # or copies of one state would push out all the rest
        for file in oldest_first[: 1 - BACKUPS_KEPT]:
            file.unlink()
