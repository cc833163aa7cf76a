"""Draws sheets, the party and the turn order."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from rulewright.cli.typeset import Body, Row, fit, flow, padded, text, titled, width
from rulewright.core.layout import Boxes, Meter, Part, Tags, Track, TurnOrder, Value, Values
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Sheet

SHEET_WIDTH = 76
MOST_BOXES = 40
"""A longer row is drawn as a bar with its count."""
_BAR = 20

_faint = partial(text, dim=True)
_marked = partial(text, fg="cyan", bold=True)


def on_paper(rules: Ruleset, sheet: Sheet, hidden: bool, room: int) -> Iterator[str]:
    """A whole sheet, in a frame."""
    parts = [part for part in (*rules.layout(sheet), Tags("Conditions", sheet.conditions)) if _has_content(part)]
    rows: list[Row] = [(text(part.title, bold=True), _part(part)) for part in parts]
    if sheet.notes:
        rows.append((text("Notes", bold=True), text(sheet.notes, italic=True)))
    inside = min(room, SHEET_WIDTH) - len("|  |")
    about = _faint(" · ".join([sheet.id, sheet.kind, *["hidden"] * hidden]))
    title, *more = fit(f"{text(sheet.name, bold=True)}  {about}", inside - 2)
    yield f"{_faint('╭─')} {title} {_faint('─' * (inside - width(title) - 1) + '╮')}"
    for line in (*more, *titled(rows, inside)):
        yield f"{_faint('│')} {padded(line, inside)} {_faint('│')}"
    yield _faint(f"╰{'─' * (inside + 2)}╯")


def _has_content(part: Part) -> bool:
    return not isinstance(part, Tags) or bool(part.tags)


def _part(part: Part) -> Body:
    if isinstance(part, Values):
        return flow([_value(value) for value in part.values])
    if isinstance(part, Tags):
        return text(", ".join(part.tags))
    if isinstance(part, Meter):
        return _bar(part.left, part.full)
    return _track(part)


def _value(value: Value, labelled: bool = True) -> str:
    note = text(f" ({value.note})" if value.note else "", fg="yellow")
    return text(f"{value.label} " if labelled else "") + _marked(value.value) + note


def _track(track: Track) -> Body:
    rating = [_value(track.rating, track.rating.label != track.title)] if track.rating else []
    labels = [text(row.label, bold=row.current) for row in track.rows]
    widest = max(map(width, labels), default=0)
    rows = [padded(label, widest + bool(widest)) + _boxes(row) for label, row in zip(labels, track.rows, strict=True)]
    return flow([*rating, *rows]) if len(rows) <= 1 else "\n".join([*rating, *rows])


def _boxes(row: Boxes) -> str:
    if row.size > MOST_BOXES:
        drawn = _bar(row.filled, row.size)
    else:
        drawn = " ".join(text("■", fg="yellow") if index < row.filled else _faint("□") for index in range(row.size))
    return "  ".join(filter(None, [drawn, _faint(row.note), _marked("◀" * row.current)]))


def _bar(left: int, full: int) -> str:
    share = min(1, max(0, left / full)) if full > 0 else 0
    lit = min(_BAR - (share < 1), max(share > 0, round(share * _BAR)))  # full or empty only when it really is
    colour = "green" if share > 1 / 2 else "yellow" if share > 1 / 4 else "red"
    return text("█" * lit, fg=colour) + _faint("░" * (_BAR - lit)) + text(f" {left:,}/{full:,}", bold=True)


def party(rules: Ruleset, sheets: Sequence[Sheet], hidden: Sequence[str], room: int) -> Iterator[str]:
    """Every sheet at a glance: a table for each kind, or a list where a table won't fit."""
    kinds = list(rules.sheet_kinds())
    everyone = [(sheet, rules.glance(sheet)) for sheet in sorted(sheets, key=lambda it: kinds.index(it.kind))]
    for labels, group in groupby(everyone, lambda glance: [value.label for value in glance[1]]):
        glances = list(group)
        any_conditions = any(sheet.conditions for sheet, _ in glances)
        heading = [glances[0][0].kind.capitalize(), *labels, "Conditions" * any_conditions]
        rows = [
            [_name(sheet, hidden), *(_value(value, labelled=False) for value in values), _conditions(sheet)]
            for sheet, values in glances
        ]
        yield ""
        if table := _table([_faint(each) for each in heading], rows, room):
            yield from table
            continue
        for sheet, values in glances:
            yield from fit(_name(sheet, hidden), room)
            yield from fit(flow([*map(_value, values), _conditions(sheet)]), room, indent=2)


def _table(heading: Sequence[str], rows: Sequence[Sequence[str]], room: int) -> list[str]:
    """Only the last column may wrap. Where that isn't enough, there is no table."""
    *widths, last = (max(map(width, column)) + 2 for column in zip(heading, *rows, strict=True))
    margin = sum(widths)
    if margin + width(heading[-1]) > room or any("\n" in cell for row in rows for cell in row[:-1]):
        return []
    lines = []
    for *cells, end in (heading, *rows):
        first, *more = fit(end, room, margin)
        lines += ["".join(map(padded, cells, widths)) + first[margin:], *more]
    return [lines[0], _faint("─" * min(room, margin + (last if heading[-1] else 0) - 2)), *lines[1:]]


def _name(sheet: Sheet, hidden: Sequence[str]) -> str:
    notes = [sheet.id] * (sheet.id.casefold() != sheet.name.casefold()) + ["hidden"] * (sheet.id in hidden)
    return text(sheet.name, bold=True) + _faint(f" ({', '.join(notes)})" if notes else "")


def _conditions(sheet: Sheet) -> str:
    return text(", ".join(sheet.conditions), fg="yellow")


def order_list(rules: Ruleset, order: TurnOrder, room: int) -> Iterator[str]:
    """Whose turn it is, and who follows."""
    yield text(f"Round {order.round}", bold=True)
    for place, turn in enumerate(order.turns, 1):
        sheet = rules.records.find(Sheet, turn.id)
        name = (_marked if turn.current else text)(sheet.name if sheet else turn.id)
        start = f"{_marked('▶') if turn.current else ' '} {_faint(f'{place:2}')} "
        first, *more = fit(f"{name}  {_faint(turn.note)}", room, width(start))
        yield from [start + first.lstrip(" "), *more]
