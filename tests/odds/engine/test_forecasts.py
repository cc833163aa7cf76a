"""Conditions on steps, totals, estimates and limits."""

from fractions import Fraction as F
from math import comb

import pytest

from rulewright import Endless, Invalid, TooBig, load
from tests.odds.asking import odds
from tests.odds.support import Tricky, chances, seated, step

KID = {"age": 9, "spirit": 3}
CHECK = step("fear-check", kid="maya")


def ask(measure, *steps, **more):
    return odds({"rules": "lf2", "sheets": {"maya": KID}, "steps": list(steps or [CHECK]), "measure": measure} | more)


def test_when_reads_the_step_before():
    belief = step("belief", kid="maya", when="outcome.result == failure")
    # Just frightened, she needs a 6 on the better of two dice.
    assert chances(ask("outcome.result", CHECK, belief)) == {None: F(1, 2), "success": F(11, 72), "failure": F(25, 72)}
    assert ask("count(step == 2)", CHECK, belief, repeat=4)["mean"] == "2"
    assert ask("maya.fear", CHECK, belief)["skipped"] == []


def test_the_first_step_reads_the_last_of_the_round_before():
    again = step("fear-check", kid="maya", when="rounds == 0 or outcome.result == success")
    assert chances(ask("count(step == 1)", again, repeat=3)) == {1: F(1, 2), 2: F(1, 4), 3: F(1, 4)}


def test_a_step_can_repeat_within_a_round():
    sleep = step("sleep", kid="maya")
    spelt_out = ask("maya.fear", CHECK, CHECK, CHECK, sleep, repeat=2)
    assert ask("maya.fear", CHECK | {"repeat": 3}, sleep, repeat=2) == spelt_out


def test_counts_and_sums_over_rounds():
    assert chances(ask("count(outcome.result == failure)", repeat=6)) == {n: F(comb(6, n), 64) for n in range(7)}
    assert ask("count(outcome.result == failure) >= 2", repeat=6)["mean"] == str(1 - F(7, 64))
    assert ask("count(maya.just_failed_fear)", repeat=6)["mean"] == "3"
    assert ask("count(outcome.reaction == faint)", CHECK, step("sleep", kid="maya"), repeat=5)["mean"] == "5/12"
    assert ask("sum(outcome.fear_gained)", repeat=7) == ask("maya.fear", repeat=7)


def test_until_can_wait_for_a_count():
    assert ask("maya.age", until="count(outcome.result == failure) >= 3")["rounds"] == "6"


def test_the_number_of_rounds():
    failed = {"until": "maya.just_failed_fear"}
    assert chances(ask("rounds", repeat=3, **failed)) == {1: F(1, 2), 2: F(1, 4), 3: F(1, 4)}
    assert ask("rounds <= 3", **failed)["mean"] == "7/8"
    assert chances(ask("rounds", repeat=4)) == {4: 1}
    assert chances(ask("rounds", step("hurt", kid="maya", boxes=2), until="maya.damage >= 5")) == {3: 1}
    assert ask("rounds", **failed) == {"exact": True, "mean": "2", "rounds": "2", "method": "exact", "skipped": []}
    with pytest.raises(TooBig, match="any number of rounds"):
        ask(["rounds", "maya.fear"], **failed)
    rough = ask("rounds", method="float", **failed)
    assert rough["distribution"][:3] == [[1, "0.5"], [2, "0.25"], [3, "0.125"]]
    assert 1 - sum(chances(rough).values()) <= float(rough["error_bound"]) < 1e-11


@pytest.mark.parametrize(
    "measure",
    [
        "min(rounds, 3)",
        "min(5, 2 * rounds + 1, maya.age)",
        "max(4 - rounds, 0)",
        "rounds + 1 > 3",
        "rounds / 2 >= 2",
        "abs(rounds - 3) <= 1",
        "(rounds + 1) % 2 + min(rounds, 2)",
        "min(count(outcome.result == success), 3)",
        "min(count(outcome.result == success) + rounds, 4)",
    ],
)
def test_a_measure_that_caps_a_count_has_only_so_many_values(measure):
    endless = chances(ask(measure, until="maya.just_failed_fear"))
    long = chances(ask(measure, until="maya.just_failed_fear", repeat=40))
    assert endless.keys() == long.keys()
    assert all(abs(endless[value] - long[value]) <= F(1, 2**40) for value in long)


