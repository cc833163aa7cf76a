"""Actions at a shared table, which may have to wait for someone's dice or choice, or for the GM's approval."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Forbidden, Invalid, NotAllowed, TooBig
from rulewright.common.words import listed, quoted
from rulewright.core.fields import ListOf
from rulewright.core.sheets import as_json
from rulewright.dice.rollers import Entered, Random, Roller
from rulewright.store.changes import KIND, digest_at
from rulewright.table.actions.committing import Played
from rulewright.table.actions.plays import Play
from rulewright.table.records import Request
from rulewright.table.requests import permissions, waiting
from rulewright.table.requests.advancing import advance
from rulewright.table.transaction import Transaction
from rulewright.table.visibility import secrets


def take(
    tx: Transaction, play: Play, dice: Roller, choices: Sequence[Any] = (), *, wait: bool = False
) -> Played | Request:
    """Take an action. The GM rolls for everyone unless she chooses to `wait`; a player rolls only for her own."""
    if not tx.actor.gm:
        permissions.check_play(tx, play)
        if asked := answering(tx, play):
            return advance(tx, asked, dice, choices)
        play = permissions.in_scene(tx, play)
    elif wait and play.each is not None:
        raise Invalid("wait can't go with each. Use ask to have several players roll.")
    if begun := _under_way(tx, play):
        if begun.choice is None or not choices or not _may_answer(tx, begun):
            return begun
        answers = [] if _must_ask_again(tx, begun) else choices[len(begun.choices) :]
        return advance(tx, begun, dice, answers, repeated=begun.pools)
    request = _new_request(tx, play, _new_id())
    if tx.actor.gm:
        request = replace(request, shared=wait, real_dice=isinstance(dice, Entered))
    return advance(tx, request, dice, choices)


def ask(tx: Transaction, play: Play, prompt: str = "") -> list[Request]:
    """The GM asks one sheet's player, or each of several, for a roll. Asking reveals nothing."""
    tx.gm_only("ask for a roll")
    subject = tx.state.game.action(play.action).subject
    if subject is None or (play.each is not None and not play.each):
        raise Invalid(f"{play.action} needs a sheet to ask.")
    if len(set(play.each or ())) > waiting.MAX_REQUESTS:
        raise TooBig(f"At most {waiting.MAX_REQUESTS} requests can wait at once. Ask fewer.")
    group, rules, requests = _new_id(), tx.state.rules(), []
    for args in [play.args] if play.each is None else [play.args | {subject: id} for id in dict.fromkeys(play.each)]:
        one = replace(play, args=args, each=None)
        one.rehearse(rules)
        if subject not in args:
            raise Invalid(f"{subject} is missing: say whom to ask.")
        request = _new_request(tx, one, group)
        requests.append(replace(request, sheet=args[subject], asked=request.args, prompt=prompt))
    waiting.save(tx, *requests)
    return requests


def answer(tx: Transaction, id: str, args: Mapping[str, Any], dice: Roller, choice: Any = None) -> Played | Request:
    """Roll or choose for a waiting request, adding one's own side's inputs. The GM may do so for anyone."""
    request = to_answer(tx, id, args)
    if request.choice is None:
        return advance(tx, request, dice, [] if choice is None else [choice])
    if _must_ask_again(tx, request):
        return advance(tx, request, Entered([]) if isinstance(dice, Entered) else dice)
    if choice is None:
        raise Invalid(f"choice is missing: give {listed(map(quoted, request.choice.options), 'or')}.")
    return advance(tx, request, dice, [choice], repeated=request.pools if tx.seeded else ())


def to_answer(tx: Transaction, id: str, args: Mapping[str, Any]) -> Request:
    """A request that awaits this person's dice or choice, with her inputs added."""
    request = _known(tx, id)
    if request.needs == "approval":
        raise NotAllowed("That request needs the GM's approval, not dice.")
    if not _may_answer(tx, request):
        raise Forbidden(f"That {'choice' if request.choice else 'roll'} is for someone else to make.")
    return permissions.with_inputs(tx, request, args)


def approve(tx: Transaction, id: str) -> Played | Request:
    """The GM agrees to what a player asked. It completes against the sheets as they are now."""
    tx.gm_only("approve")
    request = waiting.find(tx.state, id)
    if request.needs != "approval":
        raise NotAllowed(f"That request needs {'a choice' if request.choice else 'dice'}, not approval.")
    return advance(tx, request, Random())


