"""Mutation testing of the rules and the dice: `make mutants`. Prints the score, and each mutant that survives."""

import ast
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
WORK = ROOT / "build" / "mutation"
NOT_RULES = {"__init__", "forms", "game", "guide", "layout", "outcomes", "outlook", "questions"}
DICE = ["dice/source.py", "dice/rollers.py", "dice/handfuls.py", "dice/notation/rolling.py"]
DICE_TESTS = ["test_dice", "test_handfuls", "notation/test_rolling", "notation/test_forms"]
TESTS = ["tests/rulesets", "tests/core", *(f"tests/dice/{each}.py" for each in DICE_TESTS)]


def undecorated(source):
    """mutmut skips decorated methods, so write `@action def f` as `def f` and then `f = action(f)`."""
    tree = ast.parse(source)
    for owner in (node for node in tree.body if isinstance(node, ast.ClassDef)):
        for method in [node for node in owner.body if getattr(node, "decorator_list", None)]:
            decorator = ast.unparse(method.decorator_list[0])
            if decorator.startswith(("action", "derived")):
                method.decorator_list = []
                owner.body += ast.parse(f"{method.name} = {decorator}({method.name})").body
    return ast.unparse(tree)


def mutmut(*arguments, **options):
    environment = os.environ | {"PYTHONPATH": str(WORK / "mutants" / "src")}
    return subprocess.run(
        [sys.executable, "-m", "mutmut", *arguments], cwd=WORK, env=environment, check=True, **options
    )


def main():
    shutil.rmtree(WORK, ignore_errors=True)
    for folder in ("src", "tests", "examples"):
        shutil.copytree(ROOT / folder, WORK / folder, ignore=shutil.ignore_patterns("__pycache__"))
    (WORK / "mutants" / "src").mkdir(parents=True)  # Python skips a folder on its path that isn't there at start
    package = WORK / "src" / "rulewright"
    files = [file for file in package.glob("rulesets/*/**/*.py") if file.stem not in NOT_RULES]
    files += [package / name for name in DICE]
    for file in files:
        file.write_text(undecorated(file.read_text(encoding="utf-8")), encoding="utf-8")
    chosen = [file.relative_to(WORK).as_posix() for file in files]
    (WORK / "pyproject.toml").write_text(
        f"[tool.mutmut]\nsource_paths = ['src']\nonly_mutate = {chosen}\npytest_add_cli_args_test_selection = {TESTS}\n"
        "also_copy = ['examples']\n"
        "timeout_multiplier = 4.0\n"
        "do_not_mutate_patterns = ['^ *raise ', '^ *self.tell']\n"  # the wording of a message is not a result
        "pytest_add_cli_args = ['--import-mode=importlib', '-p', 'no:hypothesispytest', '-p', 'no:xdist']\n",
        encoding="utf-8",
    )
    mutmut("run", *sys.argv[1:], stdout=subprocess.DEVNULL)
    results = re.findall(r"(\S+): (.+)", mutmut("results", "--all", "true", capture_output=True, text=True).stdout)
    alive = [name for name, fate in results if fate in ("survived", "no tests")]
    print(f"{len(results) - len(alive)} of {len(results)} mutants killed. To see one: cd {WORK}; mutmut show NAME")
    print(*alive, sep="\n")


if __name__ == "__main__":
    main()
