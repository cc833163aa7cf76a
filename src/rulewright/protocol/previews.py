"""A look before the roll: what would be asked for, any warning, and the exact chances."""

from collections.abc import Sequence
from contextlib import suppress

from rulewright.common.errors import RulewrightError
from rulewright.dice.rollers import Entered, Kept
from rulewright.dice.source import NeedDice, Pool
from rulewright.odds.asking import main_measure, preview
from rulewright.protocol.operations import Reply
from rulewright.table import Session, permissions, requests, secrets
from rulewright.table.playing import Play


def previewed(session: Session, play: Play, request_id: str | None) -> Reply:
    """Try an action with no dice. A player's try is on what she sees, and tells nothing of a hidden sheet."""
    state = session.state
    player = not session.actor.gm
    pools: list[Pool] = []
    if player and request_id is None:
        permissions.check_play(session, play)
        asked = requests.matching(session, play)
        request_id = asked.id if asked else None
        play = play if asked else permissions.in_scene(session, play)
    if request_id is not None:
        request = requests.answered(session, request_id, play.args)
        play, pools = Play(request.action, request.args, secret=request.secret), request.pools

    hidden = {id for id in secrets.hidden_sheets(state) if not session.controls(id)}
    discreet = player and (play.secret or not hidden.isdisjoint(play.sheets(state)))
    reply: Reply = {"request": request_id, "notices": [], "approval": False}
    reply |= dict.fromkeys(["roll", "narration", "odds"])
    dice = Kept(pools, Entered([]))
    try:
        with permissions.discreetly(session, play):
            outcome, report = play.run(state, dice, masked=player and request_id is None)
    except NeedDice as need:
        if not discreet:
            reply["notices"] = list(need.notices)
        need.notices = ()
        reply["roll"] = need.to_json() if need.pool.who not in hidden else None
        if not discreet and (not player or state.settings.odds):
            with suppress(RulewrightError):  # too big to be instant, or it reads a sheet that is hidden
                reply["odds"] = _chances(session, play, dice.pools, need.pool.who)
    else:
        if not discreet and not (player and secrets.hidden_sheets(state, report.read) & hidden):
            reply["narration"], reply["notices"] = outcome.narration, list(report.notices)
        reply["approval"] = player and bool(report.approvals)
    return reply


def _chances(session: Session, play: Play, rolled: Sequence[Pool], roller: str) -> Reply | None:
    """The chances of the action's main result, on only the sheets whose numbers the asker may see.

    The second side of an opposed roll gets its own, such as `opponent_result`.
    """
    rules = session.view().rules
    action = rules.action(play.action)
    own = [f"{name}_result" for name in action.sheet_inputs if rolled and play.args.get(name) == roller]
    measure = next((f"outcome.{name}" for name in own if name in action.outcome), None)
    measure = measure or main_measure(rules, play.action, play.args)
    found = preview(rules, play.action, play.args, measure, rolled)
    return None if found is None else found.to_json() | {"measure": measure}
