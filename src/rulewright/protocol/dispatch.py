"""Sends each request to its operation."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

from rulewright.catalog import RulesChoice, load_variants
from rulewright.catalog.games import games, variant_files
from rulewright.common.errors import Forbidden, Invalid, RulewrightError
from rulewright.common.words import hint, quoted
from rulewright.core.fields import Text, read_at
from rulewright.core.records import Records
from rulewright.protocol import in_campaign, stateless
from rulewright.protocol.operations import Reply
from rulewright.protocol.wire import decode, encode
from rulewright.table import GM, Actor, Campaign, View
from rulewright.table.state import decoded
from rulewright.table.transaction import digest

QUESTIONS = ("odds", "compare", "sweep")

_KEY = Text(low=1, high=200, nullable=True)


class Job(Struct):
    """A question of odds, cut loose from its campaign so that it can be pickled and run in another process."""

    op: str
    request: dict[str, Any]
    files: bool
    choice: RulesChoice | None = None
    records: dict[str, Any] = {}
    variants: dict[str, Path] = {}

    def __call__(self, progress: Callable[..., None] | None = None) -> Reply:
        from rulewright.protocol import odds

        for name, file in self.variants.items():
            if name not in games():
                load_variants(file)
        rules = self.choice and self.choice.make()
        campaign = rules and rules.using(records=Records(decoded(rules, self.records)))
        reply: Reply = getattr(odds, self.op)(self.request, campaign, files=self.files, progress=progress)
        return reply


def answer(
    request: Mapping[str, Any],
    campaign: Campaign | None = None,
    actor: Actor = GM,
    *,
    files: bool = True,
    progress: Callable[..., None] | None = None,
) -> Reply:
    """Answer a request, or raise a `RulewrightError`. With `files` false, no request can name a path."""
    if job := question(request, campaign, actor, files=files):
        return _echo(request) | job(progress)
    op, fields = request.get("op"), _fields(request)
    known = stateless.OPERATIONS if campaign is None else in_campaign.OPERATIONS
    if not isinstance(op, str) or op not in known:
        if isinstance(op, str) and op in in_campaign.OPERATIONS:
            raise Invalid(f"{op} needs a campaign. Start with: rulewright -c FILE batch")
        raise Invalid(f"op can't be {quoted(op)}. {hint(op, [*known, *QUESTIONS])}")
    if campaign is None:
        return _echo(request) | known[op](files, fields)
    key = read_at("key", _KEY, fields.pop("key", None))
    with campaign.session(actor, write=known[op].writes) as session:
        session.key, session.files = key, files
        if key is None or not known[op].writes:
            return _echo(request) | known[op](session, fields)
        asked = digest([op, fields])
        first, reply = session.store.reply(actor.id, key) or (asked, None)
        if first != asked:
            raise Invalid(f"The key {quoted(key)} was used for a different request. Give each request its own.")
        if reply is None:
            reply = known[op](session, fields)
            session.store.keep_reply(actor.id, key, asked, reply)
        return _echo(request) | reply


def question(
    request: Mapping[str, Any], campaign: Campaign | None = None, actor: Actor = GM, *, files: bool = False
) -> Job | None:
    """The job for a question of odds, on only what the asker may see. None for any other request."""
    op, fields = request.get("op"), _fields(request)
    if op not in QUESTIONS:
        return None
    if campaign is None or "notation" in fields:
        return Job(op, fields, files, variants=dict(variant_files))
    view = campaign.view(actor)
    if not actor.gm:
        _check_players_question(view, op, fields)
    records = {key: record.to_json() for key, record in view.rules.records.held.items()}
    return Job(op, fields, files, view.choice, records, dict(variant_files))


def reply_to(line: bytes | str, campaign: Campaign | None = None) -> bytes:
    """The GM's request as JSON in, and its reply or error as JSON out."""
    request: Mapping[str, Any] = {}
    try:
        request = decode(line)
        return encode(answer(request, campaign))
    except RulewrightError as error:
        return encode(_echo(request) | {"error": error.to_json()})
    except Exception as error:  # a fault in a rule, ours or a plugin's, must not end a whole run
        message = f"A fault in the rules or in Rulewright stopped this, and nothing changed: {error!r}"
        return encode(_echo(request) | {"error": {"code": "internal", "message": message}})


def _check_players_question(view: View, op: str, fields: Mapping[str, Any]) -> None:
    """The GM's actions could read the bestiary, and other rules could tell the campaign's options."""
    steps = fields.get("steps")
    names = [step.get("action") for step in steps if isinstance(step, dict)] if isinstance(steps, list) else []
    if not view.settings.odds:
        raise Forbidden("The GM has turned odds off at this table.")
    if op != "odds" or any(action.gm and name in names for name, action in view.rules.actions().items()):
        raise Forbidden("Only the GM can ask that.")


def _fields(request: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in request.items() if name not in ("op", "id")}


def _echo(request: Mapping[str, Any]) -> Reply:
    return {"id": request["id"]} if "id" in request else {}
