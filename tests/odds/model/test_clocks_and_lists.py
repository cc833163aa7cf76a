"""The odds keep of a clock or an unordered list only what rules read, whoever wrote those rules."""

import json
from fractions import Fraction
from typing import Annotated

import pytest

from rulewright import About, Invalid, Outcome, Ruleset, Sheet, action, in_any_order, load, sum_of
from rulewright.common.budget import Budget
from rulewright.odds.engine.one_query import answer
from rulewright.odds.query.parts import Query, Step
from tests.odds.support import brute_force, seated, step

AcidAge = type(load("acid-age"))


class Empty(AcidAge):
    pass


def duel(rules):
    rules = seated(rules, {id: {"fierce": 3, "primal": 1, "max_health": 3} for id in "ab"})
    blows = [Step("attack", {"attacker": one, "target": other, "wound": 1}) for one, other in ("ab", "ba")]
    steps = (Step("start-encounter"), blows[0], Step("next"), blows[1], Step("next"))
    return answer(rules, Query(steps=steps, until="a.down or b.down", measure="a.down"), Budget(work=500_000))


def test_an_endless_fight_stays_small_under_any_house_rule_that_reads_neither():
    hook = {"action": "next", "when": "outcome.turn == 'nobody'", "steps": [{"say": "Never."}]}
    plain = duel(AcidAge())
    assert 0 < plain.mean < 1
    for more in ({"fields": {"luck": {}}}, {"after": [hook]}):
        assert duel(load({"extends": "acid-age"} | more)) == plain
    assert duel(Empty()) == plain


class Diver(Sheet, kw_only=True):
    turn: Annotated[int, About(low=0, clock=True)] = 0
    finds: Annotated[tuple[Annotated[int, About(low=1, high=2)], ...], About(unordered=True)] = ()
    seen: int = 0


class Seen(Outcome):
    value: int


def diving(reading):
    """A game whose one rule ticks the clock, adds to the list, and then works out an expression of them."""
    code = f"""
class Diving(Ruleset):
    kinds = (Diver,)

    @action
    def dive(self, diver: Diver) -> Seen:
        diver.turn += 1
        diver.finds += (self.dice.die(2, diver, "Find"),)
        turn, finds = diver.turn, diver.finds
        {reading if "diver.seen" in reading else f"diver.seen = int({reading})"}
        return Seen(diver.seen)
"""
    names = {it.__name__: it for it in (Ruleset, Diver, Seen, action, in_any_order, sum_of, json)} | {
        "__name__": "made"
    }
    exec(code, names)
    return seated(names["Diving"](), {"a": {}})


@pytest.mark.parametrize(
    "reading",
    [
        *("turn", "turn == 3", "3 == turn", "turn in {2, 3}", "turn % 2", "9 - turn", "turn + -1", "bool(turn)"),
        *("len(range(turn))", "'0123'[turn]", "f'{turn}'", "json.dumps(turn)", "isinstance(turn, int)"),
        *("type(turn) is int", "turn.bit_length()", "diver.to_json()['turn']", "diver == Diver(id='a')"),
        *("finds[0]", "len(finds)", "finds == (1, 2, 1)", "sum(finds)", "2 in finds", "finds.index(max(finds))"),
        *("((1,) + finds)[1]", "sum_of(finds + finds)", "in_any_order(finds).count(1)"),
        "diver.seen = turn",
        "diver.seen = 0; diver.finds = finds[1:]",
        "match finds:\n            case [2, 1, _]: diver.seen = 1",
    ],
)
def test_any_reading_gets_the_odds_of_real_play(reading):
    rules = diving(reading)
    expected, _ = brute_force(rules, [step("dive", diver="a")], 3, lambda sheets, _: sheets["a"]["seen"])
    assert (
        dict(answer(rules, Query(steps=(Step("dive", {"diver": "a"}),), repeat=3, measure="a.seen"), Budget()))
        == expected
    )


@pytest.mark.parametrize(
    ("reading", "mean"), [("0", 0), ("sum_of(finds)", 45), ("in_any_order(finds).count(2)", Fraction(15))]
)
def test_a_list_that_grows_in_a_billion_orders(reading, mean):
    query = Query(steps=(Step("dive", {"diver": "a"}),), repeat=30, measure="a.seen")
    assert answer(diving(reading), query, Budget(work=300_000)).mean == mean


def test_an_item_is_still_checked():
    query = Query(steps=(Step("dive", {"diver": "a"}),), measure="a.seen")
    with pytest.raises(Invalid, match="finds #2 must be a whole number from 1 to 2, not 3"):
        answer(diving("diver.seen = 0; diver.finds += (self.dice.die(3, diver, 'More'),)"), query, Budget())
