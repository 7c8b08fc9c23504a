import json

import pytest
from click.testing import CliRunner

from fsparity.api import ahead
from fsparity.bridge.health import check_backends
from fsparity.catalogue import METHODS
from fsparity.cli.commands.doctor import doctor
from fsparity.plumbing.errors import BackendUnavailableError


def run(*arguments):
    return CliRunner().invoke(doctor, arguments)


@pytest.fixture
def no_tools(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.delenv("OCTAVE_EXECUTABLE", raising=False)


def test_install_leaves_a_working_original_for_every_method(feast_is_here):
    result = run("--install", "--json")
    assert result.exit_code == 0
    rows = [row for row in json.loads(result.stdout)["backends"] if row["backend"] in ("weka", "octave", "tribuo")]
    assert [row["methods"] for row in rows if not row["works"]] == [["feast"]] * (not feast_is_here)
    by_method = {method: row for row in rows for method in row["methods"] if METHODS[method].original == row["backend"]}
    assert by_method.keys() == METHODS.keys()
    assert by_method["cfs"]["version"].startswith("Weka 3.9.7, Java ")
    assert by_method["svm-rfe"]["version"].startswith("Weka 3.6.14, Java ")
    assert [by_method[name]["evidence"] for name in ("cfs", "mrmr", "fsp")] == ["original", "recorded", "reference"]


def test_missing_tools_are_reported_with_their_remedies(no_tools):
    result = run()
    assert result.exit_code == 0
    rows = [line.split()[:2] for line in result.stdout.splitlines()]
    assert ["native", "works"] in rows
    assert ["weka", "unavailable"] in rows
    assert "Install a JDK" in result.stdout
    assert "apt install octave" in result.stdout


def test_an_install_that_cannot_be_done_is_an_error(no_tools, monkeypatch):
    monkeypatch.setattr(ahead, "compile_everything", lambda: None)
    error = run("--install").exception
    assert isinstance(error, BackendUnavailableError)
    assert "needs Java" in str(error)


def test_nothing_is_built_unless_asked(monkeypatch, tmp_path):
    monkeypatch.setenv("FSPARITY_CACHE_DIR", str(tmp_path / "cache"))
    (weka,) = [status for status in check_backends() if status.backend == "weka"]
    assert "fsparity doctor --install" in weka.problem
    assert not (tmp_path / "cache").exists()


def test_a_wrong_path_to_the_authors_code_affects_one_method(monkeypatch, tmp_path):
    monkeypatch.setenv("FSPARITY_MRMR_PATH", str(tmp_path))
    statuses = {status.methods: status.works for status in check_backends() if status.backend == "octave"}
    assert (statuses[("mrmr",)], statuses[("ftest", "mrmr-f", "fsp")]) == (False, True)
