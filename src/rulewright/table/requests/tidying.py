"""Brings the waiting requests into line with what has just happened, so that none is offered that can't go on.

What a player is told here follows only from what she sees.
"""

from collections.abc import Sequence

from msgspec import convert
from msgspec.structs import replace

from rulewright.common.errors import RulewrightError
from rulewright.core.described import action_named, find_action
from rulewright.core.run.choices import NeedChoice
from rulewright.dice.source import NeedDice
from rulewright.store.changes import record_of
from rulewright.table.actions import worlds
from rulewright.table.actions.plays import Play
from rulewright.table.actions.runs import Run, asked_for
from rulewright.table.records import DROPPED, ENDED, EVENING, KEPT, REQUEST, RULES, SHEET, Request
from rulewright.table.requests import permissions, rolls, waiting
from rulewright.table.state import State
from rulewright.table.transaction import Transaction


def tidy(tx: Transaction) -> None:
    """After a transaction's events."""
    events, tx = list(tx.logged), tx.as_gm()
    state = tx.state
    if not events or not (state.under(REQUEST) or state.under(DROPPED) or state.under(KEPT)):
        return
    causes = [id for event in events for id in event.targets or [event.id]]
    if any(event.kind == "evening" for event in events) and "since" not in state.get(EVENING):
        _end_the_evening(tx, causes)
        return
    if any(event.targets for event in events):
        _bring_back(tx, causes)
        _follow_answers(tx)
    changed = {record_of(key) for event in events for key in event.changes}
    shared = any(key == RULES or not key.startswith(("@", SHEET)) for key in changed)
    dropped: dict[str, list[Request]] = {}
    for request in list(state.requests.values()):
        if not _is_in_the_rules(state, request):
            dropped.setdefault("the rules have changed", []).append(request)
        elif request.needs != "nothing" and (
            shared or request.choice or _names(state, request, changed) or _held_on(state, request, changed)
        ):
            if why := _why_stuck(state, request):
                dropped.setdefault(why, []).append(request)
            else:
                _refresh(tx, request)
    for why, requests in dropped.items():
        _drop(tx, requests, why, causes)


def _names(state: State, request: Request, keys: set[str]) -> bool:
    return any(SHEET + id in keys for id in Play.of(request).sheets(state))


def _held_on(state: State, request: Request, keys: set[str]) -> bool:
    """Whether it waits over a secret, and meets these records. Finding which secrets it needs takes a run for each."""
    if not request.held or not request.action:
        return False
    both = worlds.Worlds.following(state, _in_truth(state, request))
    return any(run.touches(key) for run in both for key in keys)


def _is_in_the_rules(state: State, request: Request) -> bool:
    action = find_action(state.game, request.action)
    inputs = action.inputs.values() if action else ()
    known = {name for field in inputs for name in (field.name, field.about.alias)}
    return not request.action or (action is not None and known >= request.args.keys())


def _rehearsed(state: State, request: Request) -> Run:
    """With no more dice, on the records as the players who know of it see them."""
    if not waiting.audience(state, request):
        return _in_truth(state, request)
    play = Play.of(request)
    return Run.again(worlds.as_asked(state, play), play, request.dice, request.choices, seen=True)


def _in_truth(state: State, request: Request) -> Run:
    return Run.again(state, Play.of(request), request.dice, request.choices, seen=False)


def _why_stuck(state: State, request: Request) -> str:
    """A sheet that was removed in secret still counts, while a player who knows of the request thinks it is there."""
    known = bool(waiting.audience(state, request))
    keys = (SHEET + id for id in Play.of(request).sheets(state))
    if any(state.get(key) is None and not (known and state.seen(key)) for key in keys):
        return "someone in it is out of the story"
    if not request.action or not isinstance((run := _rehearsed(state, request)).refusal, RulewrightError):
        return ""
    if request.held and not request.by and _in_truth(state, request).refusal is None:
        return ""  # that is the very difference that the GM is being asked about
    return permissions.why_refused(state, run)


