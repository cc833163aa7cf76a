"""`diff`: the Before/Now page for two versions of a game."""

from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from rulewright.cli.commands.designing.odds import print_blocks
from rulewright.cli.completions import complete_game
from rulewright.cli.output_files import FILE, save
from rulewright.cli.parse.assignments import read_options
from rulewright.cli.parse.names import game_or_file
from rulewright.common.errors import Invalid
from rulewright.common.text import harmless
from rulewright.house_rules import RulesChoice, choose

_BY_ENDING = {".txt": "text", ".md": "markdown", ".markdown": "markdown", ".html": "html", ".htm": "html"}


@click.command()
@click.argument("before", shell_complete=complete_game)
@click.argument("now", shell_complete=complete_game)
@click.option("-o", "--output", "file", type=FILE, default="-", metavar="FILE", help="Write it as .txt, .md or .html.")
@click.option("--format", type=click.Choice(["text", "markdown", "html"]), help="The default suits FILE, or is text.")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
def diff(before: str, now: str, file: Path, format: str | None, force: bool) -> None:
    """Show what differs between two versions of a game, and its exact effect.

    BEFORE and NOW are each a game, a house-rule file or a variant loaded with --load, with any options after it in the
    same word: "GAME OPTION=VALUE". The HTML page has charts, and needs no other file.
    """
    from rulewright.cli.render.progress import ProgressLine
    from rulewright.reports import writing
    from rulewright.reports.before_now import page

    printed = str(file) == "-"
    format = format or ("text" if printed else _BY_ENDING.get(file.suffix.lower()))
    if format is None:
        raise Invalid(f"The format of {file} is not clear. End its name in .txt, .md or .html, or give --format.")
    blocks = page(_version(before), _version(now), ProgressLine().evaluate)
    if printed and format == "text":
        print_blocks(blocks)
        return
    write: Any = {"text": writing.as_text, "markdown": writing.as_markdown, "html": writing.as_html}[format]
    save(file, harmless(write(blocks)).encode(), force, "the Before/Now page")


def _version(word: str) -> RulesChoice:
    from rulewright.cli.parse.query_words import is_toml, split_settings

    name, settings = (word, []) if is_toml(word) else split_settings(word)
    choice = choose(game_or_file(name))
    return replace(choice.with_options(read_options(settings, choice.make())), name=word) if settings else choice
