"""A rule in stages has the odds and the best play of the same rule in plain calls, and of real play."""

import random
from collections import Counter
from fractions import Fraction
from typing import Annotated

import pytest

import rulewright as rw
from rulewright import Endless, Invalid, Move, NotAllowed, TooBig
from rulewright.catalog import offered
from rulewright.common.budget import Budget
from rulewright.core.records import Records
from rulewright.odds import odds, step
from rulewright.testing.enumeration import every_way
from tests.odds.reference import Base, Pawn, Rolled, absorbed, pawns
from tests.properties import seeds

STATEMENTS = [
    "d = roll(2)",
    "d = roll(3)",
    "d = (d + roll(2)) % 3",
    "p.x = min(3, p.x + d)",
    "o.y = (o.y + d) % 4",
    "p.z = d",
    "p.y = 2",
    "d = (d + o.x) % 3",
    "d = int(self.high(o))",
    "p, o = o, p",
    "if self.high(p): d = roll(2)",
]
CHOICES = [
    "d = self.choose(p, 'Which?', (0, 1, 2))",
    "if self.choose(o, 'Again?', (False, True)): d = roll(3)",
    "if self.choose(p, 'Pay?', (True, False)):\n    if p.z == 0: raise NotAllowed('No z.')\n    p.z -= 1; d = 2",
]
REFUSALS = ["if d == 2 and p.x: raise NotAllowed('Not now.')", "if o.y == 2: raise NotAllowed('Never.')"]
OUT_AND_BACK = ("p.x += 4", "p.x -= 4")


def stages(seed, extras=(), loops=False):
    """The bodies of a few stages. Without `loops`, one may lead back only while `fuel` lasts."""
    pick, bodies = random.Random(seed), []
    count = pick.randint(2, 3)
    for at in range(count):
        body = [
            pick.choice(extras if extras and pick.random() < 0.3 else STATEMENTS) for _ in range(pick.randint(1, 3))
        ]
        back = f"return self.then(self.stage{pick.randint(0, at)}, p, o, d, fuel{'' if loops else ' - 1'})"
        body += [f"if fuel and d == {pick.randint(0, 1)}: {back}"] * (pick.random() < 0.6)
        onward = f"return self.then(self.stage{at + 1}, p, o, d, fuel)" if at + 1 < count else "return Rolled(d)"
        bodies.append([*body, onward])
    if not extras and not loops and pick.random() < 0.3:
        bodies[0].insert(-1, OUT_AND_BACK[0])
        bodies[1][:] = ["if p.x > 3: " + OUT_AND_BACK[1], *bodies[1]]
    return bodies


def game(bodies, then="self.then"):
    lines = ["class Game(Base):", "    @action", "    def act(self, p: Pawn, o: Pawn) -> Rolled:"]
    lines.append("        return self.then(self.stage0, p, o, 0, 1)")
    for number, body in enumerate(bodies):
        lines.append(f"    def stage{number}(self, p, o, d, fuel):")
        text = "\n".join(["roll = lambda n: self.dice.die(n, p, 'Roll') - 1", *body])
        lines += [f"        {line}" for line in text.splitlines()]
    names = {"Base": Base, "Pawn": Pawn, "Rolled": Rolled, "NotAllowed": NotAllowed, "action": rw.action}
    names |= {"plainly": lambda method, *args: method(*args), "__name__": "made"}
    exec("\n".join(lines).replace("self.then", then), names)
    return names["Game"]()


START = ((0, 1, 1), (1, 0, 2))
EVERYTHING = ["a.x", "a.y", "a.z", "b.x", "b.y", "b.z", "outcome.value"]


def asked(rules, **ask):
    a, b = pawns(START)
    return odds(step(rules.act, a, b), step(rules.act, b, a), **ask)


def give_up_early(task, share):
    if share > 0.15:
        raise TooBig("This game would take too long in plain calls.")


def facts(found):
    questions = {(each["who"], each["question"]) for each in found.questions}
    return dict(found), found.mean if found.numeric else None, [each["step"] for each in found.skipped], questions


