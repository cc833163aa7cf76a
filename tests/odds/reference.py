"""Questions answered the slow, plain way, with Python expressions in place of the engine's, and generated games."""

from collections import Counter
from fractions import Fraction
from functools import cache
from types import SimpleNamespace
from typing import Annotated

from rulewright import About, Move, NeedChoice, NeedDice, NotAllowed, Outcome, Ruleset, Sheet, action, derived
from rulewright.common.budget import Budget
from rulewright.core.records import Records
from rulewright.core.run.performing import perform
from rulewright.testing.enumeration import every_way

Small = Annotated[int, About(low=0, high=3)]


class Pawn(Sheet, kw_only=True):
    x: Small = 0
    y: Small = 0
    z: Small = 0


class Rolled(Outcome):
    value: int


class Base(Ruleset):
    kinds = (Pawn,)

    @derived
    def high(self, pawn: Pawn) -> bool:
        return pawn.y + pawn.z >= 3


def game(bodies):
    """Rules with an action `act0`, `act1`… for each list of statements, on pawns `a` and `b`."""
    lines = ["class Game(Base):"]
    for number, body in enumerate(bodies):
        lines += ["    @action", f"    def act{number}(self, p: Pawn, o: Pawn | None = None) -> Rolled:"]
        text = "\n".join(
            ["d = 0; o = o or p; roll = lambda n: self.dice.die(n, p, 'Roll') - 1", *body, "return Rolled(d)"]
        )
        lines += [f"        {line}" for line in text.splitlines()]
    names = {
        "Base": Base,
        "Pawn": Pawn,
        "Rolled": Rolled,
        "NotAllowed": NotAllowed,
        "action": action,
        "__name__": "made",
    }
    exec("\n".join(lines), names)
    return names["Game"]().using(records=Records([Pawn(id="a", name="a"), Pawn(id="b", name="b")]))


def pawns(values):
    return [Pawn(id=id, name=id, x=x, y=y, z=z) for id, (x, y, z) in zip("ab", values, strict=True)]


def holds(text, values, **names):
    """An expression's value. These are written so that Python reads them as the engine should."""
    sheets = {id: SimpleNamespace(x=x, y=y, z=z, high=y + z >= 3) for id, (x, y, z) in zip("ab", values, strict=True)}
    text = text.replace("*.x", "a.x, b.x").replace("sum(", "total(").replace("/", "//")
    return eval(text, sheets | {"total": lambda *parts: sum(parts)} | names)


def player(rules):
    @cache
    def ways(values, name, args):
        found = every_way(rules, pawns(values), Move(name, dict(args)), Budget())
        return [(tuple((it.x, it.y, it.z) for it in after), got and got.value, chance) for after, got, chance in found]

    return ways


def one_round(ways, steps, values, rounds, last):
    """Each way that a round can go: the pawns, each pawn's last outcome, the sum of the outcomes, and the chance."""
    live = Counter({(values, last, 0): Fraction(1)})
    for step in steps:
        for id in step.each or [""]:
            following = Counter()
            for (values, last, total), chance in live.items():
                for after, value, share in _step(ways, step, id, values, rounds, last[id == "b"]):
                    kept = (value, value) if not id else (value, last[1]) if id == "a" else (last[0], value)
                    following[after, kept, total + (value or 0)] += chance * share
            live = following
    return live


def _step(ways, step, id, values, rounds, last):
    names = {"rounds": rounds, "outcome": SimpleNamespace(value=last)}
    for each in step.one_of or [step]:
        if any(when and not holds(when.replace("each.", f"{id}."), values, **names) for when in (step.when, each.when)):
            continue
        if not each.action:
            break
        found = ways(values, each.action, tuple((each.args | ({"p": id} if id else {})).items()))
        if [way[1:] for way in found] != [(None, 1)]:
            return found
    return [(values, None, 1)]


def absorbed(start, moves):
    """The chance of each end, and the expected visits to each state, or None if a run can go on for ever."""
    states, exits = [start], {}
    for state in states:
        exits[state] = moves(state)
        states += [each for each in exits[state] or () if each not in states]
    states.reverse()  # from the ends backwards, which fills in far less
    rows = {state: Counter({state: Fraction(1)}) for state in states}
    given = Counter({start: Fraction(1)})
    for state in states:
        for target, chance in (exits[state] or {}).items():
            rows[target][state] -= chance
    for state in states:
        if not (pivot := rows[state][state]):
            return None
        for other, row in rows.items():
            if other != state and (factor := Fraction(row[state]) / pivot):
                given[other] -= factor * given[state]
                row.subtract({column: factor * entry for column, entry in rows[state].items() if entry})
    visits = {state: given[state] / rows[state][state] for state in states}
    return {state: visits[state] for state in states if exits[state] is None}, visits


def tree(rules, values, move, dice=(), choices=()):
    """An action as real play finds it: ("dice", branches), ("choice", key, branches) or ("end", pawns, outcome)."""
    playing = rules.using(dice, Records(pawns(values)), choices)
    try:
        outcome, _ = perform(playing, move.action, move.args)
    except NeedDice as need:
        return "dice", [tree(rules, values, move, (*dice, face), choices) for face in range(1, need.pool.sides + 1)]
    except NeedChoice as need:
        options = {each: tree(rules, values, move, dice, (*choices, each)) for each in need.choice.options}
        return "choice", (need.choice, values, dice), options
    except NotAllowed:
        return "end", values, 0
    return "end", tuple((it.x, it.y, it.z) for it in playing.records.held.values()), outcome.value
