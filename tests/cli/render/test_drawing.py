"""What reaches the screen."""

import asyncio
import re
import subprocess
import sys

import pytest
from prompt_toolkit.utils import get_cwidth

from rulewright.common.text import harmless

NASTY = "[bold red]x[/] [/nope] :smile: \x1b]0;title\x07\x1b[2J\x9b31m\r\u202e"


def test_a_kid_as_on_paper(kids):
    kids("set maya damage=3 ticks=2 innocence_boxes=1 conditions=prone")
    sheet = kids("show maya")
    for row in ("Feet 3", "Ticks ■ ■ □ □", "5   ■ □ □", "Fine +■ ■ ", "Sore +■ □  ◀", "Dizzy +□ □  −2", "prone"):
        assert re.search(row, sheet)


def test_the_party_and_the_order(fight):
    fight("damage brakka 2")
    first = fight.json("show")["order"]["turns"][0]["id"]
    out = fight("show")
    assert re.search(r"Brakka +5/7", out)
    assert "Wooly Walker (walker, hidden)" in out
    assert f"Round 1\n▶  1 {fight.sheet(first)['name']}" in out


def test_a_huge_mob_is_a_bar(fight):
    fight("summon tribal 5000 --id horde")
    assert "5,000/5,000" in fight("show horde")


@pytest.mark.parametrize("width", [24, 40, 60])
def test_narrow_terminals_lose_nothing(fight, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    fight("rename ilse 李小龍👧 Zoe\u0308 of the Long and Winding Road")
    fight(f"add-condition ilse {'x' * 70}")
    for line, words in (
        ("show", "16/16"),
        ("show --all", "Presence 2"),
        ("options", "treatments_per_turn"),
        ("rules actions", "start-encounter"),
        ("odds 2d6", "At most"),
        ("odds check brakka fierce --vary brakka.fierce=1..2 --vary bonus=1..12", "5.60"),
    ):
        out = fight(line)
        assert max(map(get_cwidth, out.splitlines())) <= width
        assert words in out
        assert "…" not in out


@pytest.mark.parametrize("line", ["--help", "react --help", "do check --help", "export sheets --help", "log --help"])
def test_help_fits_a_narrow_terminal(fight, monkeypatch, line):
    monkeypatch.setenv("COLUMNS", "40")
    lines = fight(line).splitlines()
    assert max(map(len, lines)) <= 40
    assert "    Show this message and exit." in lines


def test_users_text_stays_text(kids):
    shown = [
        kids(["rename", "maya", NASTY]),
        kids(["add-condition", "sam", NASTY]),
        kids(["write-notes", "sam", NASTY]),
        kids(["note", NASTY]),
        kids.run("quiz maya feet --ask", "1\n").err,
        kids.fails(["quiz", "maya", "feet", f"--{NASTY}"]),
        *map(kids, ["show", "show --all", "log", "log --json", "undo"]),
    ]
    assert not re.search("[\x1b\x07\x9b\r\u202e]", "".join(shown))
    assert "[bold red]x[/] [/nope] :smile: \\x1b" in kids("show maya")
    assert kids.sheet("maya")["name"] == NASTY


def test_ordinary_text_is_left_alone():
    assert harmless("Zoë 李 👩\u200d👧 a\u00a0b\nnext") == "Zoë 李 👩\u200d👧 a\u00a0b\nnext"


@pytest.mark.parametrize(("no_colour", "coloured"), [("", True), ("1", False)])
def test_colour_on_a_terminal_unless_refused(kids, monkeypatch, no_colour, coloured):
    assert "\x1b" not in kids("show") + kids("hurt maya 1")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_colour)
    assert ["\x1b[" in kids(line) for line in ("show", "hurt maya 1", "log")] == [coloured] * 3


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_consoles_without_unicode(kids, encoding):
    kids("rename maya Łucja李")
    ran = kids.process("play", stdin=b"hurt maya 1\nshow maya\nnote \x81\n", PYTHONIOENCODING=encoding)
    out = ran.stdout.decode(encoding)
    assert ("ucja?: Hurt 0 -> 1" in out, "# .  <" in out) == (True, True)
    assert b"not readable text" in ran.stderr


def test_piped_commands_are_utf8_whatever_the_code_page(kids):
    ran = kids.process("play", stdin="rename maya Zoë\r\n".encode("utf-8-sig"), PYTHONIOENCODING="cp1252")
    assert (ran.returncode, kids.sheet("maya")["name"]) == (0, "Zoë")


@pytest.mark.parametrize("words", [["show"], ["log"], ["batch"]])
def test_a_closed_pipe_is_no_error_to_print(kids, words):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "rulewright", *words], **pipes) as process:
        process.stdout.close()
        process.stdout = None
        assert process.communicate(b"{}\n", timeout=120)[1] == b""


@pytest.mark.parametrize("line", ["serve --lan --address 127.0.0.2", "lab"])
def test_the_links_to_the_table_print_in_colour(kids, monkeypatch, second_address, line):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")

    def run(server, ready):
        asyncio.run(server.serve(lambda: (ready(), server.stop())))

    monkeypatch.setattr("rulewright.web.server.serving.Server.run", run)
    assert "\x1b[1mhttp://" in kids(f"{line} --port 0 --no-open")


def test_a_printed_file_keeps_its_lines_on_a_terminal(kids, monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    piped = kids("house-rules")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert kids("house-rules") == piped
