"""Comparisons, sweeps, and each game's standard questions."""

from fractions import Fraction as F

import pytest

from rulewright import Endless, Invalid, TooBig, load
from rulewright.protocol import answer
from tests.odds.asking import compare, odds, seek, sweep
from tests.odds.support import chances, seated, step

SHEETS = {"maya": {"age": 9, "feet": 3, "spirit": 3, "ticks": 2}}
QUIZ = {"steps": [step("quiz", kid="maya", stat="feet", difficulty=0)], "measure": "outcome.result == success"}


def test_what_one_side_lacks_is_dropped_there():
    reply = compare({"sides": ["lf1", "lf2"], "sheets": SHEETS, "options": {"tick_limit": 5}, **QUIZ})
    assert [(side["label"], side["mean"], side["dropped"]) for side in reply["sides"]] == [
        ("lf1", "1/3", ["field maya.ticks", "input difficulty of quiz", "option tick_limit"]),
        ("lf2", "1/2", []),
    ]
    assert reply["differences"] == [{"label": "lf2", "distribution": [[False, "-1/6"], [True, "1/6"]], "mean": "1/6"}]


def test_a_measure_that_one_side_lacks_is_null_there():
    reply = compare({"sides": ["lf1", "lf2"], "sheets": SHEETS, **QUIZ, "measure": ["maya.soul", "maya.ticks"]})
    assert [chances(side) for side in reply["sides"]] == [{(10, None): 1}, {(None, 2): 1}]
    assert reply["sides"][1]["dropped"] == ["maya.soul"]


def test_a_word_that_one_side_lacks_is_never_so_there():
    sides = [{}, {"options": {"fear_table": [{"reaction": "gasp"}]}}]
    ask = {"rules": "lf2", "sides": sides, "sheets": SHEETS, "steps": [step("fear-check", kid="maya")]}
    for measure in ("outcome.reaction == gasp", "count(outcome.reaction == gasp)"):
        reply = compare(ask | {"measure": measure})
        assert [(side["label"], side["mean"]) for side in reply["sides"]] == [("lf2", "0"), ("lf2 fear_table", "1/2")]


def test_a_campaign_against_other_rules_and_options():
    campaign = seated(load("lf2", quiz_target=6), SHEETS)
    reply = compare({"sides": [{}, {"options": {"die": 8}, "label": "d8"}, "lf1"], **QUIZ}, campaign)
    assert [(side["label"], side["mean"]) for side in reply["sides"]] == [("lf2", "2/3"), ("d8", "3/4"), ("lf1", "1/3")]
    assert campaign.options.die == 6


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sides": ["lf2"]}, "sides must list 2"),
        ({"sides": ["lf2", {}]}, "sides #2.rules is missing"),
        ({"sides": ["lf2", {"rules": "lf1", "options": {"tick_limit": 3}}]}, "tick_limit is not a known option of lf1"),
        ({"sheets": {"maya": {"age": 9, "ticks": 1, "feat": 3}}}, "Did you mean 'feet'"),
        ({"steps": [step("quiz", kid="maya", stat="feet", dificulty=1)]}, "dificulty is not a known input"),
        ({"measure": "maya.fearr"}, "Did you mean 'fear'"),
        ({"measure": "maya.feeling == dizy"}, "Did you mean 'dizzy'"),
        ({"until": "maya.fearr > 1", "measure": "maya.fear"}, "Did you mean 'fear'"),
        ({"until": "maya.fear > 1"}, "with until"),
    ],
)
def test_a_mistake_in_a_comparison_is_not_dropped(change, message):
    with pytest.raises(Invalid, match=message):
        compare({"sides": ["lf1", "lf2"], "sheets": SHEETS, **QUIZ} | change)


def swept(*over, **more):
    return sweep({"rules": "lf2", "sheets": SHEETS, **QUIZ, "over": list(over)} | more)


def test_a_sweep_over_a_field_and_an_input():
    reply = swept({"vary": "maya.feet", "from": 1, "to": 5, "by": 2}, {"vary": "difficulty", "values": [0, 1]})
    assert reply["over"][0] == {"vary": "maya.feet", "values": [1, 3, 5]}
    expected = [([feet, harder], F(feet - harder, 6)) for feet in (1, 3, 5) for harder in (0, 1)]
    assert [(cell["at"], F(cell["mean"])) for cell in reply["cells"]] == expected


