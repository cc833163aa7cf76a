"""The log as Markdown: the GM's version, or one that is safe to post for the players."""

import re
from collections.abc import Iterator
from itertools import groupby

from rulewright.common.words import listed
from rulewright.core.run.outcomes import in_words
from rulewright.dice.source import Pool
from rulewright.table import GM, Actor, Campaign, SeenEvent, View

_ANY_PLAYER = Actor("any player", "")
"""She has no sheet of her own, so she sees only what they all do."""
_PAGE = 1_000

_MARKUP = re.compile(r"[\\`*_\[\]#|~${}@]|^[-+=]|:(?=//)|(?<=www)\.", re.IGNORECASE)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def export_log(campaign: Campaign, *, players: bool = False) -> bytes:
    """The story so far, by day. The players' version has no secret event, GM's note or hidden number."""
    view = campaign.view(_ANY_PLAYER if players else GM)
    whose = "The players' log." if players else "The GM's log, with her secrets."
    lines = [f"# {_text(' '.join(view.title.split()))}", "", f"{whose} Times are UTC."]
    for day, events in groupby(_events(view), key=lambda event: event.at[:10]):
        lines += ["", f"## {_text(day)}", "", *map(_item, events)]
    for heading, items in _out_of_play(view).items():
        lines += ["", f"## {heading}", "", *items] if items else []
    return ("\n".join(lines) + "\n").encode()


def _out_of_play(view: View) -> dict[str, list[str]]:
    """By heading. Of all this, the players' version has only the handouts that everyone has."""
    handouts = (_titled(it.title, it.text, "With a picture." if it.picture else "") for it in view.handouts)
    sets = view.out_of_play.prepared.items()
    return {
        "Handouts": list(handouts),
        "Prepared": [
            _titled(name, listed(it["name"] for it in kept.sheets.values()), kept.notes) for name, kept in sets
        ],
        "Offstage": [_titled(sheet.name, sheet.notes) for sheet in view.out_of_play.offstage.values()],
    }


def _titled(title: str, *texts: str) -> str:
    lines = (_text(line) for text in texts for line in text.splitlines() if line.strip())
    return "- " + "  \n  ".join([f"**{_text(title)}**", *lines])


def _events(view: View) -> Iterator[SeenEvent]:
    after = 0
    while page := view.events(after, _PAGE, before=view.last_event_id + 1):
        yield from page
        after = page[-1].id


def _item(event: SeenEvent) -> str:
    flags = {"secret": event.secret, "undone": event.undone, "amended": event.amended, "real dice": event.entered}
    marks = ", ".join(flag for flag, applies in flags.items() if applies)
    heading = " · ".join(filter(None, [event.at[11:16], event.by, event.title]))
    lines = [f"**{event.id}** · {_text(heading)}{f' *({marks})*' if marks else ''}"]
    lines += [_text(line) for line in event.narration.splitlines() if line.strip()]
    if event.pools:
        several = len({pool.name for pool in event.pools}) > 1
        lines.append(_text(f"Dice: {'; '.join(_dice(pool, several) for pool in event.pools)}"))
    lines += [_text(f"{choice.label} {in_words(choice.answer)}") for choice in event.choices]
    return "- " + "  \n  ".join(lines)


def _dice(pool: Pool, named: bool) -> str:
    return f"{pool.purpose} {pool.told}" + (f" ({pool.name})" if named and pool.name else "")


def _text(line: str) -> str:
    """One line of anyone's words, which no Markdown reader will take for markup, a link or HTML."""
    escaped = _MARKUP.sub(r"\\\g<0>", _UNPRINTABLE.sub(" ", line).strip()).translate(_ENTITIES)
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", escaped)
