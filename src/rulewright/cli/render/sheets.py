"""Draws sheets, the party and the turn order."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rulewright.cli.render.events import MOST_POOLS, NEEDS, options_in_words
from rulewright.cli.render.output import screen_width, text
from rulewright.cli.render.tables import Row, definitions, in_a_row
from rulewright.common.columns import cells, grid, widest, wrap
from rulewright.common.words import listed
from rulewright.core.described import sheet_kinds
from rulewright.core.presentation.layout import Boxes, Meter, Part, Tags, Track, TurnOrder, Value, Values
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Sheet
from rulewright.table import SeenRequest, SeenSheet, View
from rulewright.table.visibility.seen_board import SeenBoard

SHEET_WIDTH = 76
MOST_BOXES = 40
"""A longer row is drawn as a bar with its count."""
_BAR = 20
_MARKED = "bold cyan"
_SECRET = "magenta"


def heading(view: View) -> str:
    """The campaign's title and rules."""
    choice = view.choice
    about = [view.rules.title or view.rules.name, choice.name or ("house rules" if choice.is_changed else "")]
    about.append(f"evening {view.evening}" if view.evening else "")
    return text(view.title, "bold") + text(f"  {' · '.join(filter(None, about))}", "dim")


def overview(view: View) -> Iterator[str]:
    """How everyone stands, whose turn it is, and what is waiting."""
    yield from _party(view.rules, list(view.sheets.values()))
    if view.turn_order:
        yield from ("", text(f"Round {view.turn_order.round}", "bold"), _turns(view, view.turn_order))
    if parts := view.turn_parts:
        left = listed(f"{part.label.lower()} {part.note}".strip() for part in parts if part.left)
        yield text(f"Left of this turn: {left or 'nothing'}.", "dim")
    if view.board:
        yield from ("", on_the_board(view, view.board))
    seats = [
        f"{it.name} plays {listed(view.sheets[id].label for id in it.sheets)}." for it in view.players if it.sheets
    ]
    if offered := listed(seen.label for seen in view.offered):
        seats.append(f"Playable: {offered}.")
    if seats:
        yield from ("", text(" ".join(seats), "dim"))
    secrets = [(text(seen.label), _secrets(seen)) for seen in view.sheets.values() if seen.masked]
    others = (it.text.partition(": ") for it in view.secrets if it.record.removeprefix("sheet/") not in view.sheets)
    if secrets := secrets + [(text(name), text(told, _SECRET)) for name, _, told in others]:
        yield from ("", text("* Secret from the players", f"bold {_SECRET}"), definitions(secrets, indent=2))
    if requests := [(text(it.id, "dim"), _request(it)) for it in view.requests if it.needs != "nothing"]:
        yield from ("", text("Waiting for an answer", "bold yellow"), definitions(requests, indent=2))


def on_the_board(view: View, board: SeenBoard) -> str:
    """Who stands where."""
    rows = [
        (text(view.sheets[id].label), text(f"({it.x:g}, {it.y:g})" + (f", base {it.base:g}" if it.base != 1 else "")))
        for id, it in board.tokens.items()
    ]
    title = text(f"The board, {board.width:g} by {board.height:g} inches", "bold")
    return f"{title}\n{definitions(rows, indent=2)}" if rows else title


def _secrets(seen: SeenSheet) -> str:
    lines = [f"{it.label} is {it.true}, and they see {it.seen}." for it in seen.secrets]
    return text("They don't know that it exists." if seen.secret else "\n".join(lines), _SECRET)


def _request(request: SeenRequest) -> str:
    lines = [f"{request.title} needs {NEEDS[request.needs]}.", request.prompt]
    if request.question:
        lines += [f"{pool.label}: {pool.told}" for pool in request.pools[-MOST_POOLS:]]
        lines.append(f"{request.question} ({options_in_words(request.options)})")
    return text("\n".join(filter(None, lines)))


def on_paper(rules: Ruleset, seen: SeenSheet) -> str:
    """A whole sheet, in a frame."""
    sheet = _sheet(seen)
    parts = [*rules.layout(sheet), Tags("Conditions", sheet.conditions)]
    rows: list[Row] = [(text(it.title, "bold"), _part(it)) for it in parts if not isinstance(it, Tags) or it.tags]
    for label, notes in (("Notes", sheet.notes), ("Player's notes", seen.player_notes)):
        if notes:
            rows.append((text(label, "bold"), text(notes, "italic")))
    if seen.masked:
        rows.append((text("Secret", f"bold {_SECRET}"), _secrets(seen)))
    seat = f"played by {seen.player.name}" if seen.player else "playable" if seen.playable else ""
    about = " · ".join(filter(None, [sheet.id, sheet.kind, _secrecy(seen), seat]))
    title, width = text(sheet.name, "bold") + text(f"  {about}", "dim"), min(SHEET_WIDTH, screen_width()) - len("│  │")
    return _framed(title, definitions(rows, width=width), width)


