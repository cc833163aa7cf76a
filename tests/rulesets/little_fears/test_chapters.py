"""Answers worked out by hand from the rules, with the narration that shows their arithmetic."""

import pytest

from rulewright import Invalid, NeedDice, NotAllowed
from rulewright.core.sheet_data import with_derived
from rulewright.rulesets.little_fears import LF1, LF2, Edge, Kid, LF1Kid


def maya(kind=Kid, **fields):
    return kind(**{"id": "maya", "name": "Maya", "age": 9, "feet": 3, "spirit": 3, "muscle": 2} | fields)


def sam(kind=Kid, **fields):
    return kind(**{"id": "sam", "name": "Sam", "age": 7, "feet": 2, "hands": 4, "muscle": 2} | fields)


def pools(outcome):
    return [(pool.who, pool.purpose, pool.reading, pool.count, pool.sides) for pool in outcome.report.pools]


def asked(rule, *args, **inputs):
    with pytest.raises(NeedDice) as need:
        rule(*args, **inputs)
    return str(need.value)


def test_a_failed_fear_check_shows_its_arithmetic():
    check = LF2().using([2, 3]).fear_check(maya(ticks=5))
    assert str(check) == (
        "Maya, Spirit 3 + die 2 = 5, needs 7: fails. Fear table 3 + 5 ticks → paralysed. Maya: Fear 0 → 1, Ticks 5 → 0."
    )
    assert pools(check) == [("maya", "Fear check", "lowest", 1, 6), ("maya", "Fear table", "total", 1, 6)]


def test_qualities_count_once_cancel_and_keep_their_labels():
    kid = maya(positive=("Fleet of Foot", "Brave"), negative=("Clumsy",), damage=5)
    edge = Edge(("fleet-of-foot", "FLEET OF FOOT", "brave", "clumsy"), positive=3, negative=1)
    quiz = LF2().using([1, 5, 2]).quiz(kid, "feet", edge=edge)
    assert str(quiz) == (
        "Maya, Feet 3 + die 5 (best of 3: +1 Fleet of Foot, +1 Brave, −1 Clumsy, +3 from the GM, −1 from the GM, "
        "−1 Bad) = 8, needs 7: succeeds."
    )
    assert pools(quiz) == [("maya", "Quiz", "highest", 3, 6)]


@pytest.mark.parametrize(
    ("rules", "kind", "edge", "kept"),
    [
        (LF2, Kid, Edge(positive=1), 5),
        (LF2, Kid, Edge(negative=1), 2),
        (LF1, LF1Kid, Edge(positive=1), 2),
        (LF1, LF1Kid, Edge(negative=1), 5),
    ],
)
def test_which_die_is_best(rules, kind, edge, kept):
    assert rules().using([2, 5]).quiz(maya(kind), "feet", edge=edge).kept == kept


@pytest.mark.parametrize(("die", "result"), [(6, "success"), (5, "cost"), (4, "cost"), (3, "failure")])
def test_the_cost_band_moves_with_the_target(die, result):
    assert LF2().using([die]).quiz(maya(), "feet", difficulty=2, high_stakes=True).result == result


@pytest.mark.parametrize(
    ("damage", "feeling", "penalty"),
    [
        (0, "fine", 0),
        (2, "fine", 0),
        (3, "sore", 0),
        (5, "bad", 1),
        (8, "bad", 1),
        (9, "dizzy", 2),
        (12, "dizzy", 2),
        (13, "nothing", 0),
        (99, "nothing", 0),
    ],
)
def test_health_rows(damage, feeling, penalty):
    assert with_derived(LF2(), maya(damage=damage))["derived"] == {"boxes": 14, "feeling": feeling, "penalty": penalty}


