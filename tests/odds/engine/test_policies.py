"""A policy of one's own, and advice that names what the game names."""

import csv
import io
from fractions import Fraction as F

import pytest

import rulewright as rw
from rulewright import Invalid, load
from rulewright.catalog import offered
from rulewright.odds import odds, one_of, step
from rulewright.odds.engine.sides_and_cells import evaluate
from rulewright.odds.query.parts import read_query
from rulewright.reports import results
from rulewright.reports.advice import tables
from rulewright.reports.advice.sentences import in_sentences
from tests.odds.support import seated


class Player(rw.Sheet, kw_only=True):
    pot: int = 0


class Won(rw.Outcome):
    points: int


class Push(rw.Ruleset):
    name = "push"
    kinds = (Player,)

    @rw.derived
    def rich(self, p: Player) -> bool:
        return p.pot >= 2

    @rw.action
    def turn(self, p: Player) -> None:
        if self.dice.die(5, p, "Push") == 1:
            p.pot = 0
            return None
        p.pot += 1
        if p.pot < 9 and not self.choose(p, "Bank?", (True, False)):
            return self.then(self.turn, p)

    @rw.action
    def score(self, p: Player) -> None:
        return self.add(p, self.dice.die(6, p, "Roll"), "score")

    @rw.action
    def score_later(self, p: Player) -> None:
        return self.then(self.add, p, self.dice.die(6, p, "Roll"), "score_later")

    def add(self, p, face, again):
        p.pot = 0 if face == 1 else p.pot + 50 * face
        if 0 < p.pot < 1500 and not self.choose(p, "Bank?", (True, False)):
            return self.then(getattr(self, again), p)

    @rw.action
    def dawdle(self, p: Player) -> None:
        if not self.choose(p, "Bank?", (True, False)):
            return self.then(self.dawdle, p)

    @rw.action
    def draw(self, p: Player) -> Won:
        return self.then(self.weigh, p, self.dice.die(6, p, "Draw"))

    def weigh(self, p, card):
        if self.choose(p, "Look?", ("look", "pass")) == "pass":
            return Won(0)
        other = self.dice.die(6, p, "Look")
        return Won(other if self.choose(p, "Swap?", ("keep", "swap")) == "swap" else card)


def banking(when, action="turn", **ask):
    cases = [{"when": when, "answer": True}, {"answer": False}]
    return odds(step(getattr(Push(), action), Player(id="p")), measure="p.pot", choices={"Bank?": cases}, **ask)


@pytest.mark.parametrize(("when", "pot"), [("p.pot >= 3", 3), ("p.rich", 2), ("max(*.pot) == 4 + rounds", 4)])
def test_a_policy_reads_the_sheets_as_they_are_when_it_is_asked(when, pot):
    assert dict(banking(when)) == {0: 1 - F(4, 5) ** pot, pot: F(4, 5) ** pot}
    assert float(banking(when, method="simulate").chance(pot)) == pytest.approx(0.8**pot, abs=0.02)


def test_best_play_says_what_a_policy_gives_up():
    found = banking("p.pot >= 2", best="max")
    best, own = 4 * F(4, 5) ** 4, 2 * F(4, 5) ** 2
    assert (found.mean, found.advice["own"]) == (best, {"mean": own, "gives_up": best - own})
    assert found.to_json()["advice"]["own"]["gives_up"] == str(best - own)
    assert banking("p.pot >= 5", best="max").advice["own"]["gives_up"] == 0
    assert banking("p.pot > 0", "dawdle", best="max").advice["own"] == {"mean": None, "gives_up": None}


@pytest.mark.parametrize(
    ("cases", "says"),
    [
        ([], "choices"),
        ([{"when": "p.pot > 1"}], "answer"),
        ([{"when": "p.pto > 1", "answer": True}], "pot"),
        ([{"when": "outcome.points > 1", "answer": True}], "no outcome"),
        ([{"answer": "yes"}], "never offers"),
    ],
)
def test_a_mistake_in_a_policy_is_named(cases, says):
    with pytest.raises(Invalid, match=says):
        odds(step(Push().turn, Player(id="p")), measure="p.pot", choices={"Bank?": cases})


