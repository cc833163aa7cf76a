"""The files around a campaign: drafts, and SQLite's journal."""

import os
import re
import struct
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from urllib.parse import quote

from rulewright.common.errors import Invalid, StorageError

DRAFT_SECONDS = 3600
"""A draft that has not been written to for this long is abandoned, whoever began it."""

_DRAFT = re.compile(r"\.(?:(\d{1,9})-)?[0-9a-f]{12}\.draft(?:-journal)?")
_JOURNAL_HEADER = struct.Struct(">8sIIIII")
_JOURNAL_MAGIC = bytes.fromhex("d9d505f920a163d7")


@contextmanager
def new_file(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """A draft to write, which takes the path if all goes well. It never replaces a file.

    A copy is given its original's `mode`, so that nobody can read it who couldn't read that.
    """
    draft = path.parent / f".{os.getpid()}-{os.urandom(6).hex()}.draft"
    try:
        if path.exists():
            raise FileExistsError
        remove_abandoned_drafts(path.parent)
        draft.touch(mode & 0o666 | 0o600, exist_ok=False)
        try:
            yield draft
            path.touch(exist_ok=False)  # claims the name, if another program hasn't meanwhile
            _set_journal_aside(path)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except FileExistsError:
        raise Invalid(f"{path} already exists, and has been left as it is. Choose another name.") from None
    except OSError as error:
        raise StorageError(f"{path} can't be made: {error.strerror}. Choose a folder that you can write to.") from None


def remove_abandoned_drafts(folder: Path) -> None:
    """Remove what a killed backup or restore left behind."""
    for name in names_in(folder):
        if found := _DRAFT.fullmatch(name):
            with suppress(OSError):
                if _has_ended(found[1]) or time.time() - (folder / name).stat().st_mtime > DRAFT_SECONDS:
                    (folder / name).unlink()


def may_write(path: Path) -> bool:
    """Saving a campaign takes its folder too, for the journal."""
    effective = os.access in os.supports_effective_ids
    return all(os.access(each, os.W_OK, effective_ids=effective) for each in (path, path.parent))


def address_of(path: PurePath, mode: str = "rw") -> str:
    """A file's URI for SQLite. `Path.as_uri` is slow to import, and gives a Windows share a host, which is refused."""
    place = quote(os.fsencode(path.as_posix()), safe="/:")
    return f"file:///{place.removeprefix('/')}?mode={mode}"


def journal_of(path: Path) -> Path:
    return Path(f"{path}-journal")


def set_aside_foreign_journal(path: Path) -> None:
    """After a crash, a backup may be copied over the campaign. SQLite would play the old file's journal into it.

    Don't call this while the process has the campaign open: on POSIX, closing any handle drops all of its locks.
    """
    with suppress(OSError, struct.error):
        if journal_of(path).exists():
            header, saved = _read_header(path), _header_in_journal(journal_of(path))
            # An interrupted write has either left the header alone, or added one to its count of changes.
            fits = saved is None or header == saved or _changes(header) == _changes(saved) + 1
            if not fits and header == _read_header(path):  # otherwise another program is writing right now
                _set_journal_aside(path)


def warn(message: str) -> None:
    """Tell the user of something that stops nothing. It goes to standard error, unless a program handles the log."""
    import logging

    logging.getLogger("rulewright").warning(message)


def names_in(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 - every command does this, and making paths is slow
    except OSError:
        return []


def _has_ended(process: str | None) -> bool:
    if process is None or os.name != "posix":  # Windows has no harmless signal to ask with
        return False
    try:
        os.kill(int(process), 0)
    except ProcessLookupError:
        return True
    return False


def _set_journal_aside(path: Path) -> None:
    """It is kept, since the file that it belongs to may still be somewhere, and need it."""
    with suppress(FileNotFoundError):
        journal_of(path).rename(f"{journal_of(path)}.{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}.old")


def _read_header(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(100)


def _changes(header: bytes) -> int:
    return int.from_bytes(header[24:28])


def _header_in_journal(journal: Path) -> bytes | None:
    """The campaign's header as it was before the write, if the journal has it. See sqlite.org/fileformat.html."""
    with journal.open("rb") as file:
        while start := file.read(_JOURNAL_HEADER.size):
            magic, pages, _, _, sector_size, page_size = _JOURNAL_HEADER.unpack(start)
            if magic != _JOURNAL_MAGIC:  # the last part has its mark and count only once it is synced
                pages = journal.stat().st_size
            if sector_size < len(start):
                break
            file.seek(sector_size - len(start), os.SEEK_CUR)
            for _ in range(pages):
                number, header = struct.unpack_from(">I100s", file.read(page_size + 8))
                if number == 1:
                    return bytes(header)
            file.seek(-file.tell() % sector_size, os.SEEK_CUR)  # a large write goes on under another header
    return None
