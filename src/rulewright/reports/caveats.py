"""What a result's figures alone would not tell: how good an estimate is, and what was assumed or left out."""

import re
from collections.abc import Iterator

from rulewright.odds.query.parts import Query
from rulewright.odds.results.answer import Answer
from rulewright.odds.results.odds import Odds, precision, unknown_errors
from rulewright.odds.results.result import Result
from rulewright.reports.blocks import Paragraph
from rulewright.reports.figures import chance_text
from rulewright.reports.numbers import value_text

_MOST_SKIPPED = 4


def caveats(result: Result) -> list[Paragraph]:
    """One that holds on only some sides names them."""
    said: dict[str, list[str]] = {}
    for answer in result.answers:
        for caveat in dict.fromkeys(_of_one_side(answer, result.query)):
            said.setdefault(caveat, []).append(answer.label)
    return [
        Paragraph(caveat if len(labels) == len(result.answers) else f"{', '.join(labels)}: {caveat}", aside=True)
        for caveat, labels in said.items()
    ]


def warnings(result: Result) -> list[Paragraph]:
    """Signs that the question doesn't mean what its asker thinks. They go before the figures."""
    return [Paragraph(f"Warning: {each}") for odds in result.all_odds()[:1] for each in odds.warnings]


def roughest(several: list[Odds]) -> Odds | None:
    """The estimate with the widest error, which then holds for all of them."""
    return max((odds for odds in several if not odds.exact), key=lambda odds: odds.error_bound, default=None)


def _of_one_side(answer: Answer, query: Query) -> Iterator[str]:
    found = [cell.odds for cell in answer.cells if cell.odds is not None]
    if given := sorted((odds for odds in found if odds.given is not None), key=lambda odds: odds.given or 0):
        chances = dict.fromkeys(_given(odds) for odds in (given[0], given[-1]))
        yield f"Only the runs that end with {query.given} are counted. They are {' to '.join(chances)} of all runs."
    skipped = {each["step"]: each for odds in reversed(found) for each in odds.skipped}
    for step in sorted(skipped)[:_MOST_SKIPPED]:
        action, may = skipped[step]["action"].replace("one_of", "one of several"), skipped[step].get("perhaps")
        yield f"Step {step} ({action}) {'might' if may else 'can'} be skipped: {skipped[step]['why']}"
    if answer.dropped:
        once = dict.fromkeys(re.sub(r"^field \w+\.", "field ", each) for each in answer.dropped)  # not once a sheet
        yield f"These rules have no {', no '.join(once)}."
    for asked in (each for odds in found for each in odds.questions) if query.best is None else ():
        question, usual = asked["question"], asked["options"][0]
        if isinstance(query.choices.get(question), list | tuple):
            yield f"“{question}” is answered by your own policy, and otherwise takes its default."
        elif question in query.choices:
            yield f"“{question}” is answered {value_text(query.choices[question])}, where that is on offer."
        else:
            yield f"“{question}” takes its default, {value_text(usual)}. You can fix an answer, or ask for best play."
    if estimate := roughest(found):
        yield precision(estimate)
    yield from filter(None, (unknown_errors(odds) for odds in found))


def _given(odds: Odds) -> str:
    assert odds.given is not None
    text = chance_text(odds.given, odds)
    return text if odds.exact or text[0] in "<>" else f"≈{text}"
