"""Works out the story from some place on, with events taken out, put back or replaced.

The records are wound back to that place, and each later event is carried forward in turn. One that can't be affected is
simply applied. Any other is replayed with and without the change, and is taken only if it goes differently.

Each world is worked out apart. Whether an open event stays depends on what players saw, and never on a secret.
"""

from collections.abc import Collection, Sequence
from contextlib import suppress

from msgspec import ValidationError
from msgspec.structs import replace

from rulewright.common.errors import RulewrightError
from rulewright.core.described import bookkeeping_of
from rulewright.core.run.choices import Answers, KeptChoices
from rulewright.core.run.outcomes import narrate
from rulewright.dice.rollers import Kept, Random, all_rolled
from rulewright.store import Entry, Event, Store
from rulewright.store.changes import Changes, Place
from rulewright.table import notes
from rulewright.table.actions.plays import Play
from rulewright.table.actions.runs import Run
from rulewright.table.history import reworking
from rulewright.table.history.applying import apply, holds, in_story, restated, values_left
from rulewright.table.history.replaying import Replay, rules_changed_again, still_fits, suits_the_rules
from rulewright.table.records import OUT_OF_PLAY, RULES, SHEET
from rulewright.table.state import State
from rulewright.table.visibility import secrets


class Changed:
    """The fields of one world that are no longer as later events found them."""

    def __init__(self, *, seen: bool) -> None:
        self.seen = seen
        self.places: set[Place] = set()
        self.keys: set[str] = set()
        self._any_sheet = False

    def note(self, old: Event | None, new: Event | None) -> None:
        """One version of an event gives way to another. Either may be none."""
        before, after = (values_left(it, seen=self.seen) if it else {} for it in (old, new))
        places = {it for it in {*before, *after} if it not in before or it not in after or before[it] != after[it]}
        self.places |= places
        self.keys |= {key for key, _ in places}
        self._any_sheet |= any(key.startswith((SHEET, *OUT_OF_PLAY)) for key, _ in places)

    def bears_on(self, event: Event) -> bool:
        """Whether it could go differently now."""
        keys, listed = self.keys, tuple(event.listed)
        if not keys or (self.seen and event.secret):
            return False
        if RULES in keys and (event.kind in ("play", "add", "deploy", "prepare") or event.disclosed):
            return True
        if self._any_sheet and ((event.kind == "options" and listed) or _removes(event)):
            return True  # it converts every sheet, even out of play, or frees those that name the one that goes
        own = (event.fetched, event.changes, event.disclosed, event.seen or ())
        return not all(map(keys.isdisjoint, own)) or any(key[0] != "@" and key.startswith(listed) for key in keys)

    def collides_with(self, event: Event, apart_from: Collection[str] = ()) -> bool:
        """Whether it changed one of the same fields. New rules convert the sheets however they find them."""
        places = (it for it in values_left(event, seen=self.seen) if it[1] not in apart_from)
        places = (it for it in places if not it[0].startswith(OUT_OF_PLAY))  # they are worked out again
        return any(it in self.places for it in places if event.kind != "options" or it[0] == RULES)


