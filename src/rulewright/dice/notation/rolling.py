"""Rolls a parsed text with real dice, and shows them."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress, pairwise
from math import inf

from rulewright.common.errors import TooBig
from rulewright.dice.notation import tree
from rulewright.dice.notation.rolled_dice import DICE_SHOWN, Hand, Remembered, score_mark
from rulewright.dice.notation.tree import Node, Term
from rulewright.dice.notation.words import reading
from rulewright.dice.pool import MAX_DICE, Alike, Pool

MAX_FACES = 1_000_000
"""In one roll, with its rerolls and explosions."""
MAX_HANDFULS = 20_000
MAX_STEPS = 5_000_000
"""Dice times modifiers."""
MAX_PARTS = 500_000
"""Terms and numbers, each as often as it is repeated."""
QUICK_WORK = 100_000
"""For a roll that must not hold up a table, in units of about a microsecond."""

_ONE_BY_ONE = 20  # past this many waiting dice, their next faces are asked for together
_MOST_MARKED = 10_000  # faces in a roll whose pools say which counted
_LONGEST_SHOWN = 10_000

RollDice = Callable[[Term, int, str], Pool]
"""Rolls so many of a term's dice, for a reason such as "explosion", or "" for its first."""


def roll(notation: tree.Notation, fill: Callable[[Pool], object], explode_limit: int, quick: bool) -> tuple[int, str]:
    """The total, and a sentence that shows the dice and says how the text was read."""
    throw = Throw(partial(roll_term, fill), explode_limit, QUICK_WORK if quick else inf)
    total = throw.value(notation.root)
    uncounted, first = set(throw.uncounted()), 0
    for pool in throw.pools if uncounted else ():
        pool.uncounted = tuple(at for at in range(len(pool.faces)) if first + at in uncounted)
        first += len(pool.faces)
    comment = f" ({notation.comment})" if notation.comment else ""
    shown = "".join(map(str, throw.shown[:_LONGEST_SHOWN]))
    shown = shown if len(shown) <= _LONGEST_SHOWN else shown[:_LONGEST_SHOWN] + "…"
    return total, f"{notation.text}{comment}: {shown} → {total}. Read as {reading(notation.root, explode_limit)}."


def roll_term(fill: Callable[[Pool], object], term: Term, count: int, why: str) -> Pool:
    """One pool of a free roll."""
    dice = term.dice(count)
    pool = Pool("total", count, dice.sides, 0, "", "", f"{term.text}, {why}" if why else term.text, dice.first_face)
    if dice.faces:
        pool.dice = (dice,)
    if (at_least := term.success_on) is not None:
        pool.reading, pool.at_least = "successes", at_least
    fill(pool)
    return pool


def opening_dice(root: Node) -> list[Alike]:
    """The dice that a roll starts with, up to the first whose faces decide what is rolled next."""
    found: list[Alike] = []

    def is_plain(node: Node) -> bool:
        if isinstance(node, tree.If) or (isinstance(node, Term | tree.RollGroup) and node.unknowns):
            all(map(is_plain, [node.test] if isinstance(node, tree.If) else node.unknowns))
            return False
        if isinstance(node, Term):
            found.extend([node.dice(node.count)] if node.count else [])
            return not any(isinstance(each, tree.Reroll | tree.Explode) for each in node.modifiers)
        start, plain = len(found), all(map(is_plain, tree.parts(node)))
        if isinstance(node, tree.RollGroup) and (plain or not node.copies):
            found[start:] = found[start:] * node.copies
        return plain

    is_plain(root)
    return found


