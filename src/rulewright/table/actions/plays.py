"""An action that someone wants to take, and trying it out on a copy of the records."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct

from rulewright.common.words import listed, plain
from rulewright.core.choices import Answers, Choice, Chooser, KeptChoices, NeedChoice, Option
from rulewright.core.hints import fields_of
from rulewright.core.outcomes import Outcome, Report
from rulewright.core.ruleset import Ruleset
from rulewright.core.running import perform, trace
from rulewright.core.tracking import Access
from rulewright.dice.rollers import Entered, Kept, Roller
from rulewright.dice.source import NeedDice, Pool
from rulewright.store.changes import KIND, Place
from rulewright.table.records import SHEET, Request
from rulewright.table.state import State
from rulewright.table.visibility.secrets import named_by, strings_in

Run = tuple[Outcome, Report]


class Defaults(Chooser):
    """Takes the first option of every choice."""

    def answer(self, choice: Choice) -> Option:
        return choice.options[0]


class Play(Struct, frozen=True):
    """An action to take, with sheets named by id."""

    action: str
    args: dict[str, Any] = {}
    each: Sequence[str] | None = None
    """Several sheets that each take the action, in place of its first input."""
    secret: bool = False
    hidden: bool = False
    """Any sheet that it makes has its numbers hidden."""

    @classmethod
    def of(cls, request: Request) -> "Play":
        return cls(request.action, request.args, request.each, request.secret, request.hidden)

    def sheets(self, state: State) -> list[str]:
        """The ids of the sheets that it names, those who act first."""
        named = [self.args.get(name) for name in state.game.action(self.action).sheet_inputs]
        return list(strings_in([self.each, named]))

    def is_secret(self, state: State) -> bool:
        return self.secret or state.game.action(self.action).secret

    def title(self, state: State, *, seen: bool) -> str:
        """Its label and its sheets' names: as they are, or as players know them."""
        bodies = map(state.seen if seen else state.get, (SHEET + id for id in self.sheets(state)))
        label, names = state.game.action(self.action).label, [body["name"] if body else "something" for body in bodies]
        return f"{label}: {listed(names)}" if names else label

    def run(self, state: State, dice: Roller, choices: Chooser | None = None) -> Run:
        """Try it on the records as they are."""
        ran = self.run_on(self.rules(state), dice, choices)
        if taken := [change.key for change in ran[1].changes if change.before is None and state.get(change.key)]:
            return self.run_on(self.rules(state, taken), dice, choices)  # a secret sheet has the id that it chose
        return ran

    def run_on(self, rules: Ruleset, dice: Roller, choices: Chooser | None = None) -> Run:
        return perform(rules.using(dice, choices=choices or Answers()), self.action, self.args, self.each)

    def rehearse(self, rules: Ruleset, pools: Sequence[Pool] = (), choices: Sequence[Choice] = ()) -> None:
        """Raise any refusal that comes before the next dice or choice. The rules' records are left as they were."""
        with suppress(NeedDice, NeedChoice):
            for change in self.run_on(rules, *replaying(pools, choices))[1].changes:
                if change.before is None:
                    del rules.records.held[change.key]
                else:
                    rules.records.held[change.key] = change.before

    def trace(self, state: State, pools: Sequence[Pool], choices: Sequence[Choice]) -> Access:
        """What it reads and writes with these dice and choices, however far they take it."""
        rules = self.rules(state, [SHEET + text for text in strings_in(self.args)])
        dice, chooser = replaying(pools, choices)
        return trace(rules.using(dice, choices=chooser), self.action, self.args, self.each)

    def rules(self, state: State, more: Iterable[str] = ()) -> Ruleset:
        """The rules on the true records. An open action doesn't meet a secret sheet unless something names it."""
        if self.is_secret(state) or not state.secret_fields:
            return state.rules()
        secret = {key for key in state.secret_fields if key.startswith(SHEET) and state.is_secret(key)}
        met = {*more, *(SHEET + id for id in self.sheets(state))}
        naming = [state.get(key) for key in state.secret_fields if key not in secret or key in met]
        absent = secret - met - {key for key, _ in named_by(state, naming)}
        return state.rules(record for key, record in state.held().items() if key not in absent)

    def seen_rules(self, state: State, *, by_gm: bool) -> Ruleset:
        """The rules on the records as players see them, and on any secret ones that the GM has named."""
        records = list(state.held(seen=True).values())
        if by_gm and state.secret_fields:
            given = {plain(text) for text in strings_in([self.args, self.each])}
            secret = (state.held()[key] for key in state.secret_fields if state.is_secret(key))
            records += [each for each in secret if given & {plain(each.id), plain(getattr(each, "name", each.id))}]
        return state.rules(records)

    def exposes(self, state: State, access: Access, pools: Iterable[Pool] = ()) -> set[Place]:
        """The fields that taking it in the open gives away. A secret record that is only listed stays secret."""
        places = touched(state, access)
        if self.action == "set":  # the rest is read only to check that the sheet is valid
            places = {(key, name) for key, name in places if name == KIND or name in access.writes.get(key, ())}
        named, kinds = {SHEET + id for id in self.sheets(state)}, tuple(access.listed)
        listed_only = {key for key in access.reads if key not in named and isinstance(state.held().get(key), kinds)}
        rolled = {SHEET + pool.who for pool in pools}
        written = {key for key in access.writes if not key.startswith(SHEET)}
        exposed = places - {(key, KIND) for key in listed_only - rolled - written}
        if any(name != KIND and key.startswith(SHEET) and key in listed_only for key, name in places):
            # It went through the sheets, so it would be noticed that one is missing.
            removed = (key for key in state.secret_fields if state.get(key) is None)
            exposed |= {(key, KIND) for key in removed if isinstance(state.held(seen=True)[key], kinds)}
        return exposed


def replaying(pools: Sequence[Pool], choices: Sequence[Choice]) -> tuple[Roller, Chooser]:
    """These dice and choices, and no more."""
    return Kept(pools, Entered([])), KeptChoices(choices, Answers())


def touched(state: State, access: Access) -> set[Place]:
    """The fields that an action read or wrote. Copying a whole sheet doesn't count as reading its notes."""
    places = {(key, name) for each in (access.reads, access.writes) for key, names in each.items() for name in names}
    for key, names in access.reads.items():
        record = state.held().get(key)
        if record and names >= fields_of(type(record)).keys() and "notes" not in access.writes.get(key, ()):
            places.discard((key, "notes"))
    return places
