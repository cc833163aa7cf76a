"""`outlook`: "How will this go?", for the fight or the evening ahead."""

from collections.abc import Sequence
from typing import Any

import click

from rulewright.cli.invocation import Invocation, pass_invocation
from rulewright.cli.render.output import draw, json_option, print_json, say, screen_width
from rulewright.common.errors import Invalid
from rulewright.common.words import quoted


@click.command()
@click.argument("settings", metavar="[DIAL=VALUE]...", nargs=-1)
@click.option("--even", metavar="DIAL", help="Find the value of a dial, such as a mob's size, that makes it even.")
@click.option("--best/--no-best", default=True, help="Add the players' best play, where that is small enough.")
@json_option
@pass_invocation
def outlook(invocation: Invocation, settings: Sequence[str], even: str | None, best: bool, as_json: bool) -> None:
    """How will this go? Forecast the fight or the evening ahead.

    It lists its dials, which you can set without changing the campaign: warriors.size=12, or checks=20.
    """
    dials = dict(map(_setting, settings))
    reply = invocation.ask({"op": "outlook", "dials": dials, "even": even, "best": best})
    if as_json:
        print_json(reply)
        return
    say(reply["title"], "bold")
    if "even" in reply:
        say(reply["even"]["text"])
    if reply["bars"]:
        first, *others = reply["bars"]
        _chart([first, *filter(None, [reply.get("best_play")]), *others])
    say()
    for sentence in filter(None, [*reply["assumptions"], reply["note"]]):
        say(sentence, "dim")
    if reply["dials"]:
        say("\nDials: " + " ".join(f"{dial['name']}={dial['value']}" for dial in reply["dials"]))
    if evens := [dial["name"] for dial in reply["dials"] if dial["evens"] and reply["bars"] and not even]:
        say(f"For an even chance: {invocation.command(f'outlook --even {evens[0]}')}")


def _setting(word: str) -> tuple[str, int | str]:
    name, equals, value = word.partition("=")
    if not equals:
        raise Invalid(f"{quoted(word)} sets nothing. Write DIAL=VALUE. With no words, outlook lists its dials.")
    digits = value.removeprefix("-").removeprefix("+")
    return name, int(value) if digits.isdecimal() and len(digits) < 10 and len(value) <= len(digits) + 1 else value


def _chart(bars: Sequence[dict[str, Any]]) -> None:
    from rich.table import Table

    from rulewright.cli.render.tables import text

    table, width = Table.grid(padding=(0, 2, 0, 0)), min(20, screen_width() // 5)
    for heading in dict.fromkeys(bar["heading"] for bar in bars):
        table.add_row()
        if heading:
            table.add_row(text(heading, "bold"))
        for bar in (each for each in bars if each["heading"] == heading):
            filled = round(bar["share"] * width)
            plot = text("█" * filled, "cyan").append("·" * (width - filled), "dim")
            table.add_row(text(bar["label"]), plot, text(bar["text"]))
    draw(table)
