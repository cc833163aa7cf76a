"""Checks a query's `choices`. An answer that can't be used would quietly give the odds of the default."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from msgspec import Struct

from rulewright.common.errors import Invalid, at
from rulewright.common.words import listed, quoted
from rulewright.core.run.choices import Choice, Option
from rulewright.core.schema.fields import About
from rulewright.core.schema.hints import describe
from rulewright.odds.query.parts import Condition
from rulewright.odds.results.odds import Odds

MAX_CASES = 200

_MISSPELT = 0.85
"""How like a question that was asked another must be, to be taken for a slip and not for one that never came up."""


class Case(Struct, frozen=True):
    """One line of a policy: the answer to give `when` a condition holds, or with none, always."""

    answer: Any
    when: Condition = None


def is_policy(answer: Any) -> bool:
    return isinstance(answer, list | tuple)


def cases_in(question: str, answer: Any) -> tuple[Case, ...]:
    """A question's policy. A fixed answer is one case."""
    if not is_policy(answer):
        return (Case(answer),)
    with at("choices", question):
        cases: tuple[Case, ...] = describe(Annotated[tuple[Case, ...], About(low=1, high=MAX_CASES)]).read(answer)
    return cases


def answers_in(choices: Mapping[str, Any]) -> list[tuple[str, Any]]:
    """Each question with every answer that it may be given."""
    return [(question, case.answer) for question, answer in choices.items() for case in cases_in(question, answer)]


def check_types(choices: Mapping[str, Any]) -> None:
    for question, answer in answers_in(choices):
        if not isinstance(answer, Option) and not (isinstance(answer, float) and answer.is_integer()):
            given = "a function" if callable(answer) else quoted(answer)
            raise Invalid(
                f"choices: the answer to “{question}” must be one of its options, not {given}. To choose by the "
                'sheets, list cases such as {"when": CONDITION, "answer": OPTION}, or ask for best play.'
            )


def check_used(choices: Mapping[str, Any], several: Iterable[Odds]) -> None:
    """An answer must be on offer in some side or cell, unless its question never came up in any."""
    offered: dict[str, dict[Any, None]] = {}
    for asked in (each for odds in several for each in odds.questions):
        offered.setdefault(asked["question"], {}).update(dict.fromkeys(asked["options"]))
    for question, answer in answers_in(choices):
        if question not in offered:
            from difflib import get_close_matches  # only a question that may be mistaken pays for it

            unanswered = {each.casefold(): each for each in offered if each not in choices}
            for near in get_close_matches(question[:200].casefold(), unanswered, 1, _MISSPELT):
                raise Invalid(f"choices: no rule asks “{question}”. The rules ask “{unanswered[near]}”.")
        elif not Choice("", "", question, options := tuple(offered[question])).offers(answer):
            fix = f"Choose {listed(map(quoted, options), 'or')}, or leave it out."
            raise Invalid(f"choices: “{question}” never offers {quoted(answer)} here. {fix}")