def test_hurt_and_heal_stop_at_the_ends_of_the_track():
    rules, kid = LF2(), maya(damage=12)
    assert str(rules.hurt(kid, 1)) == "Maya fills 1 box. Maya: Hurt 12 → 13, Feeling dizzy → nothing, Penalty 2 → 0."
    assert str(rules.hurt(kid, 5)).endswith("Hurt 13 → 14. Maya's health track is full: the GM says what follows.")
    assert str(rules.heal(kid, 99)).startswith("Maya heals 14 boxes. Maya: Hurt 14 → 0")
    beyond = maya(damage=20)
    assert (rules.hurt(beyond, 1).boxes, beyond.damage) == (0, 20)


def test_fear_stops_at_its_limit_and_the_gm_is_told():
    rules, kid = LF2(tick_limit=1, fear_per_tick_limit=3).using([6]), maya(fear=5)
    assert [(check.fear_gained, "limit" in str(check)) for check in [rules.fear_check(kid) for _ in range(3)]] == [
        (3, False),
        (2, True),
        (0, True),
    ]
    over = maya(fear=12)
    assert (rules.fear_check(over).fear_gained, over.fear) == (0, 12)


@pytest.mark.parametrize(("ticks", "die", "row", "left"), [(5, 3, 6, 2), (2, 1, 3, 0), (4, 6, 6, 4)])
def test_partial_discharge(ticks, die, row, left):
    for rules, given in ((LF2(partial_discharge=True), None), (LF2(), True)):
        kid = maya(ticks=ticks)
        assert (rules.using([1, die]).fear_check(kid, partial_discharge=given).row, kid.ticks) == (row, left)
    kid = maya(ticks=ticks)
    LF2(partial_discharge=True).using([1, die]).fear_check(kid, partial_discharge=False)
    assert kid.ticks == 0


def test_extras_come_only_with_failure():
    kid = maya(negative=("bed-wetter", "SCREAMER"))
    assert LF2().using([6]).fear_check(kid).extras == ()
    assert str(LF2().using([1, 2]).fear_check(kid)).endswith("Maya screams and has an accident too. Maya: Ticks 1 → 0.")
    assert LF2().using([1, 2]).fear_check(maya(negative=("Bed Wetter",))).extras == ("accident",)


@pytest.mark.parametrize(("rules", "kind"), [(LF1, LF1Kid), (LF2, Kid)])
def test_what_clears_a_fright(rules, kind):
    for take in (
        lambda kid: rules().quiz(kid, "feet"),
        lambda kid: rules().test(kid, "feet", rating=1),
        lambda kid: rules().test(sam(kind), "feet", kid),
        lambda kid: rules().belief(kid),
        lambda kid: rules().sleep(kid),
        lambda kid: rules().using([1 if kind is LF1Kid else 6]).fear_check(kid),
    ):
        kid = maya(kind, just_failed_fear=True)
        take(kid)
        assert kid.just_failed_fear is False


def test_lf2_tests():
    hurt = sam(damage=5)
    test = LF2().using([3, 6, 2]).test(maya(), "feet", hurt, opponent_stat="hands")
    assert str(test) == (
        "Maya, Feet 3 + die 3 = 6, against Sam, Hands 4 + die 2 (worst of 2: −1 Bad) = 6: Maya and Sam both win."
    )
    assert pools(test) == [("maya", "Test", "lowest", 1, 6), ("sam", "Test", "lowest", 2, 6)]
    test = LF2().using([1, 1, 2]).test(maya(), "feet", rating=3, opponent_edge=Edge(positive=1), high_stakes=True)
    assert (test.result, test.opponent_result, pools(test)[1]) == (
        "failure",
        "success",
        ("", "Test, for the opponent", "highest", 2, 6),
    )
    assert str(test).endswith(
        "= 5: the opponent wins. Against a grown-up or monster, LF2 calls for a Quiz with a difficulty."
    )
    assert LF2().using([1, 4]).test(maya(), "feet", rating=0).result == "success"


