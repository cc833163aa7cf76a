"""Best play as a report: the opening move, a rule in words, what each option is worth, and a grid or a table."""

from collections.abc import Iterator
from fractions import Fraction
from math import inf
from typing import Any

from rulewright.dice.digits import fraction_text, percent
from rulewright.dice.distribution import in_order
from rulewright.odds.results.odds import Odds
from rulewright.reports.advice.boxes import all_numbers
from rulewright.reports.advice.sentences import DICE, Advice
from rulewright.reports.blocks import Block, DataTable, Heading, Paragraph, PolicyGrid
from rulewright.reports.figures import yes_or_no
from rulewright.reports.numbers import number

MOST_OPENINGS = 20
MOST_COLUMNS = 12
"""With more options than this in all, only the best two of each situation are shown."""


def blocks(odds: Odds, measure: str, *, fractions: bool, rows: int | None, the_rest: str) -> Iterator[Block]:
    """A section for each question that someone is asked. `the_rest` says how to get the situations not shown."""

    def text(value: Fraction | None, chance: bool = yes_or_no(odds)) -> str:
        if value is None:
            return "endless"
        if fractions and odds.exact:
            return fraction_text(value)
        return ("" if odds.exact else "≈") + (percent(min(value, Fraction(1))) if chance else number(value))

    what = f"chance that {measure}" if yes_or_no(odds) else f"mean of {measure}"
    if own := (odds.advice or {}).get("own"):
        gap = own["gives_up"] and (
            f"{number(own['gives_up'] * 100)} points" if yes_or_no(odds) else text(own["gives_up"])
        )
        verdict = f"gives up {gap}" if gap else "is as good as the best play"
        yield Paragraph(
            "Your own policy may never end."
            if own["mean"] is None
            else f"Your own policy {verdict}: with it, the {what} is {text(own['mean'])}."
        )
    for advice in Advice.all_in(odds):
        yield Heading(f"{advice.chooser}: {advice.policy['question']}")
        rule, hidden = advice.rule(), 0
        if brief := advice.in_brief(rule):
            yield Paragraph(brief)
        if advice.first:
            yield Paragraph(f"The {what} after each option at the first decision, with the best play from then on:")
            yield _first_decision(advice, text, rows and MOST_OPENINGS)
            if rows and len(advice.first) > MOST_OPENINGS:
                yield Paragraph(f"Those are only its {MOST_OPENINGS} likeliest situations.", aside=True)
        if grid := None if "order" in advice.policy else _grid(advice):
            yield grid
            hidden = 0 if grid.fits else len(advice.rows)
        elif not rule:
            shown = sorted(advice.rows, key=in_order)[:rows]
            hidden = len(advice.rows) if len(shown) < len(advice.rows) else 0
            yield DataTable([*map(advice.heading, advice.fields), "Best"], [_row(advice, row) for row in shown])
        if hidden:
            yield Paragraph(f"There are {hidden:,} situations in all. {the_rest}", aside=True)
        if advice.policy["more"] and "order" not in advice.policy:
            yield Paragraph(f"Another {advice.policy['more']:,} were too many to keep. More effort keeps more.", True)


def every_situation(odds: Odds) -> Iterator[list[Any]]:
    """Who is asked what, when, and the best option. Numbers stay numbers."""
    for advice in Advice.all_in(odds):
        fields = advice.table["fields"]
        for *values, option in advice.table["rows"]:
            situation = {
                advice.heading(field): int(said) if type(value) is int and said.lstrip("-").isdigit() else said
                for field, value in zip(fields, values, strict=True)
                for said in [advice.value(field, value)]
            }
            yield [advice.chooser, advice.policy["question"], situation, advice.option(option)]


def _row(advice: Advice, row: Any) -> list[str]:
    return [*map(advice.value, advice.fields, row), advice.option(row[-1])]


def _first_decision(advice: Advice, text: Any, rows: int | None) -> DataTable:
    first = advice.first
    options = list(dict.fromkeys(it["option"] for each in first for it in each["options"]))
    options = sorted(options) if all_numbers(options) else options
    names = [
        name
        for name in dict.fromkeys(name for each in first for name in each["situation"])
        if any(each["situation"].get(name) != first[0]["situation"].get(name) for each in first)
    ]
    likeliest = sorted(first, key=lambda each: -each["chance"])[:rows]
    lines = []
    for each in sorted(likeliest, key=lambda each: in_order([each["situation"].get(name) for name in names])):
        values = {it["option"]: text(it["value"]) for it in each["options"]}
        said = [advice.value(name, each["situation"].get(name)) for name in names]
        if names[1:]:  # as one label, which a table that is too wide can give again
            said = [f"{advice.heading(name)} {value}" for name, value in zip(names, said, strict=True)]
        worth = [*(values.get(option, "—") for option in options), advice.option(advice.best(each))]
        if len(options) > MOST_COLUMNS:
            worth = [cell for it in _best_two(each, advice.best(each)) for cell in (advice.option(it), values[it])]
        lines.append(["; ".join(said) or "At the start", text(each["chance"], True), *worth])
    heading = advice.heading(names[0]) if len(names) == 1 else "When"
    if len(options) > MOST_COLUMNS:
        return DataTable([heading, "Comes up", "Best", "Gives", "Next best", "Gives"], lines)
    return DataTable([heading, "Comes up", *map(advice.option, options), "Best"], lines)


def _best_two(situation: Any, best: Any) -> tuple[Any, Any]:
    values = {each["option"]: each["value"] for each in situation["options"]}
    most = values.pop(best)
    return best, min(values, key=lambda it: inf if values[it] is None else abs(values[it] - most))


def _grid(advice: Advice) -> PolicyGrid | None:
    """The dice go across the page, or else the field that has more values. A wide grid needs numbers to read by."""
    fields, rows = advice.fields, advice.rows
    if len(fields) != 2:
        return None
    values = [sorted({row[at] for row in rows}, key=in_order) for at in (0, 1)]
    across = fields.index(DICE) if DICE in fields else int(len(values[1]) >= len(values[0]))
    down = 1 - across
    options = {option: at for at, option in enumerate(dict.fromkeys(row[2] for row in sorted(rows, key=in_order)))}
    best = {(row[down], row[across]): options[row[2]] for row in rows}
    grid = PolicyGrid(
        down=advice.heading(fields[down]),
        across=advice.heading(fields[across]),
        rows=[advice.value(fields[down], value) for value in values[down]],
        columns=[advice.value(fields[across], value) for value in values[across]],
        options=[advice.option(option) for option in options],
        cells=[[best.get((row, column)) for column in values[across]] for row in values[down]],
    )
    return grid if grid.small or all_numbers(values[across]) else None
