"""`demo`: campaigns that are ready to play, or a short scene of each game."""

from collections.abc import Sequence
from pathlib import Path

import click

from rulewright.catalog import games
from rulewright.cli.commands.table.play import run_prompt
from rulewright.cli.completions import complete_game
from rulewright.cli.invocation import SUFFIX, Invocation, pass_invocation
from rulewright.cli.output_files import FileName
from rulewright.cli.parse.action_inputs import as_command
from rulewright.cli.parse.names import pick
from rulewright.cli.render.events import print_story
from rulewright.cli.render.output import draw, say
from rulewright.cli.render.sheets import heading, overview
from rulewright.common.errors import Invalid, NotAllowed
from rulewright.core.described import action_named
from rulewright.core.presentation.demo import Demo
from rulewright.house_rules import load
from rulewright.protocol import answer
from rulewright.table import Campaign


@click.command()
@click.argument("names", metavar="[GAME]...", nargs=-1, shell_complete=complete_game)
@click.option("--folder", type=FileName(file_okay=False, path_type=Path), default=Path(), help="Where to put them.")
@click.option("--play", "then_play", is_flag=True, help="Then open the first at the prompt.")
@click.option("--scenes", is_flag=True, help="Only play a short scene of each with real rolls, and keep nothing.")
@pass_invocation
def demo(invocation: Invocation, names: Sequence[str], folder: Path, then_play: bool, scenes: bool) -> int:
    """Make a campaign that is ready to play, for each game or house-rule file.

    Each is called demo-GAME.rulewright. One that is there already is kept as it is.
    """
    if then_play and (scenes or invocation.at_prompt):
        raise Invalid("--play can't go with --scenes, or be used at the prompt.")
    chosen = [name if name.lower().endswith(".toml") else pick("game", name, games()) for name in names] or games()
    rules = {name: load(name) for name in chosen}
    found = {name: each.demo() for name, each in rules.items()}
    demos = {name: each for name, each in found.items() if each is not None}
    if not demos or (names and len(demos) < len(found)):
        raise Invalid(f"There is no demo for {', '.join(name for name in found if name not in demos)}.")
    if scenes:
        for name, each in demos.items():
            _play_scene(name, each)
        return 0

    folder.mkdir(parents=True, exist_ok=True)
    files = {name: folder / f"demo-{Path(name).name.removesuffix('.toml')}{SUFFIX}" for name in demos}
    for name, file in files.items():
        if file.exists():
            say(f"Kept {file} as it is.")
        else:
            Campaign.demo(file, name).close()
            say(f"Made {file}: {demos[name].title}, for {rules[name].title or name}.")
    first = next(iter(files.values()))
    if not then_play:
        say(f"Try {invocation.command('play', first)}.", style="dim")
        return 0
    say()
    invocation.use(first)
    return run_prompt(invocation)


def _play_scene(name: str, demo: Demo) -> None:
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as folder, Campaign.demo(Path(folder, "demo" + SUFFIX), name) as campaign:
        view = campaign.view()
        draw(heading(view), *overview(view))
        for move in demo.scene:
            say()
            if move.say:
                say(move.say, style="italic")
            say(f"> {as_command(action_named(campaign.rules, move.action), move.args)}", style="bold")
            try:
                reply = answer({"op": "play", "action": move.action, "args": move.args}, campaign)
                while waiting := reply.get("waiting"):
                    reply = answer(
                        {"op": "answer", "request": waiting["id"], "choice": waiting["options"][0]}, campaign
                    )
                print_story(reply)
            except NotAllowed as refusal:  # the rolls are real, so the story may have gone another way
                say(str(refusal))
        say()
        say("After the scene", style="bold")
        draw(*overview(campaign.view()), "")
