"""The operations about odds. Each reads its request as a `Query`, and replies with the `Result`."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rulewright.catalog import games, load_variants, variant_files
from rulewright.common.budget import Progress
from rulewright.common.errors import Forbidden, Invalid
from rulewright.common.words import quoted
from rulewright.core.records import Records
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import REQUIRED, Field, Text, read_at
from rulewright.house_rules import RulesChoice, choose
from rulewright.odds.engine.sides_and_cells import evaluate
from rulewright.odds.query.parts import FIELDS, NOTATION, Query, Rules, Side, actions_in, read_query
from rulewright.odds.query.starting_state import stored
from rulewright.odds.result import Json
from rulewright.table import View

T = TypeVar("T")

SETTING = ("rules", "options", "sheets", "records")
"""The fields that a campaign supplies."""


class QueryOperation(Struct, frozen=True):
    """An operation whose request is a `Query`."""

    name: str
    description: str
    fields: dict[str, Field]

    def read(self, request: Mapping[str, Any], rules: Rules = None, records: Records | None = None) -> Query:
        """The query in a request. A campaign supplies its `rules` and `records`."""
        if "notation" in request and self.name == "odds":
            return read_query(request, NOTATION, "field of a request for a notation's odds")
        if records is not None and (given := request.keys() & SETTING):
            raise Invalid(f"{min(given)} must be left out in a campaign, which has its own.")
        query = read_query(request, self.fields)
        if "target" in self.fields and query.target is None:
            raise Invalid("It must be a number: the mean to seek.", "target")
        return query if records is None else replace(query, rules=rules, records=stored(records))

    def __call__(
        self, request: Json, rules: Ruleset | None = None, *, files: bool = True, progress: Progress | None = None
    ) -> Json:
        """The reply to a request, which may be about some `rules` and the records that they hold."""
        query = self.read(request, rules.using(records=Records()), rules.records) if rules else self.read(request)
        return _reply(look_up(query, files=files), progress)


OPERATIONS: dict[str, QueryOperation] = {}


def _register(name: str, description: str, required: tuple[str, ...] = (), optional: tuple[str, ...] = ()) -> Any:
    absent = {"sides", "over", "target"} - {*required, *optional}
    fields = {key: field for key, field in FIELDS.items() if key not in absent}
    fields |= {key: replace(fields[key], default=REQUIRED) for key in ("steps", "measure", *required)}
    return OPERATIONS.setdefault(name, QueryOperation(name, description, fields))


odds: QueryOperation = _register("odds", "The odds of a measure after some rounds of steps.")
compare: QueryOperation = _register("compare", "One question under several rules.", ("sides",), ("over",))
sweep: QueryOperation = _register("sweep", "One question for every value of one or two things.", ("over",))
seek: QueryOperation = _register("seek", "A sweep, and the cell whose mean is nearest a target.", ("over", "target"))


def job(op: str, request: Mapping[str, Any], view: View | None, *, files: bool) -> Callable[..., Json]:
    """A request as a job for `Workers`, on only what the asker may see."""
    if view is None:
        query = OPERATIONS[op].read(request)
    else:
        player = not view.actor.gm and "notation" not in request
        if player and not view.settings.odds:
            raise Forbidden("The GM has turned odds off at this table.")
        if player and op != "odds":  # other rules could tell her the campaign's options
            raise Forbidden("Only the GM can ask that.")
        query = OPERATIONS[op].read(request, view.choice, view.rules.records)
        if query.effort > 1 and not view.actor.gm:
            raise Forbidden("Only the GM can ask for more effort.")
        # The GM's actions could read the bestiary.
        if player and any(view.rules.action(step.action).gm for step in actions_in(query.steps)):
            raise Forbidden("Only the GM can ask that.")
    return portable(partial(_reply, look_up(query, files=files)))


def portable(work: Callable[..., T]) -> Callable[..., T]:
    """The same work for another process, which must first load the variants that this one has."""
    return partial(_with_variants, dict(variant_files), work)


def look_up(query: Query, *, files: bool = True) -> Query:
    """The query with each name of rules replaced by what it names, and a different label on every side."""
    if query.notation is not None or any(side.notation for side in query.sides):
        return query
    sides: list[Side] = []
    for index, side in enumerate(query.sides):
        named = query.rules if side.rules is None else side.rules
        try:
            rules = _found(named, files)
        except Invalid as error:
            raise error.inside("sides", index) from None
        label = side.label or _label(named, side.options)
        label += f" ({index + 1})" if any(label == other.label for other in sides) else ""
        sides.append(replace(side, rules=rules, label=label))
    return replace(query, sides=tuple(sides)) if sides else replace(query, rules=_found(query.rules, files))


def _found(rules: Rules, files: bool) -> Rules:
    if rules is None:
        raise Invalid("It is missing: give a ruleset's name.", "rules")
    if isinstance(rules, Ruleset | RulesChoice):
        return rules
    return choose(rules if isinstance(rules, dict) else read_at("rules", Text(), rules), files=files)


def _label(rules: Rules, options: Json) -> str:
    if isinstance(rules, dict):
        rules = rules.get("name") or rules.get("extends")
    name = rules.game if isinstance(rules, RulesChoice) else rules.name if isinstance(rules, Ruleset) else str(rules)
    changes = [key if isinstance(value, list | dict) else f"{key}={quoted(value)}" for key, value in options.items()]
    return " ".join([name.replace("\\", "/").rpartition("/")[2], *changes])


def _reply(query: Query, progress: Progress | None = None) -> Json:
    return evaluate(query, progress).to_json()


def _with_variants(variants: Mapping[str, Path], work: Callable[..., T], progress: Progress | None = None) -> T:
    for name, file in variants.items():
        if name not in games():
            load_variants(file)
    return work(progress)
