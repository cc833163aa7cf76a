"""Files that a command line names, and writing to them."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from rulewright.cli.render.output import say
from rulewright.common.errors import Invalid
from rulewright.common.text import harmless


class FileName(click.Path):
    """A path with its `~` expanded, which neither Windows nor the `play` prompt does for us."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)  # noqa: PTH111 - Path's raises for ~nobody


FILE = FileName(path_type=Path, readable=False, allow_dash=True)


def save(file: Path, data: bytes, force: bool, what: str, private_as: Path | None = None) -> None:
    """Write a file whole or not at all. With - for a name, print it.

    Nobody may read it who can't read the file that it replaces, or the one that it is to be as private as.
    """
    if str(file) == "-":
        if sys.stdout.isatty():
            click.echo(harmless(data.decode("utf-8-sig").rstrip()), sys.stdout)  # unwrapped, so it can be copied
        else:
            click.echo(data, nl=False)
        return
    target = Path(os.path.realpath(file))  # a link goes on pointing at it
    draft = target.parent / f".{os.urandom(6).hex()}.draft"
    try:
        mode = private_as.stat().st_mode if private_as else 0o666
        if file.exists():
            _must_be_replaceable(file, force)
            mode &= target.stat().st_mode
        try:
            draft.touch(mode & 0o666 | 0o600, exist_ok=False)
            draft.write_bytes(data)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise Invalid(f"Can't write {file}: {error.strerror}. Choose a file that you can write to.") from None
    say(f"Wrote {what} to {file}.")


def _must_be_replaceable(file: Path, force: bool) -> None:
    if not file.is_file():
        raise Invalid(f"{file} is not an ordinary file. Name one, or leave it out to print.")
    with file.open("rb") as old:
        if old.read(6) == b"SQLite":
            raise Invalid(f"{file} is a campaign, and has been left as it is. Choose another name.")
    if not force:
        raise Invalid(f"{file} already exists. Choose another name, or give --force to replace it.")
