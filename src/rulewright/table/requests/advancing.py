"""Runs a request as far as it can go: to its event, or to the next person that it needs."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from rulewright.common.errors import Invalid, NotAllowed, RulewrightError, TooBig
from rulewright.core.choices import Answers, KeptChoices, NeedChoice
from rulewright.core.ruleset import Ruleset
from rulewright.dice.rollers import Entered, Kept, Roller
from rulewright.dice.source import NeedDice, Pool
from rulewright.store.changes import KIND, digest_at
from rulewright.table.actions.committing import Played, approval_prompt, commit
from rulewright.table.actions.plays import Play, Run, replaying, touched
from rulewright.table.records import RULES, SHEET, Request, RequestEnding
from rulewright.table.requests import permissions, waiting
from rulewright.table.requests.sharing import SharedChoices, SharedDice, SomeoneElses
from rulewright.table.transaction import Transaction, now
from rulewright.table.visibility import secrets


def advance(
    tx: Transaction, request: Request, own: Roller, answers: Sequence[Any] = (), *, repeated: Sequence[Pool] = ()
) -> Played | Request:
    """Go on with this person's dice and answers. Her dice may begin with those of the `repeated` pools."""
    if not request.pools and not request.choices:
        repeated, made = waiting.kept_for(tx.state, Play.of(request))
        request = replace(request, pools=repeated, choices=made)
    if not tx.actor.gm:
        with permissions.discreetly(tx, Play.of(request)), suppress(NotAllowed, TooBig):
            # A mistake in her inputs is found on the sheets as she sees them, so that its error names nothing else.
            seen = Play.of(request).seen_rules(tx.state, by_gm=not request.by)
            Play.of(request).rehearse(seen, request.pools, request.choices)
        if request.secret:
            return _roll_blind(tx, request, own)
    return _Attempt(tx, request, SharedDice(tx, request, own, repeated), answers).finish()


def _roll_blind(tx: Transaction, request: Request, own: Roller) -> Played | Request:
    """A player rolls for a secret request. She is asked for one pool, as she sees her sheet, and learns no more."""
    play, first = Play.of(request), []
    seen = play.seen_rules(tx.state, by_gm=True)
    try:
        with permissions.discreetly(tx, play):
            play.run_on(seen, *replaying(request.pools, request.choices))
    except NeedDice as need:
        if isinstance(own, Entered) and tx.controls(need.pool.who):
            first = _first_pool(play, seen, request, own)
    except (NeedChoice, NotAllowed):
        pass
    title = play.title(tx.state, seen=True)
    waiting.notify(
        tx.state, tx.actor.id, RequestEnding(request.id, title, "secret", f"{title}. {waiting.ROLLED_IN_SECRET}", now())
    )
    tx.log("request", story="A secret roll is made.", secret=True)
    request = replace(request, pools=[*request.pools, *first])
    try:
        return _Attempt(tx, request, SharedDice(tx, request, own, first, blind=True), ()).finish()
    except (NotAllowed, Invalid, TooBig) as error:
        rolled = replace(request, needs="nothing")  # for her it has ended already, so only the GM hears why
        waiting.end(tx.as_gm(), [rolled], "dropped", str(error).rstrip("."))
        return request


def _first_pool(play: Play, seen: Ruleset, request: Request, own: Entered) -> list[Pool]:
    """The next pool, from her real dice. Whether they run out or go wrong after it is not for her to hear."""
    dice = Kept(request.pools, own)
    try:
        play.run_on(seen, dice, KeptChoices(request.choices, Answers()))
    except RulewrightError:
        if len(dice.pools) <= len(request.pools) or dice.pools[len(request.pools)].unfinished:
            raise
    return dice.pools[len(request.pools) :][:1]


