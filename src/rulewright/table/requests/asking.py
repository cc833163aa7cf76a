"""Actions at a shared table, which may have to wait for someone's dice or choice, or for the GM's approval."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Forbidden, Invalid, NotAllowed, TooBig
from rulewright.common.plain_data import as_json
from rulewright.common.words import listed, quoted
from rulewright.core.described import action_named
from rulewright.core.schema.fields import ListOf, Whole
from rulewright.dice.rollers import Entered, Random, Roller
from rulewright.store import Entry
from rulewright.table import notes
from rulewright.table.actions import worlds
from rulewright.table.actions.plays import Play
from rulewright.table.actions.runs import Run, WatchedRecords
from rulewright.table.records import Request
from rulewright.table.requests import permissions, waiting
from rulewright.table.requests.advancing import Attempt, advance
from rulewright.table.requests.sharing import SharedDice
from rulewright.table.state import State
from rulewright.table.transaction import Transaction


def take(
    tx: Transaction,
    play: Play,
    dice: Roller,
    choices: Sequence[Any] = (),
    *,
    wait: bool = False,
    reveal: bool = False,
    was: str | None = None,
) -> Entry | Request:
    """Take an action. The GM rolls for everyone unless she chooses to `wait`; a player rolls only for her own.

    If it saves notes that were edited from `was`, whatever has been saved there meanwhile is kept too.
    """
    if was is not None:
        play = replace(play, args=notes.keeping_others(tx.state, tx.actor.id, play.action, play.args, was))
    if not tx.actor.gm:
        permissions.check_play(tx, play)
        if asked := answering(tx, play):
            return advance(tx, asked, dice, choices, reveal=reveal)
        play = permissions.in_scene(tx, play)
    elif wait and play.is_for_several:
        raise Invalid("wait can't go with each or area. Use ask to have several players roll.")
    elif play.action == "write-notes":  # they are her own, so there is nothing for players to hear
        play = replace(play, secret=True)
    if begun := under_way(tx, play):
        if begun.held and reveal:
            return advance(tx, begun, dice, choices[len(begun.choices) :], repeated=begun.dice, reveal=True)
        if begun.choice is None or not choices or not _may_answer(tx, begun):
            return begun
        answers = [] if begun.changed else choices[len(begun.choices) :]
        return advance(tx, begun, dice, answers, repeated=begun.pools, reveal=reveal)
    request = _new_request(tx, play, waiting.new_id())
    if tx.actor.gm:
        request = replace(request, shared=wait, real_dice=isinstance(dice, Entered))
    return advance(tx, request, dice, choices, reveal=reveal)


def ask(tx: Transaction, play: Play, prompt: str = "") -> list[Request]:
    """The GM asks one sheet's player, or each of several, for a roll. Asking reveals nothing."""
    tx.gm_only("ask for a roll")
    if play.area is not None:
        both = worlds.Worlds.following(tx.state, Run.again(tx.state, play, (), (), seen=False))
        if both.true.each != both.seen.each:
            return [_hold_asking(tx, both, prompt)]
        if both.true.refusal:
            raise both.true.refusal
        play = replace(play, each=both.true.each, area=None)
    subject = action_named(tx.state.game, play.action).subject
    if subject is None or (play.each is not None and not play.each):
        raise Invalid(f"{play.action} needs a sheet to ask.")
    if len(set(play.each or ())) > waiting.MAX_REQUESTS:
        raise TooBig(f"At most {waiting.MAX_REQUESTS} requests can wait at once. Ask fewer.")
    group, requests = waiting.new_id(), []
    for args in [play.args] if play.each is None else [play.args | {subject: id} for id in dict.fromkeys(play.each)]:
        one = replace(play, args=args, each=None)
        if refusal := Run.again(tx.state, one, (), (), seen=False).refusal:
            raise refusal
        _check_past_its_dice(tx.state, one)
        if subject not in args:
            raise Invalid(f"{subject} is missing: say whom to ask.")
        request = _new_request(tx, one, group)
        requests.append(replace(request, sheet=args[subject], asked=request.args, prompt=prompt))
    waiting.save(tx, *requests)
    return requests