@pytest.mark.parametrize("extras", [(), REFUSALS, CHOICES, CHOICES + REFUSALS], ids=["dice", "no", "choices", "both"])
def test_the_odds_are_those_of_plain_calls_and_of_real_play(extras):
    too_big = []
    for seed in seeds(7):
        bodies = stages(seed, extras)
        rules, ask = game(bodies), {"measure": EVERYTHING, "repeat": 2}
        try:
            plain = asked(game(bodies, "plainly"), **ask, progress=give_up_early)
        except TooBig:
            too_big.append(seed)
            continue
        assert facts(asked(rules, **ask)) == facts(plain), bodies
        played = Counter()
        for after, outcome, chance in every_way(rules, pawns(START), Move("act", {"p": "a", "o": "b"}), Budget()):
            played[*(it for each in after for it in (each.x, each.y, each.z)), outcome and outcome.value] += chance
        assert dict(odds(step(rules.act, *pawns(START)), measure=EVERYTHING)) == played, bodies
    assert len(too_big) <= len(seeds(7)) // 8


@pytest.mark.parametrize("extras", [CHOICES, CHOICES + REFUSALS], ids=["choices", "refusals"])
@pytest.mark.parametrize("ask", [{"best": "max"}, {"best": "min", "against": ["b"]}], ids=["alone", "opposed"])
def test_the_best_play_is_that_of_plain_calls(extras, ask):
    for seed in seeds(5):
        bodies = stages(seed, extras)
        staged, plain = (
            asked(game(bodies, then), measure="sum(outcome.value) + a.x - b.y", **ask).mean
            for then in ("self.then", "plainly")
        )
        assert staged == plain, bodies


def one_stage_at_a_time(bodies, choices):
    """The chance of each end, by real play of one stage after another and a plain linear solve. None if endless."""
    lines = [[line.replace("return self.then(", "return self.note(") for line in body] for body in bodies]

    class Stepping(type(game(lines))):
        def note(self, method, p, o, d, fuel):
            return Noted(int(method.__name__[-1]), p.id, d)

        @rw.action
        def one(self, p: Pawn, o: Pawn, stage: int, d: int) -> Noted:
            got = getattr(self, f"stage{stage}")(p, o, d, 1)
            return got if isinstance(got, Noted) else Noted(-1, "", got.value)

    def moves(state):
        values, stage, id, d = state
        if stage < 0:
            return None
        move, found = Move("one", {"p": id, "o": "b" if id == "a" else "a", "stage": stage, "d": d}), Counter()
        for after, got, chance in every_way(Stepping(), pawns(values), move, Budget(), choices):
            found[tuple((it.x, it.y, it.z) for it in after), got.stage, got.id, got.d] += chance
        return found

    solved = absorbed((START, 0, "a", 0), moves)
    return solved and {(*a, *b, d): chance for ((a, b), _, _, d), chance in solved[0].items()}


class Noted(rw.Outcome):
    stage: int
    id: str
    d: int


def test_loops_have_exact_odds_or_are_endless():
    endless = []
    for seed in seeds(12):
        bodies, choices = stages(seed, CHOICES[:2], loops=True), {"Again?": True} if seed % 2 else {}
        expected, acting = one_stage_at_a_time(bodies, choices), step(game(bodies).act, *pawns(START))
        endless.append(expected is None)
        if expected is None:
            with pytest.raises(Endless, match="leads back to itself"):
                odds(acting, measure=EVERYTHING, choices=choices)
            continue
        assert dict(odds(acting, measure=EVERYTHING, choices=choices)) == expected, bodies
        worst, best = (odds(acting, measure="outcome.value", best=side).mean for side in ("min", "max"))
        assert worst <= sum(end[-1] * chance for end, chance in expected.items()) <= best, bodies
    assert 0 < sum(endless) < len(endless)


class Unit(rw.Sheet, kw_only=True):
    harm: Annotated[int, rw.About(low=0, high=15)] = 0
    bag: dict[str, int] = {}  # noqa: RUF012 - msgspec copies it