class _Attempt:
    def __init__(self, tx: Transaction, request: Request, shared: SharedDice, answers: Sequence[Any]) -> None:
        self.tx, self.request, self.play, self.shared = tx, request, Play.of(request), shared
        self.dice = Kept(_all_rolled(request.rolled, request.pools), shared)
        self.chooser = SharedChoices(tx, request, answers, shared)
        self.choices = KeptChoices(request.choices, self.chooser)

    def finish(self) -> Played | Request:
        tx, request = self.tx, self.request
        with permissions.discreetly(tx, self.play):
            try:
                ran = self.play.run(tx.state, self.dice, self.choices)
            except RulewrightError as error:
                return self._stopped(error)
        report = ran[1]
        if not tx.actor.gm:
            permissions.check_changes(tx, report)
            if report.approvals and request.by:
                return self._await_approval(ran)
        played = commit(tx, self.play, ran, starter=request.by or tx.actor.id)
        self._forget_kept()
        waiting.answered(tx, request, played.event.id)
        if any(change.after is None for change in report.changes):
            waiting.tidy(tx)
        return played

    def _stopped(self, error: RulewrightError) -> Request:
        """Save the request if it waits for someone, or if dice were rolled that a retry would roll afresh."""
        tx, state, pools = self.tx, self.tx.state, list(self.dice.pools)
        made = list(getattr(error, "made", ()))
        waits = isinstance(error, NeedChoice | SomeoneElses) or (isinstance(error, NeedDice) and self.shared.has_rolled)
        if (waits or not tx.actor.gm) and self._owes_to_a_secret(error):
            self._reveal(pools, made)
        if not waits:
            if isinstance(error, NeedDice) and not all(tx.controls(id) or not state.is_hidden(id) for id in self.named):
                error.notices = ()
            raise error
        request = replace(self._with(pools), choices=made, choice=None, read=[], digest="")
        if isinstance(error, NeedChoice):
            read = sorted({*touched(state, self.play.trace(state, pools, made)), (RULES, KIND)})
            request = replace(request, needs="choice", sheet=error.choice.who, choice=error.choice)
            request = replace(request, read=read, digest=digest_at(state.get, read))
        elif isinstance(error, NeedDice):
            request = replace(request, needs="dice", sheet=error.pool.who)
        self._forget_kept()
        waiting.save(tx, request)
        if self.chooser.refusal:
            tx.keep = True
            raise self.chooser.refusal
        return request

    def _await_approval(self, ran: Run) -> Request:
        """Asking reveals nothing, unless it is a secret that makes her ask."""
        pools, made, report = list(ran[1].pools), list(ran[1].choices), ran[1]
        if self.tx.state.secret_fields:
            seen = self._as_seen()
            if isinstance(seen, RulewrightError) or not seen[1].approvals:
                self._reveal(pools, made)
                seen = self._as_seen()
            report = report if isinstance(seen, RulewrightError) else seen[1]
        request = replace(self._with(pools), choices=made, choice=None, needs="approval", sheet="")
        self._forget_kept()
        return waiting.save(self.tx, replace(request, prompt=approval_prompt(report)))

    def _with(self, pools: list[Pool]) -> Request:
        """The request with this try's dice. Going by way of a smaller pool must not get her new ones."""
        rolled = _all_rolled(_all_rolled(self.request.rolled, self.request.pools), pools)
        return replace(self.request, pools=pools, rolled=[] if rolled == pools else rolled)

    @property
    def named(self) -> list[str]:
        return self.play.sheets(self.tx.state)

    def _owes_to_a_secret(self, error: RulewrightError) -> bool:
        """Whether the action would have stopped in any other way, were the sheets as players see them."""
        if self.play.is_secret(self.tx.state) or not self.tx.state.secret_fields:
            return False
        seen = self._as_seen()
        return not isinstance(seen, RulewrightError) or _how_it_stopped(seen) != _how_it_stopped(error)

    def _as_seen(self) -> Run | RulewrightError:
        """The same try, with the same dice and answers, on the records as players see them."""
        refusal = self.chooser.refusal
        kept = [pool for pool in self.dice.pools if not pool.entered or pool in self.request.pools]
        try:
            rules = self.play.seen_rules(self.tx.state, by_gm=not self.request.by)
            return self.play.run_on(rules, Kept(kept, self.shared), self.choices)
        except RulewrightError as error:
            return error
        finally:
            self.chooser.refusal = refusal

    def _reveal(self, pools: Sequence[Pool], made: Sequence[Any]) -> None:
        state = self.tx.state
        places = secrets.among(state, self.play.exposes(state, self.play.trace(state, pools, made), pools))
        keys = [SHEET + id for id in self.named]  # a sheet's own check may refuse it, after the rule has run
        secrets.come_out(self.tx, places or [(key, name) for key in keys for name in state.secret_fields.get(key, ())])

    def _forget_kept(self) -> None:
        self.tx.state.put(waiting.kept_key(self.tx.state, self.play), None)


def _all_rolled(earlier: Sequence[Pool], later: Sequence[Pool]) -> list[Pool]:
    """The dice of two tries: each pool at its largest, and then those that only the earlier try reached."""
    unused, found = list(earlier), []
    for pool in later:
        same = (at for at, old in enumerate(unused) if _roll_of(old) == _roll_of(pool))
        old = pool if (at := next(same, None)) is None else unused.pop(at)
        found.append(old if old.count > pool.count else pool)
    return found + unused


def _roll_of(pool: Pool) -> tuple[Any, ...]:
    return pool.who, pool.purpose, pool.sides


def _how_it_stopped(error: RulewrightError) -> tuple[Any, ...]:
    return error.to_json(), getattr(error, "pools", ()), getattr(error, "made", ())
