"""One term's dice while they are rolled: their values, which are kept, and how each came to be."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from rulewright.dice.notation.tree import Counting, Term

DICE_SHOWN = 40
_LONGEST_TRAIL = 60


class Remembered(dict[int, int]):
    """A function of a face, worked out once for each. Its `__getitem__` is much quicker than the function."""

    def __init__(self, function: Callable[[int], int]) -> None:
        self.function = function

    def __missing__(self, face: int) -> int:
        self[face] = self.function(face)
        return self[face]


class Hand:
    """A die is known by its place in `values`. All the faces of a roll are numbered in the order that they fell."""

    def __init__(self, term: Term, faces: Sequence[int], first: int) -> None:
        self.term = term
        self.counting: Counting | None = term.counting
        self.values = list(faces)
        self.kept: Sequence[int] = range(len(faces))
        self.successes: int | None = None
        """Set if only the count was given, not the faces."""
        self.ignored = False
        """The whole hand was dropped from a group, or lost to another."""
        self._first_faces = [range(first, first + len(faces))]
        self._rerolled: dict[int, int] = {}
        self._compounded: dict[int, list[int]] = {}
        self._trails: dict[int, str] = {}

    def clamp(self, place: int, value: int) -> None:
        self._note(place, f"→{value}")
        self.values[place] = value

    def reroll(self, place: int, faces: Sequence[int], first: int) -> None:
        if place < DICE_SHOWN:
            self._note(place, "".join(f"→{face}" for face in faces[-_LONGEST_TRAIL:]))
        self.values[place], self._rerolled[place] = faces[-1], first + len(faces) - 1
        self._compounded.pop(place, None)

    def compound(self, place: int, faces: Sequence[int], first: int) -> None:
        if place < DICE_SHOWN:
            self._note(place, "".join(f"!{face:+}" for face in faces))
        self.values[place] += sum(faces)
        self._compounded.setdefault(place, []).extend(range(first, first + len(faces)))

    def explode(self, places: list[int], faces: list[int], ends: list[int], first: int) -> None:
        """The chains of new dice join at the right. Each but the last of a chain exploded in its turn."""
        start = len(self.values)
        self.values += faces
        all_kept = len(self.kept) == start
        self.kept = range(len(self.values)) if all_kept else [*self.kept, *range(start, len(self.values))]
        self._first_faces.append(range(first, first + len(faces)))
        again = [start + at for at in range(min(len(faces), DICE_SHOWN)) if at + 1 not in ends[:DICE_SHOWN]]
        for place in places[:DICE_SHOWN] + again:
            self._note(place, "!")

    def kept_values(self) -> Iterable[int]:
        return self.values if len(self.kept) == len(self.values) else map(self.values.__getitem__, self.kept)

    def total(self) -> int:
        if self.successes is not None:
            return self.successes
        values = self.kept_values()
        return sum(map(Remembered(self.counting).__getitem__, values) if self.counting else values)

    def counted(self) -> Iterator[int]:
        """The numbers of the faces that the total came from."""
        first_faces = [face for run in self._first_faces for face in run]
        for place in () if self.ignored else self.kept:
            if not self.counting or self.counting(self.values[place]):
                yield self._rerolled.get(place, first_faces[place])
                yield from self._compounded.get(place, ())

    def __str__(self) -> str:
        if self.successes is not None:
            return f"[{self.successes:,} of {self.term.count:,}]"
        kept, shown, look = set(self.kept[:DICE_SHOWN]), [], self.term.dice(1).look
        for place, value in enumerate(self.values[:DICE_SHOWN]):
            trail = self._trails.get(place) or look(value)
            shown.append(trail + score_mark(self.counting, value) if place in kept else f"{trail} dropped")
        if len(self.values) > DICE_SHOWN:
            shown.append(f"and {len(self.values) - DICE_SHOWN:,} more")
        return f"[{', '.join(shown)}]"

    def _note(self, place: int, mark: str) -> None:
        if place < DICE_SHOWN:
            trail = self._trails.get(place, str(self.values[place])) + mark
            self._trails[place] = trail if len(trail) <= _LONGEST_TRAIL else "…" + trail[-_LONGEST_TRAIL:]


def score_mark(counting: Counting | None, value: int) -> str:
    return {1: "*", 0: "", -1: " fails"}[counting(value)] if counting else ""
