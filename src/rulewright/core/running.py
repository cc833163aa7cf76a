"""Runs a rule so that it either happens whole or not at all."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, cast

from rulewright.common.errors import Invalid, NotAllowed
from rulewright.core.outcomes import Outcome, Report, Several
from rulewright.core.records import Journal
from rulewright.core.sheets import Sheet
from rulewright.dice.rollers import Roller
from rulewright.dice.source import NeedDice

if TYPE_CHECKING:
    from rulewright.core.ruleset import Ruleset

T = TypeVar("T")


class Running(Journal):
    """The journal of a running action, with what its rules have said to the table."""

    __slots__ = ("approvals", "notices")

    def __init__(self) -> None:
        super().__init__()
        self.notices: list[str] = []
        self.approvals: list[str] = []


def run(rules: "Ruleset", rule: Callable[[], T], sheets: Iterable[Sheet]) -> tuple[T, Report]:
    """Call a rule, check what it changed, and put everything back if anything goes wrong."""
    records, dice = rules.records, cast(Roller, rules.dice)  # odds never come this way
    running = rules._running = records.journal = Running()
    for sheet in sheets:
        running.note(sheet)
    dice.start()
    try:
        value = rule()
        changes = running.changes(records.held)
        for change in changes:
            if change.after is not None:
                try:
                    rules.check_sheet(change.after)
                except Invalid as error:
                    raise NotAllowed(f"That would take a sheet out of range: {error}") from None
        dice.finish()
    except BaseException as error:
        running.restore(records)
        if isinstance(error, NeedDice):
            error.notices = running.notices
        raise
    finally:
        rules._running = records.journal = None
    report = Report(rules, dice.pools, changes, running.read, running.notices, running.approvals)
    if isinstance(value, Outcome):
        value.__dict__["report"] = report
    return value, report


def perform(
    rules: "Ruleset", name: str, args: Mapping[str, Any], each: Sequence[str] | None = None
) -> tuple[Outcome, Report]:
    """Take an action by name, on sheets named by id. With `each`, those sheets all take it, in turn and as one."""
    action = rules.action(name)
    if each is None:
        calls = {"": action.bind(args, rules.records)}
    elif action.subject is None or action.subject in args or not each:
        raise Invalid(f"each must list the sheets that take the action, in place of {action.subject or 'one sheet'}.")
    else:
        calls = {id: action.bind({**args, action.subject: id}, rules.records) for id in each}
    sheets = [sheet for arguments in calls.values() for sheet in action.sheets_in(arguments)]

    def rule() -> Outcome:
        outcomes = {id: action.call(rules, arguments) for id, arguments in calls.items()}
        return outcomes[""] if each is None else Several(outcomes)

    outcome, report = run(rules, rule, sheets)
    report.read.update(sheet.key for sheet in sheets)
    return outcome, report
