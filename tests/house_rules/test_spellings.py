"""Things that a file or a question may spell in more ways than the manual shows, worked out by hand."""

import tomllib
from fractions import Fraction

import pytest

from rulewright import Invalid, NotAllowed, load
from rulewright.protocol import answer
from tests.house_rules.support import chances

GAME = """
[fields.scars]
type = "numbers"
[tables.d4-low]
rows = [{ upto = 1, n = 1, outcome = "graze" }, { n = 2 }]
[tables.high]
rows = [{ upto = 3, n = 5 }, { n = 6, deep = true }]
[rules.d4]
steps = [{ roll = "1d4", as = "n" }]
[rules.flat-nine]
steps = [{ value = 9, as = "n" }, { value = true, as = "flat" }]
[actions.cut]
steps = [{ call = "d4", as = "r" }, { add = "r.n", to = "who.scars", when = "r.n > 2" }]
"""
ROLL = "{ roll = '1d4', as = 'hits' }"


def game(steps="{ say = 'Nothing.' }"):
    return tomllib.loads(f"{GAME}[actions.act]\nsteps = [{steps}]")


def in_quarters(reply):
    return {value: chance * 4 for value, chance in chances(reply).items()}


@pytest.mark.parametrize(
    ("steps", "results"),
    [
        (f"{ROLL}, {{ value = 'hit', as = 'result' }}, {{ value = 'miss', as = 'result', when = 'hits < 2' }}",
         ["miss", "hit", "hit", "hit"]),
        ("{ roll = '1d4', as = 'result' }, { value = 'if(result > 3, hit, miss)', as = 'result' }",
         ["miss", "miss", "miss", "hit"]),
        (f"{ROLL}, {{ look_up = 'hits', in = 'd4-low', as = 'row' }},"
         "{ look_up = 'hits', in = 'high', as = 'row', when = 'hits > 2' },"
         "{ value = 'row.n + if(row.deep, 10, 0) + if(row.outcome == graze, 20, 0)', as = 'result' }",
         [21, 2, 5, 16]),
        ("{ call = 'd4', as = 'r' }, { call = 'flat-nine', as = 'r', when = 'r.n == 1' },"
         "{ value = 'if(r.flat, -r.n, r.n)', as = 'result' }",
         [-9, 2, 3, 4]),
    ],
    ids=["a word much like a name", "a number and then a word", "two tables", "two rules"],
)  # fmt: skip
def test_an_as_given_twice(steps, results):
    asked, act = {"rules": game(steps), "sheets": {"a": {}}}, {"action": "act", "args": {"who": "a"}}
    played = [answer({"op": "play", **asked, **act, "dice": [face]})["outcome"]["result"] for face in (1, 2, 3, 4)]
    assert played == results
    assert in_quarters(answer({"op": "odds", **asked, "steps": [act]})) == {it: results.count(it) for it in results}


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        (f"{ROLL}, {{ repeat = 2, steps = [{{ value = 'hits > 1', as = 'hits' }}] }}", "both a number and true"),
        (f"{ROLL}, {{ value = 1, as = 'x' }}, {{ value = 'hit', as = 'x' }}", "Did you mean 'hits'"),
        ("{ refuse = '{who.nme} is out.' }", "Did you mean 'name'"),
        ("{ call = 'd4' }, { value = 'n', as = 'result' }", "inside the rule d4"),
    ],
)
def test_a_name_that_would_be_misread_is_refused(steps, said):
    with pytest.raises(Invalid, match=said):
        load(game(steps))


@pytest.mark.parametrize(
    ("measure", "sixteenths"),
    [
        ("len(a.scars)", {0: 8, 1: 8}),
        ("sum(a.scars)", {0: 8, 3: 4, 4: 4}),
        ("max(a.scars) + min(b.scars)", {3: 8, 6: 4, 7: 4}),
        ("sum(*.scars)", {3: 4, 6: 4, 7: 4, 9: 1, 10: 2, 11: 1}),
        ("among(a.scars, b.scars)", {0: 11, 1: 5}),
        ("if(len(a.scars) == len(b.scars), even, odd)", {"even": 4, "odd": 12}),
        ("outcome.r.n", {1: 4, 2: 4, 3: 4, 4: 4}),
        ("count(outcome.r.n == 4)", {0: 9, 1: 6, 2: 1}),
    ],
)
def test_a_question_reads_lists_and_what_a_rule_gave(measure, sixteenths):
    steps = [{"action": "cut", "args": {"who": who}} for who in "ab"]
    asked = {"op": "odds", "rules": game(), "sheets": {"a": {}, "b": {"scars": [3]}}, "steps": steps}
    assert chances(answer({**asked, "measure": measure})) == {it: Fraction(n, 16) for it, n in sixteenths.items()}


def test_braces_that_name_nothing_stay_in_a_refusal():
    rules = game("{ refuse = 'No {way} :-}' }")
    with pytest.raises(NotAllowed, match=r"^No \{way\} :-\}$"):
        answer({"op": "play", "rules": rules, "sheets": {"a": {}}, "action": "act", "args": {"who": "a"}})


def test_a_name_alone_is_a_blank_game():
    assert load({"name": "Nothing yet"}).sheet("ann").kind == "character"


def test_a_value_that_only_a_threat_has_can_be_replaced():
    rules = load({"extends": "lf2", "values": {"beaten": {"replace": True, "is": "true"}}})
    assert rules.beaten(rules.sheet("it", kind="threat"))


@pytest.mark.parametrize("name", ["hurt", "dice", "title"])
def test_a_value_may_have_a_name_that_the_rules_use_for_something_else(name):
    steps = [{"roll": "1d2", "as": "n"}, {"play": "hurt", "args": {"kid": "who", "boxes": f"n + who.{name}"}}]
    rules = {"extends": "lf2", "values": {name: {"is": "who.damage + 1"}}, "actions": {"trip": {"steps": steps}}}
    asked, trip = {"rules": rules, "sheets": {"a": {"age": 9}}}, {"action": "trip", "args": {"who": "a"}}
    assert answer({"op": "play", **asked, **trip, "dice": [2]})["sheets"]["a"]["derived"][name] == 4
    found = answer({"op": "odds", **asked, "steps": [trip], "measure": f"a.{name}"})
    assert in_quarters(found) == {3: 2, 4: 2}