@pytest.mark.parametrize(
    ("dice", "stakes", "results"),
    [
        ([1, 4], True, ("cost", "success")),
        ([1, 5], True, ("failure", "success")),
        ([3, 3], True, ("success", "cost")),
        ([1, 4], False, ("failure", "success")),
    ],
)
def test_costly_tests(dice, stakes, results):
    test = LF2(costly_tests=True).using(dice).test(maya(), "feet", sam(), high_stakes=stakes)
    assert (test.result, test.opponent_result) == results


@pytest.mark.parametrize(("rules", "kind"), [(LF1, LF1Kid), (LF2, Kid)])
def test_a_test_has_exactly_one_other_side(rules, kind):
    kid = maya(kind)
    for inputs, message in [
        ({}, "needs an opponent"),
        ({"opponent": sam(kind), "rating": 1}, "not both"),
        ({"opponent": kid}, "both sides"),
        ({"rating": 1, "opponent_stat": "feet"}, "already the opponent's stat"),
        ({"rating": 1, "opponent_edge": Edge(("Brave",))}, "who is a kid has Qualities"),
    ]:
        with pytest.raises(Invalid, match=message):
            rules().test(kid, "feet", **inputs)


def test_lf1_tests():
    test = (
        LF1()
        .using([4, 1, 3])
        .test(maya(LF1Kid, damage=5), "feet", sam(LF1Kid), opponent_stat="hands", opponent_edge=Edge(positive=1))
    )
    assert str(test) == (
        "Maya, die 4, needs over Hands 4; Sam, die 3 (best of 2: +1 from the GM), "
        "needs over Feet 3 − 1 hurt = 2: Sam wins."
    )
    assert str(LF1().using([2, 3]).test(maya(LF1Kid), "feet", rating=2)).endswith("Maya and the opponent both fail.")
    assert LF1().using([1, 1]).test(maya(LF1Kid), "feet", rating=0).result == "success"
    lenient = LF1(both_miss_wins=True)
    tests = [lenient.using(dice).test(maya(LF1Kid), "feet", rating=2) for dice in ([2, 3], [3, 3], [2, 4])]
    assert [(test.result, test.opponent_result) for test in tests] == [
        ("success", "success"),
        ("success", "failure"),
        ("failure", "success"),
    ]


def test_lf1_quizzes():
    assert (
        str(LF1(quiz_inclusive=True).using([3]).quiz(maya(LF1Kid), "feet"))
        == "Maya, Feet 3, die 3, needs 3 or under: succeeds."
    )
    assert LF1().using([1]).quiz(maya(LF1Kid, feet=1, damage=7), "feet").target == 0
    assert (
        asked(LF1().using([]).quiz, maya(LF1Kid, feet=1), "feet")
        == "No die can pass this for Maya. Maya: Quiz: roll 1d6."
    )
    assert asked(LF1().using([]).quiz, maya(LF1Kid, feet=2), "feet") == "Maya: Quiz: roll 1d6."


def test_lf1_screamers():
    screamer = {"negative": ("Screamer", "Bed Wetter")}
    kid = maya(LF1Kid, just_failed_fear=True, **screamer)
    skipped = LF1().using([]).fear_check(kid, bed_wetter=True)
    assert (str(skipped), kid.just_failed_fear) == (
        "Maya makes no Fear check. Maya screams and has an accident.",
        False,
    )
    rules = LF1(screamer_skips="table")
    failed = rules.using([6]).fear_check(kid)
    assert (failed.result, failed.row, failed.extras, kid.just_failed_fear) == ("failure", None, ("scream",), True)
    assert str(failed) == "Maya, Spirit 3, die 6, needs under 3: fails. Maya screams."
    assert rules.using([1]).fear_check(kid).extras == ()
    plain = LF1().using([6, 6]).fear_check(maya(LF1Kid, negative=("Bed Wetter",)))
    assert (plain.row, plain.extras, plain.fear_gained) == (6, (), 1)
    with pytest.raises(Invalid, match="Bed Wetter"):
        LF1().fear_check(maya(LF1Kid), bed_wetter=True)


