import pickle

import pytest

from rulewright import Invalid, NeedChoice, NotAllowed, load
from rulewright.core.run.performing import perform
from rulewright.house_rules import choose
from rulewright.house_rules.converting import convert_sheet
from rulewright.rulesets.acid_age import Figure
from rulewright.rulesets.little_fears import Kid
from tests.house_rules.support import house, play, sheet
from tests.odds.model.tracing import Traced

LUCK = "[fields.luck]\nstart = 2\nhigh = 3\n"
CHARMS = f"""{LUCK}
[actions.rub-charm]
needs = "who.luck > 0"
steps = [
    {{ roll = "1d4", as = "calm" }},
    {{ set = "who.luck", to = "who.luck - 1" }},
    {{ set = "who.ticks", to = "who.ticks - calm" }},
    {{ say = "The {{charm}} glows.", when = "calm == 4" }},
]
"""
MAYA = {"name": "Maya", "age": 9, "spirit": 3, "muscle": 4, "ticks": 3}


def steps(text, inputs="{}", **sheets):
    return house(f"{LUCK}[actions.try-it]\ninputs = {inputs}\nsteps = [{text}]", maya=MAYA, **sheets)


def after(action, text, game="lf2", **sheets):
    return house(f"{LUCK}[[after]]\naction = '{action}'\nsteps = [{text}]", game, **(sheets or {"maya": MAYA}))


def test_an_action_rolls_sets_within_range_and_tells():
    rules = house(CHARMS, maya=MAYA)
    outcome = play(rules, "rub-charm", [4], who="maya")
    assert outcome.to_json() == {"calm": 4}
    assert outcome.narration == "Maya uses Rub charm. Calm 4 (1d4). Maya: Ticks 3 → 0, Luck 2 → 1. The {charm} glows."


def test_an_action_is_refused_and_not_offered_without_what_it_needs():
    rules = house(CHARMS, maya=MAYA | {"luck": 0}, sam={"age": 8})
    with pytest.raises(NotAllowed, match="Maya's Luck is over 0"):
        play(rules, "rub-charm", who="maya")
    assert [rules.available("rub-charm", sheet(rules, id)) for id in ("maya", "sam")] == [False, True]


def test_python_calls_a_new_action_like_any_other():
    rules = house(CHARMS)
    maya = rules.sheet("maya", **MAYA)
    assert (rules.using([2]).rub_charm(maya).calm, maya.luck, isinstance(maya, Kid)) == (2, 1, True)
    assert pickle.loads(pickle.dumps(maya)) == maya
    with pytest.raises(Invalid, match=r"rules\.sheet"):
        rules.rub_charm(Kid(age=9))


def test_an_action_may_share_its_name_with_one_of_the_games_helpers():
    rules = house("[actions.roll]\nsteps = [{ say = 'Tumbles.' }]", maya=MAYA)
    assert "Tumbles." in play(rules, "roll", who="maya").narration
    assert play(rules, "quiz", [4], kid="maya", stat="spirit").result == "success"


@pytest.mark.parametrize(
    ("roll", "faces", "total"),
    [
        ("(who.spirit)d6", [1, 2, 3], 6),
        ("(who.spirit - 9)d6 + 1", [], 1),
        ("(max(who.luck, 1))d(who.muscle)kh1 + who.age", [4, 1], 13),
        ("(1d2 + (who.luck / 2))d4 [who.nobody]", [1, 4, 4], 8),
        ("1d6 + (who.luck - 5)", [6], 3),
        ("(@luck)d6 + @spirit [@home]", [1, 2], 6),
    ],
)
def test_a_roll_holds_expressions(roll, faces, total):
    assert play(steps(f"{{ roll = '{roll}', as = 'total' }}"), "try-it", faces, who="maya").total == total


def test_a_skipped_step_gives_null_which_changes_nothing():
    rules = steps("""
        { roll = '1d4', as = 'a', when = 'who.age < 5' }, { roll = '(a)d6', as = 'b' },
        { set = 'who.luck', to = 'a + 1' }, { set = 'who.fear', to = 1, when = 'not a > 0' }""")
    assert play(rules, "try-it", who="maya").to_json() == {"a": None, "b": None}
    assert (sheet(rules, "maya").luck, sheet(rules, "maya").fear) == (2, 1)


