"""Answers worked out by hand from the rules, with the narration that shows their arithmetic."""

import pytest

from rulewright import Invalid, NotAllowed
from rulewright.core.described import action_named
from rulewright.core.options import options_with
from rulewright.core.records import Records
from rulewright.core.run.performing import perform
from rulewright.core.sheet_data import with_derived
from rulewright.rulesets.acid_age import AcidAge, Attack, Figure, Hazard, Member, Mob, Power


def hits(count):
    return {"successes": count}


def warriors(**fields):
    return Mob(**{"id": "mob", "name": "Warriors", "members": (Member(count=5, primal=1, max_health=2),)} | fields)


def mixed(**fields):
    """Two weak figures with Health 2, then three strong ones with Health 6."""
    members = (Member("Weak", 2, fierce=1, max_health=2), Member("Strong", 3, fierce=2, primal=1))
    return warriors(members=members, **fields)


def brakka(**fields):
    return Figure(**{"id": "brakka", "name": "Brakka", "fierce": 3, "primal": 2, "presence": 1, "dark": 1} | fields)


def pools(outcome):
    return [(pool.who, pool.purpose, pool.count, pool.at_least) for pool in outcome.report.pools]


def groups(mob):
    return [(member.name, member.count) for member in mob.members]


def test_the_trample_shows_its_arithmetic():
    reaction = AcidAge().using([hits(3)]).react(warriors(), hazard="Trample")
    assert str(reaction) == (
        "Warriors against Trample, Primal, 5 dice: 3 successes, needs 2 × 5 figures = 10: "
        "fails by 7 × DI 2 = 14 damage, and 5 figures fall. Warriors: Health 10 → 0, now down."
    )
    assert pools(reaction) == [("mob", "Reaction Check", 5, 7)]


@pytest.mark.parametrize(
    ("damage", "size", "defense", "dice"),
    [(0, 5, 9, 8), (3, 4, 9, 7), (4, 3, 7, 6), (15, 2, 7, 4), (16, 1, 7, 2), (22, 0, 7, 0), (50, 0, 7, 0)],
)
def test_damage_fills_a_mob_in_order(damage, size, defense, dice):
    rules, mob = AcidAge(), mixed(damage=damage)
    assert (rules.size(mob), rules.defense(mob), rules.pool(mob, "fierce", 0, None)) == (size, defense, dice)
    assert (rules.health(mob), rules.down(mob)) == (max(0, 22 - damage), size == 0)


def test_no_figure_counts_below_no_dice():
    assert [AcidAge().pool(mixed(), "fierce", bonus, None) for bonus in (1, -1, -2, -3)] == [13, 3, 0, 0]
    assert [AcidAge().pool(mixed(damage=2), "fierce", 0, involved) for involved in (1, 2, 9)] == [1, 3, 7]
    checks = [AcidAge().using(dice).check(brakka(), "fierce", bonus=-5) for dice in ([7, 10], [6, 10])]
    assert [check.successes for check in checks] == [1, 0]
    assert str(checks[0]) == "Brakka, Fierce, no dice (the lowest of a pair): 1 success."
    assert pools(AcidAge().check(mixed(), "fierce", involved=3)) == [("mob", "Check", 4, 7)]


def test_every_formula_is_an_option():
    rules = AcidAge(health_base=5, speed_base=6, defense_base=12, resolve_base=9, min_resolve=8)
    derived = with_derived(rules, brakka(drained=5))["derived"]
    assert [derived[name] for name in ("max_health", "speed", "defense", "resolve", "willpower")] == [8, 8, 7, 8, 0]
    assert (rules.resolve(brakka(resolve=0)), rules.speed(brakka(speed=1))) == (0, 1)


@pytest.mark.parametrize(
    ("successes", "result", "passed", "effects", "wounds"),
    [
        (1, "failure", 0, ("falls",), (3,)),
        (5, "both", 2, ("crosses", "falls"), (3,)),
        (15, "success", 5, ("crosses",), ()),
    ],
)
def test_a_harmless_check(successes, result, passed, effects, wounds):
    mob = warriors()
    rules = AcidAge().using([hits(successes)])
    check = rules.react(mob, "primal", 2, bonus=2, wound=3, on_success="crosses", on_failure="falls")
    assert (check.result, check.passed, check.failed, check.effects, mob.wounds) == (
        result,
        passed,
        5 - passed,
        effects,
        wounds,
    )
    assert f"needs 2 for each figure: {passed} of 5 pass." in str(check)
    assert ["On success: crosses." in str(check), "On failure: falls." in str(check)] == [passed > 0, passed < 5]


