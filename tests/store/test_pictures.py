"""Pictures are in every backup and export, and backups don't each hold a copy."""

import os
import shutil
from pathlib import Path

import pytest

from rulewright import Campaign
from rulewright.common.errors import Invalid
from rulewright.common.pictures import Picture
from rulewright.protocol import answer
from rulewright.store import files
from rulewright.store.backup_files import backups_of
from rulewright.transfer.campaigns import export_campaign, restore_campaign

SIZE = 400_000


@pytest.fixture
def played(tmp_path):
    """A campaign's path, and its pictures by id. Each of three evenings has added one."""
    path, pictures = tmp_path / "home" / "ours.rulewright", {}
    path.parent.mkdir()
    with Campaign.demo(path, "lf2") as campaign:
        for _ in range(3):
            with campaign.session() as session:
                data = os.urandom(SIZE)
                pictures[session.keep_picture(Picture(1, 1, data[:100], data))] = data
            for do in ("start", "end"):
                answer({"op": "evening", "do": do}, campaign)
    return path, pictures


def held(path, pictures):
    with Campaign.open(path) as campaign:
        assert campaign.check() == []
        view = campaign.view()
        return [
            id
            for id, data in pictures.items()
            if (view.pictures.data(id), view.pictures.data(id, small=True)) == (data, data[:100])
        ]


def test_only_the_newest_backup_holds_the_pictures_and_it_needs_no_other_file(played, tmp_path):
    path, pictures = played
    backups = backups_of(path, "evening")
    assert [file.stat().st_size // SIZE for file in backups] == [0, 0, 0, 0, 0, 3]
    copy = shutil.copy(backups[-1], tmp_path / "mailed.rulewright")
    shutil.rmtree(path.parent)
    assert held(copy, pictures) == list(pictures)


@pytest.mark.parametrize(
    "way", ["in its place", "copied elsewhere", "the folder has moved", "only the campaign", "read-only"]
)
def test_an_older_backup_is_whole_once_it_is_opened(played, tmp_path, monkeypatch, way):
    path, pictures = played
    older = backups_of(path, "evening")[2]
    if way == "in its place":
        older = older.replace(path)
    elif way == "copied elsewhere":
        older = shutil.copy(older, tmp_path / "copy.rulewright")
    elif way == "the folder has moved":
        older = path.parent.rename(tmp_path / "moved") / older.name
    elif way == "only the campaign":
        backups_of(path, "evening")[-1].unlink()
    else:
        monkeypatch.setattr(files, "may_write", lambda _: False)
    assert held(older, pictures) == list(pictures)[:2]
    assert Path(older).stat().st_size // SIZE == (0 if way == "read-only" else 2)


def test_an_older_backup_on_its_own_opens_and_says_where_its_pictures_are(played, tmp_path, caplog):
    path, pictures = played
    oldest, *_, newest = backups_of(path, "evening")
    alone = shutil.copy(oldest, tmp_path / "alone.rulewright")
    away = path.parent.rename(tmp_path / "away")
    assert held(alone, pictures) == []
    assert "kept in the newest backup of ours.rulewright" in caplog.text
    shutil.copy(away / newest.name, tmp_path)
    assert held(alone, pictures) == list(pictures)[:1]


def test_going_back_to_an_old_backup_costs_the_later_ones_no_picture(played):
    path, pictures = played
    oldest, *_, later, _ = backups_of(path, "evening")
    oldest.replace(path)
    with Campaign.open(path) as campaign:
        answer({"op": "evening", "do": "end"}, campaign)
    assert held(later, pictures) == list(pictures)


@pytest.mark.parametrize("aside", ["ours old.rulewright", "ours.old", "spoilt.rulewright"])
def test_going_back_twice_as_the_manual_says_loses_no_picture(played, aside):
    path, pictures = played
    *_, earlier, newest = backups_of(path, "evening")
    for number, backup in enumerate((newest, earlier)):
        path.rename(path.with_name(f"{number} {aside}"))
        backup.rename(path)
        assert held(path, pictures) == list(pictures)


def test_every_backup_that_is_kept_has_its_pictures_once_the_oldest_are_removed(played):
    path, pictures = played
    with Campaign.open(path) as campaign:
        for do in ("start", "end") * 5:
            answer({"op": "evening", "do": do}, campaign)
    path.unlink()
    assert [held(file, pictures) for file in backups_of(path, "evening")] == [list(pictures)] * 10


def test_an_export_has_the_pictures_under_its_checksum(played, tmp_path):
    path, pictures = played
    with Campaign.open(path) as campaign:
        export = export_campaign(campaign)
    restore_campaign(export, "export.json", restored := tmp_path / "restored.rulewright")
    assert held(restored, pictures) == list(pictures)
    with pytest.raises(Invalid, match="changed after it was exported"):
        restore_campaign(export.replace(b'"width":1', b'"width":2'), "export.json", tmp_path / "x.rulewright")
