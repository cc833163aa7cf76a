"""Every control that a page offers works. For more evenings, set EVENINGS, and FIRST_EVENING for other ones."""

import os
import shutil

import pytest

from rulewright.table import Campaign
from tests.web.controls.evening import play

GAMES = ["lf1", "lf2", "acid-age", "acid-age"]
FIRST = int(os.environ.get("FIRST_EVENING", 0))
STEPS = 20


@pytest.fixture(scope="module")
def demos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demos")
    for game in set(GAMES):
        Campaign.demo(folder / game, game).close()
    return folder


@pytest.mark.parametrize("seed", range(FIRST, FIRST + int(os.environ.get("EVENINGS", 4))))
def test_every_control_works(seed, demos, tmp_path):
    game = GAMES[seed % len(GAMES)]
    done = play(shutil.copy(demos / game, tmp_path / "evening.rulewright"), game, seed, STEPS)
    assert done.keys() - {"claim", "settings"}, "Nothing was played."
