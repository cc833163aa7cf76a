"""`play`: a prompt for the same commands, for a whole evening."""

import sys
from collections.abc import Callable

import click

from rulewright.cli.invocation import Invocation, pass_invocation
from rulewright.cli.parse.quoting import split_line
from rulewright.cli.render.output import say
from rulewright.cli.root import FAILED, root, run
from rulewright.common.errors import Invalid

_LEAVE = ("quit", "exit", "q")
_OWN_WORDS = """\
At this prompt:
  help COMMAND   What a command takes.
  dice real      Ask for the faces of real dice, pool by pool.
  dice auto      Let Rulewright roll.
  quit           Leave. Everything is saved already."""


@click.command()
@click.option("--ask", is_flag=True, help="Start by asking for real dice, as `dice real` does.")
@pass_invocation
def play(invocation: Invocation, ask: bool) -> int:
    """Open a prompt for the same commands, with completion and history.

    Without a terminal, it runs the commands on standard input, and fails at the end if any of them did.
    """
    invocation.real_dice = ask
    return run_prompt(invocation)


def run_prompt(invocation: Invocation) -> int:
    """Take commands until the GM leaves."""
    if invocation.at_prompt:
        raise Invalid("You are at the prompt already. Type `quit` to leave it.")
    invocation.campaign  # noqa: B018  # a file that won't open is refused now, not at each line
    invocation.at_prompt = True
    try:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            return _take_lines(invocation, _read_piped)
        from rulewright.cli.prompt import line_reader

        run(["show"], invocation)
        say("\nTab completes. Type `help` for the commands, and `quit` to leave.", style="dim")
        _take_lines(invocation, line_reader(root, invocation))
        return 0
    finally:
        invocation.at_prompt = False


def _take_lines(invocation: Invocation, read: Callable[[str], str]) -> int:
    worst = 0
    while True:
        try:
            for line in read("real dice> " if invocation.real_dice else "> ").splitlines():  # several, if pasted
                if line.strip().lower() in _LEAVE:
                    return worst
                worst = max(worst, _take_line(invocation, line))
        except EOFError:
            return worst
        except KeyboardInterrupt:
            if read is _read_piped:
                raise


def _read_piped(_: str) -> str:
    line = sys.stdin.readline()
    if "\0" in line:
        raise Invalid("These commands are in UTF-16. Save or pipe them as UTF-8.")
    if not line:
        raise EOFError
    return line.lstrip("\ufeff")  # files that were joined each bring a byte-order mark


def _take_line(invocation: Invocation, line: str) -> int:
    try:
        words = [] if line.lstrip().startswith("#") else split_line(line)
    except Invalid as error:
        say(f"Error: {error}", err=True, style="red")
        return FAILED
    words = words[words[:1] == ["rulewright"] :]  # so that a line from the manual can be pasted
    match [word.lower() for word in words]:
        case []:
            return 0
        case ["help" | "?"]:
            status = run(["--help"], invocation)
            say(f"\n{_OWN_WORDS}")
            return status
        case ["help" | "?", *_]:
            return run([*words[1:], "--help"], invocation)
        case ["dice", *mode] if mode in ([], ["real"], ["auto"]):
            invocation.real_dice = mode == ["real"] if mode else invocation.real_dice
            now = "You roll the dice; `dice auto`" if invocation.real_dice else "Rulewright rolls the dice; `dice real`"
            say(f"{now} changes that.")
            return 0
    return run(words, invocation)
