"""Runs a request as far as it can go: to its event, or to the next person that it needs."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Invalid, NotAllowed, RulewrightError, TooBig
from rulewright.common.words import listed
from rulewright.core.run.choices import Answers, KeptChoices, NeedChoice
from rulewright.dice.rollers import Entered, Kept, Roller, all_rolled
from rulewright.dice.source import NeedDice, Pool
from rulewright.store import Entry
from rulewright.store.changes import Place
from rulewright.table.actions import worlds
from rulewright.table.actions.committing import commit
from rulewright.table.actions.plays import Play
from rulewright.table.actions.runs import Run
from rulewright.table.actions.worlds import Worlds
from rulewright.table.records import Request
from rulewright.table.requests import permissions, waiting
from rulewright.table.requests.sharing import SharedChoices, SharedDice, SomeoneElses
from rulewright.table.transaction import Transaction
from rulewright.table.visibility.secret_ids import make_room
from rulewright.table.visibility.secrets import Disclosure


def advance(
    tx: Transaction,
    request: Request,
    own: Roller,
    answers: Sequence[Any] = (),
    *,
    repeated: Sequence[Pool] = (),
    reveal: bool = False,
) -> Entry | Request:
    """Go on with this person's dice and answers. Her dice may begin with those of the `repeated` pools.

    With `reveal`, the GM has agreed beforehand to whatever must come out.
    """
    if reveal:
        tx.gm_only("reveal a secret")
    if not request.pools and not request.choices:
        repeated, made = waiting.kept_for(tx.state, Play.of(request))
        request = replace(request, pools=repeated, choices=made)
    if request.secret and not tx.actor.gm:
        return _roll_blind(tx, request, own)
    return Attempt(tx, request, SharedDice(tx, request, own, repeated), answers, reveal=reveal).finish()


def _roll_blind(tx: Transaction, request: Request, own: Roller) -> Entry | Request:
    """A player rolls for a secret request. She is asked for one pool, as she sees her sheet, and learns no more."""
    play, first = Play.of(request), []
    seen = worlds.as_asked(tx.state, play)
    run = Run.again(seen, play, request.pools, request.choices, seen=True)
    if isinstance(run.error, Invalid):  # a mistake in her inputs
        raise permissions.discreet(tx, run)
    if isinstance(run.error, NeedDice) and isinstance(own, Entered) and tx.controls(run.error.pool.who):
        run = Run(seen, play, Kept(request.pools, own), KeptChoices(request.choices, Answers()), seen=True)
        first = list(run.pools[len(request.pools) :][:1])
        if not first or first[0].unfinished:  # whether her dice run out or go wrong after that is not for her to hear
            raise permissions.discreet(tx, run)
    waiting.ends_in_secret(tx.state, request, [tx.actor.id], waiting.ROLLED_IN_SECRET)
    tx.log("request", story="A secret roll is made.", secret=True)
    request = replace(request, pools=[*request.pools, *first])
    try:
        return Attempt(tx, request, SharedDice(tx, request, own, first, blind=True)).finish()
    except (NotAllowed, Invalid, TooBig) as error:
        rolled = replace(request, needs="nothing")  # for her it has ended already, so only the GM hears why
        waiting.end(tx.as_gm(), [rolled], "dropped", str(error).rstrip("."))
        return request


class Attempt:
    """One person's go at a request.

    Her dice and answers go first to the world that she knows: the truth for the GM, and for a player what she sees.
    So nothing that she is asked or refused can tell her more than that.
    """

    def __init__(
        self,
        tx: Transaction,
        request: Request,
        shared: SharedDice,
        answers: Sequence[Any] = (),
        *,
        reveal: bool = False,
    ) -> None:
        self.tx, self.request, self.shared, self.reveal = tx, request, shared, reveal
        self.play, self.disclosure = Play.of(request), Disclosure(tx.state)
        self.chooser = SharedChoices(tx, request, answers, shared)
        self.seen_first = not tx.actor.gm and not self.play.is_secret(tx.state)
        self.rolled = request.dice
        self.needs_approving = bool(request.by) and not (tx.actor.gm and (request.prompt or not request.held))
        """If a rule asks for approval. The GM gives it by going on, unless she was asked only about a secret."""

    def finish(self) -> Entry | Request:
        state = self.tx.state
        while True:
            choices = KeptChoices(self.request.choices, self.chooser)
            first = Run(state, self.play, Kept(self.rolled, self.shared), choices, seen=self.seen_first)
            if self.shared.mistake or self.chooser.mistake:
                raise self.shared.mistake or self.chooser.mistake  # type: ignore[misc]
            if first.refusal and (self.tx.actor.gm or self.play.by):
                return self._refused(first)
            if first.error is None and not self.tx.actor.gm:
                permissions.check_changes(self.tx, first.report)
            both = Worlds.following(state, first, seen=self.seen_first)
            self._keep_dice(first)  # real ones are entered again from the start
            if self._makes_room(both.seen):
                continue
            refused = first.refusal and both.true.refusal and not worlds.named(state, self.play)
            if refused or not both.differ(state):
                return self._ended(both, first)
            true = self._roll_ahead(first) if self.seen_first else first
            places = worlds.needed(state, true)
            if not places:  # the worlds are alike, so the rule has a source of chance of its own
                return self._ended(Worlds(first, first), first)
            if not self.reveal and not worlds.gm_has_said(state, self.play, places):
                return self._hold(Worlds(true, both.seen), first, places)
            self._keep_dice(true)
            self.disclosure.reveal(places)

    def _ended(self, both: Worlds, first: Run) -> Entry | Request:
        if first.refusal:
            return self._refused(first)
        if first.error:
            return self._wait(first)
        if first.report.approvals and self.needs_approving:
            return self._save(replace(self._with(first), needs="approval", sheet="", prompt=approval_prompt(both.seen)))
        tx, request = self.tx, self.request
        notice = "Real dice were corrected." if request.corrected else ""
        played = commit(tx, both, self.disclosure.told, starter=request.by or tx.actor.id, notice=notice)
        self._forget_kept()
        waiting.answered(tx, request, played.event.id)
        return played

    def _wait(self, run: Run) -> Request:
        """Save the request if it waits for someone, or if dice were rolled that a retry would roll afresh."""
        need = run.error
        if isinstance(need, NeedChoice):
            request = replace(self._with(run), needs="choice", sheet=need.choice.who, choice=need.choice)
            request.notices = [] if run.hidden(self.tx.state) else list(run.notices)
        else:
            assert isinstance(need, NeedDice)
            if not isinstance(need, SomeoneElses) and not self.shared.has_rolled:
                raise permissions.discreet(self.tx, run)
            request = replace(self._with(run), needs="dice", sheet=need.pool.who)
        request = self._save(request)
        if self.chooser.refusal:
            self.tx.keep = True
            raise self.chooser.refusal
        return request

    def _hold(self, both: Worlds, first: Run, places: list[Place]) -> Request:
        """A secret makes a difference, so nobody is prompted until the GM has said what to do."""
        tx, true = self.tx, both.true
        known = tx.state.requests.get(self.request.id)
        asks = self.needs_approving and true.error is None and true.report.approvals
        request = replace(
            self._with(true, [*first.pools, *_part_entered(first)]),
            needs="approval",
            sheet="",
            prompt=approval_prompt(true) if asks else "" if self.request.by else self.request.prompt,
            held=True,
            unannounced=tx.actor.gm and (known is None or known.unannounced),
            reveals=places,
            may_keep_secret=worlds.may_keep_secret(both),
            rolling=self.shared.by_computer,
        )
        return self._save(request)

    def _refused(self, run: Run) -> Entry:
        """What the GM has approved and the truth refuses ends there, with the secret that explains why."""
        tx, error = self.tx, permissions.discreet(self.tx, run)
        if not (self.request.held and self.disclosure.places and isinstance(error, RulewrightError)):
            raise error
        why = permissions.why_refused(tx.state, run)
        entry = self.disclosure.log(tx, story=f"{self.request.title} can't go ahead: {why}.")
        waiting.end(tx, [self.request], "dropped", why)
        return entry

    def _roll_ahead(self, seen: Run) -> Run:
        """The truth, as far as the computer's dice take it, so that the GM is asked once about all of it."""
        dice = Kept(all_rolled(self.rolled, seen.pools), self.shared.without_real_dice())
        return Run(self.tx.state, self.play, dice, KeptChoices([*seen.choices], Answers()))

    def _makes_room(self, seen: Run) -> bool:
        if seen.error or self.play.is_secret(self.tx.state):
            return False
        taken = [it.key for it in seen.report.changes if it.before is None and self.tx.state.is_secret(it.key)]
        if taken and self.disclosure.places:
            self.disclosure.log(self.tx)
        return make_room(self.tx, taken)

    def _keep_dice(self, run: Run) -> None:
        self.rolled = all_rolled(self.rolled, [it for it in run.pools if not it.entered or it in self.rolled])

    def _with(self, run: Run, more: Sequence[Pool] = ()) -> Request:
        """The request with this try's dice and choices. Going by way of a smaller pool must not get her new dice."""
        pools = list(run.pools)
        rolled = all_rolled(all_rolled(self.rolled, more), pools)
        request = replace(
            self.request, pools=pools, rolled=[] if rolled == pools else rolled, choices=list(run.choices)
        )
        return replace(request, choice=None, changed=False, held=False, unannounced=False, reveals=[], rolling=[])

    def _save(self, request: Request) -> Request:
        if self.disclosure.places:
            self.disclosure.log(self.tx)
        self._forget_kept()
        return waiting.save(self.tx, request)

    def _forget_kept(self) -> None:
        self.tx.state.put(waiting.kept_key(self.tx.state, self.play), None)


def approval_prompt(run: Run) -> str:
    return " ".join([f"Needs approval for {listed(run.report.approvals)}.", *run.report.effects().values()])


def _part_entered(run: Run) -> list[Pool]:
    """Real dice that were too few for their pool, as a smaller pool."""
    need = run.error
    if not isinstance(need, NeedDice) or not need.faces or need.pool.dice or need.pool.notation:
        return []
    return [replace(need.pool, count=len(need.faces), faces=need.faces, value=need.pool.read(need.faces))]