def test_inputs_and_playing_one_of_the_games_actions():
    text = """{ play = 'hurt', args = { kid = 'target', boxes = 'boxes + hard' }, as = 'hurt', when = 'target != who' },
        { set = 'who.fear', to = 'hurt.boxes', when = 'how == loudly' }"""
    inputs = "{ hard = 'flag', target = 'sheet', boxes = 'number', how = ['softly', 'loudly'] }"
    rules = steps(text, inputs, sam={"age": 8})
    outcome = play(rules, "try-it", who="maya", target="sam", boxes=2, hard=True, how="loudly")
    assert (outcome.hurt.boxes, sheet(rules, "sam").damage, sheet(rules, "maya").fear) == (3, 3, 3)
    assert play(rules, "try-it", who="maya", target="maya", boxes=2, how="softly").hurt is None


@pytest.mark.parametrize(
    "step", ["play = 'belief', args = { kid = 'who' }", "play = 'hurt', args = { kid = 'who', boxes = 'who.luck' }"]
)
def test_a_refused_play_refuses_the_whole_action(step):
    rules = steps(f"{{ set = 'who.luck', to = 0 }}, {{ set = 'who.innocence', to = 0 }}, {{ {step} }}")
    with pytest.raises(NotAllowed):
        play(rules, "try-it", who="maya")
    assert (sheet(rules, "maya").luck, sheet(rules, "maya").innocence) == (2, 5)


def test_a_choice_is_put_to_the_first_sheet():
    rules = steps("{ choose = 'How many?', among = [0, 2], as = 'try' }, { set = 'who.fear', to = 'try' }")
    with pytest.raises(NeedChoice, match="Maya: How many"):
        play(rules, "try-it", who="maya")
    play(rules, "try-it", choices=[2], who="maya")
    assert sheet(rules, "maya").fear == 2


def test_a_before_hook_sees_inputs_as_earlier_ones_left_them():
    rules = house(
        """before = [
            { action = 'quiz', when = 'kid.ticks >= 3', args = { negative = 'negative + 1', stat = 'muscle' } },
            { action = 'quiz', when = 'negative == 2', args = { difficulty = 'negative', positive = 'positive - 9' } },
        ]""",
        maya=MAYA,
    )
    outcome = play(rules, "quiz", [6, 2, 5], kid="maya", stat="spirit", negative=1)
    assert (outcome.total, outcome.target) == (6, 9)


def test_hooks_follow_those_of_the_file_that_is_extended(tmp_path):
    hook = "[[after]]\naction = 'sleep'\nsteps = [{{ set = 'kid.luck', to = '{}' }}]\n"
    (tmp_path / "a.toml").write_text(f"extends = 'lf2'\n{LUCK}{hook.format('kid.luck + 1')}", encoding="utf-8")
    more = f"extends = 'a.toml'\n[fields.luck]\nhigh = 9\n{hook.format('kid.luck * 2')}"
    (tmp_path / "b.toml").write_text(more, encoding="utf-8")
    rules = load(choose(tmp_path / "b.toml").document())
    rules.sleep(maya := rules.sheet("maya", age=9))
    assert maya.luck == 6


def test_a_hook_runs_when_another_rule_takes_its_action_but_not_when_a_step_plays_it():
    rules = after("end-turn", "{ set = 'who.luck', to = 'who.luck - 1' }, { play = 'next' }", "acid-age", a={}, b={})
    perform(rules, "start-encounter", {"combatants": ["a", "b"]})
    play(rules, "end-turn", target="a")
    assert (sheet(rules, "a").luck, sheet(rules, "b").luck) == (1, 2)
    rules = after("end-turn", "{ set = 'who.luck', to = 0 }", "acid-age", a={})
    perform(rules, "start-encounter", {"combatants": ["a"]})
    play(rules, "next")
    assert sheet(rules, "a").luck == 0


def test_a_retry_takes_back_the_action_and_keeps_what_the_hook_did():
    text = """{ set = 'kid.luck', to = 'kid.luck - 1' }, { set = 'kid.ticks', to = 'kid.ticks + 2' }, { retry = true },
        { set = 'kid.points', to = 1, when = 'outcome.result == success' }"""
    rules = after("fear-check", text)
    outcome = play(rules, "fear-check", [1, 6, 5], kid="maya")
    maya = sheet(rules, "maya")
    assert (outcome.result, maya.fear, maya.ticks, maya.luck, maya.points) == ("success", 0, 6, 1, 1)
    assert len(outcome.report.pools) == 3
    assert outcome.narration.index("fails") < outcome.narration.index("taken back") < outcome.narration.index("die 5")


