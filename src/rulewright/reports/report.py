"""A request and its reply, as people read them."""

import csv
import io
import re
from collections.abc import Iterator
from typing import Any

from rulewright.dice.digits import decimal_text, read_fraction
from rulewright.reports import spreads
from rulewright.reports.answers import Answer, Json, measured
from rulewright.reports.blocks import Block, Paragraph
from rulewright.reports.charts import Chart
from rulewright.reports.numbers import value_text
from rulewright.reports.spreads import Style
from rulewright.reports.sweeps import Sweep

_MOST_CAVEATS = 6
_FORMULA = re.compile(r"(^|[;\n])(?=[\s\"]*[-=+@－＝＋＠])")  # some spreadsheets start a new cell at ; or a line break


class Report:
    """Tables, a chart or CSV for a reply to `odds`, `compare` or `sweep`. The sides of a comparison may be sweeps."""

    def __init__(self, request: Json, reply: Json, measure: str = "") -> None:
        """`measure` is what to call the request's measure, if not what its asker wrote."""
        self.measure = measure or measured(request)
        self.title = request.get("notation", self.measure) if "sides" not in reply else self.measure
        self.sides: dict[str, Json] = {side.get("label", ""): side for side in reply.get("sides", [reply])}
        if self.measure == "total" and all(side.get("comparison") for side in self.sides.values()):
            self.measure = self.title if len(self.sides) == 1 else "it holds"
            self.sides = {label: _as_truths(side) for label, side in self.sides.items()}
        swept = all("cells" in side for side in self.sides.values())
        self.sweep = Sweep(self.measure, self.sides) if swept else None
        self.answers = self.sweep.cells if self.sweep else {label: [Answer(it)] for label, it in self.sides.items()}

    def blocks(self, *, fractions: bool = False, rows: int | None = spreads.MOST_ROWS) -> list[Block]:
        """The answer in tables and sentences. Past about `rows` values, neighbours share a row."""
        style, sides = Style(fractions, rows), self._lone_answers()
        if self.sweep:
            body = self.sweep.blocks(fractions)
        elif len(sides) > 1:
            body = spreads.side_by_side(self.measure, sides, style)
        else:
            body = spreads.alone(self.measure, next(iter(sides.values())), style)
        readings = [
            Paragraph(f"{f'{label} is read' if label else 'Read'} as {side['reading']}.")
            for label, side in self.sides.items()
            if "reading" in side
        ]
        return [*readings, *body, *self._caveats()]

    def chart(self, title: str = "") -> Chart:
        title = title or self.title
        return self.sweep.chart(title) if self.sweep else spreads.chart(title, self.measure, self._lone_answers())

    def csv(self) -> str:
        """A row for every value, with its chance as a decimal and, if it is exact, as a fraction."""
        file = io.StringIO()
        csv.writer(file, lineterminator="\n").writerows(self._csv_rows())
        return file.getvalue()

    def _lone_answers(self) -> dict[str, Answer]:
        return {label: answers[0] for label, answers in self.answers.items()}

    def _caveats(self) -> list[Paragraph]:
        said: dict[str, list[str]] = {}
        for label, answers in self.answers.items():
            for caveat in dict.fromkeys(each for answer in answers for each in answer.caveats()):
                said.setdefault(caveat, []).append(label)
        return [
            Paragraph(caveat if len(labels) == len(self.sides) else f"{', '.join(labels)}: {caveat}", aside=True)
            for caveat, labels in list(said.items())[:_MOST_CAVEATS]
        ]

    def _csv_rows(self) -> Iterator[list[Any]]:
        several = len(self.sides) > 1
        varied = [axis["vary"] for axis in next(iter(self.sides.values())).get("over", ())]
        replies = [(label, answer.reply) for label, answers in self.answers.items() for answer in answers]
        means = [name for name in ("mean", "rounds") if any(name in reply for _, reply in replies)]
        yield [*map(_cell, [*["side"] * several, *varied, self.measure]), "chance", "numerator", "denominator", *means]
        for label, reply in replies:
            place = [*map(_cell, [*[label] * several, *reply.get("at", ())])]
            summary = [decimal_text(read_fraction(reply[name])) if name in reply else "" for name in means]
            for value, chance in reply.get("distribution", [("endless", "")]):
                decimal = chance and decimal_text(read_fraction(chance))
                top, _, bottom = chance.partition("/")  # apart, since a spreadsheet reads 1/12 as a date
                fraction = [top, bottom or 1] if reply.get("exact") else ["", ""]
                yield [*place, _cell(value), decimal, *fraction, *summary]


def _as_truths(reply: Json) -> Json:
    """A roll that is a comparison gives 1 or 0, which people read as yes or no."""
    return {**reply, "distribution": [[bool(value), chance] for value, chance in reply["distribution"]]}


def _cell(value: Any) -> Any:
    """Numbers stay numbers, and nobody's words can be run as a formula."""
    return value if type(value) in (int, float) else _FORMULA.sub(r"\1'", value_text(value).replace("\r", "\n"))
