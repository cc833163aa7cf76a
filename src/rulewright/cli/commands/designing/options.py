"""`options`: the campaign's house rules, to read and to change."""

from collections.abc import Sequence

import click

from rulewright.cli.completions import complete_game, complete_option
from rulewright.cli.invocation import Invocation, command
from rulewright.cli.parse.assignments import read_options
from rulewright.cli.parse.names import game_or_file, pick
from rulewright.cli.render.output import draw, print_json
from rulewright.cli.render.rules import option_row
from rulewright.cli.render.tables import definitions
from rulewright.common.plain_data import as_json
from rulewright.core.schema.hints import fields_of
from rulewright.house_rules import choose


@command()
@click.argument("words", metavar="[OPTION[=VALUE]]...", nargs=-1, shell_complete=complete_option)
@click.option(
    "--rules",
    "game",
    metavar="GAME",
    shell_complete=complete_game,
    help="Change to a house-rule file or a version of the game, in place of all the present options.",
)
@click.option("--name", help="What to call these house rules.")
@click.option("--check", is_flag=True, help="Say what would change, but change nothing.")
def options(invocation: Invocation, words: Sequence[str], game: str | None, name: str | None, check: bool) -> None:
    """Show the campaign's options, or change some.

    A change applies from now on. It is logged, and can be undone. Changing to another version of the game converts
    the sheets too.
    """
    if game is not None or name is not None or any("=" in word for word in words):
        game = game and game_or_file(game)
        changes = read_options(words, choose(game).make() if game else invocation.rules)
        request = {"op": "preview-rules" if check else "options", "rules": game, "options": changes, "name": name}
        invocation.send(request)
        if check:
            invocation.aside("Nothing has changed yet. Leave out --check to go ahead.")
        return
    rules = invocation.rules
    fields = fields_of(type(rules.options))
    wanted = [pick("option", word, fields) for word in words] or list(fields)
    if invocation.as_json:
        print_json({"options": {each: as_json(getattr(rules.options, each)) for each in wanted}})
        return
    draw(definitions([option_row(fields[each], rules, whole=bool(words)) for each in wanted]))