class Volley(rw.Ruleset):
    kinds = (Unit,)

    @rw.action
    def volley(self, unit: Unit, shots: int) -> None:
        return self.then(self.damage, unit, self.dice.successes(shots, 6, 3, None, "Hit"))

    def damage(self, unit, hits):
        if hits:
            unit.harm = min(unit.harm + self.dice.die(3, None, "Damage"), 15)
            return self.then(self.damage, unit, hits - 1)

    @rw.action
    def unstaged(self, unit: Unit, shots: int) -> None:
        for _ in range(self.dice.successes(shots, 6, 3, None, "Hit")):
            unit.harm = min(unit.harm + self.dice.die(3, None, "Damage"), 15)

    @rw.action
    def reroll(self) -> Rolled:
        face = self.dice.die(6, None, "Roll")
        return self.then(self.reroll) if face == 1 else Rolled(face)

    @rw.action
    def twice(self) -> Rolled:
        return Rolled(self.reroll().value + self.dice.die(2, None, "More"))

    @rw.action
    def explode(self, total: int = 0) -> Rolled:
        face = self.dice.die(2, None, "Roll")
        return self.then(self.explode, total + face) if face == 2 else Rolled(total + face)

    @rw.action
    def push(self, unit: Unit, pot: int = 0) -> Rolled:
        if self.dice.die(4, unit, "Push") == 1:
            return Rolled(0)
        if pot == 9 or self.choose(unit, "Bank?", (False, True)):
            return Rolled(pot + 1)
        return self.then(self.push, unit, pot + 1)

    @rw.action
    def stall(self, unit: Unit) -> None:
        unit.harm = 1
        return self.then(self.stall, unit)

    @rw.action
    def pack(self, unit: Unit) -> None:
        return self.then(self.fill, unit.bag, [self.dice.die(2, unit, "Loot")])

    def fill(self, bag, loot):
        loot.append(self.dice.die(2, None, "More"))
        bag["loot"] = sum(loot)

    @rw.action
    def slip(self, unit: Unit, how: int) -> None:
        unit.harm = 1
        if how == 0:
            self.then(self.damage, unit, 1)
        if how == 1:
            unit.harm = self.then(self.reroll).value
        if how == 2:
            self.damage(unit, 2)
        if how == 3:
            return self.then(lambda: None)
        if how == 4:
            return self.then(self.damage, unit, iter([1]))
        if how == 5:
            following = self.damage(unit, 1)
            unit.harm = 0
            return following
        if how == 6:
            try:
                return self.then(self.damage, unit, 1)
            except NotAllowed:
                return None

    @rw.action
    def lucky(self, unit: Unit) -> Rolled:
        face = self.dice.die(6, unit, "Roll")
        if face == 1:
            return self.then(self.lucky, unit)
        return self.then(self.strain, unit) if self.choose(unit, "Again?", (False, True)) else Rolled(face)

    def strain(self, unit):
        if unit.harm:
            raise NotAllowed("Too hurt.")
        unit.harm = 1
        return self.then(self.lucky, unit)


class Heavier(Volley):
    @rw.action
    def volley(self, unit: Unit, shots: int) -> None:
        return super().volley(unit, shots + 1)

    @rw.action
    def reroll(self) -> Rolled:
        return super().reroll()

    @rw.action
    def explode(self, total: int = 0) -> Rolled:
        rolled = super().explode(total)
        return Rolled(rolled.value)


def test_in_play_it_is_one_action():
    unit = Unit(id="u")
    Volley().using([3, 1, 6, 2, 3]).volley(unit, 3)
    assert unit.harm == 5
    assert Volley().using([1, 1, 4, 2]).twice().value == 6


def test_play_stops_with_nothing_changed():
    unit = Unit(id="u")
    with pytest.raises(TooBig, match="10,000 stages"):
        Volley().stall(unit)
    assert unit.harm == 0
    with pytest.raises(Endless):
        odds(step(Volley().stall, unit), measure="u.harm")


SLIPS = [*["only ever returned"] * 3, "own methods", "in a field", *["only ever returned"] * 2]


@pytest.mark.parametrize(("how", "says"), list(enumerate(SLIPS)))
def test_a_slip_is_named_in_play_and_in_the_odds(how, says):
    unit = Unit(id="u")
    with pytest.raises(Invalid, match=says):
        Volley().slip(unit, how)
    assert unit.harm == 0
    with pytest.raises(Invalid, match=says):
        odds(step(Volley().slip, unit, how), measure="u.harm")


def test_known_answers():
    rules, unit = Volley(), Unit(id="u")
    assert odds(step(rules.volley, unit, 20), measure="u.harm").chance(1) == 20 * Fraction(2, 9) / 3**19
    assert dict(odds(step(rules.reroll))) == dict.fromkeys(range(2, 7), Fraction(1, 5))
    assert odds(step(rules.push, unit), best="max").mean == 3 * Fraction(3, 4) ** 3
    assert dict(odds(step(rules.pack, unit), measure="u.bag").map(lambda bag: bag["loot"])) == {
        2: 0.25,
        3: 0.5,
        4: 0.25,
    }


def test_a_variant_that_returns_what_super_gives_keeps_its_stages():
    assert odds(step(Heavier().volley, Unit(id="u"), 19), measure="u.harm").chance(1) == 20 * Fraction(2, 9) / 3**19
    assert dict(odds(step(Heavier().reroll))) == dict.fromkeys(range(2, 7), Fraction(1, 5))
    assert Heavier().using([1] * 1_500 + [4]).reroll().value == 4