def answer(
    tx: Transaction,
    id: str,
    args: Mapping[str, Any],
    dice: Roller,
    choice: Any = None,
    *,
    version: int | None = None,
    reveal: bool = False,
) -> Entry | Request:
    """Roll or choose for a waiting request, adding one's own side's inputs. The GM may do so for anyone.

    A choice is asked again if it has changed since it was first asked, or since the `version` that she was shown.
    """
    request = to_answer(tx, id, args)
    if choice is not None and (request.changed if version is None else version != request.version):
        return advance(tx, request, Entered([]) if isinstance(dice, Entered) else dice, reveal=reveal)
    if request.choice and choice is None:
        raise Invalid(f"choice is missing: give {listed(map(quoted, request.choice.options), 'or')}.")
    repeated = request.pools if tx.seeded and request.choice else ()
    return advance(tx, request, dice, [] if choice is None else [choice], repeated=repeated, reveal=reveal)


def correct(tx: Transaction, id: str, position: int, dice: Roller) -> Entry | Request:
    """Enter again the real dice of one of a waiting request's pools, counting from 1."""
    request = _known(tx, id)
    if position not in correctable(tx.state, request, tx.actor.id):
        raise NotAllowed("Those dice can't be corrected here. The GM can correct any real dice while an action waits.")
    old = request.pools[position - 1]
    new = replace(old, faces=(), value=0)
    dice.fill(new)
    dice.finish()
    pools, rolled = ([new if each == old else each for each in those] for those in (request.pools, request.rolled))
    if request.pools.count(old) > 1:
        pools, rolled = [*request.pools[: position - 1], new, *request.pools[position:]], []
    request = replace(request, pools=pools, rolled=rolled, corrected=True)
    return Attempt(tx, request, SharedDice(tx, request, Random(), rolling=request.rolling)).finish()


def correctable(state: State, request: Request, person: str) -> list[int]:
    """The positions of the real dice that the GM may correct, or a player: her own, until more has come of them."""
    real = [at for at, pool in enumerate(request.pools, 1) if pool.entered and not pool.unfinished]
    if not request.action:
        return []
    if not person:
        return real
    last = len(request.pools)
    open = not (request.held or request.secret or request.choices)
    return [last] if open and last in real and state.owner(request.pools[-1].who) == person else []


def to_answer(tx: Transaction, id: str, args: Mapping[str, Any]) -> Request:
    """A request that awaits this person's dice or choice, with her inputs added."""
    request = _known(tx, id)
    if request.needs == "approval":
        raise NotAllowed("That request is waiting for the GM, not for dice.")
    if not _may_answer(tx, request):
        raise Forbidden(f"That {'choice' if request.choice else 'roll'} is for someone else to make.")
    return permissions.with_inputs(tx, request, args)


def cancel(tx: Transaction, id: str) -> None:
    """Drop a request, or all of a group. For the GM, dropping one that needs her approval is refusing it."""
    group = [each for each in waiting.unfinished(tx.state) if each.group == id and _knows(tx, each)]
    requests = group or [_known(tx, id)]
    if not all(may_cancel(request, tx.actor.id) for request in requests):
        raise Forbidden("Only the GM can cancel that.")
    waiting.end(tx, requests, "refused" if tx.actor.gm and requests[0].needs == "approval" else "cancelled")


def may_cancel(request: Request, person: str) -> bool:
    """A player may withdraw her own until dice have been rolled, or at a choice, since its dice are kept."""
    return not person or (request.by == person and not request.held and (not request.pools or bool(request.choice)))


def answering(tx: Transaction, play: Play) -> Request | None:
    """The oldest request that a player's roll would answer, with her inputs added. What was set in it stays set."""
    action = action_named(tx.state.game, play.action)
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


