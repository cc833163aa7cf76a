"""What a campaign's file keeps beside its log, and never exports: replies to repeat, and digests of tokens."""

import zlib
from typing import Any

from msgspec import json

from rulewright.common.errors import Invalid
from rulewright.common.words import quoted
from rulewright.store.changes import digest
from rulewright.store.database import Database

_USUAL_WORDS = (
    b'{"outcome":{"result":"success","who":""},"narration":"","event":{"id":,"at":"20","kind":"play","by":"","mine":'
    b'true,"title":"","narration":"","effects":[],"revealed":[],"action":"","args":{},"each":null,"outcome":{},'
    b'"pools":[],"choices":[],"entered":false,"all_entered":false,"secret":false,"whisper":false,"bookkeeping":false,'
    b'"in_effect":true,"undone":false,"amended":false,"targets":[],"removes":[]}}'
)
"""Most replies are too short to compress well without these. Files hold replies packed with them: never change them."""


class Replies:
    """The first reply to each request that carried a key."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def find(self, actor: str, key: str, request: Any) -> Any:
        """The reply that this person got for this key, or None if the key is new."""
        rows = self._database.execute("SELECT request, reply FROM replies WHERE actor = ? AND key = ?", actor, key)
        for first, reply in rows.fetchall():
            if first not in (digest(request), _format_1_digest(request)):
                raise Invalid(f"The key {quoted(key)} was used for a different request. Give each request its own.")
            try:
                return json.decode(zlib.decompressobj(zdict=_USUAL_WORDS).decompress(reply))
            except zlib.error as error:
                raise self._database.damaged(error) from error
        return None

    def keep(self, actor: str, key: str, request: Any, reply: Any) -> None:
        packer = zlib.compressobj(zdict=_USUAL_WORDS)
        packed = packer.compress(json.encode(reply)) + packer.flush()
        self._database.execute("INSERT INTO replies VALUES (?, ?, ?, ?)", actor, key, digest(request), packed)


def _format_1_digest(value: Any) -> str:
    """How format 1 remembered the request that used a key. The request itself is gone, so this can't be redone."""
    data = json.encode(value, order="sorted")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


class Private:
    """Texts by name."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, key: str) -> str | None:
        body = self._database.one("SELECT body FROM private WHERE key = ?", key)
        return None if body is None else json.decode(body, type=str)

    def __setitem__(self, key: str, value: str) -> None:
        self._database.execute("INSERT OR REPLACE INTO private VALUES (?, ?)", key, json.encode(value).decode())
