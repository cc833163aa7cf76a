"""Best play for people: what each option is worth, and each policy as a sentence, a grid or a table."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from rulewright.dice.digits import fraction_text, percent
from rulewright.dice.distribution import in_order
from rulewright.odds.results.odds import Odds
from rulewright.reports.blocks import Block, DataTable, Heading, Paragraph, PolicyGrid
from rulewright.reports.figures import yes_or_no
from rulewright.reports.numbers import number, value_text
from rulewright.reports.policy_words import DICE, heading, in_words

Rows = Sequence[Sequence[Any]]
Entry = Mapping[str, Any]
"""One item of the advice's `first` or `policy`."""


def blocks(odds: Odds, measure: str, *, fractions: bool, rows: int | None) -> Iterator[Block]:
    """A section for each question that someone is asked."""
    advice = odds.advice or {}
    asked = dict.fromkeys(
        (each["who"], each["question"]) for part in ("first", "policy") for each in advice.get(part, ())
    )
    for who, question in asked:
        first, policies = (
            [each for each in advice[part] if (each["who"], each["question"]) == (who, question)]
            for part in ("first", "policy")
        )
        yield Heading(f"{who or 'The GM'}: {question}")
        for policy in policies:
            yield from _policy(policy, rows)
        if first:
            what = f"The chance that {measure}" if yes_or_no(odds) else f"The mean of {measure}"
            yield Paragraph(f"{what} after each option at the first decision, with the best play from then on:")
            yield from _first_decision(first, odds, fractions, rows)


def _first_decision(first: Sequence[Entry], odds: Odds, fractions: bool, rows: int | None) -> Iterator[Block]:
    def text(value: Fraction | None, chance: bool) -> str:
        if value is None:
            return "endless"
        if fractions and odds.exact:
            return fraction_text(value)
        return ("" if odds.exact else "≈") + (percent(min(value, Fraction(1))) if chance else number(value))

    options = list(dict.fromkeys(it["option"] for each in first for it in each["options"]))
    names = list(dict.fromkeys(name for each in first for name in each["situation"]))
    names = [
        name for name in names if any(each["situation"].get(name) != first[0]["situation"].get(name) for each in first)
    ]
    ordered = sorted(first, key=lambda each: in_order([each["situation"].get(name) for name in names]))
    lines = []
    for each in ordered[:rows]:
        values = {it["option"]: text(it["value"], yes_or_no(odds)) for it in each["options"]}
        situation = [value_text(each["situation"].get(name)) for name in names] or ["At the start"]
        worth = (values.get(option, "—") for option in options)
        lines.append([*situation, text(each["chance"], True), *worth, value_text(each["best"])])
    headings = [heading(name, first[0]["who"]) for name in names] or ["When"]
    yield DataTable([*headings, "Comes up", *map(value_text, options), "Best"], lines)
    yield from _left_out(len(first) - len(lines))


def _policy(policy: Entry, rows: int | None) -> Iterator[Block]:
    fields, whole = _with_dice_added(policy["fields"], policy["rows"])
    sentence = None if policy["more"] else in_words(policy["who"], fields, whole, policy.get("options", ()))
    if sentence:
        yield Paragraph(sentence)
    headings = [heading(field, policy["who"]) for field in fields]
    if len(fields) == 2:
        yield _grid(headings, whole)
        yield from _left_out(policy["more"])
    elif not sentence:
        shown = sorted(whole, key=in_order)[:rows]
        yield DataTable([*headings, "Best"], [[value_text(value) for value in row] for row in shown])
        yield from _left_out(policy["more"] + len(whole) - len(shown))


def _with_dice_added(fields: Sequence[str], rows: Rows) -> tuple[Sequence[str], Rows]:
    """Where only the sum of the dice and one field matters, as with a running total, that sum replaces both."""
    if DICE not in fields:
        return fields, rows
    die = fields.index(DICE)
    for at, name in enumerate(fields):
        if at == die or not all(type(row[at]) is type(row[die]) is int for row in rows):
            continue
        others = [each for each in range(len(fields)) if each not in (at, die)]
        merged = {(*(row[each] for each in others), row[at] + row[die], row[-1]) for row in rows}
        # A few rows may agree with a sum by chance.
        if len({row[:-1] for row in merged}) == len(merged) < len(rows) / 2:
            return [*(fields[each] for each in others), f"{name} + {DICE}"], sorted(merged, key=in_order)
    return fields, rows


def _grid(fields: Sequence[str], rows: Rows) -> PolicyGrid:
    """The dice go across the page, or else the field that has more values."""
    values = [sorted({row[at] for row in rows}, key=in_order) for at in (0, 1)]
    across = fields.index(DICE) if DICE in fields else int(len(values[1]) >= len(values[0]))
    down = 1 - across
    options = {option: at for at, option in enumerate(dict.fromkeys(row[2] for row in sorted(rows, key=in_order)))}
    best = {(row[down], row[across]): options[row[2]] for row in rows}
    return PolicyGrid(
        down=fields[down],
        across=fields[across],
        rows=[value_text(value) for value in values[down]],
        columns=[value_text(value) for value in values[across]],
        options=[value_text(option) for option in options],
        cells=[[best.get((row, column)) for column in values[across]] for row in values[down]],
    )


def _left_out(count: int) -> Iterator[Block]:
    if count:
        yield Paragraph(f"Situations not shown: {count:,}.", aside=True)
