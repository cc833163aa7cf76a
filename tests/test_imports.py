"""No module imports itself by way of others. Imports inside functions and for type checking count too."""

from graphlib import TopologicalSorter

import grimp


def test_there_are_no_import_circles():
    graph = grimp.build_graph("rulewright", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert "rulewright.web.server.serving" in imports["rulewright.cli.commands.table.serve"], (
        "Late imports must be seen."
    )
    TopologicalSorter(imports).prepare()  # its error lists the modules in a circle
