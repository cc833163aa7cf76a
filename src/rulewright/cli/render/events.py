"""Prints what happened: an event's narration, with its dice and choices beneath."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import msgspec

from rulewright.cli.render.output import say
from rulewright.common.words import counted, listed
from rulewright.core.run.choices import Choice
from rulewright.core.run.outcomes import in_words
from rulewright.dice.source import Pool

Event = Mapping[str, Any]

MOST_POOLS = 12
_MOST_OPTIONS = 60
NEEDS = {"choice": "a choice", "dice": "dice", "approval": "your approval"}
"""What a request can be waiting for."""


def print_story(reply: Mapping[str, Any]) -> None:
    """Print a protocol reply for a person."""
    event = reply.get("event") or {}
    say(reply["narration"] + (" [secret]" if event.get("secret") else ""), highlight=True)
    _print_rolls(event, "  ")


def print_event(event: Event, *, err: bool = False) -> None:
    """Print an event as the log lists it, with its number and time."""
    marks = {word: event[word] for word in ("secret", "undone", "amended")}
    marks |= {"real dice": event["entered"], f"by {event['by']}": not event["mine"]}
    tags = ", ".join(mark for mark, applies in marks.items() if applies)
    words = (
        (f"{event['title'] or 'Note'}: " if event["kind"] == "note" else "")
        + event["narration"]
        + (f" [{tags}]" if tags else "")
    )
    stamp = f"{event['id']:4}  {local_time(event):%H:%M}  "
    if err or event["undone"] or event["amended"]:
        say(words, "" if err else "dim", err=err, lead=stamp)
    else:
        say(words, lead=stamp, highlight=True)
        _print_rolls(event, " " * (len(stamp) + 2))


def options_in_words(options: Sequence[object]) -> str:
    words = [in_words(each) for each in options]
    return listed(words if len(words) <= _MOST_OPTIONS else [*words[: _MOST_OPTIONS - 2], "…", words[-1]], "or")


def local_time(event: Event) -> datetime:
    return datetime.fromisoformat(event["at"]).astimezone()


def print_dice(pools: Sequence[Any], lead: str, *, err: bool = False) -> None:
    """A line for each pool, with the faces that didn't count in brackets."""
    for pool in msgspec.convert(pools[:MOST_POOLS], list[Pool]):
        say(f"{pool.label}: {pool.told}", "dim", lead=lead, err=err)
    if len(pools) > MOST_POOLS:
        say(f"… and {counted(len(pools) - MOST_POOLS, 'more roll')}.", "dim", lead=lead, err=err)


def _print_rolls(event: Event, lead: str) -> None:
    if event.get("action"):  # a free roll's narration is its dice
        print_dice(event["pools"], lead)
    for choice in msgspec.convert(event.get("choices", [])[:MOST_POOLS], list[Choice]):
        say(f"{choice.label} {in_words(choice.answer)}", "dim", lead=lead)
