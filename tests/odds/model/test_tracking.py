"""Which fields the odds find that an action reads and writes."""

import copy

import pytest
from msgspec.structs import asdict, replace

from rulewright import NotAllowed, Ruleset, Sheet, action, derived, load
from rulewright.core.records import Records
from rulewright.core.run.performing import perform
from rulewright.core.sheets import TRACKED
from tests.odds.model.tracing import Traced


class Hero(Sheet, kw_only=True):
    hp: int = 3
    gold: int = 0
    bag: dict[str, int] = {}  # noqa: RUF012 - msgspec copies it

    @property
    def worth(self):
        return asdict(self)["gold"]


EVERYTHING = {"kind", "name", "conditions", "notes", "hp", "gold", "bag"}


def played(rule):
    class Game(Ruleset):
        kinds = (Hero,)

        @derived
        def hurt(self, hero: Hero) -> bool:
            return hero.hp < 3

        @action
        def act(self, hero: Hero) -> None:
            rule(self, hero)

    rules = Game().using(records=Records([hero := Hero(id="a")]))
    traced = Traced(rules, "act", hero="a")
    traced.changes = perform(rules, "act", {"hero": "a"})[1].changes
    return hero, traced


def matches(rules, hero):
    match hero:
        case Hero(hp=3):
            hero.gold = 0


def test_only_the_fields_that_are_used():
    _, report = played(matches)
    assert report.reads == {"sheet/a": {"kind", "hp"}}
    assert report.writes == {"sheet/a": {"gold"}}
    assert played(lambda rules, hero: rules.hurt(hero))[1].reads == {"sheet/a": {"kind", "hp"}}
    assert not TRACKED


def catches(rules, hero):
    try:
        return asdict(hero)
    except Exception:
        return None


@pytest.mark.parametrize(
    "read",
    [
        asdict,
        copy.copy,
        copy.deepcopy,
        replace,
        repr,
        Hero.to_json,
        Hero(id="a").__eq__,
        lambda it: hasattr(it, "worth"),
    ],
)
def test_a_read_that_cannot_be_seen_reads_everything(read):
    assert played(lambda rules, hero: read(hero))[1].reads == {"sheet/a": EVERYTHING}


def test_a_rule_that_catches_errors_reads_everything():
    assert played(catches)[1].reads == {"sheet/a": EVERYTHING}


def test_a_table_can_be_changed_in_place():
    hero, report = played(lambda rules, hero: hero.bag.update(coin=1))
    assert hero.bag == {"coin": 1}
    assert [(change.before.bag, change.after.bag) for change in report.changes] == [({}, {"coin": 1})]
    assert report.writes == {"sheet/a": {"bag"}}
    assert played(lambda rules, hero: hero.bag.get("coin"))[1].writes == {}


def test_rolling_back_part_of_an_action():
    def rule(rules, hero):
        hero.hp, hero.bag["rope"] = 2, 1
        point = rules.records.savepoint()
        hero.hp, hero.gold, hero.bag["rope"] = 1, 9, 5
        rules.records.add(Hero(id="b"))
        rules.records.roll_back(point)
        assert (hero.hp, hero.gold, hero.bag, len(rules.records.all(Hero))) == (2, 0, {"rope": 1}, 1)

    _, report = played(rule)
    assert [change.key for change in report.changes] == ["sheet/a"]
    assert report.writes == {"sheet/a": {"hp", "bag"}}


def test_what_a_refused_action_read():
    rules = load("lf2")
    rules.records.add(rules.sheet("maya", age=9, innocence=0))
    with pytest.raises(NotAllowed):
        perform(rules, "belief", {"kid": "maya"})
    assert Traced(rules, "belief", kid="maya").reads == {"sheet/maya": {"kind", "name", "innocence"}}
    edit = Traced(rules, "set", sheet="maya", values={"fear": 2})
    assert edit.writes == {"sheet/maya": {"fear"}}
    assert "ticks" not in edit.reads["sheet/maya"]
