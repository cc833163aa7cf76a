"""The built-in commands."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from rulewright.cli.root import COMMANDS


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(cli, name):
    assert cli(f"{name} --help").startswith(f"Usage: rulewright {name} ")


def test_version(cli):
    assert re.fullmatch(r"rulewright \d+\.\d+\.\d+\n", cli("--version"))


def test_finding_the_campaign(cli, monkeypatch):
    assert "no campaign here" in cli.fails("show")
    assert "no campaign here" in cli.fails("quiz maya feet")
    cli("new a.rulewright --rules lf1")
    assert '-c "any name"' in cli("new 'any name' --rules acid")
    assert cli.json("show")["rules"] == "lf1"
    cli("new b.rulewright --rules lf2")
    assert "a.rulewright and b.rulewright" in cli.fails("quiz maya feet")
    monkeypatch.setenv("RULEWRIGHT_CAMPAIGN", "b.rulewright")
    assert cli.json("show")["rules"] == "lf2"
    assert cli.json("-c 'any name' show")["rules"] == "acid-age"


def test_a_file_that_is_no_campaign_is_named_and_untouched(cli):
    Path("list.txt").write_bytes(b"torch, chalk, rope" * 100)
    for line in ("show", "quiz maya feet", "play", "check", "batch"):
        assert "list.txt is not a Rulewright campaign" in cli.fails(f"-c list.txt {line}")
    assert "already exists" in cli.fails("new list.txt --rules lf2")
    assert Path("list.txt").read_bytes() == b"torch, chalk, rope" * 100


def test_new_with_house_rules_and_options(cli):
    Path("ours.toml").write_text('extends = "lf2"\n[options]\ntick_limit = 8\n', encoding="utf-8")
    cli("new x.rulewright --rules ours.toml -o partial=yes quiz_target=6 --title 'Alder Lane'")
    shown = cli.json("show")
    assert [shown["options"][name] for name in ("tick_limit", "partial_discharge", "quiz_target")] == [8, True, 6]
    assert shown["title"] == "Alder Lane"


@pytest.mark.parametrize("words", ["", "--rules lf", "--rules chess", "--rules lf2 tick_limit=0", "--rules lf2 zz=1"])
def test_a_refused_new_leaves_no_file(cli, words):
    cli.fails(f"new x.rulewright {words}")
    assert not list(Path().iterdir())


def test_add(fight):
    fight("add 'Old Zoë' fierce=2 conditions=prone,wet")
    zoe = fight.sheet("old_zoe")
    assert (zoe["name"], zoe["fierce"], zoe["conditions"]) == ("Old Zoë", 2, ["prone", "wet"])
    fight("add rats kind=m 'members={count=9}' --hidden")
    assert fight.sheet("rats")["members"][0]["count"] == 9
    assert "in use" in fight.fails("add rats")
    assert "name first" in fight.fails("add fierce=1")


def test_undo_and_redo(kids):
    kids("hurt maya 3")
    assert kids("undo").startswith("Undone: Maya fills 3")
    assert kids.sheet("maya")["damage"] == 0
    assert "[undone]" in kids("log")
    kids("redo")
    assert kids.sheet("maya")["damage"] == 3
    assert "nothing to redo" in kids.fails("redo")


def test_undoing_an_earlier_event_shows_what_goes_with_it(kids):
    first = kids.json("hurt maya 3")["event"]["id"]
    kids("hurt sam 1")
    kids("hurt maya 2")
    told = kids.fails(f"undo {first}")
    assert ("Maya fills 2" in told, "Sam" in told, "--cascade" in told) == (True, False, True)
    kids(f"undo {first} --cascade")
    assert (kids.sheet("maya")["damage"], kids.sheet("sam")["damage"]) == (0, 1)


def test_amend(kids):
    assert kids.json("quiz maya feet --dice 3")["outcome"]["result"] == "failure"
    assert kids.json("amend -d -1")["outcome"]["result"] == "success"
    event = kids.json("amend diff= qualities=fleet --ask", "2\n")["event"]
    assert event["args"] == {"kid": "maya", "stat": "feet", "qualities": ["Fleet of Foot"]}
    assert event["pools"][0]["faces"] == [3, 2]
    kids("note a pause")
    assert "not an action" in kids.fails("amend -d 1")
    assert kids.json(f"amend {event['id']} --force succ")["outcome"]["result"] == "success"
    assert "Say what changes" in kids.fails("amend")
    assert "--colour" in kids.fails("amend --colour red")


def test_log_pages(kids):
    kids("play", "".join(f"note number {n}\n" for n in range(25)))
    assert [event["narration"] for event in kids.json("log -n 2")["events"]] == ["number 23", "number 24"]
    assert [event["id"] for event in kids.json("log --after 3 -n 2")["events"]] == [4, 5]
    assert (kids("log").count("Note:"), kids("log --all").count("Note:")) == (20, 25)
    assert "There is more" in kids("log")


def test_notes_are_secret_unless_public(kids):
    assert [kids.json(f"note hello {flag}")["event"]["secret"] for flag in ("", "--public")] == [True, False]


def test_an_entry_of_a_table_is_removed_by_setting_it_to_none(fight):
    fight("options hazards.trample=none")
    assert fight.json("options hazards")["options"]["hazards"] == {}


def test_options(fight):
    assert "Success on 7 → 8" in fight("options success=8 hazards.trample.difficulty=3")
    assert "8 (the game's is 7)" in fight("options")
    trample = fight.json("options hazards")["options"]["hazards"]["trample"]
    assert (trample["difficulty"], trample["increment"]) == (3, 2)
    assert '"difficulty": 3' in fight("options hazards")
    fight("options --rules acid-age")
    assert fight.json("options SUCC") == {"options": {"success_on": 7}}


def test_hide_and_reveal(fight):
    fight("hide WAR")
    fight("reveal wooly")
    assert fight.json("show")["hidden"] == ["warriors"]


def test_secrets_are_marked_until_they_are_revealed(kids):
    kids("play", "set sam ticks=3 fear=2 --secret\nadd Ghost age=9 --secret")
    assert re.search(r"Sam \*(.|\n)*Ghost \(secret\)(.|\n)*Ticks is 3, and they see 0", kids("show"))
    assert "Fear is 2, and they see 0" in kids("show sam")
    assert "ghost" not in kids.json("sleep --all --secret --unsafe")["event"]["each"]
    assert "Choose from fear" in kids.fails("reveal sam age")
    kids("reveal sam tick")
    assert [secret["field"] for secret in kids.json("show")["secrets"]["sam"]] == ["fear"]
    kids("play", "reveal sam\nreveal ghost --keep-hidden")
    assert ("Secret" in kids("show"), kids.json("show")["hidden"]) == (False, ["ghost"])


@pytest.mark.parametrize(
    ("typed", "secret", "known"), [("\n", False, False), ("rev\n", False, True), ("s\n", True, False)]
)
def test_a_terminal_asks_when_a_secret_makes_a_difference(kids, typed, secret, known):
    kids("hurt sam 8 --secret")
    assert kids.run("quiz maya feet", at_a_terminal=True).err == ""
    assert "Sam: Hurt 0 → 8" in kids.run("quiz sam feet", typed, at_a_terminal=True).err
    last, shown = kids.json("log")["events"][-1], kids.json("show")
    assert (last["title"] == "Quiz: Sam", shown["requests"]) == (typed != "\n", [])
    assert (last["secret"], not shown["secrets"]) == (secret, known)


def test_a_script_is_left_waiting_unless_it_gives_reveal(kids):
    kids("hurt sam 8 --secret")
    assert "waiting for your approval" in kids("roll 1d6+@damage --sheet sam")
    assert kids("answer secret").strip().endswith("[secret]")
    assert "A secret comes out" in kids("quiz sam feet --reveal")


def test_offering_sheets_and_seating_a_program(kids):
    kids("play", "offer maya theo june --withdraw\nadd Zed age=9 --playable")
    token = kids.json("seat Bot theo")["token"]
    assert "Bot plays Theo. Playable: Sam and Zed." in kids("show")
    assert token not in kids("export campaign")


def test_moving_to_the_other_edition(cli):
    cli("demo lf1")
    before = cli.json("show")
    assert "Soul" in cli("options --rules lf2 --check")
    assert cli.json("show") == before
    cli("options --rules lf2")
    assert (cli.json("show")["rules"], "ticks" in cli.sheet("maya")) == ("lf2", True)
    cli("undo")
    assert cli.json("show") == before


def test_a_long_cascade_is_told_briefly(kids):
    first = kids.json("hurt maya 1")["event"]["id"]
    kids("play", "hurt maya 1\nheal maya 1\n" * 7)
    assert len(kids(f"undo {first} --cascade").splitlines()) == 11
    assert "And 5 more events." in kids("log -n 1")


def test_an_evening_ends_with_a_recap(kids):
    kids("evening start")
    kids("hurt theo 2")
    assert "evening 1" in kids("show")
    assert "Recap:\nTheo: Hurt 0 → 2." in kids("evening end")


def test_roll_is_logged_only_in_a_campaign(cli):
    assert cli.json("roll 4d6kh3 + 1 --dice 1,4,5,6")["outcome"]["total"] == 16
    assert cli.json("roll -1+1d6 --dice 4")["outcome"]["total"] == 3
    assert cli.json("roll 1d6! --ask", "6\n2\n")["outcome"]["total"] == 8
    assert not list(Path().iterdir())
    cli("new x.rulewright --rules lf2")
    cli("roll 2d6 --dice 2,3 --secret")
    assert [(it["outcome"]["total"], it["secret"]) for it in cli.json("log")["events"]] == [(5, True)]


def test_a_roll_may_read_a_sheet(kids):
    assert kids.json("roll 1d6 + @feet --sheet may --dice 2")["outcome"]["total"] == 5


def test_rules(cli):
    assert all(words in cli("rules") for words in ("lf1", "lf2", "acid-age", "Jason L Blair"))
    listing = cli("rules acid")
    for row in (r"react +source text", r"attack +inferred", r"success_on +\w+ \w* +7", "crumblingkeep", "Rulings"):
        assert re.search(row, listing)
    assert "split_failed" in cli("rules acid react")
    described = cli.json("rules lf2")
    assert (described["options"]["tick_limit"]["value"], described["actions"]["create"]["basis"]) == (10, "base")
    cli("new x.rulewright --rules lf2 tick_limit=8")
    assert "8 (the game's is 10)" in cli("rules tick_limit")


def test_demo_never_overwrites(cli):
    cli("demo")
    assert sorted(map(str, Path().iterdir())) == [f"demo-{name}.rulewright" for name in ("acid-age", "lf1", "lf2")]
    cli("-c demo-lf2.rulewright hurt maya 1")
    out = cli("demo lf2 --play", "hurt maya 1\n")
    assert "Kept demo-lf2.rulewright" in out
    assert "Hurt 1 → 2" in out


def test_scenes_are_played_and_keep_nothing(cli):
    out = cli("demo --scenes")
    assert (out.count("After the scene"), "> react warriors --hazard trample\nTribal Warriors" in out) == (3, True)
    assert not list(Path().iterdir())


def test_backup_and_check(kids):
    kids("hurt maya 2")
    copy = kids.json("backup")["file"]
    assert kids.json(f"-c {copy} show") == kids.json("show")
    assert "already exists" in kids.fails(f"backup {copy}")
    with closing(sqlite3.connect("kids.rulewright")) as file, file:
        file.execute("DELETE FROM records WHERE key = 'sheet/sam'")
    assert "kids.rulewright has 1 problem" in kids.fails("check")


def test_two_backups_in_one_second(kids, monkeypatch):
    monkeypatch.setattr("time.strftime", lambda *_: "now")
    assert [kids.json("backup")["file"] for _ in range(2)] == [f"kids.rulewright.now{n}.backup" for n in ("", "-2")]


def test_what_to_export_may_be_cut_short(kids):
    assert "maya,kid,Maya" in kids("export SH")


def test_an_unknown_ruleset_may_be_a_file_or_a_variant(cli):
    Path("gentle.toml").write_text('extends = "lf2"', encoding="utf-8")
    assert "Did you mean 'gentle.toml'?" in cli.fails("rules gentle")
    assert "--load" in cli.fails("rules jumpy")


@pytest.mark.parametrize(
    ("method", "line", "said"),
    [
        ("gain_tik", "rules", "gain_tik replaces no rule, and nothing calls it. Did you mean 'gain_tick'?"),
        ("gain_tick", "odds --rules jumpy fear-check maya", "The variant jumpy.py at line 5 has a bug"),
        ("gain_tick", "new jumpy.rulewright --rules jumpy", "a campaign of jumpy."),
        ("gain_tick", "new jumpy.rulewright --rules jumpy", "`rulewright --load jumpy.py play`"),
    ],
)
def test_slips_in_a_variant(cli, method, line, said):
    head = 'from rulewright.rulesets.little_fears import LF2\nclass Jumpy(LF2):\n  name = "jumpy"\n'
    Path("jumpy.py").write_text(f"{head}  def {method}(self, kid):\n    return 1 / 0\n", encoding="utf-8")
    ran = cli.run(f"--load jumpy.py {line}")
    assert said in ran.out + ran.err


def test_a_type_that_cannot_be_described_is_refused_as_its_file_loads(cli):
    head = 'import rulewright as rw\nclass Game(rw.Ruleset):\n  name = "sets"\n  @rw.action\n'
    Path("sets.py").write_text(f"{head}  def pick(self, faces: set[int]) -> None: pass\n", encoding="utf-8")
    assert "sets.py: in pick, faces is typed set[int]" in cli.fails("--load sets.py rules")


def test_what_runs_no_rule_needs_no_variant(cli):
    load = ["--load", str(Path(__file__).parents[3] / "examples" / "lucky_six.py")]
    cli([*load, "new", "lucky.rulewright", "--rules", "lucky-six"])
    cli("add 007 age=9 positive=Brave,Quick notes==x")
    sheets = cli.json("show")["sheets"]
    script = "show\nlog\ncheck\nbackup copy.db\nexport log\nexport campaign all.json\n"
    ran = cli.apart("play", typed=script + "export sheets a.csv\nexport sheets a.toml\nexport sheets a.json")
    assert (ran.err.count("Error"), "--load lucky_six.py" in ran.err) == (1, True)
    assert (ran.out.count("New in the story: 007"), "is sound" in ran.out) == (2, True)
    for file in ("a.csv", "a.toml", "a.json"):
        cli([*load, "remove", "007"])
        cli(f"import {file}")
        assert cli.json("show")["sheets"] == sheets