def test_a_damaging_check_is_all_or_nothing():
    mob = warriors()
    check = AcidAge().using([hits(1)]).react(mob, "primal", 1, increment=3, involved=2)
    assert (check.result, check.difficulty, check.failed_by, check.damage, check.figures_lost) == (
        "failure",
        2,
        1,
        3,
        1,
    )
    check = AcidAge().using([hits(2)]).react(brakka(), hazard="trample", difficulty=1)
    assert (check.failed_by, str(check)) == (0, "Brakka against Trample, Primal, 2 dice: 2 successes, needs 1: passes.")
    with pytest.raises(Invalid, match="stat and a difficulty"):
        AcidAge().react(mob, "primal")


def test_those_who_fail_split_off_in_one_step():
    rules, mob = AcidAge().using([hits(2)]), mixed(damage=3)
    rules.react(mob, "fierce", 1, involved=3, split_failed="late", wound=2)
    late = rules.records.get(Mob, "late")
    assert (groups(mob), mob.damage, mob.wounds) == ([("Weak", 2), ("Strong", 2)], 3, ())
    assert (groups(late), late.damage, late.wounds) == ([("Strong", 1)], 0, (2,))
    rules.using([hits(0)]).react(mob, "fierce", 1, split_failed="none")
    assert rules.records.find(Mob, "none") is None


def test_splitting_and_joining_keep_the_damage():
    rules, mob = (
        AcidAge(),
        mixed(damage=3, wounds=(1,), attacks=(Attack("Spear"),), powers=(Power("dark", 1, name="Howl"),)),
    )
    rear = rules.split(mob, "rear", 2, name="Rear")
    assert (groups(mob), groups(rear), rear.name, rules.health(mob)) == (
        [("Weak", 2), ("Strong", 1)],
        [("Strong", 2)],
        "Rear",
        7,
    )
    assert (rear.attacks, rear.powers) == (mob.attacks, mob.powers)
    with pytest.raises(NotAllowed, match="2 figures standing"):
        rules.split(mob, "more", 2)
    with pytest.raises(Invalid, match="itself"):
        rules.join(mob, mob)
    rules.damage(rear, 6)
    rules.wound(rear, 4)
    rules.add_attack(rear, "Net")
    rules.add_power(rear, "Chant", "dark", 1)
    rules.join(mob, rear)
    assert groups(mob) == [("Weak", 1), ("Strong", 1), ("Weak", 1), ("Strong", 2)]
    assert (mob.damage, rules.size(mob), mob.wounds, rules.records.find(Mob, "rear")) == (9, 3, (1, 4), None)
    assert [each.name for each in (*mob.attacks, *mob.powers)] == ["Spear", "Net", "Howl", "Chant"]


def test_healing():
    mob, dead, fallen = mixed(damage=9), warriors(damage=12), brakka(damage=7)
    AcidAge().heal(mob, 2)
    assert mob.damage == 7
    for each in (mob, dead, fallen):
        AcidAge().heal(each, 9)
    assert (mob.damage, dead.damage, fallen.damage) == (4, 12, 0)


def test_damage_gives_the_full_figure():
    mob = warriors(damage=3)
    assert (
        str(AcidAge().damage(mob, 20))
        == "Warriors takes 20 damage, and 4 figures fall. Warriors: Health 7 → 0, now down."
    )
    assert mob.damage == 10
    assert AcidAge().damage(brakka(), 7).figures_lost == 1


def test_wounds():
    figure = brakka(wounds=(1, 3, 3))
    rules = AcidAge(treatments_per_turn=2)
    assert str(rules.using([hits(1)]).treat(figure)) == (
        "Brakka treats a D3 wound, 3 dice: 1 success, so it is D2. Brakka: Wounds (D1, D3, D3) → (D1, D2, D3)."
    )
    with pytest.raises(NotAllowed, match="has 3 wounds"):
        rules.treat(figure, 4)
    assert rules.using([hits(3)]).treat(figure, 3).after == 0
    with pytest.raises(NotAllowed, match="no more tries"):
        rules.treat(figure)
    assert rules.end_turn(figure, skip_bleed=True).damage == 0
    assert str(rules.end_turn(figure)) == "Brakka ends the turn, and bleeds for 3. Brakka: Health 7 → 4."
    assert (figure.wounds, figure.treatments) == ((1, 2), 0)


