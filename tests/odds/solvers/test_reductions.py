"""Every reduction and every solver gives what plain enumeration gives, on generated rules and questions."""

from collections import Counter
from fractions import Fraction
from math import inf
from random import Random

import pytest

from rulewright import Endless, Invalid
from rulewright.common.budget import Budget
from rulewright.odds.engine.choosing_a_solver import Tuning
from rulewright.odds.engine.one_query import answer
from rulewright.odds.query.parts import Query, Step
from rulewright.odds.reductions import slicing
from tests.odds.reference import absorbed, game, holds, one_round, player
from tests.properties import seeds

SEEDS = [10 + seed for seed in seeds(14)]
STATEMENTS = [
    *(f"d = roll(2); p.{name} = min(3, p.{name} + d)" for name in "xxxyz"),
    *(f"d = roll(3); p.{name} = d" for name in "xyz"),
    "p.x = min(3, p.x + roll(2 + self.high(p)))",
    "o.x = min(3, o.x + (roll(3) > p.y))",
    "p.y = (p.y + 1) % 4",
    "p.z += roll(2)\nif p.z > 3: raise NotAllowed('Full.')",
    "if p.z == 3: p.x = 0",
    "if p.y == 2 and p.x == 2: p.x = 3",
    "if p.z == 2: raise NotAllowed('No.')",
    "d = p.z",
    "d = roll(2) - roll(2)",
]
WHENS = [None, None, None, "outcome.value == 1", "rounds % 2 == 1", "rounds >= 2", "a.y > 0", "not b.high"]
MEASURES = [
    "a.x",
    "sum(*.x)",
    "max(*.x) - a.y",
    "a.x >= 2 and b.x < 2",
    "a.high",
    "min(a.x, 2) * b.x / 2",
    "a.x == b.x",
]
TOTAL = "sum(outcome.value)"
MIXED = f"a.y - 2 * ({TOTAL} - rounds)"
TUNINGS = [Tuning(inf, split=False), Tuning(inf), Tuning(0, split=False, slice=False), Tuning(0)]
START = ((0, 0, 0), (0, 0, 0))


def made_up(random):
    rules = game([random.sample(STATEMENTS, random.randint(1, 2)) for _ in range(3)])

    def step(each=()):
        args = {} if each else dict(zip("po", random.choice(["a", "a", "a", "b", "ab"]), strict=False))
        return Step(f"act{random.randrange(3)}", args, random.choice(WHENS + ["each.x < 2"] * len(each)), each=each)

    def any_step():
        kind = random.randrange(6)
        return Step(one_of=(step(), step(), Step())) if kind == 0 else step(("a", "b") if kind == 1 else ())

    return rules, tuple(any_step() for _ in range(random.randint(2, 4)))


def check(rules, query, expected, rounds=None, mean=None):
    """`expected` has the chance of each value among the runs that count."""
    given = sum(expected.values())
    for tuning, method in [*((each, "exact") for each in TUNINGS), (Tuning(0, least_group=0), "float")]:
        asked = Query(**query, method=method)
        if not given:
            with pytest.raises(Invalid, match="no chance"):
                answer(rules, asked, Budget(), tuning=tuning)
            continue
        found = answer(rules, asked, Budget(), tuning=tuning)
        assert found.exact == (method == "exact")
        for value in found.keys() | expected.keys() if mean is None else ():
            assert abs(found.chance(value) - expected[value] / given) <= found.error_bound < 1e-6
        assert mean is None or abs(found.mean - mean / given) <= (found.mean_error or 0) < 1e-4
        assert rounds is None or abs(found.rounds - rounds / given) <= (0 if found.exact else 1e-8)
        assert query["given"] is None or abs(found.given - given) <= found.error_bound


