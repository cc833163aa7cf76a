"""The `play` prompt, and completion there and in a shell."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from prompt_toolkit.application import create_app_session
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput

from rulewright.cli import prompt
from rulewright.cli.invocation import Invocation
from rulewright.cli.parse.quoting import quote, split_line
from rulewright.cli.root import root, run
from tests.properties import examples


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('quiz maya -q "fleet of foot"', ["quiz", "maya", "-q", "fleet of foot"]),
        ("note it's Maya's turn", ["note", "it's", "Maya's", "turn"]),
        ("set maya name='Maya's twin' notes=\"a b\" ''", ["set", "maya", "name=Maya's twin", "notes=a b", ""]),
        ("""set x 'attacks={name="Bone Axe"}'""", ["set", "x", 'attacks={name="Bone Axe"}']),
        (r"backup C:\games\old", ["backup", r"C:\games\old"]),
        ("roll 1d6 # luck", ["roll", "1d6", "#", "luck"]),
    ],
)
def test_splitting(line, words):
    assert split_line(line) == words


@examples(30)
@given(st.lists(st.text("ab '\\", min_size=1)))
def test_quoted_words_read_back(words):
    assert split_line(" ".join(map(quote, words))) == words


def test_an_evening_survives_its_mistakes(kids):
    lines = [
        "# the cellar",
        "bogus",
        'note "open',
        "play",
        "batch",
        "quiz --nope",
        "help quiz",
        "rulewright hurt maya 1",
    ]
    ran = kids.run("play", "\n".join([*lines, "quit", "hurt maya 1"]))
    assert (ran.status, ran.err.count("Error:"), kids.sheet("maya")["damage"]) == (2, 5, 1)
    assert "Usage: quiz KID... STAT" in ran.out


def test_real_dice_as_a_mode(kids):
    kids("play", "dice real\nquiz maya feet\n4\nquiz sam feet --no-ask\nhurt sam 1\ndice auto\nquiz maya feet\n")
    assert [event["entered"] for event in kids.json("log -n 4")["events"]] == [True, False, False, False]
    assert "die 6" in kids("play --ask", "quiz maya feet\n6\n")


def test_the_keyboard_has_history_and_outlives_ctrl_c(kids, monkeypatch, tmp_path):
    monkeypatch.setenv("RULEWRIGHT_HOME", str(tmp_path / "home"))
    for stream in (sys.stdin, sys.stdout):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    with create_pipe_input() as keys, create_app_session(keys, DummyOutput()):
        keys.send_text("hurt maya 5\x03hurt maya 1\r\x04")
        assert run(["play"], Invocation()) == 0
    kids.capsys.readouterr()
    assert kids.sheet("maya")["damage"] == 1
    assert list(FileHistory(tmp_path / "home" / "history").load_history_strings()) == ["hurt maya 1"]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("fe", ["fear-check"]),
        ("help fe", ["fear-check"]),
        ("quiz ", ["maya", "sam", "theo", "june"]),
        ("quiz maya s", ["smarts", "spirit"]),
        ("quiz maya feet --hi", ["--high-stakes"]),
        ('quiz ma feet -q "fleet o', ['"Fleet of Foot"']),
        ("quiz maya -q b", ["Brave"]),
        ("test maya feet theo --opponent-qualities=c", ["Clumsy"]),
        ("fear-check maya t", ["theo"]),
        ("set maya ti", ["ticks="]),
        ("do hurt j", ["june"]),
        ("odds quiz maya s", ["smarts", "spirit"]),
        ("odds quiz maya feet then sl", ["sleep"]),
        ("show M", ["maya"]),
        ("options tick", ["tick_limit"]),
        ("hurt maya 1 ", []),
    ],
)
def test_completion_at_the_prompt(kids, typed, offered):
    invocation = Invocation()
    invocation.at_prompt = True
    found = prompt.Completions(root, invocation).get_completions(Document(typed), CompleteEvent())
    assert [each.text for each in found] == offered
    invocation.close()


def test_completion_in_a_shell(cli):
    cli("demo lf1 lf2")
    words = "rulewright -c demo-lf2.rulewright quiz maya feet -q f"
    ran = cli.process(_RULEWRIGHT_COMPLETE="bash_complete", COMP_WORDS=words, COMP_CWORD="7")
    assert ran.stdout.split() == [b"plain,Fleet-of-Foot"]
    assert "+1 Fleet of Foot" in cli("-c demo-lf2.rulewright quiz maya feet -q Fleet-of-Foot")
    assert "_RULEWRIGHT_COMPLETE=zsh_complete" in cli("completion zsh")
