"""Sends each request to its operation."""

from collections.abc import Callable, Mapping
from typing import Any

from rulewright.common.errors import Invalid, RulewrightError
from rulewright.common.words import hint, quoted
from rulewright.core.schema.fields import read_all
from rulewright.protocol import in_campaign, stateless
from rulewright.protocol.operations import COMMON, Reply
from rulewright.protocol.replies import once
from rulewright.protocol.wire import decode, encode
from rulewright.table import GM, Actor, Campaign

QUESTIONS = ("odds", "compare", "sweep", "seek", "outlook")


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
    common = read_all(COMMON, {name: fields.pop(name) for name in COMMON if name in fields})
    with campaign.session(actor, write=known[op].writes) as session:
        session.key, session.brief, session.files = common.get("key"), common.get("brief", False), files
        if session.key is None or not known[op].writes:
            return _echo(request) | known[op](session, fields)
        return _echo(request) | once(session, session.key, [op, fields], lambda: known[op](session, fields))


def question(
    request: Mapping[str, Any], campaign: Campaign | None = None, actor: Actor = GM, *, files: bool = False
) -> Callable[..., Reply] | None:
    """The job for a question of odds, on only what the asker may see. None for any other request."""
    op, fields = request.get("op"), _fields(request)
    if op not in QUESTIONS:
        return None
    from rulewright.protocol import odds, outlook  # no other request needs the odds engine, which is slow to load

    view = None if campaign is None else campaign.view(actor)
    return outlook.job(fields, view) if op == "outlook" else odds.job(op, fields, view, files=files)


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


def _fields(request: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in request.items() if name not in ("op", "id")}


def _echo(request: Mapping[str, Any]) -> Reply:
    return {"id": request["id"]} if "id" in request else {}
