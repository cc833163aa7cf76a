"""Whatever is wrong with the file or the disk: a clear message, the data as it was, and recovery once it is mended."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from rulewright import Campaign, Invalid, StorageError
from rulewright.store import database, files, migrations, schema


@pytest.fixture
def path(tmp_path):
    folder = tmp_path / ("Zoë's games #1 100%?" if os.name == "posix" else "Zoë's games #1 100%")
    folder.mkdir()
    with Campaign.create(folder / "été.rulewright", "lf2") as campaign:
        campaign.add({"maya": {"age": 9, "muscle": 5}})
    return folder / "été.rulewright"


def hurt(campaign):
    campaign.play("hurt", kid="maya", boxes=1)
    return campaign.sheets["maya"].damage


def tamper(path, *statements):
    with closing(sqlite3.connect(path)) as connection, connection:
        for statement in statements:
            connection.execute(statement)


def overwrite(path, offset, data):
    old = path.read_bytes()
    path.write_bytes(old[:offset] + data + old[offset + len(data) :])


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(b""), "not a Rulewright campaign"),
        (lambda path: path.write_bytes(b"name,age\n" * 99), "not a Rulewright campaign"),
        (lambda path: tamper(path, "PRAGMA application_id = 7"), "not a Rulewright campaign"),
        (lambda path: tamper(path, "PRAGMA user_version = 999"), "newer Rulewright"),
        (lambda path: os.truncate(path, path.stat().st_size // 2), "damaged"),
        (lambda path: os.truncate(path, path.stat().st_size - 10), "damaged"),
        (lambda path: overwrite(path, 4096, b"\xff" * 4096), "damaged"),
        (lambda path: tamper(path, "DROP TABLE records"), "damaged"),
        (lambda path: tamper(path, "DELETE FROM records"), "damaged"),
        (lambda path: tamper(path, "UPDATE records SET body = '{' WHERE key = 'sheet/maya'"), "damaged"),
        (lambda path: tamper(path, "UPDATE records SET body = '[]' WHERE key = 'sheet/maya'"), "damaged"),
    ],
)
def test_a_bad_file_is_refused_by_name_and_left_untouched(path, spoil, message):
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(StorageError, match=message) as refusal:
        Campaign.open(path)
    assert path.name in str(refusal.value)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_nothing_is_made_by_mistake_or_replaced(path):
    before = path.read_bytes()
    with pytest.raises(StorageError, match="no campaign file"):
        Campaign.open(path.with_name("typo"))
    with pytest.raises(Invalid, match="already exists"):
        Campaign.create(path, "lf1")
    with pytest.raises(Invalid, match="tick_limit"):
        Campaign.create(path.with_name("new"), "lf2", {"tick_limit": 0})
    with pytest.raises(StorageError, match="can't be made"):
        Campaign.create(path.parent / "nowhere" / "new", "lf2")
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


@pytest.mark.parametrize(
    ("file", "address"),
    [
        (PureWindowsPath(r"C:\My games\a"), "file:///C:/My%20games/a"),
        (PureWindowsPath(r"\\attic\games\a"), "file:////attic/games/a"),  # a share's server is no host
        (PurePosixPath("/games/100% #1?"), "file:///games/100%25%20%231%3F"),
    ],
)
def test_a_file_has_an_address_that_sqlite_takes(file, address):
    assert files.address_of(file) == f"{address}?mode=rw"


def test_a_full_disk(path):
    with Campaign.open(path) as campaign:
        campaign._store.database.execute("PRAGMA max_page_count = 1")  # SQLite's own way to run out of room
        with pytest.raises(StorageError, match="disk is full"):
            campaign.play("write-notes", sheet="maya", notes="x" * 20_000)
        assert (campaign.sheets["maya"].notes, len(campaign.log())) == ("", 1)
        assert (hurt(campaign), campaign.check()) == (1, [])


@pytest.mark.parametrize("lock", ["IMMEDIATE", "EXCLUSIVE"])
def test_a_locked_file(path, monkeypatch, lock):
    monkeypatch.setattr(database, "PATIENCE", 0.1)
    with Campaign.open(path) as campaign, closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute(f"BEGIN {lock}")
        with pytest.raises(StorageError, match="locked by another program"):
            hurt(campaign)
        other.execute("ROLLBACK")
        assert hurt(campaign) == 1


@contextmanager
def as_an_ordinary_user():
    """Root may write to anything, so it would never meet a read-only file."""
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    if root:
        os.seteuid(65534)
    try:
        yield
    finally:
        if root:
            os.seteuid(0)


@pytest.mark.parametrize("what", ["file", "folder"] if os.name == "posix" else ["file"])
def test_a_read_only_file_or_folder(path, what):
    with Campaign.open(path) as campaign:
        hurt(campaign)  # all is imported before we lose the right to read it
    data = path.read_bytes()
    with as_an_ordinary_user(), tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "copy")
        copy.write_bytes(data)
        locked = copy if what == "file" else copy.parent
        locked.chmod(0o555)
        with Campaign.open(copy) as campaign:
            with pytest.raises(StorageError, match=r"read-only|may write"):
                hurt(campaign)
            assert (campaign.sheets["maya"].damage, copy.read_bytes()) == (1, data)
            locked.chmod(0o755)
            assert hurt(campaign) == 2


@pytest.mark.parametrize("what", ["file", "folder"] if os.name == "posix" else ["file"])
def test_a_read_only_file_of_an_older_format_is_read_as_it_is(tmp_path, what):
    data = (Path(__file__).parent / "format-1" / "lf2.sqlite").read_bytes()
    (tmp_path / "writable").write_bytes(data)
    with Campaign.open(tmp_path / "writable") as campaign:
        expected = campaign.log(), hurt(campaign)
    with as_an_ordinary_user(), tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "copy")
        copy.write_bytes(data)
        locked = copy if what == "file" else copy.parent
        locked.chmod(0o555)
        with Campaign.open(copy) as campaign:
            with pytest.raises(StorageError, match="read-only"):
                hurt(campaign)
            assert (campaign.check(), copy.read_bytes(), list(copy.parent.iterdir())) == ([], data, [copy])
            locked.chmod(0o755)
            assert (campaign.log(), hurt(campaign)) == expected


def test_a_file_cut_short_while_open_works_again_once_it_is_put_back(path):
    whole = path.read_bytes()
    with Campaign.open(path) as campaign:
        path.write_bytes(whole[:50])
        for _ in range(2):
            with pytest.raises(StorageError):
                hurt(campaign)
        assert path.read_bytes() == whole[:50]
        path.write_bytes(whole)
        assert hurt(campaign) == 1


def test_check_finds_a_sheet_that_the_log_does_not_explain(path):
    with Campaign.open(path) as campaign:
        hurt(campaign)
        hurt(campaign)
        assert campaign.check() == []
    tamper(
        path,
        "UPDATE records SET body = json_set(body, '$.fear', -3) WHERE key = 'sheet/maya'",
        "DELETE FROM events WHERE id = 2",
    )
    with Campaign.open(path) as campaign:
        assert campaign.check() == [
            "Event 2 is missing.",
            "Event 3 found sheet/maya different from how the log had left it.",
            "sheet/maya is not what the log adds up to.",
            "maya.fear must be a whole number from 0 to 999, not -3.",
        ]


def test_a_backup_is_a_whole_campaign(path):
    with Campaign.open(path) as campaign:
        hurt(campaign)
        campaign.backup(path.with_name("copy"))
        hurt(campaign)
        with pytest.raises(Invalid, match="already exists"):
            campaign.backup(path)
    with Campaign.open(path.with_name("copy")) as copy:
        assert (copy.sheets["maya"].damage, copy.check()) == (1, [])


def test_a_migration_comes_after_a_backup_and_is_all_or_none(path, monkeypatch):
    def failing(log):
        yield next(iter(log()))
        raise sqlite3.OperationalError("disk I/O error")

    monkeypatch.setattr(schema, "FORMAT", schema.FORMAT + 1)
    monkeypatch.setattr(migrations, "STEPS", [*migrations.STEPS, failing])
    before = path.read_bytes()
    with pytest.raises(StorageError):
        Campaign.open(path)
    assert path.read_bytes() == before

    migrations.STEPS[-1] = lambda log: log()
    for _ in range(2):
        with Campaign.open(path) as campaign:
            hurt(campaign)
    monkeypatch.undo()
    backups = list(path.parent.glob("*.backup"))
    assert len(backups) == 2  # one for each try
    with Campaign.open(backups[0]) as old:
        assert old.sheets["maya"].damage == 0


@pytest.mark.parametrize(
    ("name", "sheet", "field", "now", "before"),
    [("lf1", "maya", "damage", 3, 0), ("lf2", "maya", "damage", 3, 0), ("acid-age", "warriors", "damage", 3, 0)],
)
def test_format_1_opens_for_ever(tmp_path, name, sheet, field, now, before):
    """These files are never made again: they stand for the campaigns that people already have."""
    path = shutil.copy(Path(__file__).parent / "format-1" / f"{name}.sqlite", tmp_path)
    with Campaign.open(path) as campaign:
        assert campaign.check() == []
        assert {"add", "play", "note", "options", "undo", "redo", "evening"} <= {event.kind for event in campaign.log()}
        assert getattr(campaign.sheets[sheet], field) == now
        campaign.undo()
        assert getattr(campaign.sheets[sheet], field) == before
        while any(event.in_effect for event in campaign.log()):
            campaign.undo()
        assert campaign.sheets == {}
