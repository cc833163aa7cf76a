"""What every command shares: the campaign, found and opened on first use, and the way to ask it things."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rulewright.cli.render.events import print_story
from rulewright.cli.render.output import print_json, say
from rulewright.common.errors import Invalid, RulewrightError
from rulewright.common.words import listed
from rulewright.core.ruleset import Ruleset

if TYPE_CHECKING:
    from rulewright.table import Campaign

SUFFIX = ".rulewright"
VARIABLE = "RULEWRIGHT_CAMPAIGN"


class Invocation:
    """One run of the program: a single command, or a whole evening at the `play` prompt."""

    def __init__(self) -> None:
        self.given: Path | None = None
        """The file after `-c`."""
        self.loaded: list[Path] = []
        """The files after `--load`."""
        self.real_dice = False
        """Ask for the faces of real dice, unless a command says otherwise."""
        self.at_prompt = False
        self.as_json = False
        """The command under way has `--json`."""
        self._campaign: Campaign | None = None

    def find_path(self) -> Path | None:
        """The campaign's file: after `-c`, in the environment, or alone in this folder. None if there is none."""
        if self.given is not None:
            return self.given
        if named := os.environ.get(VARIABLE):
            return Path(os.path.expanduser(named))  # noqa: PTH111 - Path's raises for ~nobody
        # On a foreign disk, macOS keeps a "._" file beside each of its own.
        here = sorted(path for path in Path().glob("*" + SUFFIX) if path.is_file() and not path.name.startswith("._"))
        if len(here) > 1:
            raise Invalid(f"This folder holds the campaigns {listed(map(str, here))}. Choose one with -c FILE.")
        return here[0] if here else None

    @property
    def path(self) -> Path:
        """The campaign's file, for a command that needs one."""
        path = self.find_path()
        if path is None:
            raise Invalid(
                f"There is no campaign here. Name one with -c FILE, make one with `rulewright new NAME{SUFFIX} "
                "--rules GAME`, or try `rulewright demo`."
            )
        return path

    @property
    def campaign(self) -> "Campaign":
        """The campaign, for a command that needs one."""
        if self._campaign is None:
            from rulewright.table import Campaign

            self._campaign = Campaign.open(self.path)
        return self._campaign

    def find_campaign(self) -> "Campaign | None":
        """The campaign, for a command that also works without one."""
        return None if self.find_path() is None else self.campaign

    @property
    def rules(self) -> Ruleset:
        """The campaign's rules, bound to its sheets as they are now."""
        return self.campaign.rules

    def rules_if_any(self) -> Ruleset | None:
        """The rules for help and completion, which carry on without them."""
        with suppress(RulewrightError, OSError):
            return self.rules
        return None

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        """The campaign's reply to a protocol request. Fields that are None are left out."""
        from rulewright.protocol import answer

        return answer({name: value for name, value in request.items() if value is not None}, self.campaign)

    def send(self, request: dict[str, Any]) -> None:
        """Ask, and print the reply."""
        self.print(self.ask(request))

    def print(self, reply: Mapping[str, Any], words: str | None = None) -> None:
        """Print a reply whole for a script. A person gets these words, or else its story."""
        if self.as_json:
            print_json(reply)
        elif words is None:
            print_story(reply)
        else:
            say(words, highlight=True)

    def aside(self, words: str) -> None:
        """Print a hint, for a person only."""
        if not self.as_json:
            say(words, "dim")

    def command(self, words: str, file: Path | None = None) -> str:
        """A command as this user would type it, for hints. `file` is a campaign other than the present one."""
        if self.at_prompt and file is None:
            return "`help`" if words == "--help" else f"`{words}`"
        from rulewright.cli.parse.quoting import quote  # in double quotes, which every system's shell understands

        file = file or self.given
        with suppress(Invalid):
            file = None if file == Invocation().find_path() else file
        flags = [f"--load {quote(str(each))}" for each in self.loaded] + ([f"-c {quote(str(file))}"] if file else [])
        return f"`{' '.join(['rulewright', *flags, words])}`"

    def use(self, path: Path) -> None:
        """Turn to the campaign in this file."""
        self.close()
        self.given = path

    def close(self) -> None:
        """Close the campaign. It opens again if it is needed."""
        if self._campaign is not None:
            self._campaign.close()
            self._campaign = None


def _use_json(ctx: click.Context, _: click.Parameter, given: bool) -> None:
    ctx.ensure_object(Invocation).as_json = given


pass_invocation = click.make_pass_decorator(Invocation)
json_option = click.option(
    "--json", is_flag=True, callback=_use_json, expose_value=False, help="Print the reply as JSON, for scripts."
)


def command(name: str | None = None, **settings: Any) -> Callable[[Callable[..., Any]], click.Command]:
    """Like `click.command`, for one that has `--json` and whose function is given the `Invocation`."""
    return lambda function: json_option(click.command(name, **settings)(pass_invocation(function)))
