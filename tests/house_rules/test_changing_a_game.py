"""`replace`, `[remove]`, a new `start` and new kinds of sheet, on a game in Python."""

import tomllib
from fractions import Fraction

import pytest

from rulewright import Campaign, Invalid, load
from rulewright.core.described import actions_of
from rulewright.core.presentation.layout import in_brief
from rulewright.core.run.performing import perform
from rulewright.core.sheet_data import with_derived
from rulewright.protocol import answer
from rulewright.testing import check_ruleset
from tests.house_rules.support import house, play, sheet

DOUBLE_BLEEDING = """
[actions.end-turn]
replace = true
inputs = { extra = { default = 0 } }
steps = [{ set = "target.damage", to = "target.damage + 2 * target.bleeding + extra", when = "not skip_bleed" }]
"""


def test_the_games_own_rules_and_other_steps_use_a_replaced_action():
    more = "[actions.wait]\nsteps = [{ play = 'end-turn', args = { target = 'who', extra = 1 } }]"
    rules = house(DOUBLE_BLEEDING + more, "acid-age", a={"fierce": 9, "wounds": [2]})
    assert list(actions_of(rules)["end-turn"].inputs) == ["target", "skip_bleed", "extra"]
    perform(rules, "start-encounter", {"combatants": ["a"]})
    assert "Round 2" in play(rules, "next").narration
    assert sheet(rules, "a").damage == 4
    play(rules, "wait", who="a")
    assert sheet(rules, "a").damage == 9


def test_a_replacement_can_play_what_it_replaces_and_never_loops():
    text = "[actions.hurt]\nreplace = true\nsteps = [{ play = 'hurt', args = { kid = 'kid', boxes = 'boxes * 2' } }]"
    rules = house(text, maya={"age": 9})
    play(rules, "hurt", kid="maya", boxes=2)
    assert (sheet(rules, "maya").damage, actions_of(rules)["hurt"].gm) == (4, True)
    rules = house("[actions.end-turn]\nreplace = true\nsteps = [{ play = 'next' }]", "acid-age", a={"wounds": [1]})
    perform(rules, "start-encounter", {"combatants": ["a"]})
    play(rules, "end-turn", target="a")
    assert sheet(rules, "a").damage == 1


def test_the_games_own_rules_use_a_replaced_value():
    rules = {"extends": "lf1", "values": {"penalty": {"replace": True, "is": "who.penalty + who.fear"}}}
    quiz = {"action": "quiz", "args": {"kid": "a", "stat": "feet"}}
    question = {"sheets": {"a": {"age": 9, "feet": 5, "fear": 2}}, "steps": [quiz]}
    found = answer({"op": "odds", "rules": rules, "measure": "outcome.result == success", **question})
    assert Fraction(found["mean"]) == Fraction(2, 6)


def test_a_replaced_value_that_leads_back_to_itself_meets_the_games_own():
    text = "[values.max_health]\nreplace = true\nis = 'who.health + who.damage + 1'"
    rules = house(text, "acid-age", a={"damage": 1})
    assert with_derived(rules, sheet(rules, "a"))["derived"]["health"] == 4
    steps = [{"action": "damage", "args": {"target": "a", "amount": 1}, "repeat": 2}]
    question = {"sheets": {"a": {}}, "steps": steps, "measure": "a.health"}
    assert answer({"op": "odds", "rules": {"extends": "acid-age"} | tomllib.loads(text), **question})["mean"] == "3"


def test_what_is_removed_is_on_no_sheet_or_form_and_the_rules_see_its_default():
    text = "[remove]\nactions = ['sleep']\nfields = ['fear', 'innocence']\ninputs = ['quiz.qualities', 'test.rating']"
    rules = house(text, "lf1", maya={"age": 10})
    maya = sheet(rules, "maya")
    assert "Fear" not in play(rules, "fear-check", [6, 6], kid="maya").narration.partition("paralysed")[2]
    assert (maya.fear, play(rules, "belief", [1, 1], kid="maya").target) == (0, 2)
    assert {"fear", "innocence"}.isdisjoint(maya.to_json())
    shown = [*rules.glance(maya), *(value for part in rules.layout(maya) for value in in_brief(part))]
    assert {"fear", "innocence"}.isdisjoint(value.field for value in shown)
    assert "sleep" not in [*actions_of(rules), *rules.buttons(maya), *rules.gm_buttons()]
    play(rules, "create", kid="sam", age=8, fear=1)
    with pytest.raises(Invalid, match="fear is not a known field"):
        rules.sheet("sam", age=9, fear=1)
    with pytest.raises(Invalid, match="qualities is not a known input"):
        play(rules, "quiz", kid="maya", stat="feet", qualities=[])


def test_a_new_start_is_the_default_on_new_sheets():
    rules = house("[fields.hands]\nstart = 3\n[fields.positive]\nstart = ['Brave']", "lf1")
    play(rules, "create", kid="sam", age=8)
    assert (sheet(rules, "sam").hands, sheet(rules, "sam").feet, sheet(rules, "sam").positive) == (3, 2, ("Brave",))


def test_a_game_with_a_new_kind_and_much_taken_out_still_conforms(tmp_path):
    text = """extends = "lf2"
[kinds.pet]
[fields.loyalty]
kinds = "pet"
[actions.fetch]
kinds = "pet"
inputs = { owner = "kid" }
steps = [{ roll = "1d4", as = "joy" }, { set = "owner.fear", to = "owner.fear - joy" }]
[remove]
actions = ["quiz", "sleep", "create", "spend", "birthday", "test"]
fields = ["ticks", "spirit"]
inputs = ["belief.against"]
"""
    (file := tmp_path / "pets.toml").write_text(text, encoding="utf-8")
    check_ruleset(file, scenes=2, only=["fetch", "fear-check", "belief", "set", "remove"])
    rules = load(file)
    assert rules.buttons(rules.sheet("rex", kind="pet")) == ["fetch"]
    with Campaign.demo(tmp_path / "demo.rulewright", str(file)) as campaign:
        campaign.add({"rex": {"kind": "pet"}})
        assert "take out" in str(answer({"op": "outlook"}, campaign))


def test_a_file_replaces_and_removes_what_the_file_that_it_extends_has(tmp_path):
    base = "[fields.luck]\n[fields.grit]\n[actions.a]\ninputs = { n = 'number' }\nsteps = [{ say = 'Old.' }]\n"
    (tmp_path / "a.toml").write_text(base + "[actions.b]\nsteps = [{ say = 'B.' }]", encoding="utf-8")
    more = (
        "[kinds.foe]\n[remove]\nfields = 'grit'\nactions = 'b'\n[actions.a]\nreplace = true\ninputs = { m = 'flag' }\n"
    )
    (tmp_path / "b.toml").write_text(f"extends = 'a.toml'\n{more}steps = [{{ tell = '{{n}}' }}]", encoding="utf-8")
    rules = load(tmp_path / "b.toml")
    ann = rules.sheet("ann")
    assert (ann.kind, hasattr(ann, "grit"), "b" in actions_of(rules)) == ("character", False, False)
    assert rules.a(ann, 3, m=True).narration == "3"
