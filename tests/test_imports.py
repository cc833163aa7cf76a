"""No module imports itself by way of others. Imports inside functions and for type checking count too."""

import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

from rulewright.rulesets import SHIPPED


def test_there_are_no_import_circles():
    graph = grimp.build_graph("rulewright", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "rulewright.web.server.serving" in imports["rulewright.cli.commands.table.serve"], (
        "Late imports must be seen."
    )
    TopologicalSorter(imports).prepare()  # its error lists the modules in a circle


def test_the_games_that_are_found_quickly_are_those_that_the_package_declares():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["entry-points"]["rulewright.rulesets"] == SHIPPED
