"""Takes an action by name."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from rulewright.common.errors import Invalid
from rulewright.core.described import action_named
from rulewright.core.ruleset import Ruleset
from rulewright.core.run.action import Action
from rulewright.core.run.outcomes import Outcome, Report, Several
from rulewright.core.run.transaction import Running, attempt, run
from rulewright.core.schema.fields import Flag, Number, Word
from rulewright.core.sheets import Sheet

Args = Mapping[str, Any]


def perform(rules: Ruleset, name: str, args: Args, each: Sequence[str] | None = None) -> tuple[Outcome, Report]:
    """Take an action on sheets named by id. With `each`, those sheets all take it, in turn and as one."""
    rule, sheets = _bind(rules, name, args, each)
    outcome, report, _ = run(rules, rule, sheets)
    return outcome, report


def main_measure(rules: Ruleset, name: str, args: Args) -> str | None:
    """What people most want to know of an action: what its game says, or its `result`, or its first plain field."""
    action = action_named(rules, name)
    with suppress(Invalid):  # an earlier step may make its sheet, and any real mistake is found later
        if chosen := rules.main_measure(name, action.bind(args, rules.records)):
            return chosen
    plain = [name for name, field in action.outcome.items() if isinstance(field, Number | Flag | Word)]
    return "outcome.result" if "result" in action.outcome else f"outcome.{plain[0]}" if plain else None


def _bind(
    rules: Ruleset, name: str, args: Args, each: Sequence[str] | None
) -> tuple[Callable[[], Outcome], list[Sheet]]:
    action = action_named(rules, name)
    if each is None:
        arguments = action.bind(args, rules.records)
        return partial(_call, action, rules, arguments), action.sheets_in(arguments)
    if action.subject is None or action.subject in args or not each:
        raise Invalid(f"each must list the sheets that take the action, in place of {action.subject or 'one sheet'}.")
    calls = {id: action.bind({**args, action.subject: id}, rules.records) for id in each}
    sheets = [sheet for arguments in calls.values() for sheet in action.sheets_in(arguments)]
    return lambda: Several({id: _call(action, rules, arguments) for id, arguments in calls.items()}), sheets


def _call(action: Action, rules: Ruleset, arguments: Args) -> Outcome:
    """A sheet that the call makes comes from the first sheet given to it, unless the rule names another."""
    journal, given = rules.records.journal, action.sheets_in(arguments)
    assert isinstance(journal, Running)
    told = len(journal.notices)
    outcome = attempt(rules, partial(action.call, rules, arguments), given)
    outcome.__dict__["notices"] = journal.notices[told:]
    if given and journal.held_before is not None:
        for record, _ in journal.seen.values():
            new = record.key not in journal.held_before and rules.records.held.get(record.key) is record
            if new and isinstance(record, Sheet):
                journal.sources.setdefault(record.id, given[0].id)
    return outcome
