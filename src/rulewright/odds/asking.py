"""Odds from Python: rules and sheets in, a distribution out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from rulewright.common.budget import Budget, Progress
from rulewright.common.errors import Invalid, NotAllowed, TooBig
from rulewright.common.words import id_from
from rulewright.core.actions import Action
from rulewright.core.fields import Flag, Number, Word
from rulewright.core.records import Records
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Sheet
from rulewright.dice.source import Pool
from rulewright.odds.answers import Odds
from rulewright.odds.engine import answer
from rulewright.odds.evaluation import evaluate
from rulewright.odds.query import Method, Query, Step, read_query

PREVIEW_WORK = 40_000


class BoundStep(Struct, frozen=True):
    """A step with the rules and sheets that it was written for."""

    rules: Ruleset
    step: Step
    sheets: tuple[Sheet, ...]


def step(
    action: Callable[..., Any], /, *args: Any, when: str | None = None, repeat: int = 1, **kwargs: Any
) -> BoundStep:
    """A step of a forecast, written like the call itself: `step(rules.climb, ann, height=2)`."""
    rules, described = getattr(action, "__self__", None), getattr(action, "action", None)
    if not isinstance(rules, Ruleset) or not isinstance(described, Action):
        raise Invalid("A step starts with an action of some rules, not yet called: step(rules.ACTION, sheet, …).")
    given = dict(zip(described.positional, args, strict=False), **kwargs)
    if len(given) < len(args) + len(kwargs):
        raise Invalid(f"{described.name} takes {', '.join(described.positional)} once each, the rest by name.")
    sheets: list[Sheet] = []

    def by_id(value: Any) -> Any:
        if isinstance(value, Sheet):
            sheets.append(value)
            return _id(value)
        return [by_id(item) for item in value] if isinstance(value, list | tuple) else value

    inputs: dict[str, Any] = {}
    for name, value in given.items():
        if name in described.parameters and name not in described.inputs and isinstance(value, Struct):
            inputs |= {name[: name.rfind("_") + 1] + key: item for key, item in asdict(value).items()}
        else:
            inputs[name] = by_id(value)
    return BoundStep(rules, Step(described.name, inputs, when, repeat), tuple(sheets))


def odds(
    *steps: BoundStep,
    measure: str | Sequence[str] | None = None,
    repeat: int | None = None,
    until: str | None = None,
    sheets: Iterable[Sheet] = (),
    method: Method = "exact",
    trials: int | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Odds:
    """The odds of a measure after some rounds of these steps. No sheet is changed.

    Paths name sheets by id. `sheets` adds any that no step names. The measure is by default the last outcome's
    main field, or with `until` that condition.
    """
    if not steps or not all(isinstance(each, BoundStep) for each in steps):
        raise Invalid("odds takes one or more steps: odds(step(rules.ACTION, sheet, …)).")
    rules = steps[0].rules
    if any(type(each.rules) is not type(rules) or each.rules.options != rules.options for each in steps):
        raise Invalid("All the steps must be of the same rules, with the same options.")
    by_id: dict[str, Sheet] = {}
    records = Records(rules.records.held.values())
    for sheet in [*(sheet for each in steps for sheet in each.sheets), *sheets]:
        if by_id.setdefault(_id(sheet), sheet) is not sheet:
            raise Invalid(f"Two sheets have the id {_id(sheet)!r}. Give each its own id or name.")
        copy = sheet.__copy__()
        copy.id, copy.name = _id(sheet), sheet.name or _id(sheet)
        rules.check_sheet(copy)
        records.held[copy.key] = copy
    rules, last = rules.using(records=records), steps[-1].step
    if measure is None:
        measure = until or main_measure(rules, last.action, last.args)
    asked = {"steps": [each.step for each in steps], "measure": measure, "repeat": repeat, "until": until}
    asked |= {"method": method, "trials": trials, "seed": seed}
    return evaluate(read_query(asked | {"rules": rules}), progress).answers[0].odds


def main_measure(rules: Ruleset, name: str, args: Mapping[str, Any]) -> str | None:
    """What people most want to know of an action: what its game says, or its `result`, or its first plain field."""
    action = rules.action(name)
    with suppress(Invalid):  # an earlier step may make its sheet, and any real mistake is found later
        if chosen := rules.main_measure(name, action.bind(args, rules.records)):
            return chosen
    plain = [name for name, field in action.outcome.items() if isinstance(field, Number | Flag | Word)]
    return "outcome.result" if "result" in action.outcome else f"outcome.{plain[0]}" if plain else None


def preview(
    rules: Ruleset, action: str, args: Mapping[str, Any], measure: str | None = None, rolled: Sequence[Pool] = ()
) -> Odds | None:
    """The odds of one action on `rules.records`, given any pools already `rolled`, in a few hundredths of a second.

    None if there is nothing to measure or it would take longer. An action sure to be refused raises `NotAllowed`.
    """
    measure = measure or main_measure(rules, action, args)
    if measure is None:
        return None
    query = Query(steps=(Step(action, dict(args)),), measure=measure)
    budget = Budget(work=PREVIEW_WORK)
    try:
        found = answer(rules, query, budget, rolled=rolled)
    except TooBig:
        return None
    if found.skipped and list(found) == [None]:
        raise NotAllowed(found.skipped[0]["why"])
    return found


def _id(sheet: Sheet) -> str:
    return sheet.id or id_from(sheet.name or sheet.kind)
