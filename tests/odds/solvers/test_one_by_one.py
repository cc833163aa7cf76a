"""Runs that are played one by one agree with the exact odds."""

from collections import Counter
from contextlib import closing

import pytest

from rulewright import load
from rulewright.common.budget import Budget
from rulewright.odds import odds, step
from rulewright.odds.engine.one_query import answer
from rulewright.odds.model.lessons import Lessons
from rulewright.odds.model.plan import Plan
from rulewright.odds.model.rules.derived import Runner
from rulewright.odds.model.states import StateSpace
from rulewright.odds.query.parts import read_query
from rulewright.odds.simulation.one_by_one import OneByOne
from tests.odds.reference import Base, Pawn, Rolled, action
from tests.odds.support import seated
from tests.odds.support import step as written

RUNS = 600
CHECK, FAILED = written("fear-check", kid="maya"), "outcome.result == failure"
KIDS = seated(load("lf2"), {"maya": {"age": 9, "spirit": 2, "innocence": 1}})
FIGHT = seated(load("acid-age"), {"a": {"fierce": 3, "wounds": [2]}, "b": {"fierce": 2, "max_health": 2}})
BLOWS = [
    {"one_of": [written("treat", target="a"), written("attack", attacker="a", target="b")]},
    written("attack", attacker="b", target="a", when="rounds % 2 == 0"),
    written("end-turn", target="a"),
]


@pytest.mark.parametrize(
    ("rules", "ask"),
    [
        (
            KIDS,
            {"steps": [CHECK, written("belief", kid="maya", when=FAILED)], "repeat": 4, "measure": "outcome.result"},
        ),
        (
            KIDS,
            {"steps": [CHECK], "repeat": 4, "measure": [f"count({FAILED})", "maya.fear"], "given": "maya.ticks < 2"},
        ),
        (KIDS, {"steps": [CHECK], "until": f"count({FAILED}) == 2", "measure": "min(rounds, 4)"}),
        (FIGHT, {"steps": BLOWS, "until": "a.down or b.down", "repeat": 5, "measure": ["b.down", "rounds"]}),
    ],
)
def test_they_have_the_exact_odds(rules, ask):
    query, values = read_query(ask), Counter()
    exact = answer(rules, query, Budget())
    with closing(Runner(StateSpace(rules, Budget(), Lessons()))) as runner:
        runs = OneByOne(Plan(runner, query, lenient=False), seed=1)
        runs.play(RUNS, values, Counter())
    counted = {value: count for value, count in values.items() if type(value) is not object}
    assert counted.keys() <= exact.keys()
    for value, chance in exact.items():
        assert counted.get(value, 0) / sum(counted.values()) == pytest.approx(chance, abs=0.06)
    assert {each.step for each in runs.branches.values() if each.refusal} <= {each["step"] for each in exact.skipped}


class Handfuls(Base):
    @action
    def scatter(self, p: Pawn) -> Rolled:
        return Rolled(sum(self.dice.die(2, p, "Roll") for _ in range(30)))

    @action
    def recruit(self, p: Pawn) -> Rolled:
        self.records.remove(self.records.add(Pawn(id="new")))
        return self.scatter(p)


@pytest.mark.parametrize("name", ["scatter", "recruit"])
def test_a_rule_with_too_many_paths_is_simulated_whatever_it_does(name):
    acting = step(getattr(Handfuls(), name), Pawn(id="a"))
    found = odds(acting, repeat=2, measure="sum(outcome.value)", method="simulate", trials=400)
    assert float(found.mean) == pytest.approx(90, abs=1)
