"""The example game, installed as any other package would be, but in a folder of its own."""

import json
import os
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

from rulewright import load
from rulewright.testing import check_ruleset
from tests.cli.conftest import Terminal
from tests.house_rules.support import own_actions

PACKAGE = Path(__file__).parents[2] / "examples" / "storm_watch"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    offline = ["--no-build-isolation"] if find_spec("hatchling") else []
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps", *offline]
    subprocess.run([*pip, "--target", folder, PACKAGE], check=True)
    return folder


@pytest.fixture
def installed(site, monkeypatch):
    """This process and its children see the package, for one test."""
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
    forget = import_module("rulewright.catalog")._installed.cache_clear
    forget()
    yield
    forget()


@pytest.fixture
def rulewright(installed, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Terminal(capsys, monkeypatch)


def test_it_gets_commands_real_dice_undo_and_odds(rulewright):
    rulewright("new light.rulewright --rules storm-watch")
    rulewright("create ada --name Ada --nerve 2")
    assert "Ada rolls 7, at +2 for 9: a success, at a cost. Ada: Stress 0 → 1." in rulewright("risk ada ner --dice 3,4")
    assert "1/6" in rulewright("show")
    rulewright("undo")
    risk = {"action": "risk", "args": {"keeper": "ada", "stat": "nerve"}}
    requests = [{"op": "play", **risk, "dice": [3]}, {"op": "odds", "steps": [risk], "measure": "ada.stress"}]
    batch = rulewright.process("-c", "light.rulewright", "batch", stdin="\n".join(map(json.dumps, requests)).encode())
    short, odds = map(json.loads, batch.stdout.splitlines())
    assert (short["error"]["code"], short["error"]["count"], short["error"]["sides"]) == ("need_dice", 1, 6)
    assert odds["distribution"] == [[0, "5/12"], [1, "5/12"], [2, "1/6"]]  # 2d6 of 8 or more, 5 to 7, and less


def test_it_gets_house_rules_and_imports(rulewright, tmp_path):
    (tmp_path / "calm.toml").write_text('extends = "storm-watch"\n[options]\nclean_on = 8', encoding="utf-8")
    (tmp_path / "crew.csv").write_text("Name,Nerve,Gear\nAda,1,Rope; Lamp", encoding="utf-8")
    rulewright("new light.rulewright --rules calm.toml")
    rulewright("import crew.csv")
    assert "a clean success" in rulewright("risk ada nerve --dice 3,4")


def test_it_gets_a_web_table_with_forms(installed, serve):
    table = serve("storm-watch")
    home = table.gm.get("/").text
    for words in ("The Light on Gannet Rock", "Stress", "Take a risk"):
        assert words in home
    form = table.gm.get("/dialog/action", params={"action": "risk", "sheet": "ada"}).text
    for part in ('name="stat"', "Craft", 'name="bonus"'):
        assert part in form
    reply = table.ask("play", action="risk", args={"keeper": "finn", "stat": "heart"}, dice=[1, 1])
    assert reply["sheets"]["finn"]["stress"] == 4


def test_it_gets_the_lab(installed, serve):
    table = serve("storm-watch")
    assert "Stress after four risks" in table.gm.get("/lab").text
    ask = load("storm-watch").questions()[0].ask
    sides = [{"rules": "storm-watch"}, {"rules": "storm-watch", "label": "Calm", "options": {"clean_on": 8}}]
    table_of_odds = table.gm.get("/lab/odds.csv", params={"q": json.dumps({"sides": sides, "ask": ask})}).text
    assert "Calm,clean,0.58333" in table_of_odds  # 2d6 of 7 or more


def test_it_passes_the_kit(installed):
    assert check_ruleset("storm-watch", scenes=10, only=own_actions(load("storm-watch"))) == []