@pytest.mark.parametrize("seed", SEEDS)
def test_so_many_rounds(seed):
    rules, steps = made_up(random := Random(seed))
    measure, repeat = random.choice([*MEASURES, TOTAL, "rounds + a.x"]), random.randint(2, 4)
    until, given = random.choice([None, None, "a.x >= 2"]), random.choice([None, None, "b.x < 3", "a.x > 0"])
    ways, live, expected, played = player(rules), Counter({(START, (None, None), 0): 1}), Counter(), 0
    for rounds in range(repeat + 1):
        following = Counter()
        for (values, last, total), chance in live.items():
            if rounds < repeat and not (until and holds(until, values)):
                for (after, kept, more), share in one_round(ways, steps, values, rounds, last).items():
                    following[after, kept, total + more if measure == TOTAL else 0] += chance * share
            elif not given or holds(given, values):
                expected[total if measure == TOTAL else holds(measure, values, rounds=rounds)] += Fraction(chance)
                played += chance * rounds
        live = following
    query = {"steps": steps, "measure": measure, "repeat": repeat, "until": until, "given": given}
    check(rules, query, expected, played if until else None)
    if given is None:
        rough = answer(rules, Query(**query, method="simulate", trials=1000), Budget())
        assert all(abs(rough.chance(it) - expected[it]) < 2.5 * rough.error_bound for it in {*rough, *expected})
        assert set(rough) <= set(expected)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_ceiling(seed):
    rules, steps = made_up(random := Random(seed))
    measure, until = (
        random.choice([*MEASURES, TOTAL, TOTAL, "rounds", MIXED]),
        random.choice(["a.x >= 2", "sum(*.x) >= 2"]),
    )
    ways, given, gains = player(rules), random.choice([None, None, "a.y < 2"]), {}

    read = " ".join(each.when or "" for step in steps for each in (step, *step.one_of))

    def moves(state):
        values, last, rounds = state
        if holds(until, values):
            return None
        found, gains[state] = Counter(), Counter()
        for (after, kept, more), chance in one_round(ways, steps, values, rounds, last).items():
            target = (
                after,
                tuple(1 if each == 1 and "outcome" in read else None for each in kept),
                (rounds + 1 if rounds < 3 else 2) * ("rounds" in read),
            )
            found[target] += chance
            gains[state][target] += chance * more
        return found

    query = {"steps": steps, "measure": measure, "until": until, "given": given}
    if (solved := absorbed((START, (None, None), 0), cached := _remembering(moves))) is None:
        for tuning, method in [*((each, "exact") for each in TUNINGS), (Tuning(0, least_group=0), "float")]:
            with pytest.raises(Endless):
                answer(rules, Query(**query, method=method), Budget(), tuning=tuning)
        return
    ends, visits = solved
    counts = {end: not given or holds(given, end[0]) for end in ends}
    if not all(counts.values()) and len(visits) > 25:
        given = query["given"] = None
    worth = {it: sum(p for end, p in absorbed(it, cached)[0].items() if counts[end]) if given else 1 for it in visits}
    rounds = sum(visits[state] * worth[state] for state in gains)
    total = sum(visits[state] * gain * worth[to] for state in gains for to, gain in gains[state].items())
    expected = Counter()
    for end, chance in ends.items():
        expected[holds(measure, end[0]) if measure in MEASURES else None] += chance * worth[end]
    if measure == "rounds":  # floats list its values, and leave out the last few
        found = answer(rules, Query(**query), Budget()) if expected[None] else None
        assert found is None or found.mean == found.rounds == rounds / expected[None]
    elif measure == MIXED:
        last = sum(chance * worth[end] * holds("a.y", end[0]) for end, chance in ends.items())
        check(rules, query, expected, rounds, last - 2 * (total - rounds))
    else:
        check(rules, query, expected, rounds, total if measure == TOTAL else None)


def _remembering(function):
    known = {}
    return lambda state: known[state] if state in known else known.setdefault(state, function(state))


def test_a_step_is_left_out_only_while_it_cannot_matter(monkeypatch):
    places, explore = [], slicing.explore_frontiers
    monkeypatch.setattr(
        slicing, "explore_frontiers", lambda phases, *more: places.append(len(phases)) or explore(phases, *more)
    )
    rules = game([["p.x = min(3, p.x + roll(2))"], ["p.z = min(3, p.z + roll(2))", "if p.z == 3 and roll(2): p.x = 0"]])
    steps = (Step("act0", {"p": "a"}), Step("act1", {"p": "a"}))
    for repeat, last in ((2, 1), (4, 2)):
        query = Query(steps=steps, measure="a.x", repeat=repeat)
        assert answer(rules, query, Budget(), tuning=Tuning(0)) == answer(rules, query, Budget(), tuning=TUNINGS[0])
        assert places[-1] == last
