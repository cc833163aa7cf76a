"""A file that was written for an earlier release keeps its meaning."""

from pathlib import Path

import pytest

from rulewright import Invalid, load
from rulewright.house_rules import choose
from rulewright.protocol import answer
from tests.house_rules.support import house, play, sheet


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
    own = rules.sheet("a", **fields)
    assert rules.available(name, own)
    assert list(rules.buttons(own)).count(name) == 1
    assert rules.token_movement(own).action != name
    getattr(rules, name.replace("-", "_"))(own)
    assert own.luck == 3


def test_a_step_keeps_a_name_that_the_game_has_since_given_to_an_input():
    steps = [{"value": "2", "as": "against"}, {"set": "kid.ticks", "to": "against"}]
    rules = {"extends": "lf2", "before": [{"action": "quiz", "steps": steps}]}
    quiz = {"action": "quiz", "args": {"kid": "a", "stat": "feet"}, "dice": [6]}
    reply = answer({"op": "play", "rules": rules, "sheets": {"a": {"age": 9}}, **quiz})
    assert (reply["outcome"]["result"], reply["sheets"]["a"]["ticks"]) == ("success", 2)


def test_the_game_still_takes_its_own_action_of_that_name():
    text = 'fields.luck = {}\nactions.pass-round.steps = [{ set = "who.luck", to = "2" }]'
    rules = house(text, "acid-age", a={"conditions": ["dazed (1 round)"]})
    play(rules, "end-turn", target="a")
    assert (sheet(rules, "a").conditions, sheet(rules, "a").luck) == ((), 0)


@pytest.mark.parametrize("entry", [{"start": 2}, {"high": 3}])
@pytest.mark.parametrize("name", ["base", "items", "moved", "spent", "slots", "controlled_by", "belongings"])
def test_a_counter_with_a_name_that_its_sheet_has_since_gained_is_refused_with_the_fix(name, entry):
    with pytest.raises(Invalid, match=f"Rename your counter to {name}_count"):
        load({"extends": "lf2" if name == "belongings" else "acid-age", "fields": {name: entry}})


@pytest.mark.parametrize("name", ["harm", "fright", "rating", "max_health", "beaten"])
def test_a_kids_counter_is_not_a_threats_field_of_that_name(name):
    hook = f'[[after]]\naction = "heal"\nsteps = [{{ set = "kid.{name}", to = "kid.{name} + 1" }}]'
    rules = house(f"[fields.{name}]\n{hook}", a={"age": 9}, it={"kind": "threat", "max_health": 3})
    threat = sheet(rules, "it").to_json()
    for id in ("a", "it"):
        play(rules, "heal", kid=id, boxes=1)
    assert (getattr(sheet(rules, "a"), name), sheet(rules, "it").to_json()) == (1, threat)


def test_a_mobs_counter_is_not_a_figures_new_field_of_that_name():
    text = 'fields.base.kinds = "mob"\nafter = [{ action = "wound", steps = [{ set = "target.base", to = "3" }] }]'
    rules = house(text, "acid-age", a={}, mob={"kind": "mob", "members": [{}]})
    for id in ("a", "mob"):
        play(rules, "wound", target=id, difficulty=1)
    assert (sheet(rules, "a").base, sheet(rules, "mob").base) == (None, 3)


def test_an_answer_keeps_a_word_that_the_game_has_since_given_to_an_input():
    vote = '{ choose = "Vote?", among = ["for", "against"], as = "vote" }'
    hook = f'[[after]]\naction = "quiz"\nsteps = [{vote}, {{ set = "kid.ticks", to = "2", when = "vote == against" }}]'
    rules = house(hook, a={"age": 9})
    play(rules, "quiz", [6], ["against"], kid="a", stat="feet")
    assert sheet(rules, "a").ticks == 2