def test_a_retry_keeps_a_played_action_with_its_dice():
    rules = after("fear-check", "{ play = 'belief', args = { kid = 'kid', difficulty = 9 } }, { retry = true }")
    outcome = play(rules, "fear-check", [6, 2, 6], kid="maya")
    assert (sheet(rules, "maya").innocence_boxes, sheet(rules, "maya").ticks, len(outcome.report.pools)) == (1, 4, 3)


def test_a_retry_takes_back_what_the_first_try_said():
    rules = after("fear-check", "{ retry = true }", maya=MAYA | {"fear": 9})
    assert "limit" not in play(rules, "fear-check", [1, 6, 6], kid="maya").narration


def test_sheets_that_the_game_makes_have_the_counters():
    rules = after("create", "{ set = 'figure.luck', to = 'fierce' }", "acid-age", a={})
    play(rules, "summon", block="Dark Servant", count=4, id="mob")
    made = play(rules, "split", mob="mob", new="rest", count=1)
    play(rules, "create", figure="hero", fierce=3, dark=2, primal=1, presence=0)
    assert [sheet(rules, id).luck for id in ("mob", "rest", "hero")] == [2, 2, 3]
    assert isinstance(sheet(rules, "hero"), Figure)
    assert [(change.key, type(change.after) in rules.kinds) for change in made.report.changes] == [
        ("sheet/mob", True),
        ("sheet/rest", True),
    ]


def test_a_sheet_without_a_counter_is_passed_over():
    text = "[fields.luck]\nkinds = ['figure']\n[[after]]\naction = 'heal'\nsteps = [{ set = 'who.luck', to = 1 }]"
    rules = house(text, "acid-age", a={}, mob={"kind": "mob", "members": [{"count": 2}]})
    for id in ("a", "mob"):
        play(rules, "heal", target=id, amount=1)
    assert (sheet(rules, "a").luck, hasattr(sheet(rules, "mob"), "luck")) == (1, False)


def test_counters_and_actions_are_shown():
    rules = house(CHARMS, maya=MAYA)
    maya = sheet(rules, "maya")
    assert [(value.label, value.value) for value in rules.layout(maya)[-1].values] == [("Luck", 2)]
    assert (rules.glance(maya)[-1].field, rules.buttons(maya)[-1]) == ("luck", "rub-charm")


def test_only_the_fields_named_are_read():
    assert Traced(house(CHARMS, maya=MAYA), "rub-charm", [1], who="maya").reads["sheet/maya"] <= {
        "kind",
        "name",
        "luck",
        "ticks",
    }


def test_counters_carry_over_to_other_rules():
    old = house(f"{LUCK}[fields.grit]\nstart = 4", "lf1", maya={"age": 9, "luck": 3})
    new = house("[fields.luck]\nhigh = 1\n[fields.hope]\nstart = 5")
    moved = convert_sheet(old, new, sheet(old, "maya"))
    assert (type(moved.sheet), moved.sheet.luck, moved.sheet.hope, moved.sheet.spirit) == (new.kinds[0], 1, 5, 2)
    assert moved.notes[-3:] == ("Luck 3 → 1, to fit its new range.", "Hope starts at 5.", "Grit 4 is gone.")
    assert type(convert_sheet(new, load("lf2"), moved.sheet).sheet) is Kid


def test_a_counter_carries_over_to_and_from_an_edition_that_has_it_as_a_field():
    tried, now = house("[fields.ticks]\nhigh = 10", "lf1", maya={"age": 9, "ticks": 4}), load("lf2")
    moved = convert_sheet(tried, now, sheet(tried, "maya"))
    assert (moved.sheet.ticks, moved.notes[-1]) == (4, "But Ticks stays 4, carried over from the house rule.")
    assert convert_sheet(now, tried, moved.sheet).sheet.ticks == 4


def test_a_games_own_bookkeeping_has_no_new_start():
    with pytest.raises(Invalid, match="Choose another name"):
        load({"extends": "acid-age", "fields": {"spent": {"start": ["move"]}}})
