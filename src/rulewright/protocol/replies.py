"""What a request that writes to a campaign gets back, the first time and when it is sent again."""

from collections.abc import Callable
from typing import Any

from rulewright.common.plain_data import as_json
from rulewright.protocol.operation import Reply
from rulewright.store import Entry
from rulewright.table import Session
from rulewright.table.records import Request
from rulewright.table.requests.waiting import ROLLED_IN_SECRET


def result(session: Session, done: Entry | Request | None = None) -> Reply:
    """The sheets as they now are, with the event that was logged or the request that waits."""
    view = session.view()
    reply: Reply = {} if session.brief else {"sheets": view.shown_sheets()}
    if done is None:
        return reply
    if (done.secret and not view.actor.gm) if isinstance(done, Request) else not view.gets(done):
        return reply | {"outcome": {}, "narration": ROLLED_IN_SECRET}
    if isinstance(done, Request):
        return reply | {"waiting": as_json(view.request(done))}
    event = as_json(view.event(done))
    return {"outcome": event["outcome"], **reply, "narration": event["narration"], "event": event}


def once(session: Session, key: str, request: Any, answer: Callable[[], Reply]) -> Reply:
    """Answer a request, or give its first reply again. Its sheets aren't stored: the log can say how they stood."""
    replies = session.store.replies
    reply: Reply | None = replies.find(session.actor.id, key, request)
    if reply is None:
        reply = answer()
        if "plan" in reply:  # nothing has happened yet
            return reply
        stored = reply | {"sheets": session.store.last_id()} if "sheets" in reply else reply
        replies.keep(session.actor.id, key, request, stored)
    elif isinstance(reply.get("sheets"), int):
        reply["sheets"] = session.view(after=reply["sheets"]).shown_sheets()
    return reply
