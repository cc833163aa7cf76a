"""One handful of dice as the log keeps it, with how to ask for it and how to show it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rulewright.common.errors import Invalid
from rulewright.common.words import counted, listed

MAX_DICE = 100_000
MAX_SIDES = 1_000_000
MAX_LISTED_FACES = 10_000
"""On a die that lists its faces, in a deck, or on a die whose faces are counted."""
FACES_TOLD = 40

Reading = Literal["highest", "lowest", "total", "successes"]
"""The ways to read a pool as one number."""
Handful = tuple[Any, ...]
"""Dice and how a rule reads them, starting with its kind: `("successes", 5, 10, 7)` counts 7s and up on 5d10."""

_SIGNS = {-1: "−", 0: "0", 1: "+"}


class Alike(Struct, frozen=True, omit_defaults=True):
    """Some dice of one kind."""

    count: int
    sides: int
    first_face: int = 1
    faces: tuple[int | str, ...] = ()
    """Empty if the faces are the numbers from `first_face` up."""
    name: str = ""

    @classmethod
    def of(cls, count: int, faces: Sequence[Any], name: str = "") -> "Alike":
        if isinstance(faces, range):
            return cls(count, len(faces), faces.start)
        return cls(count, len(faces), faces=tuple(faces), name=name)

    @property
    def every_face(self) -> Sequence[Any]:
        return self.faces or range(self.first_face, self.first_face + self.sides)

    @property
    def kind(self) -> object:
        """What stays the same if a die is picked up and used for another try. A deck may change between tries."""
        return self.name or (self.sides, self.first_face, self.faces)

    def look(self, face: int | str) -> str:
        """A face as it is printed: "4", "+", "hit edge", "blank"."""
        return _SIGNS[int(face)] if self.first_face < 0 else str(face) or "blank"

    def to_json(self) -> dict[str, Any]:
        """For a keypad. `keys` gives each face to send and how it looks, unless they are just 1 to `sides`."""
        faces = dict.fromkeys(self.every_face) if self.faces or self.first_face != 1 else ()
        keys = [[face, self.look(face)] for face in faces]
        return {"count": self.count, "sides": self.sides, "name": self.name, "label": str(self), "keys": keys}

    def __str__(self) -> str:
        if self.name:
            return f"{self.count} {self.name}"
        listing = f"{{{','.join(map(str, self.faces))}}}"
        return f"{self.count}d{listing if self.faces else 'F' if self.first_face < 0 else self.sides}"


class ShownDie(NamedTuple):
    text: str
    counted: bool
    die: Alike


class Pool(Struct, omit_defaults=True):
    """One handful of dice. Those of several kinds are listed in `dice`, and `sides` is then of the first."""

    reading: Literal["highest", "lowest", "total", "successes", "total_of", "faces", "counts", "symbols", "draw"]
    count: int
    sides: int
    at_least: int
    who: str
    """The id of the sheet that rolled, or "" for the GM."""
    name: str
    purpose: str
    first_face: int = 1
    """The lowest face: 1, except on a Fate die."""
    faces: tuple[Any, ...] = ()
    """Numbers, or words for symbols and cards. Empty if only the summary is known."""
    value: int = 0
    entered: bool = False
    forced: bool = False
    dice: tuple[Alike, ...] = ()
    keep: int = 0
    """Of `faces`: how many of the highest are kept."""
    groups: tuple[tuple[int, ...], ...] = ()
    """Of `counts`: the faces in each count."""
    notation: str = ""
    uncounted: tuple[int, ...] = ()
    """Of notation: the places of the faces that were dropped or rerolled, or that missed."""
    forced_faces: tuple[Any, ...] = ()
    """What the GM has the rule read, in place of the faces."""
    unfinished: bool = False
    """The notation needs more dice, as after an explosion."""

    @property
    def kinds(self) -> tuple[Alike, ...]:
        """The dice, in the order that their faces are entered."""
        return self.dice or (Alike(self.count, self.sides, self.first_face),)

    def with_dice(self, kinds: Sequence[Alike]) -> "Pool":
        """A pool for the same purpose, of these dice, not yet rolled."""
        count, first = sum(each.count for each in kinds), kinds[0]
        return replace(self, count=count, sides=first.sides, first_face=first.first_face, dice=tuple(kinds), faces=())

    def last(self, count: int) -> "Pool":
        """The last so many of the dice, not yet rolled."""
        if not self.dice:
            return replace(self, count=count, faces=())
        kinds, skip = [], self.count - count
        for each in self.dice:
            if each.count > skip:
                kinds.append(replace(each, count=each.count - max(skip, 0)))
            skip -= each.count
        return self.with_dice(kinds)

    def for_players(self) -> "Pool":
        """Without the cards that were not drawn, which may be a secret."""
        return replace(self, sides=1, dice=(Alike.of(1, self.faces, "card"),)) if self.reading == "draw" else self

    @property
    def takes_count(self) -> bool:
        """Whether a count of successes may be entered in place of the faces."""
        return self.reading == "successes" or (self.reading in ("highest", "lowest") and self.at_least > 0)

    def read(self, faces: Sequence[Any]) -> int:
        """These faces as one number, or 0 if the rule doesn't read them as one."""
        if self.reading == "successes":
            return sum(face >= self.at_least for face in faces)
        if self.reading in ("highest", "lowest"):
            return int(max(faces) if self.reading == "highest" else min(faces))
        return sum(faces) if self.reading in ("total", "total_of") else 0

    @property
    def successes(self) -> int:
        """Of a pool that `takes_count`."""
        return self.value if self.reading == "successes" else int(self.value >= self.at_least)

    @property
    def handful(self) -> Handful:
        """What the rule asked for."""
        if self.notation:
            return "total_of", self.notation
        match self.reading:
            case "faces" | "counts":
                return self.reading, self.count, self.sides, self.keep if self.reading == "faces" else self.groups
            case "symbols":
                return self.reading, tuple((each.name, each.faces, each.count) for each in self.dice)
            case "draw":
                return self.reading, self.dice[0].faces
        return self.reading, self.count, self.sides, self.at_least

    @property
    def answer(self) -> Any:
        """What the rule was given."""
        if self.unfinished:
            raise Invalid(f"{self.label} is still being rolled. Enter the rest of its dice first.")
        faces = self.forced_faces or self.faces
        match self.reading:
            case "faces":
                return tuple(sorted(faces, reverse=True)[: self.keep])
            case "counts":
                times = Counter(faces)
                return tuple(sum(times[face] for face in group) for group in self.groups)
            case "symbols":
                return tuple(sorted(Counter(" ".join(faces).split()).items()))
            case "draw":
                return faces[0]
        return self.value

    @property
    def label(self) -> str:
        """Whose roll this is, and for what."""
        return f"{self.name}: {self.purpose}" if self.name else self.purpose

    @property
    def instruction(self) -> str:
        """What to do with real dice: "roll 2d6, keeping the higher"."""
        if self.reading == "draw":
            return "draw a card"
        dice = listed(map(str, self.kinds))
        if self.reading == "successes":
            return f"roll {dice}, counting each {self.at_least} or more"
        if self.reading in ("highest", "lowest") and self.count > 1:
            return (
                f"roll {dice}, keeping the {self.reading if self.count > 2 else self.reading.removesuffix('st') + 'r'}"
            )
        if self.reading == "faces" and self.keep < self.count:
            return f"roll {dice}, keeping the highest{f' {self.keep}' if self.keep > 1 else ''}"
        return f"roll {dice}, for {self.notation}" if self.notation not in ("", dice) else f"roll {dice}"

    def shown(self, most: int = FACES_TOLD) -> list[ShownDie]:
        """The first few dice: how each looks, and whether it counted."""
        dice = islice((each for each in self.kinds for _ in range(each.count)), most)
        return [ShownDie(die.look(face), on, die) for die, face, on in zip(dice, self.faces, self._counted())]  # noqa: B905

    @property
    def result(self) -> str:
        """What the dice came to: "12", "3 successes", "6, 5", "1 edge, 2 hit"."""
        if self.unfinished:
            return "…"
        if self.takes_count:
            kept = f"keeps the {self.value}: " if self.reading != "successes" and self.faces and not self.forced else ""
            return kept + counted(self.successes, "success", "successes")
        if self.reading == "symbols":
            return ", ".join(f"{count} {symbol}" for symbol, count in self.answer) or "nothing"
        if self.reading == "counts":
            parts = zip(self.groups, self.answer, strict=True)
            return ", ".join(f"{count} showing {_group_words(group)}" for group, count in parts if group) or "nothing"
        if self.reading == "faces":
            return _few(map(str, self.answer), self.keep)
        return str(self.answer) or "blank"

    @property
    def told(self) -> str:
        """The faces and what they came to, with those that didn't count in brackets: "6, 5, (2) → 11"."""
        faces = _few((text if on else f"({text})" for text, on, _ in self.shown()), len(self.faces))
        result = f"{self.result} (forced)" if self.forced else self.result
        if not faces:
            return f"{result} of {listed(map(str, self.kinds))}"
        needless = self.reading == "faces" and not self.forced
        return faces if needless or faces == result else f"{faces} → {result}"

    def _counted(self) -> Iterable[bool]:
        faces, places = self.faces, range(len(self.faces))
        if self.reading in ("highest", "lowest", "faces"):
            ranked = sorted(places, key=faces.__getitem__, reverse=self.reading != "lowest")
            kept = {at for at in ranked[: self.keep or 1] if not self.takes_count or faces[at] >= self.at_least}
            return map(kept.__contains__, places)
        if self.reading == "counts":
            return map(set().union(*self.groups).__contains__, faces)
        uncounted = set(self.uncounted)
        return (at not in uncounted and (self.reading != "successes" or faces[at] >= self.at_least) for at in places)


def _few(words: Iterable[str], count: int) -> str:
    more = f" and {count - FACES_TOLD:,} more" if count > FACES_TOLD else ""
    return ", ".join(islice(words, FACES_TOLD)) + more


def _group_words(faces: tuple[int, ...]) -> str:
    in_a_row = len(faces) > 2 and faces[-1] - faces[0] == len(faces) - 1
    return f"{faces[0]}–{faces[-1]}" if in_a_row else "/".join(map(str, faces))
