from pathlib import Path

from rulewright import Campaign
from rulewright.protocol import answer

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