class Timeline:
    """Nothing is stored: `state` is a copy, and the lists say what a plan would do."""

    def __init__(
        self, store: Store, now: State, place: float, *, settled: float = 0, replay_secrets: bool = False
    ) -> None:
        """Events from before `settled` are known to get on with the change, so they are adjusted and never taken.

        With `replay_secrets`, a secret event in the way is played again, and is taken only if that is refused.
        """
        self._now, self._settled, self._replay_secrets = now, settled, replay_secrets
        self._later = store.story_from(place)
        self.state = now.copy()
        for entry in reversed(self._later):
            apply(self.state, entry.current, backward=True)
        self._old = self.state.copy()
        """The records as the story had them, once it has caught up with `_behind`."""
        self._behind: list[Event] = []
        self._true, self._seen = Changed(seen=False), Changed(seen=True)
        self._shown: set[Place] = set()
        self._bookkeeping = bookkeeping_of(now.game)
        """Fields that every turn changes. They are worked out again, and no event is taken for them."""

        self.taken: list[Entry] = []
        """Later events that can't stay."""
        self.lost: list[Entry] = []
        """Events that were to come back, and can't."""
        self.revised: list[Entry] = []
        """Those whose changes or places are now different."""
        self.warnings: list[str] = []
        """For the GM: where the worlds would disagree."""
        self.replayed: list[str] = []
        """For the GM: how secret events go now."""

    def play_out(
        self, leaving: Collection[int] = (), returning: Sequence[Entry] = (), *, check: bool = True
    ) -> "Timeline":
        """Carry every event forward but those `leaving`, and with them those `returning`, each at its own place."""
        steps = {entry.place: entry for entry in self._later}
        coming = {entry.place: entry for entry in returning}
        for place in sorted({*steps, *coming}):
            entry, back = steps.get(place), coming.get(place)
            if entry and entry.event.id not in leaving:
                self.carry(entry)
                continue
            self._swap(entry.current if entry else None, self._brought_back(back, check=check) if back else None)
        return self

    def carry(self, entry: Entry) -> None:
        """Go on to the next event of the story."""
        event = again = entry.current
        settled = max(entry.event.id, entry.place) < self._settled
        told = _with_all_it_disclosed(entry) if settled and entry.event.disclosed else reworking.as_meant(entry)
        if (self._true.bears_on(told) or self._seen.bears_on(told)) and not _is_text(event):
            found = self._again(told, may_take=not settled and not (event.secret and self._replay_secrets))
            if found is None:
                self.taken.append(entry)
                self._swap(event, None)
                return
            if (again := found) != event:
                self.revised.append(replace(entry, revised=again))
        if event.disclosed:
            self._shown |= values_left(Event(kind="reveal", disclosed=event.disclosed), seen=True).keys()
        self._swap(event, again)

    def append(self, entry: Entry) -> None:
        """Bring an event back at the end, if it would now do just what it did."""
        event = reworking.as_meant(entry)
        in_its_world, seen = event.secret and self._replay_secrets, not event.secret
        if event.kind == "play" and not _is_text(event):
            same = in_its_world or Replay(self.state, event, seen=seen).is_as_logged(self._bookkeeping)
        else:
            same = still_fits(self.state, event, seen=seen) and holds(self.state, event, seen=seen)
        self._true.keys.update(event.changes, event.fetched)
        again = self._again(event, may_take=False, anew=True) if same else None
        if again and event.kind == "options" and again.seen_changes != event.seen_changes:
            again = None
        self._swap(None, self._coming_back(entry, again))

    def write_to(self, state: State) -> None:
        """Edit the present records into those that the story now comes to."""
        for key in sorted(self._true.keys | self._seen.keys):
            true = self.state.get(key)
            if key[0] == "@":
                state.put_json(key, true)
                continue
            if true and key.startswith(SHEET):
                true = true | {"notes": (state.get(key) or true)["notes"]}
            state.put_both(key, true, self.state.seen(key))

    def drifts(self) -> list[str]:
        """For the GM: what players have been shown that would no longer be so."""
        if not self.state.secret_fields or not (shown := self._shown & self._true.places):
            return []
        places = [(key, name) for key, name in shown if name not in self._now.secret_fields.get(key, ())]
        found = secrets.standing(self.state, sorted(places))
        return [f"Players have seen otherwise, so this becomes a secret to reveal. {it.text}." for it in found]

    def _brought_back(self, entry: Entry, *, check: bool) -> Event | None:
        event = reworking.as_meant(entry)
        if check and not (event.secret and self._replay_secrets) and not _is_text(event):
            seen = not event.secret
            if not (holds(self.state, event, seen=seen) and still_fits(self.state, event, seen=seen)):
                return self._coming_back(entry, None)
        if event.kind in ("options", *reworking.KINDS) or (
            event.kind == "play" and not holds(self.state, event, seen=False)
        ):
            return self._coming_back(entry, self._again(event, may_take=False, anew=True))
        return self._coming_back(entry, restated(self.state, event, event.changes, event.seen_changes))

    def _coming_back(self, entry: Entry, event: Event | None) -> Event | None:
        if event is None:
            self.lost.append(entry)
        else:
            self.revised.append(replace(entry, revised=event))
        return event

    def _swap(self, old: Event | None, new: Event | None) -> None:
        if old:
            self._behind.append(old)
        if new:
            apply(self.state, new)
        if old is not new:
            self._true.note(old, new)
            self._seen.note(old, new)

    def _again(self, event: Event, *, may_take: bool, anew: bool = False) -> Event | None:
        """An event with the changes that it makes now, or None if it must go. `anew` is for one that was undone."""
        if event.kind in reworking.KINDS:
            return reworking.reworked(self.state, event)
        own = self._true if event.secret else self._seen
        judged = may_take and own.bears_on(event)
        if (judged and own.collides_with(event, self._bookkeeping)) or not suits_the_rules(self.state, event.disclosed):
            return None
        if event.kind == "play":
            return self._played_again(event, judged=judged, anew=anew)
        if event.kind == "options" and RULES in event.changes:
            choice = restated(self.state, event, {RULES: event.changes[RULES]}, {}).changes.get(RULES)
            both = rules_changed_again(self.state, choice[1] if choice else self.state.get(RULES))
            return both and restated(self.state, event, {**both[0], RULES: event.changes[RULES]}, both[1])
        if (judged or event.secret) and not still_fits(self.state, event, seen=not event.secret):
            return None
        return restated(self.state, event, event.changes, event.seen_changes)

    def _played_again(self, event: Event, *, judged: bool, anew: bool) -> Event | None:
        true, seen = event.changes, event.seen_changes
        if differing := self._if_different(event, self._seen):
            if judged and self._if_different(event, self._seen, self._bookkeeping):
                return None
            seen = differing.changes if differing.run else seen
        elif not (anew or event.secret or self._has_two_worlds(event)):
            return restated(self.state, event, true, seen) if _removes(event) else event
        differing = Replay(self.state, event, seen=False) if anew else self._if_different(event, self._true)
        if differing and event.secret:
            apart = self._bookkeeping
            if not differing.is_as_logged(apart) if anew else self._if_different(event, self._true, apart):
                return None if judged else self._secret_played_again(event)
        if differing:
            true = _on_the_table(true) | (differing.changes if differing.run else seen)
            if not differing.goes_as_told():
                self.warnings.append(f"{event.title} stays as players saw it, though it would really go differently.")
        return restated(self.state, event, true, seen)

    def _if_different(self, event: Event, changed: Changed, apart_from: Collection[str] = ()) -> Replay | None:
        """Its replay in one world, if the change makes it go differently there."""
        if not changed.bears_on(event):
            return None
        replay = Replay(self.state, event, seen=changed.seen)
        if changed.collides_with(event, apart_from):
            return replay
        if replay.is_as_logged(apart_from):
            return None
        # The rules' code may have changed since it was logged, so what counts is how it goes today without the change.
        for earlier in self._behind:
            apply(self._old, earlier)
        self._behind.clear()
        return None if replay.is_like(Replay(self._old, event, seen=changed.seen), apart_from) else replay

    def _has_two_worlds(self, event: Event) -> bool:
        secrets, listed = self.state.secret_fields, tuple(event.listed)
        met = any(key in event.fetched or key.startswith(listed) for key in secrets)
        return met or event.seen is not None or bool(event.disclosed) or self._true.places != self._seen.places

    def _secret_played_again(self, event: Event) -> Event | None:
        """On its own dice, and any more that it needs. None if it no longer makes sense."""
        with suppress(RulewrightError, ValidationError):
            dice, choices = Kept(event.pools, Random()), KeptChoices(event.choices, Answers())
            run = Run(self.state, Play.behind(event), dice, choices)
            if run.error is None:
                event = replace(event, **run.told, effects=run.report.effects(), notices=list(run.notices))
                event.pools, event.choices = all_rolled(event.pools, run.pools), list(run.choices)
                event.each = None if run.each is None else list(run.each)
                told = narrate(event.story, event.effects.values(), event.notices)
                self.replayed.append(f"Played again in secret: {told}")
                return restated(self.state, event, _on_the_table(event.changes) | run.changes, {})
        return None


def _with_all_it_disclosed(entry: Entry) -> Event:
    """While a secret event is shown, what later came out of it is no news. It is again if the showing is undone."""
    disclosed = dict(entry.current.disclosed)
    for key, (before, after) in entry.event.disclosed.items():
        was, now = disclosed.setdefault(key, (before, after))
        if before and after and was and now:
            disclosed[key] = (before | was, after | now)
    return replace(entry.current, disclosed=disclosed)


def _removes(event: Event) -> bool:
    changes = (event.changes, event.disclosed)
    return any(after is None and key[0] != "@" for each in changes for key, (_, after) in each.items())


def _is_text(event: Event) -> bool:
    """What people typed is never taken along."""
    return event.action == "write-notes" or (bool(notes.changed_by(event.changes)) and not in_story(event.changes))


def _on_the_table(changes: Changes) -> Changes:
    return {key: change for key, change in changes.items() if key[0] == "@"}