def test_a_sweep_over_an_option_in_a_campaign():
    reply = sweep({**QUIZ, "over": [{"vary": "options.quiz_target", "from": 6, "to": 7}]}, seated(load("lf2"), SHEETS))
    assert [cell["mean"] for cell in reply["cells"]] == ["2/3", "1/2"]


def test_an_endless_cell_leaves_the_others():
    more = {"steps": [step("fear-check", kid="maya")], "until": "maya.fear >= 2", "measure": "maya.fear"}
    never, sure = swept({"vary": "fear_limit", "from": 1, "to": 2}, **more)["cells"]
    assert (never["error"]["code"], sure["mean"]) == ("endless", "2")


@pytest.mark.parametrize(
    ("axis", "error", "message"),
    [
        ({"vary": "dificulty", "values": [1]}, Invalid, "Did you mean 'difficulty'"),
        ({"vary": "sam.feet", "values": [1]}, Invalid, "no sheet 'sam'"),
        ({"vary": "maya.feet", "values": [0]}, Invalid, "maya.feet must be"),
        ({"vary": "maya.feet", "from": 1}, Invalid, "from and to"),
        ({"vary": "maya.feet", "from": 3, "to": 1}, Invalid, "upwards"),
        ({"vary": "steps.2.repeat", "values": [1]}, Invalid, "That list has 1, counted from 1"),
        ({"vary": "steps.1.repeat", "values": [0]}, Invalid, "repeat must be a whole number from 1"),
        ({"vary": "steps.1.action", "values": ["sleep"]}, Invalid, "repeat, when or args"),
        ({"vary": "maya.feet.1", "values": [1]}, Invalid, "no list or table"),
        ({"vary": "fear_table.1.feer", "values": [1]}, Invalid, "Did you mean 'fear'"),
        ({"vary": "repeat", "from": 0, "to": 10**9}, TooBig, "2,500 cells"),
    ],
)
def test_a_bad_sweep(axis, error, message):
    with pytest.raises(error, match=message):
        swept(axis)


@pytest.mark.parametrize("games", [["lf1", "lf2"], ["acid-age", "acid-age"]], ids=lambda games: games[1])
def test_the_standard_questions_fit_every_edition_and_name_real_rules(games):
    editions = [load(game) for game in games]
    assert len(editions[0].questions()) >= 6
    for question in editions[0].questions():
        for side in compare({"sides": games, **question.ask})["sides"]:
            assert (side["dropped"], sum(chances(side).values())) == ([], 1)
        for name in question.about:
            assert any(hasattr(rules, name) or hasattr(rules.options, name) for rules in editions), name


def test_a_comparison_may_sweep_what_only_one_side_has():
    over = [{"vary": "maya.ticks", "values": [0, 9]}, {"vary": "maya.feet", "values": [2, 3]}]
    reply = compare({"sides": ["lf1", "lf2"], "sheets": SHEETS, **QUIZ, "over": over})
    assert [[cell["mean"] for cell in side["cells"]] for side in reply["sides"]] == [
        ["1/6", "1/3"] * 2,
        ["1/3", "1/2"] * 2,
    ]
    assert [side["dropped"][-1:] for side in reply["sides"]] == [["maya.ticks to vary"], []]
    soul = compare({"sides": ["lf1", "lf2"], "sheets": SHEETS, **QUIZ, "over": over[1:], "measure": "maya.soul"})
    assert [chances(side["cells"][0]) for side in soul["sides"]] == [{10: 1}, {None: 1}]
    with pytest.raises(Invalid, match="Did you mean 'difficulty'"):
        compare({"sides": ["lf2", "lf1"], "sheets": SHEETS, **QUIZ, "over": [{"vary": "dificulty", "values": [1]}]})


MOB = {"mob": {"kind": "mob", "members": [{"primal": 1, "max_health": 50}]}}
TRAMPLE = {"rules": "acid-age", "sheets": MOB, "steps": [step("react", target="mob", hazard="trample")]}
TRAMPLE |= {"measure": "sum(outcome.damage)"}


@pytest.mark.parametrize(
    ("path", "by_hand"),
    [
        (
            "mob.members.1.count",
            {"sheets": {"mob": {"kind": "mob", "members": [MOB["mob"]["members"][0] | {"count": 3}]}}},
        ),
        (
            "hazards.trample.increment",
            {"options": {"hazards": {"trample": {"stat": "primal", "difficulty": 2, "increment": 3}}}},
        ),
        ("steps.1.repeat", {"repeat": 3}),
        ("steps.1.args.increment", {"steps": [step("react", target="mob", hazard="trample", increment=3)]}),
    ],
)
def test_any_path_can_be_varied(path, by_hand):
    low, high = sweep(TRAMPLE | {"over": [{"vary": path, "values": [1, 3]}]})["cells"]
    assert high["mean"] == odds(TRAMPLE | by_hand)["mean"] != low["mean"]