def _framed(title: str, body: str, width: int) -> str:
    """A title that the top edge can't hold goes inside."""
    side, spare = text("│", "dim"), width - cells(title) - 1
    if spare > 0 and "\n" not in title:
        top = f"{text('╭─', 'dim')} {title} {text('─' * spare + '╮', 'dim')}"
    else:
        top, body = text(f"╭─{'─' * width}─╮", "dim"), f"{title}\n{body}"
    lines = (f"{side} {line}{' ' * (width - cells(line))} {side}" for line in wrap(body, width))
    return "\n".join([top, *lines, text(f"╰─{'─' * width}─╯", "dim")])


def _sheet(seen: SeenSheet) -> Sheet:
    assert seen.sheet is not None  # the GM sees them all
    return seen.sheet


def _secrecy(seen: SeenSheet) -> str:
    return "secret" if seen.secret else "hidden" if seen.hidden else ""


def _part(part: Part) -> str:
    if isinstance(part, Values):
        return in_a_row([_value(value) for value in part.values])
    if isinstance(part, Tags):
        return text(", ".join(part.tags))
    return _bar(part.left, part.full) if isinstance(part, Meter) else _track(part)


def _value(value: Value, labelled: bool = True) -> str:
    note = text(f" ({value.note})" if value.note else "", "yellow")
    return text(f"{value.label} " if labelled else "") + text(value.value, _MARKED) + note


def _track(track: Track) -> str:
    rating = [_value(track.rating, track.rating.label != track.title)] if track.rating else []
    widest = max((len(row.label) for row in track.rows), default=0)
    labels = [text(row.label.ljust(widest + 1) if widest else "", "bold" if row.current else "") for row in track.rows]
    rows = [label + _boxes(row) for label, row in zip(labels, track.rows, strict=True)]
    return ("   " if len(rows) <= 1 else "\n").join([*rating, *rows])


def _boxes(row: Boxes) -> str:
    if row.size > MOST_BOXES:
        drawn = _bar(row.filled, row.size)
    else:
        drawn = " ".join(text("■", "yellow") if at < row.filled else text("□", "dim") for at in range(row.size))
    return "  ".join(filter(None, [drawn, text(row.note, "dim"), text("◀" if row.current else "", _MARKED)]))


def _bar(left: int, full: int) -> str:
    share = min(1, max(0, left / full)) if full > 0 else 0
    lit = round(share * _BAR)
    if 0 < share < 1:  # full or empty only when it really is
        lit = min(_BAR - 1, max(1, lit))
    colour = "green" if share > 1 / 2 else "yellow" if share > 1 / 4 else "red"
    return text("█" * lit, colour) + text("░" * (_BAR - lit), "dim") + text(f" {left:,}/{full:,}", "bold")


def _party(rules: Ruleset, sheets: Sequence[SeenSheet]) -> Iterator[str]:
    """Every sheet at a glance: a table for each kind, or a list where a table won't fit."""
    kinds = list(sheet_kinds(rules))
    everyone = [(seen, rules.glance(_sheet(seen))) for seen in sorted(sheets, key=lambda it: kinds.index(it.kind))]
    for labels, group in groupby(everyone, lambda glance: [value.label for value in glance[1]]):
        glances = list(group)
        headings = [text(label) for label in (glances[0][0].kind.capitalize(), *labels)]
        rows = [[_name(seen), *(_value(it, labelled=False) for it in values)] for seen, values in glances]
        conditions = [text(", ".join(seen.conditions), "yellow") for seen, _ in glances]
        yield ""
        if table := _table(headings, rows, conditions):
            yield table
            continue
        for (seen, values), more in zip(glances, conditions, strict=True):
            yield _name(seen)
            yield grid([[it] for it in (in_a_row(map(_value, values)), more) if it], [screen_width() - 2], indent=2)


def _table(headings: Row, rows: Sequence[Row], conditions: Sequence[str]) -> str:
    """Only the conditions may wrap. Where that isn't enough, there is no table."""
    widths, last = [*map(widest, zip(headings, *rows, strict=True))], "Conditions" if any(conditions) else ""
    room = screen_width() - sum(width + 2 for width in widths)
    if room < (len(last) if last else -2):
        return ""
    widths += [min(room, widest([last, *conditions]))] if last else []
    rule = text("─" * (sum(width + 2 for width in widths) - 2), "dim")
    body = [[*row, more] for row, more in zip(rows, conditions, strict=True)]
    return "\n".join([text(grid([[*headings, last]], widths), "dim"), rule, grid(body, widths)])


def _name(seen: SeenSheet) -> str:
    notes = ", ".join(filter(None, [seen.id if seen.id.casefold() != seen.name.casefold() else "", _secrecy(seen)]))
    name = text(" ".join(seen.name.splitlines()), "bold") + text(f" ({notes})" if notes else "", "dim")
    return name + text(" *", _SECRET) if seen.secrets else name


def _turns(view: View, order: TurnOrder) -> str:
    rows = []
    for place, turn in enumerate(order.turns, 1):
        name = text(view.sheets[turn.id].label, _MARKED if turn.current else "") + text(f"  {turn.note}", "dim")
        lead = text("▶" if turn.current else " ", _MARKED) + text(f" {place:2} ", "dim")
        rows.append(lead + ("\n" + " " * cells(lead)).join(wrap(name, screen_width() - cells(lead))))
    return "\n".join(rows)