def test_the_rounds_up_to_three():
    assert chances(ask("min(rounds, 3)", until="maya.just_failed_fear")) == {1: F(1, 2), 2: F(1, 4), 3: F(1, 4)}
    for uncapped in ("max(rounds, 3)", "min(3 - rounds, 3)", "abs(6 / (rounds - 3)) >= 0"):
        with pytest.raises(TooBig, match="any number of rounds"):
            ask(uncapped, until="maya.just_failed_fear")


def test_a_party_is_worked_out_one_kid_at_a_time():
    kids = {f"k{n}": KID for n in range(8)}
    steps = [step("fear-check", kid=id) for id in kids]
    one = chances(ask("maya.fear", repeat=10))
    mean = sum(fear * chance for fear, chance in one.items())
    assert F(ask("sum(*.fear)", *steps, sheets=kids, repeat=10)["mean"]) == 8 * mean
    assert F(ask("sum(k0.fear, k1.fear)", *steps, sheets=kids, repeat=10)["mean"]) == 2 * mean
    assert chances(ask("count(*.fear >= 1)", *steps, sheets=kids, repeat=10))[0] == one[0] ** 8
    assert ask("count(outcome.result == failure)", *steps, sheets=kids, repeat=2)["mean"] == "8"
    tied = ask("k0.fear == k1.fear", *steps, sheets=kids, repeat=10)
    assert F(tied["mean"]) == sum(chance**2 for chance in one.values())


def test_a_refused_step_is_skipped_and_reported():
    reply = odds({"steps": [step("earn", pawn="a")], "measure": "outcome.value"}, seated(Tricky(), {"a": {"coins": 3}}))
    assert reply["distribution"] == [[None, "1/3"], [0, "1/3"], [1, "1/3"]]
    assert "mean" not in reply
    assert reply["skipped"] == [{"step": 1, "action": "earn", "why": "The purse is full."}]


def test_a_state_that_the_run_never_reaches_is_not_reported():
    steps = [step("attack", attacker="b", target="a"), step("heal", target="a", amount=99)]
    sheets = {"a": {"max_health": 1}, "b": {"fierce": 2}}
    assert ask("a.down", *steps, rules="acid-age", sheets=sheets, repeat=3)["skipped"] == []


def test_steps_can_make_sheets_and_save_hazards():
    steps = [
        step("summon", block="tribal_warrior", count=5, id="m"),
        step("save-hazard", name="Rocks", stat="primal", difficulty=2, increment=2),
        step("react", target="m", hazard="rocks"),
    ]
    assert ask("outcome.damage", *steps, rules="acid-age", sheets={})["mean"] == "16"
    assert chances(ask("m.size", *steps, rules="acid-age", sheets={}, repeat=0)) == {None: 1}
    assert chances(ask("maya.fear", step("remove", sheet="maya"))) == {None: 1}


def test_any_chance_of_never_stopping_is_endless():
    with pytest.raises(Endless):
        ask("count(outcome.result == failure)", until="maya.fear > 10")
    with pytest.raises(Endless, match="no Innocence left"):
        ask("maya.fear", step("belief", kid="maya"), until="maya.fear >= 1", method="float")
    assert ask("maya.age", step("sleep", kid="maya"), until="maya.fear > 0", repeat=10**9)["rounds"] == str(10**9)


def test_estimates_are_marked_and_within_their_stated_error():
    question = {"until": "maya.fear >= 2", "repeat": 12}
    exact = ask("maya.ticks", **question)
    for method, more in (("float", {}), ("simulate", {"trials": 2000, "seed": 5})):
        rough = ask("maya.ticks", method=method, **question, **more)
        assert (rough["exact"], rough["method"]) == (False, method)
        assert "/" not in rough["mean"] + rough["rounds"]
        bound = float(rough["error_bound"])
        assert all(abs(chances(rough).get(value, 0) - chance) <= bound for value, chance in chances(exact).items())
    assert abs(F(rough["rounds"]) - F(exact["rounds"])) < 2 * float(rough["rounds_error"]) < 0.3
    assert rough == ask("maya.ticks", method="simulate", trials=2000, seed=5, **question)
    assert rough != ask("maya.ticks", method="simulate", trials=2000, seed=6, **question)