def test_a_named_attack():
    sling = Attack("Old Sling", "primal", bonus=1, range=12, defense_modifier=-1, wound=2)
    figure, mob = brakka(attacks=(sling,)), warriors()
    rules = AcidAge(damage_per_hit=2)
    strike = rules.using([hits(3), hits(1)]).attack(figure, mob, "old_sling", distance=12, bonus=1, defense_modifier=-2)
    assert str(strike).startswith(
        "Brakka attacks Warriors with Old Sling, Primal, 4 dice: 3 successes. "
        "Defense 6 blocks 1: 4 damage, and 2 figures fall."
    )
    assert (pools(strike), mob.wounds) == ([("brakka", "Attack", 4, 7), ("mob", "Defense", 3, 6)], (2,))
    assert "a miss" in str(rules.using([hits(0)]).attack(figure, mob, "old sling"))
    rules.using([hits(1), hits(0)]).attack(figure, mob, "old sling", stat="dark", wound=5)
    assert mob.wounds == (2, 5)
    assert rules.attack(mixed(), figure, involved=1).dice == 1
    with pytest.raises(NotAllowed, match=r"12\.5 inches away, and the range is 12\."):
        rules.attack(figure, mob, "old sling", distance=12.5)
    with pytest.raises(NotAllowed, match="range is 3"):
        rules.attack(figure, mob, "old sling", distance=4, range=3)
    with pytest.raises(Invalid, match="Did you mean 'Old Sling'"):
        rules.attack(figure, mob, "old slng")


def test_those_who_are_down():
    rules, down = AcidAge(), brakka(damage=7, wounds=(1,), powers=(Power("dark", 1, name="Dread"),))
    for refused in (
        lambda: rules.check(down, "dark"),
        lambda: rules.react(down, "dark", 1),
        lambda: rules.treat(down),
        lambda: rules.resist(down, 1),
        lambda: rules.attack(down, warriors()),
        lambda: rules.attack(warriors(), down),
        lambda: rules.defend(down),
        lambda: rules.power(down, "dread", [warriors()]),
    ):
        with pytest.raises(NotAllowed, match="Brakka is down"):
            refused()
    with pytest.raises(Invalid, match="itself"):
        rules.attack(down, down)
    with pytest.raises(Invalid, match="must be a figure"):
        rules.resist(warriors(damage=10), 1)


def test_willpower():
    rules, figure = AcidAge(), brakka(max_willpower=5)
    resisted = rules.using([hits(1)]).resist(figure, 3)
    assert str(resisted) == "Brakka resists 3 hits. Resolve 5 blocks 1: 2 drained. Brakka: Willpower 5 → 3."
    assert pools(resisted) == [("brakka", "Resolve", 3, 5)]
    rules.spend_willpower(figure)
    rules.spend_willpower(figure, 2)
    with pytest.raises(NotAllowed, match="takes 1 Willpower, and Brakka has 0"):
        rules.spend_willpower(figure)
    assert (rules.using([hits(0)]).resist(figure, 4).drained, figure.drained) == (4, 5)
    drained = []
    for amount in (2, 9):
        rules.restore_willpower(figure, amount)
        drained.append(figure.drained)
    figure.drained = 50
    rules.restore_willpower(figure, 1)
    drained.append(figure.drained)
    rules.restore_willpower(figure)
    assert [*drained, figure.drained] == [3, 0, 4, 0]


def test_a_power_costs_willpower_and_is_aimed_at_many():
    rules, user, mob, other = AcidAge(), brakka(), warriors(), brakka(id="orrin", name="Orrin")
    rules.add_power(user, "dread", "dark", 9)
    rules.add_power(user, "Dread", "primal", 1, cost=2, increment=2, wound=3, on_success="stands", on_failure="flees")
    assert user.powers == (Power("primal", 1, 2, 3, "stands", "flees", name="Dread", cost=2),)
    used = rules.using([hits(4), hits(1)]).power(user, "dread", [mob, other, mob])
    assert ([each.damage for each in used.reactions.values()], user.drained) == ([2, 0], 2)
    assert str(used).startswith("Brakka uses Dread.\nWarriors, Primal")
    with pytest.raises(NotAllowed, match="Warriors has 0"):
        rules.power(warriors(powers=user.powers), "dread", [user])


def test_named_attacks_are_replaced_by_name():
    figure = brakka(attacks=(Attack("axe"), Attack("Bow")))
    AcidAge().add_attack(figure, "Axe", stat="dark", bonus=1, range=2, defense_modifier=3, wound=4)
    assert figure.attacks == (Attack("Bow"), Attack("Axe", "dark", 1, 2, 3, 4))
    with pytest.raises(Invalid, match="'AXE' twice"):
        AcidAge().check(brakka(attacks=(Attack("axe"), Attack("AXE"))), "dark")


