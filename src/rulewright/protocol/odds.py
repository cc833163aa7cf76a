"""The `odds`, `compare` and `sweep` requests. `campaign` is the rules in force, bound to the campaign's records."""

from typing import Annotated, Any

from msgspec import Struct
from msgspec.structs import replace

from rulewright.catalog.choice import choose
from rulewright.common.budget import Budget, Progress
from rulewright.common.errors import BadValue, Invalid
from rulewright.common.words import quoted
from rulewright.core.fields import About, Field, ListOf, TableOf, read_all
from rulewright.core.hints import describe, fields_of
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Sheet
from rulewright.odds import comparing, sweeping
from rulewright.odds.draft import Draft
from rulewright.odds.query import Query

MAX_SIDES = 12

Json = dict[str, Any]


class _Setting(Struct, frozen=True):
    rules: str | None = None
    options: dict[str, Any] = {}
    sheets: dict[str, Any] = {}


class _Side(Struct, frozen=True):
    rules: str | None = None
    options: dict[str, Any] = {}
    label: Annotated[str, About(high=200)] = ""


_SIDES = ListOf(name="sides", item=Field(), low=2, high=MAX_SIDES)
_OVER = ListOf(name="over", item=TableOf(item=Field()), low=1, high=2)


def odds(
    request: Json, campaign: Ruleset | None = None, *, files: bool = True, progress: Progress | None = None
) -> Json:
    """The odds of one question."""
    if "notation" in request:
        from rulewright.odds import notation as asking

        return asking.answer(request, progress)
    name, draft, _ = _read(request, campaign)
    return draft.answer(_rules(name, campaign, files), Budget(progress)).to_json()


def compare(
    request: Json, campaign: Ruleset | None = None, *, files: bool = True, progress: Progress | None = None
) -> Json:
    """One question under several rulesets or sets of options, and how each differs from the first."""
    name, draft, (listed, over) = _read(request, campaign, _SIDES, replace(_OVER, default=None))
    sides: list[comparing.Side] = []
    for index, given in enumerate(listed):
        try:
            side: _Side = describe(_Side).read({"rules": given} if isinstance(given, str) else given)
            rules = _rules(name if side.rules is None else side.rules, campaign, files)
        except BadValue as error:
            raise error.inside("sides", index) from None
        label = side.label or _label(side.rules or name or rules.name, side.options)
        if any(label == other.label for other in sides):
            label += f" ({index + 1})"
        sides.append(comparing.Side(label, rules, side.options))
    return comparing.compare(sides, draft, Budget(progress), over and sweeping.read_axes(over))


def sweep(
    request: Json, campaign: Ruleset | None = None, *, files: bool = True, progress: Progress | None = None
) -> Json:
    """One question for every value of one or two inputs, sheet fields or options."""
    name, draft, (over,) = _read(request, campaign, _OVER)
    return sweeping.sweep(_rules(name, campaign, files), draft, sweeping.read_axes(over), Budget(progress))


def _read(request: Json, campaign: Ruleset | None, *extra: Field) -> tuple[str | None, Draft, list[Any]]:
    """The name of the rules, the question, and the value of each extra field."""
    own = fields_of(_Setting)
    if campaign is not None and (given := own.keys() & request.keys()):
        raise Invalid(f"{min(given)} must be left out in a campaign, which has its own.")
    values = read_all({**own, **fields_of(Query), **{field.name: field for field in extra}}, request)
    setting = _Setting(**{name: values.pop(name) for name in own if name in values})
    more = [values.pop(field.name, None) for field in extra]
    if campaign is None:
        return setting.rules, Draft(Query(**values), setting.sheets, setting.options), more
    held = campaign.records.held.values()
    sheets = {record.id: record.to_json() for record in held if isinstance(record, Sheet)}
    others = tuple(record for record in held if not isinstance(record, Sheet))
    return None, Draft(Query(**values), sheets, others=others, stored=True), more


def _rules(name: str | None, campaign: Ruleset | None, files: bool) -> Ruleset:
    if name is not None:
        return choose(name, files=files).make()
    if campaign is None:
        raise BadValue("is missing: give a ruleset's name.", "rules")
    return campaign


def _label(rules: str, options: Json) -> str:
    changes = [name if isinstance(value, list | dict) else f"{name}={quoted(value)}" for name, value in options.items()]
    return " ".join([rules.replace("\\", "/").rpartition("/")[2], *changes])
