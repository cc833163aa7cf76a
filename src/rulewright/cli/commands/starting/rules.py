"""`rules`: the games, and what each one can do."""

from collections.abc import Mapping
from typing import Any

import click

from rulewright.catalog import game, games
from rulewright.cli.completions import complete_game
from rulewright.cli.invocation import Invocation, command
from rulewright.cli.parse.names import game_or_file, matches
from rulewright.cli.render.output import draw, print_json, say, text
from rulewright.cli.render.rules import one_topic, whole_game
from rulewright.cli.render.tables import definitions
from rulewright.common.plain_data import as_json
from rulewright.core.described import actions_of, sheet_kinds
from rulewright.core.ruleset import Ruleset
from rulewright.core.schema.fields import Field
from rulewright.core.schema.hints import fields_of
from rulewright.house_rules import choose


@command()
@click.argument("name", metavar="[GAME]", required=False, shell_complete=complete_game)
@click.argument("topic", required=False)
@click.option("--games", "only_games", is_flag=True, help="List the games, even in a campaign.")
def rules(invocation: Invocation, name: str | None, topic: str | None, only_games: bool) -> None:
    """List the games, or a game's actions, options and rulings.

    GAME is a name or a house-rule file, and the campaign's own by default. TOPIC is actions, sheets, options,
    house-rules or rulings, or the name of one action, option or field.
    """
    if only_games or (name is None and invocation.find_path() is None):
        _list_games(invocation)
        return
    if name is None or not (topic or matches(name, games()) or "." in name or invocation.find_path() is None):
        choice, topic = invocation.campaign.view().choice, name
    else:
        choice = choose(game_or_file(name))
    chosen = choice.make()
    if invocation.as_json:
        print_json(_described(chosen))
        return
    draw(*(one_topic(chosen, choice.mechanics, topic) if topic else whole_game(chosen, choice.mechanics)))
    if not topic:
        say(f"For one action: {invocation.command(f'rules {name} ACTION' if name else 'rules ACTION')}.", style="dim")
        say(f"For the other games: {invocation.command('rules --games')}.", style="dim")


def _list_games(invocation: Invocation) -> None:
    found = {name: game(name) for name in games()}
    if invocation.as_json:
        print_json({"games": [{"name": name, "title": it.title, "credit": it.credit} for name, it in found.items()]})
        return
    rows = [(text(name, "cyan"), text(it.title) + text(f"\n{it.credit}", "dim")) for name, it in found.items()]
    draw(definitions(rows))
    say(f"\nFor a game's actions, options and rulings: {invocation.command('rules GAME')}.", style="dim")


def _described(rules: Ruleset) -> dict[str, Any]:
    def fields(found: Mapping[str, Field]) -> dict[str, Any]:
        return {
            name: {"about": it.about.text, "takes": it.expects, "required": it.required, "basis": it.about.basis}
            for name, it in found.items()
        }

    values, options = as_json(rules.options), fields(fields_of(type(rules.options)))
    return {
        "name": rules.name,
        "title": rules.title,
        "credit": rules.credit,
        "actions": {
            name: {"about": it.summary, "basis": it.basis, "gm": it.gm, "inputs": fields(it.inputs)}
            for name, it in actions_of(rules).items()
        },
        "sheets": {name: fields(fields_of(kind)) for name, kind in sheet_kinds(rules).items()},
        "options": {name: option | {"value": values[name]} for name, option in options.items()},
        "rulings": as_json(list(rules.rulings)),
    }