class Throw:
    """One go at a whole roll."""

    def __init__(self, roll_dice: RollDice, explode_limit: int, most_work: float = inf) -> None:
        self.roll_dice, self.explode_limit, self.most_work = roll_dice, explode_limit, most_work
        self.pools: list[Pool] = []
        self.shown: list[object] = []
        """The roll with its dice in place of each term, in pieces."""
        self.work = 0.0
        self._hands: list[Hand] = []
        self._names: dict[str, int] = {}
        self._supplied: Sequence[int] = ()
        self._fallen = self._faces = self._steps = self._parts = 0

    def supply(self, faces: Sequence[int]) -> None:
        """Give the faces of the `opening_dice`."""
        self._supplied = faces

    def uncounted(self) -> list[int]:
        """The faces that the total did not come from, numbered in the order that they fell."""
        if self._fallen > _MOST_MARKED:
            return []
        counted = {face for hand in self._hands for face in hand.counted()}
        return [face for face in range(self._fallen) if face not in counted]

    def value(self, node: Node) -> int:
        """Roll a part, from left to right."""
        show = self.shown.append
        self._parts += 1
        self._pay(3)
        match node:
            case int():
                show(node)
                return node
            case Term():
                return self._hand(node).total()
            case tree.RollGroup():
                group = self._settled(node)
                return self._pooled(group) if group.of_dice else self._group(group)
            case tree.Chain():
                value = self.value(node.first)
                for sign, operand in node.rest:
                    show(f" {sign.replace('<>', '!=')} ")
                    value = int(tree.OPERATORS[sign](value, self.value(operand)))
            case tree.FunctionCall():
                value = self._call(node)
            case tree.If():
                show("if(")
                passed = self.value(node.test)
                show(", " if passed else ", …, ")
                value = self.value(node.then if passed else node.otherwise)
                show(", …)" if passed else ")")
            case tree.Let():
                show(f"let {node.name} = ")
                outer, self._names = self._names, self._names | {node.name: self.value(node.value)}
                show("; ")
                value, self._names = self.value(node.body), outer
            case tree.Name():
                value = self._names[node.name]
                show(f"{value} {node.name}")
            case tree.Labelled():
                value = self.value(node.inner)
                show(f" {node.label}".rstrip())
            case tree.Negated():
                show("-")
                value = -self.value(node.inner)
            case tree.Bracketed():
                show("(")
                value = self.value(node.inner)
                show(")")
        return value

    def _settled(self, node: tree.Modified) -> tree.Modified:
        """Roll a count or sides first. They are shown only if they took dice."""
        values = []
        for unknown in node.unknowns:
            shown, hands = len(self.shown), len(self._hands)
            values.append(self.value(unknown))
            if len(self._hands) > hands:
                self.shown.append(" then ")
            else:
                del self.shown[shown:]
        if values:
            self._pay(20 + 10 * len(node.modifiers))
        return tree.settled(node, values) if values else node

    def _items(self, items: Sequence[Node]) -> list[tuple[int, list[object], list[Hand]]]:
        """Each item's total, how it is shown, and its hands."""
        rolled = []
        for item in items:
            shown, hands = len(self.shown), len(self._hands)
            rolled.append((self.value(item), self.shown[shown:], self._hands[hands:]))
            del self.shown[shown:]
        return rolled

    def _call(self, call: tree.FunctionCall) -> int:
        rolled = self._items(call.parts)
        totals = [total for total, _, _ in rolled]
        value = tree.FUNCTIONS[call.function](*totals)
        chosen = 0 if call.function == "abs" else totals.index(value)
        for place, (_, shown, hands) in enumerate(rolled):
            self.shown += [", " if place else f"{call.function}(", *shown]
            for hand in hands if place != chosen else ():
                hand.ignored = True
        self.shown.append(")")
        return value

    def _group(self, group: tree.RollGroup) -> int:
        rolled = self._items(group.items * group.copies)
        totals = [total for total, _, _ in rolled]
        kept, counting = set(self._keep(group.modifiers, totals)), group.counting
        self.shown.append("{")
        for place, (total, shown, hands) in enumerate(rolled):
            for hand in hands if place not in kept or (counting and not counting(total)) else ():
                hand.ignored = True
            if place < DICE_SHOWN:
                alone = len(shown) == 1 and (not hands or hands[0].values == [total])
                mark = score_mark(counting, total) if place in kept else " dropped"
                self.shown += [", " if place else "", *shown, "" if alone else f" = {total}", mark]
        self.shown.append(f", and {len(rolled) - DICE_SHOWN:,} more}}" if len(rolled) > DICE_SHOWN else "}")
        return sum((counting or int)(totals[place]) for place in kept)

    def _pooled(self, group: tree.RollGroup) -> int:
        hands: list[Hand] = []
        for term in group.items:
            assert isinstance(term, Term)
            self.shown.append(" + " if hands else "{")
            hands.append(self._hand(term))
        self.shown.append("}")
        dice = [(hand, place) for hand in hands for place in hand.kept]
        self._pay(len(dice) / 2)
        kept: dict[Hand, list[int]] = {hand: [] for hand in hands}
        for at in self._keep(group.modifiers, [hand.values[place] for hand, place in dice]):
            kept[dice[at][0]].append(dice[at][1])
        for hand, places in kept.items():
            hand.kept, hand.counting = places, group.counting
        return sum(hand.total() for hand in hands)

    def _keep(self, keeps: Sequence[tree.Keep], values: list[int]) -> Sequence[int]:
        kept: Sequence[int] = range(len(values))
        for keep in keeps:
            self._step(len(kept), 0.4)
            kept = keep.among(kept, values)
        return kept

    def _hand(self, term: Term) -> Hand:
        """Roll a term's dice, then apply each modifier in turn."""
        term, first = self._settled(term), self._fallen
        pool = self._roll(term, term.count, "") if term.count and first >= len(self._supplied) else None
        hand = Hand(term, pool.faces if pool else self._supplied[first : first + term.count], first)
        self._fallen = first + len(hand.values)
        if pool and not pool.faces:
            hand.successes = pool.value
        self._hands.append(hand)
        self.shown.append(hand)
        for modifier in term.modifiers:
            self._step(len(hand.kept), 0.4 if isinstance(modifier, tree.Keep | tree.Clamp) else 0.1)
            if isinstance(modifier, tree.Keep):
                hand.kept = modifier.among(hand.kept, hand.values)
            elif isinstance(modifier, tree.Clamp):
                clamped = Remembered(modifier)
                for place in hand.kept:
                    if (value := clamped[hand.values[place]]) != hand.values[place]:
                        hand.clamp(place, value)
                self._pay(len(clamped))
            else:
                self._roll_again(hand, modifier)
        self._pay(min(len(hand.kept), len(term.faces)) if term.counting else 0)
        return hand

    def _roll_again(self, hand: Hand, modifier: tree.Reroll | tree.Explode) -> None:
        matches, first = Remembered(modifier.match), self._fallen
        places = list(compress(hand.kept, map(matches.__getitem__, hand.kept_values())))
        faces, ends = self._chains(hand.term, len(places), modifier, matches)
        if isinstance(modifier, tree.Explode) and not modifier.compound:
            hand.explode(places[: len(ends)], faces, ends, first)
            return
        self._pay(len(ends))
        change = hand.reroll if isinstance(modifier, tree.Reroll) else hand.compound
        for place, (start, end) in zip(places, pairwise([0, *ends]), strict=False):
            change(place, faces[start:end], first + start)

    def _chains(
        self, term: Term, waiting: int, modifier: tree.Reroll | tree.Explode, matches: Remembered
    ) -> tuple[list[int], list[int]]:
        """New faces for each waiting die in turn, until one doesn't match or it has the most, and where each ends."""
        if isinstance(modifier, tree.Reroll):
            why, most = "reroll", 1 if modifier.once else MAX_FACES
        else:
            why, most = "explosion", modifier.most(self.explode_limit)
        faces: list[int] = []
        ends: list[int] = []
        matched, end, tested = bytearray(), 0, 0
        while True:
            self._pay((len(matches) - tested) * len(modifier.match.tests))
            left, tested = waiting - len(ends), len(matches)
            if not (left and most):
                return faces, ends
            # Each waiting die needs at least one face, so taking that many at once wastes none.
            new = self._roll(term, min(left, MAX_DICE) if left > _ONE_BY_ONE else 1, why).faces
            self._fallen += len(new)
            faces += new
            matched += bytes(map(matches.__getitem__, new))
            while (following := matched.find(0, end, end + most) + 1 or end + most) <= len(faces):
                ends.append(end := following)

    def _roll(self, term: Term, count: int, why: str) -> Pool:
        self._faces += count
        if self._faces > MAX_FACES or len(self.pools) >= MAX_HANDFULS:
            if not why:
                raise TooBig(f"This roll repeats {term.text} too often to finish. Repeat less, or roll fewer dice.")
            raise TooBig(f"{term.text} rerolls or explodes too often to finish. Narrow its test, or roll fewer dice.")
        self._pay(20 + count * (0.15 if len(term.faces) < 128 else 0.3))
        self.pools.append(self.roll_dice(term, count, why))
        return self.pools[-1]

    def _step(self, dice: int, work_each: float) -> None:
        self._steps += dice
        if self._steps > MAX_STEPS:
            raise TooBig("This roll has too many modifiers for so many dice. Use fewer of either.")
        self._pay(5 + dice * work_each)

    def _pay(self, work: float) -> None:
        self.work += work
        if self._parts > MAX_PARTS:
            raise TooBig(f"With its repeats, this roll has over {MAX_PARTS:,} parts. Repeat less.")
        if self.work > self.most_work:
            raise TooBig("This roll would keep the table waiting. Roll fewer dice, or reroll and explode less often.")