def test_what_is_too_big_can_be_simulated():
    mob = {"m": {"kind": "mob", "members": [{"count": 100_000, "primal": 3}]}}
    question = {"rules": "acid-age", "sheets": mob}
    with pytest.raises(TooBig, match="simulate"):
        ask("outcome.successes", step("check", target="m", stat="primal"), **question)
    rough = ask("outcome.successes", step("check", target="m", stat="primal"), method="simulate", trials=50, **question)
    assert float(rough["mean"]) == pytest.approx(120_000, abs=150)


def test_a_rule_that_could_roll_for_ever():
    rules, question = seated(Tricky(), {"a": {}}), {"steps": [step("explode", pawn="a")], "measure": "outcome.value"}
    with pytest.raises(TooBig, match="rolls in one action"):
        odds(question, rules)
    assert float(odds(question | {"method": "simulate"}, rules)["mean"]) == pytest.approx(2, abs=0.05)


def test_too_many_rounds_are_refused_before_the_work_is_spent():
    shares = [0]
    request = {"rules": "lf2", "sheets": {"maya": KID}, "steps": [CHECK], "measure": "maya.fear", "repeat": 10**6}
    with pytest.raises(TooBig, match="units of work"):
        odds(request, progress=lambda _, share: shares.append(share))
    assert max(shares) < 0.1


def test_progress_can_stop_the_work():
    def stop(phase, share):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        odds(
            {"steps": [CHECK], "measure": "maya.fear", "repeat": 200}, seated(load("lf2"), {"maya": KID}), progress=stop
        )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"mesure": "x"}, "Did you mean 'measure'"),
        ({"rules": None}, "rules is missing"),
        ({"options": {"tick_limt": 3}}, "Did you mean 'tick_limit'"),
        ({"sheets": {"maya": {"age": 0}}}, "maya.age must be"),
        ({"steps": []}, "at least one step"),
        ({"steps": [3]}, "steps #1 must be"),
        ({"steps": [{"action": "fear-chek"}]}, "Did you mean 'fear-check'"),
        ({"steps": [step("fear-check", kid="mya")], "repeat": 0}, "Did you mean 'maya'"),
        ({"steps": [step("fear-check", kid="maya", difficulty=True)]}, "difficulty must be"),
        ({"steps": [step("fear-check", kid="maya", qualities=["Brave"])]}, "no Quality 'Brave'"),
        ({"steps": [CHECK | {"when": "outcome.nothing"}]}, "outcome of fear-check"),
        ({"repeat": -1}, "repeat must be"),
        ({"repeat": 2.5}, "repeat must be"),
        ({"method": "guess"}, "method can't be"),
        ({"measure": 3}, "as text"),
        ({"measure": []}, "1 to 50"),
        ({"measure": "fear"}, "such as maya.fear"),
        ({"measure": "sam.fear"}, "no sheet 'sam'"),
        ({"measure": "*.fear"}, r"sum\(\*.fear\)"),
        ({"measure": "sum(*.fearr)"}, "Did you mean 'fear'"),
        ({"measure": "sum(maya.feeling)"}, "has no sum"),
        ({"measure": "mean(maya.fear)"}, "no function 'mean'"),
        ({"measure": "maya.fear = 1"}, "comparison"),
        ({"measure": "maya.fear == dizzy"}, "is a number"),
        ({"measure": "maya.feeling > bad"}, "not a number"),
        ({"measure": "maya.feeling == 3"}, "can never be"),
        ({"measure": "outcome.reaction == feint"}, "Did you mean 'faint'"),
        ({"measure": "count(outcome.reaction == feint)"}, "Did you mean 'faint'"),
        ({"measure": "outcome.extras == scream"}, "'has'"),
        ({"measure": "outcome.result", "until": "maya.fear > 0"}, "with until"),
        ({"until": "outcome.result == failure"}, "with until"),
        ({"until": "maya.fear"}, "not true or false"),
    ],
)
def test_a_bad_request_is_told_why(change, message):
    with pytest.raises(Invalid, match=message):
        odds({"rules": "lf2", "sheets": {"maya": KID}, "steps": [CHECK], "measure": "maya.fear"} | change)


