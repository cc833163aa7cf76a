"""The GM's word on a request: one that a rule wants approved, or one that a secret makes a difference to."""

from msgspec.structs import replace

from rulewright.common.errors import NotAllowed
from rulewright.dice.rollers import Random
from rulewright.store import Entry
from rulewright.table.actions.plays import Play
from rulewright.table.actions.runs import Run
from rulewright.table.records import REQUEST, Request
from rulewright.table.requests import asking, rolls, waiting
from rulewright.table.requests.advancing import Attempt
from rulewright.table.requests.sharing import SharedDice
from rulewright.table.transaction import Transaction
from rulewright.table.visibility.secrets import Disclosure


def approve(tx: Transaction, id: str, *, secret: bool = False) -> Entry | Request:
    """Let it go on, against the sheets as they are now. The secrets that it needs come out, unless it goes `secret`."""
    tx.gm_only("approve")
    request = waiting.find(tx.state, id)
    if request.needs != "approval":
        raise NotAllowed(f"That request needs {'a choice' if request.choice else 'dice'}, not approval.")
    if secret and not request.secret:
        request = _made_secret(tx, request)
    if not request.action:
        return rolls.go_on(tx, request)
    if request.area is not None and request.asked is not None:
        return _ask_after_all(tx, request)
    attempt = Attempt(tx, request, SharedDice(tx, request, Random(), rolling=request.rolling if request.held else None))
    attempt.disclosure.reveal(request.reveals)
    return attempt.finish()


def _ask_after_all(tx: Transaction, request: Request) -> Entry | Request:
    """Each of those in an area gets a request of their own."""
    disclosure, play = Disclosure(tx.state), Play.of(request)
    disclosure.reveal(request.reveals)
    refusal = Run.again(tx.state, play, (), (), seen=False).refusal
    entry = disclosure.log(tx) if disclosure.places else None
    tx.state.put(REQUEST + request.id, None)
    tx.log("request", story="A request is answered.", secret=True)
    return entry if entry and refusal else asking.ask(tx, play, request.prompt)[0]


def _made_secret(tx: Transaction, request: Request) -> Request:
    """Whoever was waiting hears only that the rest is not for her to see."""
    if request.held and not request.may_keep_secret:
        raise NotAllowed(f"{request.title} can't be kept secret. Reveal what it needs, or refuse it.")
    state, audience = tx.state, waiting.audience(tx.state, request)
    waiting.ends_in_secret(state, request, audience, waiting.KEPT_SECRET)
    request = replace(request, secret=True, reveals=[])
    state.put(REQUEST + request.id, request)
    tx.log("request", story="A request is answered.", secret=not audience)
    return request
