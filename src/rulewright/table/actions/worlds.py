"""The two worlds: the truth, and what players see.

An open action runs in both, on the same dice and choices. If it goes the same way, each world takes its own changes and
no secret comes out. Nothing here looks at how a rule is written, only at what it does.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rulewright.common.plain_data import strings_in
from rulewright.common.words import plain
from rulewright.core.board.actions import PLACE, SET_UP
from rulewright.core.board.records import SURFACE, TOKEN
from rulewright.core.sheets import Sheet
from rulewright.store.changes import KIND, Place
from rulewright.table.actions.plays import Play
from rulewright.table.actions.runs import Run, unmet
from rulewright.table.records import SHEET
from rulewright.table.state import State
from rulewright.table.visibility.secrets import Disclosure


class Worlds(NamedTuple):
    """A play's run in each. They are one and the same if it is secret, or meets no secret."""

    true: Run
    seen: Run

    @classmethod
    def following(cls, state: State, first: Run, *, seen: bool = False) -> "Worlds":
        """Given its run on the truth, or with `seen`, on what players see."""
        if not state.secret_fields or first.play.is_secret(state) or not first.meets_a_secret(state):
            return cls(first, first)
        other = Run.again(state, first.play, first.pools, first.choices, seen=not seen)
        return cls(other, first) if seen else cls(first, other)

    def differ(self, state: State) -> bool:
        """Whether it can't go on in the open without a secret coming out."""
        true, seen = self
        return true is not seen and (true.course != seen.course or bool(_overwritten(state, true.play)))


def needed(state: State, true: Run) -> list[Place]:
    """The secrets that must come out for players to see a play go as it really does. None of them can be spared."""
    play, absent = true.play, unmet(state, true.play)
    fixed = _overwritten(state, play)

    def enough(places: Iterable[Place]) -> bool:
        trial = Disclosure.on_a_copy(state, [*fixed, *places]).state
        return Run.again(trial, play, true.pools, true.choices, seen=True).course == true.course

    present = [(key, name) for key, names in state.secret_fields.items() if key not in absent for name in names]
    kept = [place for place in present if true.touches(place[0])]
    if not enough(kept) and enough(present):
        kept = present
    untried = sorted(kept, key=lambda it: it[1] == KIND)  # a field first, since it brings out any sheets it names
    spared: set[Place] = set()
    count = 1
    while untried:  # most are seldom needed, so it tries to spare twice as many each time that it can
        trying = spared.union(untried[:count])
        if enough(place for place in kept if place not in trying):
            spared, untried, count = trying, untried[count:], 2 * count
        elif count > 1:
            count //= 2
        else:
            del untried[0]
    kept = [place for place in kept if place not in spared]
    return Disclosure.on_a_copy(state, [*fixed, *kept]).places


def named(state: State, play: Play) -> list[Place]:
    """The secrets that a play's inputs name: a sheet made in secret, or any of a record such as a saved hazard."""
    if not state.secret_fields:
        return []
    sheets, words = {SHEET + id for id in play.sheets(state)}, {plain(text) for text in strings_in(play.args)}
    found = []
    for key, names in state.secret_fields.items():
        record = state.held().get(key) or state.held(seen=True)[key]
        if isinstance(record, Sheet):
            found += [(key, KIND)] if key in sheets and state.is_secret(key) else []
        elif plain(getattr(record, "name", "")) in words - {""}:
            found += [(key, name) for name in names]
    return found


def gm_has_said(state: State, play: Play, places: Sequence[Place]) -> bool:
    """Whether the GM has told these secrets by naming them. With a sheet go any values that name it."""
    if play.by or _overwritten(state, play):
        return False
    said = named(state, play)
    ids = {key.removeprefix(SHEET) for key, _ in said}
    values = ((state.get(key) or {}).get(name) for key, name in places if (key, name) not in said)
    return all(not ids.isdisjoint(strings_in(value)) for value in values)


def as_asked(state: State, play: Play) -> State:
    """The records for a player who looks at a roll: what she sees, and whatever the GM has named in it."""
    said = [] if play.by else named(state, play)
    return Disclosure.on_a_copy(state, said).state if said else state


def may_keep_secret(worlds: Worlds) -> bool:
    """Not if the truth refuses it, or if it changes a record that everyone shares, such as the encounter."""
    changed = (key for run in worlds if run.error is None for key in run.changes)
    return worlds.true.refusal is None and all(key.startswith((SHEET, TOKEN)) for key in changed)


def _overwritten(state: State, play: Play) -> list[Place]:
    """The GM edits and places from a page that shows the truth, so what she puts in a secret field may give it away."""
    if play.action in (PLACE, SET_UP):
        key = SURFACE if play.action == SET_UP else TOKEN + "".join(play.sheets(state))
        return [(key, name) for name in state.secret_fields.get(key, ())]
    if play.action != "set" or not isinstance(values := play.args.get("values"), dict):
        return []
    keys = (SHEET + id for id in play.sheets(state))
    return [(key, name) for key in keys for name in state.secret_fields.get(key, ()) if name in values and name != KIND]
