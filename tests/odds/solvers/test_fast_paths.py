"""Every short cut gives what trying every face gives."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulewright import load
from rulewright.common.budget import Budget
from rulewright.dice.handful_odds import pool_odds
from rulewright.dice.source import Pool
from tests.odds.asking import odds
from tests.odds.support import Tricky, brute_force, chances, seated, step
from tests.properties import examples


@pytest.mark.parametrize("reading", ["highest", "lowest", "total", "successes"])
def test_a_pools_odds_are_those_of_its_faces(reading):
    for count, sides, at_least in product(range(1, 5), range(1, 7), range(8) if reading == "successes" else [0]):
        pool = Pool(reading, count, sides, at_least, "", "", "")
        counted = Counter(map(pool.read, product(range(1, sides + 1), repeat=count)))
        answers, total = pool_odds((reading, count, sides, at_least), Budget())
        assert {value: Fraction(weight, total) for value, weight in answers} == {
            value: Fraction(times, sides**count) for value, times in counted.items()
        }


def check(rules, steps, repeat, paths, until=None):
    def measure(sheets, outcome):
        pairs = (path.split(".") for path in paths)
        return tuple(getattr(outcome, name, None) if id == "outcome" else sheets[id][name] for id, name in pairs)

    ask = {"steps": steps, "repeat": repeat, "measure": paths}
    if until:
        id, name, least = until
        ask["until"] = f"{id}.{name} >= {least}"
    expected, rounds = brute_force(rules, steps, repeat, measure, lambda sheets: until and sheets[id][name] >= least)
    before = repr(rules.records.held)
    reply = odds(ask, rules)
    assert chances(reply) == expected
    assert sum(chances(reply).values()) == 1
    assert not until or Fraction(reply["rounds"]) == rounds
    assert repr(rules.records.held) == before


ALONE = ["earn", "earn", "boast", "borrow", "look-up", "reset-and-ask", "stash", "refuse-late", "tax", "recruit"]
TRICKS = [step(name, pawn=id) for name in ALONE for id in "ab"] + [step("copy", pawn="a", other="b")]
PATHS = [f"{id}.{name}" for id in "ab" for name in ("x", "y", "coins", "lucky", "backing")]


@examples(35)
@given(
    st.lists(st.sampled_from(TRICKS), min_size=1, max_size=4),
    st.integers(0, 3),
    st.sampled_from([None, None, ("a", "coins", 3), ("a", "backing", 2)]),
    st.sampled_from(["", "b"]),
)
def test_rules_that_tempt_the_short_cuts(steps, repeat, until, friend):
    rules = seated(Tricky(), {"a": {"friend": friend}, "b": {"coins": 1}})
    check(rules, steps, repeat, PATHS + ["outcome.value"] * (not until), until)


@pytest.mark.parametrize("name", ALONE[1:])
def test_each_rule_after_the_fields_that_it_might_read_have_varied(name):
    rules = seated(Tricky(), {"a": {"friend": "b"}, "b": {}})
    steps = [step("earn", pawn="a"), step("earn", pawn="b"), step("boast", pawn="a"), step(name, pawn="a")]
    check(rules, steps, 2, [*PATHS, "outcome.value"])


KID_STEPS = [
    *(step(name, kid=id) for name in ("fear-check", "belief", "sleep") for id in ("ana", "bo")),
    step("hurt", kid="ana", boxes=2),
    step("test", kid="ana", stat="feet", opponent="bo"),
]


@examples(15)
@given(st.sampled_from(["lf1", "lf2"]), st.lists(st.sampled_from(KID_STEPS), min_size=1, max_size=3), st.integers(1, 3))
def test_little_fears(game, steps, repeat):
    rules = load(game, die=3, boxes_per_innocence=2, fear_table=[{"reaction": "gasp"}, {"reaction": "run", "fear": 1}])
    rules = seated(rules, {"ana": {"age": 7, "spirit": 5, "damage": 1}, "bo": {"age": 12, "spirit": 2}})
    check(rules, steps, repeat, ["ana.fear", "ana.innocence", "bo.fear", "bo.innocence_boxes", "ana.feeling"])


FIGHT_STEPS = [
    step("attack", attacker="x", target="m"),
    step("attack", attacker="m", target="x", wound=1),
    step("treat", target="x"),
    step("end-turn", target="x"),
    step("defend", defender="x"),
    step("react", target="m", hazard="trample", bonus=0),
    step("react", target="m", stat="primal", difficulty=1, split_failed="rest"),
    step("start-encounter"),
    step("next"),
]


@examples(18)
@given(st.lists(st.sampled_from(FIGHT_STEPS), min_size=1, max_size=3), st.integers(1, 3), st.booleans())
def test_acid_age(steps, repeat, stops):
    mob = {"kind": "mob", "members": [{"count": 2, "fierce": 1, "primal": 1, "presence": 1, "max_health": 3}]}
    rules = load("acid-age", die=2, success_on=2, defense_base=4, min_defense=1)
    rules = seated(rules, {"x": {"fierce": 1, "primal": 1, "presence": 1, "wounds": [1]}, "m": mob})
    check(rules, steps, repeat, ["x.health", "x.bleeding", "m.size", "m.health"], ("x", "damage", 2) if stops else None)


def wander(size, **more):
    ask = {"steps": [step("wander", pawn="a")], "until": f"a.x >= {size} or a.y >= {size}", "measure": "a.x"}
    return odds(ask | more, seated(Tricky(), {"a": {}}))


def test_a_walk_on_a_line_takes_as_long_as_the_formula_says():
    """From a wall, a fair walk takes n(n + 1) steps to get n away. Half of these steps are sideways."""
    ask = {"steps": [step("wander", pawn="a"), step("set", sheet="a", values={"y": 0})], "measure": "a.x"}
    for n in (1, 3, 12, 50):
        assert odds(ask | {"until": f"a.x >= {n}"}, seated(Tricky(), {"a": {}}))["rounds"] == str(2 * n * (n + 1))


def test_a_large_connected_chain_is_exact_and_agrees_with_floats():
    exact, rough = wander(20), wander(20, method="float")
    assert sum(chances(exact).values()) == 1
    assert chances(exact)[20] == Fraction(1, 2)
    assert 0 < float(rough["error_bound"]) < 1e-9
    assert all(abs(chances(rough)[x] - chance) <= float(rough["error_bound"]) for x, chance in chances(exact).items())
    assert float(rough["rounds"]) == pytest.approx(float(Fraction(exact["rounds"])), rel=1e-10)


def test_no_ceiling_is_the_limit_of_a_high_one():
    ask = {"rules": "acid-age", "sheets": {"a": {"fierce": 3}, "b": {"fierce": 2, "wounds": [2]}}}
    steps = [step("attack", attacker="a", target="b"), step("attack", attacker="b", target="a", wound=1)]
    ask |= {"steps": [*steps, step("treat", target="b"), step("end-turn", target="b")]}
    ask |= {"until": "a.down or b.down", "measure": ["a.health", "b.down"]}
    whole, cut = odds(ask), odds(ask | {"repeat": 60})
    assert sum(chances(whole).values()) == 1
    assert all(abs(chances(cut)[value] - chance) < 1e-12 for value, chance in chances(whole).items())
    assert 0 < Fraction(whole["rounds"]) - Fraction(cut["rounds"]) < 1e-10


@pytest.mark.parametrize("steps", [["earn", "tax"], ["reset-and-ask"], ["stash", "earn", "look-up", "tax"]])
def test_rounds_that_settle_into_a_pattern(steps):
    check(seated(Tricky(), {"a": {}}), [step(name, pawn="a") for name in steps], 14, ["a.coins", "outcome.value"])
