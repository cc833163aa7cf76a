"""Covers the situations where one option is best with a few boxes, each of which is a clause of a sentence.

A box is a range of values for each field. Boxes are grown greedily, so a cover is true, though not always the shortest.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

MOST_CLAUSES = 4

Situation = tuple[Any, ...]
Box = dict[int, set[Any]]
"""The values allowed for each field, by its position. A field that is left out may be anything."""


def cover(option: Any, best: dict[Situation, Any], values: Sequence[Sequence[Any]]) -> list[Box]:
    """Boxes that together hold just the situations where this option is best. It gives up past `MOST_CLAUSES`."""
    left = [situation for situation in best if best[situation] == option]
    others = [situation for situation in best if best[situation] != option]
    boxes: list[Box] = []
    while left and len(boxes) <= MOST_CLAUSES:
        tries = [(box, [each for each in left if _holds(box, each)]) for box in _grown(left[0], others, values)]
        box, covered = max(tries, key=lambda pair: (len(pair[1]), -len(pair[0])))
        boxes.append({at: _tightened(box[at], {each[at] for each in covered}) for at in box})
        left = [each for each in left if not _holds(box, each)]
    return boxes


def _grown(seed: Situation, others: Sequence[Situation], values: Sequence[Sequence[Any]]) -> Iterator[Box]:
    """Boxes around one situation, widened a field at a time until they would take in another option's."""
    positions = list(range(len(seed)))
    for start in positions:
        box: Box = {at: {value} for at, value in enumerate(seed)}
        for at in positions[start:] + positions[:start]:
            del box[at]
            if blocked := {other[at] for other in others if _holds(box, other)}:
                box[at] = _widened(seed[at], values[at], blocked)
        yield box


def _widened(value: Any, values: Sequence[Any], blocked: set[Any]) -> set[Any]:
    """Numbers widen to a range, and words to any that are free."""
    if not all_numbers(values):
        return set(values) - blocked
    at = values.index(value)
    return {each for way in (values[at:], values[at::-1]) for each in takewhile(lambda it: it not in blocked, way)}


def _tightened(allowed: set[Any], needed: set[Any]) -> set[Any]:
    if not all_numbers(list(allowed)):
        return needed
    low, high = min(needed), max(needed)
    return {value for value in allowed if low <= value <= high}


def _holds(box: Box, situation: Situation) -> bool:
    return all(situation[at] in allowed for at, allowed in box.items())


def all_numbers(values: Sequence[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)
