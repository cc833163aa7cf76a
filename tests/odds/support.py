"""A slow, plain way to the same answers: real play on every face of every die. And a game that tempts the engine."""

from collections import Counter
from fractions import Fraction
from typing import Annotated

from rulewright import About, NeedDice, NewId, NotAllowed, Outcome, Ruleset, Sheet, action, derived
from rulewright.core.records import Records
from rulewright.core.run.performing import perform
from rulewright.core.sheet_data import read_sheet, values_of


def step(action, *, when=None, **args):
    return {"action": action, "args": args} | ({"when": when} if when else {})


def seated(rules, sheets):
    return rules.using(records=Records(read_sheet(rules, id, data) for id, data in sheets.items()))


def chances(reply):
    return {tuple(v) if isinstance(v, list) else v: Fraction(chance) for v, chance in reply["distribution"]}


def every_face(rules, records, step, faces=(), chance=Fraction(1)):
    """Each way that a step can go: the records after it, its outcome (None if refused), and the chance."""
    playing = rules.using(faces, Records(record.__copy__() for record in records))
    try:
        outcome, _ = perform(playing, step["action"], step["args"])
    except NeedDice as need:
        for face in range(1, need.pool.sides + 1):
            yield from every_face(rules, records, step, (*faces, face), chance / need.pool.sides)
    except NotAllowed:
        yield records, None, chance
    else:
        yield list(playing.records.held.values()), outcome, chance


def brute_force(rules, steps, repeat, measure, until=lambda sheets: False):
    """The distribution of `measure(sheets, last outcome)`, and the mean rounds. Sheets are dicts of their values."""

    def shown(records):
        playing = rules.using(records=Records(records))
        return {record.id: values_of(playing, record) for record in records}

    live, found, rounds = [(list(rules.records.held.values()), None, Fraction(1))], Counter(), 0
    for round in range(repeat + 1):
        going = []
        for records, outcome, chance in live:
            if round == repeat or until(shown(records)):
                found[measure(shown(records), outcome)] += chance
            else:
                going.append((records, outcome, chance))
                rounds += chance
        for each in steps:
            merged = {}
            for records, _, chance in going:
                for after, outcome, share in every_face(rules, records, each):
                    key = repr((after, outcome if round == repeat - 1 and each is steps[-1] else None))
                    merged.setdefault(key, [after, outcome, 0])[2] += chance * share
            going = list(merged.values())
        live = going
    return dict(found), rounds


class Pawn(Sheet, kw_only=True):
    x: Annotated[int, About(low=0, high=60)] = 0
    y: Annotated[int, About(low=0, high=60)] = 0
    coins: Annotated[int, About(low=0, high=4)] = 0
    bag: tuple[int, ...] = ()
    tags: dict[str, int] = {}  # noqa: RUF012 - msgspec copies it
    lucky: bool = False
    friend: str = ""


class Result(Outcome):
    value: int


class Tricky(Ruleset):
    name = "tricky"
    kinds = (Pawn,)

    @derived
    def rich(self, pawn: Pawn) -> bool:
        return pawn.coins >= 2

    @derived
    def backing(self, pawn: Pawn) -> int:
        return pawn.coins + (self.records.get(Pawn, pawn.friend).coins if pawn.friend else 0)

    @action
    def earn(self, pawn: Pawn) -> Result:
        """Can be refused, on only some faces."""
        pawn.coins += (gain := self.dice.die(3, pawn, "Earn") - 1)
        if pawn.coins > 4:
            raise NotAllowed("The purse is full.")
        return Result(gain)

    @action
    def boast(self, pawn: Pawn) -> Result:
        pawn.x += self.dice.highest(1 + self.rich(pawn), 2, pawn, "Boast")
        return Result(pawn.x)

    @action
    def borrow(self, pawn: Pawn) -> Result:
        pawn.y = self.backing(pawn)
        return Result(0)

    @action
    def copy(self, pawn: Pawn, other: Pawn) -> Result:
        other.coins = pawn.coins
        return Result(pawn.x)

    @action
    def look_up(self, pawn: Pawn) -> Result:
        pawn.lucky = getattr(pawn, "coins", 0) in {1, 3} or isinstance(pawn.bag, list)
        return Result({2: 7}.get(pawn.x, 0))

    @action
    def reset_and_ask(self, pawn: Pawn) -> Result:
        pawn.coins = self.dice.lowest(2, 3, pawn, "Reset")
        return Result(int(self.rich(pawn)))

    @action
    def stash(self, pawn: Pawn) -> Result:
        pawn.bag = [*pawn.bag[-1:], self.dice.total(2, 2, pawn, "Stash")]
        pawn.tags = {"size": len(pawn.bag)}
        return Result(sum(pawn.bag))

    @action
    def refuse_late(self, pawn: Pawn) -> Result:
        pawn.y += 1
        if self.dice.successes(2, 3, 3, pawn, "Dare") > pawn.lucky:
            raise NotAllowed("Too daring.")
        return self.earn(pawn)

    @action
    def tax(self, pawn: Pawn) -> Result:
        """Falls on whoever is newest."""
        self.records.all(Pawn)[-1].coins //= 2
        return Result(len(self.records.all(Pawn)))

    @action
    def recruit(self, pawn: Pawn, new: NewId = "c") -> Result:
        if self.records.find(Pawn, new):
            self.remove(self.records.get(Pawn, new))
        elif self.dice.die(2, pawn, "Recruit") == 1:
            self.records.add(Pawn(id=new, coins=pawn.coins))
        return Result(0)

    @action
    def wander(self, pawn: Pawn) -> None:
        """A step in any direction, though never below 0."""
        dx, dy = [(1, 0), (-1, 0), (0, 1), (0, -1)][self.dice.die(4, pawn, "Wander") - 1]
        pawn.x, pawn.y = max(0, pawn.x + dx), max(0, pawn.y + dy)

    @action
    def explode(self, pawn: Pawn) -> Result:
        rolls = 1
        while self.dice.die(2, pawn, "Again") == 1:
            rolls += 1
        return Result(rolls)
