"""The campaign's pictures. One is never changed or deleted, since an undo may bring back whatever used it."""

from collections.abc import Iterator

from msgspec import Struct

from rulewright.common.pictures import Picture
from rulewright.store.database import Database


class KeptPicture(Struct, frozen=True):
    picture: Picture
    by: str = ""
    """The player who gave it, or "" for the GM."""

    @property
    def id(self) -> str:
        """The same for the same picture from the same person. So it tells nobody what another has given."""
        from hashlib import sha256

        return sha256(f"{self.by}/".encode() + self.picture.data).hexdigest()[:24]


class Pictures:
    def __init__(self, database: Database) -> None:
        self._database = database

    def keep(self, kept: KeptPicture) -> str:
        picture, id = kept.picture, kept.id
        self._database.execute(
            "INSERT INTO pictures VALUES (?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET thumbnail = excluded.thumbnail, data = excluded.data WHERE data ISNULL",
            *(id, kept.by, picture.width, picture.height, picture.thumbnail, picture.data),
        )
        return id

    def giver(self, id: str) -> str | None:
        """None if there is no such picture."""
        found: str | None = self._database.one("SELECT giver FROM pictures WHERE id = ?", id)
        return found

    def count_from(self, giver: str) -> int:
        return int(self._database.one("SELECT count(*) FROM pictures WHERE giver = ?", giver))

    def data(self, id: str, *, small: bool = False) -> bytes | None:
        column = "thumbnail" if small else "data"
        found: bytes | None = self._database.one(f"SELECT {column} FROM pictures WHERE id = ?", id)
        return found

    def __iter__(self) -> Iterator[KeptPicture]:
        columns = "giver, width, height, thumbnail, data"
        rows = self._database.execute(f"SELECT {columns} FROM pictures WHERE data NOTNULL ORDER BY rowid")
        return (KeptPicture(Picture(*picture), by) for by, *picture in rows.fetchall())