def test_the_records_that_a_play_gave_can_be_asked_about_and_varied():
    args = {"name": "rockfall", "stat": "primal", "difficulty": 30, "increment": 1}
    records = answer({"op": "play", "rules": "acid-age", "action": "save-hazard", "args": args})["records"]
    ask = TRAMPLE | {"records": records, "steps": [step("react", target="mob", hazard="rockfall")]}
    cells = sweep(ask | {"over": [{"vary": "hazard.rockfall.hazard.difficulty", "values": [30, 10]}]})["cells"]
    assert [odds(ask)["mean"], *(cell["mean"] for cell in cells)] == ["148/5", "148/5", "48/5"]
    with pytest.raises(Invalid, match="no record like 'hazzard/rockfall'"):
        odds(ask | {"records": {"hazzard/rockfall": {}}})


@pytest.mark.parametrize(
    ("target", "at", "reached"), [(0.5, 3, True), (0.25, 1, True), ("1/6", 1, True), (0.1, 1, False), (2, 5, False)]
)
def test_seek_finds_the_nearest_mean_and_the_first_of_equals(target, at, reached):
    over = [{"vary": "maya.feet", "from": 1, "to": 5}]
    reply = seek({"rules": "lf2", "sheets": SHEETS, **QUIZ, "over": over, "target": target})
    assert (reply["nearest"], reply["reached"]) == (reply["cells"][at - 1], reached)


def test_seek_needs_means():
    ask = {"rules": "lf2", "sheets": SHEETS, **QUIZ, "over": [{"vary": "fear_limit", "values": [1, 2]}], "target": 1}
    until = {"steps": [step("fear-check", kid="maya")], "until": "maya.fear >= 2", "measure": "maya.fear"}
    assert seek(ask | until)["nearest"]["at"] == [2]
    with pytest.raises(Endless, match="No value gives a mean"):
        seek(ask | until | {"until": "maya.fear >= 3"})
    for change, message in (({"measure": "outcome.result"}, "Only a mean"), ({"target": "much"}, "target must be")):
        with pytest.raises(Invalid, match=message):
            seek(ask | change)


def test_a_word_from_another_edition_is_warned_of_unless_a_side_has_it():
    ask = {"sheets": {"maya": {"age": 9}}, "steps": [step("quiz", kid="maya", stat="feet")]}
    for measure in ("outcome.result == cost", "count(outcome.result != cost)"):
        [warning] = odds(ask | {"rules": "lf1", "measure": measure})["warnings"]
        assert "never cost" in warning
        sides = compare(ask | {"sides": ["lf1", "lf2"], "measure": measure})["sides"]
        assert not any(side.get("warnings") for side in sides)


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({}, "steps #1.action is missing"),
        ({"action": "sleep", "one_of": [{}]}, "go inside"),
        ({"action": "sleep", "by": "maya"}, "this step lacks"),
        ({"one_of": [{"one_of": [{}]}]}, "one_of is not a known field"),
        ({"one_of": [{"args": {"kid": "maya"}}]}, "args with no action"),
    ],
)
def test_a_step_is_an_action_or_one_of_several(bad, message):
    with pytest.raises(Invalid, match=message):
        odds({"rules": "lf2", "sheets": SHEETS, **QUIZ, "steps": [bad]})


def test_auto_for_dice_keeps_a_seed_in_case_it_must_simulate():
    assert odds({"notation": "2d6", "method": "auto", "seed": 3})["mean"] == "7"


@pytest.mark.parametrize("method", ["exact", "float", "simulate"])
def test_given_for_dice(method):
    reply = odds({"notation": "2d6", "given": "total >= 10", "measure": "total % 2 == 0", "method": method})
    error = float(reply.get("error_bound", 0))
    assert abs(F(reply["mean"]) - F(2, 3)) <= error and abs(F(reply["given"]) - F(1, 6)) <= error
    for given in ("total > 12", "total"):
        with pytest.raises(Invalid):
            odds({"notation": "2d6", "given": given, "method": method})
