"""An action either happens whole or not at all."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

from rulewright.common.errors import Invalid, OutOfRange, RulewrightError, TooBig
from rulewright.core.records import Change, Journal, Savepoint
from rulewright.core.run.choices import Choice
from rulewright.core.run.effects import tell_changes
from rulewright.core.run.outcomes import Outcome, Report
from rulewright.core.run.refusals import STOP_AT_A_CHOICE, Attempt, NewChoice
from rulewright.core.run.stages import Then, not_returned
from rulewright.core.sheet_data import check_sheet
from rulewright.core.sheets import Sheet
from rulewright.dice.rollers import as_roller

T = TypeVar("T")


class Running(Journal):
    """The journal of a running action, with what its rules have said to the table."""

    __slots__ = ("approvals", "choices", "notices", "sources", "then", "unless_forced")

    def __init__(self) -> None:
        super().__init__()
        self.notices: list[str] = []
        self.unless_forced: tuple[str, ...] = ()
        self.sources: dict[str, str] = {}
        self.approvals: list[str] = []
        self.then: Then | None = None
        """The next stage, from when a rule names it until it is returned."""
        self.choices: list[Choice] = []
        """Every answer that was given, those that were taken back too."""

    def savepoint(self) -> Any:
        """What the rules have said so far, for `roll_back`."""
        return self.notices[:], self.unless_forced, dict(self.sources), self.approvals[:]

    def roll_back(self, savepoint: Any) -> None:
        self.notices[:], self.unless_forced, sources, self.approvals[:] = savepoint
        self.sources = dict(sources)


def attempt(rules: Any, rule: Callable[[], T], sheets: Iterable[Sheet] | None = None) -> T:
    """Within `run`, call one action's rule. A refusal after one of its choices goes back to that choice.

    It is given the `sheets`. None says that nothing has happened yet, which spares marking where it starts.
    """
    if not rules.dice.keeps_pools:
        return Attempt(rules, rule, partial(_checked_changes, rules), {}).play()
    running, chooser, rolled = rules._running, rules.chooser, len(rules.dice.pools)
    given, start = running.given, None if sheets is None else (rules.records.mark(sheets), running.savepoint())
    rules.chooser = STOP_AT_A_CHOICE  # most actions have none, and are quicker without the means to go back
    try:
        return rule()
    except NewChoice:
        records, said = start or (partial(Savepoint, given=given), Running().savepoint())
        rules.records.roll_back(records())
        running.roll_back(said)
    finally:
        rules.chooser = chooser
    return Attempt(rules, rule, partial(_checked_changes, rules), {}).play(rules.dice.pools[rolled:])


def _checked_changes(rules: Any) -> list[Change]:
    running: Running = rules._running
    try:
        return running.changes(rules.records.held, partial(check_sheet, rules))
    except Invalid as error:
        raise OutOfRange(f"That would take a sheet out of range: {error}") from None


def run(rules: Any, rule: Callable[[], T], sheets: Iterable[Sheet]) -> tuple[T, Report, Journal]:
    """Call a rule, check what it changed, and put everything back if anything goes wrong."""
    records, source = rules.records, rules.dice
    dice = rules.dice = as_roller(source)
    running = rules._running = records.journal = Running()
    running.given = tuple(sheets)
    for sheet in running.given:
        running.note(sheet)
    dice.start()
    rules.chooser.start()
    try:
        value = rule()
        changes = _checked_changes(rules)
        dice.finish()
    except BaseException as error:
        running.restore(records)
        if isinstance(error, RecursionError):
            raise TooBig("The rules went too many calls deep. Nothing has changed. Give them an end.") from error
        if running.then is not None and isinstance(error, Exception):
            raise not_returned(running.then) from error
        if isinstance(error, RulewrightError):
            vars(error).update(notices=running.notices, pools=dice.pools, made=running.choices)
        raise
    finally:
        rules._running = records.journal = None
        rules.dice = source
    if running.unless_forced and any(pool.forced for pool in dice.pools):
        running.notices = [notice for notice in running.notices if notice not in running.unless_forced]
    effects = partial(tell_changes, rules, changes)
    report = Report(dice.pools, changes, running.notices, running.approvals, running.choices, running.sources, effects)
    if isinstance(value, Outcome):
        value.__dict__["report"] = report
    return value, report, running
