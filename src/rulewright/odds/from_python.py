"""Odds from Python: rules and sheets in, a distribution out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any, Literal, cast

from msgspec import Struct
from msgspec.structs import asdict, replace

from rulewright.common.budget import Progress
from rulewright.common.errors import Invalid
from rulewright.common.words import id_from
from rulewright.core.records import Records
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.schema.fields import Whole
from rulewright.core.schema.from_text import input_from_text
from rulewright.core.sheet_data import check_sheet
from rulewright.core.sheets import Sheet
from rulewright.odds.engine.sides_and_cells import evaluate
from rulewright.odds.query.parts import NOTATION, Method, Query, Side, Step, read_query
from rulewright.odds.query.starting_state import made, stored
from rulewright.odds.query.sweeping import MAX_CELLS
from rulewright.odds.results.notebook import Several, ShownOdds, place, shown


class BoundStep(Struct, frozen=True):
    """A step with the rules and sheets that it was written for."""

    rules: Ruleset
    step: Step
    sheets: tuple[Sheet, ...]


class Nearest(Struct, frozen=True):
    """What `seek` found: the value, its odds, and whether the target lies between the lowest and highest means."""

    at: Any
    odds: ShownOdds
    reached: bool


def step(
    action: Callable[..., Any], /, *args: Any, when: str | None = None, repeat: int = 1, each: Any = None, **kwargs: Any
) -> BoundStep:
    """A step of a forecast, written like the call itself: `step(rules.climb, ann, height=2)`.

    With `each`, every one of those sheets takes the action, and its first input is left out.
    """
    rules, described = getattr(action, "__self__", None), getattr(action, "action", None)
    if not isinstance(rules, Ruleset) or not isinstance(described, Action):
        raise Invalid("A step starts with an action of some rules, not yet called: step(rules.ACTION, sheet, …).")
    if each is not None and "each" in described.parameters:  # the action's own input
        kwargs["each"], each = each, None
    given = dict(zip(described.positional[1 if each else 0 :], args, strict=False), **kwargs)
    if len(given) < len(args) + len(kwargs):
        raise Invalid(f"{described.name} takes {', '.join(described.positional)} once each, the rest by name.")
    given = {name: given[name] for name in described.parameters if name in given} | given  # as play meets its sheets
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
        elif isinstance(value, str) and isinstance(described.inputs.get(name), Whole):  # dice, such as "1d6"
            inputs[name] = input_from_text(described.inputs[name], value)
        else:
            inputs[name] = by_id(value)
    takers = tuple(by_id(list(each or ())))
    return BoundStep(rules, Step(described.name, inputs, when, repeat, takers), tuple(sheets))


def one_of(*options: BoundStep | None, by: Sheet | None = None, when: str | None = None, repeat: int = 1) -> BoundStep:
    """A step that plays the first option that it can, or under `best`, the one that `by` chooses. None does nothing."""
    actions = [option for option in options if option is not None]
    rules = _common_rules(actions)
    if any(it.step.one_of or it.step.each or it.step.repeat > 1 for it in actions):
        raise Invalid("Each option of one_of is one action, played once. Give repeat to one_of itself.")
    steps = tuple(Step() if option is None else option.step for option in options)
    sheets = [*(sheet for it in actions for sheet in it.sheets), *([by] if by else [])]
    return BoundStep(rules, Step(when=when, repeat=repeat, one_of=steps, by=_id(by) if by else None), tuple(sheets))


def odds(
    *steps: BoundStep | str,
    measure: str | Sequence[str] | None = None,
    repeat: int | None = None,
    until: str | None = None,
    given: str | None = None,
    sheets: Iterable[Sheet] = (),
    choices: Mapping[str, Any] | None = None,
    best: Literal["max", "min"] | None = None,
    against: Iterable[Sheet | str] = (),
    method: Method = "exact",
    effort: float = 1,
    trials: int | None = None,
    seed: int | None = None,
    explode_limit: int | None = None,
    progress: Progress | None = None,
) -> ShownOdds:
    """The odds of a measure after some rounds of these steps, or of dice such as "2d6". No sheet is changed.

    Paths name sheets by id. `sheets` adds any that no step names. The measure is by default the last outcome's
    main field, or with `until` that condition.
    """
    fields: dict[str, Any] = {
        "measure": measure,
        "repeat": repeat,
        "until": until,
        "given": given,
        "choices": choices or {},
    }
    fields |= {"best": best, "against": against, "method": method, "effort": effort, "trials": trials, "seed": seed}
    found: ShownOdds = shown(evaluate(_query(steps, sheets=sheets, explode_limit=explode_limit, **fields), progress))
    return found


def compare(
    *steps: BoundStep | str,
    sides: Mapping[str, Any] | Sequence[Any] = (),
    vary: Mapping[str, Iterable[Any]] | None = None,
    progress: Progress | None = None,
    **fields: Any,
) -> Several:
    """`odds` under each of `sides`, by label: other rules, their name, or a dict of options. Or of several dice.

    With `vary`, each side has a `sweep`.
    """
    from rulewright.protocol.queries import look_up  # which knows the games by name

    if steps and all(isinstance(each, str) for each in steps):
        rolls = tuple(Side(label=str(each), notation=str(each)) for each in dict.fromkeys(steps))
        query = replace(_query(steps[:1], over=_axes(vary or {}), sides=sides, **fields), notation=None, sides=rolls)
    else:
        labelled = sides.items() if isinstance(sides, Mapping) else [("", side) for side in sides]
        written = [{"label": label, "options" if isinstance(it, dict) else "rules": it} for label, it in labelled]
        query = _query(
            steps, **({"sides": written} if written else {}), **({"over": _axes(vary)} if vary else {}), **fields
        )
        rules = made(query.rules)
        query = replace(query, rules=rules.using(records=Records()), records=stored(rules.records))
    if len(query.sides) < 2:
        raise Invalid('Give two or more rolls, as in compare("2d6", "1d12"), or steps and sides=[{}, {OPTION: VALUE}].')
    found: Several = shown(evaluate(look_up(query), progress))
    return found


def sweep(
    *steps: BoundStep, vary: Mapping[str, Iterable[Any]], progress: Progress | None = None, **fields: Any
) -> Several:
    """`odds` for each value of a path, or each pair of two paths' values. They are None where a run never stops."""
    found: Several = shown(evaluate(_query(steps, over=_axes(vary), **fields), progress))
    return found


