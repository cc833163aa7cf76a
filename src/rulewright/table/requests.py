"""Actions at a shared table, which may have to wait for someone's dice or the GM's approval."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Forbidden, Invalid, NotAllowed, TooBig
from rulewright.common.words import listed
from rulewright.core.fields import ListOf
from rulewright.dice.rollers import Entered, Kept, Random, Roller
from rulewright.dice.source import NeedDice, Pool
from rulewright.store import Entry
from rulewright.table import permissions, secrets
from rulewright.table.playing import Play, commit, play_now
from rulewright.table.state import REQUEST, Request, State
from rulewright.table.transaction import Transaction

MAX_REQUESTS = 500


class _SomeoneElses(NeedDice):
    """The rule has reached a pool that another person must roll."""


class _Shared(Roller):
    """Hands each pool to its owner. Those of the people present use `own`, and the GM's may roll themselves."""

    def __init__(self, state: State, present: set[str], own: Roller) -> None:
        super().__init__()
        self._owners, self._present, self._own = state.owners, present, own
        self._automatic = None if state.settings.gm_rolls else Random()

    def start(self) -> None:
        self._own.start()

    def fill(self, pool: Pool) -> None:
        owner = self._owners.get(pool.who, "")
        if owner in self._present:
            self._own.fill(pool)
        elif not owner and self._automatic:
            self._automatic.fill(pool)
        else:
            raise _SomeoneElses(pool, pool.count)

    def finish(self) -> None:
        self._own.finish()


def take(tx: Transaction, play: Play, dice: Roller, *, wait: bool = False) -> Entry | Request:
    """Take an action. The GM rolls for everyone unless she chooses to `wait`; a player rolls only for her own."""
    if tx.actor.gm and not wait:
        return play_now(tx, play, dice)[1]
    if not tx.actor.gm:
        permissions.check_play(tx, play)
        if asked := matching(tx, play):
            return answer(tx, asked.id, _unfixed(tx, asked, play.args), dice)
        play = permissions.in_scene(tx, play)
        permissions.rehearse(tx, play)
    elif play.each is not None:
        raise Invalid("wait can't go with each. Use ask to have several players roll.")
    return _advance(tx, _new_request(tx, play, _new_id()), dice, {tx.actor.id})


def ask(tx: Transaction, play: Play, prompt: str = "") -> list[Request]:
    """The GM asks one sheet's player, or each of several, for a roll."""
    tx.gm_only("ask for a roll")
    state = tx.state
    subject = state.rules().action(play.action).subject
    if subject is None or play.each == []:
        raise Invalid(f"{play.action} needs a sheet to ask.")
    group, requests = _new_id(), []
    for args in [play.args] if play.each is None else [play.args | {subject: id} for id in dict.fromkeys(play.each)]:
        one = replace(play, args=args, each=None)
        with suppress(NeedDice):
            one.run(state, Entered([]))
        if subject not in args:
            raise Invalid(f"{subject} is missing: say whom to ask.")
        requests.append(replace(_new_request(tx, one, group), sheet=args[subject], prompt=prompt))
    _save(tx, *requests)
    return requests


def answer(tx: Transaction, id: str, args: Mapping[str, Any], dice: Roller) -> Entry | Request:
    """Roll for a waiting request, adding one's own side's inputs. The GM may roll for anyone."""
    request = answered(tx, id, args)
    return _advance(tx, request, dice, {tx.actor.id, tx.state.owners.get(request.sheet, "")})


def answered(tx: Transaction, id: str, args: Mapping[str, Any]) -> Request:
    """A request that awaits this person's dice, with their inputs added."""
    request = _waiting(tx, id)
    if request.needs != "dice":
        raise NotAllowed("That request needs the GM's approval, not dice.")
    if not tx.controls(request.sheet):
        raise Forbidden("That roll is for someone else to make.")
    if not tx.actor.gm:
        action = tx.state.rules().action(request.action)
        args = {name: value for name, value in args.items() if value != request.args.get(name)}
        permissions.check_inputs(tx, action, args, request.args)
        rolled = any(pool.who == request.sheet for pool in request.pools)
        if settled := [name for name in args if rolled or name in request.fixed or name in action.sheet_inputs]:
            raise Forbidden(f"{listed(settled)} can't be changed now. Ask the GM.")
    return replace(request, args=request.args | dict(args))