def test_a_rule_that_calls_itself_without_end_is_simulated():
    assert odds(step(Heavier().explode), method="auto").method == "simulate"


def test_a_loop_is_exact_though_a_stage_refuses_after_a_choice():
    lucky = step(Volley().lucky, Unit(id="u"))
    assert odds(lucky, best="max").mean == Fraction(4 + 4 + 4 + 5 + 6, 5)
    assert dict(odds(lucky, choices={"Again?": True}, measure="u.harm")) == {1: 1}


def test_endlessly_many_stages_are_simulated():
    found = odds(step(Volley().explode), method="auto")
    assert (found.method, float(found.mean)) == ("simulate", pytest.approx(3, abs=0.15))


def test_too_big_says_how_to_stage_the_rule(monkeypatch):
    monkeypatch.setitem(Budget.__init__.__kwdefaults__, "work", 50_000)
    with pytest.raises(TooBig, match=r"most paths is unstaged.*return self\.then"):
        odds(step(Volley().unstaged, Unit(id="u"), 20), measure="u.harm")


class Switching(Base):
    @rw.derived
    def armed(self, pawn: Pawn) -> bool:
        return bool(pawn.x if pawn.z else pawn.y)

    @rw.action
    def flip(self, p: Pawn) -> None:
        p.z, p.y = p.z ^ 1, 0

    @rw.action
    def arm(self, p: Pawn, staged: bool) -> Rolled:
        p.y = 1
        return self.then(self.peek, p) if staged else self.peek(p)

    def peek(self, p):
        return Rolled(int(self.armed(p)))


@pytest.mark.parametrize("staged", [False, True])
def test_a_derived_value_may_read_a_changed_field_only_in_later_states(staged):
    rules, pawn = Switching().using(records=Records()), Pawn(id="a", y=1)
    found = odds(step(rules.flip, pawn), step(rules.arm, pawn, staged), repeat=4, measure="sum(outcome.value)")
    assert dict(found) == {2: 1}


def test_a_house_rule_that_adds_a_field_keeps_the_games_stages():
    class Raiding(Volley):
        name = "raiding"

        @rw.action
        def raid(self) -> None:
            return self.then(self.arrive, (self.records.add(Unit(id="raider", name="Raider")),))

        def arrive(self, units):
            return self.then(self.damage, units[0], 2)

    with offered(Raiding) as name:
        rules = rw.load({"extends": name, "fields": {"morale": {"start": 2}}})
    assert dict(odds(step(rules.reroll))) == dict.fromkeys(range(2, 7), Fraction(1, 5))
    assert (
        odds(step(rules.raid), measure="sum(*.harm) + sum(*.morale)", sheets=[rules.sheet("unit", name="U")]).mean == 8
    )
    rules.using([1, 3]).raid()
    assert [(each.harm, each.morale) for each in rules.records.all(Unit)] == [(4, 2)]


def test_hooks_keep_the_games_stages():
    class Hooked(Volley):
        name = "hooked"

    before = [{"roll": "1d2", "as": "nerve"}, {"set": "unit.shock", "to": "nerve"}]
    after = [{"set": "unit.shock", "to": "unit.shock + unit.harm"}]
    hooks = {"before": [{"action": "volley", "steps": before}], "after": [{"action": "volley", "steps": after}]}
    with offered(Hooked) as name:
        rules = rw.load({"extends": name, "fields": {"shock": {}}} | hooks)
    harm = odds(step(Volley().volley, Unit(id="u"), 20), measure="u.harm").mean
    assert odds(step(rules.volley, rules.sheet("u"), 20), measure="u.shock").mean == harm + Fraction(3, 2)


class Packer(rw.Sheet, kw_only=True):
    bag: tuple[int, ...] = ()
    load: int = 0


class Packing(rw.Ruleset):
    name = "packing"
    kinds = (Packer,)

    @rw.action
    def pack(self, packer: Packer) -> None:
        packer.bag, packer.load = [self.dice.die(2, packer, "Pack")], 4 / 2
        return self.then(self.add_more, packer)

    def add_more(self, packer):
        packer.bag.append(len(str(packer.load)))


def test_the_next_stage_finds_a_field_just_as_it_was_written():
    rules = Packing()
    found = odds(step(rules.pack, Packer(id="p")), measure="sum(p.bag)")
    assert dict(found) == {4: Fraction(1, 2), 5: Fraction(1, 2)}
