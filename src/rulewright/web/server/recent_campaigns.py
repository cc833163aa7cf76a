"""What this computer remembers between evenings: the GM's token, her campaigns, and which she played last."""

import os
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

from msgspec import Struct
from platformdirs import user_data_path

from rulewright.catalog import game, games
from rulewright.common.errors import Invalid, RulewrightError, StorageError
from rulewright.common.words import id_from
from rulewright.house_rules import RulesChoice
from rulewright.store import files
from rulewright.table import Campaign
from rulewright.web.auth.seats import digest, new_token

SUFFIX = ".rulewright"
MAX_RECENT = 50

_RESERVED_ON_WINDOWS = {"con", "prn", "aux", "nul", *(f"{port}{n}" for port in ("com", "lpt") for n in "0123456789¹²³")}


class Listed(Struct, kw_only=True):
    """A campaign in a list. The browser knows it by its id, and never by its path."""

    id: str
    title: str
    file: str
    """Its file's name, with as much of its folder as tells it from the others."""
    rules: str = ""
    started: str = ""
    played: str = ""
    """The time of its last event. Both times are in UTC, as in the log."""
    problem: str = ""
    current: bool = False
    put_away: bool = False

    @property
    def dates(self) -> str:
        """Such as "Started 3 Jan 2026, last played 31 Jan 2026 at 21:40", in this computer's time."""
        try:
            started, played = (datetime.fromisoformat(time).astimezone() for time in (self.started, self.played))
        except (ValueError, OverflowError, OSError):  # a restored export may hold anything
            return "Undated"
        return f"Started {started.day} {started:%b %Y}, last played {played.day} {played:%b %Y at %H:%M}"


