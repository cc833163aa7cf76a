"""What the engine promises to any ruleset."""

import json

import pytest

import rulewright
from rulewright import Invalid, NeedDice, NotAllowed, Ruleset, Sheet, action
from rulewright.core.described import action_named
from rulewright.protocol import reply_to
from rulewright.rulesets.little_fears import LF2, Edge, Kid

PLAY = {"op": "play", "rules": "lf2", "sheets": {"maya": {"age": 9}}, "action": "sleep", "args": {"kid": "maya"}}


def reply(**changes):
    return json.loads(reply_to(json.dumps(PLAY | changes)))


def test_an_error_puts_everything_back():
    class Careless(LF2):
        def sleep(self, kid: Kid) -> None:
            kid.fear = 5
            self.records.add(Kid(name="Dream", age=9))
            self.records.remove(kid)
            raise ZeroDivisionError

    rules = Careless()
    kid = rules.create("maya", age=9)
    with pytest.raises(ZeroDivisionError):
        rules.sleep(kid)
    assert (kid.fear, rules.records.all(Kid)) == (0, [kid])
    assert action_named(Careless, "sleep").summary.startswith("Sleep, and wake")

    with pytest.raises(NeedDice):
        rules.using([1]).fear_check(kid)
    assert kid.just_failed_fear is False


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda kid: LF2().quiz(kid, "fete"), "Did you mean 'feet'"),
        (lambda kid: LF2().quiz(kid), "stat is missing"),
        (lambda kid: LF2().quiz(kid, "feet", 2), "the rest by name"),
        (lambda kid: LF2().quiz(kid, "feet", dificulty=2), "Did you mean 'difficulty'"),
        (lambda kid: LF2().quiz(kid, "feet", edge=Edge(positive=-1)), "edge.positive must be a whole number from 0"),
        (lambda kid: LF2().quiz("maya", "feet"), "kid must be a kid"),
        (lambda kid: LF2().quiz(Kid(age=9, feet=21), "feet"), "feet must be a whole number from 1 to 20, not 21"),
        (lambda kid: rulewright.load("lf2", tick_limit=0), "tick_limit must be"),
    ],
)
def test_python_callers_are_checked_too(call, message):
    with pytest.raises(Invalid, match=message):
        call(Kid(age=9))


def test_a_sheet_is_checked_again_once_it_changes():
    rules, kid = LF2(), Kid(age=9, positive=["Brave"])
    rules.sleep(kid)
    assert kid.positive == ("Brave",)
    kid.fear = -1
    with pytest.raises(Invalid, match="fear"):
        rules.sleep(kid)


def test_conditions():
    rules, kid = LF2(), Kid(name="Maya", age=9)
    for condition in ("prone", "lost a shoe", "PRONE", "wet"):
        rules.add_condition(kid, condition)
    rules.clear_condition(kid, "Lost a Shoe")
    assert kid.conditions == ("prone", "wet")
    with pytest.raises(NotAllowed, match="Did you mean 'prone'"):
        rules.clear_condition(kid, "pone")
    rules.clear_condition(kid)
    assert kid.conditions == ()


def test_an_action_without_types_is_refused_by_name():
    class Untyped(Ruleset):
        kinds = (Sheet,)

        @action
        def nap(self, sheet):
            """Doze."""

    with pytest.raises(TypeError, match="nap needs a type for sheet"):
        Untyped().nap(Sheet())


def test_a_reply_can_be_fed_back():
    first = reply(rules="acid-age", sheets={"a": {"morale": 3}, "b": {}}, action="start-encounter", args={}, id=[1])
    second = reply(rules="acid-age", sheets=first["sheets"], records=first["records"], action="next", args={})
    assert (first["id"], second["sheets"]["a"]["resolve"]) == ([1], 3)
    assert {first["outcome"]["turn"], second["outcome"]["turn"]} == {"a", "b"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"op": "paly"}, "Did you mean 'play'"),
        ({"op": ["play"]}, "op can't be a list"),
        ({"op": "undo"}, "needs a campaign"),
        ({"arg": {}}, "Did you mean 'args'"),
        ({"sheets": {"outcome": {"age": 9}}}, "other than 'outcome'"),
        ({"sheets": {"a b": {"age": 9}}}, "letters, digits"),
        ({"sheets": {"maya": []}}, "must be a table"),
        ({"sheets": {"maya": {}}}, "maya.age is missing"),
        ({"sheets": {"maya": {"age": 9.5}}}, "not 9.5"),
        ({"sheets": {"maya": {"age": 9, "kind": "mob"}}}, "maya.kind can't be 'mob'"),
        ({"sheets": {"maya": {"age": 9, "positive": ["A", 3]}}}, "maya.positive #2 must be text"),
        ({"sheets": {"maya": {"age": 9, "positive": ["A"], "negative": ["a"]}}}, "twice"),
        ({"rules": "acid-age", "sheets": {"x": {"morale": 3, "resolve": 3}}}, "given twice"),
        ({"args": {"kid": 3}}, "kid must be"),
        ({"args": {"kid": None}}, "kid must be"),
        ({"options": {"fear_table": []}}, "1 to 100 items"),
        ({"options": {"fear_table": [{"reacton": "x"}]}}, "Did you mean 'reaction'"),
        ({"seed": True}, "seed must be"),
        ({"rules": "variant.py"}, "only with --load"),
        ({"action": "set", "args": {"sheet": "maya", "values": {"fear": -1}}}, "fear must be"),
        ({"action": "set", "args": {"sheet": "maya", "values": {"feeling": "bad"}}}, "not a known field"),
    ],
)
def test_bad_requests_name_their_cause(changes, message):
    error = reply(**changes)["error"]
    assert error["code"] == "invalid"
    assert message in error["message"]


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b"{", "invalid"),
        (b"[]", "invalid"),
        (b'"\xff"', "invalid"),
        (b'{"op": NaN}', "invalid"),
        (b'{"op": 1e999}', "invalid"),
        (b'{"id":' + b"9" * 9_000 + b"}", "invalid"),
        (b"[" * 100_000, "too_big"),
        (b'{"a":' * 40 + b"1" + b"}" * 40, "too_big"),
        (b" " * 4_000_001, "too_big"),
    ],
    ids=range(9),
)
def test_bad_lines(line, code):
    assert json.loads(reply_to(line))["error"]["code"] == code
