"""The table's own records, which a campaign keeps beside the game's."""

from typing import Annotated, Any, Literal

from msgspec import Struct

from rulewright.common.words import look_up
from rulewright.core.run.choices import Choice
from rulewright.core.schema.fields import About
from rulewright.dice.rollers import all_rolled
from rulewright.dice.source import Pool

RULES, TITLE, SETTINGS, SCENE, EVENING = "@rules", "@title", "@settings", "@scene", "@evening"
SHEET, PLAYER, REQUEST = "sheet/", "@player/", "@request/"
HIDDEN = "@hidden/"
"""Before a sheet's id: players see its name, but not its numbers."""
PLAYABLE = "@playable/"
"""Before a sheet's id: the GM offers it to the players."""
PORTRAIT = "@portrait/"
"""Before a sheet's id: the id of its picture."""
NOTES = "@notes/"
"""Before a sheet's id, a slash and a player's: her own notes on it. The sheet's `notes` are the GM's."""
ENDED = "@ended/"
"""Before a player's id, or nothing for the GM: how this person's last few requests ended."""
KEPT = "@kept/"
"""Before an action and its sheets: the dice and choices of a try that was cancelled, which the next try takes up."""
DROPPED = "@dropped/"
"""Before a request's id: one that an event left unable to go on. Taking that event back brings the request back."""
PREPARED, OFFSTAGE, HANDOUT = "@prepared/", "@offstage/", "@handout/"
OUT_OF_PLAY = (PREPARED, OFFSTAGE)
SHARED = "@shared/"
"""Before a handout's id: the ids of the players who have it, or "all"."""

How = Literal["", "answered", "secret", "refused", "cancelled", "dropped"]


class Actor(Struct, frozen=True):
    """Who is asking: a player, or with no id, the GM."""

    id: str
    name: str

    @property
    def gm(self) -> bool:
        return not self.id


GM = Actor("", "GM")
ONLOOKER = Actor("onlooker", "")
"""A player with no sheets, who knows only what every player knows."""


class Player(Struct, frozen=True):
    id: str
    name: str
    sheets: tuple[str, ...] = ()


class Settings(Struct, frozen=True):
    """How the GM runs her table."""

    odds: Annotated[bool, About("Players see their chances before they roll.", label="Odds previews")] = True
    physical_dice: Annotated[bool, About("Players may enter the faces of real dice.")] = False
    gm_rolls: Annotated[bool, About("Players' actions wait for the GM's dice.", label="GM rolls her own")] = False


class PreparedSet(Struct, frozen=True):
    """Sheets that wait out of play, as their fields by id."""

    sheets: dict[str, dict[str, Any]]
    notes: str = ""
    board: dict[str, Any] | None = None
    """Its `width`, `height`, `picture` and `tokens`."""
    portraits: dict[str, str] = {}
    """Pictures' ids, by their sheets'."""

    def sheet(self, id: str) -> dict[str, Any]:
        return look_up("sheet in that set", id, self.sheets)


class Offstage(Struct):
    """A sheet that is put away, with all that the table knew of it."""

    id: str
    sheet: dict[str, Any]
    seen: dict[str, Any] | None
    """As players last saw it, if they knew of it."""
    hidden: bool
    playable: bool = False
    player: str = ""
    player_notes: dict[str, str] = {}
    portrait: str | None = None
    stand_in: str = ""
    """What the sheets that name it hold meanwhile, in place of its id."""


class Request(Struct, kw_only=True, omit_defaults=True):
    """An unfinished action: its inputs, its dice and choices so far, and what it waits for."""

    id: str
    group: str
    """Shared by the requests that the GM made together."""
    action: str
    """Empty for a free roll, whose `args` are those of `roll`."""
    args: dict[str, Any]
    each: list[str] | None = None
    area: dict[str, Any] | None = None
    secret: bool = False
    hidden: bool = False
    fixed: list[str] = []
    """The inputs that the GM gave, which a player can't change. A list isn't fixed, since she may add to it."""
    by: str = ""
    """The player who began it, or "" for the GM."""
    asked: dict[str, Any] | None = None
    """The inputs as the GM first gave them, if she asked for this roll."""
    title: str = ""
    """As players knew it, for when its sheets have gone."""
    prompt: str = ""
    shared: bool = True
    """Each person rolls for her own sheets. If not, the GM began it by rolling for everyone."""
    real_dice: bool = False
    """The GM began it with real dice, so the computer doesn't roll hers."""

    pools: list[Pool] = []
    rolled: list[Pool] = []
    """Every die so far, if an earlier try rolled some that `pools` no longer has. They come back if it needs them."""
    choices: list[Choice] = []
    needs: Literal["dice", "choice", "approval", "nothing"] = "dice"
    sheet: str = ""
    """Whose dice or choice it awaits: a sheet's id, or "" for the GM's."""
    choice: Choice | None = None
    version: int = 0
    """How many times it has stopped at a choice, so that a tap on an old question answers no new one."""
    notices: list[str] = []
    """What the rule had said by then, such as why an answer was taken back."""
    changed: bool = False
    """The records have changed since that choice was first asked, and have brought up other dice or options."""
    corrected: bool = False
    """Someone has corrected real dice that were entered for it."""
    after: int = 0
    """The last event before it was last gone on with."""

    held: bool = False
    """It waits for the GM because a secret makes a difference to it. Players see none of its dice meanwhile."""
    unannounced: bool = False
    """It is held, and is the GM's own, so no player knows of it."""
    reveals: list[tuple[str, str]] = []
    """The secrets that make the difference, each as a record's key and a field."""
    may_keep_secret: bool = False
    rolling: list[str] = []
    """Who had the computer roll for them when it was held, and so needn't be asked again."""

    ended: How = ""
    event: int | None = None
    """The event that answered it."""

    @property
    def dice(self) -> list[Pool]:
        """All that has been rolled for it."""
        return all_rolled(self.rolled, self.pools)


class RequestEnding(Struct, frozen=True):
    """How a request ended, when no open event in the log shows it."""

    id: str
    title: str
    how: How
    text: str
    at: str
