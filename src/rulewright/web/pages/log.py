"""The log and the waiting requests, as a page shows them."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec import Struct

from rulewright.common.words import counted
from rulewright.dice.source import Pool
from rulewright.table import GM, SeenEvent, SeenRequest, View

MAX_DICE_DRAWN = 24
MAX_POOLS_DRAWN = 12
TIME_TO_READ = timedelta(seconds=20)


class DrawnPool(Struct):
    pool: Pool
    dice: Sequence[tuple[int, bool]]
    """Each face, and whether it counted. A big pool, or one known only by its result, has none."""
    label: str
    """Enough to tell it from the event's other dice."""

    @property
    def summary(self) -> str:
        pool = self.pool
        value = counted(pool.value, "success", "successes") if pool.reading == "successes" else pool.value
        return f"{pool.count}d{pool.sides}: {value}"


class LogItem(Struct):
    event: SeenEvent
    told: str
    """The narration without its effects, which are drawn apart."""
    pools: Sequence[DrawnPool]

    @property
    def aside(self) -> bool:
        """It is about the table rather than the story, and needs no heading."""
        return self.event.kind not in ("play", "roll", "note")

    @property
    def heading(self) -> str:
        return self.event.title or ("" if self.aside and self.event.by == GM.name else self.event.by)

    @property
    def result(self) -> str:
        """The outcome in a word. Where two sides roll, one's success is the other's failure, so there is none."""
        result = self.event.outcome.get("result")
        return result if isinstance(result, str) and len({pool.who for pool in self.event.pools}) < 2 else ""


def item(event: SeenEvent) -> LogItem:
    told = event.narration
    for effect in event.effects:
        told = "".join(part.rstrip() for part in told.rsplit(effect, 1))
    told = "" if told.strip() == f"{event.title}." else told.strip()
    return LogItem(
        event, told, [DrawnPool(pool, _dice(pool), _label(pool, event)) for pool in event.pools[:MAX_POOLS_DRAWN]]
    )


def items(events: Sequence[SeenEvent]) -> list[LogItem]:
    """The newest first."""
    return [item(event) for event in reversed(events)]


def docked(recent: Sequence[LogItem]) -> list[LogItem]:
    """The newest item. The reader's own recent roll stays beside it, or others' rolls would push it out unread."""
    own = next((each for each in recent if each.event.mine), None)
    if own is None or own is recent[0] or not own.event.pools or own.event.undone or own.event.amended:
        return list(recent[:1])
    since = datetime.fromisoformat(recent[0].event.at) - datetime.fromisoformat(own.event.at)
    return [own, recent[0]] if since <= TIME_TO_READ else [recent[0]]


def request_groups(view: View) -> list[list[SeenRequest]]:
    """For the GM, the requests that she made together, with who has rolled. For a player, each one still waiting."""
    groups: dict[str, list[SeenRequest]] = {}
    for request in view.requests:
        if view.actor.gm or request.needs != "nothing":
            groups.setdefault(request.group if view.actor.gm else request.id, []).append(request)
    return list(groups.values())


def _dice(pool: Pool) -> list[tuple[int, bool]]:
    faces = pool.faces if len(pool.faces) <= MAX_DICE_DRAWN else ()
    if pool.reading in ("highest", "lowest") and faces:
        kept = faces.index(pool.read(faces))
        return [(face, index == kept) for index, face in enumerate(faces)]
    return [(face, pool.reading == "total" or face >= pool.at_least) for face in faces]


def _label(pool: Pool, event: SeenEvent) -> str:
    if len(event.pools) == 1:
        return ""
    if all(other.who == pool.who for other in event.pools if other.purpose == pool.purpose):
        return pool.purpose
    return pool.name if pool.purpose == event.pools[0].purpose else pool.label