def test_no_path_is_opened_without_files(tmp_path):
    (file := tmp_path / "house.toml").write_text('extends = "lf2"\n', "utf-8")
    with pytest.raises(Invalid, match="no ruleset"):
        odds({"rules": str(file), "sheets": {"maya": KID}, "steps": [CHECK], "measure": "maya.fear"}, files=False)


FIGHTERS = {"a": {"fierce": 2, "max_health": 9}, "b": {"fierce": 2, "primal": 1, "max_health": 9}}
BLOWS = [step("attack", attacker="a", target="b"), step("attack", attacker="b", target="a")]


def fight(measure, *steps, **more):
    return ask(measure, *steps, rules="acid-age", sheets=FIGHTERS, **more)


def test_turns_do_not_change_a_duel():
    turns = fight(
        "b.down", step("start-encounter"), BLOWS[0], step("next"), BLOWS[1], step("next"), until="a.down or b.down"
    )
    assert turns["mean"] == fight("b.down", *BLOWS, until="a.down or b.down")["mean"]
    assert turns["skipped"][0] == {"step": 1, "action": "start-encounter", "why": turns["skipped"][0]["why"]}
    assert fight("outcome.round", step("start-encounter"), step("next"), repeat=6)["mean"] == "4"


def test_a_variant_that_reads_the_round_is_not_simplified():
    class Tiring(type(load("acid-age"))):
        def start_turn(self, target):
            target.damage += self.encounter().round == 3

    question = {"steps": [step("start-encounter"), step("next")], "repeat": 8, "measure": "sum(*.damage)"}
    assert odds(question, seated(Tiring(), FIGHTERS))["mean"] != "0"


def test_wounds_of_several_difficulties_that_are_never_treated():
    hazards = [step("react", target="b", stat="primal", difficulty=1, wound=wound) for wound in (1, 2, 3)]
    assert F(fight("b.bleeding", *hazards, repeat=30)["mean"]) == 30 * 6 * F(6, 10)
    with pytest.raises(Endless):
        fight("b.down", *hazards, until="b.down")


def test_each_sheet_reads_its_own_outcome():
    kids = {"a": KID, "b": {"age": 7, "spirit": 6}}
    both = [
        {"action": "fear-check", "each": ["a", "b"]},
        {"action": "belief", "each": ["a", "b"], "when": "outcome.result == failure"},
    ]
    assert ask("a.innocence_boxes", *both, sheets=kids)["mean"] == "25/72"


def test_auto_is_exact_if_it_can_be_and_says_when_it_is_not():
    assert ask("maya.fear", repeat=5, method="auto") == ask("maya.fear", repeat=5)
    assert ask("maya.ticks", repeat=20_000, method="auto")["method"] == "float"
    mob = {"m": {"kind": "mob", "members": [{"count": 100_000, "primal": 3}]}}
    rough = ask(
        "outcome.successes", step("check", target="m", stat="primal"), rules="acid-age", sheets=mob, method="auto"
    )
    assert (rough["method"], rough["exact"]) == ("simulate", False)
    assert float(rough["mean"]) == pytest.approx(120_000, abs=200)
    assert "mean_error" not in rough and "No error can be given for the mean" in rough["note"]


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_a_star_stands_for_the_sheets_that_there_are_at_the_time(method):
    question = {
        "steps": [step("recruit", pawn="a")],
        "measure": ["sum(*.coins)", "count(not *.lucky)"],
        "method": method,
    }
    assert set(chances(odds(question, seated(Tricky(), {"a": {"coins": 2}})))) == {(2, 1), (4, 2)}