def cancel(tx: Transaction, id: str) -> None:
    """Drop a request, or all of a group. For the GM, dropping one that needs her approval is refusing it."""
    group = [each for each in waiting.unfinished(tx.state) if each.group == id and _knows(tx, each)]
    requests = group or [_known(tx, id)]
    if not all(may_cancel(request, tx.actor.id) for request in requests):
        raise Forbidden("Only the GM can cancel that.")
    waiting.end(tx, requests, "refused" if tx.actor.gm and requests[0].needs == "approval" else "cancelled")


def may_cancel(request: Request, person: str) -> bool:
    """A player may withdraw her own until dice have been rolled, or at a choice, since its dice are kept."""
    return not person or (request.by == person and (not request.pools or request.needs == "choice"))


def answering(tx: Transaction, play: Play) -> Request | None:
    """The oldest request that a player's roll would answer, with her inputs added. What was set in it stays set."""
    action = tx.state.game.action(play.action)
    sheet = play.args.get(action.subject or "")
    for request in waiting.unfinished(tx.state):
        if (request.action, request.sheet, request.needs) != (play.action, sheet, "dice"):
            continue
        side = next((name for name in action.sheet_inputs if request.args.get(name) == sheet), None)
        if side == action.subject and not request.by and not request.pools:
            if any(play.args[name] != request.args[name] for name in request.fixed if name in play.args):
                continue
            args = play.args
        elif f"{side}_result" in action.outcome and {*play.sheets(tx.state)} == {*Play.of(request).sheets(tx.state)}:
            args = {f"{side}_{name}": value for name, value in play.args.items()}  # both have begun the same contest
            args = {name: value for name, value in args.items() if name in action.inputs}
        else:
            continue
        settled = action.inputs.keys() - permissions.open_inputs(tx.state, request)
        return permissions.with_inputs(tx, request, {name: args[name] for name in args if name not in settled})
    return None


def _under_way(tx: Transaction, play: Play) -> Request | None:
    """The request that this play would only repeat. Starting again must get nobody a second try, or new dice."""
    state, sheets = tx.state, play.sheets(tx.state)
    for request in waiting.unfinished(state):
        if request.action != play.action or request.secret != play.secret:
            continue
        if not (request.choice or request.choices or request.by):
            continue
        theirs = Play.of(request).sheets(state)
        choosing = bool(request.choice or request.choices) and theirs[:1] == sheets[:1] and _knows(tx, request)
        repeating = not tx.actor.gm and request.by == tx.actor.id and theirs == sheets
        same = request.args | as_json(play.args) == request.args and theirs == sheets
        if same and (choosing or repeating):
            return request
        if choosing or (repeating and sheets):
            title = Play.of(request).title(state, seen=not tx.actor.gm)
            raise NotAllowed(f"{title} is still waiting. Finish or cancel it first.")
    return None


def _must_ask_again(tx: Transaction, request: Request) -> bool:
    """Whether what the rule read has changed while it waited. If a secret changed it, that comes out."""
    if digest_at(tx.state.get, request.read) == request.digest:
        return False
    if not request.secret:
        secrets.come_out(tx, [(key, name) for key, name in request.read if name != KIND])
    return True


def _may_answer(tx: Transaction, request: Request) -> bool:
    return tx.actor.gm or waiting.awaited(tx.state, request) == tx.actor.id


def _knows(tx: Transaction, request: Request) -> bool:
    return tx.actor.gm or tx.actor.id in waiting.audience(tx.state, request)


def _known(tx: Transaction, id: str) -> Request:
    request = waiting.find(tx.state, id)
    if request.secret and not _knows(tx, request):
        raise NotAllowed("That request is no longer waiting.")
    return request


def _new_request(tx: Transaction, play: Play, group: str) -> Request:
    inputs = tx.state.game.action(play.action).inputs
    return Request(
        id=_new_id(),
        group=group,
        action=play.action,
        args=as_json(play.args),
        each=None if play.each is None else list(play.each),
        secret=play.secret,
        hidden=play.hidden,
        fixed=[name for name in play.args if not isinstance(inputs.get(name), ListOf)] if tx.actor.gm else [],
        by=tx.actor.id,
    )


def _new_id() -> str:
    return os.urandom(6).hex()
