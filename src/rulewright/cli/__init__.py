"""The terminal. It is thin: each command builds a protocol request and prints the reply."""

import gc
import sys


def main() -> None:
    """Run the `rulewright` command."""
    gc.set_threshold(100_000)  # imports make many objects and no garbage, so collecting early only costs time
    from rulewright.cli.invocation import Invocation
    from rulewright.cli.render.output import suit_any_console
    from rulewright.cli.root import run

    suit_any_console()
    status = run(sys.argv[1:], Invocation())
    gc.freeze()  # skips the collection at exit
    sys.exit(status)
