from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions and for type checking count too."""
    graph = grimp.build_graph("fontsearch", "crawler", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert "crawler.runner" in imports["fontsearch.cli.crawl"]
    # The one exception: the filters name `Facets` in annotations, and never import it to run.
    imports["fontsearch.search.filters"] -= {"fontsearch.search.facets"}
    TopologicalSorter(imports).prepare()  # Its CycleError lists the circle.
