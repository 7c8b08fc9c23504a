"""The manual's examples run, its links lead somewhere, and it lists the public names."""

import doctest
import importlib
import inspect
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import fsparity

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"(?<!-->\n)^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
SESSION = re.compile(r"^```console\n(.*?)^```", re.MULTILINE | re.DOTALL)


def pages(wanted=PAGES):
    return pytest.mark.parametrize("page", wanted, ids=[page.name for page in wanted])


@pages([page for page in PAGES if EXAMPLE.search(page.read_text())])
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "Agg")
    script = tmp_path / "examples.py"
    script.write_text("\n".join(EXAMPLE.findall(page.read_text())))
    run = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


@pages([page for page in PAGES if SESSION.search(page.read_text())])
def test_commands_print_what_the_page_shows(page, tmp_path):
    def timeless(line):
        return re.sub(r" in [\d.]+ s\.$", "", line.rstrip())

    (tmp_path / "examples").symlink_to(ROOT / "examples")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "PYTHONUTF8": "1"}
    for step in "".join(SESSION.findall(page.read_text())).split("$ ")[1:]:
        command, *shown = step.splitlines()
        run = subprocess.run(command, shell=True, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
        assert run.returncode == 0, run.stderr
        assert {*map(timeless, shown)} <= {*map(timeless, (run.stderr + run.stdout).splitlines())}


@pytest.mark.parametrize("script", sorted((ROOT / "examples").glob("*.py")), ids=lambda script: script.stem)
def test_scripts_run(script, tmp_path):
    run = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("package", [fsparity, fsparity.parity, fsparity.study, fsparity.study.measures])
def test_every_argument_of_a_public_name_is_documented(package):
    for name in package.__all__:
        public = getattr(package, name)
        if callable(public) and not (isinstance(public, type) and issubclass(public, Exception)):
            is_result = isinstance(public, type) and not hasattr(public, "fit")
            arguments = [] if is_result else list(inspect.signature(public).parameters)
            section = inspect.getdoc(public).partition("Attributes\n---" if is_result else "Parameters\n---")[2]
            named = re.findall(r"\w+", " ".join(re.findall(r"^\S[^:\n]*", section, re.MULTILINE)))
            assert named or not (is_result or arguments), name
            assert [argument for argument in arguments if argument not in named] == [], name


def test_the_site_builds_without_a_warning_and_can_be_searched(tmp_path):
    command = [sys.executable, "-m", "sphinx", "--quiet", "--fail-on-warning", ROOT / "docs", tmp_path]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    index = (tmp_path / "searchindex.js").read_text()
    assert all(f"reference/fsparity.{name}" in index for name in ("evaluate", "CFS", "study.measures.volume"))
    assert "stale_limit" in (tmp_path / "reference" / "fsparity.CFS.html").read_text()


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


@pytest.mark.parametrize(
    "module",
    [
        "api.functions",
        "api.applying",
        "api.estimators.discretizer",
        "api.estimators.subsets",
        "selections.selection",
        "weka_syntax.reading",
        "evaluation.evaluate",
        "evaluation.compare",
    ],
)
def test_docstrings_run(module):
    failed, attempted = doctest.testmod(importlib.import_module(f"fsparity.{module}"))
    assert attempted > failed == 0


def test_the_tables_are_those_of_the_declarations():
    run = subprocess.run([sys.executable, ROOT / "scripts" / "write_tables.py", "--check"], capture_output=True)
    assert (run.returncode, run.stdout) == (0, b""), "Run `make tables`."
