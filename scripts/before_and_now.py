"""Writes docs/designing/before-and-now.md and its charts from the rules themselves: python scripts/before_and_now.py"""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from rulewright.catalog import load_variants
from rulewright.common.plain_data import as_json
from rulewright.core.schema.hints import fields_of
from rulewright.odds.engine.sides_and_cells import evaluate
from rulewright.odds.query.parts import read_query
from rulewright.protocol.queries import look_up
from rulewright.reports import results
from rulewright.reports.blocks import Block, DataTable, Heading, Paragraph
from rulewright.reports.charts import Chart, Series, draw
from rulewright.reports.figures import MEAN, ROUNDS, Figure
from rulewright.reports.writing import as_markdown
from rulewright.rulesets.little_fears import LF1, Kid

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "designing" / "before-and-now.md"

EDITIONS = [{"label": "Before", "rules": "lf1"}, {"label": "Now", "rules": "lf2"}]
KIDS = {"kid": {"age": 9, "feet": 3, "muscle": 3, "spirit": 3}, "rival": {"age": 9}}
PASSES = "outcome.result == success"
RATINGS = range(1, 7)
INTRODUCTION = """\
# Before and Now

What the LF2 house rules do to Little Fears (`lf1` is Before, and `lf2` is Now), and what pooling does to an Acid Age
mob. Every figure is exact until it is rounded for print, and uses the default options, rulings included.

`python scripts/before_and_now.py` writes this page, and a test fails if it is out of date. For your own rules, see
[`rulewright diff`](asking-odds.md#the-beforenow-page).

"""


def step(action: str, **args: Any) -> dict[str, Any]:
    return {"action": action, "args": {"kid": "kid", **args}}


def label(path: str) -> str:
    """What the sheet calls a field."""
    owner, _, name = path.partition(".")
    return ("" if owner == "kid" else f"{owner.title()}'s ") + fields_of(Kid)[name].label


def swept(title: str, steps: list[Any], over: dict[str, Any], *, chart: bool = False, **asked: Any) -> Iterator[Block]:
    """One question of both editions as a table, and perhaps a chart. `over` gives the values of each field."""
    axes = [{"vary": name, "values": list(values)} for name, values in over.items()]
    question = {"sheets": KIDS, "steps": steps, "over": axes, "measure": PASSES, **asked}
    result = evaluate(look_up(read_query({**question, "sides": EDITIONS})))
    named = {label(path): values for path, values in result.axes.items()}
    result, measure = replace(result, axes=named), asked.get("measure", "").removeprefix("kid.").title()
    table = next(block for block in results.blocks(result, measure=measure) if isinstance(block, DataTable))
    first, *columns = table.headings
    if len(axes) == 2:
        columns = [f"{list(named)[1]} {column}" for column in columns]
    yield Heading(title)
    yield DataTable([first, *columns], table.rows)
    if chart:
        yield results.chart(result, title, measure=measure)


def quizzes_and_tests() -> Iterator[Block]:
    yield Heading("Quizzes", 2)
    yield Paragraph(
        "Adding the die to reach 7 is worth one point of the stat, at every rating. A stat of 1 can now pass, and a "
        "stat of 6 can't fail unless the GM adds a difficulty. Stats also start at 1 rather than 2, so a stat that "
        "nobody has raised passes as often as it did."
    )
    yield from swept("Passing a Quiz", [step("quiz", stat="feet")], {"kid.feet": RATINGS}, chart=True)
    yield Heading("Tests", 2)
    yield Paragraph(
        "Before, a kid's own stat did nothing for her roll: only her rival's counted, and both could lose. Now both "
        "stats count, and somebody always wins. Both win a tie, so an even match is better than a coin toss for each."
    )
    test = [step("test", stat="feet", opponent="rival")]
    yield from swept("Winning a Test, Before → Now", test, {"kid.feet": range(1, 6), "rival.feet": (1, 3, 5)})