def test_advice_knows_a_stages_arguments_at_each_of_its_choices():
    found = odds(step(Push().draw, Player(id="p")), best="max")
    swap = next(each for each in found.advice["policy"] if each["question"] == "Swap?")
    rows = [dict(zip([*swap["fields"], "best"], row, strict=True)) for row in swap["rows"]]
    assert (found.mean, len(rows)) == (F(161, 36), 36)
    assert all((row["best"] == "swap") == (row["dice"][-1] > row["card"]) for row in rows)


@pytest.mark.parametrize("action", ["score", "score_later"])
def test_advice_reads_the_sheets_as_they_are_when_it_is_asked(action):
    playing = step(getattr(Push(), action), Player(id="p", name="Pia"))
    found = odds(playing, measure="p.pot", best="max")
    assert in_sentences(found) == ["Pia, asked “Bank?”: Say no with 950 or less Pot. Otherwise say yes."]
    assert banking("p.pot > 950", action).mean == found.mean


def test_advice_names_all_that_a_house_rule_has_rolled():
    steps = [{"roll": "1d3", "as": name} for name in ("first", "second", "third")]
    steps += [{"choose": "Swap?", "among": ["keep", "swap"], "as": "pick"}, {"roll": "1d2", "as": "more"}]
    steps += [{"set": "who.pot", "to": "if(pick == 'swap', second, first) + third + more"}]
    with offered(Push) as name:
        rules = load({"extends": name, "actions": {"gamble": {"steps": steps}}})
    [policy] = odds(step(rules.gamble, rules.sheet("p")), measure="p.pot", best="max").advice["policy"]
    assert policy["fields"] == ["first", "second"]
    assert all((best == "swap") == (second > first) for first, second, best in policy["rows"])


def test_a_wound_is_called_by_its_name():
    rules = load("acid-age")
    hero = rules.sheet("hero", name="Brakka", max_health=9, wounds=[1, 3, 2])
    treat = one_of(*(step(rules.treat, hero, at) for at in (1, 2, 3)), by=hero)
    found = odds(treat, step(rules.end_turn, hero), repeat=2, measure="hero.damage", best="min")
    assert [each["option"] for each in found.advice["first"][0]["options"]] == ["treat D1", "treat D3", "treat D2"]
    assert in_sentences(found)[0].startswith("Brakka: Treat the D3 first")


def test_every_situation_can_be_had():
    ask = {"steps": [{"action": "draw", "args": {"p": "p"}}], "best": "max"}
    result = evaluate(read_query(ask | {"rules": seated(Push(), {"p": {"name": "Pia"}})}))
    rows = list(csv.DictReader(io.StringIO(results.advice_as_csv(result).decode("utf-8-sig"))))
    assert [row["who"] for row in rows if row["question"] == "Swap?"] == ["Pia"] * 36


def test_a_table_that_is_cut_short_says_how_to_get_the_rest():
    rows = [[a, b, c, "keep" if (a + b + c) % 2 else "swap"] for a in range(4) for b in range(4) for c in range(6)]
    policy = {"who": None, "question": "Swap?", "options": [], "fields": [*"abc"], "rows": rows, "more": 0}
    found = odds("1d2")
    found.advice = {"first": [], "policy": [policy]}
    *_, table, note = tables.blocks(found, "it", fractions=False, rows=30, the_rest="Download them.")
    assert (len(table.rows), note.text) == (30, "There are 96 situations in all. Download them.")


def test_with_very_many_options_the_first_decision_shows_the_best_two():
    class Guess(rw.Ruleset):
        kinds = (Player,)

        @rw.action
        def guess(self, p: Player) -> Won:
            return Won(-abs(self.choose(p, "Which?", tuple(range(20))) * 4 - 29))

    rules = Guess()
    found = odds(step(rules.guess, rules.sheet("p")), measure="outcome.points", best="max")
    blocks = tables.blocks(found, "points", fractions=True, rows=None, the_rest="")
    assert next(each for each in blocks if isinstance(each, tables.DataTable)).rows == [
        ["At the start", "1", "7", "-1", "8", "-3"]
    ]
