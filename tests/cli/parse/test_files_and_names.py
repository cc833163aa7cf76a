import os
import stat
from pathlib import Path

import pytest

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")

LOUD = r"""
name = "Loud\u001b[2J"
extends = "lf2"

[fields.luck]
label = "Luck\u001b[2J"
help = "Help\u001b]0;title\u0007\u009b2J"

[actions.rub]
label = "Rub\u001b[2J"
help = "Rub it\u001b[2J.\n\nMore\u009b2J."
steps = [{ say = "Said\u001b[2J" }, { set = "who.luck", to = 1 }]
"""


def test_an_exact_id_beats_a_word_cut_short(fight):
    fight("add f primal=2 max_health=9")
    assert set(fight.json("react brakka f --hazard trample --seed 1")["sheets"]) >= {"brakka", "f"}
    told = fight("react brakka f --hazard trample --seed 1")
    assert "Fierce" not in told
    assert "Fierce" in fight("react brakka fi --difficulty 1 --seed 1")


def test_a_whole_word_beats_a_sheet_cut_short(fight):
    fight("add darkling max_health=9")
    assert "darkling" not in fight("react brakka dark 1 --seed 1").lower()


def test_a_file_beats_a_game_cut_short(cli):
    Path("acid").write_text('extends = "lf2"', encoding="utf-8")
    assert cli.json("new a.rulewright --rules acid")["rules"] == "lf2"


def test_a_new_sheet_is_adjusted_from_its_defaults(fight):
    fight("add plain")
    fight("""add "Tusk Tiger" 'attacks+=Tusks (bonus=1)' attacks+=Claw fierce+=2""")
    plain, tiger = fight.sheet("plain"), fight.sheet("tusk_tiger")
    assert [(each["name"], each["bonus"]) for each in tiger["attacks"]][-2:] == [("Tusks", 1), ("Claw", 0)]
    assert tiger["fierce"] == plain["fierce"] + 2
    fight("set tusk_tiger attacks-=tusks")
    assert fight.sheet("tusk_tiger")["attacks"] == [*plain["attacks"], tiger["attacks"][-1]]


def test_a_new_kid_is_adjusted_from_the_games_defaults(kids):
    kids("add al age=9 feet+=1 positive+=Brave")
    kids("add bo age=9")
    assert (kids.sheet("al")["feet"], kids.sheet("al")["positive"]) == (kids.sheet("bo")["feet"] + 1, ["Brave"])
    kids("create cy --age 9 positive+=Brave")
    assert kids.sheet("cy")["positive"] == ["Brave"]


def test_a_house_rule_cannot_drive_the_terminal(cli):
    Path("loud.toml").write_text(LOUD, encoding="utf-8")
    lines = ["new a.rulewright --rules loud.toml", "add al age=9", "--help", "rub --help", "rub al", "log", "show al"]
    lines += ["rules", "rules rub", "options", "export log", "diff lf2 loud.toml --format markdown"]
    for line in lines:
        assert not set("\x1b\x07\x9b") & set(cli(line)), line
    assert r"Rub it\x1b[2J" in cli("rub --help")


@posix
def test_a_link_is_written_through(kids):
    Path("real.csv").write_text("old", encoding="utf-8")
    Path("link.csv").symlink_to("real.csv")
    Path("real.csv").chmod(0o600)
    kids("export sheets link.csv --force")
    assert Path("link.csv").is_symlink()
    assert "Maya" in Path("real.csv").read_text(encoding="utf-8")
    assert stat.S_IMODE(Path("real.csv").stat().st_mode) == 0o600


@posix
def test_copies_of_a_private_campaign_are_private(kids):
    Path("kids.rulewright").chmod(0o600)
    for line in ("backup", "evening start", "export campaign a.json", "export log a.md", "export sheets a.csv"):
        kids(line)
    assert [stat.S_IMODE(file.stat().st_mode) for file in Path().iterdir()] == [0o600] * 6