def fear() -> Iterator[Block]:
    check, by_spirit = step("fear-check"), {"kid.spirit": RATINGS}
    yield Heading("Fear", 2)
    yield Paragraph(
        "Before, each point of Spirit slowed Fear by the same step. Now a pass earns a tick, and ticks push the next "
        "failure towards the row that adds Fear, so Spirit protects far less. Only Spirit 1 is no worse off, and the "
        "bravest lose most. Sleep clears the ticks, and gives Spirit much of its worth back: at Spirit 6, all of it."
    )
    yield from swept("Mean Fear after 20 checks", [check], by_spirit, repeat=20, measure="kid.fear", chart=True)
    nights = [check | {"repeat": 5}, step("sleep")]
    yield from swept("The same, with a night's sleep every five", nights, by_spirit, repeat=4, measure="kid.fear")
    limit = "kid.fear >= 10"
    yield from swept("Mean checks until Fear 10, with no sleep", [check], by_spirit, until=limit, measure=limit)


def belief_and_injury() -> Iterator[Block]:
    ages, belief = range(6, 13), [step("belief")]
    yield Heading("Belief", 2)
    yield Paragraph(
        "Before, Belief rested on Innocence alone, and was out of reach from age 11. Now it is a Spirit Quiz against "
        "her age. It falls twice as fast with the years, but each point of Spirit is worth a year: "
        "it takes Spirit 6 to believe at 12."
    )
    yield from swept("Belief by age and Spirit, Before → Now", belief, {"kid.age": ages, "kid.spirit": (1, 3, 5)})
    yield Heading("Injury", 2)
    yield Paragraph(
        "Before, hurts lowered stats, which left Belief untouched and could make a Quiz impossible. Now they add dice "
        "and she keeps the worst, on Belief too, so what was possible stays possible. At Muscle 3 she feels Bad from "
        "7 boxes in both editions, but Dizzy from 13 rather than 10, and her track has 21 boxes rather than 15. The "
        "last row, where she feels nothing, has no penalty: Before, it began at 13 boxes."
    )
    quiz, boxes = [step("quiz", stat="feet")], {"kid.damage": (0, 7, 10, 13)}
    yield from swept("Passing a Quiz with a stat of 3, by filled boxes", quiz, boxes)
    yield from swept(
        "Belief at Spirit 3 by age and filled boxes, Before → Now", belief, {"kid.age": (6, 7, 8, 9)} | boxes
    )


def lethality() -> Iterator[Block]:
    danger = [step("quiz", stat="feet"), step("hurt", boxes={"roll": "1d6"}) | {"when": "outcome.result == failure"}]
    old_rows = {"health_rows": as_json(LF1.options.health_rows)}
    sides = [
        *EDITIONS,
        {"label": "Now, five rows", "rules": "lf2", "options": old_rows},
        {"label": "Now, five rows, difficulty +1", "rules": "lf2", "options": old_rows | {"quiz_target": 8}},
    ]
    full, by_feet = "kid.damage >= kid.boxes", {"kid.feet": range(1, 6)}
    yield Heading("Is the game more lethal?", 2)
    yield Paragraph(
        "The text says that the game is now slightly more lethal, and that two more health rows help the kids out. It "
        "doesn't say how much anything hurts, so suppose a run of dangers: each is a Feet Quiz, and failing fills 1d6 "
        "boxes of a kid with Muscle 3."
    )
    yield Paragraph(
        "By this measure it is less lethal: a kid with Feet 3 lasts 10 dangers rather than 6. The extra rows give "
        "about half of that, and the easier Quiz the rest. Take both away, with the old five rows and a difficulty of "
        "+1, and the new penalties are a touch harsher from Feet 3 up. So the claim holds only where the GM sets "
        "difficulties, and the two rows more than repay a +1."
    )
    title = "Mean dangers until her track is full"
    yield from side_by_side(title, sides, danger, by_feet, ROUNDS, until=full, measure=full)


def partial_discharge() -> Iterator[Block]:
    sides = [
        {"label": "All ticks spent", "rules": "lf2"},
        {"label": "Partial discharge", "rules": "lf2", "options": {"partial_discharge": True}},
    ]
    yield Heading("What does partial discharge do over an evening?", 2)
    yield Paragraph(
        "The text offers it to GMs who call for many Fear checks, and that is where it tells. Ticks that a failure "
        "couldn't use stay, to push the next failure towards the last row. Over 8 checks it adds about a tenth of a "
        "Fear at most. Over 24 with no sleep it adds up to a whole Fear, and most at Spirit 3 and 4, where kids both "
        "earn ticks and fail. Spirit then stops protecting: a kid with 2 to 4 ends up more afraid than one with 1. "
        "Spirit 6 never fails, and is untouched."
    )
    for checks in (8, 24):
        title, by_spirit = f"Mean Fear after {checks} checks with no sleep", {"kid.spirit": RATINGS}
        yield from side_by_side(title, sides, [step("fear-check")], by_spirit, MEAN, repeat=checks, measure="kid.fear")


