"""A policy as a sentence, such as "Reroll on 1 to 3; with 2 Luck, on 4 too. Otherwise keep."

Each clause is a box: a range of values for each field, holding only situations with one best option. Boxes are
grown greedily until they cover that option, so the sentence is always true, though not always the shortest.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from rulewright.common.words import listed, titled
from rulewright.dice.distribution import in_order
from rulewright.reports.numbers import value_text

DICE = "dice"
MOST_CLAUSES = 4
MOST_FIELDS = 5

Situation = tuple[Any, ...]
Box = dict[int, set[Any]]
"""The values allowed for each field, by its position. A field that is left out may be anything."""


def in_words(
    who: str | None, fields: Sequence[str], rows: Sequence[Sequence[Any]], offered: Sequence[Any]
) -> str | None:
    """None if it would take more than a few clauses. Each row is a value for each field, and then the option."""
    best = {tuple(row[:-1]): row[-1] for row in sorted(rows, key=in_order)}
    options = [option for option in dict.fromkeys([*offered, *best.values()]) if option in best.values()]
    if len(options) == 1:
        return f"Always {_doing(options[0])}."
    if not options or len(fields) > MOST_FIELDS or len(options) > MOST_CLAUSES + 1:
        return None
    values = [sorted({situation[at] for situation in best}, key=in_order) for at in range(len(fields))]
    covers = {option: _cover(option, best, values) for option in options}
    otherwise = max(options, key=lambda option: len(covers[option]))  # of equals, the first on offer
    del covers[otherwise]
    if sum(map(len, covers.values())) > MOST_CLAUSES:
        return None
    sentences = []
    for option, boxes in covers.items():
        first, *more = (_conditions(box, who, fields, values) for box in boxes)
        clauses = [" ".join(filter(None, [_doing(option), *first]))]
        clauses += [f"{state}, {dice} too" if dice and state else f"or {dice or state}" for dice, state in more]
        sentences.append("; ".join(clauses))
    return " ".join(f"{each[0].upper()}{each[1:]}." for each in [*sentences, f"otherwise {_doing(otherwise)}"])


def heading(field: str, who: str | None) -> str:
    """A field over a column. The chooser's own go by their names on her sheet."""
    owner, _, name = field.rpartition(".")
    if owner and owner == who and name.isidentifier():
        return titled(name)
    return "rounds played" if field == "rounds" else field


def _cover(option: Any, best: dict[Situation, Any], values: Sequence[Sequence[Any]]) -> list[Box]:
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
    if not _numbers(values):
        return set(values) - blocked
    at = values.index(value)
    return {each for way in (values[at:], values[at::-1]) for each in takewhile(lambda it: it not in blocked, way)}


def _tightened(allowed: set[Any], needed: set[Any]) -> set[Any]:
    if not _numbers(list(allowed)):
        return needed
    low, high = min(needed), max(needed)
    return {value for value in allowed if low <= value <= high}


def _holds(box: Box, situation: Situation) -> bool:
    return all(situation[at] in allowed for at, allowed in box.items())


def _conditions(box: Box, who: str | None, fields: Sequence[str], values: Sequence[Sequence[Any]]) -> tuple[str, str]:
    """What a box asks of the dice, and of the sheets."""
    dice, state = "", list[str]()
    for at in sorted(box):
        owner, _, name = fields[at].rpartition(".")
        span = _span(sorted(box[at], key=in_order), values[at], open_ends=fields[at] != DICE)
        if fields[at] == DICE:
            dice = f"on {span}"
        elif fields[at] == "rounds":
            state.append(f"{span.replace('less', 'fewer')} {'round' if span == '1' else 'rounds'} played")
        elif owner and owner == who and name.isidentifier() and _numbers(values[at]):
            state.insert(0, f"{span} {titled(name)}")
        else:
            state.append(f"{fields[at]} {'at' if _numbers(values[at]) else 'as'} {span}")
    return dice, f"with {listed(state)}" if state else ""


def _span(chosen: Sequence[Any], values: Sequence[Any], *, open_ends: bool) -> str:
    if len(chosen) == 1 or not _numbers(values):
        return listed((f"({value_text(it)})" if isinstance(it, tuple) else value_text(it) for it in chosen), "or")
    if open_ends and chosen[0] == values[0]:
        return f"{chosen[-1]} or less"
    if open_ends and chosen[-1] == values[-1]:
        return f"{chosen[0]} or more"
    return f"{chosen[0]} {'or' if chosen[-1] - chosen[0] == 1 else 'to'} {chosen[-1]}"


def _doing(option: Any) -> str:
    if isinstance(option, str):
        return "do nothing" if option == "nothing" else option
    return f"{'say' if isinstance(option, bool) else 'choose'} {value_text(option)}"


def _numbers(values: Sequence[Any]) -> bool:
    return all(type(value) in (int, float) for value in values)