def test_saved_hazards():
    rules = AcidAge()
    rules.save_hazard("Rock Fall", "dark", 5)
    rules.save_hazard("Mire", "dark", 1)
    rules.save_hazard("rock fall", "fierce", 2, increment=3, wound=1, on_success="dodges", on_failure="is buried")
    figure = brakka()
    check = rules.using([hits(1)]).react(figure, hazard="rockfall")
    assert (check.damage, check.effects, figure.wounds, check.check.on_success) == (3, ("is buried",), (1,), "dodges")
    rules.forget_hazard("rock fall")
    assert list(rules.hazards()) == ["trample", "Mire"]
    with pytest.raises(Invalid, match="no hazard 'rockfall'"):
        rules.react(figure, hazard="rockfall")


def test_characters_and_the_bestiary():
    rules = AcidAge()
    made = rules.create("ilse", name="Ilse", dark=3, presence=2, primal=1)
    assert (made.name, made.fierce, made.dark, made.primal, made.presence) == ("Ilse", 0, 3, 1, 2)
    assert rules.creation_warnings(made) == []
    with pytest.raises(NotAllowed, match="Still to place: 2 and 1"):
        rules.create("orrin", fierce=3, dark=3)
    rules.grow(made, "dark")
    rules.grow(made, "dark")
    with pytest.raises(NotAllowed, match="Dark 6 is over the cap of 5"):
        rules.grow(made, "dark")
    assert rules.creation_warnings(made) == ["A new character's stats are 3, 2, 1 and 0, not 5, 2, 1 and 0."]
    assert rules.creation_warnings(brakka(dark=6)) == ["A character's stats grow to 5, not 6."]
    assert rules.creation_warnings(brakka(dark=6, max_health=3)) == rules.creation_warnings(warriors()) == []

    summoned = [rules.summon("dark servant"), rules.summon("dark_servant"), rules.summon("Flayed Man", 3, name="Gang")]
    summoned += [rules.summon("tribal warrior", 2), rules.summon("wooly walker", 2, id="herd")]
    assert [(each.id, each.name, rules.health(each), rules.defense(each)) for each in summoned] == [
        ("dark_servant", "Dark Servant", 3, 8),
        ("dark_servant_2", "Dark Servant 2", 3, 8),
        ("gang", "Gang", 12, 7),
        ("tribal_warriors", "Tribal Warriors", 4, 8),
        ("herd", "Wooly Walkers", 32, 7),
    ]
    assert (rules.resolve(summoned[0]), summoned[-1].powers[0].name) == (4, "Trample")


def test_a_mob_has_a_million_health_at_most():
    assert AcidAge().sheet("horde", kind="mob", members=[{"count": 100_000, "max_health": 10}]).name == "horde"
    with pytest.raises(Invalid, match="1,100,000 Health"):
        AcidAge().sheet("horde", kind="mob", members=[{"count": 100_000, "max_health": 11}])


def test_a_chosen_wound_is_treated_in_place_of_the_worst():
    figure = brakka(wounds=(1, 4))
    treatment = AcidAge().using([7]).treat(figure, 1)
    assert (figure.wounds, pools(treatment)) == ((4,), [("brakka", "Treating a wound", 1, 7)])


def test_an_empty_pool_is_still_its_owners_to_roll():
    check = AcidAge().using([7, 8]).check(brakka(dark=0), "dark")
    assert (check.successes, check.dice, pools(check)) == (1, 0, [("brakka", "Check", 2, 7)])


def test_a_lone_figure_stands_until_it_is_down():
    figure = brakka()
    assert (AcidAge().standing(figure), AcidAge().standing(brakka(damage=7))) == ([(figure, 1)], [])


def test_what_is_left_out_has_its_plain_value():
    rules = AcidAge()
    made = rules.create("b_1", fierce=3, primal=2, presence=1)
    assert made == Figure(id="b_1", name="b_1", fierce=3, primal=2, presence=1)
    assert rules.create("other", name="Ilse", dark=3, primal=2, presence=1).id == "other"
    rules.add_attack(made, "Club")
    rules.add_power(made, "Dread", "dark", 2)
    rules.save_hazard("Mire", "primal", 3)
    assert (made.attacks, made.powers) == ((Attack("Club"),), (Power("dark", 2, name="Dread"),))
    assert rules.hazards()["Mire"] == Hazard("primal", 3)
    assert rules.split(warriors(), "rear", 1).name == "rear"
    assert rules.using([hits(1)]).react(warriors(), "primal", 1, split_failed="rest").failed == 4
    assert rules.records.get(Mob, "rest").name == "rest"


