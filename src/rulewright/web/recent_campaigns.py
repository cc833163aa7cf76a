"""What this computer remembers between evenings: the GM's token, her campaigns, and which she played last."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from rulewright.catalog import game, games
from rulewright.common.errors import Invalid, RulewrightError, StorageError
from rulewright.common.words import id_from
from rulewright.table import Campaign
from rulewright.web.seats import digest, new_token

SUFFIX = ".rulewright"
MAX_RECENT = 50


class RecentCampaigns:
    """Kept in the user's data folder. A campaign named by its path is still served if that can't be written."""

    def __init__(self) -> None:
        self.home = Path(os.environ.get("RULEWRIGHT_HOME") or user_data_path("rulewright", False)).resolve()
        self.folder = self.home / "campaigns"

    def gm_token(self) -> str:
        """The same one every time, so that the GM's browser and bookmark outlive a restart."""
        token = os.environ.get("RULEWRIGHT_GM_TOKEN", "").strip() or self._read("gm-token").strip()
        if not token:
            self._write("gm-token", token := new_token())
        return token

    def paths(self) -> list[Path]:
        """Every known campaign, the last played first."""
        recent = map(Path, self._read("recent").splitlines())
        return [path for path in dict.fromkeys([*recent, *sorted(self.folder.glob(f"*{SUFFIX}"))]) if path.is_file()]

    def note_played(self, path: Path) -> None:
        self._write("recent", "\n".join(map(str, [*dict.fromkeys([path, *self.paths()])][:MAX_RECENT])))

    def last_played(self) -> Path:
        """The last campaign played that still opens. The first time, every game's demo is made."""
        for path in self.paths():
            if not self.describe(path)["problem"]:
                return path
        # Editions of a game may share a demo, and then the last of them gets it.
        demos = {demo.title: name for name in games() if (demo := game(name)().demo())}
        if not demos:
            raise Invalid("There is no campaign to serve. Make one with: rulewright new FILE --rules RULES")
        return [self.start_demo(name) for name in demos.values()][-1]

    def start(self, title: str, rules: str, options: dict[str, Any]) -> Path:
        Campaign.create(path := self.new_path(title), rules, options, title).close()
        return path

    def start_demo(self, rules: str) -> Path:
        Campaign.demo(path := self.new_path(f"{rules} demo"), rules).close()
        return path

    def new_path(self, title: str) -> Path:
        """A free place for a campaign. Only a title's letters and digits reach the file's name."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageError(f"Can't make the campaigns' folder: {error.strerror}. Set RULEWRIGHT_HOME.") from None
        return self.folder / (id_from(title[:40], {path.stem for path in self.folder.iterdir()}) + SUFFIX)

    def find(self, id: str) -> Path:
        for path in self.paths():
            if id == _id(path):
                return path
        raise Invalid("That campaign is no longer on this computer.")

    def describe(self, path: Path) -> dict[str, Any]:
        """A campaign as the browser knows it, which is never by its path."""
        entry = {"id": _id(path), "title": path.stem, "rules": "", "problem": ""}
        try:
            with Campaign.open(path) as campaign:
                return entry | {"title": campaign.title or path.stem, "rules": campaign.rules.title}
        except RulewrightError as error:
            return entry | {"problem": str(error).replace(str(path), path.name)}

    def _read(self, name: str) -> str:
        try:
            return (self.home / name).read_text(encoding="utf-8", errors="surrogateescape")
        except OSError:
            return ""

    def _write(self, name: str, text: str) -> None:
        with suppress(OSError):
            self.home.mkdir(parents=True, exist_ok=True)
            draft = self.home / f"{name}.{new_token()}"
            draft.touch(mode=0o600)
            draft.write_text(text, encoding="utf-8", errors="surrogateescape")
            draft.replace(self.home / name)


def _id(path: Path) -> str:
    return digest(str(path))[:16]
