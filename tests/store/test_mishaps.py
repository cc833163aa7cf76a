"""What people and their sync programs do to a campaign's file: crashes, copies, deletions and restores."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from functools import partial

import pytest

from rulewright import Campaign, StorageError
from rulewright.protocol import answer
from rulewright.store import backup_files, backups, database, files
from rulewright.transfer.campaigns import export_campaign, restore_campaign

posix = pytest.mark.skipif(os.name != "posix", reason="Windows won't move or delete a file that is open.")
WAYS_TO_REPLACE = [shutil.copyfile, pytest.param(shutil.copy2, marks=posix), pytest.param(os.replace, marks=posix)]

# With so small a cache, the pages reach the file before any commit, as they do when a commit is cut short.
DIE_WHILE_WRITING = """
import os, sqlite3, sys
connection = sqlite3.connect(sys.argv[1], isolation_level=None)
connection.executescript("PRAGMA cache_size = 10; BEGIN; DELETE FROM events; UPDATE records SET body = zeroblob(9e4);")
os._exit(1)
"""
DIE_WHILE_BACKING_UP = """
import os, sys, rulewright.store
rulewright.store.Store.problems = lambda _: os._exit(1)
rulewright.Campaign.open(sys.argv[1]).backup(sys.argv[1] + ".copy")
"""


@pytest.fixture
def path(tmp_path):
    with Campaign.create(tmp_path / "ours.rulewright", "lf2") as campaign:
        campaign.add({"maya": {"age": 9, "muscle": 5}})
    return campaign.path


def hurt(campaign, boxes=1):
    campaign.play("hurt", kid="maya", boxes=boxes)
    return campaign.sheets["maya"].damage


def damage_in(path):
    with Campaign.open(path) as campaign:
        assert campaign.check() == []
        return campaign.sheets["maya"].damage


def another_version(path, boxes):
    """A copy that has gone its own way by one event."""
    with Campaign.open(shutil.copy(path, path.with_name("other"))) as other:
        hurt(other, boxes)
    return other.path


def crash(script, path):
    assert subprocess.run([sys.executable, "-c", script, path], capture_output=True).stderr == b""


def test_a_crash_is_rolled_back(path):
    crash(DIE_WHILE_WRITING, path)
    assert files.journal_of(path).exists()
    assert (damage_in(path), list(path.parent.iterdir())) == (0, [path])


@pytest.mark.parametrize("way", ["backup", "restore", "new", "copy"])
def test_a_crashed_campaigns_journal_never_reaches_the_file_that_takes_its_name(path, way):
    with Campaign.open(another_version(path, 3)) as other:
        crash(DIE_WHILE_WRITING, path)
        aside = path.rename(path.with_name("aside"))
        match way:
            case "backup":
                other.backup(path)
            case "restore":
                restore_campaign(export_campaign(other), "export.json", path)
            case "new":
                with Campaign.create(path, "lf2") as new:
                    new.add({"maya": {"age": 9, "damage": 3}})
            case "copy":
                other.backup(path.with_name("backup"))
                shutil.copy(path.with_name("backup"), path)
    assert damage_in(path) == 3
    [journal] = path.parent.glob("*-journal.*")
    journal.rename(files.journal_of(aside))
    assert damage_in(aside) == 0


@pytest.mark.parametrize("put", WAYS_TO_REPLACE)
def test_an_open_campaign_follows_a_version_that_is_put_in_its_place(path, put):
    other = another_version(path, 5)
    with Campaign.open(path) as campaign:
        assert hurt(campaign) == 1  # the two now have as many events, and as many writes
        put(other, path)
        assert (campaign.sheets["maya"].damage, hurt(campaign), campaign.check()) == (5, 6, [])
    kept = [damage_in(file) for file in backup_files.backups_of(path, "replaced")]
    assert kept == ([1] if put is os.replace else [])


@posix
def test_a_deleted_campaign_is_saved_again_by_its_next_write(path, caplog):
    with Campaign.open(path) as campaign:
        hurt(campaign)
        shutil.rmtree(path.parent)
        with pytest.raises(StorageError, match="its folder is gone"):
            hurt(campaign)
        assert campaign.sheets["maya"].damage == 1
        path.parent.mkdir()
        assert hurt(campaign) == 2
    assert (damage_in(path), list(path.parent.iterdir())) == (2, [path])
    assert "saved there again" in caplog.text


@posix
def test_a_campaign_outlasts_a_wrong_file_put_in_its_place(path):
    with Campaign.open(path) as campaign:
        hurt(campaign)
        path.unlink()
        path.write_bytes(b"a placeholder" * 99)
        with pytest.raises(StorageError, match="not a Rulewright campaign"):
            hurt(campaign)
        path.unlink()
        assert hurt(campaign) == 2


@pytest.mark.parametrize("put", WAYS_TO_REPLACE)
def test_screens_reload_when_the_served_file_is_replaced(serve, put):
    table = serve()
    player, other = table.player("Ann"), another_version(table.path, 5)
    table.ask("play", action="hurt", args={"kid": "maya", "boxes": 1})
    with table.stream(player) as messages:
        put(other, table.path)
        assert [message["event"] for message in messages] == ["reload"]
    with table.stream(player) as messages:
        assert table.ask("play", action="hurt", args={"kid": "maya", "boxes": 1})["sheets"]["maya"]["damage"] == 6
        assert next(messages)["data"]["action"] == "hurt"
    assert damage_in(table.path) == 6


@posix
def test_a_server_that_stops_keeps_a_campaign_that_was_deleted(serve):
    table = serve()
    table.ask("play", action="hurt", args={"kid": "maya", "boxes": 2})
    table.path.unlink()
    table.stop()
    assert [damage_in(file) for file in table.host.recent.folder.iterdir()] == [2]


def spoil_a_page(path):
    with closing(sqlite3.connect(path)) as connection:
        [(page,)] = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'private'")
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)


def spoil_a_sheet(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE records SET body = json_set(body, '$.fear', 7) WHERE key = 'sheet/maya'")


@pytest.mark.parametrize("spoil", [spoil_a_page, spoil_a_sheet])
def test_a_damaged_campaign_is_not_backed_up(path, monkeypatch, caplog, spoil):
    monkeypatch.setattr(database, "CHECKED_WHEN_OPENED", 0)  # as for a large file
    spoil(path)
    with Campaign.open(path) as campaign:
        with pytest.raises(StorageError, match=r"ours\.rulewright is damaged"):
            campaign.backup(path.with_name("copy"))
        answer({"op": "evening", "do": "start"}, campaign)
    assert list(path.parent.iterdir()) == [path]
    assert "No backup was made" in caplog.text


@pytest.mark.skipif(os.name != "posix", reason="On Windows, a draft is removed only once it is an hour old.")
def test_drafts_are_cleared_away_once_their_writer_has_gone(path):
    crash(DIE_WHILE_BACKING_UP, path)
    assert len(list(path.parent.glob(".*.draft"))) == 1
    old, ours = path.with_name(".0123456789ab.draft"), path.with_name(".chapter.draft")
    for file in (old, ours):
        file.touch()
        os.utime(file, (0, 0))
    with files.new_file(path.with_name("new")) as under_way:
        Campaign.open(path).close()
        assert set(path.parent.iterdir()) == {path, ours, under_way}


def test_each_evening_starts_and_ends_with_a_backup_and_the_last_few_are_kept(path, monkeypatch):
    monkeypatch.setattr(backup_files, "BACKUPS_KEPT", 5)
    with Campaign.open(path) as campaign:
        campaign.backup(by_hand := backup_files.backup_path(path))
        for _ in range(7):
            answer({"op": "evening", "do": "start"}, campaign)
            hurt(campaign)
            answer({"op": "evening", "do": "end"}, campaign)
    assert [damage_in(file) for file in backup_files.backups_of(path, "evening")] == [5, 5, 6, 6, 7]
    assert by_hand.exists()


def test_backups_go_on_after_the_clock_has_been_ahead(path, monkeypatch):
    monkeypatch.setattr(backup_files, "BACKUPS_KEPT", 3)
    with Campaign.open(path) as campaign:
        for _ in range(3):
            campaign.backup(ahead := backup_files.backup_path(path, "evening"))
            os.utime(ahead, (time.time() + 10**7,) * 2)
        for _ in range(2):
            hurt(campaign)
            with campaign.session() as session:
                backups.back_up_after_commit(session.store)
    assert sorted(damage_in(file) for file in backup_files.backups_of(path, "evening")) == [0, 1, 2]


@pytest.mark.parametrize("played", [-86_400, 10**7])
def test_a_break_is_backed_up_once_whatever_the_clock_has_said(path, played):
    with Campaign.open(path) as campaign:
        campaign.backup(ahead := backup_files.backup_path(path, "evening"))
        os.utime(ahead, (time.time() + 10**8,) * 2)
        hurt(campaign)
        os.utime(path, (time.time() + played,) * 2)
        with campaign.session(write=False) as session:
            store = session.store
        for _ in range(2):
            backups.back_up_after_a_break(store)
    assert sorted(damage_in(file) for file in backup_files.backups_of(path, "evening")) == [0, 1]


@posix
def test_closing_the_terminal_rescues_a_deleted_campaign(path, tmp_path):
    command = [sys.executable, "-m", "rulewright", "-c", path, "serve", "--port", "0", "--no-open"]
    home = {"RULEWRIGHT_HOME": str(tmp_path / "home"), "PYTHONUNBUFFERED": "1"}
    heeding = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # the tests may be running under nohup
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | home, preexec_fn=heeding) as server:
        next(line for line in server.stdout if b"Ctrl-C" in line)
        path.unlink()
        server.send_signal(signal.SIGHUP)
    assert [damage_in(file) for file in tmp_path.glob("home/campaigns/*rescued*")] == [0]


def test_serving_a_campaign_after_a_break_backs_it_up_once(serve):
    table = serve()
    table.stop()
    assert backup_files.backups_of(table.path, "evening") == []
    os.utime(table.path, (time.time() - 86_400,) * 2)
    table.start().restart()
    assert len(backup_files.backups_of(table.path, "evening")) == 1
