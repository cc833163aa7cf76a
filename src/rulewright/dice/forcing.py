"""The other ways that a GM may have a roll read, when she forces its result."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any

from msgspec.structs import replace

from rulewright.dice.pool import Pool

_STEPS = [*range(1, 200), *(2**power for power in range(8, 28))]
_MOST_FACES_TRIED = 2_000_000


def nudges(pools: Sequence[Pool]) -> Iterator[Sequence[Pool]]:
    """The pools as they are, and then with one of them read differently, the nearest readings first."""
    yield pools
    for readings in zip_longest(*map(_readings, pools)):
        for index, pool in enumerate(readings):
            if pool is not None:
                yield [*pools[:index], pool, *pools[index + 1 :]]


def _readings(pool: Pool) -> Iterator[Pool]:
    if pool.reading in ("faces", "counts", "symbols", "draw"):
        return _other_faces(pool)
    # A number may go past what the dice could show: the GM outranks them.
    values = (pool.value + sign * step for step in _STEPS for sign in (1, -1))
    return (replace(pool, value=value, forced=True) for value in values if value >= 0 or pool.reading != "successes")


def _other_faces(pool: Pool) -> Iterator[Pool]:
    """Each other answer, by turning over as few dice as will give it."""
    kept = pool.reading == "faces"
    start = pool.answer if kept else pool.forced_faces or pool.faces
    dice = [each for each in pool.kinds for _ in range(each.count)]
    seen, waiting = {pool.answer}, deque([start])

    def tries() -> Iterator[tuple[Any, ...]]:
        while waiting:
            faces = waiting.popleft()
            for at in {(dice[at].kind, face): at for at, face in enumerate(faces)}.values():  # like dice once
                others = (faces[at] + 1, faces[at] - 1) if kept else dict.fromkeys(dice[at].every_face)
                yield from ((*faces[:at], face, *faces[at + 1 :]) for face in others if face in dice[at].every_face)

    for faces in islice(tries(), _MOST_FACES_TRIED // (len(start) + 40)):
        forced = replace(pool, forced_faces=faces, forced=True)
        if (answer := forced.answer) not in seen:
            seen.add(answer)
            waiting.append(faces)
            yield forced
