"""One question under several rulesets, each without what it lacks, and how the answers differ."""

from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rulewright.common.budget import Budget
from rulewright.common.errors import Endless, Invalid
from rulewright.core.fields import Field
from rulewright.core.hints import fields_of
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import as_json
from rulewright.dice.digits import decimal_text, fraction_text, fraction_texts
from rulewright.dice.distribution import in_order
from rulewright.odds.answers import Odds
from rulewright.odds.draft import Draft
from rulewright.odds.engine import lacking
from rulewright.odds.sweeping import Axes, can_vary, sweep


class Side(Struct, frozen=True):
    """Some rules, with options that go on top of those that all sides share."""

    label: str
    rules: Ruleset
    options: dict[str, Any]


def compare(sides: Sequence[Side], draft: Draft, budget: Budget, axes: Axes | None = None) -> dict[str, Any]:
    """The protocol's reply. A name that every side lacks is a mistake, and gets the error that `odds` would give."""
    fits = []
    for side in sides:
        with _on(side):
            fits.append(_fit(side, draft))
    dropped = [names for _, names in fits]
    nowhere = {name for name in dropped[0] if all(name in names for names in dropped)}
    if mistakes := {name for name in nowhere if not (draft.stored and name.startswith("field "))}:
        with _on(sides[0]):
            _fit(sides[0], draft, keep=mistakes)
    if axes:
        return _swept(sides, fits, axes, budget)
    answers: list[Odds] = []
    for side, (fitted, names) in zip(sides, fits, strict=True):
        budget.questions_left = len(sides) - len(answers)
        with _on(side):
            answers.append(fitted.answer(side.rules, budget, lenient=bool(names)))
    labels = [{"label": side.label} for side in sides]
    return {
        "exact": answers[0].exact,
        "sides": [labels[at] | {"dropped": dropped[at]} | found.to_json() for at, found in enumerate(answers)],
        "differences": [labels[at] | _difference(answers[0], found) for at, found in enumerate(answers) if at],
    }


def _swept(
    sides: Sequence[Side], fits: Sequence[tuple[Draft, list[str]]], axes: Axes, budget: Budget
) -> dict[str, Any]:
    """Each side is a whole sweep. Along an axis that it lacks and another side has, its answer stays the same."""
    varying = [
        {name for name in axes if can_vary(side.rules, draft, name)}
        for side, (draft, _) in zip(sides, fits, strict=True)
    ]
    replies: list[dict[str, Any]] = []
    for side, (draft, dropped), own in zip(sides, fits, varying, strict=True):
        fixed = [name for name in axes if name not in own and any(name in other for other in varying)]
        budget.questions_left = len(sides) - len(replies)
        with _on(side):
            reply = sweep(side.rules, draft, axes, budget, fixed=fixed, lenient=bool(dropped))
        replies.append({"label": side.label, "dropped": dropped + [f"{name} to vary" for name in fixed], **reply})
    return {"exact": replies[0]["exact"], "sides": replies}


@contextmanager
def _on(side: Side) -> Iterator[None]:
    """Say which side an error is on."""
    try:
        yield
    except Endless as error:
        raise Endless(f"{side.label}: {error}") from None
    except Invalid as error:
        raise Invalid(f"{side.label}: {error}") from None


def _fit(side: Side, draft: Draft, keep: Container[str] = ()) -> tuple[Draft, list[str]]:
    """The question without the options, sheet fields and inputs that a side lacks, and a list of all that it lacks."""
    rules = side.rules
    dropped: dict[str, None] = {}

    def known(given: Mapping[str, Any], fields: Mapping[str, Field], told: str, *also: str) -> dict[str, Any]:
        names = {*fields, *also, *(field.about.alias for field in fields.values() if field.about.alias)}
        unknown = {name: words for name in given if name not in names and (words := told % name) not in keep}
        dropped.update(dict.fromkeys(unknown.values()))
        return {name: value for name, value in given.items() if name not in unknown}

    kinds, sheets = rules.sheet_kinds(), dict(draft.sheets)
    for id, sheet in sheets.items():
        kind = sheet.get("kind", next(iter(kinds), "")) if isinstance(sheet, Mapping) else None
        if isinstance(kind, str) and kind in kinds:
            sheets[id] = known(sheet, fields_of(kinds[kind]), f"field {id.replace('%', '')}.%s", "kind", "derived")
    steps = tuple(
        replace(step, args=known(step.args, rules.action(step.action).inputs, f"input %s of {step.action}"))
        for step in draft.scenario.steps
    )
    options = known(draft.options, fields_of(type(rules.options)), "option %s") | side.options
    fitted = replace(draft, scenario=replace(draft.scenario, steps=steps), sheets=sheets, options=options)
    seated = fitted.seated(rules)
    try:
        paths = lacking(seated, fitted.scenario, lenient=False)
    except Invalid:
        paths = lacking(seated, fitted.scenario, lenient=True)
        if any(path in keep for path in paths):
            raise
    return fitted, [*dropped, *paths]


def _difference(first: Odds, other: Odds) -> dict[str, Any]:
    """The other's chances and means, less the first's."""
    values = sorted(first.keys() | other.keys(), key=in_order)
    bottom = first.denominator * other.denominator
    tops = [
        other.weights.get(value, 0) * first.denominator - first.weights.get(value, 0) * other.denominator
        for value in values
    ]
    text = fraction_text if first.exact else decimal_text
    texts = fraction_texts(tops, bottom) if first.exact else [text(Fraction(top, bottom)) for top in tops]
    reply: dict[str, Any] = {"distribution": list(map(list, zip(as_json(values), texts, strict=True)))}
    if first.numeric and other.numeric:
        reply["mean"] = text(other.mean - first.mean)
    if first.rounds is not None and other.rounds is not None:
        reply["rounds"] = text(other.rounds - first.rounds)
    return reply
