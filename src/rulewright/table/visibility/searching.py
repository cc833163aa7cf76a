"""Searching the log. What counts is an event's words as the searcher sees them, so a search can't find a secret."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from msgspec import json

from rulewright.table.visibility.seen_events import SeenEvent

_TOLD_FROM_OTHERS = ('"targets":', '"revealed":')
_ADDED_IN_TELLING = "nothing changes"


def found(events: Iterable[SeenEvent], text: str, limit: int, most_bytes: float) -> list[SeenEvent]:
    """The first so many that contain the text, in any case."""
    wanted = _folded(text)
    matching: list[SeenEvent] = []
    for event in events:
        if len(matching) >= limit or most_bytes < 0:
            break
        if wanted in _folded(event.narration):
            matching.append(event)
            most_bytes -= len(json.encode(event))
    return matching


def sieve_for(text: str) -> Callable[[str], bool]:
    """A quick test of an event's stored JSON, which every event that has the text passes."""
    words = [word for word in re.findall(r"\w+", _folded(text)) if word not in _ADDED_IN_TELLING]

    def may_have_it(stored: str) -> bool:
        stored = stored.lower() if stored.isascii() else _folded(stored)
        return all(word in stored for word in words) or any(mark in stored for mark in _TOLD_FROM_OTHERS)

    return may_have_it


def _folded(text: str) -> str:
    """A phone curls its quotes, and a keyboard doesn't."""
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("“", '"').replace("”", '"')
