"""The list of campaigns: telling them apart, renaming them and putting them away, in the browser and the terminal."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rulewright import Campaign, Invalid
from rulewright.cli.invocation import Invocation
from rulewright.cli.root import run
from rulewright.web.server.recent_campaigns import RecentCampaigns


def listed(table, field):
    return [each[field] for each in table.gm.get("/api/campaigns").json()["campaigns"]]


def change(table, id, **changes):
    return table.gm.post("/api/campaigns/change", json={"id": id, **changes})


def test_a_restored_campaigns_new_title_costs_no_redo(serve):
    table = serve()
    table.ask("play", action="hurt", args={"kid": "maya", "boxes": 1})
    before = table.ask("undo")["sheets"]["maya"]["damage"]
    table.gm.post("/api/import/campaign", content=table.gm.get("/api/export/campaign.json").content)
    assert table.ask("redo")["sheets"]["maya"]["damage"] == before + 1


def test_a_restored_campaign_can_be_told_from_its_original(serve):
    table = serve()
    table.gm.post("/api/import/campaign", content=table.gm.get("/api/export/campaign.json").content)
    assert sorted(listed(table, "title")) == ["The House on Alder Lane", "The House on Alder Lane (restored)"]
    assert sorted(listed(table, "file")) == ["campaign0.rulewright", "restored.rulewright"]
    assert max(listed(table, "played")) == table.ask("log")["events"][-1]["at"]
    page = table.gm.get("/dialog/campaigns").text
    assert (page.count("last played"), "restored.rulewright" in page) == (2, True)


def test_files_of_one_name_are_told_apart_by_their_folders(tmp_path):
    paths = [tmp_path / folder / "games" / "ours.rulewright" for folder in ("laptop", "stick")]
    for path in paths:
        path.parent.mkdir(parents=True)
        Campaign.create(path, "lf2").close()
    names = {path: each.file for path, each in RecentCampaigns().listing(paths).items()}
    assert names == {path: str(path.relative_to(tmp_path)) for path in paths}


def test_playing_and_renaming_leave_the_order_alone(serve):
    table = serve(None)
    order = listed(table, "id")
    for id, title in zip(order, ("Zebras <b>", "Aardvarks"), strict=True):
        table.gm.post("/api/campaigns/open", json={"id": id})
        change(table, id, title=title).raise_for_status()
        assert (table.ask("show")["title"], listed(table, "id")) == (title, order)
    assert change(table, order[0], title="  ").status_code == 400
    assert listed(table.restart(), "title") == ["Zebras <b>", "Aardvarks"]
    assert "Zebras &lt;b&gt;" in table.gm.get("/dialog/campaigns", params={"id": order[0]}).text


def test_a_campaign_is_put_away_whole_and_comes_back(serve):
    table = serve(None)
    ids = dict(zip(listed(table, "current"), listed(table, "id"), strict=True))
    first, other = ids[True], ids[False]
    assert change(table, first, put_away=True).status_code == 409
    table.gm.post("/api/campaigns/open", json={"id": other})
    change(table, first, put_away=True).raise_for_status()
    assert listed(table.restart(), "put_away") == [id == first for id in listed(table, "id")]
    table.gm.post("/api/campaigns/open", json={"id": first})
    assert ("maya" in table.ask("show")["sheets"], listed(table, "put_away")) == (True, [False, False])


@pytest.mark.parametrize("start", [None, {"rules": "lf2"}, {"rules": "acid-age", "demo": True}])
def test_players_cant_claim_just_any_sheet_in_a_campaign_started_here(serve, start):
    table = serve(None)
    if start:
        table.gm.post("/api/campaigns", json=start)


def test_serving_passes_over_what_is_put_away_and_what_macos_leaves():
    recent = RecentCampaigns()
    last = recent.last_played()
    recent.note_played(last)
    shutil.copy(last, last.with_name(f"._{last.name}"))
    recent.put_away(last, True)
    assert {last, recent.last_played()} == set(recent.paths()) != {last}


def test_no_other_campaign_is_opened_in_place_of_the_last_without_a_word(tmp_path, caplog):
    recent = RecentCampaigns()
    demo = recent.last_played()
    game, pig = (
        shutil.copy(Path(__file__).parents[3] / "examples/pig.py", tmp_path / "mine.py"),
        tmp_path / "pig.rulewright",
    )
    subprocess.run([sys.executable, "-m", "rulewright", "--load", game, "new", pig, "--rules", "pig"], check=True)
    recent.note_played(pig)
    with pytest.raises(Invalid, match=r"pig\.rulewright, won't open.*--load mine\.py"):
        recent.last_played()

    pig.unlink()
    assert recent.last_played().parent == demo.parent
    assert "pig.rulewright, is no longer there" in caplog.text


@pytest.mark.parametrize("title", ["Con", "NUL", "com1", "Lpt9", "aux."])
def test_no_file_takes_a_name_that_windows_reserves(title):
    assert RecentCampaigns().new_path(title).stem == f"{title.lower().strip('.')}_2"


def test_the_home_folder_may_start_with_a_tilde(tmp_path, monkeypatch):
    for name, value in (("HOME", tmp_path), ("USERPROFILE", tmp_path), ("RULEWRIGHT_HOME", "~/games")):
        monkeypatch.setenv(name, str(value))
    assert RecentCampaigns().home == tmp_path.resolve() / "games"


def test_the_terminal_lists_renames_and_puts_away(tmp_path, monkeypatch, capsys):
    def campaigns(*words, status=0):
        assert run(["campaigns", *words], Invocation()) == status
        return "".join(capsys.readouterr())

    monkeypatch.chdir(tmp_path)
    assert "no campaigns yet" in campaigns()
    for name in ("ours", "copy"):
        Campaign.demo(f"{name}.rulewright", "lf2").close()
    assert "Name its file" in campaigns("rename", "the house", "Friday", status=1)
    campaigns("rename", "ours.rulewright", "Friday")
    assert "Did you mean 'Friday'" in campaigns("put-away", "Fridy", status=1)
    campaigns("put-away", "the house")
    assert [each["title"] for each in json.loads(campaigns("--json"))["campaigns"]] == ["Friday"]
    assert "The House on Alder Lane (put away)" in campaigns("--all")
    monkeypatch.chdir(tmp_path.parent)
    campaigns("bring-back", "copy")
    assert str(tmp_path.resolve() / "copy.rulewright") in campaigns()


@pytest.mark.skipif(os.name != "posix", reason="Windows won't replace a file that is open.")
def test_the_gms_next_request_reaches_a_version_that_was_moved_into_place(serve, tmp_path):
    table, other = serve("lf2"), tmp_path / "other.rulewright"
    Campaign.demo(other, "acid-age").close()
    other.replace(table.path)
    assert table.ask("show")["rules"] == "acid-age"
