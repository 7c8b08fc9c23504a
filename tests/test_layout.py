"""A checkout is one package to every tool, and hides nothing of the standard library."""

import sys
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[1]
FOLDERS = sorted(path.parent.name for path in ROOT.glob("*/__init__.py") if path.parent.name != "benchmarks")


def test_every_folder_is_linked_for_editable_installs_and_mapped_for_wheels():
    build = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    for name in FOLDERS:
        assert (ROOT / "src" / "fsparity" / name).resolve() == (ROOT / name).resolve()
        assert build["targets"]["wheel"]["sources"][name] == f"fsparity/{name}"
    assert set(FOLDERS) <= set(build["only-include"])


def test_python_can_be_run_from_any_top_level_folder():
    modules = [path for name in ("", *FOLDERS) for path in (ROOT / name).iterdir()]
    assert [path for path in modules if path.stem in sys.stdlib_module_names] == []


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("fsparity", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) - {module} for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 400


def test_the_architecture_lists_every_folder():
    page = (ROOT / "docs" / "architecture.md").read_text()
    assert [name for name in FOLDERS if f"`{name}/`" not in page] == []