def approve(tx: Transaction, id: str) -> Entry | Request:
    """The GM agrees to what a player asked. It completes against the sheets as they are now."""
    tx.gm_only("approve")
    request = _waiting(tx, id)
    if request.needs != "approval":
        raise NotAllowed("That request needs dice, not approval.")
    return _advance(tx, request, Random(), {""})


def cancel(tx: Transaction, id: str) -> None:
    """Drop a request, or all of a group. A player may withdraw her own, until dice have been rolled."""
    group = [each for each in tx.state.requests.values() if each.group == id and each.needs != "nothing"]
    for request in group or [_waiting(tx, id)]:
        if request.by != tx.actor.id or request.pools:
            tx.gm_only("cancel that")
        tx.state.put(REQUEST + request.id, None)
        _close(tx, request.group, "A request is cancelled.")


def matching(tx: Transaction, play: Play) -> Request | None:
    """The oldest request from the GM that this roll would answer."""
    subject = tx.state.rules().action(play.action).subject or ""
    for request in tx.state.requests.values():
        fresh = request.needs == "dice" and not request.by and not request.pools
        if fresh and (request.action, request.sheet) == (play.action, play.args.get(subject)):
            agreed = (play.args[name] == request.args[name] for name in request.fixed if name in play.args)
            if all(agreed):
                return request
    return None


def _unfixed(tx: Transaction, request: Request, args: Mapping[str, Any]) -> dict[str, Any]:
    sheets = tx.state.rules().action(request.action).sheet_inputs
    return {name: value for name, value in args.items() if name not in request.fixed and name not in sheets}


def _advance(tx: Transaction, request: Request, own: Roller, present: set[str]) -> Entry | Request:
    """Run a request as far as it can go: to its event, or to the next person that it needs."""
    state, play = tx.state, Play(request.action, request.args, secret=request.secret)
    dice = Kept(request.pools, _Shared(state, present, own))
    try:
        with permissions.discreetly(tx, play):
            outcome, report = play.run(state, dice)
    except NeedDice as need:
        rolled_here = any(not pool.entered for pool in dice.pools[len(request.pools) :])
        if not isinstance(need, _SomeoneElses) and not rolled_here:
            if not tx.actor.gm and (request.secret or secrets.hidden_sheets(state).intersection(play.sheets(state))):
                need.notices = ()
            raise
        return _save(tx, replace(request, pools=dice.pools, sheet=need.pool.who, needs="dice"))
    if not tx.actor.gm:
        permissions.check_changes(tx, report)
        if report.approvals and request.by:
            prompt = " ".join([f"Needs approval for {listed(report.approvals)}.", *report.effects().values()])
            return _save(tx, replace(request, pools=dice.pools, needs="approval", sheet="", prompt=prompt))
    entry = commit(tx, play, outcome, report, maker=request.by)
    if state.get(REQUEST + request.id):
        state.put(REQUEST + request.id, replace(request, needs="nothing", pools=[]))
        _close(tx, request.group, "A request is answered.")
    return entry


def _new_request(tx: Transaction, play: Play, group: str) -> Request:
    inputs = tx.state.rules().action(play.action).inputs
    given = [name for name in play.args if not isinstance(inputs.get(name), ListOf)] if tx.actor.gm else []
    by = tx.actor.id
    return Request(
        id=_new_id(), group=group, action=play.action, args=play.args, fixed=given, by=by, secret=play.secret
    )


def _save(tx: Transaction, *requests: Request) -> Request:
    state = tx.state
    for request in requests:
        state.put(REQUEST + request.id, request)
    if len(state.under(REQUEST)) > MAX_REQUESTS:
        raise TooBig(f"At most {MAX_REQUESTS} requests can wait at once. Cancel some first.")
    tx.log("request", story="A request is waiting.", secret=not _for_players(state, requests))
    return requests[0]


def _close(tx: Transaction, group: str, story: str) -> None:
    """A group stays until all have rolled, so that the GM can see who has."""
    state = tx.state
    members = [each for each in state.requests.values() if each.group == group]
    if all(each.needs == "nothing" for each in members):
        for each in members:
            state.put(REQUEST + each.id, None)
    tx.log("request", story=story, secret=bool(members) and not _for_players(state, members))


def _for_players(state: State, requests: Sequence[Request]) -> bool:
    return any(each.by or each.pools or each.sheet in state.owners for each in requests)


def _waiting(tx: Transaction, id: str) -> Request:
    request = tx.state.requests.get(id)
    if request is None or request.needs == "nothing":
        raise NotAllowed("That request is no longer waiting.")
    return request


def _new_id() -> str:
    return os.urandom(6).hex()