def under_way(tx: Transaction, play: Play) -> Request | None:
    """The request that this play would only repeat. Starting again must get nobody a second try, or new dice."""
    state, sheets = tx.state, play.sheets(tx.state)
    for request in waiting.unfinished(state):
        if (request.action, request.secret, request.area) != (play.action, play.secret, play.area):
            continue
        if not (request.choice or request.choices or request.by or request.unannounced):
            continue
        theirs = Play.of(request).sheets(state)
        choosing = bool(request.choice or request.choices) and theirs[:1] == sheets[:1] and _knows(tx, request)
        repeating = theirs == sheets and (request.unannounced if tx.actor.gm else request.by == tx.actor.id)
        if theirs == sheets and (choosing or repeating) and _is_the_same(tx, request, play):
            return request
        if choosing or (repeating and sheets and not tx.actor.gm and (request.pools or request.held)):
            title = Play.of(request).title(state, seen=not tx.actor.gm)
            raise NotAllowed(f"{title} is still waiting. Finish or cancel it first.")
    return None


def begun(state: State, person: str, requests: Iterable[Request]) -> set[tuple[str, str]]:
    """Each action that this person would find `under_way`, with the sheet that takes it, or "" if none does."""
    found = set()
    for request in requests:
        if request.needs == "nothing" or not request.action or (person and request.secret):
            continue
        own = request.by == person if person else request.unannounced
        if own or request.choice or request.choices:
            sheets = Play.of(request).sheets(state) if action_named(state.game, request.action).subject else []
            found.add((request.action, "".join(sheets[:1])))
    return found


def _hold_asking(tx: Transaction, both: worlds.Worlds, prompt: str) -> Request:
    """Even whom an area catches would give a secret away, so nobody is asked until the GM has said what to do."""
    if isinstance(both.true.refusal, Invalid):
        raise both.true.refusal
    request = _new_request(tx, both.true.play, waiting.new_id())
    request = replace(request, asked=request.args, prompt=prompt, needs="approval", held=True, unannounced=True)
    reveals, may_keep_secret = worlds.needed(tx.state, both.true), both.true.refusal is None
    return waiting.save(tx, replace(request, reveals=reveals, may_keep_secret=may_keep_secret))


def _check_past_its_dice(state: State, play: Play) -> None:
    """Inputs given as dice are rolled before the rule looks at the others, so it is tried with a number for each."""
    inputs, numbers = action_named(state.game, play.action).inputs, {}
    for name, value in play.args.items():
        if isinstance(value, Mapping) and isinstance(field := inputs.get(name), Whole):
            numbers[name] = int(min(max(1, field.low), field.high))
    if numbers:
        refusal = Run.again(state, replace(play, args=play.args | numbers), (), (), seen=False).refusal
        if isinstance(refusal, Invalid):
            raise refusal


def _is_the_same(tx: Transaction, request: Request, play: Play) -> bool:
    """It may leave out what other people have added to the request, but nothing that its own side gave."""
    action, given = action_named(tx.state.game, play.action), _kept_args(tx, play)
    for name in given.keys() | request.args.keys():
        field = action.inputs.get(name)
        default = None if field is None or field.required else as_json(field.default)
        others = request.by != tx.actor.id or action.concerns(name) != action.subject or (field and field.about.scene)
        if given.get(name, default) != request.args.get(name, default) and (name in given or not others):
            return False
    return True


def _kept_args(tx: Transaction, play: Play) -> dict[str, Any]:
    """A wound is kept by its name, since its position may change while the request waits."""
    rules = tx.state.game.using(records=WatchedRecords(tx.state.held(seen=not tx.actor.gm)))
    return action_named(rules, play.action).by_name(as_json(play.args), rules)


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
    inputs = action_named(tx.state.game, play.action).inputs
    return Request(
        id=waiting.new_id(),
        group=group,
        action=play.action,
        args=_kept_args(tx, play),
        each=None if play.each is None else list(play.each),
        area=play.area,
        secret=play.secret,
        hidden=play.hidden,
        fixed=[name for name in play.args if not isinstance(inputs.get(name), ListOf)] if tx.actor.gm else [],
        by=tx.actor.id,
    )
