"""However a rule is written, its odds are those of playing out every roll."""

import copy
import random
import secrets
from collections import Counter
from typing import Annotated

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rulewright import About, Invalid, Move, NotAllowed, Outcome, Ruleset, Sheet, action, derived, notation
from rulewright.common.budget import Budget
from rulewright.core.records import Records
from rulewright.odds import odds, step
from rulewright.testing.enumeration import play_out
from tests.properties import examples


class Hero(Sheet, kw_only=True):
    hp: Annotated[int, About(low=0, high=9)] = 2
    score: int = 0
    marks: tuple[int, ...] = ()
    bag: dict[str, int] = {}  # noqa: RUF012 - msgspec copies it
    lucky: bool = False
    rank: int | None = None

    @property
    def worth(self):
        return self.hp + len(self.marks)


class Seen(Outcome):
    value: int


class Base(Ruleset):
    kinds = (Hero,)

    @derived
    def hurt(self, hero: Hero) -> bool:
        return hero.hp < 2

    @derived
    def coins(self, hero: Hero) -> int:
        return hero.bag.get("coin", 0)

    @derived
    def party_hp(self, hero: Hero) -> int:
        return sum(each.hp for each in self.records.all(Hero))

    @derived
    def share(self, hero: Hero) -> int:
        return 6 // hero.hp


NAMES = {"copy": copy, "msgspec": msgspec, "Hero": Hero, "Seen": Seen, "NotAllowed": NotAllowed, "Base": Base}
READS = [
    "n = d",
    "n = h.hp",
    "n = o.hp + h.worth",
    "n = int(type(h.hp) is int and type(h) is Hero) + h.lucky",
    "n = int(h.rank is None) + int(h.lucky is True)",
    "n = getattr(h, 'hp', 0) + hasattr(h, 'nothing')",
    "n = {2: 1}.get(h.hp, 0)",
    "n = len(f'{h.marks}')",
    "n = len(repr(h)) % 3",
    "n = msgspec.structs.asdict(h)['hp']",
    "n = sum(each for each in msgspec.structs.astuple(o) if type(each) is int) % 3",
    "n = copy.copy(h).hp",
    "n = len(copy.deepcopy(h).bag)",
    "n = msgspec.structs.replace(h, score=0).hp",
    "n = len(h.to_json()['marks'])",
    "n = int(msgspec.structs.replace(o, id=h.id, name=h.name) == h)",
    "n = sum(h.bag.values())",
    "n = self.hurt(h) + self.coins(o)",
    "n = self.party_hp(hero=h) + self.party_hp(o)",
    "n = self.share(h) if h.hp else 0",
    "n = Base.hurt(self, h) + self.hurt(msgspec.structs.replace(h, hp=0))",
    "n = max(self.records.all(Hero), key=lambda each: each.hp).score",
    "n = len(self.records.all(Sheet)) + (self.records.find(Hero, 'c') or h).hp",
    "match h.marks:\n    case [*_, last]: n = last\n    case _: n = 0",
    "match h:\n    case Hero(hp=2, lucky=False): n = 2\n    case _: n = 0",
    "match h.bag:\n    case {'coin': n}: pass\n    case _: n = 0",
    "try: n = msgspec.structs.asdict(h)['hp']\nexcept Exception: n = 2",
]
WRITES = [
    "h.score += n",
    "o.score = n",
    "h.hp -= min(h.hp, 2 - d)",  # in range: what the dice push out of it is for test_at_a_table.py
    "h.hp = n % 10",
    "h.hp, o.hp = o.hp, h.hp",
    "setattr(h, 'lucky', d == 1)",
    "h.rank = None if d == 1 else n",
    "h.marks += (d,)",
    "h.marks = [*h.marks[-1:]]; h.marks.append(d)",
    "if d == 2: h.bag['coin'] = h.bag.get('coin', 0) + 1",
    "h.bag.pop('coin', None)",
    "h.lucky = True; o.score = sum(each.lucky for each in self.records.all(Hero)) if d == 2 else 0; h.lucky = False",
    "o.bag = h.bag | {'rope': d}",
    "if d > h.hp: raise NotAllowed('No.')",
    "if d == 1: self.set(h, {'hp': 1})",
    "c = self.records.find(Hero, 'c')\nself.records.remove(c) if c else self.records.add(Hero(id='c', hp=d))",
    "c = self.records.add(self.records.find(Hero, 'c') or Hero(id='c')); c.hp = d",
    "point = self.records.savepoint(); h.hp = 0; h.bag['coin'] = 5\nif d == 1: self.records.roll_back(point)",
]


def game(*bodies):
    lines = ["class Game(Base):"]
    for number, body in enumerate(bodies):
        lines += ["    @action", f"    def act{number}(self, h: Hero, o: Hero) -> Seen:"]
        text = "\n".join(["d = n = self.dice.die(2, h, 'Roll')", *body, "return Seen(n)"])
        lines += [f"        {line}" for line in text.splitlines()]
    names = NAMES | {"action": action, "Sheet": Sheet, "random": random, "secrets": secrets, "notation": notation}
    exec("\n".join(lines), names := names | {"__name__": "generated"})
    return names["Game"]()


def compare(rules, moves, repeat):
    heroes = {id: Hero(id=id, name=id) for id in moves[0][1]}  # in the order that the odds meet them
    names = ["hp", "score", "lucky", "rank", "marks", "coins", "party_hp"]
    moves = [Move(f"act{number}", {"h": h, "o": o}) for number, (h, o) in moves]
    expected = Counter()
    for records, outcome, chance in play_out(rules, list(heroes.values()), moves * repeat, Budget()):
        after = rules.using(records=Records(records))
        both = sorted(records[:2], key=lambda it: it.id)
        values = [getattr(after, name)(it) if name in names[5:] else getattr(it, name) for it in both for name in names]
        expected[*values, outcome and outcome.value] += chance
    steps = [step(getattr(rules, move.action), *map(heroes.get, move.args.values())) for move in moves]
    found = odds(*steps, repeat=repeat, measure=[*(f"{id}.{name}" for id in "ab" for name in names), "outcome.value"])
    assert dict(found) == expected


@examples(30)
@given(
    st.lists(
        st.lists(st.sampled_from(READS) | st.sampled_from(WRITES), min_size=1, max_size=4), min_size=2, max_size=2
    ),
    st.lists(st.tuples(st.integers(0, 1), st.sampled_from(["ab", "ba"])), min_size=2, max_size=3),
)
def test_generated_rules(bodies, moves):
    compare(game(*bodies), moves, 2)


@pytest.mark.parametrize("read", READS)
def test_each_read_after_everything_has_varied(read):
    stirs = ["h.hp += d - 2", "h.marks += (d,)", "h.lucky = d == 1", "h.rank = d - 1 or None", WRITES[9]]
    compare(game(stirs, [read, "h.score += n"]), [(0, "ab"), (1, "ab"), (1, "ba")], 2)


@pytest.mark.parametrize(
    "line",
    [
        "h.score = random.randint(1, 6)",
        "h.score = int(random.random() < 1e-9)",
        "if d == 2: h.score = secrets.randbelow(2)",
        "h.score = notation.roll('2d6+3').total",
        "self.runs = h.score = getattr(self, 'runs', 0) + 1",
    ],
)
@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_a_rule_that_does_not_repeat_itself_is_refused(line, method):
    with pytest.raises(Invalid, match=r"self\.dice"):
        odds(step(game([line]).act0, Hero(id="a"), Hero(id="b")), measure="a.score", method=method)
