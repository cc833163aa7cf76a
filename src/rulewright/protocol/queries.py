"""Turns a request for odds into a job: reads its `Query`, looks up its rules, and checks that the asker may ask."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from rulewright.catalog import games, load_variants, variant_files
from rulewright.common.budget import Progress
from rulewright.common.errors import Forbidden, Invalid
from rulewright.common.words import quoted
from rulewright.core.described import action_named
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import REQUIRED, Field, Text, read_at
from rulewright.house_rules import RulesChoice, choose
from rulewright.odds.engine.one_query import not_collecting
from rulewright.odds.engine.sides_and_cells import evaluate
from rulewright.odds.outlook import work_out
from rulewright.odds.query.parts import FIELDS, NOTATION, Query, Rules, Side, actions_in, read_query
from rulewright.odds.query.starting_state import starting_rules, stored
from rulewright.odds.results.result import Json
from rulewright.protocol.operation import Job, Operation
from rulewright.reports.advice.sentences import in_sentences
from rulewright.table import View
from rulewright.table.preparing.forecasts import with_values

T = TypeVar("T")

SETTING = ("rules", "options", "sheets", "records")
"""The fields that a campaign supplies."""


def query_fields(needs: tuple[str, ...], takes: tuple[str, ...]) -> dict[str, Field]:
    """An operation's fields. Of `sides`, `over` and `target`, it has only those that it needs or takes."""
    absent = {"sides", "over", "target"} - {*needs, *takes}
    fields = {name: field for name, field in FIELDS.items() if name not in absent}
    return fields | {name: replace(fields[name], default=REQUIRED) for name in ("steps", *needs)}


def query_job(operation: Operation, request: Mapping[str, Any], view: View | None, files: bool) -> Job:
    """In a campaign, the query is about only what the asker may see."""
    of_dice = "notation" in request and operation.name == "odds"
    query = read_query(request, NOTATION if of_dice else operation.fields)
    if "target" in operation.fields and query.target is None:
        raise Invalid("It must be a number: the mean to seek.", "target")
    if view is not None and not view.actor.gm:
        _check_for_a_player(query, view)
    if view is not None and not of_dice:
        if given := request.keys() & SETTING:
            raise Invalid(f"{min(given)} must be left out in a campaign, which has its own.")
        query = replace(query, rules=view.choice, records=stored(view.rules.records))
    return portable(partial(_reply, look_up(query, files=files)))


def _check_for_a_player(query: Query, view: View) -> None:
    if query.notation is None and not view.settings.odds:
        raise Forbidden("The GM has turned odds off at this table.")
    if query.effort > 1:
        raise Forbidden("Only the GM can ask for more effort.")
    # Other rules could tell her the campaign's options, and the GM's actions could read the bestiary.
    if query.sides or query.over or any(action_named(view.rules, step.action).gm for step in actions_in(query.steps)):
        raise Forbidden("Only the GM can ask that.")


def outlook_reply(
    choice: RulesChoice, records: Json, asked: Json, edits: Json, progress: Progress | None = None
) -> Json:
    reply = work_out(
        starting_rules(choice.make(), Query(records=records)), **asked, advise=in_sentences, progress=progress
    )
    if (even := reply.get("even")) and even["values"] and even["sheet"] in edits:
        reply["apply"] = with_values(edits[even["sheet"]], even["values"])
    return reply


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
        rules = rules.get("name") or rules.get("extends") or "a new game"
    name = rules.game if isinstance(rules, RulesChoice) else rules.name if isinstance(rules, Ruleset) else str(rules)
    changes = [key if isinstance(value, list | dict) else f"{key}={quoted(value)}" for key, value in options.items()]
    return " ".join([name.replace("\\", "/").rpartition("/")[2], *changes])


def _reply(query: Query, progress: Progress | None = None) -> Json:
    with not_collecting():
        return evaluate(query, progress).to_json()


def _with_variants(variants: Mapping[str, Path], work: Callable[..., T], progress: Progress | None = None) -> T:
    for name, file in variants.items():
        if name not in games():
            load_variants(file)
    return work(progress)
