"""The GM's second thoughts: other inputs with the same dice, the result that she wants, or letting players see it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from msgspec import Struct, convert
from msgspec.structs import replace

from rulewright.common.errors import Invalid, NotAllowed, TooBig
from rulewright.common.plain_data import strings_in
from rulewright.core.described import action_named
from rulewright.core.run.choices import Answers, Choice, Chooser, KeptChoices, NeedChoice, Option
from rulewright.core.schema.fields import Word, read_at
from rulewright.dice.forcing import nudges
from rulewright.dice.rollers import Kept, Random, Roller, all_rolled
from rulewright.dice.source import Pool
from rulewright.store import Entry, Event, Store
from rulewright.store.changes import Place
from rulewright.table import notes
from rulewright.table.actions import committing, worlds
from rulewright.table.actions.plays import Play
from rulewright.table.actions.runs import Run
from rulewright.table.actions.worlds import Worlds
from rulewright.table.history import plans, undo
from rulewright.table.history.applying import apply, restated, with_disclosed
from rulewright.table.history.plans import Plan
from rulewright.table.history.timeline import Timeline
from rulewright.table.records import HIDDEN, KEPT, SHEET
from rulewright.table.state import State
from rulewright.table.transaction import Transaction
from rulewright.table.visibility import secrets
from rulewright.table.visibility.secret_ids import make_room
from rulewright.table.visibility.secrets import Disclosure
from rulewright.table.visibility.seen_events import SeenEvent
from rulewright.table.visibility.view import View

MAX_NUDGES = 4_000


class Amendment(Struct):
    """What the GM wants changed."""

    args: Mapping[str, Any] = {}
    """The inputs that change. None drops one."""
    force: str | None = None
    secret: bool | None = None
    choices: Sequence[Any] = ()


def amend(
    tx: Transaction,
    number: int | None,
    wanted: Amendment,
    dice: Roller,
    *,
    cascade: bool = False,
    reveal: bool = False,
    plan: str | None = None,
) -> Entry | Plan:
    """Play an event again under the rules and on the records that it had, with its dice and any more that it needs.

    If the GM was shown a `plan` that no longer holds, nothing changes, and this gives the one that does.
    """
    tx.gm_only("amend a roll")
    entry = amendable(tx, number)
    if wanted.secret and not entry.event.secret:
        raise NotAllowed(f"The players have seen event {entry.event.id}. Undo it, and roll again in secret.")
    if wanted.secret is False and entry.event.secret and entry.event.action == "write-notes":
        raise NotAllowed("Your notes on a sheet are for you alone. To tell the players something, write in the log.")
    kept_key = f"{KEPT}amend {entry.event.id}"
    version = _NewVersion(tx.store, tx.state, entry, wanted, convert(tx.state.get(kept_key) or [], list[Pool]))
    try:
        found = version.planned(dice)
        agreed = found.is_agreed(plan, cascade=cascade, reveal=reveal)
    except (NotAllowed, NeedChoice):
        tx.keep = _keep_dice(tx, kept_key, version)
        raise
    if not agreed:
        _keep_dice(tx, kept_key, version)
        return found
    if make_room(tx, [key for key in version.made if not version.event.secret and key not in entry.current.changes]):
        return amend(tx, entry.event.id, wanted, dice, cascade=True, reveal=True)

    found.timeline.write_to(tx.state)
    version.write_notes(tx.state)
    tx.state.put(kept_key, None)
    standing = next(each.current for each in found.timeline.revised if not each.event.id)
    event = replace(standing, swapped=plans.with_first_tries(tx.store, found.taken), disclosed={}, seen=None)
    event.for_gm = [*standing.for_gm, *found.warnings]
    logged = plans.save(tx, found.timeline, event)
    logged = replace(logged, place=entry.place, revised=replace(standing, id=event.id))
    tx.store.revise(logged)
    if version.run:
        new = [key.removeprefix(SHEET) for key in version.made if key not in entry.current.changes]
        committing.give_owners(tx, version.run, new, version.play.by, secret=event.secret)
    return logged


def amendable(tx: Transaction, number: int | None) -> Entry:
    entry = undo.chosen(tx, number)
    if entry.event.kind != "play":
        raise NotAllowed(f"Event {entry.event.id} is not an action, so it can't be amended. Undo it instead.")
    if entry.amended:
        raise NotAllowed(f"Event {entry.event.id} has been amended. Amend its latest version instead.")
    return entry


def as_found(tx: Transaction, number: int | None) -> tuple[SeenEvent, View]:
    """An action that the GM may amend, and the campaign as it found it, under the rules that it had."""
    tx.gm_only("amend a roll")
    entry = amendable(tx, number)
    then = Timeline(tx.store, tx.state, entry.place).state
    return View(tx.store, tx.actor).event(entry), View(tx.store, tx.actor, then)


def forcible(tx: Transaction, number: int | None, results: Collection[str], args: Mapping[str, Any]) -> set[str]:
    """Those of these results that some reading of an event's dice gives, with these inputs changed."""
    version, lacking = _NewVersion(tx.store, tx.state, amendable(tx, number), Amendment(args), []), set(results)
    readings = _readings(version.found, version.play, version.pools, version.old.choices)
    while lacking and (reading := next(readings, None)):
        lacking.discard(reading[1])
    return set(results) - lacking


