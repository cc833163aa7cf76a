"""JSON requests in, replies out: one set of operations for scripts, the terminal and the web."""

from rulewright.protocol.dispatch import answer, job_for, reply_to
from rulewright.protocol.wire import MAX_REQUEST_BYTES, decode, encode

__all__ = ["MAX_REQUEST_BYTES", "answer", "decode", "encode", "job_for", "reply_to"]
