"""Where a query starts: its rules with their options, on its sheets and other records."""

from collections.abc import Container, Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Invalid
from rulewright.common.words import quoted
from rulewright.core.described import action_named, actions_of, record_kinds, sheet_kinds
from rulewright.core.options import options_with
from rulewright.core.records import Records
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import Field
from rulewright.core.schema.hints import fields_of
from rulewright.core.sheet_data import read_record, read_sheet
from rulewright.odds.query.parts import Query, Rules, Step, actions_in, with_actions

_SHEET = "sheet/"


def made(rules: Rules) -> Ruleset:
    """The ruleset itself."""
    assert rules is not None and not isinstance(rules, str | dict), "Look up the query's rules first."
    return rules if isinstance(rules, Ruleset) else rules.make()


def stored(records: Records) -> dict[str, Any]:
    """Records in the form of `Query.records`."""
    return {key: record.to_json() for key, record in records.held.items()}


def all_sheets(query: Query) -> dict[str, Any]:
    """Each sheet's data by id: what is stored, under what the query supposes."""
    sheets = {key.removeprefix(_SHEET): data for key, data in query.records.items() if key.startswith(_SHEET)}
    for id, given in query.sheets.items():
        sheets[id] = {**sheets.get(id, {}), **given} if isinstance(given, Mapping) else given
    return sheets


def sheet_fields(rules: Ruleset, sheet: Any) -> Mapping[str, Field]:
    """The fields that these rules have for a sheet's kind. Data that is no sheet of theirs has none."""
    kinds = sheet_kinds(rules)
    kind = kinds.get(str(sheet.get("kind", next(iter(kinds), "")))) if isinstance(sheet, Mapping) else None
    return fields_of(kind) if kind else {}


def check_records(query: Query, games: Sequence[Ruleset]) -> None:
    """A side leaves out the records that it can't use, but one that no side can use is a mistake."""
    kinds = {"sheet", *(kind for rules in games for kind in record_kinds(rules))}
    for key, data in query.records.items():
        if key.partition("/")[0] not in kinds or not isinstance(data, Mapping):
            raise Invalid(f"records: {games[0].name} keeps no record like {quoted(key)}. Give them as a reply did.")


def starting_rules(rules: Ruleset, query: Query) -> Ruleset:
    """The rules with the query's options, on its records. Stored fields and kinds that they lack are left out."""
    rules = rules.using()
    rules.options = options_with(rules, query.options)
    query, _ = without_unknown(rules, query, only_stored=True)
    records = [read_sheet(rules, id, data) for id, data in all_sheets(query).items()]
    kinds = record_kinds(rules)
    others = [(*key.partition("/")[::2], data) for key, data in query.records.items()]
    kept = [read_record(rules, id, data, {kind: kinds[kind]}) for kind, id, data in others if kind in kinds]
    rules.records = Records([*rules.records.held.values(), *records, *kept])
    return rules


def without_unknown(
    rules: Ruleset, query: Query, keep: Container[str] = (), *, only_stored: bool = False
) -> tuple[Query, list[str]]:
    """The query without the sheet fields, actions, inputs and options that these rules lack, and their names.

    Names in `keep` stay, unless they are stored: a campaign's own fields are never typing mistakes.
    """
    dropped: dict[str, None] = {}

    def known(given: Any, names: Iterable[str], before: str, after: str = "", keep: Container[str] = keep) -> Any:
        unknown = {name: words for name in given.keys() - names if (words := before + name + after) not in keep}
        dropped.update(dict.fromkeys(unknown[name] for name in given if name in unknown))
        return {name: value for name, value in given.items() if name not in unknown}

    records, sheets = dict(query.records), dict(query.sheets)
    for id, sheet in all_sheets(query).items():
        if fields := sheet_fields(rules, sheet):
            names = {*names_of(fields), "kind", "derived"}
            if _SHEET + id in records:
                records[_SHEET + id] = known(records[_SHEET + id], names, f"field {id}.", keep=())
            if id in sheets and not only_stored:
                sheets[id] = known(sheets[id], names, f"field {id}.")
    query = replace(query, records=records, sheets=sheets)
    if not only_stored:
        actions = known(dict.fromkeys(it.action for it in actions_in(query.steps)), actions_of(rules), "action ")
        steps = with_actions(
            [_only(actions, step) for step in query.steps],
            lambda it: replace(
                it, args=known(it.args, names_of(action_named(rules, it.action).inputs), "input ", f" of {it.action}")
            ),
        )
        options = known(query.options, names_of(fields_of(type(rules.options))), "option ")
        query = replace(query, steps=steps, options=options)
    return query, list(dropped)


def _only(actions: Container[str], step: Step) -> Step:
    """A step with none of these actions does nothing, and keeps its number."""
    if step.action in actions:
        return step
    left = tuple(each for each in step.one_of if not each.action or each.action in actions)
    return replace(step, one_of=left) if left else Step(one_of=(Step(),), repeat=step.repeat)


def names_of(fields: Mapping[str, Field]) -> set[str]:
    """Aliases included."""
    return {*fields, *(field.about.alias for field in fields.values() if field.about.alias)}
