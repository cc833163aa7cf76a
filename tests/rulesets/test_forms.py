"""What the games' buttons and forms offer can work, and nothing that works is withheld from a fight."""

import pytest

from rulewright import Appearance, Invalid, NotAllowed, Random, Value
from rulewright.core.described import action_named
from rulewright.core.options import options_with
from rulewright.core.records import Records
from rulewright.core.run.performing import perform
from rulewright.dice.rollers import Kept
from rulewright.dice.source import Pool
from rulewright.rulesets.acid_age import AcidAge, Figure, Member, Mob, Power
from rulewright.rulesets.little_fears import LF1, LF2, Kid, LF1Kid

DREAD = Power("presence", 1, name="Dread", cost=1)
ARGS = {
    "check": {"stat": "dark"},
    "react": {"hazard": "trample"},
    "attack": {"target": "foe"},
    "power": {"power": "Dread", "targets": ["foe"]},
    "treat": {},
    "defend": {},
    "leave": {},
    "next": {},
}


@pytest.mark.parametrize("fighting", [False, True])
@pytest.mark.parametrize(
    "sheet",
    [
        Figure(id="it", dark=1, powers=(DREAD,), wounds=(2,)),
        Figure(id="it", dark=1, drained=1, powers=(DREAD,), wounds=(2,), treatments=1),
        Figure(id="it", dark=1, powers=(DREAD,), wounds=(2,), damage=4),
        Mob(id="it", members=(Member(count=2),), powers=(DREAD,)),
        Mob(id="it", members=(Member(count=2),), powers=(DREAD,), damage=8),
    ],
)
def test_an_action_is_available_just_when_the_rules_allow_it(sheet, fighting):
    for action, args in ARGS.items():
        rules = AcidAge().using(Random(1), Records([sheet.__copy__(), Figure(id="foe")]))
        if fighting:
            rules.start_encounter()
        available = rules.available(action, rules.records.get(type(sheet), "it"))
        try:
            perform(rules, action, {action_named(rules, action).subject: "it", **args})
        except NotAllowed:
            assert not available, action
        else:
            assert available, action


def test_the_fallen_say_so_and_are_no_targets():
    rules, down, wiped_out = AcidAge(), Figure(damage=4), Mob(members=(Member(),), damage=4)
    assert [rules.layout(each)[0].tags for each in (down, wiped_out)] == [("Down",), ("Wiped out",)]
    assert [rules.buttons(each) for each in (down, wiped_out)] == [["heal"], ["remove"]]
    assert [rules.available("heal", each) for each in (down, wiped_out, Figure())] == [True, False, False]
    assert [rules.targetable("attack", "target", each) for each in (down, Figure())] == [False, True]


def test_wounds_are_offered_by_their_difficulty():
    rules, ash = AcidAge(), Figure(wounds=(1, 2, 1))
    assert rules.offers("treat", "wound", ash) == {"D1": "D1", "D2": "D2"}
    assert rules.form_values("treat", ash) == {"wound": "D2"}
    assert rules.offers("react", "split_failed", ash) == {}


def test_a_wound_is_the_same_one_whatever_has_become_of_the_others():
    rules, ash = AcidAge(), Figure(id="ash", name="Ash", wounds=(3, 1, 2))
    rules.records.add(ash)
    kept = action_named(rules, "treat").by_name({"target": "ash", "wound": 2}, rules)
    assert kept == {"target": "ash", "wound": "D1"}
    ash.wounds = (1, 2)
    assert (perform(rules.using([9]), "treat", kept)[0].before, ash.wounds) == (1, (2,))
    ash.treatments = 0
    with pytest.raises(NotAllowed, match="Ash has no D1 wound"):
        perform(rules, "treat", kept)


def test_anyone_can_see_who_is_down_and_how_many_of_a_mob_stand():
    rules, members = AcidAge(), (Member(count=3),)
    assert rules.appearance(Figure(damage=3)) == Appearance()
    assert rules.appearance(Figure(damage=4)) == Appearance(state="Down", down=True)
    assert rules.appearance(Mob(members=members, damage=5)) == Appearance((Value("Standing", 2),), figures=2)
    assert rules.appearance(Mob(members=members, damage=12)) == Appearance(state="Wiped out", down=True)


def test_a_figure_with_no_health_does_not_bleed():
    rules, ash = AcidAge(), Figure(name="Ash", damage=2, wounds=(2,))
    assert rules.end_turn(ash).story() == "Ash ends the turn, and bleeds for 2."
    assert str(rules.end_turn(ash)) == "Ash is down, with no Health left to lose."


