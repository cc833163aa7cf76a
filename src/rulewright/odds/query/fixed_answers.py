"""Checks a query's `choices`. An answer that can't be used would quietly give the odds of the default."""

from collections.abc import Iterable, Mapping
from typing import Any

from rulewright.common.errors import Invalid
from rulewright.common.words import listed, quoted
from rulewright.core.run.choices import Choice, Option
from rulewright.odds.results.odds import Odds

_MISSPELT = 0.85
"""How like a question that was asked another must be, to be taken for a slip and not for one that never came up."""


def check_types(choices: Mapping[str, Any]) -> None:
    for question, answer in choices.items():
        if not isinstance(answer, Option) and not (isinstance(answer, float) and answer.is_integer()):
            given = "a function" if callable(answer) else quoted(answer)
            raise Invalid(
                f"choices: the answer to “{question}” must be one of its options, not {given}. "
                "To choose by the dice or the sheets, ask for best play."
            )


def check_used(choices: Mapping[str, Any], several: Iterable[Odds]) -> None:
    """An answer must be on offer in some side or cell, unless its question never came up in any."""
    offered: dict[str, dict[Any, None]] = {}
    for asked in (each for odds in several for each in odds.questions):
        offered.setdefault(asked["question"], {}).update(dict.fromkeys(asked["options"]))
    for question, answer in choices.items():
        if question not in offered:
            from difflib import get_close_matches  # only a question that may be mistaken pays for it

            unanswered = {each.casefold(): each for each in offered if each not in choices}
            for near in get_close_matches(question[:200].casefold(), unanswered, 1, _MISSPELT):
                raise Invalid(f"choices: no rule asks “{question}”. The rules ask “{unanswered[near]}”.")
        elif not Choice("", "", question, options := tuple(offered[question])).offers(answer):
            fix = f"Choose {listed(map(quoted, options), 'or')}, or leave it out."
            raise Invalid(f"choices: “{question}” never offers {quoted(answer)} here. {fix}")
