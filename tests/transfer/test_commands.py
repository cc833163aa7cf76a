import json
from pathlib import Path

import pytest

from rulewright import Campaign
from rulewright.cli.invocation import Invocation
from rulewright.cli.root import run

PARTY = "Name;Age;Spirit;Negative Qualities\nZoë;9;3;Screamer\nJune;6;5;\n"


@pytest.fixture
def rulewright(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RULEWRIGHT_CAMPAIGN", raising=False)
    Campaign.create("game.rulewright", "lf2", {"tick_limit": 12}).close()
    Path("party.csv").write_bytes(PARTY.encode("cp1252"))

    def call(line, status=0):
        invocation = Invocation()
        try:
            assert run(line.split(), invocation) == status
        finally:
            invocation.close()
        return capsys.readouterr()

    return call


def sheets(path="game.rulewright"):
    with Campaign.open(path) as campaign:
        return campaign.sheets


def test_an_import_is_one_event(rulewright):
    out, err = rulewright("-c game.rulewright import party.csv")
    assert out == "Added 2 sheets: zoe, june.\n"
    assert "Warning: party.csv, row 3 (June): Spirit 5 is over the cap" in err
    assert sheets()["zoe"].negative == ("Screamer",)
    rulewright("undo")
    assert sheets() == {}


def test_one_bad_row_stops_them_all(rulewright):
    Path("party.csv").write_text(PARTY + "Sam;old;1;\n", encoding="utf-8")
    assert "row 4, column B (Age)" in rulewright("import party.csv", 1).err
    assert "Can't read nothing.csv" in rulewright("import nothing.csv", 1).err
    assert sheets() == {}


def test_an_encoding_can_be_named(rulewright):
    Path("czech.csv").write_bytes("name,age\nJiří,9".encode("cp1250"))
    assert "--encoding" in rulewright("import czech.csv --check").err
    assert rulewright("import czech.csv --encoding windows-1250").err == ""
    assert sheets()["jiri"].name == "Jiří"


def test_a_house_rule_file_says_which_encoding_was_assumed(rulewright):
    Path("mine.toml").write_bytes('name = "Gentle Café"\nextends = "lf2"'.encode("cp1252"))
    assert "Warning: mine.toml is not Unicode" in rulewright("options --rules mine.toml").err


def test_a_tilde_is_home_and_a_macos_companion_file_is_no_campaign(rulewright, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    Path("._game.rulewright").write_bytes(b"\0\5\26\7")
    rulewright("import ~/party.csv")
    rulewright("-c ~/game.rulewright house-rules ~/mine.toml")
    rulewright("new ~/other.db --rules ~/mine.toml")
    assert (list(sheets()), sheets("other.db")) == (["zoe", "june"], {})


def test_a_check_adds_nothing(rulewright):
    reply = json.loads(rulewright("import party.csv --check --json").out)
    assert (list(reply["sheets"]), len(reply["warnings"]), sheets()) == (["zoe", "june"], 2, {})


@pytest.mark.parametrize("file", ["out.csv", "out.toml", "out.json"])
def test_exported_sheets_import_again(rulewright, file):
    rulewright("import party.csv")
    before = sheets()
    rulewright(f"export sheets {file}")
    rulewright("undo")
    rulewright(f"import {file}")
    assert sheets() == before


def test_exports_go_to_standard_output_with_no_file(rulewright):
    rulewright("import party.csv")
    assert list(json.loads(rulewright("export sheets --only ju --format json").out)["sheets"]) == ["june"]
    assert "New in the story: Zoë and June." in rulewright("export log --players").out


def test_an_export_replaces_a_file_only_if_forced_and_never_a_campaign(rulewright):
    assert "--force" in rulewright("export sheets party.csv", 1).err
    rulewright("export sheets party.csv --force")
    assert Path("party.csv").read_text(encoding="utf-8-sig").startswith("id,kind,")
    assert "is a campaign" in rulewright("export campaign game.rulewright --force", 1).err
    assert "Can't write" in rulewright("export log nowhere/log.md", 1).err


def test_export_and_restore(rulewright):
    rulewright("import party.csv")
    rulewright("export campaign all.json")
    assert "Use restore" in rulewright("import all.json", 1).err
    rulewright("restore all.json copy.rulewright")
    assert sheets("copy.rulewright") == sheets()


def test_a_starter_file_starts_from_the_campaigns_rules_or_a_games(rulewright):
    rulewright("house-rules ours.toml")
    assert "\ntick_limit = 12\n" in Path("ours.toml").read_text(encoding="utf-8")
    assert "\n# tick_limit = 10\n" in rulewright("house-rules --rules lf2").out
    rulewright("new next.rulewright --rules ours.toml")
    Path("ours.toml").unlink()
    with Campaign.open("next.rulewright") as campaign:
        assert campaign.rules.options.tick_limit == 12
