"""`play`: a prompt for the same commands, for a whole evening."""

import sys
from collections.abc import Callable

import click

from rulewright.cli.lines import split_line
from rulewright.cli.output import say
from rulewright.cli.root import FAILED, root, run
from rulewright.cli.session import Session, pass_session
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
@pass_session
def play(session: Session, ask: bool) -> int:
    """Open a prompt for the same commands, with completion and history.

    Without a terminal, it runs the commands on standard input, and fails at the end if any of them did.
    """
    session.real_dice = ask
    return run_prompt(session)


def run_prompt(session: Session) -> int:
    """Take commands until the GM leaves."""
    if session.at_prompt:
        raise Invalid("You are at the prompt already. Type `quit` to leave it.")
    session.campaign  # noqa: B018  # a file that won't open is refused now, not at each line
    session.at_prompt = True
    try:
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            return _take_lines(session, _read_piped)
        from rulewright.cli.prompt import line_reader

        run(["show"], session)
        say("\nTab completes. Type `help` for the commands, and `quit` to leave.", dim=True)
        _take_lines(session, line_reader(root, session))
        return 0
    finally:
        session.at_prompt = False


def _take_lines(session: Session, read: Callable[[str], str]) -> int:
    worst = 0
    while True:
        try:
            for line in read("real dice> " if session.real_dice else "> ").splitlines():  # several, if pasted
                if line.strip().lower() in _LEAVE:
                    return worst
                worst = max(worst, _take_line(session, line))
        except EOFError:
            return worst
        except KeyboardInterrupt:
            if read is _read_piped:
                raise


def _read_piped(_: str) -> str:
    if line := sys.stdin.readline():
        return line
    raise EOFError


def _take_line(session: Session, line: str) -> int:
    try:
        words = [] if line.lstrip().startswith("#") else split_line(line)
    except Invalid as error:
        say(f"Error: {error}", err=True, fg="red")
        return FAILED
    words = words[words[:1] == ["rulewright"] :]  # so that a line from the manual can be pasted
    match [word.lower() for word in words]:
        case []:
            return 0
        case ["help" | "?"]:
            status = run(["--help"], session)
            say(f"\n{_OWN_WORDS}")
            return status
        case ["help" | "?", *_]:
            return run([*words[1:], "--help"], session)
        case ["dice", *mode] if mode in ([], ["real"], ["auto"]):
            session.real_dice = mode == ["real"] if mode else session.real_dice
            now = "You roll the dice; `dice auto`" if session.real_dice else "Rulewright rolls the dice; `dice real`"
            say(f"{now} changes that.")
            return 0
    return run(words, session)
