"""Finds the parts of a query that are allowed, but can't do what their asker meant."""

from collections.abc import Iterator, Sequence

from rulewright.common.words import did_you_mean, listed
from rulewright.core.described import action_named
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import Word
from rulewright.expressions.nodes import Call, Node, Path, uses, walk
from rulewright.expressions.parsing import parse, parse_measure
from rulewright.odds.query.fixed_answers import answers_in
from rulewright.odds.query.parts import Query, Step, actions_in
from rulewright.odds.results.odds import Odds


def warnings(rules: Ruleset, query: Query, odds: Odds) -> list[str]:
    """For a query that has been answered, so that all its conditions are known to parse."""
    found = list(_unused_choices(query, odds))
    for node, sources in _conditions(query):
        if any(isinstance(part, Call) for part in walk(node)):  # a count looks at every step
            sources = query.steps
        for path, word in uses(node):
            if isinstance(path, Path) and isinstance(word, str) and _never(rules, sources, path, word):
                found.append(f"{path} is never {word} under these rules. That word is from another version of them.")
    return list(dict.fromkeys(found))


def _conditions(query: Query) -> Iterator[tuple[Node, Sequence[Step]]]:
    """Each expression, with the steps whose outcome it reads."""
    measure = parse_measure(query.measure)
    ends = [parse(text, "condition") for text in (query.until, query.given) if text]
    for node in [*(measure if isinstance(measure, tuple) else [measure]), *ends]:
        yield node, query.steps[-1:]
    for index, step in enumerate(query.steps):
        before = [query.steps[index - 1], *([step] if step.repeat > 1 else [])]
        yield from ((parse(each.when, "when"), before) for each in (step, *step.one_of) if each.when)


def _never(rules: Ruleset, steps: Sequence[Step], path: Path, word: str) -> bool:
    """Versions of a game may share an outcome, whose field then says which of its words each can give."""
    fields = (
        action_named(rules, step.action).outcome.get(path.field)
        for step in actions_in(steps)
        if path.owner == "outcome"
    )
    having = [field for field in fields if isinstance(field, Word) and word in field.choices]
    return bool(having) and all(field.about.among and word not in field.about.among(rules, None) for field in having)


def _unused_choices(query: Query, odds: Odds) -> Iterator[str]:
    offered: dict[str, list[object]] = {}
    for asked in odds.questions:
        offered.setdefault(asked["question"], []).extend(asked["options"])
    for question, answer in answers_in(query.choices):
        if question not in offered:
            yield f"No rule asked “{question}”, so its answer was not used. {did_you_mean(question, offered)}".strip()
        elif answer not in offered[question]:
            options = listed(dict.fromkeys(map(str, offered[question])), "or")
            yield f"“{question}” never offered {answer}, so it took its default. It can be {options}."