@pytest.mark.parametrize(
    ("faces", "told"),
    [([8, 5], "(8), (5) → keeps the 5: 0 successes"), ([10, 7], "(10), 7 → keeps the 7: 1 success")],
)
def test_in_a_roll_of_no_dice_only_a_success_stands_out(faces, told):
    [pool] = AcidAge().using(faces).check(Figure(), "dark").report.pools
    assert pool.told == told


def test_a_counter_that_runs_over_says_what_it_costs():
    kid = Kid(name="Maya", age=9, spirit=3, ticks=9, innocence_boxes=LF2().options.boxes_per_innocence - 1)
    assert "Maya has reached 10 ticks, and they turn into Fear." in str(LF2().using([6]).fear_check(kid))
    assert "Maya's last Innocence box is filled, which costs an Innocence." in str(LF2().using([1]).belief(kid))


def test_a_kids_filled_boxes_have_one_name():
    rules, kid = LF2(), Kid(name="Maya", age=9, muscle=3)
    assert "Hurt 0 → 1" in str(rules.hurt(kid, 1))
    assert [part.title for part in rules.layout(kid) if getattr(part, "field", "") == "damage"] == ["Hurt"]
    assert [value.label for value in rules.glance(kid) if value.field == "damage"] == ["Hurt"]


def test_a_place_in_the_order_is_offered_by_who_is_there():
    rules, figures = AcidAge(), [Figure(id=name.lower(), name=name, presence=1) for name in ("Ann", "Bo", "Cy")]
    rules.using([1, 1, 1, 3, 2, 1]).start_encounter(figures)
    offered = rules.offers("reorder", "position", figures[0])
    assert offered == {"before bo": "Before Bo", "before cy": "Before Cy", "last": "Last"}
    rules.reorder(figures[1], "last")
    rules.reorder(figures[0], "before bo")
    assert [turn.id for turn in rules.turn_order().turns] == ["cy", "ann", "bo"]
    rules.leave(figures[1])
    with pytest.raises(NotAllowed, match="no place 'before bo'"):
        rules.reorder(figures[0], "before bo")


def test_high_stakes_are_offered_only_where_they_matter():
    kid = Kid(age=9)
    assert [LF2().offers(action, "high_stakes", kid) for action in ("quiz", "test")] == [None, {}]
    assert LF2(costly_tests=True).offers("test", "high_stakes", kid) is None
    assert LF2(cost_margin=0).offers("quiz", "high_stakes", kid) == {}
    assert LF1().offers("fear-check", "bed_wetter", LF1Kid(age=9)) == {}
    assert not LF2().available("belief", Kid(age=14))


def test_options_that_conflict_are_refused_unless_they_were_stored():
    with pytest.raises(Invalid, match="Youngest is 14, which is over Oldest, 12"):
        options_with(LF2(), {"youngest": 14})
    assert options_with(LF2(), {"youngest": 14, "oldest": 16}).youngest == 14
    assert options_with(LF2(youngest=14), {"tick_limit": 5}).tick_limit == 5


def test_a_kid_changes_edition():
    before = LF1Kid(id="sam", name="Sam", age=7, muscle=3, feet=5, damage=10, soul=8, fear=2, innocence=5, notes="Hi")
    moved = LF2().convert(LF1(), before)
    kid = moved.sheet
    assert (type(kid), kid.ticks, kid.feet, kid.damage, kid.fear, kid.innocence, kid.notes) == (
        Kid,
        0,
        5,
        10,
        2,
        5,
        "Hi",
    )
    assert moved.notes[:3] == (
        "Soul 8 is gone, and Fear ticks start at 0.",
        "Health boxes 15 → 21.",
        "Filled boxes stay filled (a ruling), so Feeling Dizzy → Bad.",
    )
    assert "Feet 5 is over the cap of 3 at age 7" in moved.notes[3]
    before.soul = 10
    back = LF1().convert(LF2(), kid)
    assert (back.sheet, back.notes[0]) == (before, "Soul starts at 10.")
    with pytest.raises(NotAllowed, match="can't use sheets from Acid Age"):
        LF2().convert(AcidAge(), Figure())


def test_a_forced_result_is_told_without_an_impossible_die():
    rules, kid = LF2(), Kid(id="maya", name="Maya", age=12)
    forced = Pool("lowest", 1, 6, 0, "maya", "Maya", "Belief", faces=(2,), value=11, forced=True)
    assert "No die can pass" in str(rules.using([2]).belief(kid))
    belief = rules.using(Kept([forced], Random(0))).belief(kid)
    assert (belief.forced_story(), belief.report.notices) == ("Belief: Maya succeeds.", [])