class RecentCampaigns:
    """Kept in the user's data folder. A campaign named by its path is still served if that can't be written."""

    def __init__(self) -> None:
        home = os.environ.get("RULEWRIGHT_HOME") or user_data_path("rulewright", False)
        self.home = Path(os.path.expanduser(home)).resolve()  # noqa: PTH111 - Path's raises for ~nobody
        self.folder = self.home / "campaigns"

    def gm_token(self) -> str:
        """The same one every time, so that the GM's browser and bookmark outlive a restart."""
        token = os.environ.get("RULEWRIGHT_GM_TOKEN", "").strip() or self._read("gm-token").strip()
        if not token:
            token = new_token()
            with suppress(OSError):
                self._write("gm-token", token)
        return token

    def paths(self, more: Iterable[Path] = ()) -> list[Path]:
        """Every known campaign, the last played first."""
        known = [*self._paths_in("recent"), *self._paths_in("put-away"), *campaigns_in(self.folder), *more]
        return [path for path in dict.fromkeys(known) if os.path.isfile(path)]  # noqa: PTH113 - this never raises

    def listing(self, more: Iterable[Path] = (), current: Path | None = None) -> dict[Path, Listed]:
        """Every known campaign, the newest first. Playing or renaming one doesn't move it."""
        paths, away = list(dict.fromkeys([*self.paths(more), *filter(None, [current])])), self._paths_in("put-away")
        found = {path: describe(path) for path in sorted(paths)}
        for path, name in _short_names(paths).items():
            found[path].file, found[path].current, found[path].put_away = name, path == current, path in away
        return dict(sorted(found.items(), key=lambda pair: pair[1].started, reverse=True))

    def find(self, id: str) -> Path:
        for path in self.paths():
            if id == _id(path):
                return path
        raise Invalid("That campaign is no longer on this computer.")

    def note_played(self, path: Path) -> None:
        with suppress(OSError):
            self._write("recent", "\n".join(map(str, [*dict.fromkeys([path, *self.paths()])][:MAX_RECENT])))
        if path in self._paths_in("put-away"):
            with suppress(StorageError):
                self.put_away(path, False)

    def put_away(self, path: Path, away: bool) -> None:
        """Move a campaign off the list, or back onto it. Its file stays where it is."""
        others = [each for each in self._paths_in("put-away") if each != path]
        try:
            self._write(
                "recent", "\n".join(map(str, dict.fromkeys([*self._paths_in("recent"), path])))
            )  # so that it is still known when it is back
            self._write("put-away", "\n".join(map(str, [*others, path] if away else others)))
        except OSError as error:
            raise StorageError(f"Can't save the list of campaigns: {error.strerror}. Set RULEWRIGHT_HOME.") from None

    def tell_apart(self, path: Path, word: str) -> None:
        """Add a word to a campaign's title, if another campaign has the same one."""
        listed = self.listing([path])
        title, taken = listed.pop(path).title, {each.title for each in listed.values()}
        if title in taken:
            titles = (f"{title[:180]} ({word}{f' {number}' if number > 1 else ''})" for number in count(1))
            rename(path, next(each for each in titles if each not in taken))

    def last_played(self) -> Path:
        """The last campaign played that isn't put away. With none, any that opens, or else every game's demo is made.

        If it won't open, no other is opened in its place: the table would look as if the campaign had been lost.
        """
        away = self._paths_in("put-away")
        if (last := next(iter(self._paths_in("recent")), None)) and last not in away:
            if last not in self.paths():
                files.warn(f"The last campaign played, {last}, is no longer there. Another is opened in its place.")
            elif problem := describe(last).problem:
                raise Invalid(
                    f"The last campaign played, {last}, won't open. {problem}\n"
                    "To play another, name it with -c FILE: `rulewright campaigns` lists them."
                )
        for path in self.paths():
            if path not in away and not describe(path).problem:
                return path
        # Editions of a game may share a demo, and then the last of them gets it.
        demos = {demo.title: name for name in games() if (demo := game(name)().demo())}
        if not demos:
            raise Invalid("There is no campaign to serve. Make one with: rulewright new FILE --rules RULES")
        return [self.start(name) for name in demos.values()][-1]

    def start(self, rules: str | RulesChoice, title: str | None = None) -> Path:
        """A new campaign with this title, or with none, the rules' demo."""
        path = self.new_path(title or (f"{rules} demo" if isinstance(rules, str) else rules.name))
        (Campaign.demo(path, rules) if title is None else Campaign.create(path, rules, title=title)).close()
        return path

    def new_path(self, title: str) -> Path:
        """A free place for a campaign. Only a title's letters and digits reach the file's name."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"Can't make the campaigns' folder: {error.strerror}. Set RULEWRIGHT_HOME.") from None
        # A new campaign that took an old one's name would take its backups too, and its place among those put away.
        taken = {path.name.partition(".")[0].lower() for path in [*self.folder.iterdir(), *self._paths_in("put-away")]}
        return self.folder / (id_from(title[:40], taken | _RESERVED_ON_WINDOWS) + SUFFIX)

    def _paths_in(self, name: str) -> list[Path]:
        return [Path(line) for line in self._read(name).splitlines()]

    def _read(self, name: str) -> str:
        try:
            return (self.home / name).read_text(encoding="utf-8", errors="surrogateescape")
        except OSError:
            return ""

    def _write(self, name: str, text: str) -> None:
        self.home.mkdir(parents=True, exist_ok=True)
        draft = self.home / f"{name}.{new_token()}"
        draft.touch(mode=0o600)
        draft.write_text(text, encoding="utf-8", errors="surrogateescape")
        draft.replace(self.home / name)


def campaigns_in(folder: Path) -> list[Path]:
    """On a foreign disk, macOS keeps a "._" file beside each of its own. Those are left out."""
    return sorted(path.resolve() for path in folder.glob(f"*{SUFFIX}") if not path.name.startswith("._"))


def describe(path: Path) -> Listed:
    listed = Listed(id=_id(path), title=_readable(path.stem), file=_readable(path.name))
    try:
        with Campaign.open(path) as campaign, campaign.session(write=False) as session:
            listed.title = campaign.title or listed.title
            first, last = session.store.entry(0), session.store.entry(session.store.last_id())
            if first and last:
                listed.started, listed.played = first.event.at, last.event.at
            listed.rules = campaign.rules.title
    except RulewrightError as error:
        listed.problem = _readable(str(error).replace(str(path), path.name))
    return listed


def rename(path: Path, title: str) -> None:
    """Change a campaign's title. Its file keeps its name."""
    with Campaign.open(path) as campaign, campaign.session() as session:
        session.retitle(title)


def _short_names(paths: list[Path]) -> dict[Path, str]:
    """The shortest ending of each path that no other has."""
    endings = {path: [Path(*path.parts[-size:]) for size in range(1, len(path.parts) + 1)] for path in paths}
    counts = Counter(ending for each in endings.values() for ending in each)
    return {path: _readable(str(min(each, key=counts.__getitem__))) for path, each in endings.items()}


def _readable(name: str) -> str:
    """A file's name may hold bytes that are no text."""
    return name.encode(errors="replace").decode()


def _id(path: Path) -> str:
    return digest(str(path))[:16]