class _NewVersion:
    def __init__(self, store: Store, state: State, entry: Entry, wanted: Amendment, kept: list[Pool]) -> None:
        self.entry, self.wanted, self.old = entry, wanted, entry.current
        old, first = self.old, store.entry(plans.with_first_tries(store, [entry])[0]) or entry
        args = {name: value for name, value in (old.args | dict(wanted.args)).items() if value is not None}
        secret = old.secret if wanted.secret is None else wanted.secret
        self.only_shown = old.secret and not secret and args == old.args and not wanted.force
        self.timeline = Timeline(store, state, entry.place, settled=store.last_id() + 1 if self.only_shown else 0)
        self.found, left = with_disclosed(self.timeline.state, old.disclosed), self.timeline.state.copy()
        apply(left, old)
        hidden = any(left.get(HIDDEN + id) for id in committing.made_by(old.changes))
        each = None if old.area else old.each
        self.play = Play(old.action, args, each, secret, hidden, Play.behind(first.event).by, old.area)
        self.pools = all_rolled(kept, old.pools)
        self.run: Run | None = None
        self.event = old

    @property
    def made(self) -> list[str]:
        return [SHEET + id for id in committing.made_by(self.event.changes)]

    def planned(self, dice: Roller) -> Plan:
        state, old, disclosure = self.found, self.old, Disclosure(self.found)
        if self.only_shown:
            run = Run.again(state, self.play, old.pools, old.choices, seen=False)
            as_told = run.error is None and (run.told["story"], run.told["outcome"]) == (old.story, old.outcome)
            self.run = run if as_told else None
        else:
            pools = _forcing(state, self.play, self.pools, old.choices, self.wanted.force)
            self.run = Run(state, self.play, Kept(pools, dice), KeptChoices(old.choices, Answers(self.wanted.choices)))
            self.run.finished()
        places = self._needed()
        reveals = (
            [] if worlds.gm_has_said(state, replace(self.play, by=""), places) else secrets.standing(state, places)
        )
        disclosure.reveal(places)
        self.event = self._told(disclosure)
        self.timeline.play_out([self.entry.event.id], [Entry(self.event, place=self.entry.place)], check=False)
        return Plan(self.entry, self.timeline, self.timeline.taken, [each.text for each in reveals])

    def write_notes(self, state: State) -> None:
        """Only if it is the notes that are amended, and without losing any that were saved later."""
        was, text = (notes.given_in(self.play.action, args) for args in (self.old.args, self.play.args))
        if text is not None and text != was:
            sheet, person = self.play.args["sheet"], self.play.by
            now = notes.text_of(state, sheet, person)
            notes.write(state, sheet, person, notes.merged(now if was is None else was, text, now))

    def _needed(self) -> list[Place]:
        state, old = self.found, self.old
        if self.run:
            return worlds.needed(state, self.run) if Worlds.following(state, self.run).differ(state) else []
        named = (SHEET + id for id in strings_in([list(old.changes.values()), [pool.who for pool in old.pools]]))
        keys = dict.fromkeys([*old.fetched, *old.changes, *named])
        return [(key, name) for key in keys for name in state.secret_fields.get(key, ())]

    def _told(self, disclosure: Disclosure) -> Event:
        state, old, revealed = self.found, self.old, [*self.old.revealed, *disclosure.told]
        for key, (_, after) in old.changes.items():
            if key.startswith(HIDDEN) and after and state.get(SHEET + key.removeprefix(HIDDEN)):
                state.put(key, True)
        if self.run:
            force = self.wanted.force
            notice = "" if self.only_shown else f"The GM forces {force}." if force else "Amended by the GM."
            event = committing.carry_out(state, Worlds.following(state, self.run), revealed, notice)
        else:  # today's rules tell it otherwise, and showing it must change nothing
            shown = replace(old, id=0, secret=False, disclosed=state.seen_changes(), revealed=revealed, for_gm=[])
            shown.hidden = secrets.hidden_among(state, state.under("") if old.listed else [*old.fetched, *old.changes])
            true = old.true_changes
            event = restated(self.timeline.state, shown, state.changes() | true, true)
        return replace(event, amends=self.entry.event.id, starter="")


def _keep_dice(tx: Transaction, key: str, version: _NewVersion) -> bool:
    """Any new dice that the computer has rolled stand, so the plan that she agrees to is the one that happens."""
    rolled = [] if tx.seeded or version.run is None else version.run.pools
    if not (new := [pool for pool in rolled if not pool.entered and not pool.forced and pool not in version.pools]):
        return False
    kept = [pool for pool in rolled if pool in new or pool in version.pools]
    tx.state.put(key, all_rolled(version.pools, kept))
    tx.log("request", story="Dice are kept for an amendment.", secret=True)
    return True


class _Defaults(Chooser):
    def answer(self, choice: Choice) -> Option:
        return choice.options[0]


def _forcing(
    state: State, play: Play, pools: Sequence[Pool], made: Sequence[Choice], result: str | None
) -> Sequence[Pool]:
    """The pools, with the least change to how one is read that gives the result. The rule then does the rest."""
    if not result:
        return pools
    field = action_named(state.game, play.action).outcome.get("result")
    if not isinstance(field, Word) or play.is_for_several:
        raise Invalid(f"force needs a single roll with a result, which this {play.action} is not.")
    read_at("force", field, result)
    for tried, given in _readings(state, play, pools, made):
        if given == result:
            return tried
    raise NotAllowed(f"No reading of the dice gives {result} here. Change the inputs, or edit the sheet.")


def _readings(
    state: State, play: Play, pools: Sequence[Pool], made: Sequence[Choice]
) -> Iterator[tuple[Sequence[Pool], Any]]:
    """Each way to read the pools, the nearest first, with its result."""
    for tried in islice(nudges(pools), MAX_NUDGES):
        run = Run(state, play, Kept(tried, Random(0)), KeptChoices(made, _Defaults()))
        # A reading that no die has may run off the end of a table, or call for too many dice.
        if isinstance(run.error, NotAllowed | LookupError | TooBig):
            continue
        yield tried, getattr(run.finished().outcome, "result", None)
