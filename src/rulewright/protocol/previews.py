"""A look before the roll: what would be asked for, any warning, and the exact chances. It reveals nothing."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from rulewright.common.errors import RulewrightError
from rulewright.core.described import action_named
from rulewright.core.run.choices import Choice, NeedChoice
from rulewright.core.run.performing import main_measure
from rulewright.dice.pool import Pool
from rulewright.dice.source import NeedDice
from rulewright.odds.previews import preview
from rulewright.protocol.operation import Reply
from rulewright.table import Session
from rulewright.table.actions import worlds
from rulewright.table.actions.plays import Play
from rulewright.table.actions.runs import Run
from rulewright.table.records import Request
from rulewright.table.requests import asking, permissions, waiting
from rulewright.table.state import State
from rulewright.table.visibility import secrets

MAX_OPTIONS_PREVIEWED = 6


def previewed(session: Session, play: Play, request_id: str | None) -> Reply:
    """Try an action, or the rest of a request, with no more dice."""
    request: Request | None = None
    if request_id is not None:
        request = asking.to_answer(session, request_id, play.args)
    elif not session.actor.gm:
        permissions.check_play(session, play)
        request, play = asking.answering(session, play), permissions.in_scene(session, play)
    if request is None:
        asking.under_way(session, play)  # it says so if she must finish another first
    play = Play.of(request) if request else play
    pools, made = (request.pools, request.choices) if request else ([], [])
    if not pools and not made and (session.actor.gm or not play.secret):
        pools, made = waiting.kept_for(session.state, play)
    trial = _Trial(session, play, pools)
    reply = {"request": request and request.id, "by_gm": not play.by, **trial.after(made), "options": [], "reveals": []}
    if request and (choice := request.choice) and len(choice.options) <= MAX_OPTIONS_PREVIEWED:
        reply["options"] = [{"option": option, **trial.choosing(made, choice, option)} for option in choice.options]
    if session.actor.gm:
        reply["reveals"] = _reveals(session.state, Run.again(session.state, play, pools, made, seen=False))
    return reply


def _reveals(state: State, true: Run) -> list[str]:
    """The secrets that make a difference before any more dice are rolled."""
    differ = worlds.Worlds.following(state, true).differ(state)
    return [each.text for each in secrets.standing(state, worlds.needed(state, true))] if differ else []


class _Trial:
    """A player's is on the sheets as she sees them, and tells nothing of a hidden sheet or a secret roll."""

    def __init__(self, session: Session, play: Play, pools: Sequence[Pool]) -> None:
        self.session, self.play, self.pools = session, play, pools
        self.player = not session.actor.gm
        self.state = worlds.as_asked(session.state, play) if self.player else session.state
        self.discreet = self.player and (play.secret or any(map(self.is_hidden, play.sheets(session.state))))
        self.with_odds = not self.discreet and (not self.player or session.state.settings.odds)

    def is_hidden(self, id: str) -> bool:
        return self.session.state.is_hidden(id) and not self.session.controls(id)

    def after(self, made: Sequence[Choice]) -> Reply:
        """Where the action goes with the dice so far and these choices."""
        reply: Reply = {"roll": None, "notices": [], "narration": None, "approval": False, "odds": None}
        run = Run.again(self.state, self.play, self.pools, made, seen=self.player)
        if run.refusal:
            raise permissions.discreet(self.session, run)
        hidden, need = any(map(self.is_hidden, run.hidden(self.state))), run.error
        if not (hidden or self.discreet):
            reply["notices"] = list(run.notices)
            reply["narration"] = None if need else run.outcome.narration
        if self.play.area is not None:
            reply["each"] = run.each
        if isinstance(need, NeedDice) and not hidden:
            reply["roll"] = _without_notices(need)
        if isinstance(need, NeedDice | NeedChoice) and not hidden:
            reply["odds"] = self._chances(
                run.pools, made, (need.pool if isinstance(need, NeedDice) else need.choice).who
            )
        reply["approval"] = self.player and need is None and bool(run.report.approvals)
        return reply

    def choosing(self, made: Sequence[Choice], choice: Choice, option: str | int) -> Reply:
        """Where one option leads, if odds previews are on."""
        found: Reply = {}
        if self.with_odds:
            with suppress(RulewrightError):  # she finds out if she chooses it
                made = [*made, replace(choice, answer=option)]
                found = self.after(made)
                if found["narration"]:  # a certain result, to set beside the other options' chances
                    found["odds"] = self._chances(self.pools, made, choice.who)
        return {name: found.get(name) for name in ("roll", "narration", "odds")}

    def _chances(self, rolled: Sequence[Pool], made: Sequence[Choice], roller: str) -> Reply | None:
        """The chances of the action's main result, on only the sheets whose numbers the asker may see.

        The second side of an opposed roll gets its own, such as `opponent_result`.
        """
        play, hidden_dice = self.play, any(self.is_hidden(pool.who) for pool in rolled)
        if not self.with_odds or hidden_dice or play.is_for_several:
            return None
        rules = self.session.view().rules
        action = action_named(rules, play.action)
        own = [f"{name}_result" for name in action.sheet_inputs if rolled and play.args.get(name) == roller]
        measure = next((f"outcome.{name}" for name in own if name in action.outcome), None)
        try:
            measure = measure or main_measure(rules, play.action, play.args)
            found = preview(rules, play.action, play.args, measure, rolled, made)
        except RulewrightError:  # it reads a sheet that is hidden, or stops in the middle of an explosion
            return None
        return None if found is None else found.to_json() | {"measure": measure}


def _without_notices(need: NeedDice) -> Reply:
    need.notices = ()
    return need.to_json()
