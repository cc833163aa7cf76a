"""The example games' dice at a table with real dice: requests, amending, undo and what players see."""

import runpy

import pytest

from rulewright import NeedDice
from rulewright.catalog import offered
from tests.table.conftest import EXAMPLES, hosted


def table(tmp_path, file, game, sheets):
    with offered(runpy.run_path(str(EXAMPLES / file))[game]) as name:
        yield from hosted(tmp_path, name, sheets)


@pytest.fixture
def fight(tmp_path):
    yield from table(tmp_path, "skirmish.py", "Skirmish", {"a": {"aim": 5, "damage": "1d6!+1d4"}, "b": {"hp": 50}})


@pytest.fixture
def heist(tmp_path):
    yield from table(tmp_path, "heist.py", "Heist", {"wren": {"sneak": 2}})


def test_a_player_answers_with_dice_that_explode(fight):
    ana = fight.seat("Ana", "a")
    fight("ask", action="attack", args={"attacker": "a", "target": "b"})
    (request,) = ana.requests
    with pytest.raises(NeedDice, match="Damage, explosion: roll 1d6"):
        ana("answer", request=request["id"], dice=[12, 6])
    event = ana("answer", request=request["id"], dice=[12, 6, 2, 3])["event"]
    assert [(pool["faces"], pool["value"]) for pool in event["pools"]] == [([12], 12), ([6, 2, 3], 11)]

    fight("amend", force="critical", dice=[1, 1])
    assert fight.sheets["b"]["hp"] == 50 - 11 - 2
    fight("undo")
    assert fight.sheets["b"]["hp"] == 50 - 11


def test_the_dice_box_reads_her_own_sheet(fight):
    ana = fight.seat("Ana", "a")
    assert ana("roll", notation="@damage + @aim", dice=[3, 4])["outcome"]["total"] == 12


def test_players_see_the_card_and_not_the_deck(heist):
    ana = heist.seat("Ana")
    heist.play("attempt", dice=[1, 2, "a patrol"], thief="wren", skill="sneak")
    assert "a patrol" in str(ana.log)
    assert "a stuck lock" in str(heist.log)
    assert "a stuck lock" not in str(ana.all_she_sees())
