"""Most of a command's time goes on imports, so it loads only what it uses."""

import subprocess
import sys

HEAVY = {"chardet", "prompt_toolkit", "lark", "flint", "numpy", "scipy", "matplotlib", "jinja2", "starlette"}
SELDOM = {"hashlib", "dataclasses", "logging", "tomllib", "importlib.metadata", "rulewright.store.migrations"}
ELSEWHERE = {f"rulewright.{name}" for name in ("web", "transfer", "house_rules.compiler", "rulesets.acid_age")}
ODDS = {"rulewright.odds", "rulewright.reports", "rulewright.expressions", "rulewright.dice.notation"}
OTHER_TOPICS = {"rulewright.table.preparing.sets", "rulewright.table.history.amending"}
GOING_BACK = {"rulewright.table.history", "rulewright.table.rule_changes", "rulewright.protocol.operations.history"}

# In one process, so each list holds for the commands before it too.
NEVER_LOADED = {
    ("quiz maya feet", "show", "rules", "log"): HEAVY | SELDOM | ELSEWHERE | ODDS | OTHER_TOPICS | GOING_BACK,
    ("undo",): HEAVY | ELSEWHERE | ODDS | OTHER_TOPICS,
    ("odds 2d6", "--help"): HEAVY,
}
PROGRAM = """
import sys
from rulewright.cli.invocation import Invocation
from rulewright.cli.render.output import suit_any_console
from rulewright.cli.root import run

suit_any_console()
for lines in sys.argv[1:]:
    assert not any(run(line.split(), Invocation()) for line in lines.split(","))
    print(*sys.modules, file=sys.stderr)
"""


def test_a_command_imports_only_what_it_uses(kids):
    command = [sys.executable, "-c", PROGRAM, *map(",".join, NEVER_LOADED)]
    reports = subprocess.run(command, capture_output=True, check=True, timeout=120).stderr.decode().splitlines()
    for (lines, unwanted), loaded in zip(NEVER_LOADED.items(), reports, strict=True):
        assert "rulewright.table" in loaded.split()
        assert unwanted.intersection(loaded.split()) == set(), lines
