"""`outlook`: "How will this go?", for the fight or the evening ahead."""

from collections.abc import Sequence
from typing import Any

import click

from rulewright.cli.invocation import Invocation, command
from rulewright.cli.parse.names import pick
from rulewright.cli.real_dice import CommandDice
from rulewright.cli.render.output import draw, print_json, say, screen_width, text
from rulewright.cli.waiting import play_through
from rulewright.common.columns import grid, widest
from rulewright.common.errors import Invalid
from rulewright.common.words import quoted
from rulewright.core.schema.from_text import read_number


@command()
@click.argument("settings", metavar="[DIAL=VALUE]...", nargs=-1)
@click.option("--even", metavar="DIAL", help="Find the value of a dial, such as a mob's size, that makes it even.")
@click.option("--apply", is_flag=True, help="Keep what --even finds, on the sheet.")
@click.option("--prepared", metavar="NAME", help="Forecast the players against this prepared set alone.")
@click.option("--best/--no-best", default=True, help="Add the players' best play, where that is small enough.")
def outlook(
    invocation: Invocation, settings: Sequence[str], even: str | None, apply: bool, prepared: str | None, best: bool
) -> None:
    """How will this go? Forecast the fight or the evening ahead.

    It lists its dials, which you can set without changing the campaign: warriors.size=12, or checks=20.
    """
    dials = dict(map(_setting, settings))
    if apply and not even:
        raise Invalid("--apply keeps what --even finds, so give --even DIAL too.")
    prepared = prepared and pick("prepared set", prepared, invocation.campaign.view().out_of_play.prepared)
    reply = invocation.ask({"op": "outlook", "dials": dials, "even": even, "best": best, "prepared": prepared})
    applied = invocation.ask(reply["apply"]) if apply and "apply" in reply else None
    if invocation.as_json:
        print_json(reply)
        return
    say(reply["title"], "bold")
    if "even" in reply:
        say(reply["even"]["text"])
    if reply["bars"]:
        first, *others = reply["bars"]
        _chart([first, *filter(None, [reply.get("best_play")]), *others])
    if advice := (reply.get("best_play") or {}).get("advice"):
        say("\nTheir best play", "bold")
        for line in advice:
            say(line)
    elif reply["has_best_play"] and reply.get("best_play", True) is None:
        say("\nTheir best play was too much to work out.")
    say()
    for sentence in filter(None, [*reply["assumptions"], reply["note"]]):
        say(sentence, "dim")
    if reply["dials"]:
        say("\nDials: " + " ".join(f"{dial['name']}={dial['value']}" for dial in reply["dials"]))
    if evens := [dial["name"] for dial in reply["dials"] if dial["evens"] and reply["bars"] and not even]:
        flag = f"--even {evens[0]}"
        say(f"For an even chance: {f'add {flag}' if prepared else invocation.command(f'outlook {flag}')}")
    if applied:
        play_through(CommandDice(invocation), applied)
    elif "apply" in reply:
        say("To keep that, add --apply.")


def _setting(word: str) -> tuple[str, int | str]:
    name, equals, value = word.partition("=")
    if not equals:
        raise Invalid(f"{quoted(word)} sets nothing. Write DIAL=VALUE. With no words, outlook lists its dials.")
    return name, number if isinstance(number := read_number(value), int) else value


def _chart(bars: Sequence[dict[str, Any]]) -> None:
    rows, width = list[list[str]](), min(20, screen_width() // 5)
    for heading in dict.fromkeys(bar["heading"] for bar in bars):
        rows.append([text(f"\n{heading}" if heading else "", "bold"), "", ""])
        for bar in (each for each in bars if each["heading"] == heading):
            filled = round(bar["share"] * width)
            plot = text("█" * filled, "cyan") + text("·" * (width - filled), "dim")
            rows.append([text(bar["label"]), plot, text(bar["text"])])
    labels, _, figures = map(widest, zip(*rows, strict=True))
    room = screen_width() - width - 4
    figures = min(figures, max(room - labels, room // 2))
    draw(grid(rows, [min(labels, room - figures), width, figures]))
