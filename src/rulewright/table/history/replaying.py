"""Plays a logged event again on other records, to see whether it goes as it did."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any

from msgspec import ValidationError

from rulewright.common.errors import RulewrightError
from rulewright.core.described import action_named
from rulewright.core.run.performing import main_measure
from rulewright.store import Event
from rulewright.store.changes import KIND, Changes, applied, difference
from rulewright.table.actions.plays import Play
from rulewright.table.actions.runs import Run, WatchedRecords, asked_for
from rulewright.table.history.applying import in_story, with_disclosed
from rulewright.table.records import RULES
from rulewright.table.rule_changes import rewrite
from rulewright.table.state import State, decoded


class Replay:
    """An action's event, run on its own dice and choices in one world."""

    def __init__(self, state: State, event: Event, *, seen: bool) -> None:
        state = with_disclosed(state, event.disclosed) if event.disclosed else state
        self._state, self._event, self._seen = state, event, seen
        self.run: Run | None = None
        """None if it can't be replayed to its end."""
        with suppress(RulewrightError, ValidationError):  # the rules have no such action, or the sheets don't fit them
            run = Run.again(state, Play.behind(event), event.pools, event.choices, seen=seen)
            self.run = None if run.error else run

    @property
    def changes(self) -> Changes:
        return in_story(self.run.changes) if self.run else {}

    def goes_as_told(self) -> bool:
        """Whether it has the dice, choices and main result that are in the log."""
        event = self._event
        return self._goes_as(asked_for(event.pools), event.choices, event.outcome)

    def is_as_logged(self, apart_from: Collection[str] = ()) -> bool:
        """Whether it makes the logged changes too, to all fields but these."""
        logged = in_story(self._event.seen_changes if self._seen else self._event.changes)
        if not self.goes_as_told():
            return False
        own = _fields(self.changes, apart_from)
        return own == _fields(logged, apart_from) or own == _fields(self._as_today(logged), apart_from)

    def is_like(self, other: "Replay", apart_from: Collection[str] = ()) -> bool:
        if other.run is None or _fields(self.changes, apart_from) != _fields(other.changes, apart_from):
            return False
        return self._goes_as(asked_for(other.run.pools), other.run.choices, other.run.outcome.to_json())

    def _as_today(self, logged: Changes) -> Changes:
        """Changes with the fields that the game has gained since, or that the record lacked then."""
        state, found = self._state, dict(logged)
        for key, (before, after) in logged.items():
            if key[0] != "@" and after is not None:
                old = applied(key, state.seen(key) if self._seen else state.get(key), after, before)
                with suppress(ValidationError):
                    bodies = (it and decoded(state.game, key, it).to_json() for it in (old, (old or {}) | after))
                    found[key] = difference(key, *bodies)
        return found

    def _goes_as(self, dice: list[Any], choices: Any, outcome: dict[str, Any]) -> bool:
        run = self.run
        if run is None or asked_for(run.pools) != dice or _answered(run.choices) != _answered(choices):
            return False
        own = run.outcome.to_json()
        return own == outcome or self._main(own) == self._main(outcome)

    def _main(self, outcome: dict[str, Any]) -> list[Any]:
        """Each sheet's main measure, and each side's result."""
        state, event = self._state, self._event
        rules = state.game.using(records=WatchedRecords(state.held(seen=self._seen)))
        subject, found = action_named(rules, event.action).subject or "", []
        for id in event.each or [""]:
            own = outcome.get("each", {}).get(id, {}) if id else outcome
            measure = main_measure(rules, event.action, event.args | {subject: id} if id else event.args)
            value: Any = {"outcome": own}
            for name in (measure or "").split("."):
                value = value.get(name) if isinstance(value, dict) else None
            found.append([value, {name: it for name, it in own.items() if name.endswith("result")}])
        return found


def still_fits(state: State, event: Event, *, seen: bool) -> bool:
    """For an event that runs no rule: whether its records are there, and its new sheets suit the rules."""
    if not all(state.seen(key) if seen else state.get(key) for key in event.fetched if key not in event.disclosed):
        return event.kind not in ("hide", "reveal", "deploy", "portrait")
    return suits_the_rules(state, event.changes if event.kind in ("add", "deploy") else event.disclosed)


def suits_the_rules(state: State, changes: Changes) -> bool:
    """Whether the records that these changes bring in have only fields that the rules in force know.

    One may lack a field that its game has gained since, unless the true record has it by now.
    """
    new = {key: body for key, (_, body) in changes.items() if key[0] != "@" and body and KIND in body}
    try:
        return all(
            decoded(state.game, key, body).to_json().keys() >= body.keys() >= (state.get(key) or body).keys()
            for key, body in new.items()
        )
    except ValidationError:
        return False


def rules_changed_again(state: State, choice: Any) -> tuple[Changes, Changes] | None:
    """What putting these rules in force does to the truth and to what players see. None if the sheets don't fit."""
    trial, rules = state.copy(), state.copy()
    rules.put_json(RULES, choice)
    try:
        rewrite(trial, rules.choice)
    except (RulewrightError, ValidationError):
        return None
    return trial.changes(), trial.seen_changes()


def _answered(choices: Any) -> list[Any]:
    return [(choice.who, choice.question, choice.options, choice.answer) for choice in choices]


def _fields(changes: Changes, apart_from: Collection[str]) -> dict[str, Any]:
    """Changes to the game's records, without what a removed one held, any sheet's notes, or these fields."""

    def counted(body: Any) -> Any:
        return body and {name: it for name, it in body.items() if name != "notes" and name not in apart_from}

    found = {key: after and (counted(old), counted(after)) for key, (old, after) in changes.items() if key[0] != "@"}
    return {key: change for key, change in found.items() if change != ({}, {})}
