"""The Before/Now page: what differs between two versions of a game, and what it does to the game's own questions."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from msgspec.structs import replace

from rulewright.common.errors import Endless, Invalid, TooBig
from rulewright.common.plain_data import as_json
from rulewright.common.words import counted, listed
from rulewright.core.presentation.guide import Question
from rulewright.core.ruleset import Ruleset
from rulewright.house_rules import RulesChoice
from rulewright.odds.engine.sides_and_cells import evaluate
from rulewright.odds.query.parts import Query, Side, read_query
from rulewright.odds.results.odds import Odds, precision, unknown_errors
from rulewright.odds.results.result import Result
from rulewright.reports import results
from rulewright.reports.blocks import Block, Contrast, DataTable, Heading, Paragraph
from rulewright.reports.caveats import roughest
from rulewright.reports.charts import Chart, Series
from rulewright.reports.differences import Difference, differences, same_game
from rulewright.reports.figures import MEAN, ROUNDS, TRUE, Figure, figures

MOST_ISOLATED = 10
"""With more changed options than this, they are not also tried one at a time."""

Ask = Callable[[Query], Result]

_ROWS = 12
_CHOICES = "Except under the best play, anyone who is offered a choice takes its first option."
_SECTIONS = {
    "mechanic": "House rules",
    "action": "Actions",
    "rule": "Other rules",
    "option": "Options",
    "field": "Sheets",
}


class ComparedQuestion:
    """One of the game's questions, answered before and now."""

    def __init__(self, question: Question, before: RulesChoice, now: RulesChoice, ask: Ask) -> None:
        self.question = question
        self.about = {name.replace("-", "_") for name in question.about}
        sides = (Side(label="Before", rules=before), Side(label="Now", rules=now))
        self.result = ask(replace(read_query({"method": "auto", **question.ask}), sides=sides))
        self.measure = _plainly(results.measured(self.result.query))
        # Of a sweep, the cell that moves most stands for the rest.
        olds, news = (answer.cells for answer in self.result.answers)
        cells = [(old.at, old.odds, new.odds) for old, new in zip(olds, news, strict=True)]
        self.changed = any(_told(old) != _told(new) for _, old, new in cells)
        self.figure, self.at, self.old, self.new = max(
            (
                (figure, at, old, new)
                for at, old, new in cells
                for figure in reversed(_headline(self.result, [old, new]))
            ),
            key=lambda found: abs(found[0].gain(*found[2:]) or Fraction(0)),
        )

    def row(self) -> list[str]:
        figure = self.figure
        at = f" at {listed(map(str, self.at))}" if self.at else ""
        which = "" if figure is TRUE else f" ({figure.name if figure.chance else figure.name.lower()})"
        moved = (
            "see below" if self.changed and figure.gain(self.old, self.new) == 0 else figure.change(self.old, self.new)
        )
        return [self.question.title + at + which, figure.text(self.old), figure.text(self.new), moved]

    @property
    def one_line(self) -> bool:
        """Whether its row says all that there is to say."""
        return (
            self.figure is TRUE
            and not self.result.axes
            and self.result.query.until is None
            and not self.result.query.best
        )


def page(before: RulesChoice, now: RulesChoice, ask: Ask = evaluate) -> list[Block]:
    """The whole page."""
    old, new = before.make(), now.make()
    if not same_game(old, new):
        raise Invalid(f"{old.name} and {new.name} are different games. Give two versions of one game.")
    names = [_name(before, old), _name(now, new)]
    blocks: list[Block] = [Heading(f"From {names[0]} to {names[1]}", 1)]
    changes = differences(old, new)
    if not changes:
        return [*blocks, Paragraph(f"{names[0]} and {names[1]} have the same rules and options.")]
    questions = list({each.title: each for each in (*new.questions(), *old.questions())}.values())
    effects, unasked = _effects(questions, before, now, ask)
    moved = [effect for effect in effects if effect.changed]
    count = counted(len(changes), "rule or option differs", "rules and options differ")
    tested = f", and {len(moved)} of the game's {counted(len(effects), 'standard question')} came out differently"
    blocks.append(Paragraph(f"{count}{tested if effects else ''}."))
    if moved:
        blocks += [Heading("At a glance", 2), *_glance(moved)]

    options = [each for each in changes if each.kind == "option"]
    isolate = type(old.options) is type(new.options) and len(changes) > 1 and len(options) <= MOST_ISOLATED
    waiting = list(moved)
    for kind, title in _SECTIONS.items():
        section = [each for each in changes if each.kind == kind]
        blocks += [Heading(title, 2)] if section else []
        brief = []
        for each in section:
            if isolate and kind == "option":
                alone = before.with_options({each.name: as_json(new.options)[each.name]})
                shown = _on_its_own(_effects(questions, before, alone, ask)[0])
            else:
                own = [effect for effect in waiting if each.name in effect.about or len(changes) == 1]
                waiting = [effect for effect in waiting if effect not in own]
                shown = list(_in_detail(own))
            if kind == "option" and not shown and "\n" not in each.before + each.now and _short(each):
                brief.append([f"{each.title}. {each.about}".strip(), each.before or "—", each.now or "—"])
            else:
                blocks += [Contrast(each.title, each.before, each.now, each.about), *shown]
        blocks += [DataTable(["Option", "Before", "Now"], brief)] if brief else []

    if detail := list(_in_detail([effect for effect in waiting if not effect.one_line])):
        blocks += [Heading("The changes together", 2), *detail]
    if same := [effect.row()[:2] for effect in effects if not effect.changed]:
        blocks += [Heading("What stays the same", 2), DataTable(["Question", "Before and now"], same)]
    asides = (*unasked, _CHOICES if _asks(before) or _asks(now) else "", new.credit)
    return [*blocks, *(Paragraph(each, aside=True) for each in asides if each)]