def test_belief():
    hopeless = maya(age=12)
    assert asked(LF2().using([]).belief, hopeless).startswith(
        "No die can pass this for Maya: the best total is 9, and it needs 12."
    )
    assert asked(LF2().using([]).belief, hopeless, difficulty=-1, high_stakes=True) == "Maya: Belief: roll 1d6."
    assert asked(LF2().using([]).belief, maya()) == "Maya: Belief: roll 1d6."
    assert LF2().using([4]).belief(maya(just_failed_fear=True), edge=Edge(negative=1)).kept == 4
    kid = maya(LF1Kid, innocence=7, damage=7, innocence_boxes=9)
    belief = LF1().using([3]).belief(kid)
    assert (
        str(belief)
        == "Belief: Maya, Innocence 7, die 3, needs under 3: fails. Maya: Innocence 7 → 6, Innocence boxes 9 → 0. "
        "Maya's last Innocence box is filled, which costs an Innocence."
    )
    with pytest.raises(Invalid, match="no Quality 'Brave'"):
        LF2().belief(maya(innocence=0), edge=Edge(("Brave",)))


@pytest.mark.parametrize(
    ("rules", "fields", "message"),
    [
        (LF2(), {"age": 5}, "6 to 12, not 5"),
        (LF2(), {"age": 13}, "6 to 12, not 13"),
        (LF2(), {"age": 9, "feet": 5}, "Feet 5 is over the cap of 4 at age 9"),
        (LF2(), {"age": 12, "feet": 6, "hands": 6}, "makes 2 that high, and the most is 1"),
        (LF2(oldest=20), {"age": 20, "feet": 7}, "over the cap of 6"),
        (LF2(), {"age": 9, "fear": 3}, "at most 2 Fear, not 3"),
        (
            LF2(),
            {"age": 6, "feet": 3, "hands": 3, "spirit": 3, "positive": ["A", "B"]},
            "has 6 Playaround Points, and that costs 8: 2 too many",
        ),
        (LF1(), {"age": 9, "feet": 6}, "Feet 6 is over the cap of 5"),
    ],
)
def test_refused_kids(rules, fields, message):
    with pytest.raises(NotAllowed, match=message):
        rules.create("kit", **fields)
    assert rules.records.held == {}


def test_every_price_is_an_option():
    prices = {
        "stat_cost": 2,
        "positive_cost": 3,
        "negative_refund": 5,
        "points_per_fear": 7,
        "points_per_innocence": 11,
    }
    rules = LF2(**prices, points_per_year=2, starting_stat=2, innocence_at_birth=20, trade_both=True)
    kid = rules.create(
        "kit", name="Kit", age=12, feet=6, positive=["A"], negative=["B"], fear=2, give_up_innocence=True
    )
    assert (kid.name, kid.points, kid.innocence, kid.hands) == ("Kit", 24 + 14 + 11 - 8 - 3 + 5, 7, 2)
    old = LF1(starting_points=9, starting_soul=4).create("kit", name="Kit", age=6, feet=5, hands=1, fear=1)
    assert (old.name, old.points, old.soul) == ("Kit", 9 + 1 - 3 + 1, 4)
    with pytest.raises(NotAllowed, match="in use"):
        rules.create("kit", age=9)


def test_birthdays():
    kid = maya(innocence=3, points=1)
    LF2(birthday_points=2, birthday_innocence=2).birthday(kid)
    assert (kid.age, kid.innocence, kid.points) == (10, 1, 3)
    LF2(birthday_innocence=2).birthday(kid)
    assert kid.innocence == 0
    with pytest.raises(NotAllowed, match="no Innocence left"):
        LF2().birthday(kid, keep_innocence=True)
    with pytest.raises(NotAllowed, match="out of range"):
        LF2().birthday(maya(age=99))
    assert (kid.age, maya(age=20).innocence) == (11, 0)


