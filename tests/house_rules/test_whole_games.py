"""A game from a blank one: its fields, values, tables, rules and steps, against answers worked out by hand."""

import pickle
import tomllib
from fractions import Fraction

import pytest

from rulewright import NeedChoice, NotAllowed, TooBig, load
from rulewright.core.board.records import Token
from rulewright.core.described import sheet_kinds
from rulewright.core.presentation.layout import Tags
from rulewright.core.run.performing import perform
from rulewright.house_rules import choose
from rulewright.house_rules.writing import starter_house_rules, write_house_rules
from rulewright.protocol import answer
from tests.house_rules.support import chances, play, seated, sheet

NIGHT_SHIFT = """
name = "Night Shift"
[new_options]
track = 4
[fields]
nerve = { low = -1, high = 3 }
wits = { low = -1, high = 3 }
harm = { high = 10 }
scars = { type = "numbers" }
mood = { type = "word", among = ["calm", "cross"] }
lit = { type = "flag", start = true }
motto = { type = "text" }
[values.out]
is = "who.harm >= options.track"
[tables.bands]
rows = [
    { upto = 6, result = "miss", harm = 2 },
    { upto = 9, result = "partial", harm = 1 },
    { result = "hit", harm = 0 },
]
[rules.roll]
inputs = { bonus = "number" }
steps = [{ roll = "2d6 + (bonus)", as = "total" }, { look_up = "total", in = "bands", as = "band" }]
[actions.risk]
inputs = { stat = ["nerve", "wits"], difficulty = { type = "number", default = 0, low = -3, high = 3, gm = true } }
steps = [
    { refuse = "She is out of the fight.", when = "who.out" },
    { call = "roll", args = { bonus = "who[stat] - difficulty" }, as = "r" },
    { value = "r.band.result", as = "result" },
    { set = "who.harm", to = "who.harm + r.band.harm" },
    { add = "r.total", to = "who.scars", when = "result == miss" },
    { tell = "{who.name} rolls {r.total}: {result}." },
]
"""
ANN = {"name": "Ann", "nerve": 1, "wits": 3}
RISK = {"action": "risk", "args": {"who": "ann", "stat": "nerve"}}


def document(steps="", more=""):
    action = f"[actions.act]\ninputs = {{ n = {{ default = 0 }} }}\nsteps = [{steps}]\n" if steps else ""
    return tomllib.loads(NIGHT_SHIFT + action + more)


def game(steps="", more="", **ann):
    return seated(load(document(steps, more)), {"ann": ANN | ann})


def odds(rules, **question):
    return answer({"op": "odds", "rules": rules, "sheets": {"ann": ANN}, **question})


def act(**args):
    return [{"action": "act", "args": {"who": "ann", **args}}]


def test_a_blank_game_has_only_what_its_file_gives_it():
    rules = game()
    assert (rules.name, rules.title, list(sheet_kinds(rules))) == ("night-shift", "Night Shift", ["character"])
    own = {"nerve": 1, "wits": 3, "harm": 0, "scars": [], "mood": "calm", "lit": True, "motto": ""}
    assert sheet(rules, "ann").to_json() == {"kind": "character", "name": "Ann", "conditions": [], "notes": ""} | own
    assert pickle.loads(pickle.dumps(sheet(rules, "ann"))) == sheet(rules, "ann")


def test_an_action_calls_looks_up_and_tells():
    rules = game()
    outcome = play(rules, "risk", [2, 3], who="ann", stat="wits", difficulty=2)
    assert outcome.to_json() == {"r": {"total": 6, "band": {"upto": 6, "result": "miss", "harm": 2}}, "result": "miss"}
    assert outcome.narration == "Ann rolls 6: miss. Ann: Harm 0 → 2, Scars none → 6."
    assert "now out" in play(rules, "risk", [1, 1], who="ann", stat="nerve").narration
    with pytest.raises(NotAllowed, match="out of the fight"):
        play(rules, "risk", who="ann", stat="nerve")
    assert not rules.available("risk", sheet(rules, "ann"))


def test_its_result_is_its_main_measure_and_its_options_can_be_set():
    expected = {"miss": Fraction(10, 36), "partial": Fraction(16, 36), "hit": Fraction(10, 36)}
    assert chances(odds(document(), steps=[RISK])) == expected
    assert odds(document(), steps=[RISK], measure="ann.out", options={"track": 2})["mean"] == "5/18"
    assert load(document(more="[options]\ntrack = 7")).options.track == 7


