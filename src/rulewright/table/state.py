"""A campaign's current records: the game's own, and the table's, whose keys start with @."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Annotated, Any, Literal

from msgspec import Struct, convert, json

from rulewright.catalog import RulesChoice
from rulewright.core.fields import About
from rulewright.core.records import Records
from rulewright.core.ruleset import Ruleset
from rulewright.core.sheets import Record, as_json, kind_name
from rulewright.dice.source import Pool

RULES, TITLE, SETTINGS, SCENE, EVENING = "@rules", "@title", "@settings", "@scene", "@evening"
SHEET, PLAYER, REQUEST = "sheet/", "@player/", "@request/"
HIDDEN = "@hidden/"
"""Before a sheet's id: players see its name, but not its numbers."""
MASK = "@mask/"
"""Before a record's key: what players see in its place, since a secret event changed it."""


class Actor(Struct, frozen=True):
    """Who is asking: a player, or with no id, the GM."""

    id: str
    name: str

    @property
    def gm(self) -> bool:
        return not self.id


GM = Actor("", "GM")


class Player(Struct, frozen=True):
    id: str
    name: str
    sheets: tuple[str, ...] = ()


class Settings(Struct, frozen=True):
    """How the GM runs her table."""

    odds: Annotated[bool, About("Players see their chances before they roll.", label="Odds previews")] = True
    physical_dice: Annotated[bool, About("Players may enter the faces of real dice.")] = False
    gm_rolls: Annotated[bool, About("Players' actions wait for the GM's dice.", label="GM rolls her own")] = False


class Request(Struct, kw_only=True):
    """An unfinished action: its inputs, its dice so far, and whose dice or approval it awaits."""

    id: str
    group: str
    """Shared by the requests that the GM made together."""
    action: str
    args: dict[str, Any]
    fixed: list[str] = []
    """The inputs that the GM gave, which a player can't change."""
    by: str = ""
    """The player who began it, or "" for the GM."""
    pools: list[Pool] = []
    needs: Literal["dice", "approval", "nothing"] = "dice"
    sheet: str = ""
    """Whose dice it awaits: a sheet's id, or "" for the GM's."""
    prompt: str = ""
    secret: bool = False


class State:
    """The records as JSON, with any edits that are not logged yet."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self._stored = stored
        self.edits: dict[str, Any] = {}

    def get(self, key: str) -> Any:
        return self.edits[key] if key in self.edits else self._stored.get(key)

    def put(self, key: str, value: Any) -> None:
        """Set a record, or with None, remove it."""
        self.edits[key] = value.to_json() if isinstance(value, Record) else as_json(value)

    def under(self, prefix: str) -> dict[str, Any]:
        """The records whose keys start so, by the rest of the key."""
        merged = {**self._stored, **self.edits} if self.edits else self._stored
        return {key[len(prefix) :]: body for key, body in merged.items() if key.startswith(prefix) and body is not None}

    def take_changes(self) -> dict[str, tuple[Any, Any]]:
        """Each real edit's before and after. From here on they count as stored."""
        changes = {key: (self._stored.get(key), body) for key, body in self.edits.items()}
        self._stored, self.edits = self.under(""), {}
        return {key: change for key, change in changes.items() if change[0] != change[1]}

    @property
    def choice(self) -> RulesChoice:
        return convert(self.get(RULES), RulesChoice)

    @property
    def settings(self) -> Settings:
        return convert(self.get(SETTINGS) or {}, Settings)

    @property
    def players(self) -> dict[str, Player]:
        return convert(self.under(PLAYER), dict[str, Player])

    @property
    def requests(self) -> dict[str, Request]:
        return convert(self.under(REQUEST), dict[str, Request])

    @property
    def owners(self) -> dict[str, str]:
        """The id of each controlled sheet's player."""
        return {sheet: id for id, player in self.under(PLAYER).items() for sheet in player["sheets"]}

    def game_records(self, *, masked: bool = False) -> dict[str, Any]:
        """The game's own records by key: as they are, or as players think they are."""
        bodies = {key: body for key, body in self.under("").items() if key[0] != "@"}
        if masked:
            bodies |= {key: mask["seen"] for key, mask in self.under(MASK).items()}
        return {key: body for key, body in bodies.items() if body is not None}

    def rules(self, *, masked: bool = False) -> Ruleset:
        """The rules in force, on a fresh copy of the records, which is the caller's to change."""
        rules = _made(json.encode(self.get(RULES)))
        return rules.using(records=Records(decoded(rules, self.game_records(masked=masked))))


def decoded(rules: Ruleset, bodies: Mapping[str, Any]) -> Iterable[Record]:
    """Stored records as structs. No rule runs, so a later change of rules can't lock anyone out."""
    kinds = {kind_name(kind): kind for kind in rules.kinds}
    for key, body in bodies.items():
        fields = convert(body, dict[str, Any]) | {"id": key.partition("/")[2]}
        yield convert(fields, kinds.get(fields.get("kind", ""), rules.kinds[0]))


@lru_cache(maxsize=16)
def _made(choice: bytes) -> Ruleset:
    return json.decode(choice, type=RulesChoice).make()
