from pathlib import Path

import pytest

from rulewright import Campaign, load
from rulewright.house_rules.converting import convert_sheet
from rulewright.protocol import answer
from rulewright.table import Actor

LUCK = Path(__file__).parents[2] / "examples" / "luck.toml"


def test_a_retry_waits_through_a_restart_with_real_dice_and_is_one_event(tmp_path):
    file, path = tmp_path / "luck.toml", tmp_path / "a.rulewright"
    file.write_bytes(LUCK.read_bytes())
    with Campaign.create(path, file) as campaign:
        campaign.add({"hero": {"fierce": 1}, "foe": {}})
        before = answer({"op": "show"}, campaign)["sheets"]
        attack = {"op": "play", "action": "attack", "args": {"attacker": "hero", "target": "foe"}, "dice": [10, 1]}
        waiting = answer(attack, campaign)["waiting"]
    file.unlink()
    with Campaign.open(path) as campaign:
        reply = answer({"op": "answer", "request": waiting["id"], "choice": "retry", "dice": [1]}, campaign)
        assert (reply["outcome"]["damage"], reply["sheets"]["hero"]["luck"]) == (0, 1)
        assert answer({"op": "show"}, campaign)["sheets"]["foe"] == before["foe"]
        assert "1 success" in reply["narration"].partition("taken back")[0]
        answer({"op": "undo"}, campaign)
        assert answer({"op": "show"}, campaign)["sheets"] == before


def small_game(**parts):
    return {"name": "Small", "actions": {"wait": {"steps": [{"say": "Time passes."}]}}, **parts}


def seen_by_all(campaign, id):
    seat = answer({"op": "seat", "name": f"P{len(campaign.log())}"}, campaign)
    return answer({"op": "show"}, campaign, Actor(seat["player"], ""))["sheets"][id]


def test_a_renamed_field_and_kind_keep_their_values_in_both_worlds_and_through_undo(tmp_path):
    renamed = small_game(kinds={"hero": {"was": "character"}}, fields={"fortune": {"was": "luck", "start": 1}})
    with Campaign.create(tmp_path / "a.rulewright", small_game(fields={"luck": {"start": 1}})) as campaign:
        campaign.add({"ann": {"luck": 2}})
        answer({"op": "evening", "do": "start"}, campaign)
        hush = {"op": "play", "action": "set", "args": {"sheet": "ann", "values": {"luck": 5}}, "secret": True}
        answer(hush, campaign)
        before = answer({"op": "show"}, campaign)["sheets"]
        told = answer({"op": "options", "rules": renamed}, campaign)["narration"]
        assert "Luck 2 is now called Fortune" in told
        assert (campaign.sheets["ann"].kind, campaign.sheets["ann"].fortune) == ("hero", 5)
        answer({"op": "undo"}, campaign)
        assert answer({"op": "show"}, campaign)["sheets"] == before
        answer({"op": "redo"}, campaign)
        assert seen_by_all(campaign, "ann")["fortune"] == 2
        assert "No sheet has changed" in answer({"op": "evening", "do": "end"}, campaign)["narration"]
        assert not campaign.check()


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ({"a": {}, "b": {}}, {"a": {"was": "b"}, "b": {"was": "a"}}, {"a": 2, "b": 1}),
        ({"a": {"was": "b"}, "b": {"was": "a"}}, {"a": {"was": "b", "high": 9}, "b": {"was": "a"}}, {"a": 1, "b": 2}),
        ({"a": {}, "b": {}}, {"c": {"was": "a"}, "a": {"start": 7}}, {"c": 1, "a": 7}),
        ({"a": {"was": "c"}, "b": {}}, {"c": {}, "d": {"was": ["b", "x"]}}, {"c": 1, "d": 2}),
        ({"a": {}, "b": {}}, {"a": {"type": "text"}, "b": {"type": "flag"}}, {"a": "1", "b": False}),
    ],
    ids=["swapped", "swapped already", "name used again", "back, and twice", "new types"],
)
def test_was(old, new, expected):
    before, after = load(small_game(fields=old)), load(small_game(fields=new))
    moved = convert_sheet(before, after, before.sheet("ann", a=1, b=2)).sheet
    assert {name: getattr(moved, name) for name in new} == expected
