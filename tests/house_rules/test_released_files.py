"""A file that was written for an earlier release keeps its meaning."""

from pathlib import Path

import pytest

from rulewright import load
from rulewright.house_rules import choose
from rulewright.protocol import answer


@pytest.mark.parametrize(("passes", "fear"), [(2, 0), (3, 8)])
def test_fear_ticks_as_hooks_on_lf1_give_the_same_fear_as_lf2(passes, fear):
    """In lf1 she passes on a die under her Spirit, and in lf2 on one that brings it to 7."""

    def after_an_evening(rules, spirit):
        steps = [{"action": "fear-check", "args": {"kid": "kid"}, "repeat": 12}]
        steps += [{"action": "sleep", "args": {"kid": "kid"}}, {**steps[0], "repeat": 3}]
        question = {"sheets": {"kid": {"age": 9, "spirit": spirit, "fear": fear}}, "steps": steps}
        request = {"op": "odds", "rules": choose(rules).document(), "measure": ["kid.fear", "kid.ticks"], **question}
        return answer(request)["distribution"]

    assert after_an_evening(Path(__file__).with_name("fear_ticks.toml"), passes + 1) == after_an_evening("lf2", passes)


@pytest.mark.parametrize(
    ("game", "name"), [("acid-age", "rest"), ("acid-age", "move"), ("lf2", "strike"), ("lf1", "pass-round")]
)
def test_an_action_keeps_a_name_that_the_game_has_since_taken(game, name):
    document = {
        "extends": game,
        "fields": {"luck": {}},
        "actions": {name: {"steps": [{"set": "who.luck", "to": "2"}]}},
        "after": [{"action": name, "steps": [{"set": "who.luck", "to": "who.luck + 1"}]}],
    }
    fields = {} if game == "acid-age" else {"age": 9}
    reply = answer({"op": "play", "rules": document, "sheets": {"a": fields}, "action": name, "args": {"who": "a"}})
    assert reply["sheets"]["a"]["luck"] == 3
    rules = load(document)
    sheet = rules.sheet("a", **fields)
    assert rules.available(name, sheet)
    assert list(rules.buttons(sheet)).count(name) == 1
    assert rules.token_movement(sheet).action != name


def test_a_step_keeps_a_name_that_the_game_has_since_given_to_an_input():
    steps = [{"value": "2", "as": "against"}, {"set": "kid.ticks", "to": "against"}]
    rules = {"extends": "lf2", "before": [{"action": "quiz", "steps": steps}]}
    quiz = {"action": "quiz", "args": {"kid": "a", "stat": "feet"}, "dice": [6]}
    reply = answer({"op": "play", "rules": rules, "sheets": {"a": {"age": 9}}, **quiz})
    assert (reply["outcome"]["result"], reply["sheets"]["a"]["ticks"]) == ("success", 2)
