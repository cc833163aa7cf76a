"""Takes an action by name, and finds out which fields it read and wrote."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing, suppress
from functools import cache, partial
from typing import Any

from rulewright.common.errors import Invalid, RulewrightError
from rulewright.core.actions import Action
from rulewright.core.choices import Answers, KeptChoices
from rulewright.core.decorators import Running, attempt, run
from rulewright.core.going_back import Attempt
from rulewright.core.hints import fields_of
from rulewright.core.inspection import can_hide_reads
from rulewright.core.outcomes import Outcome, Report, Several
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Record, Sheet
from rulewright.core.tracking import KIND, Access, FieldNames, Tracker
from rulewright.dice.rollers import Entered, Kept, Roller

Args = Mapping[str, Any]


def perform(rules: Ruleset, name: str, args: Args, each: Sequence[str] | None = None) -> tuple[Outcome, Report]:
    """Take an action on sheets named by id. With `each`, those sheets all take it, in turn and as one."""
    rule, sheets = _bind(rules, name, args, each)
    outcome, report, journal = run(rules, rule, sheets)
    report.read.update(sheet.key for sheet in sheets)

    @cache
    def access() -> Access:
        held = rules.records.held if journal.held_before is None else journal.held_before
        before = {each.key: each for record, each in journal.seen.values() if held.get(each.key) is record}
        source = _Held(before, lambda _: [before[key] for key in held if key in before])
        again = rules.using(Kept(report.pools, Entered([])), choices=KeptChoices(report.choices, Answers()))
        return _trace(again, source, name, args, each)

    report.access = access
    return outcome, report


def trace(rules: Ruleset, name: str, args: Args, each: Sequence[str] | None = None) -> Access:
    """What an action reads and writes until it ends, is refused or runs out of dice. No record is changed."""
    return _trace(rules, _Held(rules.records.held, rules.records.all), name, args, each)


def _bind(
    rules: Ruleset, name: str, args: Args, each: Sequence[str] | None
) -> tuple[Callable[[], Outcome], list[Sheet]]:
    action = rules.action(name)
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
    journal, given, rule = rules.records.journal, action.sheets_in(arguments), partial(action.call, rules, arguments)
    if not isinstance(journal, Running):  # it is being traced, and checking a sheet would read all of it
        return Attempt(rules, rule, lambda: None, {}).play()
    outcome = attempt(rules, rule)
    if given and journal.held_before is not None:
        for record, _ in journal.seen.values():
            new = record.key not in journal.held_before and rules.records.held.get(record.key) is record
            if new and isinstance(record, Sheet):
                journal.sources.setdefault(record.id, given[0].id)
    return outcome


class _Held:
    """A source of real records, which lists what it is asked for."""

    def __init__(self, records: Mapping[str, Record], listing: Callable[[type[Record]], list[Record]]) -> None:
        self.records, self._listing = records, listing
        self.reads: list[tuple[str, str]] = []
        self.listed: set[type[Record]] = set()

    def value(self, key: str, name: str) -> Any:
        self.reads.append((key, name))
        record = self.records.get(key)
        return record and type(record) if name is KIND else getattr(record, name)

    def example(self, key: str) -> Record:
        return self.records[key]

    def keys(self, kind: type[Record]) -> Iterable[str]:
        self.listed.add(kind)
        return [record.key for record in self._listing(kind) if isinstance(record, kind)]


def _trace(rules: Ruleset, source: _Held, name: str, args: Args, each: Sequence[str] | None) -> Access:
    with closing(Tracker(everything=can_hide_reads(type(rules)))) as tracker:
        tracking = rules.using(records=tracker)

        def play() -> None:
            tracking._running = Running()
            tracking.chooser.start()
            if isinstance(tracking.dice, Roller):
                tracking.dice.start()
            _bind(tracking, name, args, each)[0]()

        tracker.start(source)
        with suppress(RulewrightError):
            tracker.attempt(play)
        writes = []
        for tracked, field, value in tracker.writes:
            if field is KIND:
                kind = type(value or tracked.record or Record())
                writes += [(tracked.key, each) for each in (KIND, *fields_of(kind))]
            elif field not in tracked.mutable or field not in tracked.filled or value != tracked.filled[field]:
                writes.append((tracked.key, field))
    return Access(_by_key(source.reads), _by_key(writes), frozenset(source.listed))


def _by_key(fields: Iterable[tuple[str, str]]) -> FieldNames:
    names: dict[str, set[str]] = {}
    for key, name in fields:
        names.setdefault(key, set()).add(name)
    return {key: frozenset(each) for key, each in names.items()}
