"""`campaigns`: listing, renaming and putting away the campaigns on this computer."""

from pathlib import Path

import click
from msgspec import to_builtins

from rulewright.cli.invocation import Invocation, json_option
from rulewright.cli.render.output import print_json, say
from rulewright.common.errors import Invalid
from rulewright.common.words import listed, plain, quoted, unknown
from rulewright.web.server import recent_campaigns
from rulewright.web.server.recent_campaigns import Listed, RecentCampaigns, campaigns_in

_which = click.argument("which", metavar="CAMPAIGN")


@click.group(invoke_without_command=True, subcommand_metavar="[COMMAND] [ARGS]...")
@click.option("--all", "everything", is_flag=True, help="Include those that are put away.")
@json_option
@click.pass_context
def campaigns(ctx: click.Context, everything: bool) -> None:
    """List the campaigns on this computer, rename one, or put one away.

    The list has those in this folder, and those that the browser lists. Name one by its title or its file.
    """
    if ctx.invoked_subcommand is not None:
        return
    invocation, known = ctx.ensure_object(Invocation), _known()
    shown = {path: each for path, each in known.items() if everything or not each.put_away}
    if invocation.as_json:
        print_json({"campaigns": [to_builtins(each) | {"path": str(path)} for path, each in shown.items()]})
        return
    for path, each in shown.items():
        say(f"{each.title} (put away)" if each.put_away else each.title, "bold")
        say(each.problem or f"{each.rules}. {each.dates}.", lead="  ")
        say(path.name if path.parent == Path.cwd().resolve() else str(path), "dim", lead="  ")
    if not known:
        say(f"There are no campaigns yet. Try {invocation.command('demo')}.")
    elif len(known) > len(shown):
        say(f"Put away: {len(known) - len(shown)}. {invocation.command('campaigns --all')} lists them too.")


@campaigns.command()
@_which
@click.argument("title")
def rename(which: str, title: str) -> None:
    """Change a campaign's title. Its file keeps its name."""
    path, found = _find(which)
    recent_campaigns.rename(path, title.strip())
    say(f"{found.title} is now called {title.strip()}.")


@campaigns.command()
@_which
def put_away(which: str) -> None:
    """Take a campaign off the list. Nothing is deleted."""
    path, found = _find(which)
    RecentCampaigns().put_away(path, True)
    say(f"{found.title} is put away. Its file is still at {path}.")


@campaigns.command()
@_which
def bring_back(which: str) -> None:
    """Return a campaign to the list."""
    path, found = _find(which)
    RecentCampaigns().put_away(path, False)
    say(f"{found.title} is on the list.")


def _known(*more: Path) -> dict[Path, Listed]:
    return RecentCampaigns().listing([*campaigns_in(Path()), *more])


def _find(typed: str) -> tuple[Path, Listed]:
    """The campaign with this path, file name or title. A title may be cut short."""
    path = Path(typed).resolve()
    known = _known(path)
    found = (
        [each for each in known if each == path]
        or [each for each in known if typed in (each.name, known[each].file)]
        or [each for each in known if plain(typed) in (plain(known[each].title), plain(each.stem))]
        or [each for each in known if plain(typed) and plain(known[each].title).startswith(plain(typed))]
    )
    if not found:
        raise unknown("campaign", typed, [each.title for each in known.values()])
    if len(found) > 1:
        raise Invalid(f"{quoted(typed)} could be {listed([known[each].file for each in found], 'or')}. Name its file.")
    return found[0], known[found[0]]
