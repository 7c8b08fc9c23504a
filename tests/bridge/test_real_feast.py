"""Real FEAST: how it is found and built, and native against it at the sizes that trigger each shortcut."""

import re
import shutil
import tarfile
from pathlib import Path

import numpy as np
import pytest
from literal import select

from fsparity import BackendUnavailableError, RefusedError, check_backends, shutdown
from fsparity.api import dispatch
from fsparity.bridge.mcode.feast_build import COMMITS
from fsparity.catalogue import METHODS
from fsparity.catalogue.feast import GREEDY, WEIGHTED
from fsparity.native.paths import PATHS, taking

pytestmark = pytest.mark.filterwarnings("ignore::fsparity.InputWarning")

BITS = (np.arange(16)[:, None] >> np.arange(4)) & 1
SHAPES = {
    "two words": (100, 60, 3, 2),
    "popcount": (700, 40, 4, 3),
    "tables": (2000, 26, 12, 2),
    "more cells than rows": (150, 26, 40, 4),
    "more than a byte": (900, 7, 700, 2),
}


def fields(selection):
    parts = selection.ranking, selection.criterion, selection.order, selection.scores
    return [None if part is None else part.tolist() for part in parts]


@pytest.mark.parametrize("shape", SHAPES.values(), ids=SHAPES)
def test_indices_and_scores_agree_to_the_last_bit(shape, feast_sources):
    (n_samples, n_features, n_states, n_classes), rng = shape, np.random.default_rng(0)
    y, X = rng.integers(n_classes, size=n_samples), rng.integers(n_states, size=(n_samples, n_features))
    X = np.where(rng.random(X.shape) < np.linspace(0, 0.4, n_features), y[:, None], X)
    X[:, 0], X[:, 1] = X[:, -1], -X[:, -2]  # a copy, and a mirror that ties on paper
    X, weights = X + rng.random(X.shape) / 2, rng.choice([0, 0.3, 1, 2.5], n_samples)
    settings = [{"criterion": name} for name in (*GREEDY, "fcbf")]
    for setting in settings + [{"criterion": name, "sample_weight": weights} for name in WEIGHTED]:
        theirs = select(X, y, "feast", n_features_to_select=6, backend="octave", **setting)
        for path in PATHS:
            with taking(path):
                ours = select(X, y, "feast", n_features_to_select=6, **setting)
            assert fields(ours) == fields(theirs), (setting["criterion"], len(setting), path)


def test_its_faults_reach_the_literal_door_or_are_refused(feast_sources):
    X, y = BITS[:, :3], BITS[:, 3]
    assert select(X, y, "feast", backend="octave").ranking.tolist() == [0, 0, 0]
    assert select(X, y, "feast", criterion="fcbf", backend="octave").subset.tolist() == []
    with pytest.raises(RefusedError, match="would read outside its arrays"):
        select(X, y, "feast", criterion="cmim", sample_weight=np.full(16, 2), backend="octave")


def test_provenance_names_the_original(feast_sources):
    found = dispatch.provenance(METHODS["feast"], "octave", {})
    assert (found.evidence, found.version.partition(", Octave")[0]) == ("original", "FEAST 2.0")


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("FSPARITY_CACHE_DIR", str(tmp_path / "the 'cache'"))
    return tmp_path / "the 'cache'"


def problem():
    with pytest.raises(BackendUnavailableError) as raised:
        select(BITS, BITS[:, 1], "cmi", backend="octave")
    return str(raised.value)


def test_without_the_sources_the_message_says_how_to_get_them(empty_cache, monkeypatch, tmp_path):
    monkeypatch.delenv("FSPARITY_FEAST_PATH", raising=False)
    assert re.search("github.com/Craigacp/FEAST at bd9ab70.*FSPARITY_FEAST_PATH", problem())
    (tmp_path / "other.tar.gz").write_bytes(b"not FEAST")
    for name, cause in (("other.tar.gz", "pinned checksum"), ("absent", "cannot be read"), (".", "has no MIToolbox")):
        monkeypatch.setenv("FSPARITY_FEAST_PATH", str(tmp_path / name))
        assert cause in problem()
    assert not empty_cache.exists()


def test_the_script_fetches_the_pinned_commits():
    script = (Path(__file__).parents[2] / "scripts" / "fetch-feast").read_text()
    assert dict(re.findall(r"(\w+):([0-9a-f]{40})", script)) == COMMITS


def test_doctor_builds_nothing_unless_asked(feast_sources, empty_cache):
    [status] = [each for each in check_backends() if (each.backend, each.methods) == ("octave", ("feast",))]
    assert "fsparity doctor --install" in status.problem
    assert not empty_cache.exists()


@pytest.fixture
def folder(feast_sources, monkeypatch, tmp_path):
    if feast_sources.is_dir():
        shutil.copytree(feast_sources, tmp_path / "sources")
    else:
        with tarfile.open(feast_sources) as archive:
            archive.extractall(tmp_path / "sources", filter="data")
    monkeypatch.setenv("FSPARITY_FEAST_PATH", str(tmp_path / "sources"))
    return tmp_path / "sources"


def test_a_failed_build_names_the_compiler_and_leaves_nothing(folder, empty_cache):
    (folder / "MIToolbox" / "matlab" / "MIToolboxMex.c").write_text("not C")
    assert re.search("did not compile.*octave-dev", problem())
    assert not [*empty_cache.glob("feast-*")]


def test_matlab_builds_a_folder_once_and_a_damaged_build_is_not_used(folder, empty_cache, monkeypatch, tmp_path):
    shutdown()
    monkeypatch.syspath_prepend(Path(__file__).parent / "stand_in")
    monkeypatch.setenv("OCT2PY_TEMP_DIR", str(tmp_path))
    setting = {"criterion": "disr", "sample_weight": 1 + BITS[:, 0] / 3}
    expected, before = fields(select(BITS, BITS[:, 1], "feast", **setting)), sorted(folder.rglob("*"))
    try:
        assert fields(select(BITS, BITS[:, 1], "feast", backend="matlab", **setting)) == expected
        assert sorted(folder.rglob("*")) == before
        monkeypatch.delenv("FSPARITY_FEAST_PATH")
        assert select(BITS, BITS[:, 1], "cmi", backend="matlab").ranking.tolist() == [1]
        next(empty_cache.glob("feast-*/MIM.m")).write_text("")
        with pytest.raises(BackendUnavailableError, match="needs FEAST's sources"):
            select(BITS, BITS[:, 1], "cmi", backend="matlab")
    finally:
        shutdown()
