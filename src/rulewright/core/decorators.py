"""`@action` and `@derived`. An action either happens whole or not at all."""

from collections.abc import Callable, Iterable
from functools import partial, wraps
from typing import Any, TypeVar, overload

from rulewright.common.errors import Invalid, OutOfRange, RulewrightError
from rulewright.core.records import Change, Journal, Savepoint
from rulewright.core.run.action import Action
from rulewright.core.run.choices import Choice
from rulewright.core.run.outcomes import Outcome, Report
from rulewright.core.run.refusals import STOP_AT_A_CHOICE, Attempt, NewChoice
from rulewright.core.schema.fields import Basis
from rulewright.core.sheets import Sheet
from rulewright.dice.rollers import as_roller

T = TypeVar("T")
Method = TypeVar("Method", bound=Callable[..., Any])


@overload
def action(method: Method, /) -> Method: ...
@overload
def action(
    *, gm: bool = False, basis: Basis = "source", label: str = "", secret: bool = False
) -> Callable[[Method], Method]: ...
def action(
    method: Any = None, /, *, gm: bool = False, basis: Basis = "source", label: str = "", secret: bool = False
) -> Any:
    """Mark a ruleset's method as something that people can do. With `gm`, only the GM can."""

    def mark(function: Callable[..., Any]) -> Callable[..., Any]:
        return guarded(Action(function, gm=gm, basis=basis, label=label, secret=secret))

    return mark if method is None else mark(method)


def guarded(described: Action) -> Callable[..., Any]:
    """The method as Python callers see it: inputs and sheets are checked, and an error changes nothing."""
    function = described.function

    @wraps(function)
    def method(rules: Any, /, *args: Any, **kwargs: Any) -> Any:
        if rules._running is not None:  # one rule calling another
            return function(rules, *args, **kwargs)
        given = dict(zip(described.positional, args), **kwargs)  # noqa: B905 - the next line checks, and it's quicker
        if len(given) < len(args) + len(kwargs):
            raise Invalid(f"{function.__name__} takes {', '.join(described.positional)} once each, the rest by name.")
        arguments = described.read(described.parameters, given, "input")
        sheets = described.sheets_in(arguments)
        for sheet in sheets:
            rules.check_sheet(sheet)
        return run(rules, partial(attempt, rules, partial(described.play, rules, arguments), True), sheets)[0]

    method.action = described  # type: ignore[attr-defined]
    return method


def derived(method: Method) -> Method:
    """Mark a ruleset's method as a value worked out from one sheet, to be shown with it and measured in odds."""
    method.derived = True  # type: ignore[attr-defined]
    return method


class Running(Journal):
    """The journal of a running action, with what its rules have said to the table."""

    __slots__ = ("approvals", "choices", "notices", "sources", "unless_forced")

    def __init__(self) -> None:
        super().__init__()
        self.notices: list[str] = []
        self.unless_forced: tuple[str, ...] = ()
        self.sources: dict[str, str] = {}
        self.approvals: list[str] = []
        self.choices: list[Choice] = []
        """Every answer that was given, those that were taken back too."""

    def savepoint(self) -> Any:
        """What the rules have said so far, for `roll_back`."""
        return self.notices[:], self.unless_forced, dict(self.sources), self.approvals[:]

    def roll_back(self, savepoint: Any) -> None:
        self.notices[:], self.unless_forced, sources, self.approvals[:] = savepoint
        self.sources = dict(sources)


def attempt(rules: Any, rule: Callable[[], T], first: bool = False) -> T:
    """Within `run`, call one action's rule. A refusal after one of its choices goes back to that choice.

    `first` says that nothing has happened yet, which spares a savepoint.
    """
    if not rules.dice.keeps_pools:
        return Attempt(rules, rule, partial(_checked_changes, rules), {}).play()
    running, chooser, rolled = rules._running, rules.chooser, len(rules.dice.pools)
    given, start = running.given, None if first else (rules.records.savepoint(), running.savepoint())
    rules.chooser = STOP_AT_A_CHOICE  # most actions have none, and are quicker without the means to go back
    try:
        return rule()
    except NewChoice:
        records, said = start or (Savepoint(given=given), Running().savepoint())
        rules.records.roll_back(records)
        running.roll_back(said)
    finally:
        rules.chooser = chooser
    return Attempt(rules, rule, partial(_checked_changes, rules), {}).play(rules.dice.pools[rolled:])


def _checked_changes(rules: Any) -> list[Change]:
    running: Running = rules._running
    try:
        return running.changes(rules.records.held, rules.check_sheet)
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
        if isinstance(error, RulewrightError):
            vars(error).update(notices=running.notices, pools=dice.pools, made=running.choices)
        raise
    finally:
        rules._running = records.journal = None
        rules.dice = source
    if running.unless_forced and any(pool.forced for pool in dice.pools):
        running.notices = [notice for notice in running.notices if notice not in running.unless_forced]
    report = Report(rules, dice.pools, changes, running.notices, running.approvals, running.choices)
    report.sources = running.sources
    if isinstance(value, Outcome):
        value.__dict__["report"] = report
    return value, report, running
