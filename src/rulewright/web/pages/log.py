"""The log's events and their dice, as a page shows them."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from msgspec import Struct

from rulewright.common.words import listed, titled
from rulewright.core.described import find_action
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import Word
from rulewright.dice.pool import Pool, ShownDie
from rulewright.table import GM, SeenEvent
from rulewright.table.records import RequestEnding

MAX_DICE_DRAWN = 24
MAX_POOLS_DRAWN = 12
TIME_TO_READ = timedelta(seconds=20)


class DrawnPool(Struct):
    dice: Sequence[ShownDie]
    """A big pool, or one known only by its result, has none."""
    summary: str
    """What the dice came to, where they are not drawn, are overruled or could be misread."""
    label: str
    """Enough to tell it from the event's other dice."""


class LogItem(Struct):
    """One event. The properties are worked out only if it has not been drawn before."""

    event: SeenEvent
    result: str
    """The outcome in a word or two."""

    @property
    def told(self) -> str:
        """The narration without its effects, which are drawn apart."""
        told = self.event.narration
        for effect in self.event.effects:
            told = "".join(part.rstrip() for part in told.rsplit(effect, 1))
        return "" if told.strip() == f"{self.event.title}." else told.strip()

    @property
    def pools(self) -> list[DrawnPool]:
        return drawn_pools(self.event.pools)

    @property
    def day(self) -> str:
        """By the clock of the computer that serves the table."""
        when = datetime.fromisoformat(self.event.at).astimezone()
        return f"{when:%A} {when.day} {when:%B %Y}"

    @property
    def aside(self) -> bool:
        """It is about the table rather than the story, and needs no heading."""
        return self.event.kind not in ("play", "roll", "note")

    @property
    def heading(self) -> str:
        event = self.event
        if event.kind == "note":  # a whisper's title is drawn beside who said it
            return event.by
        needless = self.aside and (event.by == GM.name or event.narration.startswith(event.by))
        return event.title or ("" if needless else event.by)


def item(event: SeenEvent, rules: Ruleset) -> LogItem:
    result = event.outcome.get("result")
    # Where two sides roll, one's success is the other's failure, so neither is shown.
    if not isinstance(result, str) or len({pool.who for pool in event.pools if pool.who}) > 1:
        return LogItem(event, "")
    action = find_action(rules, event.action)
    field = action.outcome.get("result") if action else None
    return LogItem(event, field.label_of(result) if isinstance(field, Word) else titled(result))


def items(events: Sequence[SeenEvent], rules: Ruleset) -> list[LogItem]:
    """The newest first."""
    return [item(event, rules) for event in reversed(events)]


def with_endings(recent: Sequence[LogItem], endings: Sequence[RequestEnding]) -> list[LogItem | RequestEnding]:
    """The requests that ended with no event to show for it, each in its place among the events."""
    if not endings:
        return list(recent)
    since = recent[-1].event.at if recent else ""
    told = [each for each in reversed(endings) if each.at >= since]
    # Times are whole seconds. Within one, a dropped request comes before the event that dropped it.
    dropped, others = ([each for each in told if (each.how == "dropped") == it] for it in (True, False))
    return sorted([*others, *recent, *dropped], key=_time, reverse=True)


def docked(recent: Sequence[LogItem | RequestEnding], own_event: int | None) -> list[LogItem | RequestEnding]:
    """The newest item. The reader's own recent roll stays beside it, or others' rolls would push it out unread."""
    newest = list(recent[:1])
    own = next((each for each in recent if not isinstance(each, LogItem) or each.event.id == own_event), None)
    if own is None or own is newest[0]:
        return newest
    if isinstance(own, LogItem) and not own.event.pools:
        return newest
    return [own, *newest] if _time(newest[0]) - _time(own) <= TIME_TO_READ else newest


def drawn_pools(pools: Sequence[Pool], *, labelled: bool = False) -> list[DrawnPool]:
    """With `labelled`, even a lone pool says whose it is."""
    drawn = []
    for pool in pools[:MAX_POOLS_DRAWN]:
        dice, summary = pool.shown() if pool.count <= MAX_DICE_DRAWN else [], ""
        if not dice:
            summary = f"{listed(map(str, pool.kinds))}: {pool.result}"
        elif pool.forced:
            dice, summary = [die._replace(counted=False) for die in dice], "overruled"
        elif pool.takes_count and pool.reading != "successes":  # a die may be pale and yet high enough
            summary = pool.result
        drawn.append(DrawnPool(dice, summary, _label(pool, pools) or (pool.label if labelled else "")))
    return drawn


def _time(it: LogItem | RequestEnding) -> datetime:
    return datetime.fromisoformat(it.event.at if isinstance(it, LogItem) else it.at)


def _label(pool: Pool, pools: Sequence[Pool]) -> str:
    if len(pools) == 1:
        return ""
    if all(other.who == pool.who for other in pools if other.purpose == pool.purpose):
        return pool.purpose
    return pool.name if pool.purpose == pools[0].purpose else pool.label
