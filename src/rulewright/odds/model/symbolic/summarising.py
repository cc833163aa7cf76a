"""Keeps a rule's summaries, and goes on making them for as long as they get used."""

from collections import Counter
from typing import Any

from rulewright.common.errors import TooBig
from rulewright.core.clocks_and_lists import LookedCloser
from rulewright.odds.model.rules.effects import Lottery
from rulewright.odds.model.rules.enumerating import Undecided
from rulewright.odds.model.rules.inspection import can_tell_symbols
from rulewright.odds.model.rules.running import Rule
from rulewright.odds.model.states import StateView
from rulewright.odds.model.symbolic.one_run import Setting, Shape, SymbolicView, summarise
from rulewright.odds.model.symbolic.summaries import Formula, Summaries
from rulewright.odds.model.symbolic.symbols import NeedsItsValue, NoSummary

_FIRST_CREDIT, _FAILURE = 50.0, 20  # a try costs 1, a failure more, and each use of a summary earns 1
_PER_RUN, _PER_RUN_SAVED = 0.1, 0.04  # added to those, since a run on symbols is two or three times as slow
_MOST_NEEDED = 2  # how often an input may be needed as a plain number before it is always given as one


class Summariser:
    """Like the rule's memo, its summaries leave out constants, so it must `forget` them when one begins to vary."""

    def __init__(self, rule: Rule) -> None:
        self._rule, self._needed = rule, Counter[Any]()
        self._by_shape: dict[Shape, Summaries] = {}
        self._formulas: dict[Setting, Formula] = {}
        self._runs = 0
        """How many the latest summary took."""
        self._credit = 0 if can_tell_symbols(type(rule.space.rules)) else _FIRST_CREDIT

    def forget(self) -> None:
        self._by_shape = {}

    def code(self, state: int) -> int | None:
        """That of the rule's lottery, if a summary covers this state."""
        rule, calls = self._rule, self._rule.calls
        args = calls.values[(state & calls.mask) >> calls.shift].args if calls else ()
        rule.shared.dice.budget.spend(2 + len(self._by_shape))
        for summaries in reversed(self._by_shape.values()):
            if (found := summaries.find(state, args)) is not None:
                summary, inputs = found
                if (code := summary.codes.get(key := summary.key(inputs))) is None:
                    if (lottery := summary.at(inputs)) is None:
                        return None
                    rule.shared.dice.budget.spend(5 + 2 * len(lottery.effects))
                    code = summary.codes[key] = rule.number(lottery)
                    self._credit += 1 + self._runs * _PER_RUN_SAVED
                    rule.cases += 1
                return code
        return None

    def run(self, view: StateView) -> Lottery | None:
        """The lottery in a state that no summary covers. None if the rule must be run as usual."""
        rule, plain = self._rule, {place for place, times in self._needed.items() if times >= _MOST_NEEDED}
        while self._credit > 0:
            self._credit -= 1
            by_shape, symbolic = self._by_shape, SymbolicView(rule, view, plain)  # the run may make it forget
            try:
                runs, summary = rule.shared.dice.runs, summarise(rule, symbolic, self._formulas)
            except NeedsItsValue as needs:
                plain.add(needs.place)
                self._needed[needs.place] += 1
            except TooBig:
                raise
            except (Exception, NoSummary, Undecided, LookedCloser):  # the usual run raises any that no symbol caused
                self._credit -= _FAILURE
                break
            else:
                self._runs = rule.shared.dice.runs - runs
                if self._runs <= rule.most_paths / 2:  # the dice alone have made it worth while
                    self._credit += 1
                else:
                    self._credit -= self._runs * _PER_RUN
                if symbolic.inputs:
                    summaries = by_shape.get(shape := symbolic.shape()) or by_shape.setdefault(shape, Summaries(*shape))
                    summaries.add(summary, view.state, view.read(rule.calls).args if rule.calls else ())
                view.seen |= symbolic.seen
                return summary.at([each.value for each in symbolic.inputs])
            finally:
                rule.running.then = None
        return None


class SummarisedRule(Rule):
    """A rule that looks among its summaries before it is run."""

    _summariser: Summariser | None = None
    _last = -1, 0
    """A state and its code, which whatever reads the rule asks for two or three times in a row."""

    def _on_symbols(self, view: StateView) -> Lottery | None:
        if self._goes_back or self.tracker.everything or self.space.lessons.random_moved or self.shared.dice.rolled:
            return None
        if self._summariser is None:
            self._summariser, self._tree = Summariser(self), None  # the tree asks for more than summaries need
        return self._summariser.run(view)

    def _learn(self, state: int) -> int:
        """What a summary gives is not put in the tree, since it is found again almost as quickly."""
        if state == self._last[0]:
            return self._last[1]
        if self._summariser is not None and (code := self._summariser.code(state)) is not None:
            self._last = state, code
            return code
        self.cases += 1
        return super()._learn(state)

    def _forget(self) -> None:
        super()._forget()
        if self._summariser is not None:
            self._summariser.forget()