def _asks(choice: RulesChoice) -> bool:
    """Whether a hook offers a choice."""
    hooks = [*choice.mechanics.get("before", ()), *choice.mechanics.get("after", ())]
    return any("choose" in step for hook in hooks for step in hook.get("steps", ()))


def _effects(
    questions: Sequence[Question], before: RulesChoice, now: RulesChoice, ask: Ask
) -> tuple[list[ComparedQuestion], list[str]]:
    """The effects, and a sentence for each question that these rules can't answer."""
    effects, unasked = [], []
    for question in questions:
        try:
            effects.append(ComparedQuestion(question, before, now, ask))
        except (Invalid, Endless, TooBig) as error:
            unasked.append(f"Left out: {question.title}. {error}")
    return effects, unasked


def _glance(effects: Sequence[ComparedQuestion]) -> Iterator[Block]:
    yield _table(effects)
    if chances := [effect for effect in effects if effect.figure.chance]:
        series = [
            Series("Before", [float(each.figure.of(each.old) or 0) for each in chances]),
            Series("Now", [float(each.figure.of(each.new) or 0) for each in chances]),
        ]
        yield Chart("The chances that changed", [effect.row()[0] for effect in chances], series, sideways=True)
    found, exact = [odds for effect in effects for odds in effect.result.all_odds()], "Every figure is exact"
    if estimate := roughest(found):
        unknown = " No error can be given for a mean with no ±." if any(unknown_errors(it) for it in found) else ""
        exact = f"A figure marked ≈ is an estimate. {precision(estimate)}{unknown} The rest are exact"
    yield Paragraph(f"{exact} until rounded for print. “pts” are percentage points.", aside=True)


def _in_detail(effects: Sequence[ComparedQuestion]) -> Iterator[Block]:
    if brief := [effect for effect in effects if effect.one_line]:
        yield _table(brief)
    for effect in effects:
        if not effect.one_line:
            yield Heading(effect.question.title, 4)
            yield from results.blocks(effect.result, measure=effect.measure, rows=_ROWS)
            yield results.chart(effect.result, effect.question.title, measure=effect.measure)


def _on_its_own(effects: Sequence[ComparedQuestion]) -> list[Block]:
    if moved := [effect for effect in effects if effect.changed]:
        return [_table(moved, "With only this change")]
    return [Paragraph("On its own, this changes none of the standard questions.", aside=True)]


def _table(effects: Sequence[ComparedQuestion], heading: str = "Question") -> DataTable:
    return DataTable([heading, "Before", "Now", "Change"], [effect.row() for effect in effects])


def _headline(result: Result, several: Sequence[Odds | None]) -> list[Figure]:
    """The figures that could stand for a question. Its rounds do so only if it measures nothing else."""
    found = figures(result, several)
    return [figure for figure in found if figure is not ROUNDS] or found or [MEAN]


def _told(odds: Odds | None) -> object:
    return None if odds is None else (dict(odds), MEAN.of(odds), odds.rounds)


def _plainly(measure: str) -> str:
    """A measure without its paths, for players: `count(outcome.result == hit)` is "count(result is hit)"."""
    return re.sub(r"\b[^\W\d]\w*\.", "", measure).replace("_", " ").replace("==", "is")


def _short(difference: Difference) -> bool:
    return max(len(difference.before), len(difference.now)) < 16


def _name(choice: RulesChoice, rules: Ruleset) -> str:
    return choice.name or f"{rules.title or rules.name}{' with house rules' if choice.is_changed else ''}"
