"""The Java build in the user's cache, and what is said when a tool is missing."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from bridge_kit import Listener, find_planted, fit, planted, worker_processes

from fsparity.bridge.jvm import build
from fsparity.plumbing import progress
from fsparity.plumbing.cache import cache_folder
from fsparity.plumbing.errors import BackendUnavailableError, InputError


@pytest.fixture
def cache(monkeypatch, tmp_path):
    """A copy of the real cache."""
    find_planted("weka", 0)
    copy = tmp_path / "it's a cäche"
    shutil.copytree(build.build_folder(cache_folder()), build.build_folder(copy))
    monkeypatch.setenv("FSPARITY_CACHE_DIR", str(copy))
    return copy


@pytest.fixture
def programs(monkeypatch, tmp_path):
    """Leaves only Java on PATH, and returns a way to add shell scripts to it."""
    folder = tmp_path / "bin"
    folder.mkdir()
    (folder / "java").symlink_to(shutil.which("java"))
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.delenv("OCTAVE_EXECUTABLE", raising=False)

    def add(name, code):
        (folder / name).unlink(missing_ok=True)
        (folder / name).write_text(f"#!/bin/sh\n{code}\n")
        (folder / name).chmod(0o755)

    return add


def complaint(tool, kind=BackendUnavailableError):
    with pytest.raises(kind) as caught:
        find_planted(tool, 0)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def test_a_copied_cache_needs_no_maven_and_is_only_read(cache, programs):
    before = sorted(cache.rglob("*"))
    assert find_planted("weka", 2) == 2
    assert sorted(cache.rglob("*")) == before


@pytest.mark.deep
def test_a_damaged_cache_is_rebuilt_for_two_workers_at_once(cache):
    folder = build.build_folder(cache)
    (folder / "fastCorrBasedFS.jar").write_bytes(b"cut short")
    listener = Listener()

    def first_column(method_id):
        with progress.listening(listener):
            return fit(planted(1), method_id).columns[0]

    with ThreadPoolExecutor(2) as threads:
        assert list(threads.map(first_column, ["fcbf", "consistency"])) == [1, 1]
    assert "Maven" in listener.notes[0]
    assert build.is_intact(folder)
    assert [path for path in cache.iterdir() if path.is_dir()] == [folder]


@pytest.mark.parametrize(
    ("maven", "message"),
    [
        (None, "mvn is not on PATH"),
        ("echo '[INFO] Hello'; echo '[ERROR] No route'; exit 1", "could not fetch Weka's add-ons ([ERROR] No route)"),
        ("/bin/mkdir target; echo other > target/chiSquaredAttributeEval.jar", "does not have the pinned checksum"),
    ],
    ids=["missing", "offline", "wrong jar"],
)
def test_a_failed_build_says_why_and_leaves_no_build(programs, monkeypatch, tmp_path, maven, message):
    monkeypatch.setenv("FSPARITY_CACHE_DIR", str(tmp_path / "cache"))
    if maven:
        programs("mvn", maven)
    assert message in complaint("weka")
    assert not list(tmp_path.glob("cache/java-*"))


def test_a_cache_that_cannot_be_written(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FSPARITY_CACHE_DIR", str(tmp_path / "file" / "cache"))
    assert "Set FSPARITY_CACHE_DIR to a writable folder" in complaint("weka")


def test_no_java(programs, tmp_path):
    (tmp_path / "bin" / "java").unlink()
    assert "needs Java, but there is none on PATH" in complaint("weka")


def test_a_wrong_java_home_is_not_passed_over(monkeypatch, tmp_path):
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    assert f"JAVA_HOME is '{tmp_path}'" in complaint("weka")


@pytest.mark.parametrize(
    ("java", "message"),
    [
        ("exit 1", "does not run"),
        ("echo ' java.home = /old' >&2; echo ' java.specification.version = 1.8' >&2", "Java 1.8 is too old"),
    ],
    ids=["stub", "old"],
)
def test_an_unusable_java(programs, java, message):
    programs("java", java)
    assert message in complaint("weka")


@pytest.mark.parametrize(("heap", "kind"), [("lots", InputError), ("1m", BackendUnavailableError)])
def test_an_unusable_heap(monkeypatch, heap, kind):
    monkeypatch.setenv("FSPARITY_JAVA_HEAP", heap)
    assert "FSPARITY_JAVA_HEAP" in complaint("weka", kind)


def test_no_octave(programs, monkeypatch):
    assert "apt install octave" in complaint("octave")
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "/no/octave")
    assert "OCTAVE_EXECUTABLE is '/no/octave'" in complaint("octave")


def test_an_octave_that_does_not_run(programs):
    programs("octave-cli", "exit 1")
    assert "Octave did not start" in complaint("octave")


def test_no_oct2py(no_workers, monkeypatch, tmp_path):
    (tmp_path / "oct2py.py").write_text("raise ModuleNotFoundError('oct2py')")
    monkeypatch.syspath_prepend(tmp_path)
    assert "pip install oct2py" in complaint("octave")
    assert not worker_processes()
