"""Sends each request to its operation."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from rulewright.common.errors import Invalid, RulewrightError
from rulewright.common.words import hint, quoted
from rulewright.core.schema.fields import read_all
from rulewright.protocol.operation import Job, Operation, Reply
from rulewright.protocol.operations import IN_A_CAMPAIGN, WITH_NO_CAMPAIGN, operation_named
from rulewright.protocol.parameters import COMMON
from rulewright.protocol.replies import once
from rulewright.protocol.wire import decode, encode
from rulewright.table import GM, Actor, Campaign


def answer(
    request: Mapping[str, Any],
    campaign: Campaign | None = None,
    actor: Actor = GM,
    *,
    files: bool = True,
    progress: Callable[..., None] | None = None,
) -> Reply:
    """Answer a request, or raise a `RulewrightError`. With `files` false, no request can name a path."""
    if job := job_for(request, campaign, actor, files=files):
        return _echo(request) | job(progress)
    operation, fields = _operation(request, campaign), _fields(request)
    if campaign is None:
        return _echo(request) | dict(operation(fields, files))
    common = read_all(COMMON, {name: fields.pop(name) for name in COMMON if name in fields})
    if operation.unlocked:
        return _echo(request) | dict(operation(fields, campaign, actor, files))
    with campaign.session(actor, write=operation.writes) as session:
        session.key, session.brief, session.files = common.get("key"), common.get("brief", False), files
        reply: Callable[[], Reply] = partial(operation, fields, session)
        if session.key is None or not operation.writes:
            return _echo(request) | reply()
        return _echo(request) | once(session, session.key, [operation.name, fields], reply)


def job_for(
    request: Mapping[str, Any], campaign: Campaign | None = None, actor: Actor = GM, *, files: bool = False
) -> Job | None:
    """A slow request as work that needs the campaign no longer. None for any other request."""
    operation = _operation(request, campaign)
    view = campaign.view(actor) if campaign is not None and operation.slow else None
    return operation(_fields(request), view, files) if operation.slow else None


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


def _operation(request: Mapping[str, Any], campaign: Campaign | None) -> Operation:
    op, known = request.get("op"), WITH_NO_CAMPAIGN if campaign is None else IN_A_CAMPAIGN
    if isinstance(op, str) and op in known:
        return operation_named(op, campaign is not None)
    if isinstance(op, str) and op in IN_A_CAMPAIGN:
        raise Invalid(f"{op} needs a campaign. Start with: rulewright -c FILE batch")
    raise Invalid(f"op can't be {quoted(op)}. {hint(op, known)}")


def _fields(request: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in request.items() if name not in ("op", "id")}


def _echo(request: Mapping[str, Any]) -> Reply:
    return {"id": request["id"]} if "id" in request else {}
