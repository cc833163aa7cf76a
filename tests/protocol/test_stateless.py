"""Requests that bring their own rules and sheets."""

import pkgutil
from importlib import import_module

import pytest

from rulewright import Campaign, Invalid, NotAllowed
from rulewright.protocol import answer, operations
from rulewright.protocol.operation import Operation

DODGE = {"op": "play", "action": "react", "args": {"stat": "fierce", "difficulty": 1, "increment": 1}, "seed": 1}
BLAST = {"circle": {"x": 9, "y": 8, "radius": 2}}


def test_an_area_catches_the_same_sheets_as_at_the_table(tmp_path):
    with Campaign.demo(tmp_path / "fight.rulewright", "acid-age") as campaign:
        records = {key: it.to_json() for key, it in campaign.rules.records.held.items()}
        at_the_table = answer(DODGE | {"area": BLAST}, campaign)["outcome"]
    sheets = {key.removeprefix("sheet/"): records.pop(key) for key in list(records) if key.startswith("sheet/")}
    alone = DODGE | {"rules": "acid-age", "sheets": sheets, "records": records, "area": BLAST}
    assert set(at_the_table["each"]) == {"brakka", "walker"}
    assert answer(alone)["outcome"] == at_the_table
    assert answer(alone)["sheets"] == answer(alone | {"area": None, "each": list(at_the_table["each"])})["sheets"]
    with pytest.raises(Invalid, match="each or area"):
        answer(alone | {"each": ["ilse"]})
    with pytest.raises(NotAllowed, match="needs a board"):
        answer(alone | {"records": {}})


@pytest.mark.parametrize(
    ("rules", "more", "called"),
    [
        ({"fields": {"notes": {}}}, {}, "in a new game"),
        ({"fields": {"grit": {}}}, {"action": "leap"}, "no new-game action"),
        ({"fields": {"grit": {}}}, {"sheets": {"ann": {"wits": 1}}}, "in new-game"),
        ({"name": "The Deep", "fields": {"grit": {}}}, {"action": "leap"}, "no the-deep action"),
    ],
)
def test_what_errors_call_a_game_that_extends_nothing(rules, more, called):
    with pytest.raises(Invalid, match=called):
        answer({"op": "play", "rules": rules, "action": "set"} | more)


def test_every_operation_is_listed_with_its_module():
    defined = {
        (each.name, topic.name)
        for topic in pkgutil.iter_modules(operations.__path__)
        for each in vars(import_module(f"{operations.__name__}.{topic.name}")).values()
        if isinstance(each, Operation)
    }
    assert defined == {*operations.IN_A_CAMPAIGN.items(), *operations.WITH_NO_CAMPAIGN.items()}