def seek(
    *steps: BoundStep,
    vary: Mapping[str, Iterable[Any]],
    target: float | Fraction,
    progress: Progress | None = None,
    **fields: Any,
) -> Nearest:
    """The place in a `sweep` whose mean is nearest to a target."""
    written = str(target) if isinstance(target, Fraction) else target
    result = evaluate(_query(steps, over=_axes(vary), target=written, **fields), progress)
    if result.target is None:
        raise Invalid("target must be a number: the mean to seek.")
    at = place(result.answers[0].nearest(result.target).at)
    return Nearest(at, shown(result)[at], result.answers[0].reaches(result.target))


def _query(steps: Sequence[BoundStep | str], **fields: Any) -> Query:
    if len(steps) == 1 and isinstance(steps[0], str):
        given = {name: value for name, value in fields.items() if value is not None and value not in ((), [], {})}
        return read_query(given | {"notation": steps[0]}, NOTATION)
    if fields.pop("explode_limit", None) is not None:
        raise Invalid('explode_limit is only for dice, as in odds("3d6!").')
    return _of_steps(cast(Sequence[BoundStep], steps), **fields)


def _of_steps(
    steps: Sequence[BoundStep], *, sheets: Iterable[Sheet] = (), against: Iterable[Sheet | str] = (), **fields: Any
) -> Query:
    """A query on checked copies of the sheets, beside any records that the rules hold."""
    rules, by_id = _common_rules(steps), dict[str, Sheet]()
    records = Records(rules.records.held.values())
    for sheet in [*(sheet for each in steps for sheet in each.sheets), *sheets]:
        if by_id.setdefault(_id(sheet), sheet) is not sheet:
            raise Invalid(f"Two sheets have the id {_id(sheet)!r}. Give each its own id or name.")
        copy = sheet.__copy__()
        copy.id, copy.name = _id(sheet), sheet.name or _id(sheet)
        check_sheet(rules, copy)
        records.held[copy.key] = copy
    rules = rules.using(records=records)
    opponents = [each if isinstance(each, str) else _id(each) for each in against]
    return read_query(fields | {"rules": rules, "steps": [each.step for each in steps], "against": opponents})


def _common_rules(steps: Sequence[BoundStep]) -> Ruleset:
    if not steps or not all(isinstance(each, BoundStep) for each in steps):
        raise Invalid("Give one or more steps: odds(step(rules.ACTION, sheet, …)).")
    rules = steps[0].rules
    if any(type(each.rules) is not type(rules) or each.rules.options != rules.options for each in steps):
        raise Invalid("All the steps must be of the same rules, with the same options.")
    return rules


def _axes(vary: Mapping[str, Iterable[Any]]) -> list[dict[str, Any]]:
    return [{"vary": name, "values": list(islice(values, MAX_CELLS + 1))} for name, values in vary.items()]


def _id(sheet: Sheet) -> str:
    return sheet.id or id_from(sheet.name or sheet.kind)