@pytest.mark.parametrize(
    ("changes", "moves"),
    [
        ({"feet": 4}, False),
        ({"positive": ("brave", "Kind")}, False),
        ({"feet": 2}, True),
        ({"positive": ()}, True),
        ({"negative": ()}, True),
        ({"negative": ("Shy", "Slow")}, True),
    ],
)
def test_what_spending_needs_approval(changes, moves):
    kid = {"positive": ("Brave",), "negative": ("Shy",)}
    assert LF2().moves_old_choices(maya(**kid), maya(**kid | changes)) is moves


def test_spending_checks_only_the_stats_that_it_raises():
    kid = maya(feet=6, points=1)
    LF2().spend(kid, feet=5, spirit=4)
    assert (kid.feet, kid.spirit, kid.points) == (5, 4, 1)
    with pytest.raises(NotAllowed, match="Spirit 5 is over the cap"):
        LF2().spend(kid, spirit=5)
    with pytest.raises(Invalid, match="'brave' twice"):
        LF2().spend(kid, positive=["Kind", "Brave"], negative=["brave"])


def test_creation_warnings():
    assert LF2().creation_warnings(maya(hands=4, smarts=3)) == []  # an Innocence may have bought the tenth point
    assert LF2().creation_warnings(maya(hands=4, smarts=4)) == [
        "The choices cost 11 Playaround Points, and a new kid has 10."
    ]
    assert LF2().creation_warnings(maya(hands=4, smarts=4, fear=2)) == []
    assert LF2(trade_both=True).creation_warnings(maya(hands=4, smarts=4, muscle=4, fear=9))[0].endswith("has 12.")
    assert LF1().creation_warnings(maya(LF1Kid, age=13)) == ["A new kid is 6 to 12, not 13."]


def test_a_variant_replaces_one_small_rule_and_every_caller_follows():
    class Jumpy(LF2):
        def gain_tick(self, kid):
            return super().gain_tick(kid) + super().gain_tick(kid)

        def keep_die(self, kid, modifiers, purpose):
            return 6

    rules, kid = Jumpy().using([]), maya()
    rules.fear_check(kid)
    assert (kid.ticks, rules.belief(kid).kept, rules.test(kid, "feet", rating=1).roll.kept) == (2, 6, 6)


def test_lf1_rolls_say_whose_they_are_and_what_for():
    rules, kid = LF1(), maya(LF1Kid, positive=("Brave",))
    rolls = [rules.quiz(kid, "feet", edge=Edge(("Brave",))), rules.belief(kid), rules.using([1]).fear_check(kid)]
    rolls.append(rules.test(kid, "feet", rating=1))
    assert [(who, purpose, count) for roll in rolls for who, purpose, _, count, _ in pools(roll)] == [
        ("maya", "Quiz", 2),
        ("maya", "Belief", 1),
        ("maya", "Fear check", 1),
        ("maya", "Test", 1),
        ("", "Test, for the opponent", 1),
    ]


def test_lf1_shows_what_hurts_take_from_a_quiz():
    assert "Feet 3 − 1 hurt = 2" in str(LF1().using([1]).quiz(maya(LF1Kid, damage=5), "feet"))


def test_lf1_reads_the_fear_table_by_the_die_alone():
    assert [LF1().using([6, die]).fear_check(maya(LF1Kid)).row for die in (1, 5)] == [1, 5]


def test_a_costly_test_needs_high_stakes():
    assert LF2(costly_tests=True).using([1, 4]).test(maya(), "feet", sam()).result == "failure"


def test_a_kid_made_elsewhere_may_have_traded_only_one_way():
    kid = Kid(age=6, fear=2, hands=3, feet=3, muscle=3, smarts=3, spirit=2)  # nine points
    assert LF2().creation_warnings(kid) == ["The choices cost 9 Playaround Points, and a new kid has 8."]
    assert LF2(trade_both=True).creation_warnings(kid) == []


def test_only_the_highest_stats_are_one_too_many():
    rules, kid = LF2(), Kid(age=12, hands=6, feet=6)
    assert [rules.over_cap(kid, stat) is None for stat in ("hands", "feet", "spirit")] == [False, False, True]