def _refresh(tx: Transaction, request: Request) -> None:
    """Ask what the rule would ask now: the GM which secrets it needs, or its chooser another question."""
    state = tx.state
    if request.needs == "approval" and not request.secret:
        state.put(REQUEST + request.id, _with_reveals(state, request))
        if state.changes():
            tx.log("request", story="A request is waiting.", secret=True)
    elif request.choice:
        run = _rehearsed(state, request)
        now = replace(request, pools=list(run.pools), rolled=request.dice, choices=list(run.choices), changed=True)
        if isinstance(run.error, NeedDice):
            waiting.save(tx, replace(now, needs="dice", sheet=run.error.pool.who, choice=None))
        elif isinstance(run.error, NeedChoice):
            choice = run.error.choice
            if (choice, asked_for(run.pools)) != (request.choice, asked_for(request.pools)):
                waiting.save(tx, replace(now, sheet=choice.who, choice=choice))


def _with_reveals(state: State, request: Request) -> Request:
    if not request.action:
        return replace(request, reveals=rolls.secrets_behind(state, request.args))
    true = _in_truth(state, request)
    both = worlds.Worlds.following(state, true)
    places = worlds.needed(state, true) if both.differ(state) else []
    return replace(request, reveals=places, may_keep_secret=worlds.may_keep_secret(both))


def _drop(tx: Transaction, requests: Sequence[Request], why: str, causes: list[int]) -> None:
    state, unfinished = tx.state, [request for request in requests if request.needs != "nothing"]
    for request in unfinished:
        state.put(DROPPED + request.id, {"request": request, "causes": causes[:20]})
    for id in list(state.under(DROPPED))[: -waiting.MAX_REQUESTS]:
        state.put(DROPPED + id, None)
    waiting.end(tx, unfinished, "dropped", why)
    for request in requests:
        if not _is_in_the_rules(state, request):
            state.put(REQUEST + request.id, None)
    _log_the_rest(tx)


def _end_the_evening(tx: Transaction, causes: list[int]) -> None:
    state = tx.state
    for prefix in (DROPPED, KEPT):
        for name in list(state.under(prefix)):
            state.put(prefix + name, None)
    _drop(tx, waiting.unfinished(state), "the evening is over", causes)


def _bring_back(tx: Transaction, causes: list[int]) -> None:
    """An event that dropped requests has been undone, or an undo that did has been redone."""
    state = tx.state
    for id, dropped in list(state.under(DROPPED).items()):
        request = convert(dropped["request"], Request)
        if set(causes).isdisjoint(dropped["causes"]) or (request.by and request.by not in state.players):
            continue
        has_room = len(state.requests) < waiting.MAX_REQUESTS
        if has_room and _is_in_the_rules(state, request) and not _why_stuck(state, request):
            state.put(DROPPED + id, None)
            for person in ("", *waiting.audience(state, request)):
                state.put(ENDED + person, [it for it in state.get(ENDED + person) or () if it["id"] != id] or None)
            waiting.save(tx, request)


def _follow_answers(tx: Transaction) -> None:
    """While others in its group are still to roll, an answer that is undone is asked for again."""
    state = tx.state
    for request in list(state.requests.values()):
        entry = None if request.event is None else tx.store.entry(request.event)
        if entry and entry.since is None and request.needs == "nothing" and _is_in_the_rules(state, request):
            args = request.asked or request.args
            sheet = args.get(action_named(state.game, request.action).subject or "", "")
            again = replace(request, args=args, sheet=sheet, needs="dice", ended="", secret=entry.event.secret)
            if _why_stuck(state, again):
                state.put(REQUEST + request.id, None)
            else:
                waiting.save(tx, again)
        elif entry and entry.since is not None and request.needs != "nothing":
            waiting.answered(tx, request, entry.event.id)
    _log_the_rest(tx)


def _log_the_rest(tx: Transaction) -> None:
    if tx.state.changes():
        tx.log("request", story="Requests are cancelled.", secret=True)
