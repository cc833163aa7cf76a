"""Which fields the odds find that an action reads and writes."""

from contextlib import closing, suppress

from rulewright import RulewrightError
from rulewright.core.described import action_named
from rulewright.core.run.transaction import Running
from rulewright.odds.model.rules.inspection import can_hide_reads
from rulewright.odds.model.rules.tracking import KIND, Tracker


class Traced:
    def __init__(self, rules, action, dice=(), **args):
        self.records, self.reads, self.writes = rules.records.held, {}, {}
        with closing(Tracker(everything=can_hide_reads(type(rules)))) as tracker:
            tracking, described = rules.using(list(dice), tracker), action_named(rules, action)

            def play():
                tracking._running = Running()
                tracking.dice.start()
                described.call(tracking, described.bind(args, tracker))

            tracker.start(self)
            with suppress(RulewrightError):
                tracker.attempt(play)
            for tracked, name, value in tracker.writes:
                if name not in tracked.mutable or value != tracked.filled.get(name):
                    self.writes.setdefault(tracked.key, set()).add(name)

    def value(self, key, name):
        self.reads.setdefault(key, set()).add(name)
        record = self.records.get(key)
        return record and type(record) if name is KIND else getattr(record, name)

    def example(self, key):
        return self.records[key]

    def keys(self, kind):
        return [key for key, record in self.records.items() if isinstance(record, kind)]
