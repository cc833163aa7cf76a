"""Rolls a parsed text with real dice, and shows them."""

from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

from rulewright.common.errors import TooBig
from rulewright.dice.notation import tree
from rulewright.dice.notation.tree import Node, Term
from rulewright.dice.notation.words import reading
from rulewright.dice.pool import MAX_DICE, Alike, Pool

MAX_FACES = 1_000_000
"""In one roll, with its rerolls and explosions."""
MAX_HANDFULS = 20_000
MAX_STEPS = 5_000_000
"""Dice times modifiers."""
DICE_SHOWN = 40
_LONGEST_TRAIL = 60
_ONE_BY_ONE = 20  # past this many waiting dice, their next faces are asked for together


def roll(notation: tree.Notation, fill: Callable[[Pool], object], explode_limit: int) -> tuple[int, str]:
    """The total, and a sentence that shows the dice and says how the text was read."""
    throw = Throw(partial(roll_term, fill), explode_limit)
    total = tree.evaluate(notation.root, throw.term)
    comment = f" ({notation.comment})" if notation.comment else ""
    shown = _shown(notation.root, iter(throw.hands))
    return total, f"{notation.text}{comment}: {shown} → {total}. Read as {reading(notation.root, explode_limit)}."


class Hand:
    """One term's dice. `kept` holds the places of those that still count, and `trails` how the first few came to be."""

    def __init__(self, term: Term, pool: Pool | None) -> None:
        self.term = term
        self.values = list(pool.faces if pool else ())
        self.successes = pool.value if pool and not pool.faces else None
        """Set if only the count was given, not the faces."""
        self.kept = list(range(len(self.values)))
        self.trails: dict[int, str] = {}

    def change(self, place: int, value: int, mark: str) -> None:
        if place < DICE_SHOWN:
            trail = self.trails.get(place, str(self.values[place])) + mark
            self.trails[place] = trail if len(trail) <= _LONGEST_TRAIL else "…" + trail[-_LONGEST_TRAIL:]
        self.values[place] = value

    def add(self, face: int) -> int:
        self.kept.append(len(self.values))
        self.values.append(face)
        return self.kept[-1]

    def total(self) -> int:
        if self.successes is not None:
            return self.successes
        values = map(self.values.__getitem__, self.kept)
        return sum(map(self.term.counting, values) if self.term.counting else values)

    def __str__(self) -> str:
        if self.successes is not None:
            return f"[{self.successes:,} of {self.term.count:,}]"
        kept, counting, shown = set(self.kept), self.term.counting, []
        for place, value in enumerate(self.values[:DICE_SHOWN]):
            trail = self.trails.get(place, str(value))
            hit = "*" if counting and counting(value) else ""
            shown.append(trail + hit if place in kept else f"{trail} dropped")
        if len(self.values) > DICE_SHOWN:
            shown.append(f"and {len(self.values) - DICE_SHOWN:,} more")
        return f"[{', '.join(shown)}]"


class Throw:
    """One go at a whole roll."""

    def __init__(self, dice: Callable[[Term, int, str], Pool], explode_limit: int) -> None:
        self.dice = dice
        self.explode_limit = explode_limit
        self.hands: list[Hand] = []
        self.faces = self.handfuls = self.steps = 0
        self._ready: deque[int] = deque()

    def term(self, term: Term) -> int:
        """Roll a term's dice, then apply each modifier in turn."""
        hand = Hand(term, self._handful(term, term.count, "") if term.count else None)
        self.hands.append(hand)
        for modifier in term.modifiers:
            self.steps += len(hand.kept)
            if self.steps > MAX_STEPS:
                raise TooBig("This roll has too many modifiers for so many dice. Use fewer of either.")
            if isinstance(modifier, tree.Keep):
                ranked = sorted(hand.kept, key=hand.values.__getitem__, reverse=modifier.keeps_high)
                hand.kept = sorted(ranked[: modifier.leaves(len(ranked))])
            elif isinstance(modifier, tree.Clamp):
                for place in hand.kept:
                    if (value := modifier(hand.values[place])) != hand.values[place]:
                        hand.change(place, value, f"→{value}")
            else:
                matching = [place for place in hand.kept if modifier.match(hand.values[place])]
                for done, place in enumerate(matching):
                    if isinstance(modifier, tree.Reroll):
                        self._reroll(hand, place, modifier, len(matching) - done)
                    else:
                        self._explode(hand, place, modifier, len(matching) - done)
        return hand.total()

    def _reroll(self, hand: Hand, place: int, reroll: tree.Reroll, waiting: int) -> None:
        while True:
            face = self._face(hand.term, waiting, "reroll")
            hand.change(place, face, f"→{face}")
            if reroll.once or not reroll.match(face):
                return

    def _explode(self, hand: Hand, place: int, explode: tree.Explode, waiting: int) -> None:
        for _ in range(explode.most(self.explode_limit)):
            face = self._face(hand.term, waiting, "explosion")
            if explode.compound:
                hand.change(place, hand.values[place] + face, f"!{face:+}")
            else:
                hand.change(place, hand.values[place], "!")
                place = hand.add(face)
            if not explode.match(face):
                return

    def _face(self, term: Term, waiting: int, why: str) -> int:
        """The next face. Each waiting die needs at least one, so taking that many at once wastes none."""
        if not self._ready:
            count = min(waiting, MAX_DICE) if waiting > _ONE_BY_ONE else 1
            self._ready.extend(self._handful(term, count, why).faces)
        return self._ready.popleft()

    def _handful(self, term: Term, count: int, why: str) -> Pool:
        self.faces += count
        self.handfuls += 1
        if self.faces > MAX_FACES or self.handfuls > MAX_HANDFULS:
            raise TooBig(f"{term.text} rerolls or explodes too often to finish. Narrow its test, or roll fewer dice.")
        if not why and self._ready:
            return Pool("total", count, 0, 0, "", "", "", faces=tuple(self._ready.popleft() for _ in range(count)))
        return self.dice(term, count, why)

    def supply(self, faces: tuple[int, ...]) -> None:
        self._ready.extend(faces)

    def value(self, node: Node) -> int:
        return tree.evaluate(node, self.term)

    def uncounted(self) -> list[int]:
        return []

    @property
    def work(self) -> float:
        return 5 + self.steps / 5


def roll_term(fill: Callable[[Pool], object], term: Term, count: int, why: str) -> Pool:
    pool = Pool(
        "total", count, len(term.faces), 0, "", "", f"{term.text}, {why}" if why else term.text, term.faces.start
    )
    if (at_least := term.success_on) is not None:
        pool.reading, pool.at_least = "successes", at_least
    fill(pool)
    return pool


def opening_dice(root: Node) -> list[Alike]:
    return []


def _shown(node: Node, hands: Iterator[Hand]) -> str:
    """The roll with its dice in place of each term."""
    if isinstance(node, int | Term):
        return str(node if isinstance(node, int) else next(hands))
    if isinstance(node, tree.Chain):
        return _shown(node.first, hands) + "".join(f" {sign} {_shown(each, hands)}" for sign, each in node.rest)
    inner = _shown(node.inner, hands)
    if isinstance(node, tree.Labelled):
        return f"{inner} {node.label}".rstrip()
    return f"-{inner}" if isinstance(node, tree.Negated) else f"({inner})"