def test_a_sheet_shows_its_stats_to_tap_and_then_the_rest():
    rules = game(scars=[4])
    stats, rest, scars = rules.layout(sheet(rules, "ann"))
    assert ([it.field for it in stats.values], stats.action, stats.input) == (["nerve", "wits"], "risk", "stat")
    assert [(it.label, it.value) for it in rest.values][::4] == [("Harm", 0), ("Out", "no")]
    assert scars == Tags("Scars", ("4",), "scars")


@pytest.mark.parametrize(
    ("text", "scars", "expected"),
    [
        *((f"{name}(who.scars)", [], 0) for name in ("sum", "max", "min", "len")),
        *zip(
            (f"{name}(who.scars)" for name in ("sum", "max", "min", "len")), [[2, 5, 2]] * 4, (9, 5, 2, 3), strict=True
        ),
        ("among(who.scars, who.scars) + among(5, who.scars)", [2, 5], 3),
        ("if(who.lit, who.wits, 0)", [], 3),
        ("if(who.out, down, if(who.mood == calm, 'at ease', cross))", [], "at ease"),
        ("first(if(who.out, 1), 7)", [], 7),
        ("given(1 / 0)", [], False),
        ("who[if(who.lit, wits, nerve)]", [], 3),
        ("triumph", [], "triumph"),
    ],
)
def test_expressions(text, scars, expected):
    assert play(game(f'{{ value = "{text}", as = "x" }}', scars=scars), "act", who="ann").x == expected


def test_take_removes_only_the_first_such_item():
    rules = game("{ take = 2, from = 'who.scars' }, { take = 9, from = 'who.scars' }", scars=[2, 5, 2])
    play(rules, "act", who="ann")
    assert sheet(rules, "ann").scars == (5, 2)


def test_the_later_step_that_runs_wins():
    rules = game("""{ value = "'low'", as = 'result' }, { value = "high", as = 'result', when = 'n > 0' }""")
    assert [play(rules, "act", who="ann", n=n).result for n in (0, 1)] == ["low", "high"]


def test_a_rule_starts_afresh_at_each_call():
    rule = "[rules.maybe]\ninputs = { n = 'number' }\nsteps = [{ value = 'n', as = 'got', when = 'n > 0' }]"
    steps = "{ call = 'maybe', as = 'a' }, { call = 'maybe', args = { n = 0 }, as = 'b' }"
    assert play(game(steps, rule), "act", who="ann", n=4).to_json() == {"a": {"got": 4}, "b": {"got": None}}


def test_what_braces_give_stays_text():
    rules = game("{ repeat = 2, steps = [{ tell = '{{{who.motto}}}' }] }", motto="{who.harm}{0.__class__}")
    assert play(rules, "act", who="ann").report.notices == ["{{who.harm}{0.__class__}}"] * 2


COUNTING = "{ roll = '1d2', as = 'd' }, { set = 'who.total', to = 'who.total + d' }"


@pytest.mark.parametrize(
    ("steps", "more", "args"),
    [
        (f"{{ repeat = 'n', steps = [{COUNTING}] }}", "", {"n": 40}),
        (f"{{ repeat = 'n', steps = [{COUNTING}] }}", "", {"n": {"roll": "1d1 + 39"}}),
        (f"{{ repeat = 8, steps = [{{ repeat = 5, steps = [{COUNTING}] }}] }}", "", {}),
        ("{ repeat = 40, steps = [{ call = 'once', as = 'r' }] }", f"[rules.once]\nsteps = [{COUNTING}]", {}),
        (", ".join(COUNTING.replace("'d'", f"'x{n}'").replace("+ d", f"+ x{n}") for n in range(40)), "", {}),
        ("{ say = 'Go.' }", f"[[after]]\naction = 'act'\nsteps = [{{ repeat = 40, steps = [{COUNTING}] }}]", {}),
        (
            "{ value = 0, as = 'so_far' }, { value = 2, as = 'sides' }, { repeat = 40, steps = ["
            "{ roll = '1d(sides)', as = 'd' }, { set = 'who.total', to = 'so_far + d' }, "
            "{ value = 'who.total', as = 'so_far' }] }",
            "",
            {},
        ),
    ],
    ids=["repeat", "rolled count", "nested", "calls", "written out", "in a hook", "carried in names"],
)
def test_forty_dice_one_at_a_time_have_the_odds_of_forty_together(steps, more, args):
    found = odds(document(steps, f"[fields.total]\n{more}"), steps=act(**args), measure="ann.total")
    assert chances(found) == chances(answer({"op": "odds", "notation": "40d2"}))