def test_a_power_makes_each_target_roll_its_own_dice_once():
    user, twins = brakka(powers=(Power("primal", 1, name="Dread"),)), [brakka(id=id, name="Twin") for id in "ab"]
    used = AcidAge().using([hits(0), hits(1)]).power(user, "Dread", [*twins, twins[0]])
    assert pools(used) == [("a", "Reaction Check", 2, 7), ("b", "Reaction Check", 2, 7)]


def test_hazards_whose_names_give_one_id_are_both_kept():
    rules = AcidAge()
    rules.save_hazard("Mire!", "primal", 1)
    rules.save_hazard("Mire?", "primal", 2)
    assert [rules.hazards()[name].difficulty for name in ("Mire!", "Mire?")] == [1, 2]


def test_a_summoned_sheet_is_numbered_only_if_nothing_else_tells_it_apart():
    rules = AcidAge()
    given = [{}, {}, {"id": "big"}, {"name": "Wooly Walker"}]
    names = [rules.summon("Wooly Walker", **each).name for each in given]
    assert names == ["Wooly Walker", "Wooly Walker 2", "Wooly Walker", "Wooly Walker"]
    assert AcidAge(stat_blocks={"x": {"name": "Yeti"}}).summon("x").name == "Yeti"


@pytest.mark.parametrize(("damage", "size"), [(0, 10), (1, 9)])
def test_joining_says_when_it_fells_a_figure(damage, size):
    rules, mob = AcidAge(), warriors(damage=1)
    outcome = perform(
        rules.using(records=Records([mob, warriors(id="rear", damage=damage)])), "join", {"mob": "mob", "other": "rear"}
    )[0]
    assert (rules.size(mob), "enough to fell one" in str(outcome)) == (size, size == 9)


def test_splitting_between_groups_leaves_no_empty_one():
    mob = mixed()
    assert (groups(AcidAge().split(mob, "rear", 3)), groups(mob)) == ([("Strong", 3)], [("Weak", 2)])


def test_those_who_fail_take_any_name_and_come_from_their_own_mob():
    rules = AcidAge().using([8, 8, *[1] * 3, 1, 1, 8, *[1] * 4], Records([brakka(), warriors(), warriors(id="rear")]))
    args = {"stat": "primal", "difficulty": 1, "split_failed": "The Stragglers"}
    outcome, report = perform(rules, "react", args, ["mob", "brakka", "rear"])
    made = [rules.records.get(Mob, outcome.each[id].split_into) for id in ("mob", "rear")]
    assert [(mob.name, rules.size(mob)) for mob in made] == [("The Stragglers", 3), ("The Stragglers 2", 4)]
    assert report.sources == {"the_stragglers": "mob", "the_stragglers_2": "rear"}
    for taken in ("brakka", "mob"):
        with pytest.raises(NotAllowed, match="in use"):  # not NeedDice: it is refused before the roll
            perform(rules.using([]), "react", args | {"target": "mob", "split_failed": taken})


def test_healing_starts_from_no_health_however_much_damage_was_set():
    rules, figure, mob = AcidAge(), brakka(damage=50), warriors(damage=10)
    rules.heal(figure, 2)
    assert rules.health(figure) == 2
    rules.heal(mob, 3)
    assert mob.damage == 10


def test_the_gist_keeps_the_hazard_and_the_effects_but_no_numbers():
    dread = Power("presence", 1, on_success="stands firm", on_failure="backs away", name="Dread")
    used = AcidAge().using([1, 1, 1]).power(Figure(name="Ilse", powers=(dread,)), "dread", [brakka(), warriors()])
    assert used.gist().splitlines()[1] == "Brakka fails a Presence Reaction Check. On failure: backs away."
    trampled = AcidAge().using([1, 1]).react(brakka(), hazard="TRAMPLE")
    assert trampled.gist() == "Brakka fails a Primal Reaction Check against Trample."
    assert action_named(AcidAge, "react").outcome["result"].label_of("both") == "Partial pass"


def test_a_house_rule_removes_or_renames_a_hazard():
    rules = AcidAge(hazards={"trample": None, "stampede": {"stat": "primal", "difficulty": 2}})
    assert list(rules.hazards()) == ["stampede"]
    assert list(options_with(AcidAge(), {"stat_blocks": {"flayed_man": None}}).stat_blocks)[1] == "tribal_warrior"
    with pytest.raises(Invalid, match="Did you mean 'trample'"):
        AcidAge(hazards={"trampel": None})
