"""Requests and replies as bytes."""

from typing import Any

import msgspec

from rulewright.common.errors import Invalid, TooBig

MAX_REQUEST_BYTES = 4_000_000
MAX_NESTING = 32


def decode(data: bytes | str) -> dict[str, Any]:
    """A request from its JSON."""
    if len(data) > MAX_REQUEST_BYTES:
        raise TooBig(f"A request is at most {MAX_REQUEST_BYTES:,} bytes. Send it in smaller parts.")
    try:
        request = msgspec.json.decode((data.encode() if isinstance(data, str) else data).removeprefix(b"\xef\xbb\xbf"))
    except RecursionError:
        raise _too_deep() from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Invalid(f"The request is not JSON in UTF-8: {error}.") from None
    if not isinstance(request, dict):
        raise Invalid('A request is a JSON object, such as {"op": "show"}.')
    level: list[Any] = [request]
    for _ in range(MAX_NESTING):
        inside = (item for each in level for item in (each.values() if isinstance(each, dict) else each))
        level = [item for item in inside if isinstance(item, dict | list)]
    if level:
        raise _too_deep()
    return request


def encode(reply: Any) -> bytes:
    """A reply as one line of JSON, without its newline. Breaks that only some readers see are escaped too."""
    data = msgspec.json.encode(reply)
    for char in "" if data.isascii() else "\x85\u2028\u2029":
        data = data.replace(char.encode(), b"\\u%04x" % ord(char))
    return data


def _too_deep() -> TooBig:
    return TooBig(f"A request nests at most {MAX_NESTING} deep. Flatten it.")