def side_by_side(
    title: str, sides: list[Any], steps: list[Any], over: dict[str, Any], figure: Figure, **asked: Any
) -> Iterator[Block]:
    """One figure for each side, over the values of one field."""
    ((path, values),) = over.items()
    question = {"sheets": KIDS, "steps": steps, "sides": sides, "over": [{"vary": path, "values": list(values)}]}
    answers = evaluate(look_up(read_query(question | asked))).answers
    rows = [[str(value), *(figure.text(side.cells[at].odds) for side in answers)] for at, value in enumerate(values)]
    yield Heading(title)
    yield DataTable([path.removeprefix("kid.").title(), *(side["label"] for side in sides)], rows)


def mobs() -> Iterator[Block]:
    load_variants(ROOT / "examples" / "separate_rolls.py")
    yield Heading("Pooling a mob's dice", 2)
    yield Paragraph(
        "An Acid Age mob makes one Reaction Check with all its dice. The variant in examples/separate_rolls.py has "
        "each figure roll alone. In a pool, one figure's spare successes make up for another's lack, so pooling never "
        "hurts a mob. Against a trample (difficulty 2, Damage Increment 2) it changes nothing for weak figures, who "
        "have no successes to spare, and the stronger they are, the more it spares them."
    )
    yield from by_primal("Mean damage to five figures from a trample", "outcome.damage", hazard="trample")
    yield Paragraph(
        "It matters most where a check does no damage, and successes are shared out. Alone, a figure with one die can "
        "never pass a difficulty of 2. In a mob, some do."
    )
    yield from by_primal("Mean figures, of five, who pass difficulty 2", "outcome.passed", stat="primal", difficulty=2)


def by_primal(title: str, measure: str, **args: Any) -> Iterator[Block]:
    sides = [{"label": "Separate rolls", "rules": "separate-rolls"}, {"label": "Pooled", "rules": "acid-age"}]
    primals, steps, rows = range(1, 5), [{"action": "react", "args": {"target": "mob", **args}}], []
    for primal in primals:
        sheets = {"mob": {"kind": "mob", "members": [{"count": 5, "primal": primal, "max_health": 4}]}}
        query = read_query({"sides": sides, "sheets": sheets, "steps": steps, "measure": measure})
        rows.append([side.odds for side in evaluate(look_up(query)).answers])
    labels = [side["label"] for side in sides]
    yield Heading(title)
    yield DataTable(
        ["Primal", *labels], [[str(at), *map(MEAN.text, row)] for at, row in zip(primals, rows, strict=True)]
    )
    series = [Series(label, [float(row[at].mean) for row in rows]) for at, label in enumerate(labels)]
    yield Chart(title, list(primals), series, "Primal", "Mean", chances=False)


def build() -> tuple[str, dict[Path, Chart]]:
    """The page's text, and its charts by file."""
    charts = {}

    def picture(chart: Chart) -> str:
        name = f"charts/{'-'.join(re.findall('[a-z0-9]+', chart.title.lower()))}.svg"
        charts[PAGE.parent / name] = chart
        return name

    parts = (quizzes_and_tests, fear, partial_discharge, belief_and_injury, lethality, mobs)
    return INTRODUCTION + as_markdown([block for part in parts for block in part()], picture), charts


def stamp(chart: Chart) -> bytes:
    """Ends a chart's file and names its data, so that it can be checked whichever matplotlib drew it."""
    return f"<!-- data {hashlib.sha256(msgspec.json.encode(chart)).hexdigest()} -->".encode()


if __name__ == "__main__":
    text, charts = build()
    PAGE.write_text(text, encoding="utf-8", newline="\n")
    for file, chart in charts.items():
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(draw(chart) + stamp(chart) + b"\n")
    print(f"Wrote {PAGE} and {len(charts)} charts.")
