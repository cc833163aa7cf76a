"""Made-up house rules load or are refused clearly, and those that load have odds equal to their play."""

import tomllib
from copy import deepcopy
from datetime import date
from random import Random

import pytest

from rulewright import Invalid, TooBig
from rulewright.house_rules import choose
from rulewright.house_rules.format.sentences import sentences
from rulewright.house_rules.writing import write_house_rules
from rulewright.protocol import answer
from tests.house_rules.support import by_playing, chances, seated
from tests.properties import TIMES

SHEETS = {"a": {"age": 9, "spirit": 2, "ticks": 1}, "b": {"age": 7, "muscle": 2}}
FIELDS = ("luck", "ticks", "fear", "damage")
JUNK = [None, "", " ", "who", "who.", "(", "1d", "a.b.c", "é", "\ud800", "{0}", -1, 1.5, 1e400, 10**30, True, [], {}]
JUNK += [[[]], [None], ["who"], [{}], {"": 1}, {"say": "x"}, date(2000, 1, 1), "outcome", "options", "max(who)"]


class Inventor:
    def __init__(self, seed):
        self.random = Random(seed)
        self.pick = self.random.choice

    def number(self, names, depth=0):
        if depth < 2 and self.random.random() < 0.4:
            shape = self.pick(["({} + {})", "({} - {})", "({} * {})", "({} / {})", "({} % {})", "max({}, {})"])
            return shape.format(self.number(names, depth + 1), self.number(names, depth + 1))
        return self.pick([*names, *names, "1", "2", "who.penalty", "options.die", *(f"who.{f}" for f in FIELDS)])

    def condition(self, names):
        return f"{self.number(names, 1)} {self.pick(['<', '>=', '!=', '=='])} {self.number(names, 2)}"

    def steps(self, names, sheets=("who",), *, retry=False):
        names, steps = list(names), []
        for name in ("x", "y", "z")[: self.random.randint(1, 3)]:
            who, number = self.pick(sheets), self.number(names)
            step = self.pick(
                [
                    {"roll": self.pick(["1d2", f"(min({number}, 2))d2", f"1d2 + ({number})"]), "as": name},
                    {"set": f"{who}.{self.pick(FIELDS)}", "to": number},
                    {"set": f"{who}.luck", "to": f"{who}.luck + {number}"},
                    {"choose": "How many?", "among": [1, 0], "as": name},
                    {"value": number, "as": name},
                    {"play": self.pick(["hurt", "heal"]), "args": {"kid": who, "boxes": number}},
                    {"play": "belief", "args": {"kid": who}},
                    {"say": 'A "line"\n<b>'},
                ]
            )
            steps.append(step | ({"when": self.condition(names)} if self.random.random() < 0.3 else {}))
            names += [name] if "as" in step else []
        if retry:
            steps.insert(self.random.randint(0, len(steps)), {"retry": True, "when": "outcome.result == failure"})
        return steps

    def document(self):
        action = {"inputs": {"other": "sheet", "n": "number"}, "steps": self.steps(["n"], ("who", "other"))}
        return {
            "extends": "lf2",
            "options": {"die": 2, "quiz_target": 4, "fear_table": [{"reaction": "a"}, {"reaction": "b", "fear": 1}]},
            "fields": {"luck": {"start": 1, "low": -1, "high": 3}},
            "actions": {"act": action | {"needs": f"who.luck > 0 or {self.condition(['n'])}"}},
            "before": [{"action": "fear-check", "when": self.condition([]), "args": {"difficulty": self.number([])}}],
            "after": [{"action": "fear-check", "steps": self.steps(["outcome.row"], retry=self.random.random() < 0.5)}],
        }

    def spoil(self, holder):
        """Put junk somewhere in a table or list, or take something out."""
        key = self.pick(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if isinstance(holder[key], dict | list) and holder[key] and self.random.random() < 0.85:
            self.spoil(holder[key])
        elif self.random.random() < 0.15:
            del holder[key]
        else:
            holder[key] = deepcopy(self.pick(JUNK))


@pytest.mark.parametrize("seed", range(10 * TIMES))
def test_odds_equal_play(seed):
    choice = choose(Inventor(seed).document())
    assert choose(tomllib.loads(write_house_rules(choice))).mechanics == choice.mechanics
    check = {"action": "fear-check", "args": {"kid": "a"}}
    steps = [check, {"action": "act", "args": {"who": "b", "other": "a", "n": 1}}, check]
    paths = [(id, name) for id in SHEETS for name in FIELDS]
    measure = [f"{id}.{name}" for id, name in paths]
    request = {"op": "odds", "rules": choice.document(), "sheets": SHEETS, "steps": steps, "measure": measure}

    def measured(rules):
        return tuple(getattr(rules.records.held[f"sheet/{id}"], name) for id, name in paths)

    if (expected := by_playing(seated(choice.make(), SHEETS), steps, measured)) is None:
        with pytest.raises(Invalid, match="On some dice and not on others"):
            answer(request)
    else:
        assert chances(answer(request)) == expected


def test_a_spoilt_file_loads_or_is_refused_with_its_place():
    refused = 0
    for seed in range(400):
        inventor = Inventor(seed)
        document = inventor.document()
        part = inventor.pick(["fields", "actions", "before", "after"])
        inventor.spoil(document[part])
        try:
            choice = choose(document)
        except (Invalid, TooBig) as error:
            assert str(error).startswith(("fields", "actions", "before", "after"))
            refused += 1
        else:
            assert all(sentences(choice.make(), choice.mechanics).values())
    assert 200 < refused < 400