def test_a_refusal_after_many_passes_takes_them_all_back():
    steps = "{ repeat = 5, steps = [{ roll = '1d2', as = 'd' }, { set = 'who.harm', to = 'who.harm + d' }] }"
    found = odds(document(f"{steps}, {{ refuse = 'No.', when = 'who.harm > 5' }}"), steps=act(), measure="ann.harm")
    assert chances(found) == {0: Fraction(31, 32), 5: Fraction(1, 32)}


def test_best_play_chooses_in_each_pass():
    """With three throws of a die, and the choice to keep each, the best mean is 14/3."""
    steps = """{ roll = '1d6', as = 'd' }, { value = true, as = 'again' }, { repeat = 2, steps = [
        { choose = 'Again?', among = [false, true], as = 'again', when = 'again' },
        { roll = '1d6', as = 'd', when = 'again' }] }"""
    assert odds(document(steps), steps=act(), measure="outcome.d", best="max")["mean"] == "14/3"


@pytest.mark.parametrize("n", [1001, 1000])
def test_too_much_work_is_refused_in_play_and_in_the_odds(n):
    steps = f"{{ repeat = 'n', steps = [{{ repeat = 'n', steps = [{COUNTING}] }}] }}"
    rules = game(steps, "[fields.total]")
    with pytest.raises(TooBig, match="at most"):
        play(rules, "act", who="ann", n=n)
    with pytest.raises(TooBig, match="at most"):
        odds(document(steps, "[fields.total]"), steps=act(n=n), measure="ann.total")


def test_trying_an_option_ahead_is_charged_for_its_steps():
    """It is sure to be refused, but finding that out takes too many long runs, so it is offered untried."""
    steps = "{ choose = 'Go?', among = ['no', 'yes'], as = 'go' }, { roll = '1d%d' }, "
    steps += "{ repeat = %d, steps = [{ value = 1, as = 'x' }] }, { refuse = 'No.', when = 'go == yes' }"
    assert play(game(steps % (200, 1)), "act", [1], who="ann").go == "no"
    with pytest.raises(NeedChoice):
        play(game(steps % (200, 1000)), "act", [1], who="ann")


@pytest.mark.parametrize(
    ("roll", "faces", "total"),
    [("1d6 + who[wits]", [2], 5), ("len(who.scars)d6 + max(who.scars)", [1, 2], 8), ("1d(33 * 2 + n)", [66], 66)],
)
def test_a_roll_holds_the_new_expressions(roll, faces, total):
    assert play(game(f"{{ roll = '{roll}', as = 'x' }}", scars=[5, 4]), "act", faces, who="ann").x == total


def test_distance_is_null_off_the_board():
    more = "[actions.gap]\ninputs = { to = 'sheet' }\nsteps = [{ value = 'distance(who, to)', as = 'inches' }]"
    rules = seated(load(document(more=more)), {"ann": {}, "bo": {}})
    assert play(rules, "gap", who="ann", to="bo").inches is None
    for id, x in (("ann", 1), ("bo", 5)):
        rules.records.add(Token(id=id, x=x, y=1, base=1))
    assert play(rules, "gap", who="ann", to="bo").inches == 3


def test_dice_count_towards_the_work():
    with pytest.raises(TooBig, match="worth of work"):
        perform(game("{ repeat = 200, steps = [{ roll = '1000d2' }] }"), "act", {"who": "ann"})


def test_an_action_that_needs_an_input_from_the_gm_is_hers_to_call_for():
    more = "[actions.save]\ninputs = { against = { gm = true } }\nsteps = [{ roll = '1d20' }]"
    assert game(more=more).called_by_gm == ("save",)


def test_a_thousand_passes_can_be_played():
    rules = game(f"{{ repeat = 1000, steps = [{COUNTING}, {{ tell = '{{d}}' }}] }}", "[fields.total]")
    play(rules, "act", [2] * 1000, who="ann")
    assert sheet(rules, "ann").total == 2000


@pytest.mark.parametrize("write", [write_house_rules, starter_house_rules])
def test_it_is_written_back_whole(write):
    more = "[new_options.edge]\ndefault = true\n[options]\ntrack = 3\n[demo.sheets.ann]\nnerve = 1\n"
    more += "[remove]\nfields = 'lit'\n"
    more += "[[questions]]\ntitle = 'Risk'\nsteps = [{ action = 'risk', args = { who = 'ann', stat = 'wits' } }]"
    choice = choose(document("{ repeat = 2, steps = [{ say = 'Go.' }] }", more))
    written = tomllib.loads(write(choice))
    assert (choose(written), "extends" in written) == (choice, False)
    assert choice.make().questions()[0].ask["sheets"] == {"ann": {"nerve": 1}}
