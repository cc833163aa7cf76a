"""Made-up whole games. Their odds leave steps out and merge paths, and must still equal playing every roll."""

import tomllib
from collections import Counter
from random import Random

import pytest

from rulewright import Invalid, Move, TooBig
from rulewright.common.budget import Budget
from rulewright.core.described import actions_of
from rulewright.core.sheet_data import values_of
from rulewright.house_rules import choose
from rulewright.house_rules.format.sentences import sentences
from rulewright.house_rules.format.shape import PARTS
from rulewright.house_rules.writing import write_house_rules
from rulewright.protocol import answer
from rulewright.testing.enumeration import play_out
from tests.house_rules.support import chances, seated
from tests.house_rules.test_generated import Inventor
from tests.properties import TIMES

SHEETS = {"a": {"grit": 1, "scars": [2, 1]}, "b": {"lore": 2}}
MOVE = {"action": "act", "args": {"who": "a", "other": "b", "stat": "lore"}}


class GameInventor(Inventor):
    def number(self, names, depth=0):
        if depth < 2 and self.random.random() < 0.35:
            shape = self.pick(["({} + {})", "({} - {})", "first({}, {})", "if({} > 1, {}, 0)", "({} % {})"])
            return shape.format(self.number(names, depth + 1), self.number(names, depth + 1))
        lists = [f"{name}(who.scars)" for name in ("len", "sum", "max")]
        return self.pick([*names, *names, *names, "1", "who[stat]", "who.grit", "who.both", self.pick(lists)])

    def steps(self, names, rules=(), depth=0):
        """`names` gains those that the steps give."""
        steps = []
        for _ in range(self.random.randint(2, 4 - depth)):
            name, number, when = self.pick("xyz"), self.number(names), self.condition(names)
            kinds = [{"roll": "1d2", "as": name}] * 3 + [
                {"value": number, "as": name},
                {"value": self.condition(names), "as": "flag"},
                {"choose": "How many?", "among": [1, 0], "as": name},
                {"look_up": number, "in": "bands", "as": "band"},
                {"set": self.pick(["who[stat]", "who.grit"]), "to": number},
                {"add": number, "to": "who.scars"},
                {"take": number, "from": "who.scars"},
                {"tell": f"{{who}}: {{{number}}}"},
                {"refuse": "No.", "when": f"{when} and {self.condition(names)}"},
                *({"call": rule, "args": {"n": number}, "as": "r"} for rule in rules * 2),
            ]
            step = self.pick(kinds)
            if not depth and self.random.random() < 0.25:
                step = {"repeat": f"min({number}, 2)", "steps": self.steps(names, rules, 1)}
            steps.append(({"when": when} if self.random.random() < 0.25 else {}) | step)
            given = {"r": "r.x", "band": "band.n", "flag": "(flag + 0)"}.get(step.get("as"), step.get("as"))
            names += [given] if given else []
        return steps

    def document(self):
        stat = ["grit", "lore"]
        rule = [{"value": "n", "as": "x", "when": "n > 0"}, *self.steps(["n", "x"], depth=2)]
        steps = [{"roll": "1d2", "as": "x"}, *self.steps(["x", "other.lore"], ["small"])]
        return {
            "kinds": {"hero": {}},
            "new_options": {"most": 3},
            "fields": {"grit": {"high": 3}, "lore": {"high": 3}, "scars": {"type": "numbers", "low": 0, "high": 2}},
            "values": {"both": {"is": "min(who.grit + who.lore, options.most)"}},
            "tables": {"bands": {"rows": [{"upto": 0, "n": 2}, {"n": 0}, {"n": 1}]}},
            "rules": {"small": {"inputs": {"n": "number", "stat": stat}, "steps": rule}},
            "actions": {"act": {"inputs": {"other": "hero", "stat": {"among": stat}}, "steps": steps}},
            "before": [{"action": "act", "when": "who.grit > 1", "args": {"stat": "grit"}}],
            "after": [{"action": "act", "steps": self.steps(["outcome.x"], ["small"], depth=2)}],
        }


def compare(seed):
    """False if the game has too many ways to play out."""
    choice, random = choose(GameInventor(seed).document()), Random(seed)
    assert choose(tomllib.loads(write_house_rules(choice))).mechanics == choice.mechanics
    rules = seated(choice.make(), SHEETS)
    paths = [f"outcome.{name}" for name in "xyz" if name in actions_of(rules)["act"].outcome]
    paths = random.sample([*paths, "a.grit", "a.lore", "a.both", "a.scars"], random.randint(1, 3))
    moves = [MOVE] * random.randint(1, 2)
    try:
        ways = play_out(rules, list(rules.records.held.values()), [Move(**it) for it in moves], Budget(work=20_000), {})
    except TooBig:
        return False
    expected = Counter()
    for records, outcome, chance in ways:
        values = {f"a.{name}": it for name, it in values_of(rules, records[0]).items()}
        expected[tuple(values[it] if it in values else getattr(outcome, it[8:], None) for it in paths)] += chance
    reply = answer({"op": "odds", "rules": choice.document(), "sheets": SHEETS, "steps": moves, "measure": paths})
    reply["distribution"] = [
        ([tuple(v) if isinstance(v, list) else v for v in it], p) for it, p in reply["distribution"]
    ]
    assert chances(reply) == expected, seed
    return True


@pytest.mark.parametrize("batch", range(TIMES))
def test_odds_equal_play(batch):
    assert sum(map(compare, range(batch * 20, batch * 20 + 20))) >= 15


def spoil(seed):
    """Whether it is refused."""
    inventor = GameInventor(seed)
    document = inventor.document() | {"remove": {"fields": ["spare"]}}
    document["fields"]["spare"] = {"among": ["calm", "cross"], "start": "cross", "was": ["extra"]}
    document["demo"] = {
        "sheets": {"a": {"grit": 1}, "b": {}},
        "hidden": ["b"],
        "scene": [{**MOVE, "args": {**MOVE["args"]}}],
    }
    document["questions"] = [{"title": "Q", "steps": [{**MOVE, "args": {**MOVE["args"]}}], "measure": "a.grit"}]
    inventor.spoil(document[inventor.pick(list(document))])
    try:
        choice = choose(document)
    except (Invalid, TooBig) as error:
        assert str(error).startswith(tuple(PARTS)), seed
        return True
    assert all(sentences(choice.make(), choice.mechanics).values()), seed
    assert choose(tomllib.loads(write_house_rules(choice))).mechanics == choice.mechanics, seed
    return False


def test_a_spoilt_game_loads_or_is_refused_with_its_place():
    assert 75 < sum(map(spoil, range(150))) < 150
