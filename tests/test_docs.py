"""The manual's examples run, its links lead somewhere, and it lists the public names."""

import doctest
import importlib
import re
import subprocess
import sys
from pathlib import Path

import pytest

import fsparity

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"(?<!-->\n)^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def pages(wanted=PAGES):
    return pytest.mark.parametrize("page", wanted, ids=[page.name for page in wanted])


@pages([page for page in PAGES if EXAMPLE.search(page.read_text())])
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "Agg")
    script = tmp_path / "examples.py"
    script.write_text("\n".join(EXAMPLE.findall(page.read_text())))
    run = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


@pages()
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_public_name_is_listed():
    manual = (ROOT / "docs" / "python.md").read_text()
    assert [name for name in fsparity.__all__ + fsparity.parity.__all__ if not re.search(rf"\b{name}\b", manual)] == []


@pytest.mark.parametrize("module", ["api.functions", "api.estimators.discretizer", "core.weka.reading"])
def test_docstrings_run(module):
    failed, attempted = doctest.testmod(importlib.import_module(f"fsparity.{module}"))
    assert attempted > failed == 0


def test_the_tables_are_those_of_the_declarations():
    run = subprocess.run([sys.executable, ROOT / "scripts" / "write_tables.py", "--check"], capture_output=True)
    assert (run.returncode, run.stdout) == (0, b""), "Run `make tables`."
