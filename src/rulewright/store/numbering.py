"""The numbers that one person knows events by.

The GM has their ids. A player counts only the open events and the whispers to her, so that no gap gives away a secret.
"""

from rulewright.store.database import Database
from rulewright.store.events import Entry

_LATEST = "SELECT event, nth, number FROM whispers WHERE player = ? AND {0} <= ? ORDER BY {0} DESC LIMIT 1"


class Numbering:
    def __init__(self, database: Database, player: str) -> None:
        self._database, self._player = database, player

    @property
    def last(self) -> int:
        if not self._player:
            return int(self._database.one("SELECT max(id) FROM events") or 0)
        return int(self._database.one("SELECT max(shown) FROM events") or 0) + self._whisper("event", 2**62)[1]

    def of(self, entry: Entry) -> int | None:
        """None if she doesn't get the event."""
        return self.of_id(entry.event.id, entry.shown)

    def of_id(self, id: int, shown: int | None) -> int | None:
        if not self._player:
            return id
        whisper, count, number = self._whisper("event", id)
        return shown + count if shown is not None else number if whisper == id else None

    def id_of(self, number: int) -> int | None:
        """None if she knows no event by that number."""
        if not self._player:
            return number
        whisper, count, its_number = self._whisper("number", number)
        if its_number == number:
            return whisper
        found: int | None = self._database.one("SELECT id FROM events WHERE shown = ?", number - count)
        return found

    def note_whisper(self, id: int) -> None:
        """She gets the latest event, though it is not open."""
        values = self._player, id, self._whisper("event", id)[1] + 1, self.last + 1
        self._database.execute("INSERT INTO whispers VALUES (?, ?, ?, ?)", *values)

    def _whisper(self, column: str, at_most: int) -> tuple[int | None, int, int | None]:
        """Her latest whisper up to there: its event, how many she had by then, and its number."""
        rows = self._database.execute(_LATEST.format(column), self._player, at_most).fetchall()
        return rows[0] if rows else (None, 0, None)
