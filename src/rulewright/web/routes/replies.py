"""JSON in and out, and how each kind of failure is answered."""

from collections.abc import Mapping
from html import escape
from typing import Any, TypeVar
from urllib.parse import quote

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response

from rulewright import protocol
from rulewright.common.errors import Forbidden, RulewrightError, StorageError
from rulewright.core.schema.hints import describe

MAX_BODY = protocol.MAX_REQUEST_BYTES

T = TypeVar("T")

_STATUS = {"invalid": 400, "not_allowed": 409, "storage": 424}
_CODES = {401: "unauthorized", 403: "not_allowed", 413: "too_big", 429: "too_big", 500: "internal"}
_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Rulewright</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<main><h1>Rulewright</h1><p>{}</p><p><a href="/">Back to the table</a></p></main></html>"""


async def read_body(request: Request, limit: int = MAX_BODY, message: str = "") -> bytes:
    """A request's body, refused as soon as it is known to be too long."""
    too_long = HTTPException(413, message or f"The request is over {limit // 1000:,} kB. Send less at a time.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_long
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_long
    return bytes(body)


async def read_form(request: Request, form: type[T], limit: int = MAX_BODY) -> T:
    """A JSON body as a struct, checked as sheets are."""
    checked: T = describe(form).read(protocol.decode(await read_body(request, limit)))
    return checked


def json_reply(data: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(protocol.encode(data), status, headers, "application/json")


def download(content: str | bytes, name: str, media_type: str) -> Response:
    disposition = f"attachment; filename*=UTF-8''{quote(name, safe='')}"
    return Response(content, headers={"Content-Disposition": disposition}, media_type=media_type)


def refusal(request: Request, status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    """A failure of HTTP itself, in the protocol's shape."""
    return _failure(request, status, {"error": {"code": _CODES.get(status, "invalid"), "message": message}}, headers)


def rule_error(request: Request, error: Exception) -> Response:
    assert isinstance(error, RulewrightError)
    status = 403 if isinstance(error, Forbidden) else _STATUS.get(error.code, 422)
    if "errors-in-body" in request.headers.get("prefer", ""):
        status = 200
    told = error.to_json()
    if isinstance(error, StorageError):
        told["message"] = request.app.state.host.without_paths(told["message"])
    return _failure(request, status, getattr(request.state, "echo", {}) | {"error": told})


def _http_error(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    return refusal(request, error.status_code, error.detail, error.headers)


def _gone(request: Request, error: Exception) -> Response:
    return refusal(request, 400, "The request was cut short.")


def _bug(request: Request, error: Exception) -> Response:
    return refusal(request, 500, "Something went wrong in the server. Its terminal has the details.")


def _failure(
    request: Request, status: int, reply: dict[str, Any], headers: Mapping[str, str] | None = None
) -> Response:
    if "text/html" in request.headers.get("accept", "") and request.method == "GET":
        return HTMLResponse(_PAGE.format(escape(reply["error"]["message"])), status, headers)
    return json_reply(reply, status, headers)


ERROR_HANDLERS = {RulewrightError: rule_error, HTTPException: _http_error, ClientDisconnect: _gone, Exception: _bug}
